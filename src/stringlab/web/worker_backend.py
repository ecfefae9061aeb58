"""The backend that is a browser's worker.

It has no processes or threads, so the learner's code runs in this interpreter, under the meter.
What the meter cannot stop, the page stops by ending the worker. It then runs the job again in a new
one, and says which call was lost.
"""

import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from ..running.backend import BackendLostError, StartBackend
from ..running.inside import EXECUTOR_MODULES
from ..running.inside.executor import Executor, Hooks
from ..running.inside.private import load_privately
from ..running.limits import Limits
from ..running.modules import private_modules
from ..running.outcome import CallError
from ..running.protocol import FILENAME, Request, encode_request
from ..running.replies import AnyReply, read_reply

Heartbeat = Callable[[int, int, bool], object]
"""Tells the page the running request and call, and whether it is being told of every call."""
# A message to the page is slow beside a call, so after the first few only some are sent.
_CALLS_ALWAYS_TOLD = 16
_CALLS_PER_HEARTBEAT = 128
_CHUNKS_PER_HEARTBEAT = 256
_SLOWDOWN = 3
"""How much longer than in a child process a call may take by the clock."""
_ERRORS_BY_CAUSE = {
    "silence": CallError("stuck"),
    "crash": CallError("died"),
    "memory": CallError("exception", "MemoryError"),
}
_HIDDEN_MODULES = "stringlab", "js", "pyodide", "pyodide_js"
_UNSET = object()


class Loss(NamedTuple):
    """How an earlier worker was lost, during one request of this same job."""

    call: int | None
    """None if it is not known yet: then the page is told of every call of that request."""
    cause: str


class Worker:
    """The one Executor of this interpreter, and the job that it is doing."""

    def __init__(self, heartbeat: Heartbeat) -> None:
        self._heartbeat = heartbeat
        self._losses: Mapping[int, Loss] = {}
        self._request = 0
        self._call = 0
        self._chunks = 0
        self._call_began: float | None = None
        self._seconds_per_step = 0.0
        # A sleep is paid for in steps, so there is no need to wait as well.
        hooks = Hooks(self._note_progress, lambda seconds: None, self._is_overdue)
        self._executor: Executor = load_privately(private_modules(EXECUTOR_MODULES)).Executor(hooks)

    def begin(self, losses: Mapping[int, Loss]) -> StartBackend:
        """Start a job, given its losses by request. Returns the way to start its backends."""
        self._losses = losses
        self._request = 0
        return lambda limits: WorkerBackend(self, limits)

    def serve(self, request: bytes, limits: Limits) -> str:
        """Carry out a request, unless it is known to end the worker."""
        self._request += 1
        self._seconds_per_step = _SLOWDOWN * limits.seconds_per_step
        loss = self._losses.get(self._request)
        if loss and loss.call is not None:
            raise BackendLostError(loss.call, _ERRORS_BY_CAUSE[loss.cause])
        return self._executor.serve(request)

    def _note_progress(self, call: int) -> None:
        self._call = call
        self._call_began = None
        is_due = call <= _CALLS_ALWAYS_TOLD or call % _CALLS_PER_HEARTBEAT == 0
        if is_due or self._request in self._losses:
            self._tell_page()

    def _is_overdue(self) -> bool:
        """Show the page that a long call is alive, and stop it if its steps are very slow."""
        self._chunks += 1
        if self._chunks % _CHUNKS_PER_HEARTBEAT:
            return False
        self._tell_page()
        if self._call_began is None:
            self._call_began = monotonic()
        allowed_seconds = max(self._executor.meter.allowance * self._seconds_per_step, 1)
        return monotonic() - self._call_began > allowed_seconds

    def _tell_page(self) -> None:
        is_every_call_told = self._call < _CALLS_ALWAYS_TOLD or self._request in self._losses
        self._heartbeat(self._request, self._call, is_every_call_told)


class WorkerBackend:
    """A Backend in this interpreter. What the learner rebinds holds only while their code runs."""

    def __init__(self, worker: Worker, limits: Limits) -> None:
        self._worker = worker
        self._limits = limits
        self._watched_modules = {"builtins", "sys", "time"}
        self._rebound: dict[str, dict[str, object]] = {}
        """What the learner's code has set in each module."""

    def keep_source(self, text: str) -> None:
        """Put the learner's file where its own code can open it."""
        Path(FILENAME).write_text(text, "utf-8", "replace")
        self._watched_modules |= set(re.findall(r"\w+", text)) & sys.stdlib_module_names

    def ask(
        self, request: Request, reply_type: type[AnyReply], is_late: Callable[[], bool]
    ) -> AnyReply:
        """Carry out a request here and now. Raises BackendLostError if it ended a worker before."""
        data = encode_request(request)
        with self._learners_modules():
            line = self._worker.serve(data, self._limits)
        reply = read_reply(line, reply_type)
        if reply is None:
            raise BackendLostError(0, CallError("died"))
        return reply

    def close(self) -> None:
        """Forget what the learner's code has rebound."""
        self._rebound.clear()

    @contextmanager
    def _learners_modules(self) -> Iterator[None]:
        """Put the modules into the state that the learner's code left, and then back into ours."""
        modules = sys.modules
        recursion_limit = sys.getrecursionlimit()
        hidden = {name: modules.get(name) for name in _HIDDEN_MODULES}
        namespaces = {name: vars(modules[name]) for name in self._watched_modules & modules.keys()}
        ours = {name: namespace.copy() for name, namespace in namespaces.items()}
        # Importing a module whose entry is None fails.
        modules.update(dict.fromkeys(_HIDDEN_MODULES))  # type: ignore[arg-type]
        for name, namespace in namespaces.items():
            namespace.update(self._rebound.get(name, {}))
        try:
            yield
        finally:
            # No builtin can be trusted until this loop is through.
            for name, namespace in namespaces.items():
                original = ours[name]
                self._rebound[name] = {
                    key: value
                    for key, value in namespace.items()
                    if original.get(key, _UNSET) is not value
                }
                namespace.update(original)
                for added in namespace.keys() - original.keys():
                    del namespace[added]
            modules.update(hidden)  # type: ignore[arg-type]
            sys.setrecursionlimit(recursion_limit)
