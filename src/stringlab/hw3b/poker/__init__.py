"""The problem playPoker, with the three helpers that its hints suggest."""

from ...assignment import Problem
from ...solutions.poker import evalHand, getHand, getRankAndSuitIndexes, playPoker
from ..examples import example_inputs
from . import cases
from .feedback import MISTAKES, TRAITS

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
    cases=cases.deals,
    valid=cases.is_valid,
    smaller=cases.smaller,
    mistakes=MISTAKES,
    traits=TRAITS,
    helpers=[
        Problem(getHand, points=0, cases=cases.seats()),
        Problem(getRankAndSuitIndexes, points=0, cases=cases.single_cards()),
        Problem(evalHand, points=0, cases=cases.some_hands),
    ],
)
