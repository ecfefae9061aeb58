"""Run `>>>` examples with doctest's own runner."""

import doctest
from collections.abc import Callable, Sequence
from sys import gettrace, settrace
from typing import Any

from ....core.cases import Doctest
from ....core.observing import TestFailure
from ..meter import Meter
from ..workspace import Workspace
from .adapter import LoadFile, RunnerTest, Turn, Verdict, import_file
from .assertions import within_limit
from .tracebacks import failure_from_error


class DoctestAdapter:
    """An Adapter for doctest. The examples are the assignment's, never the learner's own."""

    def __init__(self, cases: Sequence[Doctest], workspace: Workspace, meter: Meter) -> None:
        self.tests = [RunnerTest("", case.text, None, case) for case in cases]
        self._workspace = workspace
        self._meter = meter

    def load(self, files: Sequence[str], load_file: LoadFile, then: Callable[[], None]) -> None:
        """Do nothing first: each doctest imports what it needs."""
        then()

    def run(self, tests: Sequence[RunnerTest], turn: Turn) -> None:
        """Run each text's examples on a copy of its module's globals."""
        for test in tests:
            with turn(test) as verdict:
                try:
                    self._run(test.handle, verdict)
                except BaseException as error:
                    verdict.fail(error)

    def _run(self, case: Doctest, verdict: Verdict) -> None:
        workspace = self._workspace
        names = {"__name__": "__main__"}
        if file := workspace.request.file if case.module is None else case.module:
            names = dict(vars(workspace.module_of(file) or import_file(file, workspace)))
        test = doctest.DocTestParser().get_doctest(case.text, names, case.name, None, 0)
        flags = sum({doctest.OPTIONFLAGS_BY_NAME[name] for name in case.flags})
        checker = _Checker(names["__name__"])
        _Runner(verdict, self._meter, checker, flags | doctest.FAIL_FAST).run(test, out=len)
        verdict.has_passed = True


class _Checker(doctest.OutputChecker):
    """Lets a class go by the name that it has when its file is run, and not imported."""

    def __init__(self, module: str) -> None:
        self._prefix = f"{module}."

    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        # A traceback leaves out the name `__main__`.
        spellings = {got.replace(self._prefix, prefix) for prefix in ("__main__.", "")}
        check = super().check_output
        return any(check(want, spelling, optionflags) for spelling in {got, *spellings})


class _Runner(doctest.DocTestRunner):
    """Reports to a verdict."""

    def __init__(self, verdict: Verdict, meter: Meter, checker: _Checker, flags: int) -> None:
        super().__init__(checker, verbose=False, optionflags=flags)
        self._verdict = verdict
        self._trace = gettrace()
        output: Any = vars(self)["_fakeout"]
        write = output.write

        def write_for_steps(text: str) -> Any:  # So that endless printing ends too.
            meter.spent += len(text)
            return write(text)

        output.write = write_for_steps

    def report_start(self, out: Any, test: doctest.DocTest, example: doctest.Example) -> None:
        settrace(self._trace)  # doctest's debugger takes it away after each example.

    def report_failure(
        self, out: Any, test: doctest.DocTest, example: doctest.Example, got: str
    ) -> None:
        # Of an exception that is not the one expected, `got` ends with the whole traceback.
        is_raised = example.exc_msg is not None and "Traceback (most recent call last)" in got
        last_line = got.rstrip().rpartition("\n")[2]
        self._fail(example, got=f"raises {last_line}" if is_raised else got.removesuffix("\n"))

    def report_unexpected_exception(
        self, out: Any, test: doctest.DocTest, example: doctest.Example, exc_info: Any
    ) -> None:
        failure = failure_from_error(exc_info[1], "")
        name = failure.error or type(exc_info[1]).__name__
        text = failure.error_text or failure.message
        got = f"raises {name}: {text}".removesuffix(": ")
        self._fail(example, got, error=name, error_text=text, line=failure.line)

    def _fail(self, example: doctest.Example, got: str, **fields: Any) -> None:
        expected = example.want if example.exc_msg is None else f"raises {example.exc_msg}"
        expected = expected.removesuffix("\n").replace("<BLANKLINE>", "")
        source = within_limit(example.source.rstrip("\n"))
        failure = TestFailure(source, within_limit(expected), within_limit(got), **fields)
        self._verdict.failure = self._verdict.failure or failure
