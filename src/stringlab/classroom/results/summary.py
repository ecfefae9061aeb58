"""Sum up a class for its index page: pass rates, broken rules and who needs attention."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...core.text import join_words
from ..row import Row, State
from ..scheme import Scheme
from ..similarity.search import Likeness


class PassRate(NamedTuple):
    """How many learners passed a problem, failed it, or were right but broke a rule."""

    problem: str
    passed: int
    failed: int
    forfeit: int


class Concern(NamedTuple):
    """One reason to look at a learner."""

    heading: str
    applies: Callable[[Row], bool]
    detail: Callable[[Row], str] = lambda row: ""
    """Gives the words to put after a learner's name."""
    has_sentences: bool = False
    """Whether those words are so long that each learner needs a line."""


class Summary(NamedTuple):
    """A class as it is shown: its rows with the roster and the marks applied, sorted by name."""

    scheme: Scheme
    rows: list[Row]
    skipped: Sequence[str] = ()
    notices: Sequence[str] = ()
    likenesses: Sequence[Likeness] = ()
    ran_unconfined: bool = False
    """Whether any learner's code is known to have run outside a sandbox."""

    def concerns(self) -> list[tuple[Concern, list[Row]]]:
        """Return each reason to look at a learner, with all the rows that it applies to."""
        concerns = []
        for concern in _CONCERNS:
            if concerned := [row for row in self.rows if concern.applies(row)]:
                concerns.append((concern, concerned))
        return concerns

    def pass_rates(self) -> list[PassRate]:
        """Return the pass rate of each problem."""
        all_statuses = [_statuses(row) for row in self.rows if _statuses(row)]
        rates = []
        for index, problem in enumerate(self.scheme.problems):
            counts = Counter(statuses[index] for statuses in all_statuses)
            rates.append(PassRate(problem, counts["passed"], counts["failed"], counts["forfeit"]))
        return rates

    def broken_rules(self) -> list[tuple[str, int]]:
        """Return each broken rule with how many learners broke it, the commonest first."""
        counts: Counter[str] = Counter()
        for row in self.rows:
            if row.report:
                counts.update(sorted({finding.rule for finding in row.report.rules}))
        return counts.most_common()


def _statuses(row: Row) -> list[str]:
    return row.scores.statuses if row.scores else []


def _handed_in_nothing(row: Row) -> bool:
    """Tell whether a learner owes work. With a doubt, a submission may be theirs after all."""
    owes_work = not (row.is_excused or row.is_test_student)
    return row.is_missing and owes_work and not row.learner.doubt


def _override(row: Row) -> str:
    return "" if row.mark.override is None else f"override of {row.mark.override:g}"


def _why_not_graded(row: Row) -> str:
    return f"{row.note} Has an {_override(row)}." if _override(row) else row.note


def _late_penalty(row: Row) -> str:
    if _override(row) or not row.scores:
        return _override(row)
    if row.mark.has_late_penalty:
        return f"penalty of {row.mark.late_penalty(row.scores.total):g}"
    return "no penalty in the marks"


_CONCERNS = [
    Concern(
        "Check who this is",
        lambda row: bool(row.learner.doubt),
        lambda row: row.learner.doubt,
        has_sentences=True,
    ),
    Concern(
        "Handed in, but not graded",
        lambda row: not row.scores and not row.is_missing,
        _why_not_graded,
        has_sentences=True,
    ),
    Concern("Handed in nothing", _handed_in_nothing, _override),
    Concern(
        "Still to be marked by hand",
        lambda row: row.state is State.TO_MARK,
        lambda row: join_words(list(row.unmarked)),
    ),
    Concern(
        "An override holds back a higher grade",
        lambda row: row.held_back_from is not None,
        lambda row: f"{row.final:g} in place of {row.held_back_from:g}",
    ),
    Concern(
        "Python cannot read the file",
        lambda row: bool(row.report and row.report.syntax_error),
        _override,
    ),
    Concern("Right, but lost points to a rule", lambda row: "forfeit" in _statuses(row), _override),
    Concern("No points", lambda row: row.final == 0),
    Concern("Late", lambda row: row.learner.late, _late_penalty),
    Concern("Excused", lambda row: row.is_excused),
]
