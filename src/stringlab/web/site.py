"""Put a site together: the built parts, and one assignment."""

import html
import io
import json
import re
import shutil
import sys
import zipfile
from pathlib import Path

from .._support.errors import InputError
from .._support.files import make_folder, write_whole
from .._support.plain import shown_call
from ..assignment import Assignment
from ..assignment.cases import dump_cases
from ..assignment.loading import Source
from ..assignment.packs import pack
from ..assignment.starter import starter
from ..assignment.statement import hand_marked_statement, overview, problem_statement
from .toolchain import PAGE, digest

INDEX = "index.html"
SERVICE_WORKER = "service-worker.js"
_MARK = '<meta name="generator" content="stringlab web 1">'
"""Near the top of an index, it shows that the site is ours to replace."""
_OWN_FOLDER = re.compile(r"(page|python|homework)-[0-9a-f]{12}")
_ANSWERS = "stringlab/hw3b/", "stringlab/solutions/"
"""The packages that hold Homework 3b's model answers."""


def site_files(parts: Path, assignment: Assignment, built_in: Source | None) -> dict[str, bytes]:
    """Return every file of an assignment's site by its path, with the index last.

    `parts` is the folder from `built_parts`. Only a `built_in` assignment goes in as code; any
    other goes in as its pack.
    """
    folders = {
        "page": _files_in(parts / "page"),
        "python": _files_in(parts / "python"),
        "homework": {"grader.zip": _grader_zip(parts, assignment, built_in)},
    }
    files = {}
    folder_names = {}
    for role, contents in folders.items():
        # It is named for its contents, so that a browser never mixes two versions of a site.
        folder_names[role] = f"{role}-{digest(contents.values())}"
        for name, data in contents.items():
            files[f"{folder_names[role]}/{name}"] = data
    files["licences.txt"] = (parts / "licences.txt").read_bytes()
    index = _index(assignment, folder_names)
    files[SERVICE_WORKER] = _service_worker(parts, list(files), index)
    files[INDEX] = index
    return files


def refuse_other_site(folder: Path) -> None:
    """Raise InputError if the folder holds an index.html that stringlab did not write."""
    index = folder / INDEX
    if index.exists() and _MARK.encode() not in index.read_bytes()[:1000]:
        raise InputError(f"{index} is not from 'stringlab web': choose another --out")


def write_site(folder: Path, files: dict[str, bytes]) -> None:
    """Write a site into a folder, in place of any earlier version of it."""
    make_folder(folder)
    # The index comes last in `files`, so until then an earlier site is still whole.
    for name, data in files.items():
        make_folder((folder / name).parent)
        write_whole(folder / name, data)
    # Remove the folders of earlier versions, and nothing that the user put there.
    current = {name.partition("/")[0] for name in files}
    for path in folder.iterdir():
        if _OWN_FOLDER.fullmatch(path.name) and path.name not in current:
            shutil.rmtree(path, ignore_errors=True)


def _service_worker(parts: Path, paths: list[str], index: bytes) -> bytes:
    """Return the script that keeps the site for offline use, with the list of files to keep."""
    version = digest([index, *(path.encode() for path in paths)])
    site = json.dumps({"files": sorted(paths), "version": version})
    return f"const SITE = {site};\n".encode() + (parts / SERVICE_WORKER).read_bytes()


def _files_in(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


def _grader_zip(parts: Path, assignment: Assignment, built_in: Source | None) -> bytes:
    """Return the zip that the browser's Python unpacks: the compiled grader and the assignment."""
    compiled = parts / "compiled"
    paths = sorted(compiled.rglob("*.pyc"))
    files = {path.relative_to(compiled).as_posix(): path.read_bytes() for path in paths}
    if built_in:
        files |= {"assignment.py": built_in.data, "cases": dump_cases(assignment.cases)}
    else:
        files = {name: data for name, data in files.items() if not name.startswith(_ANSWERS)}
        files["assignment.pack"] = pack(assignment)
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, data in files.items():
            # A bare ZipInfo has a fixed date, so the same files always give the same bytes.
            zipped.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def _index(assignment: Assignment, folders: dict[str, str]) -> bytes:
    """Return index.html, with the assignment's texts filled into its {{blanks}}."""
    problems = [
        {
            "name": problem.name,
            "points": f"{problem.points:g}",
            "bonus": problem.bonus,
            "oneOf": problem.one_of,
            "statement": problem_statement(problem, assignment),
            "example": _example_call(problem.name, assignment),
        }
        for problem in assignment.problems
    ]
    site = {
        "title": assignment.title,
        "file": assignment.file,
        "python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "folders": folders,
        "starter": starter(assignment),
        "overview": overview(assignment),
        "problems": problems,
        "handMarked": [
            {
                "name": problem.name,
                "points": f"{problem.points:g}",
                "statement": hand_marked_statement(problem),
            }
            for problem in assignment.hand_marked
        ],
    }
    blanks = {
        "mark": _MARK,
        "title": html.escape(assignment.title),
        "file": html.escape(assignment.file),
        "page": folders["page"],
        # With < escaped, no statement can close the <script> that holds it.
        "site": json.dumps(site).replace("<", "\\u003c"),
    }
    template = (PAGE / INDEX).read_text("utf-8")
    for part in (PAGE / "html").glob("*.html"):
        template = template.replace("{{" + part.stem + "}}", part.read_text("utf-8").strip())
    return re.sub(r"\{\{(\w+)\}\}", lambda blank: blanks[blank[1]], template).encode()


def _example_call(name: str, assignment: Assignment) -> str:
    """Return a call to offer in "Try a call", or nothing if the problem has no such case."""
    cases = assignment.cases[name]
    calls = (cases.calls[index] for index in cases.examples or [0])
    return next((shown_call(name, case) for case in calls if type(case) is tuple), "")
