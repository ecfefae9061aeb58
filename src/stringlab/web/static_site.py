"""Put a site together: the built parts, and a course's assignments."""

import ast
import base64
import hashlib
import html
import json
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..assignment import Problem
from ..assignment.answers import dump_cases
from ..assignment.loaded import LoadedAssignment
from ..assignment.starter import starter_files, stubs_of
from ..assignment.statement import hand_marked_statement, overview, problem_statement
from ..core.cases import TESTS, Way
from ..core.files import zipped
from ..grading.suite import needs_of
from ..running.libraries import portable_files
from ..source.listing import listing_of
from ..source.nodes import is_main_guard
from ..source.outline import Outline
from ..source.reading import tree_if_python
from .course import INDEX, Course, Homework, editor_text
from .in_browser import SHORTFALL
from .toolchain import PAGE, digest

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
    shared = {
        "page": _add_folder(files, "page", _files_in(parts / "page")),
        "python": _add_folder(files, "python", _files_in(parts / "python")),
        "grader": _add_folder(files, "grader", {"grader.zip": grader_zip(parts)}),
    }
    folders = {}
    for homework in course.homeworks:
        zips = homework_zips(homework, parts).items()
        own = {role: _add_folder(files, role, {f"{role}.zip": data}) for role, data in zips}
        folders[homework.id] = shared | own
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


def homework_zips(homework: Homework, parts: Path) -> dict[str, bytes]:
    """Return what the browser's Python unpacks beside the grader, by the role of its folder.

    Only the built-in assignment goes in as code, with its answers; any other goes in as its pack.
    """
    shortfall = homework.shortfall
    own = {SHORTFALL: json.dumps(shortfall).encode()}
    if homework.source.is_built_in:
        answers = {n: data for n, data in _compiled_files(parts).items() if n.startswith(_ANSWERS)}
        own |= {
            **answers,
            "assignment.py": _BUILT_IN,
            "cases": dump_cases(homework.assignment.cases),
        }
    else:
        own["assignment.pack"] = homework.pack
    needed = needs_of(homework.assignment).libraries
    libraries = tuple(name for name in needed if name not in shortfall.libraries)
    return {"homework": zipped(own)} | (
        {"libraries": _libraries_zip(libraries)} if libraries else {}
    )


@lru_cache(maxsize=1)
def grader_zip(parts: Path) -> bytes:
    """Return the grader's compiled code, which holds no answers."""
    compiled = _compiled_files(parts)
    return zipped({name: data for name, data in compiled.items() if not name.startswith(_ANSWERS)})


@lru_cache(maxsize=4)  # A course's assignments tend to have the same.
def _libraries_zip(libraries: tuple[str, ...]) -> bytes:
    return zipped(portable_files(libraries))


# Write a site's HTML pages, each with its data in the shapes of page/src/site.ts.

_MARK = '<meta name="generator" content="stringlab web 2">'
_ANY_MARK = re.compile(r'<meta name="generator" content="stringlab web \d+">')
"""Near the top of a page, it shows that the page is ours to replace."""
_DATA = re.compile(r'<script type="application/json" id="site">(.*?)</script>', re.DOTALL)


@dataclass(frozen=True)
class PageWriter:
    """Writes the pages of one version of a site. `parts` is the folder from `built_parts`."""

    parts: Path
    course: Course
    version: str

    def index_page(self, folders: dict[str, str]) -> bytes:
        """Return the page that lists the course's assignments."""
        data = {"title": self.course.title, **self._site_data(folders)}
        return self._filled("course.html", data, name=INDEX, script="course.js")

    def homework_page(self, homework: Homework, folders: dict[str, str]) -> bytes:
        """Return the page on which an assignment is done."""
        data = {**self._listing(homework), **self._site_data(folders), **_contents(homework)}
        return self._filled(INDEX, data, name=self.course.page_of(homework), script="main.js")

    def _site_data(self, folders: dict[str, str]) -> dict[str, Any]:
        return {
            "version": self.version,
            "course": self.course.title,
            "python": self.course.python,
            "runtime": self.course.runtime,
            "folders": folders,
            "assignments": [self._listing(homework) for homework in self.course.homeworks],
        }

    def _listing(self, homework: Homework) -> dict[str, Any]:
        """Return what every page of the site knows of an assignment."""
        return {
            "id": homework.id,
            "localPlace": self.course.local_place_of(homework),
            "title": homework.assignment.title,
            "file": homework.assignment.file,
            "page": self.course.page_of(homework),
            "edition": homework.edition,
            "editions": homework.editions,
            "problemNames": [problem.name for problem in homework.assignment.problems],
        }

    def _filled(self, template_name: str, data: dict[str, Any], name: str, script: str) -> bytes:
        """Return a template with its shared parts put in, and then its {{blanks}} filled."""
        template = (PAGE / template_name).read_text("utf-8")
        # In order of name, so a part may hold one that comes after it.
        for part in sorted((PAGE / "html").glob("*.html")):
            template = template.replace("{{" + part.stem + "}}", part.read_text("utf-8").strip())
        base_script = (self.parts / "inline/base.js").read_text("utf-8").strip()
        base_script_hash = hashlib.sha256(base_script.encode()).digest()
        blanks = {
            "mark": _MARK,
            "name": html.escape(name.removesuffix(".html")),
            "title": html.escape(data["title"]),
            "script": f"{data['folders']['page']}/{script}",
            "base_script": base_script,
            "base_script_hash": base64.b64encode(base_script_hash).decode(),
            # In the page itself, as a browser shows nothing while it waits for a style sheet.
            "style": (self.parts / "inline/style.css").read_text("utf-8").strip(),
            # With < escaped, no statement can close the <script> that holds it.
            "site": json.dumps(data).replace("<", "\\u003c"),
        }
        return re.sub(r"\{\{(\w+)\}\}", lambda blank: blanks[blank[1]], template).encode()


def data_in(page: Path) -> dict[str, Any] | None:
    """Return the data of a page that any version of ours wrote, or None for any other file.

    A page of ours that is damaged has no data.
    """
    text = page.read_text("utf-8", errors="replace")
    if not _ANY_MARK.search(text[:1000]):
        return None
    found = _DATA.search(text)
    try:
        return dict(json.loads(found[1] if found else ""))
    except (ValueError, TypeError):
        return {}


def _contents(homework: Homework) -> dict[str, Any]:
    """Return what only an assignment's own page knows of it."""
    assignment, starters = homework.assignment, homework.starters
    wanted = assignment.wanted_files
    problems = [
        {
            "name": problem.name,
            "names": problem.names,
            "file": assignment.file_of(problem),
            "whyUnjudged": homework.shortfall.unjudged.get(problem.name, ""),
            "points": f"{problem.points:g}",
            "bonus": problem.bonus,
            "oneOf": problem.one_of,
            "statement": problem_statement(problem, assignment),
            "example": _example_entry(problem, assignment),
            "stub": _stub_pieces(problem, assignment),
        }
        for problem in assignment.problems
    ]
    hand_marked = [
        {
            "name": problem.name,
            "points": f"{problem.points:g}",
            "statement": hand_marked_statement(problem),
        }
        for problem in assignment.hand_marked
    ]
    return {
        "pack": homework.pack_name,
        "givenFiles": [
            e for e, data in assignment.course_files.items() if data and e not in wanted
        ],
        "starter": listing_of(starters) if len(starters) > 1 else starters[assignment.file],
        "otherFiles": [file for file in wanted if file not in starters],
        "overview": overview(assignment),
        "problems": problems,
        "handMarked": hand_marked,
    }


def _example_entry(problem: Problem, assignment: LoadedAssignment) -> str:
    """Return what the page's prompt runs for a problem when the learner has typed nothing.

    That is its first example, or "" if it has only imported tests, which cannot be typed there.
    """
    cases = assignment.cases[problem.name]
    for index in cases.examples or [0][: len(cases.calls)]:
        case = cases.calls[index]
        if case.statements:
            # A whole script would not fit in the box, so the learner goes on from its first line.
            return case.statements[0]
        if case.way not in TESTS:
            return case.shown(problem.name, assignment.file_of(problem))
    return ""


# Cut a problem's part out of the starter, for a learner who began before it was added.

_GUARD = "__name__"
"""Stands for the name of `if __name__ == '__main__':`, which defines none."""


def _stub_pieces(problem: Problem, assignment: LoadedAssignment) -> list[dict[str, str]]:
    """Return a problem's stubs with the imports and definitions that they use, in order.

    Each has the name that it defines. A file that defines this already does not need it.
    """
    cases = assignment.cases[problem.name]
    stubs = stubs_of(problem, cases, {each.name for each in assignment.problems})
    file = assignment.file_of(problem)
    whole = _outline(editor_text(starter_files(assignment).get(file, b""), file))
    wanted = {problem.name, *stubs, *_outline(problem.starter).binders}
    guards = [
        part for part in whole.parts if is_main_guard(part.node) and Way.PROGRAM in cases.ways
    ]
    wanted.update(*(guard.global_names_read() for guard in guards))
    needed = whole.reached_from(wanted).union(guards)
    pieces = [
        {"name": name, "code": whole.source_of(part)}
        for part in whole.parts
        if part in needed
        for name in ([_GUARD] if part in guards else part.top.binds)
    ]
    if (
        problem.name in stubs and problem.name not in whole.binders
    ):  # The author's starter lacks it.
        pieces.append({"name": problem.name, "code": stubs[problem.name]})
    return pieces


@lru_cache(maxsize=2)
def _outline(text: str) -> Outline:
    # An author's own starter may have blanks to fill in.
    return Outline(text, tree_if_python(text) or ast.Module([], []))
