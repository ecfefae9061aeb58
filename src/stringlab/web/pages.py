"""Write a site's HTML pages, each with its data in the shapes of page/src/site.ts."""

import base64
import hashlib
import html
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._support.case import TEST_KINDS, kind_of, shown_case
from ..assignment import Assignment
from ..assignment.starter import starter
from ..assignment.statement import hand_marked_statement, overview, problem_statement
from .course import Course
from .homework import INDEX, Homework
from .starter_pieces import pieces_by_problem
from .toolchain import PAGE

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
            "file": html.escape(data.get("file", "")),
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
    assignment = homework.assignment
    pieces = pieces_by_problem(assignment)
    problems = [
        {
            "name": problem.name,
            "names": problem.names,
            "points": f"{problem.points:g}",
            "bonus": problem.bonus,
            "oneOf": problem.one_of,
            "statement": problem_statement(problem, assignment),
            "example": _example_entry(problem.name, assignment),
            "stub": [{"name": piece.name, "code": piece.code} for piece in pieces[problem.name]],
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
        "editions": homework.editions,
        "pack": homework.pack_name,
        "givenFiles": list(assignment.given_files),
        # The editor ends every line in this way.
        "starter": re.sub(r"\r\n?", "\n", starter(assignment)),
        "overview": overview(assignment),
        "problems": problems,
        "handMarked": hand_marked,
    }


def _example_entry(name: str, assignment: Assignment) -> str:
    """Return what the page's prompt runs for a problem when the learner has typed nothing.

    That is its first example, or "" if it has only imported tests, which cannot be typed there.
    """
    cases = assignment.cases[name]
    for index in cases.examples or [0][: len(cases.calls)]:
        case = cases.calls[index]
        if kind_of(case) == "script":
            # A whole script would not fit in the box, so the learner goes on from its first step.
            return str(case["steps"][0])
        if kind_of(case) not in TEST_KINDS:
            return shown_case(name, case, assignment.file)
    return ""
