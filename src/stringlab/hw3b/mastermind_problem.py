"""The problem mastermindScore, with its cases and its known mistakes."""

import re
import string
import sys
from collections.abc import Callable, Iterator
from itertools import product
from random import Random

from ..assignment import Args, Mistake, Problem, Trait, cuts
from ..solutions.mastermind import (
    countExactMatches,
    countSharedLetters,
    describeScore,
    mastermindScore,
)
from .examples import example_inputs

# The codes on which mastermindScore is tested, and how to simplify a pair that fails.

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


# The known mistakes in mastermindScore, and the traits that its failing cases may share.


def _partials(target: str, guess: str) -> int:
    """Count the partial matches correctly."""
    return countSharedLetters(target, guess) - countExactMatches(target, guess)


def _counts(target: str, guess: str) -> tuple[int, int]:
    """Count the exact and the partial matches correctly."""
    return countExactMatches(target, guess), _partials(target, guess)


def _miscount(count_partials: Callable[[str, str], int], hint: str) -> Mistake:
    """Return the mistake of counting the partial matches in this way, with all else right."""

    def score(target: str, guess: str) -> str:
        if target == guess:
            return mastermindScore(target, guess)
        return describeScore(countExactMatches(target, guess), count_partials(target, guess))

    return Mistake(score, hint)


def _rewording(pattern: str, replacement: str) -> Callable[[str, str], str]:
    """Return a mastermindScore whose counts are right, but whose words are changed."""
    return lambda target, guess: re.sub(pattern, replacement, mastermindScore(target, guess))


def _inexact(code: str, other: str) -> str:
    """Return the letters of a code that are not exact matches with the other code."""
    return "".join(mine for mine, theirs in zip(code, other, strict=True) if mine != theirs)


def _count_found(letters: str, within: str) -> int:
    """Count the letters that occur in another string, without using any of it up."""
    return sum(letter in within for letter in letters)


def _partials_in_one_pass(target: str, guess: str) -> int:
    """Count from left to right, so that a partial match can take a later exact match's letter."""
    unused = target
    count = 0
    for wanted, guessed in zip(target, guess, strict=True):
        if guessed != wanted and guessed in unused:
            count += 1
        unused = unused.replace(guessed, "", 1)
    return count


def _partials_without_exact_letters(target: str, guess: str) -> int:
    """Count only the letters that have no exact match anywhere."""
    exact = {wanted for wanted, guessed in zip(target, guess, strict=True) if wanted == guessed}
    return sum(min(target.count(letter), guess.count(letter)) for letter in set(guess) - exact)


MISTAKES = [
    _miscount(
        lambda target, guess: _count_found(_inexact(guess, target), within=target),
        "A letter of the target is never used up, so it can be matched again and again. "
        "Each letter counts at most once.",
    ),
    _miscount(
        lambda target, guess: _count_found(_inexact(target, guess), within=guess),
        "A letter of the guess is never used up, so it can be matched again and again. "
        "Each letter counts at most once.",
    ),
    _miscount(
        lambda target, guess: _count_found(_inexact(guess, target), within=_inexact(target, guess)),
        "One letter of the target gives a partial match to several letters of the guess. "
        "Each letter counts at most once.",
    ),
    _miscount(
        lambda target, guess: _count_found(_inexact(target, guess), within=_inexact(guess, target)),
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
        lambda target, guess: len(set(_inexact(target, guess)) & set(_inexact(guess, target))),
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
        lambda target, guess: describeScore(*_counts(target, guess)),
        "Equal codes are scored like any others, but they have an answer of their own.",
    ),
]
TRAITS = [
    Trait(lambda target, guess: target == guess, "the two codes are equal"),
    Trait(lambda target, guess: not set(target) & set(guess), "nothing matches"),
    Trait(lambda target, guess: len(target) == 1, "the codes are one letter long"),
    Trait(lambda target, guess: len(target) > 4, "the codes are longer than four letters"),
    Trait(lambda target, guess: max(_counts(target, guess)) > 9, "one of the counts is 10 or more"),
    Trait(lambda target, guess: min(_counts(target, guess)) > 1, "both counts are 2 or more"),
    Trait(lambda target, guess: _counts(target, guess) == (1, 1), "both counts are 1"),
    Trait(lambda target, guess: min(_counts(target, guess)) > 0, "both kinds of match occur"),
    Trait(
        lambda target, guess: countExactMatches(target, guess) == 1, "there is just one exact match"
    ),
    Trait(lambda target, guess: _partials(target, guess) == 1, "there is just one partial match"),
    Trait(lambda target, guess: countExactMatches(target, guess) == 0, "there is no exact match"),
    Trait(lambda target, guess: _partials(target, guess) == 0, "there is no partial match"),
    Trait(lambda target, guess: len(set(guess)) < len(guess), "the guess repeats a letter"),
    Trait(lambda target, guess: len(set(target)) < len(target), "the target repeats a letter"),
    Trait(lambda target, guess: target[-1] == guess[-1], "the last letters match exactly"),
    Trait(lambda target, guess: target[0] == guess[0], "the first letters match exactly"),
    Trait(lambda target, guess: "z" in target + guess, "the letter z appears"),
]


# The problem mastermindScore.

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


MASTERMIND = Problem(
    mastermindScore,
    points=30,
    one_of="standard",
    statement=_STATEMENT,
    examples=example_inputs("mastermindScore"),
    cases=turns,
    valid=is_valid,
    smaller=smaller,
    mistakes=MISTAKES,
    traits=TRAITS,
)
