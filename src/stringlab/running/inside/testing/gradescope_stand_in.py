"""Stand-ins for the packages gradescope-utils and timeout-decorator."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any
from unittest import TextTestRunner

from .comparisons import Mismatch
from .failures import Failed, Fault, fault_of

_Decorator = Callable[[Any], Any]
_SUBMISSION_FOLDER = "/autograder/submission"


def _setting(**values: object) -> _Decorator:
    """Make a decorator that sets attributes, each between double underscores."""

    def decorate(function: Any) -> Any:
        for name, value in values.items():
            setattr(function, f"__{name}__", value)
        return function

    return decorate


def _passing_setter(keyword: str, attribute: str, **values: object) -> _Decorator:
    """Make a decorator that also gives the test a keyword argument, which sets an attribute."""

    def decorate(function: Any) -> Any:
        @wraps(_setting(**values)(function))
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            kwargs[keyword] = lambda value: setattr(wrapper, attribute, value)
            return function(*args, **kwargs)

        return wrapper

    return decorate


def _partial_credit(weight: float) -> _Decorator:
    return _passing_setter("set_score", "__score__", weight=weight)


def _leaderboard(column_name: str, sort_order: str = "desc") -> _Decorator:
    return _passing_setter(
        "set_leaderboard_value",
        "__leaderboard_value__",
        leaderboard_column=column_name,
        leaderboard_sort_order=sort_order,
    )


def _check_submitted_files(paths: Iterable[str], base: str = _SUBMISSION_FOLDER) -> list[str]:
    """Return the paths that are missing. Here the submission is in the working folder."""
    from pathlib import Path

    folder = Path(str(base).replace(_SUBMISSION_FOLDER, "."))
    return [path for path in paths if not (folder / path).is_file()]


def _timeout(*args: object, **kwargs: object) -> _Decorator:
    """Leave a test as it is: the limit on steps stops it, whatever the machine's load."""
    return lambda function: function


def gradescope_modules() -> dict[str, dict[str, object]]:
    """Return the contents of the stand-ins, by the name of each module, packages first."""
    package = "gradescope_utils.autograder_utils"
    return {
        "gradescope_utils": {},
        package: {},
        f"{package}.decorators": {
            "weight": lambda val: _setting(weight=val),
            "number": lambda val: _setting(number=str(val)),
            "visibility": lambda val: _setting(visibility=val),
            "hide_errors": lambda val="Test failed": _setting(hide_errors=val),
            "tags": lambda *args: _setting(tags=args),
            "partial_credit": _partial_credit,
            "leaderboard": _leaderboard,
        },
        f"{package}.files": {
            "check_submitted_files": _check_submitted_files,
            "SUBMISSION_BASE": _SUBMISSION_FOLDER,
        },
        # A test file only imports this, for use under its main guard.
        f"{package}.json_test_runner": {"JSONTestRunner": TextTestRunner},
        "timeout_decorator": {"timeout": _timeout, "TimeoutError": TimeoutError},
    }


def after_gradescope(fault: Fault | None, function: Any) -> Fault | None:
    """Apply a test's `partial_credit` and `hide_errors` to how its run ended."""
    # The score is taken away, so that the next run starts without one.
    score = getattr(getattr(function, "__func__", function), "__dict__", {}).pop("__score__", None)
    weight = getattr(function, "__weight__", 0)
    if fault is None and score is not None and score < weight:
        fault = fault_of(Failed("", Mismatch(f"a score of {weight}", f"a score of {score}", "")))
    replacement = getattr(function, "__hide_errors__", None)
    if fault and not fault.is_skip and replacement:
        return fault_of(Failed(replacement))
    return fault
