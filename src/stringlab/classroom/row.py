"""One learner's line in the results of a class."""

from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from ..core.text import counted, shortened
from ..grading import ProblemResult, Report
from ..grading.report import TOP_LEVEL_FAILURE
from ..reports.wording import NotGraded
from ..source.listing import place
from .learner import Learner
from .mark import Mark


class Reason(Enum):
    """A reason for having no score that the program acts on. Other reasons are only words.

    results.json stores the values, so they must not change.
    """

    NO_SUBMISSION = "no-submission"
    """The person is on the roster, and no submission is known to be theirs."""
    SEVERAL_LEARNERS = "several-learners"
    """The folder may hold several people's work, which only --layout can settle."""
    NEWER_SYNTAX = "newer-syntax"
    """The file needs a later Python than the grader's."""
    DIFFERING_MODULE = "differing-module"
    """The learner has changed a private module of the course's, so neither copy is sure to do."""
    OWN_FAULT = "own-fault"
    """stringlab itself failed on the file."""
    INTERRUPTED = "interrupted"
    """The run was stopped before it came to the file."""


class State(Enum):
    """Where a learner stands. Each row has one state: the first of these that holds."""

    TEST_STUDENT = "test student"
    """The platform's made-up learner, who needs no grade."""
    EXCUSED = "excused"
    """The gradebook says so, and their cell is left alone."""
    FINAL = "final"
    """They have a final grade."""
    TO_MARK = "to mark"
    """They have a score, and a problem that a person has yet to mark."""
    MISSING = "missing"
    """No submission is known to be theirs."""
    NOT_GRADED = "not graded"
    """They handed in something that has no score."""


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
    """The text of the graded file, or the listing of several."""
    fingerprints: dict[str, str] = field(default_factory=dict)
    """For each problem with a substantial solution, the digest that its copies share."""
    carried: Carried | None = None
    page: str = ""
    """The path of the feedback page within the results folder."""
    mark: Mark = Mark()
    unmarked: tuple[str, ...] = ()
    """The problems that a person marks, and that have no mark for this learner yet."""
    person: int | None = None
    """The key of its person on the class list, once the row is joined to that."""
    is_excused: bool = False
    is_test_student: bool = False

    @property
    def state(self) -> State:
        """Where the learner stands."""
        if self.is_test_student:
            return State.TEST_STUDENT
        if self.is_excused:
            return State.EXCUSED
        if self.final is not None:
            return State.FINAL
        if self.scores:
            return State.TO_MARK
        return State.MISSING if self.is_missing else State.NOT_GRADED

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
        """The grade after the instructor's marks, or None while a score or a mark is lacking."""
        if self.mark.override is not None:
            return self.mark.override
        if self.scores is None or self.unmarked:
            return None
        return self.mark.adjusted(self.scores.total)

    @property
    def held_back_from(self) -> float | None:
        """The higher grade that the learner would have without their override, if there is one."""
        if self.mark.override is None or self.scores is None:
            return None
        earned = self.mark.adjusted(self.scores.total)
        return earned if earned > self.mark.override else None

    @property
    def note(self) -> str:
        """What an instructor should know beyond the numbers."""
        if self.carried:
            notes = [self.carried.note]
        elif self.report:
            notes = [self.remark, *self.report.notes, *_what_went_wrong(self.report)]
        elif self.is_missing and self.is_test_student:
            notes = ["The platform's test student."]
        elif self.is_missing and self.is_excused:
            notes = ["Excused."]
        else:
            notes = [NotGraded(self.remark).words]
        notes.append(self.learner.doubt)
        return " ".join(note for note in notes if note)


def status_of(result: ProblemResult) -> str:
    """Return a problem's status, which is "forfeit" if it is right but breaks a rule."""
    return "forfeit" if result.is_forfeit else result.status


def rows_showing(graded: list[Row], shown: list[Row]) -> list[Row]:
    """Return the rows of people that show these submissions' rows. A team's has several."""
    wanted = {(row.learner.location, row.file, row.source) for row in graded}
    found = [row for row in shown if (row.learner.location, row.file, row.source) in wanted]
    return [row for row in found if not row.is_missing]


def labels(rows: list[Row]) -> str:
    """Name the learners of these rows, briefly enough for a message."""
    return shortened("; ".join(row.learner.label for row in rows), 300)


def _what_went_wrong(report: Report) -> list[str]:
    """Return a short sentence for each thing that cost points."""
    if report.syntax_error:
        return [
            f"Syntax error on line {place(report.syntax_error.file, report.syntax_error.line)}."
        ]
    notes = []
    for name, result in report.problems.items():
        if result.failure and result.failure.error:
            notes.append(f"{name}: {result.failure.error}.")
        elif result.failure:
            wrong = result.cases - result.passed
            notes.append(f"{name} fails {wrong:,} of {counted(result.cases, 'case')}.")
        elif result.is_forfeit:
            notes.append(f"{name} is right, but breaks a rule.")
    failing_lines = [place(f.file, f.line) for f in report.rules if f.rule == TOP_LEVEL_FAILURE]
    if failing_lines:
        notes.append(f"Top-level code fails on line {failing_lines[0]}.")
    if all(result.status == "not_attempted" for result in report.problems.values()):
        notes.append("Nothing was attempted.")
    return notes
