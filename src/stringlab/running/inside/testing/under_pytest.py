"""Run tests with pytest, as a plugin of a real session."""

import os
import sys
import unittest
from collections.abc import Callable, Generator, Sequence
from contextlib import redirect_stderr
from io import StringIO
from typing import Any

import pytest

from ..lines import lines_in
from ..surroundings import KEPT_PRINT_BYTES
from ..workspace import Workspace
from .adapter import LoadFile, RunnerTest, Turn, Verdict
from .assertions import asserts_rewritten, fail_without_diffs, message_of, shown_operand

_OPTIONS = [
    "--disable-plugin-autoload",  # The same plugins run on every machine.
    "--maxfail=0",
    "--assert=plain",  # assertions.py keeps an assert's operands, in the same way for every runner.
    "--tb=native",  # It is the quickest, and we describe failures ourselves.
    "--no-header",
    "--no-summary",
    "--continue-on-collection-errors",
]
_OPTIONS_OF_PLUGINS = {"xdist": "--numprocesses=0", "pytest_cov": "--no-cov"}
"""Other processes would be out of the meter's sight, and coverage would displace the recorder."""
_OPTIONS_IN_A_BROWSER = "--capture=sys -p no:faulthandler"


class PytestAdapter:
    """An Adapter for pytest. Its methods named pytest_... are hooks, which pytest calls."""

    def __init__(self, workspace: Workspace, plugins: Sequence[str]) -> None:
        self.tests: list[RunnerTest] = []
        self.warnings: list[str] = []
        """What pytest said of marks and settings that no plugin knows."""
        self.doctest_flags: list[str] | None = None
        """Those of the course's settings, if they ask for the doctests of modules."""
        self._workspace = workspace
        self._plugins = plugins
        self._verdict = Verdict("")
        self._error: BaseException | None = None
        self._has_loaded = False

    def load(self, files: Sequence[str], load_file: LoadFile, then: Callable[[], None]) -> None:
        """Have pytest collect these files or folders, and call `then` in place of its own loop."""
        self._load_file, self._then = load_file, then
        folder = self._workspace.folder
        options = [*_OPTIONS, f"--rootdir={folder}", f"--confcutdir={folder}"]
        for plugin in self._plugins:
            options += ["-p", plugin, *filter(None, [_OPTIONS_OF_PLUGINS.get(plugin)])]
        if sys.platform == "emscripten":  # A test file that calls pytest.main needs them too.
            os.environ["PYTEST_ADDOPTS"] = _OPTIONS_IN_A_BROWSER
        paths = [*map(self._workspace.path_of, files)]
        with redirect_stderr(StringIO()) as complaints, asserts_rewritten(*paths):
            try:
                pytest.main([*options, *paths], plugins=[self])
            except BaseException as error:
                self._error = self._error or error
        if not self._has_loaded:
            said = complaints.getvalue().strip() or "pytest did not start"
            self._note_failure("", self._error or RuntimeError(said.rpartition("error: ")[2]))
            then()

    def run(self, tests: Sequence[RunnerTest], turn: Turn) -> None:
        """Run tests by pytest's protocol, which keeps set up what the next one shares."""
        items = [test.handle for test in tests]
        for test, following in zip(tests, [*items[1:], None], strict=False):
            with turn(test) as self._verdict:
                item = test.handle
                item.repr_failure = lambda *args, **options: "failed"  # pytest's own text is slow.
                item._report_sections.clear()
                self._item = item
                try:
                    item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
                except BaseException as error:  # Such as KeyboardInterrupt, which ends a session.
                    self._verdict.fail(error)
                    item.session._setupstate.teardown_exact(None)

    @pytest.hookimpl(wrapper=True)
    def pytest_load_initial_conftests(self) -> Generator[None, None, None]:
        """Keep the error of a conftest.py, which may come from the learner's code."""
        try:
            return (yield)
        except Exception as error:
            self._error = getattr(error, "cause", None)
            raise

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Any:
        """Import a test file first, so that whatever goes wrong costs only that file."""
        if not isinstance(collector, pytest.Module):
            return None
        file = self._workspace.file_at(str(collector.path))
        # The learner's docstrings are theirs to change, so the solution's doctests are run instead.
        is_theirs = file in self._workspace.request.own_files
        if is_theirs or not self._load_file(file, lambda: _import(collector)):
            return pytest.CollectReport(collector.nodeid, "skipped", ("", 0, "not loaded"), [])
        return None

    def pytest_exception_interact(self, node: Any, call: pytest.CallInfo[Any]) -> None:
        """Keep an error in collecting, such as parameters that do not fit."""
        if call.when == "collect" and call.excinfo:
            self._note_failure(self._workspace.file_at(str(node.path)), call.excinfo.value)

    def pytest_warning_recorded(self, warning_message: Any) -> None:
        """Keep the signs that the course uses a plugin."""
        unknown = pytest.PytestUnknownMarkWarning, pytest.PytestConfigWarning
        if issubclass(warning_message.category, unknown):
            self.warnings.append(str(warning_message.message).partition(" - ")[0].strip())

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        """Take the place of pytest's loop over the tests."""
        if session.config.getoption("doctestmodules", False):
            self.doctest_flags = list(session.config.getini("doctest_optionflags"))
        for item in session.items:
            classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
            name = ".".join([*classes, getattr(item, "originalname", item.name)])
            file = self._workspace.file_at(str(item.path))
            self.tests.append(RunnerTest(file, name, getattr(item, "function", None), item))
        self._has_loaded = True
        self._then()
        return True

    def pytest_runtest_call(self, item: pytest.Item) -> None:
        """Spare a TestCase its diffs."""
        if isinstance(case := getattr(item, "instance", None), unittest.TestCase):
            fail_without_diffs(case)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[Any]) -> Generator[None, Any, Any]:
        """Keep the exception behind the report that is about to be made."""
        report = yield
        self._error = call.excinfo.value if call.excinfo else None
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Take pytest's word on one phase of a test, or on one subtest."""
        verdict, error = self._verdict, self._error
        # A test may call xfail() because of what the learner wrote. That is a skip by another name.
        is_expected = hasattr(report, "wasxfail") and not isinstance(error, pytest.xfail.Exception)
        if report.failed:
            if not verdict.failure:
                verdict.printed = report.capstdout[:KEPT_PRINT_BYTES]
            verdict.fail(error or AssertionError(report.longreprtext), self._context(report))
        elif is_expected or (report.passed and report.when == "call"):
            verdict.has_passed = True
        elif report.skipped and (report.when != "setup" or not self._is_always_skipped(error)):
            verdict.skips.append(message_of(error) if error else "")

    def _is_always_skipped(self, error: BaseException | None) -> bool:
        is_the_learners = error is not None and bool(lines_in(error))
        has_no_rows = "empty parameter set" in str(error)  # pytest marks such a test itself.
        return bool(self._item.get_closest_marker("skip")) and not (is_the_learners or has_no_rows)

    def _context(self, report: pytest.TestReport) -> str:
        """Say which subtest or which parameters a report is about."""
        if subtest := getattr(report, "context", None):
            parts = [f"{name}={value}" for name, value in subtest.kwargs.items()]
            return f"In the subtest {', '.join([*filter(None, [subtest.msg]), *parts])}"
        parameters = getattr(getattr(self._item, "callspec", None), "params", {})
        parts = [f"{name}={shown_operand(value, 100)}" for name, value in parameters.items()]
        return f"With {', '.join(parts)}" if parts else ""

    def _note_failure(self, file: str, error: BaseException) -> None:
        def fail() -> None:
            raise error

        self._load_file(file, fail)


def _import(module: pytest.Module) -> None:
    try:
        module.obj  # noqa: B018 (reading it imports the file)
    except pytest.Collector.CollectError as error:
        cause = error.__cause__ or error
    else:
        return
    raise cause
