"""Whether an answer is right."""

import inspect
import math
from collections.abc import Callable
from typing import Any

from .._support.plain import copied, leaves
from .cases import Cases
from .problem import Args, Problem

Comparison = Callable[[Any, Any, Args], bool]
"""Takes the answer, the expected answer and the arguments."""
_EXACT = {str, int, bool, type(None)}
_RELATIVE_TOLERANCE = 1e-9
_NUMBERS = {int, float}


def same(got: Any, expected: Any, tolerance: float = 0, floats_for_ints: bool = False) -> bool:
    """Equal in value and in type, at every depth; but 2 will do for 2.0."""
    kind = type(expected)
    if kind is type(got) and kind in _EXACT:
        return bool(got == expected)
    if {kind, type(got)} <= _NUMBERS and float in (kind, type(got)):
        return (kind is float or floats_for_ints) and _is_close(got, expected, tolerance)
    if type(got) is not kind:
        return False

    def alike(one: Any, other: Any) -> bool:
        return same(one, other, tolerance, floats_for_ints)

    if kind in (list, tuple):
        return len(got) == len(expected) and all(map(alike, got, expected))
    if kind is dict:
        return _pair_off(list(got.items()), list(expected.items()), alike)
    return _pair_off(list(got), list(expected), alike)


def any_order(got: Any, expected: Any) -> bool:
    """For `compare=`: a list or a tuple of the right items, in any order."""
    return _same_in_any_order(got, expected, same)


def comparison(problem: Problem, cases: Cases) -> Comparison:
    def alike(got: Any, expected: Any, args: Args = ()) -> bool:
        # A model that gives floats may give a bare 0 for an edge, and then 0.0 is as good.
        return same(got, expected, problem.tolerance, floats_for_ints=cases.has_floats)

    if problem.compare is any_order:
        return lambda got, expected, args: _same_in_any_order(got, expected, alike)
    return _own_comparison(problem.compare) if problem.compare else alike


def _own_comparison(compare: Callable[..., object]) -> Comparison:
    parameters = inspect.signature(compare).parameters.values()
    takes_args = sum(p.default is p.empty for p in parameters) == 3

    def is_right(got: Any, expected: Any, args: Args) -> bool:
        try:
            return bool(compare(*copied((got, expected, args) if takes_args else (got, expected))))
        except Exception:
            return False  # It takes the model's answers, so this one has the wrong shape.

    return is_right


def _is_close(got: float, expected: float, tolerance: float) -> bool:
    if got == expected or (got != got and expected != expected):
        return True
    try:
        return math.isclose(got, expected, rel_tol=_RELATIVE_TOLERANCE, abs_tol=tolerance)
    except OverflowError:
        return False


def _same_in_any_order(got: Any, expected: Any, alike: Callable[[Any, Any], bool]) -> bool:
    if type(expected) in (list, tuple) and type(got) is type(expected):
        return _pair_off(list(got), list(expected), alike)
    return alike(got, expected)


def _pair_off(got: list[Any], expected: list[Any], alike: Callable[[Any, Any], bool]) -> bool:
    if len(got) != len(expected):
        return False
    # Put in one order first, nearly every item meets its partner at the first try.
    unpaired = sorted(got, key=_rough_order)
    for item in sorted(expected, key=_rough_order):
        partner = next((i for i, other in enumerate(unpaired) if alike(other, item)), None)
        if partner is None:
            return False
        del unpaired[partner]
    return True


def _rough_order(item: Any) -> list[tuple[bool, Any]]:
    return [(type(leaf) is str, leaf if type(leaf) is str else leaf or 0) for leaf in leaves(item)]
