"""grades.csv. Its columns are a promise to programs: add to them, never change them."""

import csv
import io
from collections.abc import Iterable

from .._text import printable
from ..assignment import Assignment
from .row import Row

FIRST_COLUMNS = ["learner", "file", "score"]
_LAST_COLUMNS = ["rule_findings", "style_estimate", "note"]


def as_csv(rows: Iterable[Row], assignment: Assignment) -> bytes:
    # A function may be named as one of our columns is.
    taken = FIRST_COLUMNS + _LAST_COLUMNS
    problems = [p.name + "()" * (p.name in taken) for p in assignment.problems]
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    csv.writer(text).writerow([*FIRST_COLUMNS, *problems, *_LAST_COLUMNS])
    for row in rows:
        writer.writerow(
            [_cell(row.learner), _cell(row.file), *_numbers(row, len(problems)), _cell(row.note)]
        )
    # Without a BOM, Excel garbles accents.
    return text.getvalue().encode("utf-8-sig")


def _numbers(row: Row, problems: int) -> list[float | str]:
    if not (report := row.report):
        return [""] * (problems + 3)  # Not 0, which would pass for a grade.
    points = [report.score, *(result.points for result in report.problems.values())]
    numbers = [*points, len(report.rules), report.style_deduction]
    return [int(number) if number == int(number) else number for number in numbers]


def _cell(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    text = printable(text)
    return "'" + text if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text
