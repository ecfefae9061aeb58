"""Keep a learner's process from files and from the network. probe.py finds a sandbox that holds."""

import json
import os
import shutil
import struct
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

# What a learner's process is kept from, and the little that it may see.
# Outside any virtual environment, so that the child sees none of its packages.
PYTHON = str(Path(getattr(sys, "_base_executable", sys.executable)).resolve())
USER_NAME = "learner"
"""What a learner's code is told that its user is called, confined or not."""

_SYSTEM_FILES = """
    /usr/lib /usr/lib64 /lib /lib64 /etc/ld.so.cache
    /usr/share/zoneinfo /usr/share/lib/zoneinfo /etc/zoneinfo /etc/localtime
    /usr/share/locale /usr/share/terminfo /etc/mime.types /etc/services /etc/protocols
    /bin /usr/bin /usr/local/bin /etc/alternatives /sbin/ldconfig /sbin/ldconfig.real
""".split()
"""The system's libraries, programs and public tables. None is about a person."""

Sandbox = Literal["bubblewrap", "Landlock", "sandbox-exec"]


class Confinement(NamedTuple):
    """What a child process is kept from. By default, nothing."""

    sandbox: Sandbox | None = None
    hidden: tuple[Path, ...] = ()
    """Folders that it must not read, even if they lie among Python's libraries."""
    user: int | None = None
    """The id of another user to run as."""
    shared: tuple[str, ...] = ()
    """Folders such as /tmp that Landlock lets it write, on a machine that serves only this job."""

    @property
    def secrets(self) -> list[Path]:
        """The hidden folders, and this package, which holds answers."""
        return [folder.resolve() for folder in (Path(__file__).parents[1], *self.hidden)]


def readable_paths(packages: Sequence[str]) -> list[str]:
    """List what a confined process may read: the system, Python, and these folders of packages."""
    own = [f"{sys.base_prefix}/lib", str(Path(PYTHON).parents[1] / "lib")]
    own.append(f"{sys.base_prefix}/share/zoneinfo")  # A Python from conda brings its own.
    standard_library = str(Path(os.__file__).parent)
    paths = {*_SYSTEM_FILES, *own, standard_library, *packages}
    if not any(Path(PYTHON).is_relative_to(Path(path).resolve()) for path in paths):
        paths.add(PYTHON)
    return sorted(path for path in paths if Path(path).exists())


# Start a process inside bubblewrap, Landlock or macOS's sandbox.
#
# In each it can read only `readable_paths`, write only its scratch folder, and reach no network.

SCRATCH = "/scratch"
"""Where the scratch folder is, as seen from inside bubblewrap."""
SHARED_MEMORY_BYTES = 64 * 2**20
_DEVICES = "/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"
_SET_SECUREBITS, _ROOT_IS_ORDINARY = 28, 0b11
_SYSTEM_CALLS = {
    # The architecture's id, and the numbers of socket, truncate, setsid and setpgid.
    "x86_64": (0xC000003E, 41, 76, 112, 109),
    "aarch64": (0xC00000B7, 198, 45, 157, 154),
}
_IO_URING_SETUP = 425
_Started = TypeVar("_Started")


def bubblewrap_command(
    confinement: Confinement, scratch: Path, readable: Sequence[str], cleanup: ExitStack
) -> tuple[list[str], list[int]]:
    """Return what to put before a command, and the open files that it must inherit."""
    program = shutil.which("bwrap")
    if not program:
        raise OSError("it is not installed")
    command = [program, "--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
    # An unbounded tmpfs could fill the memory.
    bounded = ["--size", str(SHARED_MEMORY_BYTES), "--tmpfs"]
    writable = bounded if _can_bound_a_tmpfs(program) else ["--bind", str(scratch)]
    command += [*writable, "/tmp"]  # It comes first, as Python itself may lie below /tmp.
    for path in readable:
        command += ["--ro-bind", path, path]
    for path in readable:  # /lib and /usr/lib are often the same place, so each is covered.
        for secret in _secrets_in(Path(path).resolve(), confinement):
            inner = str(path / secret.relative_to(Path(path).resolve()))
            command += ["--tmpfs", inner, "--remount-ro", inner]
    # The locks of multiprocessing live in /dev/shm.
    command += ["--proc", "/proc", "--dev", "/dev", *writable, "/dev/shm", "--remount-ro", "/dev"]
    descriptors = []
    # These take the place of files that would name other people and machines.
    for path, text in {
        "/etc/passwd": f"{USER_NAME}:x:{os.getuid()}:{os.getgid()}::{SCRATCH}:/bin/sh\n",
        "/etc/group": f"{USER_NAME}:x:{os.getgid()}:\n",
        "/etc/hosts": "127.0.0.1 localhost\n",
    }.items():
        reading, writing = os.pipe()
        cleanup.callback(os.close, reading)
        with os.fdopen(writing, "w", encoding="utf-8") as pipe:
            pipe.write(text)
        descriptors.append(reading)
        command += ["--file", str(reading), path]
    command += ["--bind", str(scratch), SCRATCH, "--chdir", SCRATCH, "--remount-ro", "/", "--"]
    return command, descriptors


def sandbox_exec_command(
    confinement: Confinement, scratch: Path, readable: Sequence[str]
) -> list[str]:
    """Return what to put before a command, on macOS. Of two rules, the later wins."""

    def under(*paths: str | Path) -> str:
        texts = (json.dumps(str(Path(path).resolve()), ensure_ascii=False) for path in paths)
        return " ".join(f"(subpath {text})" for text in texts)

    system = ["/System/Library", "/System/Volumes/Preboot", "/private/var/db/timezone"]
    # A Python from Homebrew or python.org keeps its libraries beside it.
    system += sys.base_prefix, "/opt/homebrew/Cellar", "/usr/local/Cellar", "/private/var/select"
    secrets = [each for path in readable for each in _secrets_in(Path(path).resolve(), confinement)]
    rules = [
        "(version 1) (deny default)",
        "(allow process-fork process-exec sysctl-read file-read-metadata ipc-posix-sem)",
        "(allow signal process-info* (target same-sandbox))",
        f'(allow file-read* file-map-executable (literal "/") {under(*readable, *system)})',
        *(f"(deny file-read* {under(secret)})" for secret in secrets),
        f"(allow file-read* file-write* {under(scratch, '/dev/fd', *_DEVICES)})",
    ]
    return ["/usr/bin/sandbox-exec", "-p", "\n".join(rules)]


def under_landlock(
    confinement: Confinement, scratch: Path, readable: Sequence[str], start: Callable[[], _Started]
) -> _Started:
    """Call `start` in a thread that has given up its rights. What it starts inherits the loss."""
    import ctypes  # These are slow to load, and most runs do without them.
    from concurrent.futures import ThreadPoolExecutor

    from py_landlock import AccessFs, Landlock, LandlockError

    read_file = AccessFs.READ_FILE | AccessFs.EXECUTE
    everything = AccessFs(sum(AccessFs)) & ~(AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK)

    def restrict_and_start() -> _Started:
        rules = Landlock(strict=False)  # The probe finds out whether an older kernel does enough.
        for path in (Path(each).resolve() for each in readable):
            if path.is_dir():
                rules.add_path_rule(path, access=AccessFs.READ_DIR)
            rules.add_path_rule(*_without_secrets(path, confinement), access=read_file)
        rules.add_path_rule(*_DEVICES, access=read_file | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
        rules.add_path_rule(scratch, *confinement.shared, access=everything)
        rules.apply()
        # Or root's program would get all of root's powers. Anyone else may not ask, nor need to.
        ctypes.CDLL(None).prctl(_SET_SECUREBITS, _ROOT_IS_ORDINARY, 0, 0, 0)
        return start()

    try:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(restrict_and_start).result()
    except LandlockError as error:
        raise OSError(str(error)) from None


def filter_of_system_calls() -> bytes:
    """Return a seccomp program for what Landlock leaves open. The child installs it.

    No socket can be opened. No process can leave its group, which is how all are ended.
    """
    from py_landlock import LandlockError, get_abi_version

    try:
        guards_truncating = get_abi_version() >= 3
    except LandlockError as error:
        raise OSError(str(error)) from None
    architecture, socket, truncate, setsid, setpgid = _SYSTEM_CALLS[os.uname().machine]
    load, if_equal, if_at_least, answer = 0x20, 0x15, 0x35, 0x06
    allow, do_nothing, refuse = 0x7FFF0000, 0x50000, 0x50001
    answers = {socket: refuse, _IO_URING_SETUP: refuse, setsid: do_nothing, setpgid: do_nothing}
    answers[truncate] = allow if guards_truncating else refuse
    # Each instruction is (operation, lines to skip if true, lines to skip if false, value).
    program = [(load, 0, 0, 4), (if_equal, 1, 0, architecture), (answer, 0, 0, refuse)]
    program += [(load, 0, 0, 0), (if_at_least, 0, 1, 2**30), (answer, 0, 0, refuse)]  # x32's calls.
    for number, result in answers.items():
        program += [(if_equal, 0, 1, number), (answer, 0, 0, result)]
    return b"".join(struct.pack("HBBI", *each) for each in [*program, (answer, 0, 0, allow)])


def _secrets_in(folder: Path, confinement: Confinement) -> list[Path]:
    return [each for each in confinement.secrets if folder in each.parents and each.is_dir()]


def _without_secrets(path: Path, confinement: Confinement) -> Iterator[Path]:
    """Yield a path, or if it holds a secret, all round that. Landlock's rules can only allow."""
    if not _secrets_in(path, confinement):
        yield path
        return
    for inner in path.iterdir():
        if inner not in confinement.secrets and not inner.is_symlink():
            yield from _without_secrets(inner, confinement)


@cache
def _can_bound_a_tmpfs(program: str) -> bool:
    """Return whether this bubblewrap has --size, which Ubuntu 22.04's does not."""
    return b"--size" in subprocess.run([program, "--help"], capture_output=True).stdout
