"""The program of a child process: a Executor behind pipes, with a clock as the last resort.

Standard error is a small file. Its first bytes hold the index of the running step, and a child
that the clock stops writes its stack after them, so both outlive a sudden death.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import faulthandler
import mmap
import sys
from _thread import allocate_lock, get_native_id, stack_size, start_new_thread
from time import process_time, sleep

from .executor import Executor

# All that is needed of `os`, which is slow to import, is built in.
if sys.platform == "win32":
    import nt as os
else:
    import posix as os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

BEAT_SECONDS = 0.1
_IDLE_SHARE = 0.02
"""A call that uses less of the CPU than this is waiting for something, not being kept waiting."""
_WINDOWS_STACK_BYTES = 64 * 2**20
_NOWHERE = "nul" if sys.platform == "win32" else "/dev/null"
_exit, lseek, write = os._exit, os.lseek, os.write
_set_timer = getattr(_signal, "setitimer", None)


class Child:
    def __init__(self, seconds_per_step: float, frozen_seconds: float) -> None:
        self._seconds_per_step, self._frozen_seconds = seconds_per_step, frozen_seconds
        self._requests = open(os.dup(0), "rb")  # noqa: PTH123, SIM115
        self._replies, self._last_words = os.dup(1), os.dup(2)
        self._progress = memoryview(mmap.mmap(self._last_words, 8)).cast("q")
        lseek(self._last_words, 8, 0)  # On Windows, mmap has gone back to the start.
        self._learner = Executor(self._progress)
        self._writing = allocate_lock()
        self._served = 0
        self._is_busy = False
        for descriptor in range(3):
            os.dup2(os.open(_NOWHERE, os.O_RDWR), descriptor)

    def serve(self) -> NoReturn:
        self._send(f'[[],0,"",{get_native_id()}]')
        while size := int.from_bytes(self._requests.read(4), "big"):
            request = self._requests.read(size)
            self._served, self._is_busy = self._served + 1, True
            reply = self._learner.serve(request)
            self._is_busy = False
            self._send(reply)
        _die()

    def watch(self) -> NoReturn:
        """Stop a step that takes far longer than its count of steps can explain."""
        watched, cpu_at_start, waited = None, 0.0, 0.0
        while True:
            sleep(BEAT_SECONDS)
            self._wind_timer()
            step = self._served, self._progress[0]
            if step != watched or not self._is_busy:
                watched, cpu_at_start, waited = step, process_time(), 0.0
            waited += 0 if self._learner.surroundings.is_asleep else BEAT_SECONDS
            cpu = process_time() - cpu_at_start
            allowed = max(self._learner.meter.allowance * self._seconds_per_step, 2 * BEAT_SECONDS)
            if cpu > allowed or (waited > allowed and cpu < _IDLE_SHARE * waited):
                faulthandler.dump_traceback(self._last_words)
                _die()
            if self._is_busy:
                self._send("")  # A sign of life.

    def start_timer(self) -> None:
        """Before any call, which might not let the watching thread run even once."""
        if _set_timer:
            faulthandler.register(_signal.SIGPROF, self._last_words, chain=True)
        self._wind_timer()

    def _wind_timer(self) -> None:
        """A long call into C never lets the watching thread run, so the system must notice it."""
        if _set_timer:
            _set_timer(_signal.ITIMER_PROF, self._frozen_seconds)
            return
        # Windows has no timer of CPU time. The parent stops such a call, and finds its stack here.
        faulthandler.dump_traceback_later(self._frozen_seconds / 2, file=self._last_words)
        if stale := lseek(self._last_words, 0, 1) - 8:  # That call did return.
            lseek(self._last_words, 8, 0)
            write(self._last_words, b" " * stale)
            lseek(self._last_words, 8, 0)

    def _send(self, line: str) -> None:
        data = line.encode() + b"\n"
        with self._writing:
            try:
                while data:
                    data = data[write(self._replies, data) :]
            except OSError:
                _die()


def _die() -> NoReturn:
    """Take along whatever the learner's code started."""
    if hasattr(os, "killpg") and os.getpgrp() == os.getpid():
        os.killpg(0, 9)
    _exit(1)


def _set_limits(limits: dict[str, int]) -> None:
    try:
        import resource
    except ImportError:
        return
    for name, value in limits.items():
        try:  # noqa: SIM105
            resource.setrlimit(getattr(resource, name), (value, value))
        except (ValueError, OSError):
            pass


def _put_off_string(constants: dict[str, str]) -> None:
    """Most files import `string`, for its constants. Before 3.14 that is as slow as Python's boot.

    So it starts with those alone, and the rest is loaded when it is first asked for.
    """

    def from_the_rest(name: str) -> object:
        if name == "__path__":  # Every `from string import` asks for this.
            raise AttributeError(name)
        if sys.modules.get("string") is early:
            del sys.modules["string"]
        return getattr(__import__("string"), name)

    early = sys.modules["string"] = type(sys)("string")
    vars(early).update(constants, __getattr__=from_the_rest)
    vars(early)["__dir__"] = lambda: list(from_the_rest("__dict__"))  # type: ignore[call-overload]


def main(
    seconds_per_step: float, frozen_seconds: float, limits: dict[str, int], strings: dict[str, str]
) -> None:
    if sys.version_info < (3, 14):
        _put_off_string(strings)
    child = Child(seconds_per_step, frozen_seconds)
    child.start_timer()
    in_thread, here = child.watch, child.serve
    if sys.platform == "win32":
        # The main thread's stack is too small there for deep recursion.
        stack_size(_WINDOWS_STACK_BYTES)
        in_thread, here = here, in_thread
    start_new_thread(in_thread, ())
    stack_size(0)  # Each later stack would count against the memory limit.
    _set_limits(limits)
    here()
