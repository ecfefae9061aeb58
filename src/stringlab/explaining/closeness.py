"""Measure how near a wrong outcome is to the right one, so that a search can tell its way."""

from collections import Counter
from typing import Any

from .._support.case import is_bare_call
from .._support.plain import shown
from ..assignment.comparing import differences_of
from ..assignment.differences import Difference
from ..grading.examiner import CaseResult, Examiner
from ..running.outcome import CallError

# An error is at 0, and the right answer at 1.
_NO_VALUE = 0.05
_WRONG_TYPE = 0.1
_RIGHT_TYPE = 0.2
_NEAREST = 0.65
"""The most that a wrong answer gets."""
_LONGEST_COMPARED = 300


def closeness(result: CaseResult, examiner: Examiner) -> float:
    """Return 1 for a right outcome, 0 for an error, and for a wrong answer something between."""
    if not result.failed:
        return 1
    if isinstance(result.outcome, CallError):
        return _NO_VALUE if result.outcome.has_returned else 0
    problem = examiner.problem
    if is_bare_call(result.case, problem.effects):
        return _of_values(result.outcome, result.expected)
    try:
        found = differences_of(
            problem, examiner.cases, result.outcome, result.expected, result.case
        )
        share = sum(map(_of_difference, found)) / len(found) ** 2
    except (TypeError, ValueError, LookupError, AttributeError, ZeroDivisionError):
        return 0  # The learner's code has meddled with the observation.
    # A script is nearer for each step that it gets right.
    return (found[0].step * _NEAREST + share) / len(result.expected)


def _of_difference(difference: Difference) -> float:
    got, expected = difference.got, difference.expected
    if difference.what == "test":
        _, expected, got, *_ = got
        return 0 if got is None or expected is None else _of_values(got, expected)
    if difference.what != "result":
        return _of_values(got, expected)
    if "raised" in got or "raised" in expected:
        return 0
    return _of_values(got["returned"], expected["returned"])


def _of_values(got: Any, expected: Any) -> float:
    if got is None:
        return _NO_VALUE
    likeness: float
    are_numbers = {type(got), type(expected)} <= {int, float}
    if are_numbers and max(abs(got), abs(expected)) < 10**100:
        likeness = 1 / (1 + 4 * abs(got - expected) / (abs(expected) + 1))
    else:
        likeness = _likeness(shown(got, _LONGEST_COMPARED), shown(expected, _LONGEST_COMPARED))
    if likeness != likeness:  # One of them is a NaN.
        likeness = 0
    if type(got) is not type(expected) and not are_numbers:
        return _WRONG_TYPE + (_NEAREST - _RIGHT_TYPE) * likeness**2
    return _RIGHT_TYPE + (_NEAREST - _RIGHT_TYPE) * likeness


def _likeness(one: str, other: str) -> float:
    """Return the share of their characters, and pairs of characters, that two texts both have."""
    pieces = [Counter([*text, *zip(text, text[1:], strict=False)]) for text in (one, other)]
    return 2 * (pieces[0] & pieces[1]).total() / (pieces[0].total() + pieces[1].total())
