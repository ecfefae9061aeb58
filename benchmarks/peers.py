"""The plain Python that anyone would write for each function. None of it checks its input."""

import ast
import random
import string
from collections import Counter
from itertools import combinations, product

RANKS = "A23456789TJQK"
SUITS = "CDHS"
CARDS = [rank + suit for rank in RANKS for suit in SUITS]
WHEEL = string.ascii_letters + string.digits


def cipher_1(msg: str, direction: int) -> str:
    """Encode (1) or decode (-1) cipher 1."""
    result = ""
    for c in msg:
        if "a" <= c <= "z":
            c = chr(ord("a") + (ord(c) - ord("a") + direction) % 26)
        result += c
    return result


def cipher_2(msg: str, direction: int) -> str:
    """Encode (-1) or decode (1) cipher 2."""
    result = ""
    for i, c in enumerate(msg):
        if c in WHEEL:
            c = WHEEL[(WHEEL.find(c) + direction * i) % len(WHEEL)]
        result += c
    return result


def encode_3(msg: str) -> str:
    steps = []
    previous = 0
    for position, c in enumerate(msg, start=1):
        steps.append(("" if position % 15 else "\n") + str(ord(c) - previous))
        previous = ord(c)
    return ",".join(steps)


def decode_3(msg: str) -> str:
    characters = []
    total = 0
    for step in msg.split(","):
        total += int(step)
        characters.append(chr(total))
    return "".join(characters)


def function_names(code: str) -> str:
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef)
    names = [node.name for node in ast.parse(code).body if isinstance(node, kinds)]
    return ".".join(dict.fromkeys(names))


def card_indexes(card: str) -> tuple[int, int]:
    return RANKS.index(card[0]), SUITS.index(card[1])


def hand_of(deck: str, player: int, players: int) -> str:
    cards = deck.split("-")
    return f"{cards[player]}-{cards[players + player]}"


def hand_value(hand: str) -> tuple[int, str]:
    (low_rank, low_suit), (rank, suit) = sorted(map(card_indexes, hand.split("-")))
    if suit == low_suit and rank == low_rank + 1:
        points, kind = 500, "a straight flush to"
    elif suit == low_suit:
        points, kind = 400, "a flush to"
    elif rank == low_rank + 1:
        points, kind = 300, "a straight to"
    elif rank == low_rank:
        points, kind = 200, "a pair to"
    else:
        points, kind = 100, "a high card of"
    return points + 4 * rank + suit, f"{kind} {RANKS[rank]}{SUITS[suit]}"


def poker_winner(deck: str, players: int) -> str:
    cards = deck.split("-")
    if len(cards) < 2 * players:
        return "Not enough cards"
    values = [hand_value(f"{cards[i]}-{cards[players + i]}") for i in range(players)]
    best = max(values)
    return f"Player {values.index(best) + 1} wins with {best[1]}"


def chance_against_one(hand: str) -> float:
    """Try every hand that one rival could hold."""
    score, _ = hand_value(hand)
    rest = [card for card in CARDS if card not in hand]
    wins = [hand_value("-".join(other))[0] < score for other in combinations(rest, 2)]
    return sum(wins) / len(wins)


def shuffled_deck(seed: int) -> str:
    return "-".join(random.Random(seed).sample(CARDS, len(CARDS)))


def matches(target: str, guess: str) -> tuple[int, int]:
    """Count the exact and the partial matches."""
    exact = sum(ours == theirs for ours, theirs in zip(target, guess, strict=True))
    shared = sum(min(target.count(letter), guess.count(letter)) for letter in set(guess))
    return exact, shared - exact


def mastermind_score(target: str, guess: str) -> str:
    if target == guess:
        return "You win!!!"
    counts = zip(matches(target, guess), ("exact", "partial"), strict=True)
    parts = [f"{count} {kind} match{'es' * (count > 1)}" for count, kind in counts if count]
    return ", ".join(parts) or "No matches"


def knuth_guess(rows: list[tuple[str, int, int]], letters: str, pegs: int) -> str:
    """Try every guess against every code that fits the rows, and take the best worst case."""
    codes = ["".join(code) for code in product(letters, repeat=pegs)]
    possible = {code for code in codes if all(matches(code, row[0]) == row[1:] for row in rows)}

    def badness(guess: str) -> tuple[int, bool]:
        parts = Counter(matches(code, guess) for code in possible)
        return max(parts.values()), guess not in possible

    return min(codes, key=badness)
