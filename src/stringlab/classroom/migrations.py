"""Bring the results of earlier versions up to date as they load.

1  grades.csv and the pages, and no results.json
2  no class list, reasons, teams, problems marked by hand or digest of the judging
3  no paths of pages, deadline, attachments or handles, and cannot hold several files
"""

import html
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from ..core.errors import InputError
from ..core.files import read_file
from ..core.text import decode_text
from ..reports.html import GENERATOR_TAG
from .class_list import ClassList
from .download import Download, FileEntry
from .feedback import page_paths
from .joining import join
from .platforms import PLATFORMS
from .records import (
    FEEDBACK,
    FIRST_COLUMNS,
    GRADES,
    INDEX,
    STORED,
    Identity,
    Mark,
    Person,
    Reason,
    Results,
    RosterLine,
    Scheme,
    Scores,
    SubmissionResult,
)
from .roster import Roster
from .table import SIZE_LIMIT, Line, Table, number_in, unescape_formula
from .workbook import is_workbook

# How version 1 wrote a learner's name and file, and each problem's status.
_HEADING = re.compile(r'<h1>(?P<name>.*)</h1>\n<p class="quiet">[^·\n]*(?:· (?P<file>.*))?</p>')
_STATUS = re.compile(r'<td class="(passed|failed|forfeit|not_attempted)">')

_SEVERAL_LEARNERS = " may hold the work of several learners ("
"""Version 2 has no field for a row's reason, so this one is known by its remark."""


def upgraded(data: dict[str, Any]) -> dict[str, Any]:
    """Give the data of a results.json today's fields."""
    if data["version"] == 2:
        data.update(judging="", confined=data.get("confined"), people=[])
        data["scheme"]["hand_marked"] = {}
        for row in data["rows"]:
            is_undecided = not row["file"] and _SEVERAL_LEARNERS in row["remark"]
            row["reason"] = Reason.SEVERAL_LEARNERS.value if is_undecided else None
            row["learner"]["team"] = ""
            if row["report"]:
                row["report"]["hand_marked"] = {}
    return data


def with_readable_roster(results: Results) -> Results:
    """Convert a stored roster of mixed encodings to the text that earlier releases read in it."""
    if not results.roster or is_workbook(results.roster.data) or decode_text(results.roster.data):
        return results
    data = results.roster.data.decode("cp1252", "replace").encode()
    return replace(results, roster=results.roster._replace(data=data))


def with_people(results: Results, folder: Path) -> Results:
    """Add the class list that versions 1 and 2 did not store, and what each person got."""
    roster = Roster(results.roster.data, results.roster.name) if results.roster else None
    joined, _ = join(results.submissions, roster)
    people = {person.key: person.with_mark(Mark(), hand_marked=()) for person in joined}
    class_list = ClassList(joined)
    # The marks file may have changed since, so only grades.csv knows the final grades.
    for listed in people_in_grades_csv(folder):
        if person := class_list.find(listed.identity).person:
            people[person.key] = replace(
                person,
                final=listed.final,
                has_unknown_marks=listed.has_unknown_marks,
                is_in_gradebook=bool(person.on_roster) and listed.final is not None,
            )
    return replace(results, people=list(people.values()))


def with_pages(people: list[Person]) -> list[Person]:
    """Note the page that each person had, where a version did not store it."""
    if all(person.page for person in people):
        return people
    pages = page_paths(sorted(people, key=lambda person: person.identity.sort_key))
    return [replace(person, page=pages[person.key]) for person in people]


def people_in_grades_csv(folder: Path) -> list[Person]:
    """Return the lines of grades.csv, or none if it has no final grades or cannot be read."""
    try:
        data = read_file(folder / GRADES, SIZE_LIMIT)
        table = Table(data, GRADES, lambda lines: "final" in lines[0].cells)
    except (InputError, OSError):
        return []
    people = []
    for key, line in enumerate(table.body if table.header else []):
        cells = defaultdict(str, _cells_by_title(table, line))
        who = RosterLine(cells["learner"], cells["id"], section=cells["section"], line=line.number)
        score, final = number_in(cells["score"]), number_in(cells["final"])
        person = Person(
            key, section=who.section, score=score, final=final, has_unknown_marks=final != score
        )
        # Without a file, they had no submission to lose.
        people.append(
            replace(person, submitter=who) if cells["file"] else replace(person, on_roster=who)
        )
    return people


# Version 1 kept no reports, so its numbers, notes and pages are carried over as they are.


class Carried(NamedTuple):
    """What version 1 wrote about a submission."""

    scores: Scores | None
    note: str
    page: str


@dataclass(frozen=True, eq=False, kw_only=True)
class CarriedResult(SubmissionResult):
    """A submission that version 1 graded, and that has not been graded since."""

    carried: Carried

    @property
    def scores(self) -> Scores | None:
        return self.carried.scores

    @property
    def note(self) -> str:
        return self.carried.note

    @property
    def finished_page(self) -> str:
        return self.carried.page


class _Page(NamedTuple):
    learner_name: str
    text: str


def read_version_1(folder: Path, scheme: Scheme) -> Results:
    """Rebuild a folder's results from its grades.csv and pages. Raises InputError."""
    if people_in_grades_csv(folder):  # Version 1 had no final grades.
        raise InputError(f"{folder / STORED} is gone: grade the class again")
    grades = folder / GRADES
    table = Table(read_file(grades, SIZE_LIMIT), str(grades), _is_header)
    for title in [*FIRST_COLUMNS, *_number_columns(scheme)]:
        if title not in table.titles:
            raise InputError(
                f"{grades} has no column {title}, so it is not the results of {scheme.title}"
            )
    pages = _read_pages(folder / FEEDBACK)
    all_cells = [_cells_by_title(table, line) for line in table.body]
    paths = [cells["file"] or cells["learner"] for cells in all_cells]
    learners_by_path = _learners_named_by_platform(paths)

    results: list[SubmissionResult] = []
    for line, cells in zip(table.body, all_cells, strict=True):
        file = cells["file"]
        # The page has the true name. A spreadsheet may have changed one that is a number.
        name, page = pages.get(_page_key(cells["learner"], file), _Page(cells["learner"], ""))
        learner = learners_by_path.get(file or name, Identity(name, location=_location(name, file)))
        scores = _scores(table, line, scheme, page) if cells["score"] else None
        carried = Carried(scores, cells.get("note", ""), page)
        results.append(CarriedResult(replace(learner, name=name), file, carried=carried))
    return Results(scheme, results, _skipped_files(folder / INDEX))


def _is_header(lines: list[Line]) -> bool:
    return "score" in lines[0].cells


def _number_columns(scheme: Scheme) -> list[str]:
    return ["score", *scheme.problems, "rule_findings", "style_estimate"]


def _cells_by_title(table: Table, line: Line) -> dict[str, str]:
    return {title: unescape_formula(line.cell(column)) for column, title in enumerate(table.titles)}


def _scores(table: Table, line: Line, scheme: Scheme, page: str) -> Scores:
    """Read a learner's numbers from their line, and the problems' statuses from their page."""
    cells = _cells_by_title(table, line)
    numbers = []
    for title in _number_columns(scheme):
        number = number_in(cells[title] or "0")
        if number is None:
            raise table.error(line, f"{title} must be a number, not {cells[title]!r:.40}")
        numbers.append(number)
    total, *points, rule_findings, style_estimate = numbers
    statuses = _STATUS.findall(page)
    if len(statuses) != len(points):
        statuses = []
    return Scores(total, points, statuses, rule_findings, style_estimate)


def _page_key(name: str, file: str) -> str:
    """Return what joins a page to its line: the file, or else the name, which no path can equal."""
    return file or f"/{name}"


def _read_pages(folder: Path) -> dict[str, _Page]:
    pages = {}
    for path in sorted(folder.glob("*.html")):
        text = _text_of(path)
        heading = _HEADING.search(text)
        if heading and GENERATOR_TAG.decode() in text[:200]:
            name = html.unescape(heading["name"])
            file = html.unescape(heading["file"] or "")
            pages[_page_key(name, file)] = _Page(name, text)
    return pages


def _skipped_files(index: Path) -> list[str]:
    _, _, last_section = _text_of(index).partition("<h2>Files that were not taken")
    return [html.unescape(item) for item in re.findall("<li>(.*)</li>", last_section)]


def _text_of(page: Path) -> str:
    return page.read_text("utf-8", "replace") if page.is_file() else ""


def _learners_named_by_platform(paths: list[str]) -> dict[str, Identity]:
    """Recover the learners' ids from their files' paths, if one platform named most of them."""
    entries = [FileEntry(tuple(path.split("/")), read=lambda *limit: b"") for path in paths if path]
    download = Download("", entries)
    matches = {name: platform.match_files(download) for name, platform in PLATFORMS.items()}
    best = max(matches, key=lambda name: len(matches[name]))
    if len(matches[best]) <= len(entries) / 2:
        return {}
    return {
        entry.path: replace(
            learner, platform=best, location=entry.path_to(depth), aliases=(learner.name,)
        )
        for entry, depth, learner, _ in matches[best]
    }


def _location(name: str, file: str) -> str:
    """Return the path of the folder or file that gave a learner their name."""
    parts = file.split("/")
    if name in parts:
        return "/".join(parts[: parts.index(name) + 1])
    return file or name
