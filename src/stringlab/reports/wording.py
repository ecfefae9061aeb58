"""The phrases that every format for people shares."""

from collections.abc import Iterable

from .._text import counted, printable, shortened
from ..grading import Failure, Finding, ProblemResult
from ..handout.points import MAX_SCORE


def score(points: float, out_of: float = MAX_SCORE) -> str:
    return f"{points:g} / {out_of:g}"


def not_graded(why: str) -> str:
    return printable(f"Not graded: {why}.")


def verdict(result: ProblemResult) -> str:
    if result.status != "passed":
        return result.status.replace("_", " ")
    passed = f"passed {counted(result.cases, 'case')}"
    return f"{passed}, but breaks a rule" if result.is_forfeit else passed


def call(result: ProblemResult) -> str:
    """The failing call, ready to paste."""
    assert result.failure
    return f"{result.function}({', '.join(map(repr, result.failure.args))})"


def outcome(failure: Failure) -> tuple[str, str]:
    """A label, and what the call did instead of giving the expected answer."""
    if failure.error is not None:
        return "error", printable(
            failure.error + (f" (line {failure.line})" if failure.line else "")
        )
    got = shortened(failure.got or "", max(200, len(failure.expected) + 20))
    return "got", repr(got) if failure.got_type == "str" else printable(got)


def grouped(findings: Iterable[Finding]) -> list[str]:
    """One sentence for all the lines with the same finding; those that cost points come first."""
    lines: dict[tuple[str, tuple[str, ...]], list[int]] = {}
    for finding in sorted(findings, key=lambda finding: not finding.costs):
        lines.setdefault((finding.message, finding.costs), []).append(finding.line)
    return [
        printable(f"{_line_numbers(numbers)}: {message}")
        + (f" This costs the points of {', '.join(costs)}." if costs else "")
        for (message, costs), numbers in lines.items()
    ]


def _line_numbers(numbers: list[int]) -> str:
    listed = ", ".join(map(str, numbers[:8]))
    more = f" and {len(numbers) - 8} more" if len(numbers) > 8 else ""
    return f"Line {listed}" if len(numbers) == 1 else f"Lines {listed}{more}"
