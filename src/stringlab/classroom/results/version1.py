"""Open a results folder of version 1, which is grades.csv and its pages and no more."""

import html
import re
from pathlib import Path
from typing import NamedTuple

from ...core.errors import InputError
from ...core.files import read_file
from ...reports.html import GENERATOR_TAG
from ..learner import Learner
from ..row import Carried, Row, Scores
from ..scheme import Scheme
from ..spreadsheet import unescape_formula
from ..submissions.entry import Download, Entry
from ..submissions.platforms import PLATFORMS
from ..table import SIZE_LIMIT, Line, Table, number_in
from .file_names import FEEDBACK, GRADES, INDEX
from .grades_csv import FIRST_COLUMNS
from .model import Results

# How version 1 wrote a learner's name and file, and each problem's status.
_HEADING = re.compile(r'<h1>(?P<name>.*)</h1>\n<p class="quiet">[^·\n]*(?:· (?P<file>.*))?</p>')
_STATUS = re.compile(r'<td class="(passed|failed|forfeit|not_attempted)">')


class _Page(NamedTuple):
    learner_name: str
    text: str


def read_version_1(folder: Path, scheme: Scheme) -> Results:
    """Rebuild a folder's results from its grades.csv and pages. Raises InputError."""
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

    rows = []
    for line, cells in zip(table.body, all_cells, strict=True):
        file = cells["file"]
        # The page has the true name. A spreadsheet may have changed one that is a number.
        name, page = pages.get(_page_key(cells["learner"], file), _Page(cells["learner"], ""))
        learner = learners_by_path.get(file or name, Learner(name, location=_location(name, file)))
        scores = _scores(table, line, scheme, page) if cells["score"] else None
        carried = Carried(scores, cells.get("note", ""), page)
        rows.append(Row(learner._replace(name=name), file, carried=carried))
    return Results(scheme, rows, _skipped_files(folder / INDEX))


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


def _learners_named_by_platform(paths: list[str]) -> dict[str, Learner]:
    """Recover the learners' ids from their files' paths, if one platform named most of them."""
    entries = [Entry(tuple(path.split("/")), read=lambda *limit: b"") for path in paths if path]
    download = Download("", entries)
    matches = {name: platform.match_files(download) for name, platform in PLATFORMS.items()}
    best = max(matches, key=lambda name: len(matches[name]))
    if len(matches[best]) <= len(entries) / 2:
        return {}
    return {
        entry.path: learner._replace(
            platform=best, location=entry.path_to(depth), aliases=(learner.name,)
        )
        for entry, depth, learner in matches[best]
    }


def _location(name: str, file: str) -> str:
    """Return the path of the folder or file that gave a learner their name."""
    parts = file.split("/")
    if name in parts:
        return "/".join(parts[: parts.index(name) + 1])
    return file or name
