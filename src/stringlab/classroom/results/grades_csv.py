"""Write grades.csv. Its columns are a promise to programs: add to them, never change them."""

from collections.abc import Iterable

from ..row import Row
from ..scheme import Scheme
from ..spreadsheet import Cell, as_csv

FIRST_COLUMNS = ["learner", "file", "score"]
_LAST_COLUMNS = "rule_findings style_estimate note id section late page final".split()


def grades_csv(rows: Iterable[Row], scheme: Scheme) -> bytes:
    """Return grades.csv, with a line for each row and a column for each problem."""
    # A function may be named as one of our columns is.
    taken = FIRST_COLUMNS + _LAST_COLUMNS
    problem_titles = [f"{name}()" if name in taken else name for name in scheme.problems]
    hand_titles = [f"{name} (by hand)" for name, _ in scheme.hand_marked]
    # A column that came later gives way, so that a function's column keeps its title.
    state_title = "state of row" if "state" in problem_titles else "state"
    header = [*FIRST_COLUMNS, *problem_titles, *_LAST_COLUMNS, state_title, *hand_titles]
    return as_csv(header, (_cells(row, scheme) for row in rows))


def _cells(row: Row, scheme: Scheme) -> list[Cell]:
    numbers: list[Cell]
    if scores := row.scores:
        numbers = [scores.total, *scores.points, scores.rule_findings, scores.style_estimate]
    else:
        numbers = [None] * (len(scheme.problems) + 3)  # Not 0, which would pass for a grade.
    learner = row.learner
    by_hand = dict(row.mark.by_hand)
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
        row.state.value,
        *(by_hand.get(name) for name, _ in scheme.hand_marked),
    ]
