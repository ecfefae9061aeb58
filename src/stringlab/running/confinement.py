"""How far the child process is kept from the machine: bubblewrap, or another user, or neither."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from .sandbox_advice import explain_failure, this_machine

# Outside any virtual environment, so that the child sees none of its packages.
PYTHON = str(Path(getattr(sys, "_base_executable", sys.executable)).resolve())
SCRATCH = "/scratch"
"""Where the scratch folder is, as seen from inside bubblewrap."""
USER_NAME = "learner"
"""What a learner's code is told that its user is called, confined or not."""
SHARED_MEMORY_BYTES = 64 * 2**20
_TRIAL_SECONDS = 30

_SYSTEM_FILES = """
    /usr/share/zoneinfo /usr/share/lib/zoneinfo /etc/zoneinfo /etc/localtime
    /usr/share/locale /usr/share/terminfo /etc/mime.types /etc/services /etc/protocols
    /bin/sh /sbin/ldconfig /sbin/ldconfig.real
""".split()
"""The public tables and the programs that the standard library uses. None is about a person."""
_PROGRAMS = "/bin", "/usr/bin", "/usr/local/bin", "/etc/alternatives"


class Confinement(NamedTuple):
    """What a child process is kept from. By default, nothing."""

    bubblewrap: bool = False
    hidden: tuple[Path, ...] = ()
    """Folders that bubblewrap hides even if they lie among Python's libraries."""
    user: int | None = None
    """The id of another user to run as."""


class Sandbox(NamedTuple):
    """How to start a command inside bubblewrap."""

    command: list[str]
    """What to put before the command."""
    descriptors: list[int]
    """The open files that bubblewrap must inherit."""


@contextmanager
def sandbox(
    scratch: Path,
    hidden: tuple[Path, ...] = (),
    packages: Sequence[str] = (),
    has_programs: bool = False,
) -> Iterator[Sandbox]:
    """Prepare a sandbox that sees only Python and a scratch folder. Start it inside the `with`.

    `packages` are folders to show as well. `has_programs` shows the system's programs too.
    """
    visible = {*_python_and_its_libraries(), *packages}
    if has_programs:
        visible = {*visible, *_PROGRAMS, str(Path(PYTHON).parent)} - {"/bin/sh", PYTHON}
    command = _bubblewrap_and_its_mounts(scratch, hidden, sorted(visible))
    descriptors = []
    with ExitStack() as cleanup:
        for path, text in _made_up_files().items():
            reading, writing = os.pipe()
            cleanup.callback(os.close, reading)
            with os.fdopen(writing, "w", encoding="utf-8") as pipe:
                pipe.write(text)
            descriptors.append(reading)
            command += ["--file", str(reading), path]
        yield Sandbox([*command, "--chdir", SCRATCH, "--remount-ro", "/", "--"], descriptors)


def _made_up_files() -> dict[str, str]:
    """Return stand-ins for the system's files that would name other people and machines."""
    return {
        "/etc/passwd": f"{USER_NAME}:x:{os.getuid()}:{os.getgid()}::{SCRATCH}:/bin/sh\n",
        "/etc/group": f"{USER_NAME}:x:{os.getgid()}:\n",
        "/etc/hosts": "127.0.0.1 localhost\n",
    }


def _bubblewrap_and_its_mounts(
    scratch: Path, hidden: tuple[Path, ...], libraries: list[str]
) -> list[str]:
    program = shutil.which("bwrap") or "bwrap"
    command = [program, "--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
    # An unbounded tmpfs could fill the memory.
    bounded = ["--size", str(SHARED_MEMORY_BYTES), "--tmpfs"]
    writable = bounded if _can_bound_a_tmpfs(program) else ["--bind", str(scratch)]
    command += [*writable, "/tmp"]  # It comes first, as Python itself may lie below /tmp.
    for path in libraries:
        command += ["--ro-bind-try", path, path]
    this_package = Path(__file__).parents[1]
    for folder in this_package, *hidden:
        for path in _paths_among_libraries(folder.resolve(), libraries):
            command += ["--tmpfs", path, "--remount-ro", path]
    # Some builds of Python find their libraries from where this link points.
    command += ["--dir", "/proc/self", "--symlink", PYTHON, "/proc/self/exe"]
    # /dev/stdout and its kin lead here. The child points all three at /dev/null anyway.
    for descriptor in range(3):
        command += ["--symlink", "/dev/null", f"/proc/self/fd/{descriptor}"]
    command += ["--dev", "/dev"]
    # The locks of multiprocessing live in /dev/shm.
    command += [*writable, "/dev/shm"]
    return [*command, "--remount-ro", "/dev", "--bind", str(scratch), SCRATCH]


@cache
def _can_bound_a_tmpfs(program: str) -> bool:
    """Return whether this bubblewrap has --size, which Ubuntu 22.04's does not."""
    usage = subprocess.run([program, "--help"], capture_output=True, timeout=_TRIAL_SECONDS)
    return b"--size" in usage.stdout


def _python_and_its_libraries() -> list[str]:
    system = ["/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache"]
    standard_library = str(Path(subprocess.__file__).parent)
    beside_python = [f"{sys.base_prefix}/lib", str(Path(PYTHON).parents[1] / "lib")]
    # A Python from conda brings its own time zones.
    beside_python.append(f"{sys.base_prefix}/share/zoneinfo")
    return sorted({*system, *_SYSTEM_FILES, PYTHON, standard_library, *beside_python})


def _paths_among_libraries(folder: Path, libraries: list[str]) -> list[str]:
    """Find each path at which a folder would show. /lib and /usr/lib are often the same place."""
    paths = set()
    for library in map(Path, libraries):
        real = library.resolve()
        if folder != real and folder.is_relative_to(real) and folder.is_dir():
            paths.add(str(library / folder.relative_to(real)))
    return sorted(paths)


def why_no_bubblewrap() -> str | None:
    """Say why bubblewrap cannot run Python on this machine, or return None if it can."""
    if sys.platform != "linux":
        return "bubblewrap is only for Linux"
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed (on Debian or Ubuntu: `sudo apt install bubblewrap`)"
    python = [PYTHON, "-S", "-B", "-I", "-c", "import json, mmap"]
    try:
        with sandbox(Path(__file__).parent) as (command, descriptors):
            trial = subprocess.run(
                command + python,
                pass_fds=descriptors,
                capture_output=True,
                text=True,
                timeout=_TRIAL_SECONDS,
            )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"bubblewrap does not start ({error})"
    if trial.returncode == 0:
        return None
    said = trial.stderr.strip().rpartition("\n")[2] or f"exit status {trial.returncode}"
    return f"bubblewrap does not work here ({explain_failure(said, this_machine())})"


def require_bubblewrap() -> None:
    """Raise OSError, with the cause, unless bubblewrap works."""
    if why_not := why_no_bubblewrap():
        raise OSError(f"cannot confine the code, so it was not run: {why_not}")
