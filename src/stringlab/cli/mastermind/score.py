"""`stringlab mastermind score`."""

import click

from ... import mastermindScore


@click.command()
@click.argument("target")
@click.argument("guess")
def score(target: str, guess: str) -> None:
    """Count the exact and partial matches of GUESS against TARGET.

    \b
    Example:
      stringlab mastermind score ccba ddbc
    """
    click.echo(mastermindScore(target, guess))
