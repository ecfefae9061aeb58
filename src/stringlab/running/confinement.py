"""How far the child process is kept from the machine: bubblewrap, or another user, or neither."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

# Outside any virtual environment, so that the child sees none of its packages.
PYTHON = str(Path(getattr(sys, "_base_executable", sys.executable)).resolve())
SCRATCH = "/scratch"
"""Where the scratch folder is, as seen from inside bubblewrap."""


class Confinement(NamedTuple):
    """What a child process is kept from. By default, nothing."""

    bubblewrap: bool = False
    hidden: tuple[Path, ...] = ()
    """Folders that bubblewrap hides even if they lie among Python's libraries."""
    user: int | None = None
    """The id of another user to run as."""


def bubblewrap_command(scratch: Path, hidden: tuple[Path, ...] = ()) -> list[str]:
    """Return what to put before a command, so that it sees only Python and its scratch folder."""
    libraries = _python_and_its_libraries()
    command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--die-with-parent"]
    command += ["--cap-drop", "ALL"]
    for path in libraries:
        command += ["--ro-bind-try", path, path]
    this_package = Path(__file__).parents[1]
    for folder in this_package, *hidden:
        for path in _paths_among_libraries(folder.resolve(), libraries):
            command += ["--tmpfs", path, "--remount-ro", path]
    # Some builds of Python find their libraries from where this link points.
    command += ["--dir", "/proc/self", "--symlink", PYTHON, "/proc/self/exe"]
    command += ["--dev", "/dev", "--remount-ro", "/dev", "--bind", str(scratch), SCRATCH]
    return [*command, "--chdir", SCRATCH, "--remount-ro", "/", "--"]


def _python_and_its_libraries() -> list[str]:
    system = ["/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache"]
    standard_library = str(Path(subprocess.__file__).parent)
    beside_python = [f"{sys.base_prefix}/lib", str(Path(PYTHON).parents[1] / "lib")]
    return sorted({*system, PYTHON, standard_library, *beside_python})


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
    if not shutil.which("bwrap"):
        return "bubblewrap is " + ("not installed" if sys.platform == "linux" else "only for Linux")
    python = [PYTHON, "-S", "-B", "-I", "-c", "import json, mmap"]
    command = bubblewrap_command(Path(__file__).parent) + python
    try:
        trial = subprocess.run(command, capture_output=True, text=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"bubblewrap does not start ({error})"
    if trial.returncode == 0:
        return None
    cause = trial.stderr.strip().rpartition("\n")[2] or f"exit status {trial.returncode}"
    if "RTM_NEWADDR" in cause or "uid map" in cause:
        cause += "; on Ubuntu 24.04 or later, load AppArmor's bwrap-userns-restrict profile"
    return f"bubblewrap does not work here ({cause})"


def require_bubblewrap() -> None:
    """Raise OSError, with the cause, unless bubblewrap works."""
    if why_not := why_no_bubblewrap():
        raise OSError(f"cannot confine the code, so it was not run: {why_not}")
