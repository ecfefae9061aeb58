"""How far the child process is kept from the machine: bubblewrap, or another user, or neither."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

# Outside any virtual environment, so that the child sees none of its packages.
PYTHON = str(Path(getattr(sys, "_base_executable", sys.executable)).resolve())
SCRATCH = "/scratch"


class Confinement(NamedTuple):
    bubblewrap: bool = False
    hidden: tuple[Path, ...] = ()
    """Folders that bubblewrap hides even if they lie among Python's libraries."""
    user: int | None = None


def bubblewrap_command(scratch: Path, hidden: tuple[Path, ...] = ()) -> list[str]:
    """The words to put before a command, so that it sees only Python and its scratch folder."""
    libraries = {"/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache", PYTHON}
    standard_library = Path(subprocess.__file__).parent  # sysconfig is slow to ask.
    libraries |= {f"{sys.base_prefix}/lib", str(standard_library)}
    libraries.add(str(Path(PYTHON).parents[1] / "lib"))
    command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--die-with-parent"]
    command += ["--cap-drop", "ALL"]
    for path in sorted(libraries):
        command += ["--ro-bind-try", path, path]
    places = {Path(library): Path(library).resolve() for library in libraries}
    for folder in (Path(__file__).parents[1], *hidden):
        for view in _views_of(folder.resolve(), places):
            command += ["--tmpfs", view, "--remount-ro", view]
    # Some builds of Python find their libraries from where this link points.
    command += ["--dir", "/proc/self", "--symlink", PYTHON, "/proc/self/exe"]
    command += ["--dev", "/dev", "--remount-ro", "/dev", "--bind", str(scratch), SCRATCH]
    return [*command, "--chdir", SCRATCH, "--remount-ro", "/", "--"]


def _views_of(folder: Path, places: dict[Path, Path]) -> list[str]:
    """Each path at which a folder would show: /lib and /usr/lib are often the same place."""
    return sorted(
        {
            str(library / folder.relative_to(place))
            for library, place in places.items()
            if folder != place and folder.is_relative_to(place) and folder.is_dir()
        }
    )


def why_no_bubblewrap() -> str | None:
    """None if bubblewrap can run Python on this machine."""
    if not shutil.which("bwrap"):
        return "bubblewrap is " + ("not installed" if sys.platform == "linux" else "only for Linux")
    command = [
        *bubblewrap_command(Path(__file__).parent),
        PYTHON,
        "-SB",
        "-Ic",
        "import json, mmap",
    ]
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
    if why_not := why_no_bubblewrap():
        raise OSError(f"cannot confine the code, so it was not run: {why_not}")
