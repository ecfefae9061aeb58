"""The files to upload to Autolab and Gradescope. Each holds its own copy of the grader."""

import io
import json
import stat
import tarfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

from ..reports.autolab import autolab_output
from ..reports.gradescope import gradescope_results

_PACKAGE = Path(__file__).parents[1]
_OWN_FILES = Path(__file__).with_name("bundle_files")
_GRADER_SOURCES = [
    "__init__.py",
    "_[a-z]*.py",
    "solutions/*.py",
    "handout/*.py",
    "grading/**/*.py",
    *(f"reports/{name}.py" for name in ("__init__", "autolab", "gradescope", "text", "wording")),
    *(f"classroom/{name}.py" for name in ("__init__", "autograder", "pile", "roster")),
]
_NO_RESULT = "the grader did not run, so tell your instructor; it needs Python 3.10 or later"


def autolab_bundle(names: Mapping[str, str]) -> dict[str, bytes]:
    files = _grader() | {
        "names.json": json.dumps(names).encode(),
        "no-result.txt": ("\n" + autolab_output(_NO_RESULT, names)).encode(),
    }
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(f"autograder/{name}")
            member.size, member.mtime = len(data), 1_600_000_000  # tar warns of a time of 0.
            tar.addfile(member, io.BytesIO(data))
    return {"autograde.tar": archive.getvalue(), **_own("autograde-Makefile")}


def gradescope_bundle() -> dict[str, bytes]:
    scripts = _own("setup.sh", "run_autograder")
    files = scripts | _grader() | {"no-result.json": gradescope_results(_NO_RESULT).encode()}
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, so that the modes below count.
            member.external_attr = (stat.S_IFREG | (0o755 if name in scripts else 0o644)) << 16
            zipped.writestr(member, data, zipfile.ZIP_DEFLATED)
    return {"autograder.zip": archive.getvalue()}


def _own(*names: str) -> dict[str, bytes]:
    # Read as text, since a checkout on Windows may have given the scripts CRLF.
    return {name: (_OWN_FILES / name).read_text("utf-8").encode() for name in names}


def _grader() -> dict[str, bytes]:
    paths = sorted(path for pattern in _GRADER_SOURCES for path in _PACKAGE.glob(pattern))
    sources = {path.relative_to(_PACKAGE.parent).as_posix(): path.read_bytes() for path in paths}
    return _own("run.py") | sources
