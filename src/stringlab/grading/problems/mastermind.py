"""Grading mastermindScore."""

import random
import re
from collections.abc import Callable, Iterator
from itertools import product
from string import ascii_lowercase as ALPHABET  # noqa: N812

from ...solutions.mastermind import (
    countExactMatches,
    countSharedLetters,
    describeScore,
    mastermindScore,
)
from .problem import Args, Problem, cuts


def _generate() -> Iterator[Args]:
    rng = random.Random(112)
    for length in 1, 2, 3:
        yield from product(map("".join, product("abc", repeat=length)), repeat=2)
    yield from ((both[:4], both[4:]) for both in _patterns(8, colors=4))
    for letter, other in zip(ALPHABET, ALPHABET[-1] + ALPHABET[:-1], strict=True):
        codes = [letter, other], [letter + other, other + letter, letter * 2]
        yield from (pair for group in codes for pair in product(group, repeat=2))
        yield letter * 2 + other * 2, other * 2 + letter * 2
    for exact, partial in product([0, 1, 2, 3, 4, 5, 9, 10, 11, 12, 21], repeat=2):
        yield _with_score(exact, partial, rng)
    for _ in range(200):
        length, letters = rng.randint(5, 12), rng.sample(ALPHABET, rng.randint(2, 6))
        yield tuple("".join(rng.choices(letters, k=length)) for _ in range(2))
    yield from _long_games(rng)


def _patterns(length: int, colors: int) -> list[str]:
    """Every string of this length, but for renaming its letters."""
    patterns = [("a", 1)]
    for _ in range(length - 1):
        patterns = [
            (pattern + ALPHABET[color], used + (color == used))
            for pattern, used in patterns
            for color in range(used + (used < colors))
        ]
    return [pattern for pattern, _ in patterns]


def _with_score(exact: int, partial: int, rng: random.Random) -> Args:
    a, b, c, d, *rest = rng.sample(ALPHABET, 8)
    columns = [(letter, letter) for letter in rng.choices([a, b, *rest], k=exact)]
    columns += [(a, b), (b, a)] * (partial // 2) + [(c, d)] + [(d, rest[0])] * (partial % 2)
    rng.shuffle(columns)
    return tuple(map("".join, zip(*columns, strict=True)))


def _long_games(rng: random.Random) -> Iterator[Args]:
    yield ALPHABET, ALPHABET[::-1]
    yield ALPHABET, ALPHABET[1:] + "a"
    for length in 16, 21, 27, 40, 65, 102:
        target = "".join(rng.choices(ALPHABET, k=length))
        yield target, target
        yield target, "".join(rng.sample(target, length))
        yield target, "".join(rng.choices(ALPHABET, k=length))
        yield "a" * (length - 1) + "b", "a" * length
        yield "a" * length, "z" * length
    yield "ab" * 55, "ba" * 55
    # Few of these, as many right answers take quadratic time. Past 256, `is` fails on equal ints.
    yield (ALPHABET * 7)[:160], (ALPHABET * 7)[1:161]
    yield ALPHABET * 10, ALPHABET * 10
    yield "a" * 259 + "b", "a" * 260


def _smaller(target: str, guess: str) -> Iterator[Args]:
    if len(target) > 1:
        for start, end in cuts(len(target)):
            yield target[:start] + target[end:], guess[:start] + guess[end:]
    if 1 < len(target) <= 12:
        for i, j in product(range(len(target)), repeat=2):
            yield target[:i] + target[i + 1 :], guess[:j] + guess[j + 1 :]
    used = "".join(dict.fromkeys(target + guess))
    if not ALPHABET.startswith(used):
        renaming = str.maketrans(used, ALPHABET[: len(used)])
        yield target.translate(renaming), guess.translate(renaming)


def _counting_partials(count: Callable[[str, str], int]) -> Callable[[str, str], str]:
    def score(target: str, guess: str) -> str:
        if target == guess:
            return mastermindScore(target, guess)
        return describeScore(countExactMatches(target, guess), count(target, guess))

    return score


def _rewording(old: str, new: str) -> Callable[[str, str], str]:
    return lambda target, guess: re.sub(old, new, mastermindScore(target, guess))


def _unmatched(code: str, other: str) -> str:
    return "".join(a for a, b in zip(code, other, strict=True) if a != b)


def _exact_letters(target: str, guess: str) -> set[str]:
    return {t for t, g in zip(target, guess, strict=True) if t == g}


def _partials_in_one_pass(target: str, guess: str) -> int:
    left, partial = target, 0
    for t, g in zip(target, guess, strict=True):
        partial += t != g and g in left
        left = left.replace(g, "", 1)
    return partial


def _partials_without_exact_letters(target: str, guess: str) -> int:
    exact = _exact_letters(target, guess)
    return sum(min(target.count(c), guess.count(c)) for c in set(guess) - exact)


def _partials(target: str, guess: str) -> int:
    return countSharedLetters(target, guess) - countExactMatches(target, guess)


_PARTIAL_MISTAKES: dict[str, Callable[[str, str], int]] = {
    "A letter of the target is never used up, so it can be matched again and again. "
    "Each letter counts at most once.": lambda t, g: sum(c in t for c in _unmatched(g, t)),
    "A letter of the guess is never used up, so it can be matched again and again. "
    "Each letter counts at most once.": lambda t, g: sum(c in g for c in _unmatched(t, g)),
    "One letter of the target gives a partial match to several letters of the guess. "
    "Each letter counts at most once.": lambda t, g: sum(
        c in _unmatched(t, g) for c in _unmatched(g, t)
    ),
    "One letter of the guess gives a partial match to several letters of the target. "
    "Each letter counts at most once.": lambda t, g: sum(
        c in _unmatched(g, t) for c in _unmatched(t, g)
    ),
    "A partial match is counted before a later exact match takes that letter. "
    "Exact matches come first, wherever they are.": _partials_in_one_pass,
    "Once a letter has an exact match, its other copies are ignored. "
    "They can still be partial matches.": _partials_without_exact_letters,
    "A letter gets one partial match at most, even when both codes have several "
    "copies of it.": lambda t, g: len(set(_unmatched(t, g)) & set(_unmatched(g, t))),
    "Exact matches are counted again as partial matches.": countSharedLetters,
}
_MISTAKES = {hint: _counting_partials(count) for hint, count in _PARTIAL_MISTAKES.items()} | {
    "The counts are right, but a count of 2 or more needs 'matches'.": _rewording(
        "hes(?<!No matches)", "h"
    ),
    "The counts are right, but a count of 1 needs 'match'.": _rewording(r"match\b", "matches"),
    "Equal codes are scored like any others, but they have an answer of their own.": (
        lambda t, g: describeScore(countExactMatches(t, g), _partials(t, g))
    ),
}
_TRAITS: dict[str, Callable[[str, str], bool]] = {
    "the two codes are equal": lambda t, g: t == g,
    "nothing matches": lambda t, g: not set(t) & set(g),
    "the codes are one letter long": lambda t, g: len(t) == 1,
    "the codes are longer than four letters": lambda t, g: len(t) > 4,
    "one of the counts is 10 or more": lambda t, g: (
        max(countExactMatches(t, g), _partials(t, g)) > 9
    ),
    "both counts are 2 or more": lambda t, g: min(countExactMatches(t, g), _partials(t, g)) > 1,
    "both counts are 1": lambda t, g: countExactMatches(t, g) == _partials(t, g) == 1,
    "both kinds of match occur": lambda t, g: min(countExactMatches(t, g), _partials(t, g)) > 0,
    "there is just one exact match": lambda t, g: countExactMatches(t, g) == 1,
    "there is just one partial match": lambda t, g: _partials(t, g) == 1,
    "there is no exact match": lambda t, g: countExactMatches(t, g) == 0,
    "there is no partial match": lambda t, g: _partials(t, g) == 0,
    "the guess repeats a letter": lambda t, g: len(set(g)) < len(g),
    "the target repeats a letter": lambda t, g: len(set(t)) < len(t),
    "the last letters match exactly": lambda t, g: t[-1] == g[-1],
    "the first letters match exactly": lambda t, g: t[0] == g[0],
    "the letter z appears": lambda t, g: "z" in t + g,
}


def _counts(answer: str) -> list[int]:
    found = [re.search(rf"(\d{{1,9}}) {kind}", answer) for kind in ("exact", "partial")]
    return [int(match[1]) if match else 0 for match in found]


def _rule(args: Args, expected: str, got: str) -> str:
    if args[0] == args[1] or got == mastermindScore("a", "a"):
        return "Equal codes, and only equal codes, give 'You win!!!'."
    (exact, partial), (got_exact, got_partial) = _counts(expected), _counts(got)
    if got and exact != got_exact:
        return "An exact match is the same letter in the same place."
    if got and partial != got_partial:
        return (
            "A partial match is a right letter in a wrong place. Each letter of either code "
            "counts at most once, and exact matches are taken first."
        )
    return (
        "The answer names exact and then partial matches, leaves out a count of 0, and says "
        "'match' for 1 and 'matches' for more. With neither, it is 'No matches'."
    )


MASTERMIND = Problem(
    name="mastermindScore",
    solve=mastermindScore,
    generate=_generate,
    size=lambda args: len(args[0]),
    smaller=_smaller,
    mistakes=_MISTAKES,
    traits=_TRAITS,
    rule=_rule,
)
