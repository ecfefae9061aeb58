"""Say what can be seen by laying a wrong answer beside the right one."""

import unicodedata
from ast import literal_eval
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from ...assignment.comparing import any_order, same
from ...core.showing import shown
from ...core.values import leaves
from ...running.outcome import CallError
from ..examiner import CaseResult
from ..report import Cause, Diagnosis
from .on_errors import type_in_words

_SEQUENCES = list, tuple
FEWEST_FOR_A_PATTERN = 4
"""Fewer failures than this may have something in common by chance."""
# What may hold between every wrong answer and its right one, in words and as a test.
_PATTERNS: list[tuple[Cause, str, Callable[[Any, Any], object]]] = [
    (Cause.BACKWARDS, "is the right one backwards", lambda got, right: got[::-1] == right),
    (
        Cause.REORDERED,
        "has the right items, in another order",
        lambda got, right: type(got) in _SEQUENCES and any_order(got, right),
    ),
    (Cause.ONE_TOO_HIGH, "is 1 too high", lambda got, right: type(got) is int and got == right + 1),
    (Cause.ONE_TOO_LOW, "is 1 too low", lambda got, right: type(got) is int and got == right - 1),
    (
        Cause.LACKS_LAST,
        "lacks only the last of the right one",
        lambda got, right: got == right[:-1],
    ),
    (
        Cause.LACKS_FIRST,
        "lacks only the first of the right one",
        lambda got, right: got == right[1:],
    ),
]


def hint_from_answers(failing: CaseResult, failures: Sequence[CaseResult]) -> Diagnosis:
    """Point out how an answer is wrong, if that can be seen. `failures` are all the function's."""
    got, expected = failing.outcome, failing.expected
    if isinstance(got, CallError) and got.kind == "too_long":
        return Diagnosis(Cause.TOO_LONG, "This answer is far too long.")
    if got is None:
        words = "None comes from a bare return, from no return, or from a method such as sort()."
        return Diagnosis(Cause.NONE, words)
    if words := _wrong_type(got, expected):
        return Diagnosis(Cause.WRONG_TYPE, words)
    if words := _look_alikes(got, expected) or (
        _between_strings(got, expected) if type(got) is str else ""
    ):
        return Diagnosis(Cause.LOOKS_ALIKE, words)
    if len(failures) >= FEWEST_FOR_A_PATTERN:
        for cause, words, pattern in _PATTERNS:
            if all(_fits(pattern, failure) for failure in failures):
                return Diagnosis(cause, f"Every wrong answer {words}.")
    return Diagnosis(Cause.UNKNOWN, "")


def doctest_hint(expected: object, got: object) -> str:
    """Say why doctest refuses a text that is all but right, since it compares texts, not values."""
    if not (isinstance(expected, str) and isinstance(got, str) and expected):
        return ""
    if got.endswith(f"\n{expected}"):
        return "The end is right, but your code prints more before it. doctest counts that too."
    with suppress(SyntaxError, ValueError, TypeError, RecursionError):
        wanted = literal_eval(expected)
        if wanted == got:
            return "This is the right text, but it is printed. The example wants it returned."
        if wanted == literal_eval(got) and sorted(expected) == sorted(got):
            return "The values are equal, and only their order differs. doctest compares the text."
        if wanted == literal_eval(got):
            return "The values are equal, but are written differently. doctest compares the text."
    return ""


def _fits(pattern: Callable[[Any, Any], object], failure: CaseResult) -> bool:
    if type(failure.outcome) is not type(failure.expected):
        return False
    try:
        return bool(pattern(failure.outcome, failure.expected))
    except (TypeError, KeyError):  # The pattern is for values of another type.
        return False


# Answers of the wrong type.


def _wrong_type(got: Any, expected: Any) -> str:
    """Say how an answer's type is wrong, or return ''. A CallError stands for an object."""
    wanted = type(expected).__name__
    if isinstance(got, CallError) and got.name == wanted:
        return f"This answer holds something that does not belong in the {wanted}."
    if isinstance(got, CallError):
        return f"The answer must be a plain {wanted}, not {type_in_words(got.name)}."
    if mismatch := _only_type_differs(got, expected):
        return f"Only the type differs: {mismatch}."
    if type(got) is not type(expected) and {type(got), type(expected)} != {int, float}:
        return f"The answer should be {_type_of(expected)}, and this is {_type_of(got)}."
    return ""


def _type_of(value: object) -> str:
    if type(value) is bool:
        return "True or False"
    return "an int" if type(value) is int else type_in_words(type(value).__name__)


def _only_type_differs(got: Any, expected: Any) -> str | None:
    """Describe the first type that differs, if the values are otherwise the same."""
    is_same_type = type(got) is type(expected)
    if type(got) in _SEQUENCES and type(expected) in _SEQUENCES and len(got) == len(expected):
        pairs = zip(got, expected, strict=True)
        inner = [_only_type_differs(one, right) for one, right in pairs if not same(one, right)]
        if not all(inner):
            return None
        if is_same_type:
            return inner[0] if inner else None
    elif is_same_type and type(got) is dict and got.keys() == expected.keys():
        return _only_type_differs([got[key] for key in expected], list(expected.values()))
    elif is_same_type or not _is_same_value(got, expected):
        return None
    return f"{shown(got, 30)} is {_a_type(got)}, where {_a_type(expected)} is expected"


def _is_same_value(got: Any, expected: Any) -> bool:
    """Compare two values of different types, taking 3, 3.0 and '3' for the same."""
    if {type(got), type(expected)} in ({set, list}, {set, tuple}):
        return any_order(list(got), list(expected))
    return bool(got == expected or got == shown(expected) or shown(got) == expected)


def _a_type(value: object) -> str:
    return "an int" if type(value) is int else f"a {type(value).__name__}"


# Strings that look like the right one.


def _look_alikes(got: Any, expected: Any) -> str:
    """Spell out the first letter that is written in another way, if that is all that differs."""
    got_leaves, expected_leaves = list(leaves(got)), list(leaves(expected))
    if len(got_leaves) != len(expected_leaves):
        return ""
    pairs = [pair for pair in zip(got_leaves, expected_leaves, strict=True) if pair[0] != pair[1]]
    for one, right in pairs:
        if not (type(one) is type(right) is str and _composed(one) == _composed(right)):
            return ""
    for one, right in pairs[:1]:
        for typed, wanted in zip(_letters(one), _letters(right), strict=False):
            if typed != wanted:
                return (
                    f"They look alike, but your {typed} is {_spelt_out(typed)}, and the expected "
                    f"one is {_spelt_out(wanted)}."
                )
    return ""


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _letters(text: str) -> list[str]:
    """Split a text into its letters, each with the marks that combine with it."""
    letters: list[str] = []
    for character in text:
        joins = letters and len(_composed(letters[-1] + character)) == 1
        if letters and (joins or unicodedata.combining(character)):
            letters[-1] += character
        else:
            letters.append(character)
    return letters


def _spelt_out(letter: str) -> str:
    if len(letter) == 1:
        return f"the one character {_named(letter)}"
    return " followed by ".join(each if each.isascii() else _named(each) for each in letter)


def _between_strings(got: str, expected: str) -> str:
    """Point out a difference between two strings that is hard to see."""
    if "".join(got.split()) == "".join(expected.split()) and got.isascii():
        return "This answer differs only in its spaces or newlines."
    if got.lower() == expected.lower() and len(expected) > 5:
        return "This answer differs only in its capitals."
    if got == expected:  # The author's own compare= has refused it.
        return ""
    differing = [(one, right) for one, right in zip(got, expected, strict=False) if one != right]
    if len(got) == len(expected) and len(got) > 3 * len(differing):
        typed, right = differing[0]
        if not typed.isascii():
            return f"Your answer has {_named(typed)} where {_named(right)} belongs. Retype it."
    if "".join(filter(str.isascii, got)) == expected:
        extra = next(character for character in got if not character.isascii())
        return f"Your answer has an extra {_named(extra)}."
    return ""


def _named(character: str) -> str:
    """Write a character as Unicode names it, as in 'SPACE (U+0020)'."""
    return f"{unicodedata.name(character, 'the character')} (U+{ord(character):04X})"
