"""The problem playPoker, with its known mistakes and the helpers that its hints suggest."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..assignment import Mistake, Problem, Trait
from ..solutions.poker import (
    classifyHand,
    countCards,
    evalHand,
    getHand,
    getRankAndSuitIndexes,
    playPoker,
)
from . import poker_cases
from .examples import example_inputs
from .poker_cases import CARDS, POINTS_PER_KIND, RANKS, SUITS

# The known mistakes in playPoker, and the traits that its failing cases may share.

_NOT_ENOUGH_CARDS = playPoker("", 1)
_ACE, _TWO, _KING = RANKS.index("A"), RANKS.index("2"), RANKS.index("K")
_PAIR, _STRAIGHT, _FLUSH = 200, 300, 400  # The points that classifyHand gives.
_DealTest = Callable[[str, int], bool]


def _rank(card: str) -> int:
    return RANKS.index(card[0])


def _suit(card: str) -> int:
    return SUITS.index(card[1])


def _deal_in_turn(cards: list[str], seat: int, players: int) -> list[str]:
    return [cards[seat], cards[seat + players]]


@dataclass(eq=False, repr=False)
class _Variant:
    """playPoker with rules that can be changed, to play as a known mistake would.

    With none changed, it plays correctly.
    """

    card_order: Callable[[str], Any] = CARDS.index
    """The key by which cards are compared."""
    tie_order: Callable[[str, str], Any] | None = None
    """The key for hands of one kind, from the lower and the higher card. By default, the higher."""
    rank_gap: Callable[[int, int], int] = lambda low, high: high - low
    """How far apart two ranks are."""
    points: Callable[[int], int] = lambda points: points
    """What a kind of hand is worth, given its true points."""
    deal: Callable[[list[str], int, int], list[str]] = _deal_in_turn
    last_wins_ties: bool = False

    def __call__(self, deck: str, players: int) -> str:
        cards = deck.split("-")
        if len(cards) < 2 * players:
            return _NOT_ENOUGH_CARDS
        outcomes = []
        for seat in range(players):
            low, high = sorted(self.deal(cards, seat, players), key=self.card_order)
            low_rank, high_rank = sorted([_rank(low), _rank(high)])
            points, kind = classifyHand(self.rank_gap(low_rank, high_rank), low[1] == high[1])
            tie_break = self.tie_order(low, high) if self.tie_order else self.card_order(high)
            seat_order = seat if self.last_wins_ties else -seat
            strength = self.points(points), tie_break, seat_order
            outcomes.append((strength, f"Player {seat + 1} wins with {kind} {high}"))
        _, answer = max(outcomes)
        return answer


def _ace_high_order(card: str) -> int:
    return (CARDS.index(card) - len(SUITS)) % len(CARDS)


def _swapping(one: int, other: int) -> Callable[[int], int]:
    """Return a function that swaps two kinds' points, and leaves the others."""
    swaps = {one: other, other: one}
    return lambda points: swaps.get(points, points)


def _deal_two_in_a_row(cards: list[str], seat: int, players: int) -> list[str]:
    return cards[2 * seat : 2 * seat + 2]


def _counting_players_from_zero(deck: str, players: int) -> str:
    answer = playPoker(deck, players)
    return re.sub(r"(?<=Player )\d+", lambda number: str(int(number[0]) - 1), answer)


def _needing_a_spare_card(deck: str, players: int) -> str:
    if countCards(deck) <= 2 * players:
        return _NOT_ENOUGH_CARDS
    return playPoker(deck, players)


_SUIT_TIE = "When the high cards of two hands have the same rank, the {} player wins. Suits decide."
MISTAKES = [
    Mistake(
        _Variant(rank_gap=lambda low, high: 1 if (low, high) == (_ACE, _KING) else high - low),
        "King and ace are taken for a straight. The ace is always lowest, and ranks do not wrap.",
    ),
    Mistake(
        _Variant(rank_gap=lambda low, high: 2 if (low, high) == (_ACE, _TWO) else high - low),
        "Ace and two are not taken for a straight, but their ranks are next to each other. "
        "The course's own handout calls '2S-AD' a high card in its prose, and a straight by its "
        "rules and asserts.",
    ),
    Mistake(
        _Variant(card_order=_ace_high_order),
        "The ace is taken for the highest card. In this game it is the lowest.",
    ),
    Mistake(
        _Variant(card_order=str),
        "Cards are compared as text, but T, J, Q, K and A are not in alphabetical order.",
    ),
    Mistake(_Variant(tie_order=lambda low, high: _rank(high)), _SUIT_TIE.format("earlier")),
    Mistake(
        _Variant(tie_order=lambda low, high: _rank(high), last_wins_ties=True),
        _SUIT_TIE.format("later"),
    ),
    Mistake(
        _Variant(tie_order=lambda low, high: (_suit(high), _rank(high))),
        "Between hands of one kind, suit is compared before rank. Rank comes first.",
    ),
    Mistake(
        _Variant(tie_order=lambda low, high: _rank(high) + _suit(high)),
        "Rank and suit are added as equals, so a high suit can outweigh a higher rank.",
    ),
    Mistake(
        _Variant(tie_order=lambda low, high: CARDS.index(low)),
        "Hands of one kind are compared by their lower cards. The highest card decides.",
    ),
    Mistake(
        _Variant(points=_swapping(_STRAIGHT, _FLUSH)),
        "A straight beats a flush in your game. In this one, the flush is better.",
    ),
    Mistake(
        _Variant(points=_swapping(_PAIR, _STRAIGHT)),
        "A pair beats a straight in your game. In this one, the straight is better.",
    ),
    Mistake(
        _Variant(deal=_deal_two_in_a_row),
        "Each player takes two cards in a row. A deal gives one card each, then a second.",
    ),
    Mistake(
        _counting_players_from_zero,
        "The winner's number counts from 0. In the answer, players count from 1.",
    ),
    Mistake(
        _needing_a_spare_card,
        "A deck with just enough cards is refused. Two cards a player are enough.",
    ),
]


def _best_two_tie(unit: int) -> _DealTest:
    """Return a test of whether the two best scores are equal when rounded down to this unit."""

    def test(deck: str, players: int) -> bool:
        if players < 2 or countCards(deck) < 2 * players:
            return False
        scores = [evalHand(getHand(deck, seat, players))[0] for seat in range(players)]
        second, best = sorted(scores)[-2:]
        return best // unit == second // unit

    return test


def _last_player_wins(deck: str, players: int) -> bool:
    return f"Player {players} " in playPoker(deck, players)


def _answer_has(words: str) -> _DealTest:
    return lambda deck, players: words in playPoker(deck, players)


def _is_dealt(rank: str) -> _DealTest:
    return lambda deck, players: rank in deck[: len("AS-2H-") * players]


TRAITS = [
    Trait(lambda deck, players: countCards(deck) < 2 * players, "the deck is too short"),
    Trait(lambda deck, players: countCards(deck) == 2 * players - 1, "the deck is one card short"),
    Trait(
        lambda deck, players: countCards(deck) > 2 * players, "cards are left over after the deal"
    ),
    Trait(lambda deck, players: players == 1, "there is one player"),
    Trait(lambda deck, players: players > 1, "there are two or more players"),
    Trait(lambda deck, players: players > 2, "there are three or more players"),
    Trait(lambda deck, players: players > 9, "there are ten or more players"),
    Trait(_last_player_wins, "the last player should win"),
    Trait(_best_two_tie(POINTS_PER_KIND), "the two best hands are of one kind"),
    Trait(_best_two_tie(len(SUITS)), "the two best hands tie on kind and rank"),
    Trait(_answer_has("with a straight flush to"), "a straight flush should win"),
    Trait(_answer_has("with a flush to"), "a flush should win"),
    Trait(_answer_has("with a straight to"), "a straight should win"),
    Trait(_answer_has("with a pair to"), "a pair should win"),
    Trait(_answer_has("with a high card of"), "a high card should win"),
    Trait(_is_dealt("A"), "an ace is dealt"),
    Trait(_is_dealt("T"), "a ten is dealt"),
    Trait(_is_dealt("K"), "a king is dealt"),
]


# The problem playPoker, with the three helpers that its hints suggest.

_STATEMENT = """
    Deal two cards to each player and describe the winning hand.

    **Cards.** A card is a rank and then a suit, so `'TD'` is the ten of diamonds.
    From lowest to highest, the ranks are `'A23456789TJQK'` and the suits are
    `'CDHS'`. The ace is always the lowest rank. Of two cards, the higher is the
    one with the higher rank or, if the ranks are equal, the higher suit.

    **The deal.** `deck` lists its cards from the top, with dashes between them:
    `'2S-AD-TC'`. You may assume that it has 1 to 52 cards, all different, and
    that `players` is an int, 1 or more. Players are numbered from 1. Each gets
    one card in turn, and then each gets a second; any other cards stay in the
    deck. So with `'2S-AD-TC-AH-4H-9C'` and two players, Player 1 holds `2S-TC`
    and Player 2 holds `AD-AH`. If there are fewer than two cards for each
    player, return `'Not enough cards'`.

    **Hands**, from best to worst. The order of a hand's cards does not matter.

    | The two cards have | Example | Its description |
    |---|---|---|
    | One suit, and ranks next to each other | `8D-9D` | `a straight flush to 9D` |
    | One suit | `8D-2D` | `a flush to 8D` |
    | Ranks next to each other | `8D-7S` | `a straight to 8D` |
    | One rank | `8D-8H` | `a pair to 8H` |
    | None of these | `8D-5H` | `a high card of 8D` |

    Ace and two are next to each other, so `2S-AD` is `a straight to 2S`. King
    and ace are not. A description names the higher card of the hand, and between
    hands of one kind, the hand with the highest card wins. So there is no tie.

    Return the winner and the hand: `'Player 2 wins with a pair to AH'`.

    **Hints**, which you may ignore.

    1. Number the players from 0 in your code, and add 1 only in the answer.
    2. Write `getHand(deck, player, players)` for one player's hand:
       `getHand('AS-2H-3C-4D', 0, 2)` is `'AS-3C'`.
    3. Write `getRankAndSuitIndexes(card)` for a card's places among the ranks
       and the suits: `'AD'` gives `(0, 1)`, and `'2C'` gives `(1, 0)`.
    4. Turn each hand into a number, so that hands are easy to compare: 500, 400,
       300, 200 or 100 for its kind, plus `4 * rank + suit` for its higher card.
       For good style, give those numbers names inside your function.
    5. Write `evalHand(hand)` for that number and the description:
       `evalHand('2D-7D')` is `(425, 'a flush to 7D')`.
"""

POKER = Problem(
    playPoker,
    points=30,
    one_of="standard",
    statement=_STATEMENT,
    examples=example_inputs("playPoker"),
    cases=poker_cases.deals,
    valid=poker_cases.is_valid,
    smaller=poker_cases.smaller,
    mistakes=MISTAKES,
    traits=TRAITS,
    helpers=[
        Problem(getHand, points=0, cases=poker_cases.seats()),
        Problem(getRankAndSuitIndexes, points=0, cases=poker_cases.single_cards()),
        Problem(evalHand, points=0, cases=poker_cases.some_hands),
    ],
)
