"""Set up the one run of an assignment's tests, and look closely at a test that has failed."""

import re
from collections.abc import Mapping, Sequence

from ..assignment.loaded import LoadedAssignment
from ..core.cases import TESTS, Case, SuiteTest, Way
from ..core.observing import TestFailure
from ..core.shrinking import shorter, shrunk
from ..running.backend import Needs
from ..running.libraries import canonical, installed
from ..running.outcome import Outcome
from ..running.protocol import Suite
from ..running.runner import SuiteCase
from .examiner import CaseResult, Examiner

_PLAIN_TEST = re.compile(r"(?m)^(?:async def test|def test|class (Test\w*)(?:\((?:object)?\))?:)")
_RUNS_UNITTEST = re.compile(r"\bunittest\.main\(|\bgradescope_utils\b")
_LIBRARIES_OF_TESTS = {
    "gradescope-utils": r"(?m)^\s*(from|import) +gradescope_utils\b",
    "timeout-decorator": r"(?m)^(from|import) +timeout_decorator\b",
}
"""An assignment need not list these, which its tests import only to be marked up."""
_FAILS_AFTER_HIDDEN = "It passes, unless the hidden tests have run before it."
_EVENTS_FOR_A_HINT = 1000
_MOST_TRIES = 16


def runner_for(test_sources: Mapping[str, str], has_pytest_settings: bool) -> str:
    """Tell from their files whose tests these are: 'pytest', 'unittest' or 'script'."""
    text = "\n".join(test_sources.values())
    if has_pytest_settings or re.search(r"(?m)^\s*(from|import) +([\w.]+, *)*pytest\b", text):
        return "pytest"
    has_test_cases = "unittest" in text or re.search(r"(?m)^class \w+\(.*TestCase", text)
    mixins = re.findall(r"\w+", " ".join(re.findall(r"(?m)^class \w+\((.*TestCase.*)", text)))
    has_plain_tests = any(name not in mixins for name in _PLAIN_TEST.findall(text))
    if has_plain_tests and not (has_test_cases and _RUNS_UNITTEST.search(text)):
        return "pytest"
    has_tests = has_test_cases or re.search(r"\bdef test", text)
    return "script" if re.search(r"\bassert\b", text) and not has_tests else "unittest"


def tests_of(assignment: LoadedAssignment) -> list[SuiteCase]:
    """List the tests and doctests of every problem, with the hidden ones."""
    tests = []
    for problem in assignment.problems_and_helpers():
        for key in problem.name, *problem.hidden_problems:
            cases = assignment.cases[key]
            for case in cases.calls if Way.SUITE in cases.ways else ():
                if isinstance(case, SuiteTest):
                    tests.append(SuiteCase(case, problem.name, problem.steps, key != problem.name))
    return tests


def needs_of(assignment: LoadedAssignment) -> Needs:
    """Return what an assignment asks of the place where it is graded."""
    libraries = list(assignment.libraries)
    sources = assignment.test_sources
    if sources and _runner_of(assignment) == "pytest":
        libraries.append("pytest")
    for library, pattern in _LIBRARIES_OF_TESTS.items():
        libraries += [library] * any(re.search(pattern, text) for text in sources.values())
    distinct = {canonical(name): name for name in reversed(libraries)}
    has_tests = not assignment.ways.isdisjoint(TESTS)
    return Needs(tuple(sorted(distinct.values())), has_tests)


def suite_of(assignment: LoadedAssignment, tests: Sequence[SuiteCase], needs: Needs) -> Suite:
    """Describe how the tests are run. Raises MissingLibraryError."""
    visible = {test.case.file for test in tests if not test.is_hidden}
    # Both runners take files by their names. Without a course, hidden tests come after the others.
    files = sorted(
        assignment.test_sources,
        key=lambda file: (not assignment.course and file not in visible, file.split("/")),
    )
    libraries = installed(needs.libraries)
    wanted = list(assignment.wanted_files)
    return Suite(_runner_of(assignment), files, wanted, libraries.plugins, libraries.importable)


def _runner_of(assignment: LoadedAssignment) -> str:
    has_conftest = any(file.endswith("conftest.py") for file in assignment.given_files)
    return assignment.runner or runner_for(assignment.test_sources, has_conftest)


def as_shown(examiner: Examiner, failing: CaseResult) -> CaseResult:
    """Return a failure as it was in a run that met no hidden test, whose values it might hold."""
    outcome = examiner.runner.suite_run(with_hidden=False).outcomes[failing.case.key]
    shown = examiner.judge(failing.case, failing.expected, outcome)
    if shown.failed:
        return shown
    return failing._replace(outcome=[{"test": TestFailure(message=_FAILS_AFTER_HIDDEN)}])


def traced_test(examiner: Examiner, failing: CaseResult) -> CaseResult:
    """Record a failing test: alone if it fails alike so, and otherwise after the earlier tests."""
    runner = examiner.runner
    if not runner.limits.traces_tests:
        return failing

    def recorded(earlier: Sequence[Case]) -> CaseResult:
        trace = runner.trace(examiner.target, failing.case, _EVENTS_FOR_A_HINT, earlier=earlier)
        result = examiner.judge(failing.case, failing.expected, trace.outcome)
        return result._replace(printed=trace.printed, events=trace.events, earlier=tuple(earlier))

    def is_alike(result: CaseResult) -> bool:
        return _failure_in(result.outcome) == _failure_in(failing.outcome)

    alone = recorded([])
    if is_alike(alone):
        return alone
    cases: dict[bytes, Case] = {test.case.key: test.case for test in runner.program.tests}
    order = list(runner.suite_run(with_hidden=False).outcomes)
    best = recorded([cases[key] for key in order[: order.index(failing.case.key)]])
    if not is_alike(best):  # It depends on the clock, or needs more steps than a trace gets.
        return failing
    if alone.failed:  # The tests are meant to build on each other.
        return best

    def failing_after(earlier: Sequence[Case]) -> CaseResult | None:
        result = recorded(earlier)
        return result if result.failed and not result.is_fatal else None

    best = shrunk(best, lambda result: shorter(result.earlier), failing_after, _MOST_TRIES)
    return best._replace(passes_alone=True)


def _failure_in(outcome: Outcome) -> object:
    match outcome:
        case [{"test": failure}]:
            return failure
    return outcome
