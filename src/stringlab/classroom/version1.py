"""Open a results folder of version 1, which is grades.csv and its pages and no more."""

import html
import re
from pathlib import Path

from .._support.errors import InputError
from .._support.files import read_file
from ..reports.pages import GENERATOR_TAG
from ..reports.row import Carried, Learner, Row, Scores
from ..reports.spreadsheet import FIRST_COLUMNS, as_written
from ..reports.summary import Scheme
from .pile import Entry, Pile
from .platforms import PLATFORMS
from .results import Results
from .table import SIZE_LIMIT, Line, Table, number_in

_HEADING = re.compile(r'<h1>(.*)</h1>\n<p class="quiet">[^·\n]*(?:· (.*))?</p>')
_STATUS = re.compile(r'<td class="(passed|failed|forfeit|not_attempted)">')


def migrate(grades: Path, feedback: Path, scheme: Scheme) -> Results:
    table = Table(read_file(grades, SIZE_LIMIT), str(grades), lambda n: "score" in n[0].cells)
    numbers = ["score", *scheme.problems, "rule_findings", "style_estimate"]
    if absent := [title for title in [*FIRST_COLUMNS, *numbers] if title not in table.titles]:
        raise InputError(
            f"{grades} has no column {absent[0]}, so it is not the results of {scheme.title}"
        )
    pages, rows = _pages(feedback), []
    lines = [
        (n, dict(zip(table.titles, map(as_written, n.cells), strict=False))) for n in table.body
    ]
    known = _known_to_platforms(
        [cells.get("file") or cells.get("learner", "") for _, cells in lines]
    )
    for line, cells in lines:
        name, file = cells.get("learner", ""), cells.get("file", "")
        # A spreadsheet may have changed a name that is a number, but not its file's.
        name, page = pages.get(file or f"/{name}", (name, ""))
        scores = None
        if cells.get("score"):
            total, *points, rules, style = (_number(table, line, cells, n) for n in numbers)
            statuses = _STATUS.findall(page)
            statuses = statuses if len(statuses) == len(points) else []
            scores = Scores(total, points, statuses, rules, style)
        learner = known.get(file or name, Learner(name, place=_place(name, file)))._replace(
            name=name
        )
        rows.append(Row(learner, file, carried=Carried(scores, cells.get("note", ""), page)))
    return Results(scheme, rows, _skipped(grades.with_name("index.html")))


def _number(table: Table, line: Line, cells: dict[str, str], title: str) -> float:
    if (number := number_in(cells.get(title) or "0")) is None:
        raise table.error(line, f"{title} must be a number, not {cells[title]!r:.40}")
    return number


def _pages(folder: Path) -> dict[str, tuple[str, str]]:
    """Each learner's name and page, by their file or else by '/' and their name."""
    pages = {}
    for path in sorted(folder.glob("*.html")):
        text = path.read_text("utf-8", "replace") if path.is_file() else ""
        if GENERATOR_TAG.decode() in text[:200] and (heading := _HEADING.search(text)):
            name, file = (html.unescape(part or "") for part in heading.groups())
            pages[file or f"/{name}"] = name, text
    return pages


def _skipped(index: Path) -> list[str]:
    text = index.read_text("utf-8", "replace") if index.is_file() else ""
    files = text.partition("<h2>Files that were not taken")[2]
    return list(map(html.unescape, re.findall("<li>(.*)</li>", files)))


def _known_to_platforms(files: list[str]) -> dict[str, Learner]:
    """Version 1 kept no ids, but the names of the files still hold them."""
    pile = Pile("", [Entry(tuple(file.split("/")), bytes) for file in files if file])
    offers = {name: platform.claims(pile) for name, platform in PLATFORMS.items()}
    best = max(offers, key=lambda name: len(offers[name]))
    return {
        entry.path: learner._replace(
            platform=best, place="/".join(entry.parts[: depth + 1]), aliases=(learner.name,)
        )
        for entry, depth, learner in offers[best]
        if 2 * len(offers[best]) > len(pile.entries)
    }


def _place(name: str, file: str) -> str:
    parts = file.split("/")
    return "/".join(parts[: parts.index(name) + 1]) if name in parts else file or name
