"""`stringlab mastermind`. Its commands load one at a time, so `score` does without NumPy."""

import click

from ..lazy_group import LazyGroup


@click.group(cls=LazyGroup, package=__name__, names=("score", "play", "hint", "tree"))
def mastermind() -> None:
    """Score, play or solve Mastermind.

    \b
    Examples:
      stringlab mastermind score ccba ddbc
      stringlab mastermind play
      stringlab mastermind hint aabb=1,1
    """
