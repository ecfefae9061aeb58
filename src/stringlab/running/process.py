"""A child process as the back of a Runner: start it, pass it messages, and leave nothing behind."""

import marshal
import os
import re
import string
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from importlib.machinery import SourceFileLoader
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

from .confinement import PYTHON, SCRATCH, Confinement, bubblewrap_command, require_bubblewrap
from .inside import MODULES
from .inside.protocol import FILENAME
from .limits import Limits
from .managed_process import ManagedProcess
from .outcome import CallError, Kind, LostError, Reply, read_reply
from .runner import StartBackend
from .scratch import scratch_folder, sweep

# Each module gets builtins of its own, which a learner's code cannot rebind.
# The collector waits longer than usual, since one request unpacks thousands of tuples.
_BOOTSTRAP = """\
import gc, marshal, sys
gc.set_threshold(20_000)
sys.path[:] = filter(None, sys.path)
read = sys.stdin.buffer.read
modules, settings = marshal.loads(read(int.from_bytes(read(4), 'big')))
for name, code in modules:
    module = sys.modules[name] = type(sys)(name)
    module.__package__, module.__builtins__ = name.rpartition('.')[0], dict(vars(__builtins__))
    exec(code, vars(module))
module.main(*settings)
"""
_LARGEST_WRITTEN_FILE = 16 * 2**20
_LONGEST_REPLY = 128 * 2**20
_START_SECONDS = 60
_TICK_SECONDS = 0.1
_SILENCE = 8
"""In a call's seconds: how long a child may give no sign of life, even if it uses no CPU."""
_FROZEN = 0.5
"""In a call's seconds: how much CPU time one call into C may take."""


def child_processes(confine: bool = False) -> StartBackend:
    """How to start a child, for a command that runs one file. It also sweeps up after kills."""
    if confine:
        require_bubblewrap()
    sweep()
    return partial(ChildProcess, Confinement(bubblewrap=confine))


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class ChildProcess:
    """Python boots in the background, so making one early costs the caller nothing."""

    def __init__(self, confinement: Confinement, limits: Limits) -> None:
        self._limits = limits
        self._thread: int | None = None
        """The system's id for the thread that runs the learner's code, once the child is ready."""
        self._requests: SimpleQueue[bytes] = SimpleQueue()
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        with ExitStack() as cleanup:
            self._scratch = cleanup.enter_context(scratch_folder())
            self._last_words = cleanup.enter_context(tempfile.TemporaryFile(buffering=0))
            self._last_words.write(bytes(8))
            self._child = _start(self._scratch, self._last_words, confinement, limits)
            cleanup.callback(self._requests.put, b"")
            cleanup.callback(self._child.close)
            self._requests.put(marshal.dumps((_child_code(), _settings(limits))))
            threading.Thread(target=self._exchange, daemon=True).start()
            self._cleanup = cleanup.pop_all()

    def close(self) -> None:
        self._cleanup.close()

    def keep_source(self, text: str) -> None:
        (self._scratch / FILENAME).write_text(text, "utf-8", "replace")

    def ask(self, request: bytes, is_late: Callable[[], bool]) -> Reply:
        if self._thread is None:
            self._wait_until_ready()
        self._requests.put(request)
        try:
            line = self._receive(_SILENCE * self._limits.call_seconds, is_late)
        except TimeoutError:
            raise self._loss(Kind.LATE if is_late() else Kind.STUCK) from None
        if reply := read_reply(line):
            return reply
        raise self._loss(Kind.DIED)

    def _wait_until_ready(self) -> None:
        with suppress(TimeoutError):
            if greeting := read_reply(self._receive(_START_SECONDS, lambda: False)):
                self._thread = greeting.details
        if self._thread is None:
            cause = self._read_last_words()[1].strip().rpartition("\n")[2]
            raise OSError(f"could not start Python to run the file: {cause or 'no answer'}")

    def _receive(self, most_silence: float, is_late: Callable[[], bool]) -> bytes:
        """The next reply, or b"" if the child has gone."""
        # Ticks are counted and not timed, so that a laptop's sleep is no fault of the child's.
        silence, cpu_at_start = 0.0, 0.0
        while silence < most_silence and not is_late():
            try:
                line, silence = self._lines.get(timeout=_TICK_SECONDS), 0
                if line != b"\n":
                    return line
            except Empty:
                cpu = self._cpu_seconds()
                cpu_at_start = cpu_at_start if silence else cpu
                if cpu - cpu_at_start > _FROZEN * self._limits.call_seconds:
                    break
                silence += _TICK_SECONDS
        raise TimeoutError

    def _cpu_seconds(self) -> float:
        """Only Windows needs this: elsewhere the system itself stops a child that is frozen."""
        if sys.platform == "win32" and self._thread is not None:
            from .windows_clock import cpu_seconds

            return cpu_seconds(self._thread)
        return 0

    def _loss(self, kind: Kind) -> LostError:
        index, words = self._read_last_words()
        stack = re.findall(rf'File "{re.escape(FILENAME)}", line (\d{{1,9}})', words)
        if "most recent call first" in words:  # Only the child's own clock writes its stack.
            kind = Kind.STUCK
        return LostError(index, CallError(kind, stack=tuple(map(int, stack))))

    def _read_last_words(self) -> tuple[int, str]:
        self._last_words.seek(0)
        index = int.from_bytes(self._last_words.read(8), sys.byteorder)
        return index, self._last_words.read(20_000).decode(errors="replace")

    def _exchange(self) -> None:
        """A thread moves the bytes, so a child that stops reading or writing cannot block us."""
        requests, replies = self._child.process.stdin, self._child.process.stdout
        assert requests and replies
        with suppress(OSError), replies, requests:
            while data := self._requests.get():
                requests.write(len(data).to_bytes(4, "big") + data)
                requests.flush()
                while (line := replies.readline(_LONGEST_REPLY)) == b"\n":
                    self._lines.put(line)
                self._lines.put(line)
        self._lines.put(b"")


@cache
def _child_code() -> Any:
    package = Path(__file__).parents[1]
    paths = {name: f"{package.joinpath(*name.split('.'))}.py" for name in MODULES}
    return [(f"_grader.{n}", SourceFileLoader(n, path).get_code(n)) for n, path in paths.items()]


def _settings(limits: Limits) -> Any:
    resources = {"RLIMIT_AS": limits.memory_bytes, "RLIMIT_FSIZE": _LARGEST_WRITTEN_FILE}
    seconds_per_step = limits.call_seconds / limits.call_steps
    strings = {name: value for name, value in vars(string).items() if type(value) is str}
    return seconds_per_step, _FROZEN * limits.call_seconds, resources | {"RLIMIT_CORE": 0}, strings


def _start(
    scratch: Path, stderr: IO[bytes], confinement: Confinement, limits: Limits
) -> ManagedProcess:
    # -S: nothing installed is visible, so the verdict is the same on every machine.
    command, home, user = [PYTHON, "-S", "-B", "-c", _BOOTSTRAP], str(scratch), confinement.user
    if confinement.bubblewrap:
        command, home = bubblewrap_command(scratch, confinement.hidden) + command, SCRATCH
    if user is not None:
        os.chown(scratch, user, user)
    needed = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME")
    environment = {name: os.environ[name] for name in needed if name in os.environ}
    environment |= dict.fromkeys(("HOME", "TMPDIR", "TEMP"), home)
    environment |= {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8:replace", "PYTHONUTF8": "1"}
    return ManagedProcess(
        command,
        limits.memory_bytes,
        stderr=stderr,
        cwd=scratch,
        env=environment,
        user=user,
        group=user,
        extra_groups=None if user is None else [],
    )
