"""Run tests with unittest's loader and suites, buffered as by `python -m unittest -b`."""

import sys
import unittest
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from importlib.machinery import SourceFileLoader
from io import StringIO
from os.path import dirname
from typing import Any

from ..lines import lines_in
from ..meter import Meter
from ..surroundings import KEPT_PRINT_BYTES
from ..workspace import Workspace
from .adapter import LoadFile, RunnerTest, Turn, Verdict, import_file
from .assertions import asserts_rewritten, fail_without_diffs, message_of, shown_operand


class UnittestAdapter:
    """An Adapter for unittest."""

    def __init__(self, workspace: Workspace, meter: Meter) -> None:
        self.tests: list[RunnerTest] = []
        self._workspace = workspace
        self._meter = meter

    def load(self, files: Sequence[str], load_file: LoadFile, then: Callable[[], None]) -> None:
        """Import each file, and ask unittest's loader for its tests."""
        for file in files:
            load_file(file, lambda: self._load(file))  # noqa: B023 (it is called at once)
        then()

    def run(self, tests: Sequence[RunnerTest], turn: Turn) -> None:
        """Run tests as one suite, so that each class and module is set up once."""
        waiting = iter(tests)
        while True:
            result = _Result(self._meter)
            with closing(_taking_turns(waiting, turn, result)) as cases:
                try:
                    _Suite(cases).run(result)
                    return
                except BaseException as error:  # Such as exit() in setUpClass, which ends a suite.
                    result.verdict.fail(error)
                    result._restoreStdout()  # type: ignore[attr-defined]

    def _load(self, file: str) -> None:
        with asserts_rewritten(self._workspace.path_of(file)):
            module = import_file(file, self._workspace)
        for case in _flattened(unittest.defaultTestLoader.loadTestsFromModule(module)):
            name = case.id().removeprefix(f"{type(case).__module__}.")
            fail_without_diffs(case)
            self.tests.append(
                RunnerTest(file, name, getattr(case, case._testMethodName, None), case)
            )


class ScriptAdapter(UnittestAdapter):
    """An Adapter for files of bare asserts. Each is one test, and must run to its end."""

    def _load(self, file: str) -> None:
        path = self._workspace.path_of(file)

        def run_script() -> None:
            sys.path.insert(0, dirname(path))
            with asserts_rewritten(path):
                code = SourceFileLoader("__main__", path).get_code("__main__")
            assert code
            try:
                exec(code, {"__name__": "__main__", "__file__": path})
            except SystemExit as leaving:
                if leaving.code or lines_in(leaving):  # The learner's exit() would skip the rest.
                    raise

        self.tests.append(
            RunnerTest(file, "the whole file", None, unittest.FunctionTestCase(run_script))
        )


def _flattened(suite: Any) -> Iterator[unittest.TestCase]:
    if isinstance(suite, unittest.TestCase):
        yield suite
    else:
        for member in suite:
            yield from _flattened(member)


class _Suite(unittest.TestSuite):
    _cleanup = False  # It holds no list to take the finished tests out of.

    def __init__(self, cases: Iterator[unittest.TestCase]) -> None:
        super().__init__()
        self._cases = cases

    def __iter__(self) -> Iterator[unittest.TestCase]:
        return self._cases


def _taking_turns(tests: Iterator[RunnerTest], turn: Turn, result: "_Result") -> Any:
    """Yield each test within its turn. The suite sets its class up before asking for the next."""
    for test in tests:
        with turn(test) as verdict:
            result.begin(verdict)
            try:
                yield test.handle
            except GeneratorExit:
                return
            result.end()


class _Buffer(StringIO):
    """Each character costs a step, so that endless printing ends too."""

    def __init__(self, meter: Meter) -> None:
        super().__init__()
        self._meter = meter

    def write(self, text: str) -> int:
        self._meter.spent += len(text)
        return super().write(text)


class _Result(unittest.TestResult):
    """Hands what unittest reports to the verdict of the test that it is about."""

    def __init__(self, meter: Meter) -> None:
        super().__init__()
        self.buffer = True
        self._stdout_buffer, self._stderr_buffer = _Buffer(meter), _Buffer(meter)
        self.verdict = self._previous = self._set_up = Verdict("")
        self._has_started = False

    def begin(self, verdict: Verdict) -> None:
        self._previous, self.verdict = self.verdict, verdict
        self._has_started = False

    def end(self) -> None:
        if not self._has_started and self.verdict is not self._set_up:
            # unittest passes over it, as its class or its module could not be set up.
            self.verdict.failure = self.verdict.failure or self._set_up.failure
            self.verdict.skips += self._set_up.skips

    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self._has_started = True

    def stopTest(self, test: unittest.TestCase) -> None:
        if not self._stdout_buffer.closed:
            self.verdict.printed = self._stdout_buffer.getvalue()[:KEPT_PRINT_BYTES]
        else:
            self._stdout_buffer = _Buffer(self._stdout_buffer._meter)
        super().stopTest(test)

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.verdict.has_passed = True

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.verdict.has_passed = True

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.verdict.fail(AssertionError("This test is meant to fail, and it passed."))

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self._verdict_for(test).fail(err[1])

    addFailure = addError

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self._verdict_for(test).skips.append(message_of(reason))

    def addSubTest(self, test: unittest.TestCase, subtest: Any, err: Any) -> None:
        if err is None:
            self.verdict.has_passed = True
        elif not self.verdict.failure:
            parts = [
                f"{name}={shown_operand(value, 100)}" for name, value in subtest.params.items()
            ]
            if subtest._message is not None and type(subtest._message) is not object:
                parts.insert(0, message_of(subtest._message))  # A bare object stands for no title.
            self.verdict.fail(err[1], f"In the subtest {', '.join(parts)}" if parts else "")

    def _verdict_for(self, test: object) -> Verdict:
        """Find whose fault it is. One in tearing a class down is its last test's."""
        if isinstance(test, unittest.TestCase):
            return self.verdict
        if str(test).startswith("tearDown"):
            return self.verdict if self._has_started else self._previous
        self._set_up = self.verdict
        return self.verdict
