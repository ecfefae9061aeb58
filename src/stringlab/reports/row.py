"""One learner's line in the results of a class."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from .._support.text import counted
from ..grading import ProblemResult, Report
from ..grading.report import TOP_LEVEL_FAILURE
from .wording import NotGraded


class Learner(NamedTuple):
    """Who handed something in, and what the pile says about it."""

    name: str
    id: str = ""
    platform: str = ""
    aliases: tuple[str, ...] = ()
    """Other names and numbers that they go by."""
    section: str = ""
    late: bool = False
    attempt: tuple[int, ...] = ()
    """Higher for a later one."""
    place: str = ""
    """The file or folder of the pile that names them."""
    return_as: str = ""
    """What their page must be called for the platform to hand it to them."""
    doubt: str = ""
    """For the instructor: why this may not be who it seems."""

    @property
    def order(self) -> tuple[str, ...]:
        return self.name.casefold(), self.id, self.place

    @property
    def label(self) -> str:
        """Enough to tell two people of one name apart."""
        detail = self.id if self.id not in ("", self.name) else self.section
        return f"{self.name} ({detail})" if detail else self.name


class Mark(NamedTuple):
    """What the instructor adds."""

    style: float = 0.0
    late_points: float = 0.0
    late_percent: float = 0.0
    override: float | None = None
    comment: str = ""

    def late_penalty(self, score: float) -> float:
        return round(self.late_points + score * self.late_percent / 100, 2)

    def final(self, score: float | None) -> float | None:
        if self.override is not None or score is None:
            return self.override
        return max(0.0, round(score - self.style - self.late_penalty(score), 6))


class Scores(NamedTuple):
    total: float
    points: list[float]
    """For each problem."""
    statuses: list[str]
    """For each problem: passed, failed, forfeit or not_attempted; empty if it is not known."""
    rule_findings: float
    style_estimate: float


class Carried(NamedTuple):
    """All that is known of a row from a results folder of version 1, which kept no reports."""

    scores: Scores | None
    note: str
    page: str
    """Its HTML."""


@dataclass(frozen=True)
class Row:
    learner: Learner
    file: str = ""
    report: Report | None = None
    remark: str = ""
    """Why there is no report, or how the file was chosen."""
    source: str = ""
    fingerprints: dict[str, str] = field(default_factory=dict)
    """For each substantial solution, what it shares with its copies."""
    carried: Carried | None = None
    page: str = ""
    """The feedback page, relative to the output folder."""
    mark: Mark = Mark()
    is_missing: bool = False
    """On the roster, and not in the pile."""

    @cached_property
    def scores(self) -> Scores | None:
        if not (report := self.report):
            return self.carried.scores if self.carried else None
        points = [result.points for result in report.problems.values()]
        statuses = list(map(status_of, report.problems.values()))
        return Scores(report.score, points, statuses, len(report.rules), report.style_deduction)

    @property
    def final(self) -> float | None:
        return self.mark.final(self.scores.total if self.scores else None)

    @property
    def note(self) -> str:
        """What an instructor should know beyond the numbers."""
        if self.carried:
            notes = [self.carried.note]
        elif self.report:
            notes = [self.remark, *self.report.notes, *_findings(self.report)]
        else:
            notes = [NotGraded(self.remark).words]
        return " ".join(filter(None, [*notes, self.learner.doubt]))


def status_of(result: ProblemResult) -> str:
    return "forfeit" if result.is_forfeit else result.status


def _findings(report: Report) -> list[str]:
    if error := report.syntax_error:
        return [f"Syntax error on line {error.line}."]
    notes = []
    for name, result in report.problems.items():
        if result.failure and result.failure.error:
            notes.append(f"{name}: {result.failure.error}.")
        elif result.failure:
            wrong = result.cases - result.passed
            notes.append(f"{name} fails {wrong:,} of {counted(result.cases, 'case')}.")
        elif result.is_forfeit:
            notes.append(f"{name} is right, but breaks a rule.")
    if lines := [f.line for f in report.rules if f.rule == TOP_LEVEL_FAILURE]:
        notes.append(f"Top-level code fails on line {lines[0]}.")
    if all(result.status == "not_attempted" for result in report.problems.values()):
        notes.append("Nothing was attempted.")
    return notes
