"""The cards, and the scores of hands, as the handout defines them."""

from collections.abc import Sequence

from ...solutions.poker import evalHand

RANKS = "A23456789TJQK"
SUITS = "CDHS"
CARDS = tuple(rank + suit for rank in RANKS for suit in SUITS)
"""From lowest to highest."""
Hand = Sequence[str]
POINTS_PER_KIND = 100
"""A score is a multiple of this for the kind of hand, plus less than this for its high card."""


def score_of(hand: Hand) -> int:
    """Return the score of two cards. The higher score wins."""
    score, _ = evalHand("-".join(hand))
    return score
