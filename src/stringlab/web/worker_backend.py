"""The backend that is a browser's worker.

It has no processes or threads, so the learner's code runs in this interpreter, under the meter.
What the meter cannot stop, the page stops by ending the worker. It then runs the job again in a new
one, and says which call was lost.
"""

from array import array
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from importlib import import_module
from time import monotonic
from typing import Literal, NamedTuple

from ..running.backend import AnyReply, BackendLostError, Limits, Needs, read_reply
from ..running.inside.executor import Executor, Hooks
from ..running.inside.private import import_privately
from ..running.launching import private_modules, slow_modules
from ..running.outcome import CallError
from ..running.protocol import (
    LoadRequest,
    Request,
    SuiteRequest,
    encode_request,
)
from .interpreter import LearnersShare
from .limitations import ALL_TESTS, TOO_DEEP, TOO_SLOW, TOP_LEVEL, Limitation
from .small_stack import DepthWatch

Heartbeat = Callable[[int, int, bool, str], object]
"""Tells the page the running request and call, whether it hears of every call, and the function."""
# A message to the page is slow beside a call, so after the first few only some are sent.
_CALLS_ALWAYS_TOLD = 16
_CALLS_PER_HEARTBEAT = 128
_CHUNKS_PER_LOOK = 8
_SECONDS_PER_HEARTBEAT = 0.2
_SLOWDOWN = 3
"""How much longer than in a child process a call may take by the clock."""


class Loss(NamedTuple):
    """How an earlier worker was lost, during one request of this same job."""

    call: int | None
    """None if it is not known yet: then the page is told of every call of that request."""
    cause: Literal["silence", "crash", "memory", "stack", "stack again"]
    lines: tuple[int, ...] = ()
    """The learner's lines that were running, innermost first, if they are known."""


class Worker:
    """The one Executor of this interpreter, and the job that it is doing."""

    def __init__(self, heartbeat: Heartbeat, needs: Needs, lacking: Collection[str]) -> None:
        self.lacking = lacking
        """The modules of the assignment's libraries that cannot be imported here."""
        self.place = array("i", [0, 0])
        """The running request and call. The worker's script reads them here if Python dies."""
        self.is_spent = False
        """Whether a learner's code may have left traces, so that this worker should be replaced."""
        self._heartbeat = heartbeat
        self._depth_watch = DepthWatch()
        self._chunks = 0
        self._last_heartbeat = 0.0
        self._call_began: float | None = None
        self._seconds_per_step = 0.0
        self._was_overdue = False
        self._function = TOP_LEVEL
        self.begin({})
        # A sleep is paid for in steps, so there is no need to wait as well.
        hooks = Hooks(
            lambda: self.folder,
            self.note_progress,
            lambda seconds: None,
            self._is_overdue,
            self._on_loaded,
        )
        self.folder = ""
        """That of the backend which is in use."""
        executor = import_privately("running.inside.executor", private_modules(has_tests=True))
        self.executor: Executor = executor.Executor(hooks)
        # During a job, a slow computer's silence over these would be taken for a learner's hang.
        for name in slow_modules(needs):
            with suppress(ImportError):  # Whoever imports it for real will get the error.
                import_module(name, executor.__package__)

    def begin(self, losses: Mapping[int, Loss]) -> None:
        """Start a job, given its losses by request."""
        self.limitations: list[Limitation] = []
        """Those that the job has met."""
        self.top_level_printed: str | None = None
        self._losses = losses
        self._overflowed: set[str] = set()
        self.place[0] = 0

    def start_backend(self, limits: Limits, needs: Needs) -> "WorkerBackend":
        """Start a backend for the job."""
        return WorkerBackend(self, limits)

    def serve(self, request: bytes, function: str, limits: Limits) -> str:
        """Have the Executor carry out a request, which runs this function of the learner's."""
        self._seconds_per_step = _SLOWDOWN * limits.seconds_per_step
        self._was_overdue = False
        with self.running(function):
            reply = self.executor.serve(request)
        overrun = self.executor.meter.overrun
        if self._was_overdue and overrun and overrun.as_error().hang_kind != "endless":
            self._met(function, CallError("stuck"), TOO_SLOW)
        return reply

    @contextmanager
    def running(self, function: str) -> Iterator[None]:
        """Count a `with` block as a request. Raises BackendLostError if it would end the worker."""
        self.place[0] += 1
        self._function = function
        loss = self._losses.get(self.place[0])
        if loss and loss.cause == "stack" and function not in self._overflowed:
            self._overflowed.add(function)
        elif loss and loss.call is not None:
            raise BackendLostError(loss.call, self._error_of(loss, function))
        watch = self._depth_watch = DepthWatch()
        with watch.watching() if function in self._overflowed else nullcontext():
            yield
        if watch.has_stopped and loss:
            raise BackendLostError(loss.call or 0, self._error_of(loss, function))

    def note_progress(self, call: int) -> None:
        """Note that a statement, a case or a mutant is about to run."""
        self.place[1] = call
        self._call_began = None
        loss = self._losses.get(self.place[0])
        if self._function in self._overflowed:
            self._depth_watch.begin_call(is_known_to_overflow=bool(loss and loss.call == call))
        if loss or call <= _CALLS_ALWAYS_TOLD or call % _CALLS_PER_HEARTBEAT == 0:
            self._tell_page()

    def seconds_in_call(self) -> float:
        """Show the page now and then that a long call is alive, and then return its age, or 0."""
        self._chunks += 1
        if self._chunks % _CHUNKS_PER_LOOK:
            return 0
        now = monotonic()
        if now - self._last_heartbeat > _SECONDS_PER_HEARTBEAT:
            self._last_heartbeat = now
            self._tell_page()
        if self._call_began is None:
            self._call_began = now
        return now - self._call_began

    def _is_overdue(self) -> bool:
        """Stop a call whose steps are very slow."""
        seconds = self.seconds_in_call()
        if seconds > 1 and seconds > self.executor.meter.allowance * self._seconds_per_step:
            self._was_overdue = True
            return True
        return False

    def _on_loaded(self, printed: str) -> None:
        if self.top_level_printed is None:
            self.top_level_printed = printed

    def _error_of(self, loss: Loss, function: str) -> CallError:
        line = loss.lines[0] if loss.lines else None
        match loss.cause:
            case "memory":
                return CallError("exception", "MemoryError", line=line, stack=loss.lines)
            case "silence":
                return self._met(function, CallError("stuck"), TOO_SLOW)
            case "crash":
                return CallError("died")
        return self._met(function, CallError("died", line=line), TOO_DEEP)

    def _met(self, function: str, error: CallError, why: str) -> CallError:
        self.limitations.append(Limitation(function, error.describe(), why))
        return error

    def _tell_page(self) -> None:
        request, call = self.place
        is_exact = call < _CALLS_ALWAYS_TOLD or request in self._losses
        self._heartbeat(request, call, is_exact, self._function)


class WorkerBackend:
    """A Backend in this interpreter."""

    def __init__(self, worker: Worker, limits: Limits) -> None:
        self._worker = worker
        self._limits = limits
        self._share = LearnersShare()

    def ask(
        self, request: Request, reply_type: type[AnyReply], is_late: Callable[[], bool]
    ) -> AnyReply:
        """Carry out a request here and now. Raises BackendLostError if it ended a worker before."""
        if isinstance(request, LoadRequest):
            self._share.expect(request.listing.decode())
        target = getattr(request, "target", None)
        function = target.function if target else TOP_LEVEL
        data = encode_request(request)
        self._worker.folder = str(self._share.folder)
        with self._share.in_use():
            line = self._worker.serve(
                data, ALL_TESTS if isinstance(request, SuiteRequest) else function, self._limits
            )
        reply = read_reply(line, reply_type)
        if reply is None:
            raise BackendLostError(0, CallError("died"))
        return reply

    def close(self) -> None:
        """Remove what the learner's code has left."""
        with self._share.in_use():
            self._worker.executor.unload()
        self._worker.is_spent |= self._share.may_leave_traces
        self._share.close()
