"""Sum up a class for its index page: pass rates, common mistakes and who needs attention."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...grading import Failure, ProblemResult
from ...reports import wording
from ..row import Row
from ..scheme import Scheme
from ..similarity.search import Likeness

_MOST_MISTAKES = 10


class PassRate(NamedTuple):
    """How many learners passed a problem, failed it, or were right but broke a rule."""

    problem: str
    passed: int
    failed: int
    forfeit: int


class CommonMistake(NamedTuple):
    """The learners who fail a problem in the same way, with the shortest example."""

    problem: str
    example: ProblemResult
    rows: list[Row]


class Summary(NamedTuple):
    """A class as it is shown: its rows with the roster and the marks applied, sorted by name."""

    scheme: Scheme
    rows: list[Row]
    skipped: Sequence[str] = ()
    notices: Sequence[str] = ()
    likenesses: Sequence[Likeness] = ()
    ran_unconfined: bool = False
    """Whether any learner's code is known to have run outside bubblewrap."""

    def concerns(self) -> list[tuple[str, list[Row]]]:
        """Return each reason to look at a learner, with the rows for which it is the first."""
        concerns = []
        remaining = self.rows
        for heading, applies in _CONCERNS.items():
            if concerned := [row for row in remaining if applies(row)]:
                concerns.append((heading, concerned))
            remaining = [row for row in remaining if not applies(row)]
        return concerns

    def pass_rates(self) -> list[PassRate]:
        """Return the pass rate of each problem."""
        all_statuses = [_statuses(row) for row in self.rows if _statuses(row)]
        rates = []
        for index, problem in enumerate(self.scheme.problems):
            counts = Counter(statuses[index] for statuses in all_statuses)
            rates.append(PassRate(problem, counts["passed"], counts["failed"], counts["forfeit"]))
        return rates

    def common_mistakes(self) -> list[CommonMistake]:
        """Return the mistakes that the most learners make, the commonest first."""
        groups: dict[tuple[str, str], list[tuple[Row, ProblemResult]]] = {}
        for row in self.rows:
            if not row.report or row.report.syntax_error:
                continue
            for problem, result in row.report.problems.items():
                if result.failure:
                    key = problem, _mistake_key(result.failure)
                    groups.setdefault(key, []).append((row, result))

        mistakes = []
        for (problem, _), group in groups.items():
            results = [result for _, result in group]
            example = min(results, key=lambda result: len(wording.call(result)))
            mistakes.append(CommonMistake(problem, example, [row for row, _ in group]))
        mistakes.sort(key=lambda mistake: -len(mistake.rows))
        return mistakes[:_MOST_MISTAKES]

    def broken_rules(self) -> list[tuple[str, int]]:
        """Return each broken rule with how many learners broke it, the commonest first."""
        counts: Counter[str] = Counter()
        for row in self.rows:
            if row.report:
                counts.update(sorted({finding.rule for finding in row.report.rules}))
        return counts.most_common()


def _mistake_key(failure: Failure) -> str:
    """Return what equal mistakes share: a known mistake, or else one answer to one input."""
    return failure.mistake or repr((failure.args, failure.got, failure.got_type, failure.hint))


def _statuses(row: Row) -> list[str]:
    return row.scores.statuses if row.scores else []


def _is_late_without_penalty(row: Row) -> bool:
    mark = row.mark
    is_dealt_with = mark.late_points or mark.late_percent or mark.override is not None
    return row.learner.late and not is_dealt_with


_CONCERNS: dict[str, Callable[[Row], bool]] = {
    "Check who this is": lambda row: bool(row.learner.doubt),
    "Handed in, but not graded": lambda row: row.final is None and not row.is_missing,
    "Handed in nothing": lambda row: row.final is None,
    "Python cannot read the file": lambda row: bool(row.report and row.report.syntax_error),
    "Right, but lost points to a rule": lambda row: "forfeit" in _statuses(row),
    "No points": lambda row: row.final == 0,
    "Late, with no penalty in the marks": _is_late_without_penalty,
}
