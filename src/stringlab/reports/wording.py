"""The phrases that every format for people shares."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .._support.plain import shown, shown_call
from .._support.text import counted, join_words, printable, shared_start, shortened
from ..grading import Failure, Finding, ProblemResult, Report

_MOST_PRINTED_LINES = 6
_SHORTEST_MARKED_ANSWER = 12


class NotGraded(NamedTuple):
    """In the place of a Report: why a submission has none."""

    why: str

    @property
    def words(self) -> str:
        return printable(f"Not graded: {self.why}.")


def score(report: Report) -> str:
    """As in '30 / 30 + 1.5 bonus'."""
    bonus = f" + {report.bonus:g} bonus" if report.bonus else ""
    return f"{round(report.score - report.bonus, 6):g} / {report.max_score:g}{bonus}"


def points(result: ProblemResult) -> str:
    return f"{result.points:g} / {result.max_points:g}"


def how_points_add_up(report: Report) -> Iterator[str]:
    for choice in report.choices.values():
        if len(choice) > 1:
            yield f"Only the best of {join_words(list(choice))} counts."


def verdict(result: ProblemResult) -> str:
    if result.status == "passed":
        passed = f"passed {counted(result.cases, 'case')}"
        return f"{passed}, but breaks a rule" if result.is_forfeit else passed
    if result.status == "failed" and result.not_run:
        return f"failed: {result.passed:,} right; {result.not_run:,} not run"
    if result.status == "failed" and result.cases:
        return f"failed: {result.passed:,} of {counted(result.cases, 'case')} right"
    return result.status.replace("_", " ")


def groups(result: ProblemResult) -> str:
    """How the partial credit of a problem that fails came about."""
    outcomes = (f"{name} {'passed' if ok else 'failed'}" for name, ok in result.groups.items())
    return printable("; ".join(outcomes)) if result.failure and result.cases else ""


def style_title(report: Report) -> str:
    return f"Style, which may cost about {counted(report.style_deduction, 'point')}"


def cannot_read(report: Report) -> str:
    version = ".".join(report.python.split(".")[:2])
    return f"Python {version} cannot read this file, so nothing was run."


def call(result: ProblemResult) -> str:
    """The failing call, ready to paste."""
    assert result.failure
    return shown_call(result.function, result.failure.args)


def expected(failure: Failure) -> str:
    return shown(failure.expected)


def outcome(failure: Failure) -> tuple[str, str]:
    """A label, and what the call did instead of giving the expected answer."""
    if failure.error is not None:
        return "error", printable(failure.error)
    got = shortened(failure.got or "", max(200, len(expected(failure)) + 20))
    return "got", repr(got) if failure.got_type == "str" else printable(got)


def first_difference(failure: Failure) -> int | None:
    """Where the two answers part as they are shown, if they look alike."""
    label, got = outcome(failure)
    right = expected(failure)
    if label != "got" or got == right or len(right) < _SHORTEST_MARKED_ANSWER:
        return None
    start = shared_start(got, right)
    end = shared_start(got[start:][::-1], right[start:][::-1])
    return start if max(len(got), len(right)) - start - end <= len(right) // 4 else None


def printed_lines(printed: str) -> list[str]:
    lines = [shortened(printable(line.expandtabs()), 200) for line in printed.splitlines()]
    return [*lines[:_MOST_PRINTED_LINES], *["..."] * (len(lines) > _MOST_PRINTED_LINES)]


class Remark(NamedTuple):
    """All the lines that have the same finding."""

    lines: list[int]
    finding: Finding

    @property
    def words(self) -> str:
        costs = self.finding.costs
        cost = f" This takes points from {join_words(list(costs))}." if costs else ""
        return printable(self.finding.message + cost)

    @property
    def sentence(self) -> str:
        label = "Line" if len(self.lines) == 1 else "Lines"
        return f"{label} {', '.join(map(str, self.lines))}: {self.words}"


def remarks(findings: Iterable[Finding]) -> list[Remark]:
    """Those that cost points come first."""
    alike: dict[object, Remark] = {}
    for finding in sorted(findings, key=lambda finding: not finding.costs):
        key = finding.message, finding.costs, finding.code
        alike.setdefault(key, Remark([], finding)).lines.append(finding.line)
    return list(alike.values())
