"""Decide whether an answer is right."""

import inspect
import math
from collections.abc import Callable
from typing import Any

from ..core.cases import Case, Way, first_differences
from ..core.differences import Difference, Standard, TextComparison, output_of
from ..core.observing import Observation
from ..core.validation import AssignmentError
from ..core.values import copied, leaves
from .answers import Cases
from .problem import USUAL_TOLERANCE, Args, Problem

_IsRight = Callable[[Any, Any, Any], bool]
"""Takes the answer, the expected answer, and the case or its arguments."""
_Match = Callable[[Any, Any], bool]
_EXACT_TYPES = {str, int, bool, type(None)}
_NUMBER_TYPES = {int, float}
_SET_TYPES = {set, frozenset}
_RELATIVE_TOLERANCE = 1e-9


def same(got: Any, expected: Any, tolerance: float = 0, floats_for_ints: bool = False) -> bool:
    """Return whether two plain values are equal in value and in type, at every depth.

    Floats may differ by `tolerance`. 2 will do for 2.0, but 2.0 will do for 2 only with
    `floats_for_ints`. A frozenset and a set will do for each other.
    """
    kind = type(expected)
    if kind is type(got) and kind in _EXACT_TYPES:
        return bool(got == expected)
    if kind in _NUMBER_TYPES and type(got) in _NUMBER_TYPES:  # At least one is a float.
        if kind is int and not floats_for_ints:
            return False
        return _is_close(got, expected, tolerance)
    if type(got) is not kind and {kind, type(got)} != _SET_TYPES:
        return False

    def matches(got_item: Any, expected_item: Any) -> bool:
        return same(got_item, expected_item, tolerance, floats_for_ints)

    if kind in (list, tuple):
        return len(got) == len(expected) and all(map(matches, got, expected))
    # Dicts and sets are paired off, because == would take True for 1 and allow no tolerance.
    if kind is dict:
        return _can_pair_off(list(got.items()), list(expected.items()), matches)
    return _can_pair_off(list(got), list(expected), matches)


def any_order(got: Any, expected: Any) -> bool:
    """Accept a list or a tuple of the right items in any order. Use it as `compare=any_order`.

    Only the outer level may be in another order.

    Args:
        got: The learner's answer.
        expected: The model's.

    >>> any_order([2, 1], [1, 2]), any_order([[2, 1]], [[1, 2]])
    (True, False)
    """
    return _same_in_any_order(got, expected, same)


def equal(got: Any, expected: Any) -> bool:
    """Accept whatever == does, such as 6.0 for 6 and True for 1. Use it as `compare=equal`.

    Args:
        got: The learner's answer.
        expected: The model's.

    >>> equal(6.0, 6), equal((1, 2), [1, 2])
    (True, False)
    """
    return bool(got == expected)


def comparison(problem: Problem, cases: Cases) -> _IsRight:
    """Return the function that says whether the outcome of one of this problem's cases is right."""
    is_right_value = value_comparison(problem, cases)

    def is_right(got: Any, expected: Any, case: Case) -> bool:
        if case.is_bare(problem.effects):
            return is_right_value(got, expected, case.arguments[0])
        try:
            return not _differences(got, expected, case, is_right_value, problem)
        except (TypeError, ValueError, LookupError, AttributeError):
            return False  # The learner's code has meddled with the observation.

    return is_right


def differences_of(
    problem: Problem, cases: Cases, got: Observation, expected: Observation, case: Case
) -> list[Difference]:
    """List how an observation differs from the model's, at the first statement that does."""
    return _differences(got, expected, case, value_comparison(problem, cases), problem)


def _differences(
    got: Observation, expected: Observation, case: Case, is_right: _IsRight, problem: Problem
) -> list[Difference]:
    args, _ = case.arguments

    def matches(one: Any, other: Any) -> bool:
        return is_right(one, other, args)

    # The author's comparison is of the value if there is one, and otherwise of what is printed.
    only_prints = not case.statements and expected[0].get("returned") is None
    is_own = only_prints and problem.compare not in (None, equal, any_order)
    takes_any_order = only_prints and problem.compare is any_order
    texts = TextComparison(
        problem.looseness, problem.tolerance, matches if is_own else None, takes_any_order
    )
    standard = Standard(problem.effects, same if is_own else matches, texts)
    return first_differences(case, got, expected, standard)


def require_options_to_matter(problem: Problem, all_cases: list[Cases]) -> None:
    """Refuse an option of comparing that none of a problem's cases, hidden or not, would heed."""
    ways = {way for cases in all_cases for way in cases.ways}
    has_options = problem.compare or problem.tolerance != USUAL_TOLERANCE
    if has_options and ways == {Way.SUITE}:
        why = "a test does its own comparing"
        raise AssignmentError(f"compare= and tolerance= would have no effect, as {why}", problem)
    if not problem.output:
        return
    texts = [
        seen.get("printed") or output_of(seen.get("dialogue", []), "prompts" in problem.effects)
        for cases in all_cases
        for case, answer in zip(cases.calls, cases.answers, strict=True)
        for seen in ([] if case.is_bare(problem.effects) else answer)
    ]
    if not any(problem.output.parts_of(text) for text in texts):
        why = "its pattern finds nothing" if any(texts) else "nothing printed is compared"
        raise AssignmentError(f"output= would have no effect, as {why}", problem)


def value_comparison(problem: Problem, cases: Cases) -> _IsRight:
    """Return the function that says whether one value is right, given a call's arguments."""

    def matches(got: Any, expected: Any, args: Args = ()) -> bool:
        # A model that gives floats may give a bare 0 for an edge, and then 0.0 is as good.
        return same(got, expected, problem.tolerance, floats_for_ints=cases.has_floats)

    if problem.compare is any_order:  # Called as it is, it would not know the tolerance.
        return lambda got, expected, args: _same_in_any_order(got, expected, matches)
    if problem.compare is equal:
        # By == alone, no answer would do for a NaN: not even the model's.
        return lambda got, expected, args: equal(got, expected) or _is_same_nan(got, expected)
    if problem.compare:
        return _authors_comparison(problem.compare)
    return matches


def _authors_comparison(compare: Callable[..., object]) -> _IsRight:
    """Wrap an author's `compare=`, which takes (got, expected) or (got, expected, args)."""
    parameters = inspect.signature(compare).parameters.values()
    required = [parameter for parameter in parameters if parameter.default is parameter.empty]
    takes_args = len(required) == 3

    def is_right(got: Any, expected: Any, args: Args) -> bool:
        values = (got, expected, args) if takes_args else (got, expected)
        try:
            return bool(compare(*copied(values)))  # It may change what it is given.
        except Exception:
            return False  # It takes the model's answers, so this one has the wrong shape.

    return is_right


def _is_same_nan(got: Any, expected: Any) -> bool:
    """Return whether the expected answer holds a NaN, and the other is the same as it."""
    holds_nan = any(leaf != leaf for leaf in leaves(expected))
    return holds_nan and same(got, expected, floats_for_ints=True)


def _is_close(got: float, expected: float, tolerance: float) -> bool:
    are_both_nan = got != got and expected != expected
    if got == expected or are_both_nan:
        return True
    try:
        return math.isclose(got, expected, rel_tol=_RELATIVE_TOLERANCE, abs_tol=tolerance)
    except OverflowError:  # An int too large to be a float.
        return False


def _same_in_any_order(got: Any, expected: Any, matches: _Match) -> bool:
    if type(expected) in (list, tuple) and type(got) is type(expected):
        return _can_pair_off(list(got), list(expected), matches)
    return matches(got, expected)


def _can_pair_off(got: list[Any], expected: list[Any], matches: _Match) -> bool:
    """Return whether each expected item has a match of its own, with none left over."""
    if len(got) != len(expected):
        return False
    # With both sorted first, nearly every item meets its partner at the first try.
    unpaired = sorted(got, key=_sort_key)
    for item in sorted(expected, key=_sort_key):
        for index, candidate in enumerate(unpaired):
            if matches(candidate, item):
                del unpaired[index]
                break
        else:
            return False
    return True


def _sort_key(item: Any) -> list[tuple[bool, Any]]:
    """Return a key that can sort any plain values: numbers before strings, and None as 0."""
    return [(type(leaf) is str, 0 if leaf is None else leaf) for leaf in leaves(item)]
