"""Build the files to upload to Autolab and Gradescope, which hold the grader and the assignment."""

import io
import json
import subprocess
import sys
import tarfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..assignment.loaded import LoadedAssignment
from ..assignment.loading import Source
from ..core.errors import InputError
from ..core.files import package_sources, scratch_folder, zipped
from ..grading.suite import needs_of
from ..running.libraries import carried_files, installed, to_install
from ..running.sandboxes import PYTHON
from .autograder import CARRIED, SETTINGS, SETTINGS_VERSION

_OWN_FILES = Path(__file__).with_name("files")
_FOLDER = "assignment"
_FIXED_TIME = 1_600_000_000
"""The same bundle always has the same bytes. tar would warn of a time of 0."""
# A virtual environment, or this package's source, may lie in the assignment's folder too.
_INSTALLED = Path(sys.prefix, "lib"), Path(sys.base_prefix, "lib"), Path(__file__).parents[1]
_INSTALL = """
# The assignment's libraries. Ubuntu's own Python takes packages only with this variable set.
python3 -m pip --version || (apt-get update && apt-get install -y python3-pip)
PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install {}
"""


class Bundled(NamedTuple):
    """An assignment, with what a platform needs to load it."""

    source: Source
    assignment: LoadedAssignment
    files: dict[str, bytes]
    """The modules and files beside it that it uses, by their paths from its folder."""


def load_for_bundle(source: Source) -> Bundled:
    """Load an assignment, and watch which of the files beside it are opened."""
    if source.is_pack or not source.folder:
        return Bundled(source, source.load(), {})
    opened: list[Path] = []
    is_watching = True

    def note_open(event: str, args: tuple[Any, ...]) -> None:
        if is_watching and event == "open" and isinstance(args[0], str | Path):
            opened.append(Path(args[0]).absolute())

    sys.addaudithook(note_open)  # A hook cannot be removed, only switched off.
    try:
        assignment = source.load()
    finally:
        is_watching = False
    folder = Path(source.folder)
    used = {}
    for path in *opened, *assignment.local_modules:
        path = path.parent.resolve() / path.name
        is_installed = any(path.is_relative_to(Path(each).resolve()) for each in _INSTALLED)
        is_beside = path.is_relative_to(folder) and not is_installed
        if is_beside and path.is_file() and "__pycache__" not in path.parts:
            used[path.relative_to(folder).as_posix()] = path.read_bytes()
    return Bundled(source, assignment, used)


def autolab_bundle(bundled: Bundled, names: Mapping[str, str]) -> dict[str, bytes]:
    """Return Autolab's two files by name. `names` has the course's own names for its problems."""
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name, data in _grader_files(bundled, names).items():
            member = tarfile.TarInfo(f"autograder/{name}")
            member.size = len(data)
            member.mtime = _FIXED_TIME
            tar.addfile(member, io.BytesIO(data))
    return {"autograde.tar": archive.getvalue(), **_own_files("autograde-Makefile")}


def gradescope_bundle(bundled: Bundled) -> dict[str, bytes]:
    """Return Gradescope's one file, by its name."""
    scripts = _own_files("setup.sh", "run_autograder")
    if libraries := to_install(needs_of(bundled.assignment).libraries):
        scripts["setup.sh"] += _INSTALL.format(" ".join(libraries)).encode()
    return {"autograder.zip": zipped(scripts | _grader_files(bundled, {}), executable=scripts)}


def _own_files(*names: str) -> dict[str, bytes]:
    """Return these files from files/, by name."""
    # Read as text, since a checkout on Windows may have given the scripts CRLF.
    return {name: (_OWN_FILES / name).read_text("utf-8").encode() for name in names}


def _grader_files(bundled: Bundled, names: Mapping[str, str]) -> dict[str, bytes]:
    """Return what both bundles hold: stringlab's source, the assignment and the settings."""
    source = bundled.source
    name = "assignment.pack" if source.is_pack else f"{_FOLDER}/{_own_name(source)}"
    settings = {
        "version": SETTINGS_VERSION,
        "assignment": name,
        "seed": source.seed,
        "names": names,
    }
    files = _own_files("run.py", "no-result.txt") | package_sources(
        leave_out=("cli", "games", "web")
    )
    files |= {name: source.data, SETTINGS: json.dumps(settings).encode()}
    files |= {f"{_FOLDER}/{name}": data for name, data in bundled.files.items()}
    libraries = needs_of(bundled.assignment).libraries
    files[CARRIED] = zipped(carried_files([*libraries, "py-landlock", "charset-normalizer"]))
    _require_self_contained(files, source, installed(tuple(to_install(libraries))).folders)
    return files


def _own_name(source: Source) -> str:
    # It keeps its name, which no file beside it can have. Homework 3b has no file.
    return Path(source.name).name if source.folder else "assignment.py"


def _require_self_contained(files: dict[str, bytes], source: Source, folders: list[str]) -> None:
    """Load the assignment as a platform would: with only these files, and its libraries."""
    with scratch_folder() as folder:
        for name, data in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(data)
        command = [PYTHON, "-I", "-S", "-B", "run.py", "load", *folders]
        trial = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    if trial.returncode:
        cause = trial.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise InputError(
            f"{source.name} needs more than a platform has ({cause}). "
            "Make a pack of it with 'stringlab assignment pack', and bundle that"
        )
