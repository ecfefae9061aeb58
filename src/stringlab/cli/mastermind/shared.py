"""What play, hint and tree have in common."""

import textwrap
from collections.abc import Callable

import click

from ...core.text import counted
from ...games.mastermind import Hint
from ...games.mastermind.board import CLASSIC
from ...games.mastermind.trees import STRATEGIES

strategy_option = click.option(
    "--strategy", type=click.Choice(STRATEGIES), default="knuth", show_default=True
)


def board_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add --pegs and --colors to a command."""
    for name, default, meaning in [
        ("--colors", CLASSIC.colors, "How many letters, from a on."),
        ("--pegs", CLASSIC.pegs, "The length of a code."),
    ]:
        command = click.option(name, default=default, show_default=True, help=meaning)(command)
    return command


def describe_hint(hint: Hint) -> str:
    """Return a hint as text: the next guess, and how many codes remain."""
    lines = [
        f"Next guess: {hint.guess}",
        f"{counted(hint.remaining, 'code remains', 'codes remain')}.",
    ]
    if not hint.possible:
        lines.append(textwrap.fill(f"{hint.guess} cannot be the code, but {hint.reason}.", 80))
    return "\n".join(lines)
