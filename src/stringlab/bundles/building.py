"""Build the files to upload to Autolab and Gradescope, which hold the grader and the assignment."""

import io
import json
import stat
import subprocess
import tarfile
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

from .._support.errors import InputError
from .._support.files import package_sources
from ..assignment.loading import Source
from ..running.confinement import PYTHON
from .autograder import SETTINGS, SETTINGS_VERSION
from .files_used import files_used

_OWN_FILES = Path(__file__).with_name("files")
_FOLDER = "assignment"
_FIXED_TIME = 1_600_000_000
"""The same bundle always has the same bytes. tar would warn of a time of 0."""
_MADE_ON_UNIX = 3
"""A zip's file modes count only if it says this."""


def autolab_bundle(source: Source, names: Mapping[str, str]) -> dict[str, bytes]:
    """Return Autolab's two files by name. `names` has the course's own names for its problems."""
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name, data in _grader_files(source, names).items():
            member = tarfile.TarInfo(f"autograder/{name}")
            member.size = len(data)
            member.mtime = _FIXED_TIME
            tar.addfile(member, io.BytesIO(data))
    return {"autograde.tar": archive.getvalue(), **_own_files("autograde-Makefile")}


def gradescope_bundle(source: Source) -> dict[str, bytes]:
    """Return Gradescope's one file, by its name."""
    scripts = _own_files("setup.sh", "run_autograder")
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, data in (scripts | _grader_files(source, {})).items():
            member = zipfile.ZipInfo(name)
            member.create_system = _MADE_ON_UNIX
            mode = 0o755 if name in scripts else 0o644
            member.external_attr = (stat.S_IFREG | mode) << 16
            zipped.writestr(member, data, zipfile.ZIP_DEFLATED)
    return {"autograder.zip": archive.getvalue()}


def _own_files(*names: str) -> dict[str, bytes]:
    """Return these files from files/, by name."""
    # Read as text, since a checkout on Windows may have given the scripts CRLF.
    return {name: (_OWN_FILES / name).read_text("utf-8").encode() for name in names}


def _grader_files(source: Source, names: Mapping[str, str]) -> dict[str, bytes]:
    """Return what both bundles hold: stringlab's source, the assignment and the settings."""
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
    files |= {f"{_FOLDER}/{name}": data for name, data in files_used(source).items()}
    _require_self_contained(files, source)
    return files


def _own_name(source: Source) -> str:
    # It keeps its name, which no file beside it can have. Homework 3b has no file.
    return Path(source.name).name if source.folder else "assignment.py"


def _require_self_contained(files: dict[str, bytes], source: Source) -> None:
    """Load the assignment as a platform would: with only the standard library and these files."""
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(data)
        command = [PYTHON, "-I", "-S", "-B", "run.py", "load"]
        trial = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    if trial.returncode:
        cause = trial.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise InputError(
            f"{source.name} needs more than a platform has ({cause}). "
            "Make a pack of it with 'stringlab assignment pack', and bundle that"
        )
