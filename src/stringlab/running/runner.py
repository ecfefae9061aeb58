"""Load a learner's file into a backend and run cases on it, starting over whenever it is lost."""

import ast
import math
import time
from collections.abc import Iterable, Mapping, Sequence
from types import CodeType
from typing import NamedTuple

from .._support.case import Case
from .backend import Backend, BackendLostError, StartBackend
from .compiling import Statement
from .inside import SUITE_MODULES
from .limits import Limits
from .modules import private_modules
from .outcome import CallError, Outcome, is_fatal
from .protocol import (
    FILENAME,
    CoverageReply,
    CoverageRequest,
    LastingReply,
    LastingRequest,
    LastingValue,
    LoadReply,
    LoadRequest,
    MutantsReply,
    MutantsRequest,
    OpenLoop,
    Request,
    RunReply,
    RunRequest,
    Target,
    TraceReply,
    TraceRequest,
)
from .replies import AnyReply
from .spans import statement_spans

_MOST_FATAL_STATEMENTS = 3


class Program(NamedTuple):
    """A learner's file, ready to run."""

    text: str
    statements: Sequence[Statement]
    open_loops: Sequence[OpenLoop] = ()
    stand_ins: Sequence[str] = ()
    """The modules to replace with ones that do nothing."""
    graded_names: Sequence[str] = ()
    whole: CodeType | None = None
    """All of the file, if it is to be run as a program."""
    file: str = FILENAME
    given_files: Mapping[str, bytes] = {}
    has_tests: bool = False
    nodes: Sequence[ast.stmt] = ()
    """The top-level statements, by which a trace knows the lines of each statement."""


class Outcomes(NamedTuple):
    """What came of running some cases."""

    by_index: dict[int, Outcome]
    """It lacks the cases that the run did not get to."""
    steps: int = 0


class Runner:
    """Runs cases on the functions of one program at a time. Use it in a `with`."""

    def __init__(self, start_backend: StartBackend, limits: Limits) -> None:
        self.limits = limits
        self.program = Program("", [])
        self.top_level_errors: dict[Statement, CallError] = {}
        self._deadline = time.monotonic() + limits.file_seconds
        self._start_backend = start_backend
        self._backend: Backend | None = start_backend(limits)
        self._functions: set[str] | None = None
        """None while the program's top level has yet to be run."""
        self._is_fresh = True
        """Whether nothing has been called since the top level ran."""

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *exception: object) -> None:
        self._close_backend()

    def use(self, program: Program) -> None:
        """Make this the program that later cases run on. Its top level runs when it is needed."""
        if self._backend and program.text != self.program.text:
            self._backend.keep_source(program.text)
        self.program = program
        self.top_level_errors = {}
        self._functions = None

    def functions(self) -> set[str]:
        """Return the names of all that can be called, running the top level if need be."""
        while self._functions is None:
            self._run_top_level()
        return self._functions

    def reset(self) -> None:
        """Have the top level run again before the next case, so that no call leaves a trace."""
        if not self._is_fresh:
            self._functions = None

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
        self.functions()
        steps = steps or self.limits.call_steps
        request = RunRequest(tuple(target), list(cases), steps, budget, each_fresh)
        try:
            reply = self._ask(request, RunReply)
        except BackendLostError as loss:
            lost_at = min(loss.index, len(cases) - 1)
            if lost_at == 0 or loss.cause.kind == "late":
                return Outcomes({lost_at: loss.cause}, steps)
            # The outcomes before the loss went with the backend, so they are worked out again.
            before = self.run(target, cases[:lost_at], steps, budget, each_fresh)
            if any(map(is_fatal, before.by_index.values())):
                return before
            return Outcomes(before.by_index | {lost_at: loss.cause}, before.steps + steps)
        self._free_memory_after(reply.outcomes[-1:])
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
        self.functions()
        steps = steps or self.limits.call_steps
        spans = [tuple(span) for span in statement_spans(self.program.nodes)]
        request = TraceRequest(tuple(target), list(earlier), case, steps, most_events, spans)
        try:
            reply = self._ask(request, TraceReply)
        except BackendLostError as loss:
            return TraceReply(loss.cause, events=[], printed="")
        self._free_memory_after([reply.outcome])
        return reply

    def lasting_values(self) -> list[LastingValue]:
        """Return what the program now keeps between calls, or nothing if the backend is lost."""
        self.functions()
        try:
            return self._ask(LastingRequest(), LastingReply).values
        except BackendLostError:
            return []

    def cover(
        self, target: Target, cases: Sequence[Case], steps: int, terms: dict[int, list[str]]
    ) -> CoverageReply:
        """Find the lines that each case runs, and the types of the `terms` on each line."""
        self.functions()
        request = CoverageRequest(tuple(target), list(cases), steps, terms)
        try:
            return self._ask(request, CoverageReply)
        except BackendLostError:
            return CoverageReply([], {})

    def run_mutants(
        self, target: Target, mutants: list[list[CodeType]], cases: Sequence[Case], most_lines: int
    ) -> MutantsReply:
        """Run a few cases on each of many mutants. One that ends the backend gets no outcomes."""
        self.functions()
        request = MutantsRequest(tuple(target), mutants, list(cases), most_lines)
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

    def _run_top_level(self) -> None:
        """Try to run the top level. A fatal statement is dropped, and another try is needed."""
        program = self.program
        request = LoadRequest(
            [statement.code for statement in program.statements],
            program.whole,
            program.file,
            dict(program.given_files),
            self.limits.call_steps,
            list(program.stand_ins),
            list(program.graded_names),
            [tuple(loop) for loop in program.open_loops],
            private_modules(SUITE_MODULES) if program.has_tests else [],
        )
        try:
            reply = self._ask(request, LoadReply)
        except BackendLostError as loss:
            if loss.cause.kind == "late" or not program.statements:
                self._functions = set()
            else:
                self._drop_statement(min(loss.index, len(program.statements) - 1), loss.cause)
            return
        self._free_memory_after(reply.errors[-1:])
        for index, error in enumerate(reply.errors[: len(program.statements)]):
            if error and error.is_fatal:
                self._drop_statement(index, error)
                return
            if error:
                self.top_level_errors[program.statements[index]] = error
        self._functions = set(reply.functions)

    def _drop_statement(self, index: int, error: CallError) -> None:
        statements = list(self.program.statements)
        self.top_level_errors[statements.pop(index)] = error
        fatal_count = sum(each.is_fatal for each in self.top_level_errors.values())
        if fatal_count >= _MOST_FATAL_STATEMENTS:
            # Each costs seconds, so from here on only what cannot hang is kept.
            statements[index:] = filter(_only_defines, statements[index:])
        self.program = self.program._replace(statements=statements)

    def _ask(self, request: Request, reply_type: type[AnyReply]) -> AnyReply:
        if self._is_late():
            raise BackendLostError(0, CallError("late"))
        self._is_fresh = isinstance(request, LoadRequest)
        if self._backend is None:
            self._backend = self._start_backend(self.limits)
            self._backend.keep_source(self.program.text)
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


def _only_defines(statement: Statement) -> bool:
    """Tell whether a statement is an import, a def, or an assignment that calls nothing."""
    node = statement.node
    if isinstance(node, ast.Assign):
        return not any(isinstance(inner, ast.Call) for inner in ast.walk(node))
    return isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef)
