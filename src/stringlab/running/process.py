"""The backend that is a child process: it passes messages, and notices when the child is lost."""

import os
import re
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from queue import Empty, SimpleQueue
from time import monotonic
from typing import IO

from ..core.files import sweep
from .backend import AnyReply, BackendLostError, Limits, Needs, StartBackend, read_reply
from .launching import ChildPipes, Template, start_afresh, with_length
from .outcome import CallError, ErrorKind
from .protocol import (
    BLOCKED,
    FILENAME,
    PROGRESS_BYTES,
    WORKING_FOLDER,
    LoadRequest,
    ReadyReply,
    Request,
    encode_request,
)
from .sandboxes import Confinement

_LONGEST_REPLY = 128 * 2**20
_LONGEST_STDERR = 20_000
_START_SECONDS = 60
_TICK_SECONDS = 0.1
_SECONDS_BETWEEN_LOOKS = 0.3
_SILENT_CALL_TIMES = 8
"""A child may give no sign of life for this many times the limit on a call's CPU time."""
_SIGN_OF_LIFE = b"\n"
_END = b""


def child_processes(confine: bool = False) -> StartBackend:
    """Return a way to start child processes, in a sandbox if `confine` is set.

    It first removes the scratch folders that killed runs have left.
    """
    sweep()
    if not confine:
        return Launcher(Confinement())
    from .probe import with_sandbox  # Its sockets are slow to load.

    return Launcher(with_sandbox(Confinement()))


class Launcher:
    """A StartBackend. It keeps a template warm, for as long as it is itself in use."""

    def __init__(self, confinement: Confinement) -> None:
        self._confinement = confinement
        self._idle: dict[Needs, Template] = {}
        weakref.finalize(self, _close_all, self._idle)

    def __call__(self, limits: Limits, needs: Needs) -> "ChildProcess":
        """Start a child."""
        # Other systems have no fork, or none that is safe once a library such as NumPy has loaded.
        if needs == Needs() or sys.platform != "linux":
            return ChildProcess(partial(start_afresh, self._confinement, needs, limits), limits)
        return ChildProcess(partial(self._fork, needs, limits), limits)

    def _fork(
        self, needs: Needs, limits: Limits, stderr: IO[bytes], cleanup: ExitStack
    ) -> ChildPipes:
        template = self._idle.pop(needs, None) or Template(self._confinement, needs, stderr)

        def put_back() -> None:
            if needs in self._idle or not template.end_child():
                template.close()
            else:
                self._idle[needs] = template

        cleanup.callback(put_back)
        return template.fork(limits, stderr, cleanup)


def _close_all(templates: dict[Needs, Template]) -> None:
    for template in templates.values():
        template.close()


def core_count() -> int:
    """Count the cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class ChildProcess:
    """A Backend that runs the learner's code in another Python, in a scratch folder."""

    def __init__(self, start: Callable[[IO[bytes], ExitStack], ChildPipes], limits: Limits) -> None:
        """`start` is given the file for standard error, and a stack for what it must clean up."""
        self._limits = limits
        self._ready: ReadyReply | None = None
        self._next_look = monotonic() + _SECONDS_BETWEEN_LOOKS
        self._offsets: dict[str, int] = {}
        self._requests: SimpleQueue[bytes] = SimpleQueue()
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        with ExitStack() as cleanup:
            # inside/child.py says what it keeps in this file.
            self._stderr = cleanup.enter_context(tempfile.TemporaryFile(buffering=0))
            self._stderr.write(bytes(PROGRESS_BYTES))
            cleanup.callback(self._requests.put, _END)
            self._child = start(self._stderr, cleanup)
            threading.Thread(target=self._move_bytes, daemon=True).start()
            self._cleanup = cleanup.pop_all()

    def close(self) -> None:
        """End the child and all that it started, and remove its scratch folder."""
        self._cleanup.close()

    def ask(
        self, request: Request, reply_type: type[AnyReply], is_late: Callable[[], bool]
    ) -> AnyReply:
        """Send a request and return its reply. Raises BackendLostError if none comes."""
        if self._ready is None:
            self._wait_until_ready()
        if isinstance(request, LoadRequest):
            self._offsets = {
                f"/{WORKING_FOLDER}/{file}": at for file, (at, _) in request.compiled.items()
            }
        self._requests.put(encode_request(request))
        try:
            line = self._receive(_SILENT_CALL_TIMES * self._limits.call_seconds, is_late)
        except TimeoutError:
            raise self._loss("late" if is_late() else "stuck") from None
        reply = read_reply(line, reply_type)
        if reply is None:
            raise self._loss("died")
        return reply

    def _wait_until_ready(self) -> None:
        with suppress(TimeoutError):
            line = self._receive(_START_SECONDS, is_late=lambda: False)
            self._ready = read_reply(line, ReadyReply)
        if self._ready is None:
            _, stderr = self._read_stderr()
            cause = stderr.strip().rpartition("\n")[2]
            raise OSError(f"could not start Python to run the file: {cause or 'no answer'}")

    def _receive(self, most_silence: float, is_late: Callable[[], bool]) -> bytes:
        """Return the next reply, or no bytes if the child has gone. Raises TimeoutError."""
        # Ticks are counted and not timed, so that a laptop's sleep is no fault of the child's.
        silence = 0.0
        cpu_when_silence_began = 0.0
        while silence < most_silence and not is_late():
            self._watch_usage()
            try:
                line = self._lines.get(timeout=_TICK_SECONDS)
            except Empty:
                cpu = self._cpu_seconds()
                if not silence:
                    cpu_when_silence_began = cpu
                if cpu - cpu_when_silence_began > self._limits.frozen_seconds:
                    break
                silence += _TICK_SECONDS
            else:
                if line != _SIGN_OF_LIFE:
                    return line
                silence = 0
        raise TimeoutError

    def _watch_usage(self) -> None:
        if monotonic() > self._next_look:
            if excess := self._child.excess():
                raise BackendLostError(self._read_stderr()[0], CallError("died", text=excess))
            self._next_look = monotonic() + _SECONDS_BETWEEN_LOOKS

    def _cpu_seconds(self) -> float:
        """Return the child's CPU time on Windows. Elsewhere the system stops a frozen child."""
        if sys.platform == "win32" and self._ready:
            from .windows import cpu_seconds

            return cpu_seconds(self._ready.thread)
        return 0

    def _loss(self, kind: ErrorKind) -> BackendLostError:
        """Work out from what the child left behind which case was running, and at which lines."""
        index, stderr = self._read_stderr()
        if "most recent call first" in stderr:  # Only the child's own clock writes its stack.
            kind = "stuck"
        stack = []
        for path, line in re.findall(r'File "(.*)", line (\d{1,9})', stderr.replace("\\", "/")):
            offsets = [at for end, at in self._offsets.items() if path.endswith(end)]
            stack += [at + int(line) for at in ([0] if path == FILENAME else offsets[:1])]
        error = CallError(kind, stack=tuple(stack))
        if BLOCKED in stderr:
            error = error._replace(hang_kind="endless")
        return BackendLostError(index, error)

    def _read_stderr(self) -> tuple[int, str]:
        """Return the index of what the child was running, and the text that it wrote last."""
        self._stderr.seek(0)
        index = int.from_bytes(self._stderr.read(PROGRESS_BYTES), sys.byteorder)
        return index, self._stderr.read(_LONGEST_STDERR).decode(errors="replace")

    def _move_bytes(self) -> None:
        """Write each request and read its reply, in a thread, so the child cannot block us."""
        requests, replies, _, data = self._child
        with suppress(OSError), replies, requests:
            while True:
                if data:
                    requests.write(with_length(data))
                    requests.flush()
                line = _SIGN_OF_LIFE
                while line == _SIGN_OF_LIFE:
                    line = replies.readline(_LONGEST_REPLY)
                    self._lines.put(line)
                if (data := self._requests.get()) == _END:
                    break
        self._lines.put(_END)
