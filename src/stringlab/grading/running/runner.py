"""A learner's file, loaded in a child process that is replaced whenever it hangs or dies."""

import ast
import time
from collections import defaultdict
from collections.abc import Callable, Sequence

from ...handout.points import POINTS
from ..problems.problem import Args
from ..submission import Statement, Submission
from .confinement import Confinement
from .limits import Limits, StepTimer
from .outcome import Mishap, Outcome, outcome_of
from .process import ChildGoneError, ChildProcess

_TICK_SECONDS = 0.1
_MOST_FATAL_STATEMENTS = 3


class Runner:
    def __init__(self, submission: Submission, confinement: Confinement, limits: Limits) -> None:
        self.limits = limits
        self.top_level_mishaps: dict[int, Mishap] = {}
        """By the first line of the statement."""
        self._source, self._confinement = submission.text, confinement
        self._statements = list(submission.statements)
        self._deadline = time.monotonic() + limits.file_seconds
        # Python boots while the caller does other work.
        self._child: ChildProcess | None = ChildProcess(self._source, confinement)
        self._is_loaded = False
        self._timers: defaultdict[str, StepTimer] = defaultdict(
            lambda: StepTimer(limits.step_seconds)
        )

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop()

    def functions(self) -> set[str]:
        """The names of all that can be called once the top level has run."""
        return set(self._names("functions"))

    def stand_ins(self) -> list[str]:
        """The modules that the file imports and did not get."""
        return self._names("stand_ins")

    def forget(self) -> None:
        """Run the top level again before the next call, so that no earlier call leaves a trace."""
        self._is_loaded = False

    def call(
        self,
        name: str,
        calls: Sequence[Args],
        seconds: float,
        meanwhile: Callable[[], object] = lambda: None,
    ) -> list[Outcome]:
        """The outcomes of the first calls, at least one.

        It stops after `seconds`, at a fatal mishap, or once many calls have had a mishap.
        """
        self._load()
        outcomes, fatal = self._request(("call", name, list(calls), seconds), name, meanwhile)
        if fatal:
            step, mishap = fatal
            step = min(step, len(calls) - 1)
            # Results still in the dead child's hands are worked out again.
            if (lost := calls[len(outcomes) : step]) and mishap.kind != "late":
                outcomes += self.call(name, lost, seconds)
            if len(outcomes) >= step or mishap.kind == "late":
                outcomes = [*outcomes[:step], mishap]
        return outcomes[: len(calls)] or [Mishap("died")]

    def _names(self, request: str) -> list[str]:
        self._load()
        return [name for name in self._request((request,))[0] if isinstance(name, str)]

    def _load(self) -> None:
        while not self._is_loaded:
            codes = [statement.code for statement in self._statements]
            outcomes, fatal = self._request(("load", codes, list(POINTS)))
            for statement, outcome in zip(self._statements, outcomes, strict=False):
                if isinstance(outcome, Mishap):
                    self.top_level_mishaps[statement.node.lineno] = outcome
            if fatal and fatal[1].kind != "late" and self._statements:
                self._drop_statement(*fatal)
            else:
                self._is_loaded = True

    def _drop_statement(self, index: int, mishap: Mishap) -> None:
        index = min(index, len(self._statements) - 1)
        self.top_level_mishaps[self._statements.pop(index).node.lineno] = mishap
        if sum(m.is_fatal for m in self.top_level_mishaps.values()) >= _MOST_FATAL_STATEMENTS:
            self._statements[index:] = filter(_only_defines, self._statements[index:])

    def _request(
        self,
        request: tuple[object, ...],
        function: str = "",
        meanwhile: Callable[[], object] = lambda: None,
    ) -> tuple[list[Outcome], tuple[int, Mishap] | None]:
        """The outcomes that came back and, if the child was lost, at which step and how."""
        outcomes: list[Outcome] = []
        if time.monotonic() > self._deadline:
            return outcomes, (0, Mishap("late"))
        child = self._child = self._child or ChildProcess(self._source, self._confinement)
        child.send(*request)
        meanwhile()
        mishap = self._collect(child, outcomes, self._timers[function])
        if mishap is None:
            return outcomes, None
        step = child.running_step()
        self._stop()
        return outcomes, (step, mishap)

    def _collect(
        self, child: ChildProcess, outcomes: list[Outcome], timer: StepTimer
    ) -> Mishap | None:
        timer.restart()
        while time.monotonic() < self._deadline:
            try:
                reply = child.receive(_TICK_SECONDS)
            except ChildGoneError:
                return Mishap("died")
            if reply:
                outcomes += [r if type(r) is str else outcome_of(r) for r in reply.results]
                if reply.done:
                    return None
            if timer.is_stuck(child.running_step(), reply.cpu_seconds if reply else None):
                return Mishap("slow" if timer.saw_slow_step else "stuck")
        return Mishap("late")

    def _stop(self) -> None:
        if self._child:
            self._child.close()
        self._child, self._is_loaded = None, False


def _only_defines(statement: Statement) -> bool:
    node = statement.node
    if isinstance(node, ast.Assign):
        return not any(isinstance(part, ast.Call) for part in ast.walk(node))
    return isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef)
