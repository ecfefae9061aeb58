"""Count the ways to pair cards off into hands that are all weaker than a given one.

The cards are taken from lowest to highest. Each either stays free, or makes a weaker hand with a
lower card that is still free. Cards two or more ranks down differ only in their suit, so the state
is how many of those are dealt in each suit, and which of the nearer cards are.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...solutions.inputs import RANKS, SUITS
from ...solutions.poker import evalHand

# An axis for each group of like cards, indexed by how many of them are dealt. Counts pass 10**30,
# so they are floats; they are only added and multiplied, which keeps about 14 digits.
Ways: TypeAlias = NDArray[np.float64]
_LOWEST_SINGLE = -len(SUITS) - 1
"""The axis of the lowest single card.

It is counted from the end, as the single cards come and go in front of the suits.
"""


def weaker_deals(hand: str, cards: Sequence[str], hands: int) -> float:
    """Return how many sets of so many hands from `cards` all lose to `hand`.

    The cards must be in order, lowest first.
    """
    score = evalHand(hand)[0]
    wanted = 2 * hands
    ways: Ways = np.ones((1,) * len(SUITS))
    # The cards of each axis: first the near cards, one to a group, and then the four suits.
    groups: list[list[str]] = [[] for _ in SUITS]
    for rank, same_rank in groupby(cards, key=_rank):
        # A card two ranks below makes no straight from here on, so only its suit still matters.
        while len(groups) > len(SUITS) and _rank(groups[_LOWEST_SINGLE][0]) < rank - 1:
            [card] = groups.pop(_LOWEST_SINGLE)
            suit_axis = SUITS.index(card[1]) - len(SUITS)
            groups[suit_axis].append(card)
            ways = _merge(ways, axis=_LOWEST_SINGLE, into=suit_axis, most_dealt=wanted)
        for card in same_rank:
            ways = _add_card(ways, _weak_partners(card, groups, score))
            groups.insert(0, [card])
    dealt = sum(np.indices(ways.shape, dtype=np.uint8, sparse=True))
    return float(ways[dealt == wanted].sum())


def _weak_partners(card: str, groups: list[list[str]], score: int) -> dict[int, int]:
    """Return the groups with whose cards a card makes a hand below this score: sizes, by axis."""
    sizes = {}
    for axis, group in enumerate(groups):
        if group and evalHand(f"{group[0]}-{card}")[0] < score:
            sizes[axis] = len(group)
    return sizes


def _rank(card: str) -> int:
    return RANKS.index(card[0])


def _add_card(ways: Ways, partners: dict[int, int]) -> Ways:
    """Return the counts with one more card, on a new first axis.

    Its index is 0 where the card stays free, and 1 where it takes a partner.
    """
    grown = np.zeros((2, *ways.shape))
    grown[0] = ways
    for axis, group_size in partners.items():
        paired = grown[1].swapaxes(axis, -1)  # A view, so adding to it changes `grown`.
        before = ways.swapaxes(axis, -1)[..., :-1]
        # With k of the group dealt, any of the rest can be the partner, and then k + 1 are dealt.
        paired[..., 1:] += before * (group_size - np.arange(before.shape[-1]))
    return grown


def _merge(ways: Ways, axis: int, into: int, most_dealt: int) -> Ways:
    """Return the counts with one card's axis folded into its suit's, up to `most_dealt` of it."""
    free, dealt = np.moveaxis(ways, axis, 0)
    shape = list(free.shape)
    shape[into] = min(shape[into], most_dealt) + 1
    merged = np.zeros(shape)
    suit = merged.swapaxes(into, 0)  # A view of `merged`.
    suit[: free.shape[into]] = free.swapaxes(into, 0)
    suit[1:] += dealt.swapaxes(into, 0)[:most_dealt]  # It is one more that is dealt in its suit.
    return merged
