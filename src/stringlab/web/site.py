"""Put a site together: the built parts, and one assignment."""

import html
import io
import json
import re
import shutil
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
from ..assignment.statement import overview, problem_statement
from .toolchain import PAGE, digest

INDEX, SERVICE_WORKER = "index.html", "service-worker.js"
_MARK = '<meta name="generator" content="stringlab web 1">'
_OWN_FOLDER = re.compile(r"(page|python|homework)-[0-9a-f]{12}")


def site_files(parts: Path, assignment: Assignment, built_in: Source | None) -> dict[str, bytes]:
    """Each file by its path. Only a `built_in` assignment goes in as code; any other, as its pack.

    Folders are named for their contents, so that a browser never mixes two versions of a site.
    """
    folders = {name: _files_in(parts / name) for name in ("page", "python")}
    folders["homework"] = {"grader.zip": _grader(parts, assignment, built_in)}
    names = {name: f"{name}-{digest(files.values())}" for name, files in folders.items()}
    files = {f"{names[key]}/{name}": data for key in folders for name, data in folders[key].items()}
    files["licences.txt"] = (parts / "licences.txt").read_bytes()
    index = _index(assignment, names)
    kept = {"files": sorted(files), "version": digest([index, *map(str.encode, files)])}
    script = f"const SITE = {json.dumps(kept)};\n".encode() + (parts / SERVICE_WORKER).read_bytes()
    return files | {SERVICE_WORKER: script, INDEX: index}


def require_room_for_site(folder: Path) -> None:
    index = folder / INDEX
    if index.exists() and _MARK.encode() not in index.read_bytes()[:1000]:
        raise InputError(f"{index} is not from 'stringlab web': choose another --out")


def write_site(folder: Path, files: dict[str, bytes]) -> None:
    """The index goes in last, so that until then an earlier site is still whole."""
    make_folder(folder)
    for name, data in files.items():
        make_folder((folder / name).parent)
        write_whole(folder / name, data)
    current = {name.partition("/")[0] for name in files}
    for path in folder.iterdir():
        if _OWN_FOLDER.fullmatch(path.name) and path.name not in current:
            shutil.rmtree(path, ignore_errors=True)


def _files_in(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


def _grader(parts: Path, assignment: Assignment, built_in: Source | None) -> bytes:
    compiled = parts / "compiled"
    paths = sorted(compiled.rglob("*.pyc"))
    files = {path.relative_to(compiled).as_posix(): path.read_bytes() for path in paths}
    if built_in:
        files |= {"assignment.py": built_in.data, "cases": dump_cases(assignment.cases)}
    else:
        answers = "stringlab/hw3b/", "stringlab/solutions/"
        files = {name: data for name, data in files.items() if not name.startswith(answers)}
        files["assignment.pack"] = pack(assignment)
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, data in files.items():
            zipped.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def _index(assignment: Assignment, folders: dict[str, str]) -> bytes:
    problems = [
        {
            "name": problem.name,
            "points": f"{problem.points:g}",
            "bonus": problem.bonus,
            "oneOf": problem.one_of,
            "statement": problem_statement(problem, assignment),
            "example": shown_call(problem.name, _first_example(problem.name, assignment)),
        }
        for problem in assignment.problems
    ]
    data = {"title": assignment.title, "file": assignment.file, "folders": folders}
    site = data | {
        "starter": starter(assignment),
        "overview": overview(assignment),
        "problems": problems,
    }
    blanks = {
        "mark": _MARK,
        "title": html.escape(assignment.title),
        "file": html.escape(assignment.file),
        "page": folders["page"],
        "site": json.dumps(site).replace("<", "\\u003c"),
    }
    template = (PAGE / INDEX).read_text("utf-8")
    return re.sub(r"\{\{(\w+)\}\}", lambda blank: blanks[blank[1]], template).encode()


def _first_example(name: str, assignment: Assignment) -> tuple[object, ...]:
    cases = assignment.cases[name]
    return cases.calls[cases.examples[0] if cases.examples else 0]
