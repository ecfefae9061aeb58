"""A deal, with every hand on the table."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from ..._support import inputs
from ...solutions.poker import countCards, evalHand, getHand


@dataclass(frozen=True)
class Seat:
    player: int
    """Counted from 1."""
    hand: str
    score: int
    description: str


def shuffled_deck(seed: int | None = None) -> str:
    return "-".join(random.Random(seed).sample(inputs.CARDS, len(inputs.CARDS)))


def ranked_hands(deck: str, players: int) -> list[Seat]:
    """Every player's hand, best first; none if there are not enough cards."""
    deck, players = inputs.cards(deck, "deck"), inputs.whole_number(players, "players", least=1)
    if countCards(deck) < 2 * players:
        return []
    hands = (getHand(deck, player, players) for player in range(players))
    seats = (Seat(player, hand, *evalHand(hand)) for player, hand in enumerate(hands, start=1))
    return sorted(seats, key=lambda seat: seat.score, reverse=True)


def why_it_wins(ranked: Sequence[Seat]) -> str:
    """What sets the best hand above the second best."""
    if len(ranked) < 2:
        return "Nobody else is playing."
    (kind, _, card), (other_kind, _, other) = (
        seat.description.rsplit(" ", 2) for seat in ranked[:2]
    )
    rival = f"Player {ranked[1].player}"
    if kind != other_kind:
        return f"{kind.capitalize()} beats {rival}'s {other_kind.removeprefix('a ')}."
    if card[0] != other[0]:
        return f"{rival} has {kind} too, but {card} has a higher rank than {other}."
    return f"{rival} has {kind} of the same rank, but {card} has a higher suit than {other}."
