"""A stand-in for `pytest.approx`."""

from collections.abc import Collection, Mapping
from decimal import Decimal
from math import isinf, isnan
from numbers import Complex
from typing import Any

from .values import described

_RELATIVE_TOLERANCE = "1e-6"
_ABSOLUTE_TOLERANCE = "1e-12"


class Approx:
    """Equal to a number, or a flat sequence or mapping of them, within pytest's tolerances."""

    __array_ufunc__ = None  # So that a NumPy array leaves the comparison to this class.

    def __init__(self, expected: Any, rel: Any = None, abs: Any = None, nan_ok: bool = False):
        self.expected = _without_numpy(expected)
        self._relative = rel
        self._absolute = abs
        self._is_nan_ok = nan_ok
        self._is_array = self.expected is not expected
        if _is_collection(self.expected) and not hasattr(self.expected, "__getitem__"):
            raise TypeError("pytest.approx() only supports ordered sequences")

    def __repr__(self) -> str:
        return f"about {described(self.expected)}"

    def __bool__(self) -> bool:
        raise AssertionError("approx() is not supported in a boolean context.")

    def __eq__(self, actual: Any) -> bool:
        expected = self.expected
        if isinstance(expected, Mapping):
            if not hasattr(actual, "keys") or set(actual.keys()) != set(expected):
                return False
            return all(self._is_near(actual[key], expected[key]) for key in expected)
        if _is_collection(expected):
            return self._are_near(actual, expected)
        return self._is_near(actual, expected)

    def _are_near(self, actual: Any, expected: Any) -> bool:
        if not hasattr(actual, "__len__") or len(actual) != len(expected):
            return False
        return all(map(self._is_near, actual, expected))

    def _is_near(self, actual: Any, expected: Any) -> bool:
        if self._is_array and isinstance(expected, list):  # Only arrays may be nested.
            return self._are_near(actual, expected)
        actual = _without_numpy(actual)
        if isinstance(expected, bool):
            return actual is expected
        if actual == expected:
            return True
        if not all(isinstance(side, Complex | Decimal) for side in (actual, expected)):
            return False
        if isnan(abs(expected)):
            return self._is_nan_ok and isnan(abs(actual))
        if isinf(abs(expected)):
            return False
        return bool(abs(expected - actual) <= self._tolerance(expected))

    def _tolerance(self, expected: Any) -> Any:
        if self._relative is None and self._absolute is not None:
            return self._absolute
        number = Decimal if isinstance(expected, Decimal) else float
        relative = number(_RELATIVE_TOLERANCE) if self._relative is None else self._relative
        absolute = number(_ABSOLUTE_TOLERANCE) if self._absolute is None else self._absolute
        return max(relative * abs(expected), absolute)


def _is_collection(value: object) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | bytes)


def _without_numpy(value: Any) -> Any:
    return value.tolist() if type(value).__module__ == "numpy" else value
