"""Stand-ins for pytest's marks, and what the marks for skipping and failing mean."""

import os
import sys
from collections.abc import Iterable
from typing import Any, NamedTuple

from .failures import Failed, Fault, fault_of


class Mark:
    """A mark such as `pytest.mark.skip`. Calling it marks a test, or else adds arguments."""

    def __init__(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.name = name
        self.args = args
        self.kwargs = kwargs

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if len(args) == 1 and not kwargs and _can_be_marked(args[0]):
            target = getattr(args[0], "__func__", args[0])
            target.pytestmark = [*own_marks(target), self]
            return args[0]
        return Mark(self.name, self.args + args, self.kwargs | kwargs)


class MarkMaker:
    """`pytest.mark`, which has a mark of every name."""

    def __getattr__(self, name: str) -> Mark:
        if name.startswith("_"):
            raise AttributeError(name)
        return Mark(name, (), {})


class Parameters(NamedTuple):
    """One row of a `parametrize`, with its own marks."""

    values: tuple[Any, ...]
    marks: list[Mark]


def param(*values: Any, marks: Any = (), id: object = None) -> Parameters:
    """Stand in for `pytest.param`."""
    return Parameters(values, _as_list(marks))


def own_marks(target: object) -> list[Mark]:
    """Return the marks that were put on a function, class or module itself."""
    return _as_list(getattr(target, "__dict__", {}).get("pytestmark", []))


def is_skipped(marks: Iterable[Mark], namespace: dict[str, Any]) -> bool:
    """Tell whether marks say that a test is not to be run."""
    for mark in marks:
        is_never_run = mark.name == "xfail" and not mark.kwargs.get("run", True)
        if mark.name == "skip":
            return True
        if (mark.name == "skipif" or is_never_run) and _applies(mark, namespace):
            return True
    return False


def after_xfail(
    fault: Fault | None, marks: Iterable[Mark], namespace: dict[str, Any]
) -> Fault | None:
    """Return what is left of a test's fault, or of its success, once `xfail` has had its say."""
    for mark in marks:
        if mark.name == "xfail" and _applies(mark, namespace):
            if fault is None:
                return unexpected_success() if mark.kwargs.get("strict") else None
            is_foreseen = isinstance(fault.error, mark.kwargs.get("raises") or BaseException)
            return None if is_foreseen else fault
    return fault


def unexpected_success() -> Fault:
    """Return the fault of a test that had to fail, and did not."""
    return fault_of(Failed("This test is marked as one that must fail, but it passed."))


def _applies(mark: Mark, namespace: dict[str, Any]) -> bool:
    conditions = [mark.kwargs["condition"]] if "condition" in mark.kwargs else mark.args
    for condition in conditions:
        if isinstance(condition, str):
            condition = eval(condition, {"os": os, "sys": sys, **namespace})
        if condition:
            return True
    return not conditions


def _as_list(marks: Any) -> list[Mark]:
    return [marks] if isinstance(marks, Mark) else list(marks)


def _can_be_marked(target: object) -> bool:
    function = getattr(target, "__func__", target)
    return callable(function) and getattr(function, "__name__", "<lambda>") != "<lambda>"
