"""Put a site together: the built parts, and a course's assignments."""

import json
from pathlib import Path

from .._support.files import zipped
from ..assignment.cases import dump_cases
from ..grading.suite import needs_of
from ..running.libraries import carried_files
from .course import Course
from .homework import INDEX, Homework
from .pages import PageWriter
from .toolchain import digest

SERVICE_WORKER = "service-worker.js"
LICENCES = "licences.txt"
_BUILT_IN = b"from stringlab.hw3b import assignment\n"
_ANSWERS = "stringlab/hw3b/", "stringlab/solutions/"
"""The packages that hold Homework 3b's model answers."""


def site_files(parts: Path, course: Course) -> dict[str, bytes]:
    """Return every file of a site by its path, with the pages after all that they need.

    `parts` is the folder from `built_parts`.
    """
    files = {LICENCES: (parts / LICENCES).read_bytes()}
    compiled = _compiled_files(parts)
    answers = {name: data for name, data in compiled.items() if name.startswith(_ANSWERS)}
    grader = {name: data for name, data in compiled.items() if name not in answers}
    shared = {
        "page": _add_folder(files, "page", _files_in(parts / "page")),
        "python": _add_folder(files, "python", _files_in(parts / "python")),
        "grader": _add_folder(files, "grader", {"grader.zip": zipped(grader)}),
    }
    folders = {}
    for homework in course.homeworks:
        own = _add_folder(files, "homework", {"homework.zip": _homework_zip(homework, answers)})
        folders[homework.id] = {**shared, "homework": own}
        if homework.pack_name:
            files[homework.pack_name] = homework.pack
    version = _version(parts, course, list(files))
    writer = PageWriter(parts, course, version)
    pages = {
        course.page_of(homework): writer.homework_page(homework, folders[homework.id])
        for homework in course.homeworks
    }
    if course.title:
        pages[INDEX] = writer.index_page(shared)
    to_keep = json.dumps({"files": sorted(files), "pages": sorted(pages), "version": version})
    service_worker = f"const SITE = {to_keep};\n".encode() + (parts / SERVICE_WORKER).read_bytes()
    # A browser that finds a new service worker fetches the pages at once, so it comes last.
    return {**files, **pages, SERVICE_WORKER: service_worker}


def _add_folder(files: dict[str, bytes], role: str, contents: dict[str, bytes]) -> str:
    """Add a folder to a site's files, and return its name."""
    # It is named for its contents, so that a browser never mixes two versions of a site.
    folder = f"{role}-{digest(contents.values())}"
    for name, data in contents.items():
        files[f"{folder}/{name}"] = data
    return folder


def _version(parts: Path, course: Course, paths: list[str]) -> str:
    """Return a hash of all that the pages are made from. The folders are named for their own."""
    places = [course.local_place_of(homework) for homework in course.homeworks]
    return digest([json.dumps([parts.name, course.title, course.python, places, paths]).encode()])


def _files_in(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


def _compiled_files(parts: Path) -> dict[str, bytes]:
    compiled = parts / "compiled"
    paths = sorted(compiled.rglob("*.pyc"))
    return {path.relative_to(compiled).as_posix(): path.read_bytes() for path in paths}


def _homework_zip(homework: Homework, answers: dict[str, bytes]) -> bytes:
    """Return what the browser's Python unpacks beside the grader.

    Only the built-in assignment goes in as code, with its `answers`; any other goes in as its pack.
    """
    if not homework.source.is_built_in:
        runner = carried_files(needs_of(homework.assignment).libraries)
        return zipped({**runner, "assignment.pack": homework.pack})
    cases = dump_cases(homework.assignment.cases)
    return zipped({**answers, "assignment.py": _BUILT_IN, "cases": cases})
