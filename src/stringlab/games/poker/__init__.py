"""Two-card poker: a shuffled deal laid out, and the exact odds of a hand."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from math import comb, prod
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..core.errors import InputError
from ..solutions import inputs
from ..solutions.inputs import RANKS, SUITS
from ..solutions.poker import countCards, evalHand, getHand

__all__ = ["Seat", "ranked_hands", "shuffled_deck", "why_it_wins", "win_chance"]


# A deal, with every hand on the table.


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


# The chance that a hand wins, counted over every possible deal.

MOST_PLAYERS = len(inputs.CARDS) // 2


def win_chance(hand: str, players: int) -> float:
    """Return the chance, from 0 to 1, that a hand beats random hands from the rest of the deck."""
    hand = inputs.cards(hand, "hand", exactly=2)
    rivals = inputs.whole_number(players, "players", least=1) - 1
    if rivals >= MOST_PLAYERS:
        raise InputError(f"players must be at most {MOST_PLAYERS}: the deck has no more cards")

    rest = [card for card in inputs.CARDS if card not in hand]
    # Choose the rivals' cards, and then pair them off, in 1 * 3 * 5 * ... ways.
    pairings = prod(range(1, 2 * rivals, 2))
    all_deals = comb(len(rest), 2 * rivals) * pairings
    # The best hand's count may come out a rounding error above the whole.
    return min(weaker_deals(hand, rest)[rivals] / all_deals, 1.0)


# Count the ways to pair cards off into hands that are all weaker than a given one.
#
# The cards are taken from lowest to highest. Each either stays free, or makes a weaker hand with a
# lower card that is still free. Cards two or more ranks down differ only in their suit, so the
# state is how many of those are free in each suit, and which of the nearer cards are.

# An axis for each group of like cards, indexed by how many of them are free. Counts pass 10**30,
# so they are floats; they are only added and multiplied, which keeps about 14 digits.
Ways: TypeAlias = NDArray[np.float64]
_LOWEST_SINGLE = -len(SUITS) - 1
"""The axis of the lowest single card.

It is counted from the end, as the single cards come and go in front of the suits.
"""


def weaker_deals(hand: str, cards: Sequence[str]) -> list[float]:
    """Return, for each n, how many sets of n hands from `cards` all lose to `hand`.

    The cards must be in order, lowest first.
    """
    score = evalHand(hand)[0]
    ways: Ways = np.ones((1,) * len(SUITS))
    # The cards of each axis: first the near cards, one to a group, and then the four suits.
    groups: list[list[str]] = [[] for _ in SUITS]
    for rank, same_rank in groupby(cards, key=_rank):
        # A card two ranks below makes no straight from here on, so only its suit still matters.
        while len(groups) > len(SUITS) and _rank(groups[_LOWEST_SINGLE][0]) < rank - 1:
            [card] = groups.pop(_LOWEST_SINGLE)
            suit_axis = SUITS.index(card[1]) - len(SUITS)
            groups[suit_axis].append(card)
            ways = _merge(ways, axis=_LOWEST_SINGLE, into=suit_axis)
        for card in same_rank:
            ways = _add_card(ways, _weak_partners(card, groups, score))
            groups.insert(0, [card])
    free_cards = sum(np.indices(ways.shape, dtype=np.uint8, sparse=True))
    by_free_cards = np.bincount(np.ravel(free_cards), ways.ravel())
    # With no hand made, all the cards are free. Each hand leaves two fewer.
    return [float(count) for count in by_free_cards[::-2]]


def _weak_partners(card: str, groups: list[list[str]], score: int) -> list[int]:
    """Return the axes of the groups with whose cards a card makes a hand below this score."""
    axes = []
    for axis, group in enumerate(groups):
        if group and evalHand(f"{group[0]}-{card}")[0] < score:
            axes.append(axis)
    return axes


def _rank(card: str) -> int:
    return RANKS.index(card[0])


def _add_card(ways: Ways, partner_axes: Sequence[int]) -> Ways:
    """Return the counts with one more card, on a new first axis.

    Its index is 1 where the card stays free, and 0 where it takes a partner.
    """
    grown = np.zeros((2, *ways.shape))
    grown[1] = ways
    for axis in partner_axes:
        paired = np.moveaxis(grown[0], axis, -1)  # A view, so adding to it changes `grown`.
        before = np.moveaxis(ways, axis, -1)
        # With k free cards in the group there are k partners to choose from, and k - 1 stay free.
        paired[..., :-1] += before[..., 1:] * np.arange(1, before.shape[-1])
    return grown


def _merge(ways: Ways, axis: int, into: int) -> Ways:
    """Return the counts with one card's axis folded into its suit's."""
    taken, free = np.moveaxis(ways, axis, 0)
    shape = list(taken.shape)
    shape[into] += 1
    merged = np.zeros(shape)
    suit = np.moveaxis(merged, into, 0)  # A view of `merged`.
    suit[:-1] = np.moveaxis(taken, into, 0)
    suit[1:] += np.moveaxis(free, into, 0)  # A free card is one more that is free in its suit.
    return merged
