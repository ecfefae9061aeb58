"""Count the ways to pair cards off into hands that are all weaker than a given one.

The cards are taken from lowest to highest. Each either stays free, or makes a weaker hand with a
lower card that is still free. Cards two or more ranks down differ only in their suit, so the
state is how many of those are free in each suit, and which of the nearer cards are.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._support.inputs import RANKS, SUITS
from ...solutions.poker import evalHand

# An axis for each group of like cards, indexed by how many of them are free. Counts pass 10**30,
# so they are floats; they are only added and multiplied, which keeps about 14 digits.
Ways: TypeAlias = NDArray[np.float64]
_LOWEST_SINGLE = -len(SUITS) - 1
"""Counted from the end, as the single cards come and go in front of the suits."""


def weaker_deals(hand: str, cards: Sequence[str]) -> list[float]:
    """For each n, how many sets of n hands from `cards` (lowest first) all lose to `hand`."""
    score = evalHand(hand)[0]
    ways: Ways = np.ones((1,) * len(SUITS))
    groups: list[list[str]] = [[] for _ in SUITS]  # Single near cards, and then the four suits.
    for rank, same_rank in groupby(cards, key=_rank):
        # A card two ranks below makes no straight from here on, so only its suit still matters.
        while len(groups) > len(SUITS) and _rank(groups[_LOWEST_SINGLE][0]) < rank - 1:
            [card] = groups.pop(_LOWEST_SINGLE)
            its_suit = SUITS.index(card[1]) - len(SUITS)
            groups[its_suit].append(card)
            ways = _merge(ways, axis=_LOWEST_SINGLE, into=its_suit)
        for card in same_rank:
            loses = [bool(group) and evalHand(f"{group[0]}-{card}")[0] < score for group in groups]
            ways = _add_card(ways, loses)
            groups.insert(0, [card])
    free_cards = sum(np.indices(ways.shape, dtype=np.uint8, sparse=True))
    by_free_cards = np.bincount(np.ravel(free_cards), ways.ravel())
    return [float(count) for count in by_free_cards[::-2]]


def _rank(card: str) -> int:
    return RANKS.index(card[0])


def _add_card(ways: Ways, may_pair_with: Sequence[bool]) -> Ways:
    """Put a new axis in front: 1 where the card stays free, 0 where it took a partner."""
    grown = np.zeros((2, *ways.shape))
    grown[1] = ways
    for axis in np.flatnonzero(may_pair_with).tolist():
        paired, before = np.moveaxis(grown[0], axis, -1), np.moveaxis(ways, axis, -1)
        paired[..., :-1] += before[..., 1:] * np.arange(1, before.shape[-1])
    return grown


def _merge(ways: Ways, axis: int, into: int) -> Ways:
    """Fold one card's axis into its suit's."""
    taken, free = np.moveaxis(ways, axis, 0)
    shape = list(taken.shape)
    shape[into] += 1
    merged = np.zeros(shape)
    suit = np.moveaxis(merged, into, 0)
    suit[:-1] = np.moveaxis(taken, into, 0)
    suit[1:] += np.moveaxis(free, into, 0)
    return merged
