"""`stringlab mastermind hint`."""

import json
import re
from dataclasses import asdict

import click

from ...core.errors import InputError
from ...games import mastermind
from ...solutions.inputs import quoted
from ..options import format_option
from ..terminal import progress_bar
from .shared import board_options, describe_hint, strategy_option


@click.command()
@click.argument("rows", metavar="[GUESS=EXACT,PARTIAL]...", nargs=-1)
@board_options
@strategy_option
@format_option
def hint(rows: tuple[str, ...], pegs: int, colors: int, strategy: str, as_data: bool) -> None:
    """Give the best next guess for a game played elsewhere.

    \b
    Examples:
      stringlab mastermind hint
      stringlab mastermind hint aabb=1,1 aacd=0,2
    """
    board = mastermind.Board(pegs, colors)
    # A space after the comma or round the = makes the shell split a row.
    typed = " ".join(" ".join(rows).split())
    words = re.sub(r" ?([=,]) ?", r"\1", typed).split()
    history = [_parse_row(number, word) for number, word in enumerate(words, start=1)]
    with progress_bar("Thinking") as progress:
        result = mastermind.hint(history, board, strategy, progress=progress)
    click.echo(json.dumps(asdict(result)) if as_data else describe_hint(result))


def _parse_row(number: int, word: str) -> tuple[str, int, int]:
    """Turn 'aabb=1,0' into the guess and its exact and partial matches."""
    match = re.fullmatch(r"([^=]*)=([0-9]{1,9}),([0-9]{1,9})", word)
    if not match:
        raise InputError(f"row {number}: {quoted(word)} is not GUESS=EXACT,PARTIAL, as in aabb=1,0")
    return match[1], int(match[2]), int(match[3])
