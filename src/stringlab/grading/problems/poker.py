"""Grading playPoker."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations, product
from typing import Any

from ..._inputs import CARDS, RANKS, SUITS
from ...solutions.poker import classifyHand, countCards, evalHand, getHand, playPoker
from .problem import Args, Problem, cuts

Hand = Sequence[str]
_FULL_TABLE = len(CARDS) // 2
_SHORT = playPoker("", 1)


def _generate() -> Iterator[Args]:
    rng = random.Random(112)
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


def _pick(hands: Sequence[Hand], rng: random.Random) -> Hand:
    hand = hands[int(rng.random() * len(hands))]
    return hand if rng.random() < 0.5 else hand[::-1]


def _close_duels(ladder: dict[int, list[Hand]], rng: random.Random) -> Iterator[Args]:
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


def _close_tables(ladder: list[list[Hand]], rng: random.Random) -> Iterator[Args]:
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


def _every_table_size(rng: random.Random) -> Iterator[Args]:
    for players in range(1, _FULL_TABLE + 1):
        deck = rng.sample(CARDS, len(CARDS))
        needed = 2 * players
        for count in 1, players, needed - 2, needed - 1, needed + 1, len(deck):
            yield "-".join(deck[: max(count, 1)]), players
        # The same hands, with the winner moved round the table.
        hands = [deck[seat:needed:players] for seat in range(players)]
        turns = players if players <= 6 or players in (11, _FULL_TABLE) else 1
        yield from (_deal(hands[turn:] + hands[:turn]) for turn in range(turns))
    for players in _FULL_TABLE + 1, 52, 53, 100:
        yield "-".join(CARDS), players
    for _ in range(80):
        players = rng.randint(1, 5)
        yield "-".join(rng.sample(CARDS, 2 * players + rng.randint(0, 6))), players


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


@dataclass(frozen=True)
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
_MISTAKES: dict[str, Callable[[str, int], str]] = {
    "King and ace are taken for a straight. The ace is always lowest, and ranks do not wrap.": (
        _Rules(rank_gap=lambda low, high: 1 if high - low == 12 else high - low)
    ),
    "Ace and two are not taken for a straight. The handout's prose calls '2S-AD' a high card, "
    "but its rules and its asserts make it a straight.": _Rules(
        rank_gap=lambda low, high: 2 if (low, high) == (0, 1) else high - low
    ),
    "The ace is taken for the highest card. In this game it is the lowest.": _Rules(
        card_order=lambda card: (CARDS.index(card) - 4) % 52
    ),
    "Cards are compared as text, but T, J, Q, K and A are not in alphabetical order.": _Rules(
        card_order=str
    ),
    _SUIT_TIE.format("earlier"): _Rules(tie_order=lambda hand: _rank(hand[1])),
    _SUIT_TIE.format("later"): _Rules(tie_order=lambda hand: _rank(hand[1]), last_wins_ties=True),
    "Between hands of one kind, suit is compared before rank. Rank comes first.": _Rules(
        tie_order=lambda hand: (hand[1][1], _rank(hand[1]))
    ),
    "Rank and suit are added as equals, so a high suit can outweigh a higher rank.": _Rules(
        tie_order=lambda hand: _rank(hand[1]) + SUITS.index(hand[1][1])
    ),
    "Hands of one kind are compared by their lower cards. The highest card decides.": _Rules(
        tie_order=lambda hand: CARDS.index(hand[0])
    ),
    "A straight beats a flush in your game. In the handout's, the flush is better.": _Rules(
        points=lambda points: {300: 400, 400: 300}.get(points, points)
    ),
    "A pair beats a straight in your game. In the handout's, the straight is better.": _Rules(
        points=lambda points: {200: 300, 300: 200}.get(points, points)
    ),
    "Each player takes two cards in a row. A deal gives one card each, then a second.": _Rules(
        deal=lambda cards, seat, players: cards[2 * seat : 2 * seat + 2]
    ),
    "The winner's number counts from 0. In the answer, players count from 1.": (
        lambda deck, players: re.sub(
            r"(?<=Player )\d+", lambda seat: str(int(seat[0]) - 1), playPoker(deck, players)
        )
    ),
    "A deck with just enough cards is refused. Two cards a player are enough.": (
        lambda deck, players: playPoker(deck, players) if countCards(deck) > 2 * players else _SHORT
    ),
}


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
_TRAITS: dict[str, Callable[[str, int], bool]] = {
    "the deck is too short": lambda deck, players: countCards(deck) < 2 * players,
    "the deck is one card short": lambda deck, players: countCards(deck) == 2 * players - 1,
    "cards are left over after the deal": lambda deck, players: countCards(deck) > 2 * players,
    "there is one player": lambda deck, players: players == 1,
    "there are two or more players": lambda deck, players: players > 1,
    "there are three or more players": lambda deck, players: players > 2,
    "there are ten or more players": lambda deck, players: players > 9,
    "the last player should win": lambda deck, n: f"Player {n} " in playPoker(deck, n),
    "the two best hands are of one kind": _best_two_share(lambda score: score // 100),
    "the two best hands tie on kind and rank": _best_two_share(lambda score: score // 4),
    **{f"a {kind[:-3]} should win": _answer_has(f"with a {kind}") for kind in _KINDS},
    "an ace is dealt": _is_dealt("A"),
    "a ten is dealt": _is_dealt("T"),
    "a king is dealt": _is_dealt("K"),
}


def _rule(args: Args, expected: str, got: str) -> str:
    if _SHORT in (expected, got):
        return "Each player needs two cards. With fewer, the answer is 'Not enough cards'."
    right, actual = (
        re.fullmatch(r"Player (\d\d?) wins with (.*) (..)", a) for a in (expected, got)
    )
    if not right or not actual:
        return "The answer names the player and the hand, as the handout's examples do."
    deck, players = args
    seat = int(actual[1]) - 1
    if actual[3] not in deck.split("-")[seat : 2 * players : players]:
        return (
            "Each player, from Player 1 on, gets one card; then each gets a second. The rest stay."
        )
    if right[1] != actual[1]:
        return (
            "From best to worst: straight flush, flush, straight, pair, high card. Between hands "
            "of one kind, the highest card decides: by rank, then by suit."
        )
    if right[2].rpartition(" ")[0] == actual[2].rpartition(" ")[0] and right[2] != actual[2]:
        return "The handout says 'a high card of', and 'to' for every other kind of hand."
    if right[2] != actual[2]:
        return (
            "A flush is one suit, a straight is two neighbouring ranks in either order, and a "
            "pair is one rank. The ace is lowest: ace-two is a straight, king-ace is not."
        )
    return f"A hand is named by its highest card: by rank ({RANKS}), then by suit ({SUITS})."


POKER = Problem(
    name="playPoker",
    solve=playPoker,
    generate=_generate,
    size=lambda args: (len(args[0]), args[1]),
    smaller=_smaller,
    mistakes=_MISTAKES,
    traits=_TRAITS,
    rule=_rule,
)
