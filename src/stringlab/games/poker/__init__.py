"""Two-card poker: a shuffled deal laid out, and the exact odds of a hand."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from math import comb, prod

from ...core.errors import InputError
from ...solutions import inputs
from ...solutions.poker import countCards, evalHand, getHand

__all__ = ["Seat", "ranked_hands", "shuffled_deck", "why_it_wins", "win_chance"]


# A deal, with every hand on the table.


@dataclass(frozen=True)
class Seat:
    """One player and their hand, with the score and the description that `evalHand` gives it.

    >>> ranked_hands("2D-7D", 1)
    [Seat(player=1, hand='2D-7D', score=425, description='a flush to 7D')]
    """

    player: int
    """Counted from 1."""
    hand: str
    score: int
    description: str


def shuffled_deck(seed: int | None = None) -> str:
    """Return all 52 cards in a random order, with dashes between them.

    Args:
        seed: The same seed gives the same order. Without one, each shuffle is new.

    >>> shuffled_deck(seed=7)[:11]
    '6C-3D-7D-JD'
    """
    return "-".join(random.Random(seed).sample(inputs.CARDS, len(inputs.CARDS)))


def ranked_hands(deck: str, players: int) -> list[Seat]:
    """Deal a deck, and return every player's hand, best first. A short deck gives no hands.

    Args:
        deck: Cards from the top down, as for `stringlab.playPoker`.
        players: How many are playing.

    Raises:
        TypeError: `deck` is not a str, or `players` is not an int.
        ValueError: A card is unknown or repeated, or there are no players.

    >>> [(seat.player, seat.description) for seat in ranked_hands("2S-AD-TC-AH", 2)]
    [(2, 'a pair to AH'), (1, 'a high card of TC')]
    """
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
    """Return a sentence that says why the best hand beats the second best.

    Args:
        ranked: The hands of a deal, best first, as `ranked_hands` returns them.

    >>> why_it_wins(ranked_hands("2S-AD-TC-AH", 2))
    "A pair beats Player 1's high card."
    """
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
    """Return the chance, from 0 to 1, that a hand beats random hands from the rest of the deck.

    Args:
        hand: Two cards, spelt as for `stringlab.playPoker`.
        players: How many are playing, this hand's holder among them: from 1 to 26.

    Raises:
        TypeError: `hand` is not a str, or `players` is not an int.
        ValueError: `hand` is not two different known cards, or `players` is out of its range.

    >>> round(win_chance("QD-JS", 9), 4)
    0.1044
    """
    from .odds import weaker_deals  # Not above, since it loads NumPy, which dealing does without.

    hand = inputs.cards(hand, "hand", exactly=2)
    rivals = inputs.whole_number(players, "players", least=1) - 1
    if rivals >= MOST_PLAYERS:
        raise InputError(f"players must be at most {MOST_PLAYERS}: the deck has no more cards")

    rest = [card for card in inputs.CARDS if card not in hand]
    # Choose the rivals' cards, and then pair them off, in 1 * 3 * 5 * ... ways.
    pairings = prod(range(1, 2 * rivals, 2))
    all_deals = comb(len(rest), 2 * rivals) * pairings
    # The best hand's count may come out a rounding error above the whole.
    return min(weaker_deals(hand, rest, rivals) / all_deals, 1.0)
