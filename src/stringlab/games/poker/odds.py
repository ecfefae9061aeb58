"""The chance that a hand wins, counted over every possible deal."""

from math import comb, prod

from ..._support import inputs
from ..._support.errors import InputError

MOST_PLAYERS = len(inputs.CARDS) // 2


def win_chance(hand: str, players: int) -> float:
    """Return the chance, from 0 to 1, that a hand beats random hands from the rest of the deck."""
    hand = inputs.cards(hand, "hand", exactly=2)
    rivals = inputs.whole_number(players, "players", least=1) - 1
    if rivals >= MOST_PLAYERS:
        raise InputError(f"players must be at most {MOST_PLAYERS}: the deck has no more cards")
    from .counting import weaker_deals  # NumPy is slow to load, and a deal has no need of it.

    rest = [card for card in inputs.CARDS if card not in hand]
    # Choose the rivals' cards, and then pair them off, in 1 * 3 * 5 * ... ways.
    pairings = prod(range(1, 2 * rivals, 2))
    all_deals = comb(len(rest), 2 * rivals) * pairings
    # The best hand's count may come out a rounding error above the whole.
    return min(weaker_deals(hand, rest)[rivals] / all_deals, 1.0)
