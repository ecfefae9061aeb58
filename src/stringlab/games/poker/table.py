"""A deal, with every hand on the table."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from ..._support import inputs
from ...solutions.poker import countCards, evalHand, getHand


@dataclass(frozen=True)
class Seat:
    """One player and their hand, with its score and its description."""

    player: int
    """Counted from 1."""
    hand: str
    score: int
    description: str


def shuffled_deck(seed: int | None = None) -> str:
    """Return all 52 cards in a random order. The same seed gives the same order."""
    return "-".join(random.Random(seed).sample(inputs.CARDS, len(inputs.CARDS)))


def ranked_hands(deck: str, players: int) -> list[Seat]:
    """Deal a deck, and return every player's hand, best first. A short deck gives no hands."""
    deck = inputs.cards(deck, "deck")
    players = inputs.whole_number(players, "players", least=1)
    if countCards(deck) < 2 * players:
        return []
    seats = []
    for index in range(players):
        hand = getHand(deck, index, players)
        score, description = evalHand(hand)
        seats.append(Seat(index + 1, hand, score, description))
    return sorted(seats, key=lambda seat: seat.score, reverse=True)


def why_it_wins(ranked: Sequence[Seat]) -> str:
    """Return a sentence that says why the best hand beats the second best."""
    if len(ranked) < 2:
        return "Nobody else is playing."
    # A description ends in "to" or "of" and the high card, as in "a flush to 7D".
    kind, _, card = ranked[0].description.rsplit(" ", 2)
    other_kind, _, other = ranked[1].description.rsplit(" ", 2)
    rival = f"Player {ranked[1].player}"
    if kind != other_kind:
        return f"{kind.capitalize()} beats {rival}'s {other_kind.removeprefix('a ')}."
    if card[0] != other[0]:
        return f"{rival} has {kind} too, but {card} has a higher rank than {other}."
    return f"{rival} has {kind} of the same rank, but {card} has a higher suit than {other}."
