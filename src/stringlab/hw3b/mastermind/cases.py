"""The codes on which mastermindScore is tested, and how to simplify a pair that fails."""

import re
import string
import sys
from collections.abc import Iterator
from itertools import product
from random import Random

from ...assignment import Args, cuts

ALPHABET = string.ascii_lowercase
_MATCH_COUNTS = 0, 1, 2, 3, 4, 5, 9, 10, 11, 12, 21
"""Among them are counts that end in 0 or 1, which code that looks at digits gets wrong."""
_LONGEST_SHORT_CODE = 12


def turns(rng: Random) -> Iterator[Args]:
    """Yield a target and a guess for each case."""
    for length in 1, 2, 3:
        codes = ["".join(letters) for letters in product("abc", repeat=length)]
        yield from product(codes, repeat=2)
    for both in _patterns(8, colors=4):  # Every turn with four pegs and up to four colours.
        yield both[:4], both[4:]
    yield from _with_every_letter()
    for exact, partial in product(_MATCH_COUNTS, repeat=2):
        yield _with_score(exact, partial, rng)
    for _ in range(200):
        length = rng.randint(5, _LONGEST_SHORT_CODE)
        letters = rng.sample(ALPHABET, rng.randint(2, 6))
        target = "".join(rng.choices(letters, k=length))
        guess = "".join(rng.choices(letters, k=length))
        yield target, guess
    yield from _long_codes(rng)


def _patterns(length: int, colors: int) -> list[str]:
    """Return every string of this length whose letters first appear in alphabetical order.

    Any other string of as many colours is one of these with its letters renamed.
    """
    patterns = ["a"]
    for _ in range(length - 1):
        longer = []
        for pattern in patterns:
            choices = min(len(set(pattern)) + 1, colors)  # The letters so far, and one new one.
            longer += [pattern + letter for letter in ALPHABET[:choices]]
        patterns = longer
    return patterns


def _with_every_letter() -> Iterator[Args]:
    """Yield short codes of each letter and the one before it, in case a letter is left out."""
    for index, letter in enumerate(ALPHABET):
        other = ALPHABET[index - 1]
        yield from product([letter, other], repeat=2)
        yield from product([letter + other, other + letter, letter * 2], repeat=2)
        yield letter * 2 + other * 2, other * 2 + letter * 2


def _with_score(exact: int, partial: int, rng: Random) -> Args:
    """Return a target and a guess that have these numbers of matches, and are not equal."""
    a, b, c, d, *rest = rng.sample(ALPHABET, 8)
    # Each column is a letter of the target and the letter of the guess in the same position.
    columns = [(letter, letter) for letter in rng.choices([a, b, *rest], k=exact)]
    columns += [(a, b), (b, a)] * (partial // 2)
    columns.append((c, d))  # This matches nothing,
    if partial % 2 == 1:
        columns.append((d, rest[0]))  # unless this gives the target a d.
    rng.shuffle(columns)
    target, guess = zip(*columns, strict=True)
    return "".join(target), "".join(guess)


def _long_codes(rng: Random) -> Iterator[Args]:
    """Yield codes far longer than the game's, in case an answer assumes a length."""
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
    longest = ALPHABET * (40 if sys.version_info >= (3, 15) else 10)
    yield longest, longest
    yield "a" * 259 + "b", "a" * 260


def is_valid(target: str, guess: str) -> bool:
    """Return whether two codes are of lowercase letters, of the same length, and not empty."""
    return len(target) == len(guess) and re.fullmatch("[a-z]+", target + guess) is not None


def smaller(target: str, guess: str) -> Iterator[Args]:
    """Yield simpler codes: without some positions, without a letter each, or from 'a' on."""
    length = len(target)
    if length > 1:
        for start, end in cuts(length):
            yield target[:start] + target[end:], guess[:start] + guess[end:]
    if 1 < length <= _LONGEST_SHORT_CODE:
        for i, j in product(range(length), repeat=2):
            yield target[:i] + target[i + 1 :], guess[:j] + guess[j + 1 :]
    letters_used = "".join(dict.fromkeys(target + guess))
    if not ALPHABET.startswith(letters_used):
        renaming = str.maketrans(letters_used, ALPHABET[: len(letters_used)])
        yield target.translate(renaming), guess.translate(renaming)
