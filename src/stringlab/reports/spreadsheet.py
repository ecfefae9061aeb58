"""grades.csv. Its columns are a promise to programs: add to them, never change them."""

import csv
import io
from collections.abc import Iterable

from .._text import printable
from ..handout.points import POINTS
from .row import Row

COLUMNS = ["learner", "file", "score", *POINTS, "rule_findings", "style_estimate", "note"]


def as_csv(rows: Iterable[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    csv.writer(text).writerow(COLUMNS)
    for row in rows:
        writer.writerow([_cell(row.learner), _cell(row.file), *_numbers(row), _cell(row.note)])
    # Without a BOM, Excel garbles accents.
    return text.getvalue().encode("utf-8-sig")


def _numbers(row: Row) -> list[float | str]:
    if not (report := row.report):
        return [""] * (len(COLUMNS) - 3)  # Not 0, which would pass for a grade.
    points = [report.score, *(result.points for result in report.problems.values())]
    numbers = [*points, len(report.rules), report.style_deduction]
    return [int(number) if number == int(number) else number for number in numbers]


def _cell(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    text = printable(text)
    return "'" + text if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text
