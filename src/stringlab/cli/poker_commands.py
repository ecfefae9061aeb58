"""`stringlab poker`."""

import json

import click

from .. import evalHand, playPoker
from ..core.text import counted
from ..games.poker import ranked_hands, shuffled_deck, why_it_wins, win_chance
from ..solutions import inputs
from .options import format_option
from .terminal import paint, show

_players_option = click.option("--players", type=int, required=True, help="How many are playing.")


@click.group()
def poker() -> None:
    """Deal two-card poker, or work out a hand's odds.

    \b
    Examples:
      stringlab poker deal --players 4 --show
      stringlab poker odds QD-JS --players 3
    """


@poker.command()
@click.argument("cards", metavar="[DECK]", nargs=-1)
@_players_option
@click.option("--seed", type=int, help="Repeat a shuffle.")
@click.option("--show", "shows_hands", is_flag=True, help="Lay out every hand, best first.")
def deal(cards: tuple[str, ...], players: int, seed: int | None, shows_hands: bool) -> None:
    """Deal DECK, or a shuffled one, and name the winner.

    \b
    Examples:
      stringlab poker deal 2S-AD-TC-AH-4H-9C --players 3
      stringlab poker deal --players 4 --seed 7 --show
    """
    if cards and seed is not None:
        raise click.UsageError("--seed is for a shuffled deck: give it or DECK, not both")
    deck = " ".join(cards) if cards else shuffled_deck(seed)
    verdict = playPoker(deck, players)
    if not shows_hands:
        click.echo(verdict)
        return
    ranked = ranked_hands(deck, players)
    for rank, seat in enumerate(ranked, start=1):
        line = f"{rank:>2}. Player {seat.player:<3} {seat.hand}  {seat.description}"
        show(paint(line, "good") if rank == 1 else line)
    click.echo(f"\n{verdict}\n{why_it_wins(ranked)}" if ranked else verdict)


@poker.command()
@click.argument("cards", metavar="HAND", nargs=-1, required=True)
@_players_option
@format_option
def odds(cards: tuple[str, ...], players: int, as_data: bool) -> None:
    """Give the exact chance that HAND beats everyone else's random hand.

    \b
    Example:
      stringlab poker odds QD-JS --players 3
    """
    hand = inputs.cards(" ".join(cards), "hand", exactly=2)
    chance = win_chance(hand, players)
    if as_data:
        click.echo(json.dumps({"hand": hand, "players": players, "win": chance, "exact": True}))
        return
    rivals = counted(players - 1, "random hand")
    _, description = evalHand(hand)
    click.echo(f"{hand}, {description}, wins {100 * chance:.4g}% of deals against {rivals}.")
