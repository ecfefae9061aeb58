"""Run a draft's tests on the solution, and on other files, where and as `grade` will run them."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import takewhile
from time import monotonic
from typing import NamedTuple

from ...core.cases import NamedTest, SuiteTest, Way, first_differences
from ...core.differences import Standard
from ...core.observing import SKIPPED, Raised, TestFailure
from ...core.text import join_words, shortened
from ...grading.grader import bare_program
from ...grading.hints.in_answers import doctest_hint
from ...grading.submission import Unreadable, parse_submission
from ...running.backend import BackendLostError, Limits, Needs, StartBackend
from ...running.libraries import installed
from ...running.outcome import CallError, Outcome
from ...running.protocol import Suite, Target
from ...running.runner import Runner, SuiteCase
from .discovery import solution_doctests
from .draft import Draft, FoundTest, Order, RefusalError
from .pairs import why_output_differs
from .requirements import (
    follow_imports,
    installed_plugins,
    libraries_of,
    libraries_of_commands,
    modules_missed,
    plugins_missed,
    to_pip_install,
)

_LIMITS = Limits(call_steps=200_000_000, call_seconds=80, file_seconds=3600)
"""Ten times the usual, as what the solution needs is not known yet."""
_ALLOWED_SLOWNESS = 50
"""How many times the solution's cost a right answer may take."""
_AMPLE_STEPS = 1_000_000_000
"""Beyond this, an endless loop would take minutes to fail, so less slowness is allowed."""
_LEAST_SLOWNESS = 4
"""A right answer may always take this many times the solution's cost."""
_LONGEST_OUTPUT = 250_000
_MOST_EXPLAINED = 3
_SUITE_VISIBILITY = re.compile(r"""JSONTestRunner\([^)]*\bvisibility *= *["'](\w+)""")


class _Trial(NamedTuple):
    """How the solution did, with one set of libraries."""

    tests: list[FoundTest]
    failures: dict[FoundTest, str]
    load_failures: dict[str, str]
    skipped: set[FoundTest | str]
    """Those tests and files that have failed only by being skipped."""
    warnings: list[str]
    opened: set[str]

    @property
    def trouble(self) -> str:
        """Every error and warning, a line for each."""
        return "\n".join([*self.load_failures.values(), *self.failures.values(), *self.warnings])

    @property
    def badness(self) -> tuple[int, ...]:
        """A key that puts better trials first. The worst is that the runner itself did not load."""
        counts = len(self.load_failures), len(self.failures), len(self.warnings)
        return "" in self.load_failures, *counts


def try_solution(draft: Draft, order: Order, backend: StartBackend) -> None:
    """Find the draft's tests and libraries by running them. Raises RefusalError if any fails."""
    endings = tuple(f"/{word}" for word in order.words)
    named = [name for name in draft.course if f"/{name}".endswith(endings)]
    tests = [
        name for path in draft.targets for name in draft.files_at(path) if name.endswith(".py")
    ]
    tests += [name for name in draft.course if name.endswith("conftest.py")]
    sources = [test.source for test in draft.tests]
    draft.opened, packages = follow_imports(draft, [*draft.solution, *tests, *sources, *named])
    draft.opened -= set(tests)
    linters = sorted(name for name in packages if name.endswith("linter"))
    draft.absent_modules = [name for name in linters if not libraries_of([name])]
    runners = {"pytest"} & {draft.runner}
    draft.libraries = sorted(libraries_of(packages) | libraries_of_commands(order) | runners)
    trial = _trial(draft, order, backend)
    # A library may ask for another only as it runs.
    while more := _installed_but_missed(trial.trouble) - set(draft.libraries):
        draft.libraries = sorted({*draft.libraries, *more})
        trial = _trial(draft, order, backend)
    if draft.runner == "pytest" and any(trial.badness):
        trial = _with_plugins(draft, order, backend, trial)
    _accept(draft, trial)


def passed_by(draft: Draft, files: Mapping[str, bytes], backend: StartBackend) -> list[FoundTest]:
    """Return the tests that some other files pass. Pairs are tried only until one fails."""
    pairs = [test for test in draft.tests if test.case.way is Way.PROGRAM]
    others = [test for test in draft.tests if test.case.way is not Way.PROGRAM]
    with _runner(draft, files, draft.tests, backend, Limits()) as runner:
        outcomes = _outcomes(runner, others)
        passed = [test for test in others if not _why_failed(test, outcomes[test])]
        passed += takewhile(lambda t: not _why_failed(t, _outcomes(runner, [t])[t]), pairs)
    return passed


def steps_for(test: FoundTest) -> int | None:
    """Return the limit that a test needs, if the usual one is too tight for a right answer."""
    usual = Limits()
    seconds = test.footprints.get("seconds", 0) / usual.seconds_per_step / _LEAST_SLOWNESS
    cost = max(test.footprints.get("steps", 0), int(seconds))
    steps = max(
        min(_ALLOWED_SLOWNESS * cost, _AMPLE_STEPS),
        _LEAST_SLOWNESS**2 * int(seconds),
        _LEAST_SLOWNESS * cost,
    )
    return int(float(f"{steps:.2g}")) if steps > usual.required_steps else None


def _installed_but_missed(trouble: str) -> set[str]:
    plugins = {name for name in plugins_missed(trouble) if name in installed_plugins()}
    return libraries_of(modules_missed(trouble)) | plugins


def _with_plugins(draft: Draft, order: Order, backend: StartBackend, bare: _Trial) -> _Trial:
    """Add those of pytest's installed plugins without which the solution does worse."""
    own = draft.libraries
    plugins = [name for name in installed_plugins() if name not in own]
    draft.libraries = own + plugins
    best = _trial(draft, order, backend) if plugins else bare
    if best.badness >= bare.badness:
        draft.libraries = own
        return bare
    for plugin in plugins:
        draft.libraries.remove(plugin)
        without = _trial(draft, order, backend)
        if without.badness > best.badness:
            draft.libraries.append(plugin)
        else:
            best = without
    return best


@contextmanager
def _runner(
    draft: Draft,
    files: Mapping[str, bytes],
    tests: list[FoundTest],
    backend: StartBackend,
    limits: Limits = _LIMITS,
) -> Iterator[Runner]:
    parsed = parse_submission(draft.file, files)
    submission = parsed.rest if isinstance(parsed, Unreadable) else parsed
    assert submission
    has_tests = bool(draft.targets) or any(test.case.way is not Way.PROGRAM for test in tests)
    needs = Needs(tuple(draft.libraries), has_tests)
    libraries = installed(needs.libraries)
    # Until they are listed, the runner looks for tests. Afterwards it is given their files.
    found = sorted({test.file for test in tests if test.file}, key=lambda f: f.split("/"))
    targets, wanted = found or draft.targets, list(draft.solution)
    suite = Suite(draft.runner, targets, wanted, libraries.plugins, libraries.importable)
    cases = [SuiteCase(t.case, steps=steps_for(t)) for t in tests if isinstance(t.case, SuiteTest)]
    program = bare_program(submission, draft.file)._replace(
        course_files=draft.course,
        stand_ins=draft.absent_modules,
        needs=needs,
        suite=suite if has_tests else None,
        tests=cases,
    )
    with Runner(backend, limits, needs) as runner:
        runner.use(program)
        yield runner


def _trial(draft: Draft, order: Order, backend: StartBackend) -> _Trial:
    tests, unloaded, warnings = _listed(draft, backend) if draft.targets else ([], {}, [])
    load_failures = {file: _why_failed(None, outcome) for file, outcome in unloaded.items()}
    tests = draft.tests + tests
    draft.names_seen.update(*(test.names for test in tests))
    tests = [test for test in tests if test.names.isdisjoint(order.leave_out)]
    for test in tests:  # What one cost in an earlier trial must not set its limit.
        test.footprints = {}
    with _runner(draft, draft.solution, tests, backend) as runner:
        footprints = runner.suite_run(wants_footprints=True).footprints
        for test in tests:
            test.footprints = footprints.get(test.case.key, {})
        outcomes = _outcomes(runner, tests)
        if commands := [test for test in tests if test.case.way is Way.SHELL]:
            for test in commands:
                test.expected = outcomes[test]
            outcomes |= _outcomes(runner, commands)  # A second run must give the same.
    failures = {}
    for test, outcome in outcomes.items():
        if type(outcome) is list and outcome[0].get("skips"):  # Of some variants, and not of all.
            test.case = test.case.with_fields(skips=outcome[0]["skips"])
        elif why := _why_failed(test, outcome):
            failures[test] = why
    opened = {name for notes in footprints.values() for name in notes["opened"]}
    skipped = {key for key, outcome in (outcomes | unloaded).items() if _is_skip(outcome)}
    return _Trial(tests, failures, load_failures, skipped, warnings, opened)


def _listed(
    draft: Draft, backend: StartBackend
) -> tuple[list[FoundTest], dict[str, Outcome], list[str]]:
    """Have the runner find its tests. Also return why any file did not load, and its warnings."""
    try:
        with _runner(draft, draft.solution, [], backend) as runner:
            listed = runner.list_tests(_LIMITS.call_steps)
    except BackendLostError as loss:
        raise RefusalError(f"the tests cannot be loaded: {loss.cause.describe()}") from None
    code = b"\n".join(data for name, data in draft.course.items() if name.endswith(".py"))
    for_all = _SUITE_VISIBILITY.search(code.decode(errors="replace"))
    tests = []
    for file, name, fields in listed.tests:
        fields["visibility"] = fields["visibility"] or (for_all and for_all[1])
        tests.append(FoundTest(NamedTest(file, name), f"{name} in {file}", fields))
    if listed.doctest_flags is not None and not draft.has_own_doctests:
        tests += solution_doctests(draft, listed.doctest_flags)
    return tests, dict(listed.failures), listed.warnings


def _outcomes(runner: Runner, tests: list[FoundTest]) -> dict[FoundTest, Outcome]:
    suite = runner.suite_run().outcomes
    outcomes = {test: suite[test.case.key] for test in tests if isinstance(test.case, SuiteTest)}
    runner.reset()
    for test in (test for test in tests if test not in outcomes):
        steps, start = steps_for(test) or runner.limits.required_steps, monotonic()
        run = runner.run(Target("", _LONGEST_OUTPUT), [test.case], steps)
        outcomes[test] = run.by_index[0]
        test.footprints.setdefault("seconds", monotonic() - start)
        test.footprints.setdefault("steps", run.steps)
    return outcomes


def _why_failed(test: FoundTest | None, outcome: Outcome) -> str:
    """Say in one line why an outcome is a failure, or return "" if it is none."""
    if isinstance(outcome, CallError):
        return "it prints too much" if outcome.has_returned else outcome.describe()
    [seen] = outcome
    if "raised" in seen:
        error = Raised(*seen["raised"])
        return f"{error.types[0]}: {error.message}"
    if test and test.case.way is Way.PROGRAM:
        return why_output_differs(test.expected, seen["dialogue"])
    if test and test.case.way is Way.SHELL:
        return _why_command_failed(test, outcome)
    if "test" not in seen:
        return ""
    assertion, expected, got, message, name, text, *_ = TestFailure(*seen["test"])
    if name:
        return CallError("exception", name, text).describe()
    values = f"expected {expected}, got {got}." if expected is not None else ""
    hint = doctest_hint(expected, got) if test and test.source else ""
    return shortened(" ".join(f"{assertion}: {values} {message} {hint}".split()).strip(": "), 400)


def _is_skip(outcome: Outcome) -> bool:
    failure = outcome[0].get("test") if type(outcome) is list else None
    return failure is not None and TestFailure(*failure).error == SKIPPED


def _why_command_failed(test: FoundTest, outcome: Outcome) -> str:
    if isinstance(test.expected, CallError):
        return test.expected.describe()
    [seen] = outcome
    last_line = seen["standard error"].strip().rpartition("\n")[2]
    if seen["exit status"] in (126, 127) or (seen["exit status"] and modules_missed(last_line)):
        return last_line or "it cannot be started"
    found = first_differences(test.case, outcome, test.expected, Standard())
    if not found:
        return ""
    lines = zip(str(found[0].expected).split("\n"), str(found[0].got).split("\n"), strict=False)
    one, other = next((pair for pair in lines if pair[0] != pair[1]), ("", ""))
    return f"two runs differ, as in {one!r:.80} and {other!r:.80}, so no output could be asked for"


def _accept(draft: Draft, trial: _Trial) -> None:
    """Keep the tests that count, and say why others do not. Refuse a solution that fails one."""
    progress = len(trial.tests) - len(trial.failures) + bool(trial.tests)
    if absent := to_pip_install(trial.trouble, draft):
        cause = next(line for line in trial.trouble.split("\n") if to_pip_install(line, draft))
        raise RefusalError(
            f"the tests need {join_words(absent)} ({shortened(cause, 200)}). If that is a library, "
            f"install it beside stringlab: python -m pip install {' '.join(absent)}. If it is the "
            f"course's own, it must lie in {draft.root}",
            progress,
        )
    failures = {}
    for file, why in trial.load_failures.items():
        if file in trial.skipped:
            draft.leave_out([f"all of {file}"], "they skip")
        else:
            failures[f"{file or 'The test runner'} cannot be loaded"] = why
    for test, why in trial.failures.items():
        if reason := _reason_to_leave_out(draft, test, why, test in trial.skipped):
            draft.leave_out([test.name], reason)
        else:
            failures[test.label] = why
    if failures:
        named = [f"{name} ({why})" for name, why in list(failures.items())[:_MOST_EXPLAINED]]
        if others := len(failures) - len(named):
            named.append(f"and {others:,} more")
        raise RefusalError(
            f"the solution, as {draft.file} in {draft.root}, does not pass: "
            f"{'; '.join(named)}. Mend that, name a test or a file with --leave-out, or "
            "give the course's own way to run its tests with --run",
            progress,
        )
    draft.tests = [test for test in trial.tests if test not in trial.failures]
    if all(test.footprints.get("starts a process") is False for test in draft.tests):
        draft.only_named = draft.opened - trial.opened - follow_imports(draft, draft.solution)[0]
    draft.opened |= trial.opened
    if partly := [test.name for test in draft.tests if test.case.data.get("skips")]:
        draft.notes.append(f"The solution skips a part of {join_words(partly)}, so others may too.")


def _reason_to_leave_out(draft: Draft, test: FoundTest, why: str, is_skip: bool) -> str:
    """Say why a test that the solution does not pass is no test of it, or return ""."""
    if not isinstance(test.case, NamedTest):
        return ""
    name = test.name
    if "empty parameter set" in why:
        return "they have no rows"
    if is_skip:
        return "they skip"
    if name in draft.never_called:
        return "the solution never calls them, and fails them"
    is_called = len(re.findall(rf"\b{re.escape(name)}\(", draft.text(test.file))) > 1
    return "they are helpers of other tests" if is_called and "fixture" in why else ""
