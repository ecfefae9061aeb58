"""The known mistakes in mastermindScore, and the traits that its failing cases may share."""

import re
from collections.abc import Callable

from ...assignment import Mistake, Trait
from ...solutions.mastermind import (
    countExactMatches,
    countSharedLetters,
    describeScore,
    mastermindScore,
)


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
