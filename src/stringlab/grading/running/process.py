"""Start the child process, pass it messages, and leave nothing of it behind."""

import json
import marshal
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, suppress
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import IO, Any, NamedTuple

from ..submission import FILENAME
from .confinement import PYTHON, SCRATCH, Confinement, bubblewrap_command

MEMORY_LIMIT = 512 * 2**20
_RESOURCE_LIMITS = {
    "RLIMIT_AS": MEMORY_LIMIT,
    "RLIMIT_FSIZE": 16 * 2**20,
    "RLIMIT_CORE": 0,
    "RLIMIT_CPU": 300,  # Only for a child whose parent was killed.
}
_LONGEST_REPLY = 32 * 2**20
_START_SECONDS = 60
_BOOTSTRAP = (
    "import marshal, sys; sys.path[:] = filter(None, sys.path); read = sys.stdin.buffer.read;"
    "code, limits = marshal.loads(read(int.from_bytes(read(4), 'big')));"
    "child = {'__name__': 'child'}; exec(code, child); child['main'](limits)"
)


class Reply(NamedTuple):
    results: list[Any]
    cpu_seconds: float
    done: bool


class ChildGoneError(Exception):
    """The child died, or sent what is not a reply."""


@cache
def _child_code() -> object:
    path = str(Path(__file__).with_name("child.py"))
    return SourceFileLoader("child", path).get_code("child")


class ChildProcess:
    def __init__(self, source: str, confinement: Confinement) -> None:
        with ExitStack() as cleanup:
            scratch = Path(
                cleanup.enter_context(
                    tempfile.TemporaryDirectory(prefix="stringlab-", ignore_cleanup_errors=True)
                )
            )
            (scratch / FILENAME).write_text(source, "utf-8", "replace")
            self._progress = cleanup.enter_context(tempfile.TemporaryFile(buffering=0))
            self._progress.write(bytes(8))
            self._process = _start(scratch, self._progress, confinement)
            cleanup.callback(self._kill)
            self._replies: queue.Queue[bytes] = queue.Queue()
            self._requests: queue.Queue[bytes] = queue.Queue()
            self._is_ready = False
            self._is_writing = threading.Event()
            for work in self._read_replies, self._write_requests:
                threading.Thread(target=work, daemon=True).start()
            self._put((_child_code(), _RESOURCE_LIMITS))
            self._cleanup = cleanup.pop_all()

    def close(self) -> None:
        self._cleanup.close()

    def send(self, *request: object) -> None:
        if not self._is_ready:
            self._wait_until_ready()
        self._progress.seek(0)
        self._progress.write(bytes(8))
        self._put(request)

    def receive(self, seconds: float) -> Reply | None:
        try:
            results, cpu_seconds, done = json.loads(self._replies.get(timeout=seconds))
            return Reply(list(results), float(cpu_seconds), bool(done))
        except queue.Empty:
            return None
        except (ValueError, TypeError, RecursionError) as error:
            raise ChildGoneError from error

    def running_step(self) -> int:
        self._progress.seek(0)
        return int.from_bytes(self._progress.read(8), sys.byteorder)

    def _wait_until_ready(self) -> None:
        with suppress(ChildGoneError):
            self._is_ready = self.receive(_START_SECONDS) is not None
        if not self._is_ready:
            self._progress.seek(8)
            cause = self._progress.read(4000).decode(errors="replace").strip().rpartition("\n")[2]
            raise OSError(f"could not start Python to run the file: {cause or 'no answer'}")

    def _put(self, message: object) -> None:
        data = marshal.dumps(message)  # type: ignore[arg-type]
        self._is_writing.clear()
        self._requests.put(len(data).to_bytes(4, "big") + data)
        # Let the writer begin, or it would wait for the interpreter lock while the child idles.
        self._is_writing.wait(0.01)

    # Threads move the bytes, so that a child that stops reading or writing cannot block us.
    def _write_requests(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as stream:
            while data := self._requests.get():
                self._is_writing.set()
                stream.write(data)
                stream.flush()

    def _read_replies(self) -> None:
        assert self._process.stdout
        with self._process.stdout as stream:
            while (line := stream.readline(_LONGEST_REPLY)).endswith(b"\n"):
                self._replies.put(line)
        self._replies.put(b"")

    def _kill(self) -> None:
        pid = self._process.pid
        if sys.platform == "win32":
            with suppress(OSError):
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
        elif hasattr(os, "killpg"):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        self._requests.put(b"")


def _start(scratch: Path, progress: IO[bytes], confinement: Confinement) -> subprocess.Popen[bytes]:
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
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=progress,
        cwd=scratch,
        env=environment,
        start_new_session=True,
        user=user,
        group=user,
        extra_groups=None if user is None else [],
    )
