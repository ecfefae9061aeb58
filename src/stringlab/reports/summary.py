"""A class's results as they are shown: the rows, and what the instructor should look at."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..assignment import Assignment
from ..grading import ProblemResult
from . import wording
from .row import Row

_MOST_MISTAKES = 10


class Scheme(NamedTuple):
    """As much of an assignment as its results need, so that they open without it."""

    title: str
    file: str
    problems: list[str]
    max_score: float
    max_bonus: float
    max_style: float | None

    @classmethod
    def of(cls, assignment: Assignment) -> "Scheme":
        style = assignment.rules.style
        return cls(
            assignment.title,
            assignment.file,
            [problem.name for problem in assignment.problems],
            assignment.most_points(bonus=False),
            assignment.most_points(bonus=True),
            style.most if style else None,
        )


class Likeness(NamedTuple):
    """Learners whose solutions differ only in names, comments and layout."""

    problems: list[str]
    rows: list[Row]
    is_the_model: bool


class PassRate(NamedTuple):
    problem: str
    passed: int
    failed: int
    forfeit: int


class CommonMistake(NamedTuple):
    problem: str
    example: ProblemResult
    rows: list[Row]


class Summary(NamedTuple):
    scheme: Scheme
    rows: list[Row]
    skipped: Sequence[str] = ()
    notices: Sequence[str] = ()
    likenesses: Sequence[Likeness] = ()

    def concerns(self) -> Iterator[tuple[str, list[Row]]]:
        """Each reason to look at a learner, with those for whom it is the first."""
        rest = self.rows
        for words, applies in _CONCERNS.items():
            if rows := list(filter(applies, rest)):
                yield words, rows
            rest = [row for row in rest if not applies(row)]

    def pass_rates(self) -> Iterator[PassRate]:
        for place, problem in enumerate(self.scheme.problems):
            statuses = Counter(_statuses(row)[place] for row in self.rows if _statuses(row))
            yield PassRate(problem, statuses["passed"], statuses["failed"], statuses["forfeit"])

    def common_mistakes(self) -> list[CommonMistake]:
        """Failures of one known kind, or else with one answer to one input, count as one."""
        groups: dict[tuple[str, str], list[tuple[Row, ProblemResult]]] = {}
        for row in self.rows:
            if row.report and not row.report.syntax_error:
                for problem, result in row.report.problems.items():
                    if failure := result.failure:
                        seen = failure.args, failure.got, failure.got_type, failure.hint
                        kind = failure.mistake or repr(seen)
                        groups.setdefault((problem, kind), []).append((row, result))
        mistakes = []
        for (problem, _), group in groups.items():
            example = min((result for _, result in group), key=lambda r: len(wording.call(r)))
            mistakes.append(CommonMistake(problem, example, [row for row, _ in group]))
        return sorted(mistakes, key=lambda mistake: -len(mistake.rows))[:_MOST_MISTAKES]

    def broken_rules(self) -> list[tuple[str, int]]:
        reports = (row.report for row in self.rows if row.report)
        rules = Counter(r for report in reports for r in sorted({f.rule for f in report.rules}))
        return rules.most_common()


def _statuses(row: Row) -> list[str]:
    return row.scores.statuses if row.scores else []


_CONCERNS: dict[str, Callable[[Row], object]] = {
    "Check who this is": lambda row: row.learner.doubt,
    "Handed in, but not graded": lambda row: row.final is None and not row.is_missing,
    "Handed in nothing": lambda row: row.final is None,
    "Python cannot read the file": lambda row: row.report and row.report.syntax_error,
    "Right, but lost points to a rule": lambda row: "forfeit" in _statuses(row),
    "No points": lambda row: row.final == 0,
    "Late, with no penalty in the marks": lambda row: (
        row.learner.late
        and not (row.mark.late_points or row.mark.late_percent or row.mark.override is not None)
    ),
}
