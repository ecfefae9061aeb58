"""One learner's line in the results of a class."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from .._support.text import counted, shortened
from ..grading import ProblemResult, Report
from ..grading.report import TOP_LEVEL_FAILURE
from ..reports.wording import NotGraded
from .learner import Learner


class Reason(Enum):
    """A reason for having no score that the program acts on. Other reasons are only words."""

    NO_SUBMISSION = auto()
    """The person is on the roster, and no submission is known to be theirs."""
    SEVERAL_LEARNERS = auto()
    """The folder may hold several people's work, which only --layout can settle."""
    OWN_FAULT = auto()
    """stringlab itself failed on the file."""


class Mark(NamedTuple):
    """What the instructor adds to one learner's automatic score."""

    style: float = 0.0
    late_points: float = 0.0
    late_percent: float = 0.0
    override: float | None = None
    comment: str = ""

    def late_penalty(self, score: float) -> float:
        """Return the points that lateness takes off this score."""
        return round(self.late_points + score * self.late_percent / 100, 2)

    def final(self, score: float | None) -> float | None:
        """Return the final grade, or None if there is neither a score nor an override."""
        if self.override is not None:
            return self.override
        if score is None:
            return None
        return max(0.0, round(score - self.style - self.late_penalty(score), 6))


class Scores(NamedTuple):
    """The numbers that grades.csv has for a graded learner."""

    total: float
    points: list[float]
    """For each problem."""
    statuses: list[str]
    """For each problem: passed, failed, forfeit or not_attempted. Empty if they are not known."""
    rule_findings: float
    style_estimate: float


class Carried(NamedTuple):
    """What is carried over of a row in a results folder of version 1, which kept no reports."""

    scores: Scores | None
    note: str
    page: str
    """The HTML of the feedback page."""


@dataclass(frozen=True)
class Row:
    """One learner, with their report or the reason why they have none."""

    learner: Learner
    file: str = ""
    """The path of the graded file within the submissions."""
    report: Report | None = None
    remark: str = ""
    """Words on why there is no report, or on how the file was chosen."""
    reason: Reason | None = None
    source: str = ""
    """The text of the graded file."""
    fingerprints: dict[str, str] = field(default_factory=dict)
    """For each problem with a substantial solution, the digest that its copies share."""
    carried: Carried | None = None
    page: str = ""
    """The path of the feedback page within the results folder."""
    mark: Mark = Mark()

    @property
    def is_missing(self) -> bool:
        """Whether the learner is on the roster, and not among the submissions."""
        return self.reason is Reason.NO_SUBMISSION

    @cached_property
    def scores(self) -> Scores | None:
        """The automatic scores, or None if the learner was not graded."""
        report = self.report
        if report is None:
            return self.carried.scores if self.carried else None
        return Scores(
            total=report.score,
            points=[result.points for result in report.problems.values()],
            statuses=[status_of(result) for result in report.problems.values()],
            rule_findings=len(report.rules),
            style_estimate=report.style_deduction,
        )

    @property
    def final(self) -> float | None:
        """The grade after the instructor's marks, or None if there is none."""
        return self.mark.final(self.scores.total if self.scores else None)

    @property
    def note(self) -> str:
        """What an instructor should know beyond the numbers."""
        if self.carried:
            notes = [self.carried.note]
        elif self.report:
            notes = [self.remark, *self.report.notes, *_what_went_wrong(self.report)]
        else:
            notes = [NotGraded(self.remark).words]
        notes.append(self.learner.doubt)
        return " ".join(note for note in notes if note)


def status_of(result: ProblemResult) -> str:
    """Return a problem's status, which is "forfeit" if it is right but breaks a rule."""
    return "forfeit" if result.is_forfeit else result.status


def labels(rows: list[Row]) -> str:
    """Name the learners of these rows, briefly enough for a message."""
    return shortened("; ".join(row.learner.label for row in rows), 300)


def _what_went_wrong(report: Report) -> list[str]:
    """Return a short sentence for each thing that cost points."""
    if report.syntax_error:
        return [f"Syntax error on line {report.syntax_error.line}."]
    notes = []
    for name, result in report.problems.items():
        if result.failure and result.failure.error:
            notes.append(f"{name}: {result.failure.error}.")
        elif result.failure:
            wrong = result.cases - result.passed
            notes.append(f"{name} fails {wrong:,} of {counted(result.cases, 'case')}.")
        elif result.is_forfeit:
            notes.append(f"{name} is right, but breaks a rule.")
    failing_lines = [finding.line for finding in report.rules if finding.rule == TOP_LEVEL_FAILURE]
    if failing_lines:
        notes.append(f"Top-level code fails on line {failing_lines[0]}.")
    if all(result.status == "not_attempted" for result in report.problems.values()):
        notes.append("Nothing was attempted.")
    return notes
