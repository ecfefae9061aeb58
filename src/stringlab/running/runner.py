"""A learner's file, loaded into something that runs it, and loaded again whenever that is lost."""

import ast
import marshal
import math
import time
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, Protocol

from .._support.plain import copied
from ..assignment.cases import work_size
from ..assignment.problem import Args
from ..grading.submission import Statement
from .inside.protocol import CALL, COVER, LOAD, SCREEN, TRACE
from .limits import Limits
from .outcome import CallError, Kind, LostError, Reply

_MOST_FATAL_STATEMENTS = 3
_LEAST_ROOM = 2000


class Backend(Protocol):
    """Somewhere that a `Executor` runs: a child process, or a browser's worker."""

    def keep_source(self, text: str) -> None:
        """Put the file where its own code can open it."""

    def ask(self, request: bytes, is_late: Callable[[], bool]) -> Reply:
        """Raises LostError, after which this back is closed and not used again."""

    def close(self) -> None: ...


StartBackend = Callable[[Limits], Backend]


class Program(NamedTuple):
    text: str
    statements: Sequence[Statement]
    stood_in: Sequence[str] = ()
    """The modules to replace with stand-ins."""
    graded_names: Sequence[str] = ()


class Target(NamedTuple):
    """A function to call."""

    name: str
    longest_answer: int = 0
    """Of those expected. An answer that is far longer is not sent back whole."""

    @property
    def room(self) -> int:
        return _LEAST_ROOM + 4 * self.longest_answer


class Batch(NamedTuple):
    """Calls to make, as many as there are sizes."""

    packed_calls: bytes
    sizes: list[int]
    needed: Collection[int] = (0,)
    """A slow function has calls skipped, but not those of these indexes."""

    @staticmethod
    def of(calls: list[Args], needed: Collection[int] = (0,)) -> "Batch":
        return Batch(_packed(calls), list(map(work_size, calls)), needed)


class Runner:
    """Calls the functions of one program at a time. Use it in a `with`."""

    def __init__(self, start_back: StartBackend, limits: Limits) -> None:
        self.limits = limits
        self.top_level_mishaps: dict[Statement, CallError] = {}
        self._start_back = start_back
        self._deadline = time.monotonic() + limits.file_seconds
        self._back: Backend | None = start_back(limits)
        self.program = Program("", [])
        self._functions: set[str] | None = None
        """None until the program's top level has run."""
        self._has_been_called = False

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop()

    def use(self, program: Program) -> None:
        if self._back and program.text != self.program.text:
            self._back.keep_source(program.text)
        self.program, self._functions, self.top_level_mishaps = program, None, {}

    def give_up(self) -> None:
        """Make all further work end at once, also in another thread."""
        self._deadline = -math.inf

    def functions(self) -> set[str]:
        """The names of all that can be called once the top level has run."""
        while self._functions is None:
            self._load()
        return self._functions

    def forget(self) -> None:
        """Run the top level again before the next call, so that no earlier call leaves a trace."""
        if self._has_been_called:
            self._functions = None

    def call(self, target: Target, batch: Batch, steps: int = 0) -> Reply:
        """The outcomes of the first calls, at least one. It stops at a fatal mishap."""
        self.functions()
        calls, sizes, needed = batch
        limits = steps or self.limits.call_steps, self.limits.problem_steps, target.room
        try:
            reply = self._ask(CALL, target.name, calls, sizes, set(needed), *limits)
        except LostError as loss:
            # The results before the loss went with it, and are worked out again.
            before = sizes[: min(loss.index, len(sizes) - 1)]
            if not before or loss.mishap.kind is Kind.LATE:
                return Reply([CallError(Kind.SKIPPED)] * len(before) + [loss.mishap])
            outcomes = self.call(target, batch._replace(sizes=before), steps).outcomes
            return Reply(outcomes + [loss.mishap] * (len(outcomes) == len(before)))
        return reply._replace(outcomes=reply.outcomes[: len(sizes)] or [CallError(Kind.DIED)])

    def trace(self, target: Target, args: Args, most_events: int, steps: int = 0) -> Reply:
        """One call on a fresh top level, with the first events of its trace as details."""
        self.forget()
        steps = steps or self.limits.call_steps
        return self._ask_once(TRACE, target.name, args, steps, target.room, most_events)

    def cover(self, target: Target, calls: Sequence[Args], steps: int) -> Reply:
        """These calls, with the set of lines that each ran as details."""
        return self._ask_once(COVER, target.name, _packed(calls), steps, target.room)

    def screen(
        self, target: Target, variants: Sequence[list[str]], calls: Sequence[Args], most_lines: int
    ) -> Reply:
        """Try many variants of the program cheaply. Each is the source of statements to redefine.

        Each outcome is a variant's list of outcomes, which may be cut short or empty.
        """
        self.functions()
        request = target.name, list(variants), _packed(calls), most_lines, target.room
        try:
            reply = self._ask(SCREEN, *request)
        except LostError as loss:
            index = min(loss.index, len(variants) - 1)
            if loss.mishap.kind is Kind.LATE:
                return Reply([[] for _ in variants], details=0)
            spared = [*variants[:index], *variants[index + 1 :]]
            outcomes = self.screen(target, spared, calls, most_lines).outcomes if spared else []
            return Reply([*outcomes[:index], [], *outcomes[index:]], details=0)
        lists = [outcomes if type(outcomes) is list else [] for outcomes in reply.outcomes]
        lists += [[]] * (len(variants) - len(lists))
        return Reply(
            lists[: len(variants)], details=reply.details if type(reply.details) is int else 0
        )

    def _ask_once(self, *request: object) -> Reply:
        self.functions()
        try:
            reply = self._ask(*request)
        except LostError as loss:
            return Reply([loss.mishap], details=[])
        return reply if reply.outcomes else Reply([CallError(Kind.DIED)], details=[])

    def _load(self) -> None:
        """Run the top level. If a statement is fatal, drop it, and leave the file unloaded."""
        _, statements, stood_in, graded_names = self.program
        codes = [statement.code for statement in statements]
        try:
            reply = self._ask(LOAD, codes, self.limits.call_steps, [*stood_in], [*graded_names])
        except LostError as loss:
            if loss.mishap.kind is Kind.LATE or not statements:
                self._functions = set()
            else:
                self._drop_statement(min(loss.index, len(statements) - 1), loss.mishap)
            return
        for index, outcome in enumerate(reply.outcomes[: len(statements)]):
            if isinstance(outcome, CallError):
                if outcome.is_fatal:
                    self._drop_statement(index, outcome)
                    return
                self.top_level_mishaps[statements[index]] = outcome
        self._functions = set(map(str, reply.details if type(reply.details) is list else ()))

    def _drop_statement(self, index: int, mishap: CallError) -> None:
        statements = list(self.program.statements)
        self.top_level_mishaps[statements.pop(index)] = mishap
        if sum(m.is_fatal for m in self.top_level_mishaps.values()) >= _MOST_FATAL_STATEMENTS:
            statements[index:] = filter(_only_defines, statements[index:])
        self.program = self.program._replace(statements=statements)

    def _ask(self, *request: object) -> Reply:
        if self._is_late():
            raise LostError(0, CallError(Kind.LATE))
        self._has_been_called = request[0] != LOAD
        if self._back is None:
            self._back = self._start_back(self.limits)
            self._back.keep_source(self.program.text)
        try:
            reply = self._back.ask(marshal.dumps(request), self._is_late)  # type: ignore[arg-type]
        except LostError:
            self._stop()
            raise
        if any(
            type(last) is CallError and last.name == "MemoryError" for last in reply.outcomes[-1:]
        ):
            self._stop()  # What filled the memory may still hold it.
        return reply

    def _is_late(self) -> bool:
        return time.monotonic() > self._deadline

    def _stop(self) -> None:
        if self._back:
            self._back.close()
        self._back = self._functions = None


def _packed(calls: Sequence[Args]) -> bytes:
    """Copied first: marshal would keep a list that two calls share as one, for either to change."""
    return marshal.dumps(copied(list(calls)))


def _only_defines(statement: Statement) -> bool:
    node = statement.node
    if isinstance(node, ast.Assign):
        return not any(isinstance(part, ast.Call) for part in ast.walk(node))
    return isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef)
