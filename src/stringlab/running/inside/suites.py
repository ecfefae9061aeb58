"""Run an author's existing tests on a learner's file, with the verdicts of their own runners."""

import builtins
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import StringIO
from types import ModuleType
from typing import Any, NamedTuple

from .testing.collecting import Test, collect
from .testing.doctests import run_doctest
from .testing.failures import Skipped, TestFailure
from .testing.loading import install_stand_ins
from .testing.suite_file import SuiteFile, import_tests

__all__ = ["Suites", "TestFailure", "TestInfo", "install_stand_ins", "list_tests"]

_CONSOLE = ((sys, "stdin"), (sys, "stdout"), (sys, "stderr"), (builtins, "input"))


class Suites:
    """Runs tests and doctests on one run of a learner's top level."""

    def __init__(self, sources: Mapping[str, str], module: ModuleType) -> None:
        """`sources` has each test file's text by its name, and `module` is the learner's."""
        self.sources = dict(sources)
        self._module = module
        self._files: dict[str, SuiteFile] = {}
        self._current: SuiteFile | None = None
        self._replaced: dict[tuple[ModuleType, str], object] = {}
        """The parts of the console that tests have replaced, and have not yet put back."""

    def run(self, case: dict[str, Any]) -> TestFailure | None:
        """Run a test or a doctest, and return its failure unless it passes or is skipped."""
        with self._console():
            if case["kind"] == "doctest":
                return run_doctest(case["name"], case["text"], self._module)
            fault = self._open(case["file"]).run(case["name"])
        return fault.failure if fault else None

    def _open(self, file: str) -> SuiteFile:
        """Return a test file, imported, once any other has torn down what it set up."""
        if self._current and self._current is not self._files.get(file):
            self._current.close()
        if file not in self._files:
            self._files[file] = SuiteFile(file, self.sources, self._module)
        self._current = self._files[file]
        return self._current

    @contextmanager
    def _console(self) -> Iterator[None]:
        """Let tests replace the streams and `input`, for later tests but not for other cases."""
        outside = {part: getattr(*part) for part in _CONSOLE}
        usual = outside | {(sys, "stdin"): _NO_INPUT, (builtins, "input"): _input}
        for (holder, name), value in (usual | self._replaced).items():
            setattr(holder, name, value)
        try:
            yield
        finally:
            now = {part: getattr(*part, None) for part in _CONSOLE}
            self._replaced = {part: now[part] for part in now if now[part] is not usual[part]}
            for (holder, name), value in outside.items():
                setattr(holder, name, value)


class _NoInput(StringIO):
    def close(self) -> None:
        """Stay open, even after a learner's `sys.stdin.close()`."""


_NO_INPUT = _NoInput()


def _input(prompt: object = "", /) -> str:
    """Read a line from whatever `sys.stdin` now is, as Python's own `input` does."""
    sys.stdout.write(str(prompt))
    line: str = sys.stdin.readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")


class TestInfo(NamedTuple):
    """What a test file says about one of its tests."""

    name: str
    """`Class.method`, or `function`."""
    title: str
    """The first line of its docstring, or nothing."""
    weight: float | None
    visibility: str | None
    is_skipped: bool
    task: int | None
    """The number in its `pytest.mark.task`."""


def list_tests(file: str, source: str) -> list[TestInfo]:
    """Import a test file, and list its tests in the order of their own runner.

    This raises whatever the import raises. It leaves the stand-ins installed, so it is for a
    process that is about to end.
    """
    try:
        module, _ = import_tests(file, {file: source})
    except Skipped as skip:
        raise ValueError(f"{file} skips all its tests: {skip}") from None
    if "load_tests" in vars(module):
        raise ValueError(f"{file} picks its tests with load_tests(), which is not supported.")
    return [_info(name, test) for name, test in collect(module).items()]


def _info(name: str, test: Test) -> TestInfo:
    function = test.function
    title = (function.__doc__ or "").strip().partition("\n")[0].strip()
    weight = getattr(function, "__weight__", None)
    visibility = getattr(function, "__visibility__", None)
    tasks = []
    for mark in test.marks:
        if mark.name == "task":
            tasks += [*mark.args, *mark.kwargs.values()]
    return TestInfo(name, title, weight, visibility, test.is_skipped, tasks[0] if tasks else None)
