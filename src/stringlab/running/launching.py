"""Start the Python process in which a learner's code runs: afresh, or by forking a template."""

import marshal
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from importlib.machinery import SourceFileLoader, SourcelessFileLoader
from pathlib import Path
from subprocess import Popen
from types import CodeType
from typing import IO, Any, NamedTuple

from ..core.files import scratch_folder
from . import sandboxes
from .backend import Limits, Needs
from .libraries import installed, to_install
from .protocol import kill_when_closed
from .sandboxes import PYTHON, USER_NAME, Confinement, readable_paths
from .usage import excess_of, most_tasks

_BOOTSTRAP = """\
import marshal, sys
sys.path[:] = filter(None, sys.path)
read = sys.stdin.buffer.read
modules, settings = marshal.loads(read(int.from_bytes(read(4), 'big')))
exec(modules['running.inside.private'])
import_privately('running.inside.child', modules).main(**settings)
"""
_LARGEST_WRITTEN_FILE = 50 * 2**20
"""The child itself writes the course's files, one of which may be this large."""
_ROOM_FOR_LIBRARIES = 2**30
"""Compiled libraries reserve far more addresses than they use."""
_INHERITED_VARIABLES = ("SYSTEMROOT", "COMSPEC", "LD_LIBRARY_PATH", "PYTHONHOME")
_SECONDS_TO_CLEAN_UP = 10
_LOADED_LATE_BY_PYTEST = "pdb", "_pytest.junitxml", "_pytest.unittest", "_pytest.skipping"


class ChildPipes(NamedTuple):
    """A process that is starting."""

    requests: IO[bytes]
    replies: IO[bytes]
    excess: Callable[[], str]
    """Says which of the limits in usage.py it has passed, if any."""
    first_message: bytes = b""
    """What it must be sent before it answers."""


def with_length(message: bytes) -> bytes:
    """Return a message as a child reads it: after four bytes that give its length."""
    return len(message).to_bytes(4, "big") + message


def start_afresh(
    confinement: Confinement,
    needs: Needs,
    limits: Limits,
    stderr: IO[bytes],
    cleanup: ExitStack,
    probe: str = "",
) -> ChildPipes:
    """Start a new Python in a scratch folder. `cleanup` is given what ends and removes them.

    With a `probe`, it runs that code and serves no request.
    """
    settings = _child_settings(confinement, limits, needs) | {"probe": probe}
    memory = _memory_bytes(limits, needs)
    process, excess = _start_python(confinement, needs, stderr, cleanup, memory)
    assert process.stdin and process.stdout
    return ChildPipes(process.stdin, process.stdout, excess, _first_message(needs, limits=settings))


def slow_modules(needs: Needs) -> list[str]:
    """Name the modules that are best imported before any run. Ours are relative to inside/."""
    modules = installed(needs.libraries).preloaded
    if needs.has_tests:
        modules = [*modules, ".testing.session"]
    if needs.has_tests and "pytest" in modules:
        modules += [".testing.under_pytest", *_LOADED_LATE_BY_PYTEST]
    return modules


class Template:
    """Our end of inside/template.py, which forks one child at a time. Only Linux uses it."""

    def __init__(self, confinement: Confinement, needs: Needs, stderr: IO[bytes]) -> None:
        import socket  # Most checks do without it.

        self._confinement, self._needs = confinement, needs
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with ExitStack() as cleanup, theirs:
            cleanup.enter_context(self._control)
            template = theirs.fileno(), slow_modules(needs), confinement.sandbox
            message = _first_message(needs, template=template)
            process, self._excess = _start_python(
                confinement, needs, stderr, cleanup, 0, theirs.fileno()
            )
            assert process.stdin and process.stdout
            with suppress(BrokenPipeError), process.stdout, process.stdin:
                process.stdin.write(with_length(message))
            self.close = cleanup.pop_all().close

    def fork(self, limits: Limits, stderr: IO[bytes], cleanup: ExitStack) -> ChildPipes:
        """Have a child forked. It ends with `cleanup`, or with this process."""
        import socket

        (requests_in, requests), (replies, replies_out) = os.pipe(), os.pipe()
        lifeline, our_end = os.pipe()
        cleanup.callback(os.close, our_end)
        settings = marshal.dumps(_child_settings(self._confinement, limits, self._needs))
        with suppress(OSError):  # If the template has gone, the child will not answer.
            streams = [requests_in, replies_out, stderr.fileno(), lifeline]
            socket.send_fds(self._control, [settings], streams)
        for descriptor in requests_in, replies_out, lifeline:
            os.close(descriptor)
        return ChildPipes(os.fdopen(requests, "wb"), os.fdopen(replies, "rb"), self._excess)

    def end_child(self) -> bool:
        """End the child and remove what it left. Returns whether another can be forked."""
        self._control.settimeout(_SECONDS_TO_CLEAN_UP)
        try:
            self._control.send(b".")
            return bool(self._control.recv(1))
        except OSError:
            return False


def _start_python(
    confinement: Confinement,
    needs: Needs,
    stderr: IO[bytes],
    cleanup: ExitStack,
    memory_bytes: int,
    *descriptors: int,
) -> "tuple[Popen[bytes], Callable[[], str]]":
    """Return the new process, and the function that finds its excesses."""
    # -S: nothing installed is visible, so the verdict is the same on every machine.
    command = [PYTHON, "-S", "-B", "-c", _BOOTSTRAP]
    scratch = cleanup.enter_context(scratch_folder())
    home = str(scratch)
    user = confinement.user
    if user is not None:
        os.chown(scratch, user, user)
    readable = readable_paths(installed(needs.libraries).folders) if confinement.sandbox else []
    with ExitStack() as starting:
        if confinement.sandbox == "bubblewrap":
            prefix, files = sandboxes.bubblewrap_command(confinement, scratch, readable, starting)
            command, home, descriptors = prefix + command, sandboxes.SCRATCH, (*descriptors, *files)
        elif confinement.sandbox == "sandbox-exec":
            command = sandboxes.sandbox_exec_command(confinement, scratch, readable) + command
        start = partial(
            ManagedProcess,
            command,
            memory_bytes,
            stderr=stderr,
            cwd=scratch,
            env=_environment(home),
            pass_fds=descriptors,
            user=user,
            group=user,
            extra_groups=None if user is None else [],
        )
        if confinement.sandbox == "Landlock":
            start = partial(sandboxes.under_landlock, confinement, scratch, readable, start)
        managed = start()
    cleanup.callback(managed.close)
    return managed.process, partial(excess_of, managed.process.pid, scratch)


def _first_message(needs: Needs, **settings: Any) -> bytes:
    """Return what the bootstrap reads: the child's modules, and the arguments of its `main`."""
    libraries = installed(needs.libraries)
    settings.update(
        folders=libraries.folders,
        importable=libraries.importable,
        records=libraries.records,
        commands=libraries.commands if needs.has_tests else None,
    )
    return marshal.dumps((private_modules(needs.has_tests), settings))


def _child_settings(confinement: Confinement, limits: Limits, needs: Needs) -> dict[str, Any]:
    is_landlocked = confinement.sandbox == "Landlock"
    return {
        "call_filter": sandboxes.filter_of_system_calls() if is_landlocked else b"",
        "seconds_per_step": limits.seconds_per_step,
        "frozen_seconds": limits.frozen_seconds,
        "resources": {
            "RLIMIT_AS": _memory_bytes(limits, needs),
            "RLIMIT_FSIZE": _LARGEST_WRITTEN_FILE,
            "RLIMIT_CORE": 0,
            "RLIMIT_NPROC": most_tasks(),
        },
    }


def _memory_bytes(limits: Limits, needs: Needs) -> int:
    return limits.memory_bytes + _ROOM_FOR_LIBRARIES * bool(to_install(needs.libraries))


def _environment(home: str) -> dict[str, str]:
    inherited = {name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ}
    return inherited | {
        "PATH": os.defpath if sys.platform == "win32" else "/usr/local/bin:/usr/bin:/bin",
        "HOME": home,
        "USER": USER_NAME,
        "TMPDIR": home,
        "TEMP": home,
        "MALLOC_ARENA_MAX": "1",  # Or each thread reserves 64 MB of the memory that is allowed.
        "OMP_NUM_THREADS": "1",  # Likewise for NumPy's, which would not outlive a fork either.
        "PYTHONHASHSEED": "0",  # So that a set of strings has the same order on every run.
        "PYTHONIOENCODING": "utf-8:replace",
        "PYTHONUTF8": "1",
    }


# Get the compiled code of the modules that run beside a learner's, to send to a backend.

_PACKAGE = Path(__file__).parents[1]
_FOR_EVERY_FILE = "core/*", "running/outcome.*", "running/protocol.*", "running/inside/*"
_FOR_TESTS = "running/inside/testing/*"


@cache
def private_modules(has_tests: bool) -> dict[str, CodeType]:
    """Return each module's code, by its dotted name within the package."""
    modules = {}
    for pattern in *_FOR_EVERY_FILE, *[_FOR_TESTS] * has_tests:
        for path in _PACKAGE.glob(pattern):
            if path.suffix in (".py", ".pyc") and path.stem != "__init__":
                name = ".".join(path.relative_to(_PACKAGE).with_suffix("").parts)
                # The page has only bytecode.
                loader = SourceFileLoader if path.suffix == ".py" else SourcelessFileLoader
                code = loader(name, str(path)).get_code(name)
                assert code
                modules[name] = code
    return modules


# Start a process that cannot outlive this one, even when this one is killed outright.


class ManagedProcess:
    """A process with pipes for input and output. Closing it ends all that it has started too."""

    def __init__(self, command: list[str], memory_bytes: int = 0, **options: Any) -> None:
        """Start the command, with Popen's options. Only Windows uses `memory_bytes`."""
        self._cleanup = ExitStack()
        options |= {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        if sys.platform == "win32":
            from .windows import job_for

            flags = subprocess.CREATE_NEW_PROCESS_GROUP
            self.process = subprocess.Popen(command, creationflags=flags, **options)
            self._cleanup.enter_context(job_for(self.process.pid, memory_bytes))
            return
        # Nothing is ever written to this pipe. Our end closes when we end, however we end.
        theirs, ours = os.pipe()
        self._cleanup.callback(os.close, ours)
        inherited = [theirs, *options.pop("pass_fds", ())]
        try:
            self.process: subprocess.Popen[bytes] = subprocess.Popen(
                command, start_new_session=True, pass_fds=inherited, **options
            )
            kill_when_closed(theirs, group=self.process.pid)
        except BaseException:
            self._cleanup.close()
            raise
        finally:
            os.close(theirs)

    def close(self) -> None:
        """Kill the process and its group, and wait until it has gone."""
        if hasattr(os, "killpg") and self.process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self._cleanup.close()
        self.process.kill()
        self.process.wait()
