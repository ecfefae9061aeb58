"""Write grades.csv. Its columns are a promise to programs: add to them, never change them."""

from collections.abc import Iterable, Sequence

from ..row import Row
from ..spreadsheet import Cell, as_csv

FIRST_COLUMNS = ["learner", "file", "score"]
_LAST_COLUMNS = "rule_findings style_estimate note id section late page final".split()


def grades_csv(rows: Iterable[Row], problems: Sequence[str]) -> bytes:
    """Return grades.csv, with a line for each row and a column for each problem."""
    # A function may be named as one of our columns is.
    taken = FIRST_COLUMNS + _LAST_COLUMNS
    problem_titles = [f"{name}()" if name in taken else name for name in problems]
    header = [*FIRST_COLUMNS, *problem_titles, *_LAST_COLUMNS]
    return as_csv(header, (_cells(row, len(problems)) for row in rows))


def _cells(row: Row, problem_count: int) -> list[Cell]:
    numbers: list[Cell]
    if scores := row.scores:
        numbers = [scores.total, *scores.points, scores.rule_findings, scores.style_estimate]
    else:
        numbers = [None] * (problem_count + 3)  # Not 0, which would pass for a grade.
    learner = row.learner
    return [
        learner.name,
        row.file,
        *numbers,
        row.note,
        learner.id,
        learner.section,
        "yes" if learner.late else "",
        row.page,
        row.final,
    ]
