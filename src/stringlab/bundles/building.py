"""The files to upload to Autolab and Gradescope. Each holds the grader and the assignment."""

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

_OWN_FILES = Path(__file__).with_name("files")


def autolab_bundle(source: Source, names: Mapping[str, str]) -> dict[str, bytes]:
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name, data in _grader(source, names).items():
            member = tarfile.TarInfo(f"autograder/{name}")
            member.size, member.mtime = len(data), 1_600_000_000  # tar warns of a time of 0.
            tar.addfile(member, io.BytesIO(data))
    return {"autograde.tar": archive.getvalue(), **_own("autograde-Makefile")}


def gradescope_bundle(source: Source) -> dict[str, bytes]:
    scripts = _own("setup.sh", "run_autograder")
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, data in (scripts | _grader(source, {})).items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, so that the modes below count.
            member.external_attr = (stat.S_IFREG | (0o755 if name in scripts else 0o644)) << 16
            zipped.writestr(member, data, zipfile.ZIP_DEFLATED)
    return {"autograder.zip": archive.getvalue()}


def _own(*names: str) -> dict[str, bytes]:
    # Read as text, since a checkout on Windows may have given the scripts CRLF.
    return {name: (_OWN_FILES / name).read_text("utf-8").encode() for name in names}


def _grader(source: Source, names: Mapping[str, str]) -> dict[str, bytes]:
    name = "assignment.pack" if source.is_pack else "assignment.py"
    settings = {
        "version": SETTINGS_VERSION,
        "assignment": name,
        "seed": source.seed,
        "names": names,
    }
    files = _own("run.py", "no-result.txt") | package_sources(leave_out=("cli", "games", "web"))
    files |= {name: source.data, SETTINGS: json.dumps(settings).encode()}
    _try_out(files, source)
    return files


def _try_out(files: dict[str, bytes], source: Source) -> None:
    """A platform has only the standard library, and nothing that lies beside the assignment."""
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
