import json
import random
from itertools import combinations

import pytest

from stringlab import evalHand, playPoker
from stringlab.games.poker import ranked_hands, shuffled_deck, why_it_wins, win_chance
from stringlab.games.poker.odds import weaker_deals
from tests.solutions.test_games import DECK, strength


@pytest.mark.parametrize("hand", ["AC-3D", "9H-KC", "7C-7S", "QD-JS", "2H-9H", "4D-5D", "QS-KS"])
def test_two_and_three_players_equal_brute_force(hand):
    cards = hand.split("-")
    others = list(combinations([card for card in DECK if card not in cards], 2))
    ours = strength(cards)
    weaker = [set(other) for other in others if strength(other) < ours]
    pairs = sum(first.isdisjoint(second) for first, second in combinations(weaker, 2))
    assert win_chance(hand, 2) == len(weaker) / 1225
    assert win_chance(hand, 3) == 2 * pairs / (1225 * 1128)


@pytest.mark.parametrize("seed", range(20))
def test_every_table_size_equals_brute_force_on_a_short_deck(seed):
    rng = random.Random(seed)
    first, second, *rest = rng.sample(DECK[: rng.choice([16, 28, 52])], 12)
    ours = strength([first, second])

    def deals(cards, hands):
        if hands == 0 or len(cards) < 2 * hands:
            return int(hands == 0)
        card, *others = cards
        partners = [other for other in others if strength([card, other]) < ours]
        with_card = sum(deals([c for c in others if c != p], hands - 1) for p in partners)
        return with_card + deals(others, hands)

    in_order = sorted(rest, key=DECK.index)
    for hands in range(6):
        assert weaker_deals(f"{first}-{second}", in_order, hands) == deals(rest, hands)


def test_a_full_table_agrees_with_dealing():
    rng, rest = random.Random(1), [card for card in DECK if card not in ("7H", "8H")]
    deals = (rng.sample(rest, 50) for _ in range(3000))
    decks = ("-".join(["7H", *cards[:25], "8H", *cards[25:]]) for cards in deals)
    wins = sum(playPoker(deck, 26).startswith("Player 1 ") for deck in decks)
    assert win_chance("7H-8H", 26) == pytest.approx(wins / 3000, abs=0.03)
    assert win_chance("KS-QS", 26) == pytest.approx(1, abs=1e-13)


@pytest.mark.varies
def test_odds_command(run):
    result = json.loads(run("poker", "odds", "qd", "j♠", "--players", 3, "--format", "json").stdout)
    assert (result["win"], result["exact"]) == (win_chance("QD-JS", 3), True)
    assert "at most 26" in run("poker", "odds", "QD-JS", "--players", 27).stderr


@pytest.mark.varies
def test_a_seeded_deal_repeats_and_shows_every_hand(run):
    verdict = playPoker(shuffled_deck(7), 5)
    assert sorted(shuffled_deck(7).split("-")) == sorted(DECK)
    assert run("poker", "deal", "--players", 5, "--seed", 7).stdout == verdict + "\n"
    lines = run("poker", "deal", "--players", 5, "--seed", 7, "--show").stdout.splitlines()
    scores = [evalHand(line.split()[3])[0] for line in lines[:5]]
    assert scores == sorted(scores, reverse=True)
    assert lines[6] == verdict


@pytest.mark.parametrize(
    ("deck", "why"),
    [
        ("AS-2H-4S-3D", "A flush beats Player 2's straight."),
        ("3S-2H-3C-2D", "Player 2 has a pair too, but 3S has a higher rank than 2H."),
        (
            "2D-7H-7C-5S",
            "Player 1 has a high card of the same rank, but 7H has a higher suit than 7C.",
        ),
    ],
)
def test_why_the_winner_wins(deck, why):
    assert why_it_wins(ranked_hands(deck, 2)) == why
