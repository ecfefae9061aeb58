"""grades.csv. Its columns are a promise to programs: add to them, never change them."""

import csv
import io
from collections.abc import Iterable, Sequence

from .._support.text import printable
from .row import Row

FIRST_COLUMNS = ["learner", "file", "score"]
_LAST_COLUMNS = "rule_findings style_estimate note id section late page final".split()
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def grades_csv(rows: Iterable[Row], problems: Sequence[str]) -> bytes:
    # A function may be named as one of our columns is.
    titles = [name + "()" * (name in FIRST_COLUMNS + _LAST_COLUMNS) for name in problems]
    header = [*FIRST_COLUMNS, *titles, *_LAST_COLUMNS]
    return as_csv(header, (_cells(row, len(problems)) for row in rows))


def as_csv(header: Sequence[str], lines: Iterable[Sequence[str | float | None]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerow(header)
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, line) for line in lines)
    # Without a BOM, Excel garbles accents.
    return text.getvalue().encode("utf-8-sig")


def defused(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    text = printable(text)
    return "'" + text if text.lstrip().startswith(_FORMULA_SIGNS) else text


def as_written(cell: str) -> str:
    """Without the apostrophe that `defused` gave it."""
    return cell[1:] if cell[:1] == "'" and cell[1:].lstrip().startswith(_FORMULA_SIGNS) else cell


def _cells(row: Row, problems: int) -> list[str | float | None]:
    numbers: list[float | None] = [None] * (problems + 3)  # Not 0, which would pass for a grade.
    if scores := row.scores:
        numbers = [scores.total, *scores.points, scores.rule_findings, scores.style_estimate]
    who, late = row.learner, "yes" if row.learner.late else ""
    return [who.name, row.file, *numbers, row.note, who.id, who.section, late, row.page, row.final]


def _cell(value: str | float | None) -> str | float:
    if value is None or isinstance(value, str):
        return defused(value or "")
    return int(value) if value == int(value) else value
