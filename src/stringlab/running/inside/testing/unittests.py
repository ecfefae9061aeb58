"""Run one method of a unittest TestCase, by unittest's own machinery."""

from collections.abc import Callable
from typing import Any
from unittest import TestCase, TestResult

from .comparisons import failed_assertion
from .failures import Fault, fault_of
from .marks import unexpected_success
from .values import as_text, described

_METHODS_THAT_DIFF = {
    "assertListEqual": list,
    "assertTupleEqual": tuple,
    "assertDictEqual": dict,
    "assertMultiLineEqual": str,
}


class _FirstFault(TestResult):
    """Keeps a test's first fault, and stops it at its first failing subTest."""

    def __init__(self) -> None:
        super().__init__()
        self.failfast = True
        self.fault: Fault | None = None

    def addError(self, test: TestCase, err: Any) -> None:  # noqa: N802
        self.fault = self.fault or fault_of(err[1])

    addFailure = addError  # noqa: N815

    def addSubTest(self, test: TestCase, subtest: Any, err: Any) -> None:  # noqa: N802
        if err and not self.fault:
            self.fault = fault_of(err[1]).within(_subtest_label(subtest))

    def addExpectedFailure(self, test: TestCase, err: Any) -> None:  # noqa: N802
        """Do nothing, where unittest would spend time on formatting the error."""

    def addUnexpectedSuccess(self, test: TestCase) -> None:  # noqa: N802
        self.fault = self.fault or unexpected_success()


def run_test_case(case: TestCase) -> Fault | None:
    """Run a test with its setUp, tearDown and cleanups, and return its first fault."""
    for name, kind in _METHODS_THAT_DIFF.items():
        is_unittests_own = getattr(type(case), name) is getattr(TestCase, name)
        if is_unittests_own and case.failureException is AssertionError:
            setattr(case, name, _without_diff(getattr(case, name), kind))
    result = _FirstFault()
    case(result)
    return result.fault


def _without_diff(method: Callable[..., None], kind: type) -> Callable[..., None]:
    """Make an assert method fail at once. Its diff of long values can take many minutes."""

    def check(*args: Any, **kwargs: Any) -> None:
        if len(args) < 2 or not (type(args[0]) is type(args[1]) is kind):
            method(*args, **kwargs)
        elif args[0] != args[1]:
            message = args[2] if len(args) > 2 else kwargs.get("msg")
            raise failed_assertion("Eq", args[0], args[1], message)

    return check


def _subtest_label(subtest: Any) -> str:
    parts = [f"{name}={described(value, 100)}" for name, value in subtest.params.items()]
    title = getattr(subtest, "_message", None)
    if title is not None and type(title) is not object:  # A bare object stands for no title.
        parts.insert(0, as_text(title))
    return f"In the subtest {', '.join(parts)}" if parts else ""
