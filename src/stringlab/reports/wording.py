"""The phrases that every format for people shares."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..core.text import counted, join_words, printable
from ..grading import Finding, ProblemResult, Report
from ..source.listing import place


def score(report: Report) -> str:
    """Write a report's score, as in '30 / 30 + 1.5 bonus'."""
    bonus = f" + {report.bonus:g} bonus" if report.bonus else ""
    return f"{round(report.score - report.bonus, 6):g} / {report.max_score:g}{bonus}"


def points(result: ProblemResult) -> str:
    """Write a problem's points, as in '0 / 30'."""
    return f"{result.points:g} / {result.max_points:g}"


def how_points_add_up(report: Report, with_hand: bool = True) -> Iterator[str]:
    """Yield a sentence for each set of which only the best counts, and for each hand mark."""
    for choice in report.choices.values():
        if len(choice) > 1:
            yield f"Only the best of {join_words(list(choice))} counts."
    yield from marked_by_hand(report) if with_hand else ()


def marked_by_hand(report: Report) -> Iterator[str]:
    """Yield a sentence for each problem that a person marks."""
    for name, most in report.hand_marked.items():
        yield f"{name} is marked by hand, for up to {most:g} more."


def verdict(result: ProblemResult) -> str:
    """Say in a few words how a problem went."""
    if result.status == "passed" and not result.cases and not result.is_forfeit:
        return "passed its hidden cases" if result.groups else "has only hidden cases"
    if result.status == "passed":
        passed = f"passed {counted(result.cases, 'case')}"
        return f"{passed}, but breaks a rule" if result.is_forfeit else passed
    if result.failure and result.failure.kind == "hidden":
        return "failed a hidden case"
    if result.status == "failed" and result.not_run:
        wrong = result.cases - result.passed
        return f"failed: {wrong:,} wrong, {result.passed:,} right; {result.not_run:,} not run"
    if result.status == "failed" and result.cases:
        return f"failed: {result.passed:,} of {counted(result.cases, 'case')} right"
    return result.status.replace("_", " ")


def style_title(report: Report) -> str:
    """Write the heading of the findings on style."""
    return f"Style, which may cost about {counted(report.style_deduction, 'point')}"


def cannot_read(report: Report) -> str:
    """Say that a syntax error kept the file from running, and in which Python."""
    version = ".".join(report.python.split(".")[:2])
    file = report.syntax_error.file if report.syntax_error else ""
    return printable(f"Python {version} cannot read {file or 'this file'}, so nothing was run.")


class NotGraded(NamedTuple):
    """Takes the place of a Report, and says why a submission has none."""

    why: str

    @property
    def words(self) -> str:
        """The reason, as a sentence."""
        return printable(f"Not graded: {self.why}.")


class MergedFinding(NamedTuple):
    """One finding, with all the lines that have it."""

    lines: list[int]
    finding: Finding

    @property
    def words(self) -> str:
        """The finding's message, and whose points it takes."""
        costs = self.finding.costs
        cost = f" This takes points from {join_words(list(costs))}." if costs else ""
        return printable(self.finding.message + cost)

    @property
    def sentence(self) -> str:
        """The words, after the numbers of the lines."""
        label = "Line" if len(self.lines) == 1 else "Lines"
        where = place(self.finding.file, ", ".join(map(str, self.lines)))
        return f"{label} {printable(where)}: {self.words}"


def merged(findings: Iterable[Finding]) -> list[MergedFinding]:
    """Merge findings that say the same on several lines. Those that cost points come first."""
    alike: dict[object, MergedFinding] = {}
    for finding in sorted(findings, key=lambda finding: not finding.costs):
        key = finding.message, finding.costs, finding.code, finding.file
        alike.setdefault(key, MergedFinding([], finding)).lines.append(finding.line)
    return list(alike.values())
