"""The deals on which playPoker is tested."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, product
from random import Random

from ..assignment import Args, cuts
from ..solutions.poker import evalHand

# The cards, and the scores of hands, as the handout defines them.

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


# The deals on which playPoker is tested, and how to simplify one that fails.

_FULL_TABLE = len(CARDS) // 2
_TRIES_FOR_A_DUEL = 5
"""Two hands that are picked at random may share a card."""
_SAMPLE_CARDS = "AS 2H 3C 4D KS TH 7C 9D JS".split()


def deals(rng: Random) -> Iterator[Args]:
    """Yield a deck and a number of players for each case of playPoker."""
    for first, second in permutations(CARDS, 2):
        yield f"{first}-{second}", 1
    hands_by_score: dict[int, list[Hand]] = {}
    for hand in combinations(CARDS, 2):
        hands_by_score.setdefault(score_of(hand), []).append(hand)
    hands_by_score = dict(sorted(hands_by_score.items()))
    yield from _close_duels(hands_by_score, rng)
    yield from _close_tables(list(hands_by_score.values()), rng)
    yield from _every_table_size(rng)
    for players in _FULL_TABLE + 1, 52, 53, 100:  # More than any deck can serve.
        yield "-".join(CARDS), players
    for _ in range(80):
        players = rng.randint(1, 5)
        card_count = 2 * players + rng.randint(0, 6)
        yield "-".join(rng.sample(CARDS, card_count)), players


def _deal_of(hands: Sequence[Hand]) -> Args:
    """Return the deck and the number of players that deal these hands."""
    first_round = [hand[0] for hand in hands]
    second_round = [hand[1] for hand in hands]
    return "-".join(first_round + second_round), len(hands)


def _pick(hands: Sequence[Hand], rng: Random) -> Hand:
    """Return one of these hands, with its cards in either order."""
    hand = hands[int(rng.random() * len(hands))]
    return hand if rng.random() < 0.5 else hand[::-1]


def _close_duels(hands_by_score: dict[int, list[Hand]], rng: Random) -> Iterator[Args]:
    """Yield deals for two players whose hands are easily misjudged, each in both seatings."""
    for low, high in _close_scores(list(hands_by_score)):
        for _ in range(_TRIES_FOR_A_DUEL):
            loser = _pick(hands_by_score[low], rng)
            winner = _pick(hands_by_score[high], rng)
            if set(loser).isdisjoint(winner):
                yield _deal_of([loser, winner])
                yield _deal_of([winner, loser])
                break


def _close_scores(scores: list[int]) -> list[tuple[int, int]]:
    """Return pairs of scores, the lower first, that are neighbours or are at the ends of kinds."""
    neighbours: list[tuple[int, int]] = []
    for gap in 1, 2, 3, 4, 7:
        neighbours += zip(scores, scores[gap:], strict=False)
    # Keep all the closest pairs, and a sample of the rest.
    pairs = neighbours[: len(scores)] + neighbours[len(scores) :: 7]

    scores_by_kind: dict[int, list[int]] = {}
    for score in scores:
        scores_by_kind.setdefault(score // POINTS_PER_KIND, []).append(score)
    for worse, better in combinations(scores_by_kind.values(), 2):
        pairs += product(worse[-2:], better[:2])  # The best of one kind, the worst of the other.
    return pairs


def _close_tables(levels: list[list[Hand]], rng: Random) -> Iterator[Args]:
    """Yield tables of up to five hands, with a ceiling on how good a hand can be.

    Left to chance, a flush would win nearly all of them. `levels` holds the hands of each score,
    from the worst score to the best.
    """
    for ceiling in range(8, len(levels)):
        spread = 12 if ceiling % 2 else ceiling  # Every other table is a close one.
        hands: list[Hand] = []
        used: set[str] = set()
        for _ in range(3 + ceiling % 3):
            level = max(ceiling - int(rng.random() * spread), 0)
            hand = _pick(levels[level], rng)
            if used.isdisjoint(hand):
                hands.append(hand)
                used.update(hand)
        yield _deal_of(hands)


def _every_table_size(rng: Random) -> Iterator[Args]:
    """Yield, for each number of players, decks that are too short, too long and just enough."""
    for players in range(1, _FULL_TABLE + 1):
        deck = rng.sample(CARDS, len(CARDS))
        needed = 2 * players
        for count in 1, players, needed - 2, needed - 1, needed + 1, len(deck):
            yield "-".join(deck[: max(count, 1)]), players

        # The same hands, with the winner in the last seat, and then moved round the table.
        hands = [deck[seat:needed:players] for seat in range(players)]
        winner = max(hands, key=score_of)
        hands.remove(winner)
        hands.append(winner)
        tries_every_seat = players <= 6 or players == 11  # At 11, a seat can have two digits.
        for shift in range(players if tries_every_seat else 1):
            yield _deal_of(hands[shift:] + hands[:shift])


def is_valid(deck: str, players: int) -> bool:
    """Return whether a deck holds real cards, all different, and there is at least one player."""
    cards = deck.split("-")
    real_cards = set(cards).intersection(CARDS)
    return len(real_cards) == len(cards) and type(players) is int and players > 0


def smaller(deck: str, players: int) -> Iterator[Args]:
    """Yield simpler deals: without the spare cards, without some players, or without some cards."""
    cards = deck.split("-")
    dealt = 2 * players
    if len(cards) > dealt:
        yield "-".join(cards[:dealt]), players
    if players > 1:
        for start, end in cuts(players):
            leaving = range(start, min(end, players))
            kept = []
            for index, card in enumerate(cards):
                if index >= dealt or index % players not in leaving:
                    kept.append(card)
            if kept:
                yield "-".join(kept), players - len(leaving)
        yield deck, players - 1
    if len(cards) > 1:
        for start, end in cuts(len(cards)):
            yield "-".join(cards[:start] + cards[end:]), players


def seats() -> list[Args]:
    """Return the cases of getHand: each seat at small tables, with and without a spare card."""
    cases: list[Args] = []
    for players in range(1, 5):
        for seat in range(players):
            for spare in 0, 1:
                cases.append(("-".join(_SAMPLE_CARDS[: 2 * players + spare]), seat, players))
    return cases


def single_cards() -> list[Args]:
    """Return the cases of getRankAndSuitIndexes: every card."""
    return [(card,) for card in CARDS]


def some_hands(rng: Random) -> list[Args]:
    """Return the cases of evalHand: every seventh hand."""
    hands = list(permutations(CARDS, 2))
    return [("-".join(hand),) for hand in hands[::7]]
