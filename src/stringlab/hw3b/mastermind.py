"""mastermindScore: its statement, its cases and its known mistakes."""

import re
import sys
from collections.abc import Callable, Iterator
from itertools import product
from random import Random
from string import ascii_lowercase as ALPHABET  # noqa: N812

from ..assignment import Args, Mistake, Problem, Trait, cuts
from ..solutions.mastermind import (
    countExactMatches,
    countSharedLetters,
    describeScore,
    mastermindScore,
)
from .examples import example_inputs

_STATEMENT = """
    Describe the exact and partial matches of a guess against a target.

    This scores one turn of the game Mastermind. You may assume that `target` and
    `guess` are strings of lowercase letters, of the same length and not empty.
    They can be of any length, and letters can repeat.

    - An **exact match** is a place where both strings have the same letter.
    - A **partial match** is a letter of the guess that the target has in another
      place.

    Exact matches are taken first, wherever they are, and each letter of either
    string is used in one match at most. So with the target `'ab'`, the guess
    `'bb'` has one exact match and no partial one: the target's only `b` is used
    up. With the target `'aab'`, the guess `'aba'` has one exact match and two
    partial ones.

    | When | Return |
    |---|---|
    | The strings are equal | `'You win!!!'` |
    | Nothing matches | `'No matches'` |
    | Only one kind occurs | That kind alone: `'2 partial matches'` |
    | Both kinds occur | Exact first: `'2 exact matches, 1 partial match'` |

    Write `match` after a count of 1, and `matches` after any other.
"""


def _generate(rng: Random) -> Iterator[Args]:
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


def _with_score(exact: int, partial: int, rng: Random) -> Args:
    a, b, c, d, *rest = rng.sample(ALPHABET, 8)
    columns = [(letter, letter) for letter in rng.choices([a, b, *rest], k=exact)]
    columns += [(a, b), (b, a)] * (partial // 2) + [(c, d)] + [(d, rest[0])] * (partial % 2)
    rng.shuffle(columns)
    return tuple(map("".join, zip(*columns, strict=True)))


def _long_games(rng: Random) -> Iterator[Args]:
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
    # Few of these, as many right answers take quadratic time. Past 256, `is` fails on equal
    # ints; since Python 3.15, past 1,024.
    yield (ALPHABET * 7)[:160], (ALPHABET * 7)[1:161]
    yield (ALPHABET * (40 if sys.version_info >= (3, 15) else 10),) * 2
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


def _miscount(count: Callable[[str, str], int], hint: str) -> Mistake:
    """The mistake of counting the partial matches in this way."""

    def score(target: str, guess: str) -> str:
        if target == guess:
            return mastermindScore(target, guess)
        return describeScore(countExactMatches(target, guess), count(target, guess))

    return Mistake(score, hint)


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


_MISTAKES = [
    _miscount(
        lambda t, g: sum(c in t for c in _unmatched(g, t)),
        "A letter of the target is never used up, so it can be matched again and again. "
        "Each letter counts at most once.",
    ),
    _miscount(
        lambda t, g: sum(c in g for c in _unmatched(t, g)),
        "A letter of the guess is never used up, so it can be matched again and again. "
        "Each letter counts at most once.",
    ),
    _miscount(
        lambda t, g: sum(c in _unmatched(t, g) for c in _unmatched(g, t)),
        "One letter of the target gives a partial match to several letters of the guess. "
        "Each letter counts at most once.",
    ),
    _miscount(
        lambda t, g: sum(c in _unmatched(g, t) for c in _unmatched(t, g)),
        "One letter of the guess gives a partial match to several letters of the target. "
        "Each letter counts at most once.",
    ),
    _miscount(
        _partials_in_one_pass,
        "A partial match is counted before a later exact match takes that letter. "
        "Exact matches come first, wherever they are.",
    ),
    _miscount(
        _partials_without_exact_letters,
        "Once a letter has an exact match, its other copies are ignored. "
        "They can still be partial matches.",
    ),
    _miscount(
        lambda t, g: len(set(_unmatched(t, g)) & set(_unmatched(g, t))),
        "A letter gets one partial match at most, even when both codes have several copies of it.",
    ),
    _miscount(countSharedLetters, "Exact matches are counted again as partial matches."),
    Mistake(
        _rewording("hes(?<!No matches)", "h"),
        "The counts are right, but a count of 2 or more needs 'matches'.",
    ),
    Mistake(
        _rewording(r"match\b", "matches"), "The counts are right, but a count of 1 needs 'match'."
    ),
    Mistake(
        lambda t, g: describeScore(countExactMatches(t, g), _partials(t, g)),
        "Equal codes are scored like any others, but they have an answer of their own.",
    ),
]
_TRAITS = [
    Trait(lambda t, g: t == g, "the two codes are equal"),
    Trait(lambda t, g: not set(t) & set(g), "nothing matches"),
    Trait(lambda t, g: len(t) == 1, "the codes are one letter long"),
    Trait(lambda t, g: len(t) > 4, "the codes are longer than four letters"),
    Trait(
        lambda t, g: max(countExactMatches(t, g), _partials(t, g)) > 9,
        "one of the counts is 10 or more",
    ),
    Trait(
        lambda t, g: min(countExactMatches(t, g), _partials(t, g)) > 1, "both counts are 2 or more"
    ),
    Trait(lambda t, g: countExactMatches(t, g) == _partials(t, g) == 1, "both counts are 1"),
    Trait(
        lambda t, g: min(countExactMatches(t, g), _partials(t, g)) > 0, "both kinds of match occur"
    ),
    Trait(lambda t, g: countExactMatches(t, g) == 1, "there is just one exact match"),
    Trait(lambda t, g: _partials(t, g) == 1, "there is just one partial match"),
    Trait(lambda t, g: countExactMatches(t, g) == 0, "there is no exact match"),
    Trait(lambda t, g: _partials(t, g) == 0, "there is no partial match"),
    Trait(lambda t, g: len(set(g)) < len(g), "the guess repeats a letter"),
    Trait(lambda t, g: len(set(t)) < len(t), "the target repeats a letter"),
    Trait(lambda t, g: t[-1] == g[-1], "the last letters match exactly"),
    Trait(lambda t, g: t[0] == g[0], "the first letters match exactly"),
    Trait(lambda t, g: "z" in t + g, "the letter z appears"),
]


MASTERMIND = Problem(
    mastermindScore,
    points=30,
    one_of="standard",
    statement=_STATEMENT,
    examples=example_inputs("mastermindScore"),
    cases=_generate,
    valid=lambda target, guess: (
        len(target) == len(guess) and re.fullmatch("[a-z]+", target + guess)
    ),
    smaller=_smaller,
    mistakes=_MISTAKES,
    traits=_TRAITS,
)
