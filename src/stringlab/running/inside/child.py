"""The program of a child process: an Executor behind pipes, with a clock as the last resort.

Standard error is a small file that outlives a sudden death. Its first bytes always hold the index
of what is running. A child that the clock stops writes its stack after them.
"""

import faulthandler
import mmap
import os
import signal
import sys
from _thread import allocate_lock, get_native_id, stack_size, start_new_thread
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from importlib.machinery import PathFinder
from os import _exit, lseek, write
from time import process_time, sleep
from typing import Any, NoReturn

from ...core.folders import write_files
from ..protocol import BLOCKED, PROGRESS_BYTES, WORKING_FOLDER, ReadyReply, encode_reply
from .executor import Executor, Hooks

_TICK_SECONDS = 0.1
_IDLE_SHARE = 0.02
"""A call that uses less of the CPU than this is waiting for something, not being kept waiting."""
_GRACE = 1.25
"""The process ends once a call has taken this many times the CPU time that it was allowed."""
_LATER_STACK_BYTES = 1 << 20
"""For the learner's own threads. Each one's stack counts against the memory limit."""
_WINDOWS_STACK_BYTES = 64 * 2**20
_SET_SECCOMP, _WITH_A_FILTER = 22, 2
_set_timer = getattr(signal, "setitimer", None)


class Child:
    """Serves requests in one thread, while another watches the clock."""

    def __init__(self, seconds_per_step: float, frozen_seconds: float) -> None:
        self._seconds_per_step = seconds_per_step
        self._frozen_seconds = frozen_seconds
        # We keep copies of the standard streams, and the learner's code gets ones that go nowhere.
        self._requests = os.fdopen(os.dup(0), "rb")
        self._replies = os.dup(1)
        self._stderr = os.dup(2)
        for descriptor in range(3):
            os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
        self._progress = memoryview(mmap.mmap(self._stderr, PROGRESS_BYTES)).cast("q")
        lseek(self._stderr, PROGRESS_BYTES, os.SEEK_SET)  # On Windows, mmap goes back to the start.
        folder = os.getcwd()
        hooks = Hooks(lambda: folder, self._note_progress, self._sleep, lambda: self._is_overdue)
        self._executor = Executor(
            hooks._replace(in_own_process=self._in_fork) if hasattr(os, "fork") else hooks
        )
        self._is_fork = False
        self._last_fork = 0
        self._writing = allocate_lock()
        self._request_count = 0
        self._is_busy = False
        self._is_asleep = False
        self._is_overdue = False

    def serve(self) -> NoReturn:
        """Answer requests, each of which comes after its length, until there are no more."""
        self._send(encode_reply(ReadyReply(get_native_id())))
        while size := int.from_bytes(self._requests.read(4), "big"):
            request = self._requests.read(size)
            self._request_count += 1
            self._is_busy = True
            reply = self._executor.serve(request)
            self._is_busy = False
            self._send(reply)
        _die()

    def watch_clock(self) -> NoReturn:
        """Stop a call that takes far longer than its count of steps can explain."""
        watched_call = None
        cpu_at_start = waited = 0.0
        while True:
            sleep(_TICK_SECONDS)
            self._wind_timer()
            call = (self._request_count, self._progress[0])
            if call != watched_call or not self._is_busy:
                watched_call = call
                cpu_at_start = process_time()
                waited = 0.0
            if not self._is_asleep:  # A sleep is paid for in steps.
                waited += _TICK_SECONDS
            cpu = process_time() - cpu_at_start
            allowed_steps = self._executor.meter.allowance
            allowed = max(allowed_steps * self._seconds_per_step, 2 * _TICK_SECONDS)
            is_blocked = waited > allowed and cpu < _IDLE_SHARE * waited
            # The meter is asked to stop the call first, as it can tell which loop is to blame.
            self._is_overdue = cpu > allowed
            if cpu > _GRACE * allowed or is_blocked:
                if is_blocked:
                    write(self._stderr, BLOCKED.encode())
                faulthandler.dump_traceback(self._stderr)
                _die()
            if self._is_busy and not self._is_fork:
                self._send("")  # A sign of life.

    def start_timer(self) -> None:
        """Start the timer before any call, which might not let the watching thread run at all."""
        if _set_timer:
            faulthandler.register(signal.SIGPROF, self._stderr, chain=True)
        self._wind_timer()

    def _wind_timer(self) -> None:
        """Put off the system's own alarm, which goes off if a call into C freezes all threads."""
        if _set_timer:
            allowed = self._executor.meter.allowance * self._seconds_per_step
            _set_timer(signal.ITIMER_PROF, max(self._frozen_seconds, allowed / 2))
            return
        # Windows has no timer of CPU time. The parent stops such a call, and finds its stack here.
        faulthandler.dump_traceback_later(self._frozen_seconds / 2, file=self._stderr)
        stale_bytes = lseek(self._stderr, 0, os.SEEK_CUR) - PROGRESS_BYTES
        if stale_bytes:  # The stack of a call that did return after all.
            lseek(self._stderr, PROGRESS_BYTES, os.SEEK_SET)
            write(self._stderr, b" " * stale_bytes)
            lseek(self._stderr, PROGRESS_BYTES, os.SEEK_SET)

    def _in_fork(self, work: Callable[[], object]) -> Any:
        """Do some work in a copy of this process, which keeps its own clock. If it dies, we do."""
        from _pickle import dumps, load  # Only programs need them.

        reading, writing = os.pipe()
        if not (fork := os.fork()):
            try:
                self._is_fork, process = True, os.getpid()
                self._wind_timer()
                start_new_thread(self.watch_clock, ())
                data = dumps(work())
                while data and os.getpid() == process:  # The learner's code may have forked too.
                    data = data[write(writing, data) :]
            finally:
                _exit(0)
        os.close(writing)
        self._is_asleep = True
        try:
            with open(reading, "rb") as result:
                return load(result)
        except Exception:
            _die()
        finally:
            self._is_asleep = False
            os.kill(fork, signal.SIGKILL)
            if self._last_fork:  # Its end takes a while, so it overlapped with this one's work.
                os.waitpid(self._last_fork, 0)
            self._last_fork = fork

    def _note_progress(self, index: int) -> None:
        self._progress[0] = index
        self._is_overdue = False

    def _sleep(self, seconds: float) -> None:
        self._is_asleep = True
        try:
            sleep(seconds)
        finally:
            self._is_asleep = False

    def _send(self, line: str) -> None:
        data = line.encode() + b"\n"
        with self._writing:
            try:
                while data:
                    data = data[write(self._replies, data) :]
            except OSError:  # The parent has gone.
                _die()


def _die() -> NoReturn:
    """End this process at once, and with it whatever the learner's code started."""
    if hasattr(os, "killpg") and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    _exit(1)


def _limit_resources(resources: dict[str, int]) -> None:
    try:
        import resource
    except ImportError:  # On Windows the parent sets the limit on memory.
        return
    for name, value in resources.items():
        with suppress(ValueError, OSError):  # macOS refuses a limit on memory.
            resource.setrlimit(getattr(resource, name), (value, value))


def main(
    folders: list[str],
    importable: list[str],
    records: list[str],
    commands: dict[str, tuple[str, str]] | None,
    limits: dict[str, Any] | None = None,
    template: tuple[int, list[str], str | None] | None = None,
) -> None:
    """Be a child with these `limits`, or a `template` for children. launching.py gives the rest."""
    open_libraries(folders, importable, records)

    def run_child(**limits: Any) -> None:
        if commands is not None:  # There are tests.
            prepare_for_tests(os.getcwd(), folders, commands)
        os.mkdir(WORKING_FOLDER)
        os.chdir(WORKING_FOLDER)
        _run(**limits)

    if template:
        from .template import serve

        serve(*template, run_child)
    run_child(**limits or {})


def _filter_system_calls(program: bytes) -> None:
    """Have the kernel put this process's calls, and its children's, through a seccomp program."""
    import ctypes
    import struct

    instructions = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(instructions))
    if ctypes.CDLL(None).prctl(_SET_SECCOMP, _WITH_A_FILTER, header, 0, 0):
        raise OSError("the kernel has no seccomp filters")


def _run(
    seconds_per_step: float,
    frozen_seconds: float,
    resources: dict[str, int],
    call_filter: bytes,
    probe: str = "",
) -> None:
    """Run the child until its parent has no more requests."""
    if call_filter:
        _filter_system_calls(call_filter)
    if probe:
        exec(probe, {})
        return
    child = Child(seconds_per_step, frozen_seconds)
    child.start_timer()
    in_new_thread, in_main_thread = child.watch_clock, child.serve
    if sys.platform == "win32":
        # The main thread's stack is too small there for deep recursion.
        stack_size(_WINDOWS_STACK_BYTES)
        in_new_thread, in_main_thread = child.serve, child.watch_clock
    start_new_thread(in_new_thread, ())
    stack_size(_LATER_STACK_BYTES)
    _limit_resources(resources)
    in_main_thread()


# Give the learner's process an assignment's libraries, and what tests expect of a machine.


class _OnlySome:
    """Finds modules in a folder of installed packages, as if it held only those of a list."""

    def __init__(self, folder: str, names: Collection[str]) -> None:
        self._finder = sys.path_hooks[-1](folder)
        self._names = names

    def find_spec(self, name: str, target: Any = None) -> Any:
        return self._finder.find_spec(name, target) if name in self._names else None


def open_libraries(
    folders: Sequence[str], importable: Collection[str], records: Collection[str]
) -> None:
    """Show these modules, and these records of their installing. All else stays out of sight.

    So a verdict is the same on every machine that has the assignment's libraries.
    """
    for folder in folders:
        sys.path.append(folder)
        sys.path_importer_cache[folder] = _OnlySome(folder, set(importable))
    # A library may look through the records for its plugins, and import each.
    find_records = PathFinder.find_distributions

    def find_some_records(*args: Any, **options: Any) -> Any:
        return (
            each for each in find_records(*args, **options) if vars(each)["_path"].name in records
        )

    PathFinder.find_distributions = find_some_records  # type: ignore[method-assign]


def prepare_for_tests(
    home: str, folders: Sequence[str], commands: Mapping[str, tuple[str, str]]
) -> None:
    """Let tests start `python3`, the libraries' own `commands`, and the system's programs."""
    # pytest looks for its settings in every folder above the tests, and stops at the first.
    files = {"pytest.ini": ""}
    own_programs, pythons = os.path.join(home, "bin"), os.path.dirname(sys.executable)
    os.mkdir(own_programs)
    if sys.platform == "win32":
        os.environ["PYTHONPATH"] = os.pathsep.join(folders)
    else:
        # As a virtual environment, it is spared whatever this machine's Python has installed.
        files["pyvenv.cfg"] = f"home = {pythons}\ninclude-system-site-packages = false\n"
        packages = "lib/python{}.{}/site-packages".format(*sys.version_info)
        files[f"{packages}/libraries.pth"] = "\n".join(folders)
        for name in "python", "python3":
            os.symlink(sys.executable, os.path.join(own_programs, name))
        sys.executable = os.path.join(own_programs, "python3")
    for name, (module, function) in commands.items():
        code = f"import sys, {module} as module; sys.exit(module.{function}())"
        files[f"bin/{name}"] = f"#!{sys.executable}\n{code}\n"
        if sys.platform == "win32":
            files[f"bin/{name}.bat"] = f'@python "%~dp0{name}" %*\n'
    write_files({os.path.join(home, name): text.encode() for name, text in files.items()})
    path = os.pathsep.join(
        [own_programs, pythons if sys.platform == "win32" else os.environ["PATH"]]
    )
    os.environ.update(PATH=path, PYTHONDONTWRITEBYTECODE="1")
