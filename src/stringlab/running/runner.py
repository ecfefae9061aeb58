"""Load a learner's file into a backend and run cases on it, starting over whenever it is lost."""

import ast
import math
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from types import CodeType
from typing import Any, NamedTuple

from ..core.cases import TESTS, Case, SuiteTest, Way
from .backend import AnyReply, Backend, BackendLostError, Limits, Needs, StartBackend
from .compiling import Statement, statement_spans
from .outcome import CallError, Outcome, is_fatal
from .protocol import (
    CompiledMutant,
    CoverageReply,
    CoverageRequest,
    LastingReply,
    LastingRequest,
    LastingValue,
    ListReply,
    ListRequest,
    LoadReply,
    LoadRequest,
    MutantsReply,
    MutantsRequest,
    OpenLoop,
    Request,
    RunReply,
    RunRequest,
    Suite,
    SuiteReply,
    SuiteRequest,
    Target,
    TraceReply,
    TraceRequest,
)

_MOST_FATAL_STATEMENTS = 3
_LOWER_LIMIT_SHARE = 20
"""Once a problem has hung a few times, a test with the usual limit gets this fraction of it."""


class SuiteCase(NamedTuple):
    """A test or a doctest, with what its problem allows it."""

    case: SuiteTest
    problem: str = ""
    steps: int | None = None
    """None stands for the usual limit."""
    is_hidden: bool = False


class Program(NamedTuple):
    """A learner's work and the course's files, ready to run."""

    text: str = ""
    """The listing of the learner's Python files."""
    file: str = ""
    """The main one."""
    own_files: Mapping[str, bytes] = {}
    compiled: Mapping[str, tuple[int, CodeType | None]] = {}
    """For each Python file: its offset in the listing, and its code if Python can read it."""
    statements: Mapping[str, Sequence[Statement]] = {}
    """The top level of each file that we load ourselves, to call its functions."""
    nodes: Sequence[ast.stmt] = ()
    """The top-level statements, by which a trace knows the lines of each statement."""
    open_loops: Sequence[OpenLoop] = ()
    stand_ins: Sequence[str] = ()
    """The modules to replace with ones that do nothing."""
    graded_names: Sequence[str] = ()
    course_files: Mapping[str, bytes] = {}
    hidden_files: Collection[str] = ()
    """Those of the course's that are there only for hidden cases, which learners must not read."""
    needs: Needs = Needs()
    suite: Suite | None = None
    tests: Sequence[SuiteCase] = ()
    is_loaded_for_tests: bool = False
    """Whether tests get the main file as we load it, forgivingly, and not as Python imports it."""

    def load_request(self, file: str, steps: int, runs_top_level: bool = True) -> LoadRequest:
        """Return the request that lays the folder out, with `file` as the one to call."""
        statements = self.statements.get(file) if runs_top_level else None
        return LoadRequest(
            {n: data for n, data in self.course_files.items() if n not in self.hidden_files},
            dict(self.own_files),
            dict(self.compiled),
            self.text.encode(errors="replace"),
            file,
            None if statements is None else [statement.code for statement in statements],
            steps,
            list(self.stand_ins),
            list(self.graded_names),
            list(self.open_loops),
            self.suite,
        )


class SuiteRun(NamedTuple):
    """What came of one run of all the tests."""

    outcomes: dict[bytes, Outcome]
    """By the case's `key`, in the order in which the tests ran."""
    footprints: dict[bytes, dict[str, Any]]
    """What each test touched, if that was asked for. Under b"" is what loading them touched."""


class Outcomes(NamedTuple):
    """What came of running some cases."""

    by_index: dict[int, Outcome]
    """It lacks the cases that the run did not get to."""
    steps: int = 0


class Runner:
    """Runs cases on the functions of one program at a time. Use it in a `with`."""

    def __init__(self, start_backend: StartBackend, limits: Limits, needs: Needs = Needs()) -> None:  # noqa: B008
        """A backend with these `needs` starts at once, so that it is ready when a program is."""
        self.limits = limits
        self.program = Program(needs=needs)
        self.top_level_errors: dict[Statement, CallError] = {}
        self._deadline = math.inf
        """The time for a file counts from the first program."""
        self._start_backend = start_backend
        self._backend: Backend | None = start_backend(limits, needs)
        self._functions: set[str] | None = None
        """None while the program's top level has yet to be run."""
        self._loaded = "", False
        """The file that is loaded, and whether we ran its top level."""
        self._is_fresh = True
        """Whether nothing has been called since the top level ran."""
        self._has_run_tests = False
        """Tests may leave anything behind, so after them only a new backend is clean."""
        self._has_run_top_level = False
        self._suite_runs: dict[bool, SuiteRun] = {}
        self._steps_spent = 0

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *exception: object) -> None:
        self._close_backend()

    def use(self, program: Program) -> None:
        """Make this the program that later cases run on. Its top level runs when it is needed."""
        self._deadline = min(self._deadline, time.monotonic() + self.limits.file_seconds)
        if program.needs != self.program.needs or self._has_run_tests:
            self._close_backend()
        self.program = program
        self.top_level_errors = {}
        self._functions = None
        self._suite_runs = {}

    def functions(self, file: str = "") -> set[str]:
        """Name all that can be called in a file, running its top level if need be."""
        return self._load(file or self.program.file, runs_top_level=True)

    def reset(self) -> None:
        """Have the top level run again before the next case, so that no call leaves a trace."""
        if self._has_run_tests:
            self._close_backend()
        elif not self._is_fresh:
            self._functions = None

    def budget_for_shrinking(self) -> Callable[[], bool]:
        """Return a function that tells whether the runs from now on are still within that."""
        end = self._steps_spent + self.limits.problem_steps // 2
        return lambda: self._steps_spent <= end

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Run hidden cases, with their files. Nothing that the code keeps outlasts the `with`."""
        files = self.program.hidden_files
        self.program, self._functions = self.program._replace(hidden_files=()), None
        yield
        self.program = self.program._replace(hidden_files=files)
        self._close_backend()

    def suite_run(self, with_hidden: bool = True, wants_footprints: bool = False) -> SuiteRun:
        """Run all the tests once, in a clean folder and their own order, unless that is done."""
        tests = [test for test in self.program.tests if with_hidden or not test.is_hidden]
        is_whole = len(tests) == len(self.program.tests)
        if is_whole not in self._suite_runs:
            with self.hidden() if any(test.is_hidden for test in tests) else nullcontext():
                self._suite_runs[is_whole] = self._run_suite(tests, wants_footprints)
        return self._suite_runs[is_whole]

    def list_tests(self, steps: int) -> ListReply:
        """Have the suite's runner find its tests. Raises BackendLostError if that ends it."""
        self.reset()
        self._load(self.program.file, runs_top_level=False)
        self._has_run_tests = True
        return self._ask(ListRequest(steps), ListReply)

    def run(
        self,
        target: Target,
        cases: Sequence[Case],
        steps: int = 0,
        budget: float = math.inf,
        each_fresh: bool = False,
    ) -> Outcomes:
        """Run cases in order, up to a fatal error. At least one gets an outcome.

        `steps` replaces the usual limit for a call. No further case starts once all have taken the
        `budget` of steps. With `each_fresh`, the top level runs again between the cases.
        """
        self._prepare(target, cases)
        steps = steps or self.limits.call_steps
        request = RunRequest(target, list(cases), steps, budget, each_fresh)
        try:
            reply = self._ask(request, RunReply)
        except BackendLostError as loss:
            lost_at = min(loss.index, len(cases) - 1)
            self._steps_spent += steps
            if lost_at == 0 or loss.cause.kind == "late":
                return Outcomes({lost_at: loss.cause}, steps)
            # The outcomes before the loss went with the backend, so they are worked out again.
            before = self.run(target, cases[:lost_at], steps, budget, each_fresh)
            if any(map(is_fatal, before.by_index.values())):
                return before
            return Outcomes(before.by_index | {lost_at: loss.cause}, before.steps + steps)
        self._free_memory_after(reply.outcomes[-1:])
        self._steps_spent += reply.steps
        by_index = dict(enumerate(reply.outcomes[: len(cases)]))
        return Outcomes(by_index or {0: CallError("died")}, reply.steps)

    def trace(
        self,
        target: Target,
        case: Case,
        most_events: int,
        steps: int = 0,
        earlier: Sequence[Case] = (),
    ) -> TraceReply:
        """Record a case, on a fresh top level and after the `earlier` cases."""
        self.reset()
        return self.trace_next(target, case, most_events, steps, earlier)

    def trace_next(
        self,
        target: Target,
        case: Case,
        most_events: int,
        steps: int = 0,
        earlier: Sequence[Case] = (),
    ) -> TraceReply:
        """Record a case as `trace` does, but with whatever earlier calls have left behind."""
        self._prepare(target, [*earlier, case])
        steps = steps or self.limits.call_steps
        spans = statement_spans(self.program.nodes)
        request = TraceRequest(target, list(earlier), case, steps, most_events, spans)
        try:
            reply = self._ask(request, TraceReply)
        except BackendLostError as loss:
            return TraceReply(loss.cause, events=[], printed="")
        self._free_memory_after([reply.outcome])
        return reply

    def lasting_values(self, target: Target, case: Case) -> list[LastingValue]:
        """Return what the code that a case meets now keeps, or nothing if the backend is lost."""
        self._prepare(target, [case])
        try:
            return self._ask(LastingRequest(case), LastingReply).values
        except BackendLostError:
            return []

    def cover(
        self, target: Target, cases: Sequence[Case], steps: int, terms: dict[int, list[str]]
    ) -> CoverageReply:
        """Find the lines that each case runs, and the types of the `terms` on each line."""
        self._prepare(target, cases)
        request = CoverageRequest(target, list(cases), steps, terms)
        try:
            return self._ask(request, CoverageReply)
        except BackendLostError:
            return CoverageReply([], {})

    def run_mutants(
        self, target: Target, mutants: list[CompiledMutant], cases: Sequence[Case], most_lines: int
    ) -> MutantsReply:
        """Run a few cases on each of many mutants. One that ends the backend gets no outcomes."""
        self._prepare(target, cases)
        request = MutantsRequest(target, mutants, list(cases), most_lines)
        try:
            reply = self._ask(request, MutantsReply)
        except BackendLostError as loss:
            if loss.cause.kind == "late" or len(mutants) <= 1:
                return MutantsReply([[] for _ in mutants], most_lines=0)
            culprit = min(loss.index, len(mutants) - 1)
            others = mutants[:culprit] + mutants[culprit + 1 :]
            outcomes = self.run_mutants(target, others, cases, most_lines).outcomes
            outcomes.insert(culprit, [])
            return MutantsReply(outcomes, most_lines=0)
        if len(reply.outcomes) != len(mutants):  # The learner's code has meddled with the reply.
            return MutantsReply([[] for _ in mutants], most_lines=0)
        return reply

    def _prepare(self, target: Target, cases: Sequence[Case]) -> None:
        """Load what some cases need, unless a top level that will do for them is loaded."""
        if cases and all(case.way is Way.PROGRAM for case in cases):
            # Each run is a copy of this process, so it must be clean.
            if self._has_run_top_level or self._has_run_tests:
                self._close_backend()
            self._load(target.file or self.program.file, runs_top_level=False)
            return
        ways = {case.way for case in cases} if self.program.suite else set()
        if not ways or not ways <= TESTS:
            self.functions(target.file)
        elif self._functions is None or (self._is_fresh and self._loaded[1]):
            self._load(self.program.file, self.program.is_loaded_for_tests)
        self._has_run_tests |= not ways.isdisjoint(TESTS)

    def _run_suite(self, tests: list[SuiteCase], wants_footprints: bool) -> SuiteRun:
        """Run the tests. One that ends the backend is left out, and the rest are run again."""
        needed = {test.case.file for test in tests}
        suite = self.program.suite
        files = [file for file in suite.files if file in needed] if suite else []
        waiting = {test.case.key: test for test in tests}
        lost: dict[bytes, Outcome] = {}
        hangs: list[str] = []
        while waiting:
            keys, tests = list(waiting), list(waiting.values())
            cases = [test.case for test in tests]
            self.reset()
            self._prepare(Target(""), cases)
            steps = [self._steps_of(test) for test in tests]
            problems = [test.problem for test in tests]
            request = SuiteRequest(files, cases, steps, problems, hangs, wants_footprints)
            try:
                return self._suite_run_of(self._ask(request, SuiteReply), keys, lost)
            except BackendLostError as loss:
                culprits = keys  # The runner itself did not start, or time has run out.
                file_index = loss.index - len(tests) - 1
                if loss.cause.kind != "late" and loss.index < len(tests):
                    culprits = [keys[loss.index]]
                    hangs += [tests[loss.index].problem] * (loss.cause.kind == "stuck")
                elif loss.cause.kind != "late" and 0 <= file_index < len(files):
                    file, files = files[file_index], files[:file_index] + files[file_index + 1 :]
                    culprits = [key for key in keys if waiting[key].case.file == file]
                    hangs += [""] * (loss.cause.kind == "stuck")
                for key in culprits:
                    lost[key] = loss.cause
                    del waiting[key]
        return SuiteRun(lost, {})

    def _steps_of(self, test: SuiteCase) -> tuple[int, int]:
        usual = self.limits.required_steps
        return (test.steps, test.steps) if test.steps else (usual, usual // _LOWER_LIMIT_SHARE)

    def _suite_run_of(
        self, reply: SuiteReply, keys: list[bytes], lost: dict[bytes, Outcome]
    ) -> SuiteRun:
        try:
            outcomes = {keys[index]: outcome for index, outcome in reply.outcomes}
            footprints = {[*keys, b""][index]: notes for index, notes in reply.footprints.items()}
        except (TypeError, ValueError, LookupError):  # The learner's code has meddled with it.
            outcomes, footprints = {}, {}
        absent = {key: CallError("died") for key in keys if key not in outcomes}
        return SuiteRun(outcomes | absent | lost, footprints)

    def _load(self, file: str, runs_top_level: bool) -> set[str]:
        wanted = file, runs_top_level and file in self.program.statements
        if wanted != self._loaded:
            self._loaded, self._functions = wanted, None
        while self._functions is None:
            self._run_top_level()
        return self._functions

    def _run_top_level(self) -> None:
        """Try to run the top level. A fatal statement is dropped, and another try is needed."""
        file, runs_top_level = self._loaded
        statements = self.program.statements[file] if runs_top_level else ()
        self._has_run_top_level |= bool(statements)
        request = self.program.load_request(file, self.limits.call_steps, runs_top_level)
        try:
            reply = self._ask(request, LoadReply)
        except BackendLostError as loss:
            if loss.cause.kind == "late" or not statements:
                self._functions = set()
            else:
                self._drop_statement(min(loss.index, len(statements) - 1), loss.cause)
            return
        self._free_memory_after(reply.errors[-1:])
        for index, error in enumerate(reply.errors[: len(statements)]):
            if error and error.is_fatal:
                self._drop_statement(index, error)
                return
            if error:
                self.top_level_errors[statements[index]] = error
        self._functions = set(reply.functions)

    def _drop_statement(self, index: int, error: CallError) -> None:
        file, _ = self._loaded
        statements = list(self.program.statements[file])
        self.top_level_errors[statements.pop(index)] = error
        fatal_count = sum(each.is_fatal for each in self.top_level_errors.values())
        if fatal_count >= _MOST_FATAL_STATEMENTS:
            # Each costs seconds, so from here on only what cannot hang is kept.
            statements[index:] = filter(_only_defines, statements[index:])
        self.program = self.program._replace(
            statements={**self.program.statements, file: statements}
        )

    def _ask(self, request: Request, reply_type: type[AnyReply]) -> AnyReply:
        if self._is_late():
            raise BackendLostError(0, CallError("late"))
        self._is_fresh = isinstance(request, LoadRequest)
        if self._backend is None:
            self._backend = self._start_backend(self.limits, self.program.needs)
        try:
            return self._backend.ask(request, reply_type, self._is_late)
        except BackendLostError:
            self._close_backend()
            raise

    def _free_memory_after(self, outcomes: Iterable[Outcome]) -> None:
        """Start over after a MemoryError, since what filled the memory may still hold it."""
        for outcome in outcomes:
            if isinstance(outcome, CallError) and outcome.name == "MemoryError":
                self._close_backend()

    def _is_late(self) -> bool:
        return time.monotonic() > self._deadline

    def _close_backend(self) -> None:
        if self._backend:
            self._backend.close()
        self._backend = None
        self._functions = None
        self._has_run_tests = self._has_run_top_level = False


def _only_defines(statement: Statement) -> bool:
    """Tell whether a statement is an import, a def, or an assignment that calls nothing."""
    node = statement.node
    if isinstance(node, ast.Assign):
        return not any(isinstance(inner, ast.Call) for inner in ast.walk(node))
    return isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef)
