"""A browser's worker as the back of a Runner.

It has no processes or threads, so the learner's code runs in this interpreter, under the meter.
What the meter cannot stop, the page stops by ending the worker. It then runs the job again in a new
one, and says which call was lost.
"""

import builtins
import re
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from ..running.inside import MODULES
from ..running.inside.protocol import FILENAME
from ..running.limits import Limits
from ..running.outcome import CallError, Kind, LostError, Reply, read_reply

Beat = Callable[[int, int, bool], object]
"""Tells the page the running request and call, and whether each call is being told."""
_ALWAYS_TOLD = 16
_CALLS_PER_BEAT = 128
_CHECKPOINTS_PER_BEAT = 256
_SLOWDOWN = 3
"""How much longer than a child process a call may take by the clock."""
_MISHAPS = {
    "silence": CallError(Kind.STUCK),
    "crash": CallError(Kind.DIED),
    "memory": CallError(Kind.ERROR, "MemoryError"),
}
_UNSET = object()
_HIDDEN = "stringlab", "js", "pyodide", "pyodide_js"


class Loss(NamedTuple):
    call: int | None
    """None if it is not known yet: then every call of that request is told."""
    cause: str


class Worker:
    """The one Executor of this interpreter, and the job that it is doing."""

    def __init__(self, beat: Beat) -> None:
        self._beat = beat
        self._losses: Mapping[int, Loss] = {}
        self._request = self._call = self._checkpoints = 0
        self._timed: tuple[int, int, float] = -1, -1, 0.0
        self._seconds_per_step = 0.0
        self.learner = _private_learner()(self)
        self._checkpoint = self.learner.meter._checkpoint
        self.learner.meter._checkpoint = self._timed_checkpoint

    def begin(self, losses: Mapping[int, Loss]) -> Callable[[Limits], "WorkerBackend"]:
        """Start a job, and give the means of starting its backs."""
        self._losses, self._request = losses, 0
        return lambda limits: WorkerBackend(self, limits)

    def serve(self, request: bytes, limits: Limits) -> str:
        self._request += 1
        self._seconds_per_step = _SLOWDOWN * limits.call_seconds / limits.call_steps
        if (loss := self._losses.get(self._request)) and loss.call is not None:
            raise LostError(loss.call, _MISHAPS[loss.cause])
        reply: str = self.learner.serve(request)
        return reply

    def __setitem__(self, _: int, call: int) -> None:
        """The Executor notes here which call it is about to make."""
        self._call = call
        if call <= _ALWAYS_TOLD or not call % _CALLS_PER_BEAT or self._request in self._losses:
            self._tell()

    def _tell(self) -> None:
        is_told = self._call < _ALWAYS_TOLD or self._request in self._losses
        self._beat(self._request, self._call, is_told)

    def _timed_checkpoint(self, nothing: None) -> Any:
        self._checkpoints += 1
        if not self._checkpoints % _CHECKPOINTS_PER_BEAT:
            self._tell()
            meter, now = self.learner.meter, _clock()
            if self._timed[:2] != (self._request, self._call):
                self._timed = self._request, self._call, now
            if now - self._timed[2] > max(meter.allowance * self._seconds_per_step, 1):
                meter.stop_at = 0
        return self._checkpoint(nothing)


class WorkerBackend:
    """What the learner's code rebinds in a module is in force only while that code runs."""

    def __init__(self, worker: Worker, limits: Limits) -> None:
        self._worker, self._limits = worker, limits
        self._watched = {"builtins", "sys", "time"}
        self._theirs: dict[str, dict[str, object]] = {}

    def keep_source(self, text: str) -> None:
        Path(FILENAME).write_text(text, "utf-8", "replace")
        self._watched |= set(re.findall(r"\w+", text)) & sys.stdlib_module_names

    def ask(self, request: bytes, is_late: Callable[[], bool]) -> Reply:
        with self._learners_modules():
            line = self._worker.serve(request, self._limits)
        if reply := read_reply(line):
            return reply
        raise LostError(0, CallError(Kind.DIED))

    def close(self) -> None:
        self._theirs.clear()

    @contextmanager
    def _learners_modules(self) -> Iterator[None]:
        spaces = {name: vars(sys.modules[name]) for name in self._watched & sys.modules.keys()}
        ours = [(name, space, space.copy()) for name, space in spaces.items()]
        modules, depth = sys.modules, sys.getrecursionlimit()
        hidden = {name: modules.get(name) for name in _HIDDEN}
        modules.update(dict.fromkeys(_HIDDEN))  # type: ignore[arg-type]
        for name, space in spaces.items():
            space.update(self._theirs.get(name, {}))
        try:
            yield
        finally:
            # No builtin can be trusted until this loop is through.
            for name, space, was in ours:
                self._theirs[name] = {k: v for k, v in space.items() if was.get(k, _UNSET) is not v}
                space.update(was)
                for added in space.keys() - was.keys():
                    del space[added]
            modules.update(hidden)  # type: ignore[arg-type]
            sys.setrecursionlimit(depth)


_clock = time.monotonic


def _private_learner() -> Any:
    """The class, from copies of its modules with builtins of their own, as a child has them."""
    for name in MODULES[:-1]:
        spec = find_spec(f"stringlab.{name}")
        module = sys.modules[f"_grader.{name}"] = ModuleType(f"_grader.{name}")
        package = module.__name__.rpartition(".")[0]
        vars(module).update(__package__=package, __builtins__=dict(vars(builtins)))
        exec(spec.loader.get_code(spec.name), vars(module))  # type: ignore[union-attr]
        if "_sleep" in vars(module):
            vars(module)["_sleep"] = lambda seconds: None  # It is paid for in steps all the same.
    return module.Executor
