"""`stringlab mastermind tree`."""

import json
import math

import click

from ...core.text import counted
from ...games.mastermind import Board, decision_tree, game_lengths
from ..options import format_option
from ..terminal import progress_bar
from .shared import board_options, strategy_option

_LONGEST_BAR = 50


@click.command()
@strategy_option
@board_options
@format_option
def tree(strategy: str, pegs: int, colors: int, as_data: bool) -> None:
    """Show how a strategy fares over all secrets, or its whole tree as JSON.

    \b
    Examples:
      stringlab mastermind tree --strategy optimal
      stringlab mastermind tree --pegs 3 --format json
    """
    board = Board(pegs, colors)
    with progress_bar("Solving") as progress:
        root = decision_tree(strategy, board, progress=progress)
    if as_data:
        click.echo(json.dumps(root))
        return
    lengths = game_lengths(root)
    total = sum(length * games for length, games in lengths.items())
    click.echo(f"{strategy} on {board}, opening with {root['guess']}")
    click.echo(f"Total: {total} guesses for {counted(board.size, 'secret')}")
    click.echo(f"Average: {total / board.size:.3f}\nWorst game: {max(lengths)}\n\nGuesses  Secrets")
    for length, games in lengths.items():
        # Rounded up, so that even one game shows.
        bar = "#" * math.ceil(_LONGEST_BAR * games / max(lengths.values()))
        click.echo(f"{length:>7}  {games:>7}  {bar}")
