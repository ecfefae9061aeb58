"""playPoker: its statement, its cases and its known mistakes."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations, product
from random import Random
from typing import Any

from .._support.inputs import CARDS, RANKS, SUITS
from ..assignment import Args, Mistake, Problem, Trait, cuts
from ..solutions.poker import (
    classifyHand,
    countCards,
    evalHand,
    getHand,
    getRankAndSuitIndexes,
    playPoker,
)
from .examples import example_inputs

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
Hand = Sequence[str]
_FULL_TABLE = len(CARDS) // 2
_SHORT = playPoker("", 1)


def _generate(rng: Random) -> Iterator[Args]:
    yield from ((f"{first}-{second}", 1) for first, second in permutations(CARDS, 2))
    by_score: dict[int, list[Hand]] = {}
    for hand in combinations(CARDS, 2):
        by_score.setdefault(evalHand("-".join(hand))[0], []).append(hand)
    ladder = dict(sorted(by_score.items()))
    yield from _close_duels(ladder, rng)
    yield from _close_tables(list(ladder.values()), rng)
    yield from _every_table_size(rng)


def _deal(hands: Sequence[Hand]) -> Args:
    """The deck that deals these hands."""
    return "-".join([hand[0] for hand in hands] + [hand[1] for hand in hands]), len(hands)


def _pick(hands: Sequence[Hand], rng: Random) -> Hand:
    hand = hands[int(rng.random() * len(hands))]
    return hand if rng.random() < 0.5 else hand[::-1]


def _close_duels(ladder: dict[int, list[Hand]], rng: Random) -> Iterator[Args]:
    """Neighbouring scores, and the best of each kind against the worst of each better kind."""
    scores = list(ladder)
    pairs = [pair for gap in (1, 2, 3, 4, 7) for pair in zip(scores, scores[gap:], strict=False)]
    pairs = pairs[: len(scores)] + pairs[len(scores) :: 7]
    kinds = [[score for score in scores if score // 100 == kind] for kind in range(1, 6)]
    for worse, better in combinations(kinds, 2):
        pairs += product(worse[-2:], better[:2])
    for low, high in pairs:
        for _ in range(5):
            first, second = _pick(ladder[low], rng), _pick(ladder[high], rng)
            if first[0] not in second and first[1] not in second:
                yield _deal([first, second])
                yield _deal([second, first])
                break


def _close_tables(ladder: list[list[Hand]], rng: Random) -> Iterator[Args]:
    """Tables with a ceiling on their hands: left to chance, a flush wins nearly all of them."""
    for top in range(8, len(ladder)):
        reach = 12 if top % 2 else top
        hands: list[Hand] = []
        used: set[str] = set()
        for _ in range(3 + top % 3):
            hand = _pick(ladder[max(top - int(rng.random() * reach), 0)], rng)
            if used.isdisjoint(hand):
                hands.append(hand)
                used.update(hand)
        yield _deal(hands)


def _every_table_size(rng: Random) -> Iterator[Args]:
    for players in range(1, _FULL_TABLE + 1):
        deck = rng.sample(CARDS, len(CARDS))
        needed = 2 * players
        for count in 1, players, needed - 2, needed - 1, needed + 1, len(deck):
            yield "-".join(deck[: max(count, 1)]), players
        # The same hands, with the winner in the last seat, and then moved round the table.
        hands = [deck[seat:needed:players] for seat in range(players)]
        winner = max(hands, key=lambda hand: evalHand("-".join(hand)))
        hands = [*(hand for hand in hands if hand != winner), winner]
        turns = players if players <= 6 or players == 11 else 1
        yield from (_deal(hands[turn:] + hands[:turn]) for turn in range(turns))
    for players in _FULL_TABLE + 1, 52, 53, 100:
        yield "-".join(CARDS), players
    for _ in range(80):
        players = rng.randint(1, 5)
        yield "-".join(rng.sample(CARDS, 2 * players + rng.randint(0, 6))), players


def _is_valid(deck: str, players: int) -> bool:
    cards = deck.split("-")
    return len(set(cards) & set(CARDS)) == len(cards) and type(players) is int and players > 0


def _smaller(deck: str, players: int) -> Iterator[Args]:
    cards = deck.split("-")
    if len(cards) > 2 * players:
        yield "-".join(cards[: 2 * players]), players
    if players > 1:
        for start, end in cuts(players):
            seats = range(start, min(end, players))
            kept = [c for i, c in enumerate(cards) if i >= 2 * players or i % players not in seats]
            if kept:
                yield "-".join(kept), players - len(seats)
        yield deck, players - 1
    if len(cards) > 1:
        yield from (
            ("-".join(cards[:start] + cards[end:]), players) for start, end in cuts(len(cards))
        )


@dataclass(eq=False, repr=False)
class _Rules:
    """The game with a rule that can be changed, to play as a known mistake would."""

    card_order: Callable[[str], Any] = CARDS.index
    tie_order: Callable[[Hand], Any] | None = None
    """Breaks ties between hands, which come lower card first."""
    rank_gap: Callable[[int, int], int] = lambda low, high: high - low
    points: Callable[[int], int] = int
    deal: Callable[[list[str], int, int], list[str]] = lambda cards, seat, players: [
        cards[seat],
        cards[seat + players],
    ]
    last_wins_ties: bool = False

    def __call__(self, deck: str, players: int) -> str:
        cards = deck.split("-")
        if len(cards) < 2 * players:
            return _SHORT
        entries = []
        for seat in range(players):
            hand = sorted(self.deal(cards, seat, players), key=self.card_order)
            gap = self.rank_gap(*sorted(map(_rank, hand)))
            points, kind = classifyHand(gap, hand[0][1] == hand[1][1])
            tie = self.tie_order(hand) if self.tie_order else self.card_order(hand[1])
            words = f"Player {seat + 1} wins with {kind} {hand[1]}"
            entries.append(
                (self.points(points), tie, seat if self.last_wins_ties else -seat, words)
            )
        return max(entries)[-1]


def _rank(card: str) -> int:
    return RANKS.index(card[0])


_SUIT_TIE = "When the high cards of two hands have the same rank, the {} player wins. Suits decide."
_MISTAKES = [
    Mistake(
        _Rules(rank_gap=lambda low, high: 1 if high - low == 12 else high - low),
        "King and ace are taken for a straight. The ace is always lowest, and ranks do not wrap.",
    ),
    Mistake(
        _Rules(rank_gap=lambda low, high: 2 if (low, high) == (0, 1) else high - low),
        "Ace and two are not taken for a straight, but their ranks are next to each other. "
        "The course's own handout calls '2S-AD' a high card in its prose, and a straight by its "
        "rules and asserts.",
    ),
    Mistake(
        _Rules(card_order=lambda card: (CARDS.index(card) - 4) % 52),
        "The ace is taken for the highest card. In this game it is the lowest.",
    ),
    Mistake(
        _Rules(card_order=str),
        "Cards are compared as text, but T, J, Q, K and A are not in alphabetical order.",
    ),
    Mistake(_Rules(tie_order=lambda hand: _rank(hand[1])), _SUIT_TIE.format("earlier")),
    Mistake(
        _Rules(tie_order=lambda hand: _rank(hand[1]), last_wins_ties=True),
        _SUIT_TIE.format("later"),
    ),
    Mistake(
        _Rules(tie_order=lambda hand: (hand[1][1], _rank(hand[1]))),
        "Between hands of one kind, suit is compared before rank. Rank comes first.",
    ),
    Mistake(
        _Rules(tie_order=lambda hand: _rank(hand[1]) + SUITS.index(hand[1][1])),
        "Rank and suit are added as equals, so a high suit can outweigh a higher rank.",
    ),
    Mistake(
        _Rules(tie_order=lambda hand: CARDS.index(hand[0])),
        "Hands of one kind are compared by their lower cards. The highest card decides.",
    ),
    Mistake(
        _Rules(points=lambda points: {300: 400, 400: 300}.get(points, points)),
        "A straight beats a flush in your game. In this one, the flush is better.",
    ),
    Mistake(
        _Rules(points=lambda points: {200: 300, 300: 200}.get(points, points)),
        "A pair beats a straight in your game. In this one, the straight is better.",
    ),
    Mistake(
        _Rules(deal=lambda cards, seat, players: cards[2 * seat : 2 * seat + 2]),
        "Each player takes two cards in a row. A deal gives one card each, then a second.",
    ),
    Mistake(
        lambda deck, players: re.sub(
            r"(?<=Player )\d+", lambda seat: str(int(seat[0]) - 1), playPoker(deck, players)
        ),
        "The winner's number counts from 0. In the answer, players count from 1.",
    ),
    Mistake(
        lambda deck, players: (
            playPoker(deck, players) if countCards(deck) > 2 * players else _SHORT
        ),
        "A deck with just enough cards is refused. Two cards a player are enough.",
    ),
]


def _dealt(deck: str, players: int) -> list[str]:
    """The hands of a deal, best first; none if the deck is short."""
    if countCards(deck) < 2 * players:
        return []
    hands = [getHand(deck, seat, players) for seat in range(players)]
    return sorted(hands, key=evalHand, reverse=True)


def _best_two_share(part: Callable[[int], int]) -> Callable[[str, int], bool]:
    def test(deck: str, players: int) -> bool:
        parts = [part(evalHand(hand)[0]) for hand in _dealt(deck, players)[:2]]
        return len(parts) == 2 and parts[0] == parts[1]

    return test


def _answer_has(words: str) -> Callable[[str, int], bool]:
    return lambda deck, players: words in playPoker(deck, players)


def _is_dealt(rank: str) -> Callable[[str, int], bool]:
    return lambda deck, players: rank in deck[: 6 * players]


_KINDS = "straight flush to", "flush to", "straight to", "pair to", "high card of"
_TRAITS = [
    Trait(lambda deck, players: countCards(deck) < 2 * players, "the deck is too short"),
    Trait(lambda deck, players: countCards(deck) == 2 * players - 1, "the deck is one card short"),
    Trait(
        lambda deck, players: countCards(deck) > 2 * players, "cards are left over after the deal"
    ),
    Trait(lambda deck, players: players == 1, "there is one player"),
    Trait(lambda deck, players: players > 1, "there are two or more players"),
    Trait(lambda deck, players: players > 2, "there are three or more players"),
    Trait(lambda deck, players: players > 9, "there are ten or more players"),
    Trait(lambda deck, n: f"Player {n} " in playPoker(deck, n), "the last player should win"),
    Trait(_best_two_share(lambda score: score // 100), "the two best hands are of one kind"),
    Trait(_best_two_share(lambda score: score // 4), "the two best hands tie on kind and rank"),
    *(Trait(_answer_has(f"with a {kind}"), f"a {kind[:-3]} should win") for kind in _KINDS),
    Trait(_is_dealt("A"), "an ace is dealt"),
    Trait(_is_dealt("T"), "a ten is dealt"),
    Trait(_is_dealt("K"), "a king is dealt"),
]


_SAMPLE_DECK = "AS-2H-3C-4D-KS-TH-7C-9D-JS"
_HELPERS = [
    Problem(
        getHand,
        points=0,
        cases=[
            (_SAMPLE_DECK[: 6 * n - 1 + 3 * extra], seat, n)
            for n in range(1, 5)
            for seat in range(n)
            for extra in (0, 1)
        ],
    ),
    Problem(getRankAndSuitIndexes, points=0, cases=[(card,) for card in CARDS]),
    Problem(
        evalHand,
        points=0,
        cases=lambda rng: [("-".join(hand),) for hand in permutations(CARDS, 2)][::7],
    ),
]
POKER = Problem(
    playPoker,
    points=30,
    one_of="standard",
    statement=_STATEMENT,
    examples=example_inputs("playPoker"),
    cases=_generate,
    valid=_is_valid,
    smaller=_smaller,
    mistakes=_MISTAKES,
    traits=_TRAITS,
    helpers=_HELPERS,
)
