"""What can be seen by laying a wrong answer beside the right one."""

import unicodedata
from collections.abc import Callable, Sequence
from typing import Any

from ..._support.plain import shown
from ...assignment.comparing import any_order, same
from ...running.outcome import CallError, Kind
from ..trials import Trial
from .errors import kind_of

_SEQUENCES = list, tuple
FEWEST_FOR_A_PATTERN = 4
_PATTERNS: list[tuple[Callable[[Any, Any], object], str]] = [
    (lambda got, right: got[::-1] == right, "Every wrong answer is the right one backwards."),
    (
        lambda got, right: type(got) in _SEQUENCES and any_order(got, right),
        "Every wrong answer has the right items, in another order.",
    ),
    (lambda got, right: type(got) is int and got == right + 1, "Every wrong answer is 1 too high."),
    (lambda got, right: type(got) is int and got == right - 1, "Every wrong answer is 1 too low."),
    (
        lambda got, right: got == right[:-1],
        "Every wrong answer lacks only the last of the right one.",
    ),
    (
        lambda got, right: got == right[1:],
        "Every wrong answer lacks only the first of the right one.",
    ),
]


def observation(trial: Trial, failures: Sequence[Trial]) -> str:
    """Empty if there is nothing to point out. `failures` are all of the function's."""
    got, expected = trial.outcome, trial.expected
    if isinstance(got, CallError):
        if got.kind is Kind.TOO_LONG:
            return "This answer is far too long."
        if got.name == type(expected).__name__:
            return f"This answer holds something that does not belong in the {got.name}."
        return f"The answer must be a plain {type(expected).__name__}, not {kind_of(got.name)}."
    if got is None:
        return "None comes from a bare return, from no return, or from a method such as sort()."
    if mismatch := _only_type(got, expected):
        return f"Only the type differs: {mismatch}."
    if type(got) is not type(expected) and {type(got), type(expected)} != {int, float}:
        return f"The answer should be {_kind(expected)}, and this is {_kind(got)}."
    if type(got) is str and (words := _between_strings(got, expected)):
        return words
    for pattern, words in _PATTERNS if len(failures) >= FEWEST_FOR_A_PATTERN else ():
        if all(_fits(pattern, failure) for failure in failures):
            return words
    return ""


def _fits(pattern: Callable[[Any, Any], object], trial: Trial) -> bool:
    try:
        return type(trial.outcome) is type(trial.expected) and bool(
            pattern(trial.outcome, trial.expected)
        )
    except (TypeError, KeyError):
        return False


def _kind(value: object) -> str:
    return {bool: "True or False", int: "an int"}.get(type(value)) or kind_of(type(value).__name__)


def _only_type(got: Any, expected: Any) -> str | None:
    """Words for the first type that differs, if the values are otherwise the same."""
    kinds = type(got), type(expected)
    if kinds[0] in _SEQUENCES and kinds[1] in _SEQUENCES and len(got) == len(expected):
        inner = [_only_type(g, e) for g, e in zip(got, expected, strict=True) if not same(g, e)]
        if not all(inner):
            return None
        if kinds[0] is kinds[1]:
            return inner[0] if inner else None
    elif kinds == (dict, dict) and got.keys() == expected.keys():
        return _only_type([got[key] for key in expected], list(expected.values()))
    elif kinds[0] is kinds[1] or not _is_same_value(got, expected):
        return None
    return f"{shown(got, 30)} is {_a(got)}, where {_a(expected)} is expected"


def _is_same_value(got: Any, expected: Any) -> bool:
    if {type(got), type(expected)} in ({set, list}, {set, tuple}):
        return any_order(list(got), list(expected))
    return bool(got == expected or got == shown(expected) or shown(got) == expected)


def _a(value: object) -> str:
    return f"{'an' if type(value) is int else 'a'} {type(value).__name__}"


def _between_strings(got: str, expected: str) -> str:
    if "".join(got.split()) == "".join(expected.split()) and got.isascii():
        return "This answer differs only in its spaces or newlines."
    if got.lower() == expected.lower() and len(expected) > 5:
        return "This answer differs only in its capitals."
    pairs = [(g, e) for g, e in zip(got, expected, strict=False) if g != e]
    if len(got) == len(expected) > 3 * len(pairs) and not pairs[0][0].isascii():
        return (
            f"Your answer has {_named(pairs[0][0])} where {_named(pairs[0][1])} belongs. Retype it."
        )
    if (bare := "".join(filter(str.isascii, got))) == expected != got:
        return f"Your answer has an extra {_named(next(c for c in got if c not in bare))}."
    return ""


def _named(character: str) -> str:
    return f"{unicodedata.name(character, 'the character')} (U+{ord(character):04X})"
