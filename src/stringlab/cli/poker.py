"""`stringlab poker`."""

import click

from .. import playPoker


@click.group()
def poker() -> None:
    """Deal two-card poker.

    Example: stringlab poker deal QD-QC --players 1
    """


@poker.command()
@click.argument("deck", nargs=-1, required=True)
@click.option("--players", type=int, required=True, help="How many players.")
def deal(deck: tuple[str, ...], players: int) -> None:
    """Deal DECK and name the winner.

    \b
    Example:
      stringlab poker deal 2S-AD-TC-AH-4H-9C --players 3
    """
    click.echo(playPoker(" ".join(deck), players))
