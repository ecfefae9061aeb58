from collections import Counter
from itertools import combinations, product

from hypothesis import given
from hypothesis import strategies as st

from stringlab import evalHand, mastermindScore, playPoker

RANKS, SUITS = "A23456789TJQK", "CDHS"
DECK = [rank + suit for rank in RANKS for suit in SUITS]
KINDS = ["a high card of", "a pair to", "a straight to", "a flush to", "a straight flush to"]


def score_by_crossing_out(target, guess):
    unmatched = [(t, g) for t, g in zip(target, guess, strict=True) if t != g]
    if not unmatched:
        return "You win!!!"
    left = [t for t, _ in unmatched]
    for _, g in unmatched:
        if g in left:
            left.remove(g)
    counts = {"exact": len(target) - len(unmatched), "partial": len(unmatched) - len(left)}
    words = [f"{n} {kind} match{'es' * (n > 1)}" for kind, n in counts.items() if n]
    return ", ".join(words) or "No matches"


def strength(hand):
    low, high = sorted(hand, key=DECK.index)
    straight, flush = low[0] + high[0] in RANKS, low[1] == high[1]
    kind = [True, low[0] == high[0], straight, flush, straight and flush]
    return max(i for i, holds in enumerate(kind) if holds), DECK.index(high)


def test_every_game_on_a_board_of_four_by_four():
    codes = ["".join(code) for code in product("abcd", repeat=4)]
    for target, guess in product(codes, repeat=2):
        assert mastermindScore(target, guess) == score_by_crossing_out(target, guess)


@given(st.lists(st.tuples(st.sampled_from("abcxyz019"), st.sampled_from("abcxyz019"))))
def test_codes_of_any_length(pairs):
    target, guess = "".join(t for t, _ in pairs), "".join(g for _, g in pairs)
    assert mastermindScore(target, guess) == score_by_crossing_out(target, guess)


def test_every_hand():
    kinds = Counter()
    for hand in combinations(DECK, 2):
        kind, high = strength(hand)
        expected = (100 * (kind + 1) + high, f"{KINDS[kind]} {DECK[high]}")
        assert evalHand("-".join(hand)) == evalHand("-".join(reversed(hand))) == expected
        kinds[kind] += 1
    assert [kinds[kind] for kind in range(5)] == [792, 78, 144, 264, 48]


@given(st.permutations(DECK), st.integers(1, 26))
def test_any_deal(deck, players):
    hands = [deck[seat : 2 * players : players] for seat in range(players)]
    best = max(hands, key=strength)
    kind, high = strength(best)
    expected = f"Player {hands.index(best) + 1} wins with {KINDS[kind]} {DECK[high]}"
    assert playPoker("-".join(deck), players) == expected
    assert playPoker("-".join(deck[: 2 * players]), players) == expected
    assert playPoker("-".join(deck[: 2 * players - 1]), players) == "Not enough cards"
