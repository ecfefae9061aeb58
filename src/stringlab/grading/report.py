"""The result of grading one file. Every format is drawn from this value."""

from dataclasses import dataclass
from typing import Any, Literal

from ..handout.points import STANDARD, total

Status = Literal["passed", "failed", "not_attempted"]
SYNTAX_ERROR = "syntax-error"
TOP_LEVEL_FAILURE = "top-level-failure"


@dataclass(frozen=True)
class Failure:
    """The smallest call found on which a function is wrong."""

    args: tuple[Any, ...]
    expected: str
    hint: str
    got: str | None = None
    """The answer if it was a str, its repr if it was not, and None if there was none."""
    got_type: str | None = None
    error: str | None = None
    line: int | None = None


@dataclass(frozen=True)
class ProblemResult:
    status: Status
    """About correctness alone; `points` also reflects the rules."""
    function: str
    """The name under which the file defines it."""
    points: float = 0.0
    cases: int = 0
    failure: Failure | None = None

    @property
    def is_forfeit(self) -> bool:
        """Right, but without points because it breaks a rule."""
        return self.status == "passed" and not self.points


@dataclass(frozen=True, order=True)
class Finding:
    line: int
    rule: str
    message: str
    costs: tuple[str, ...] = ()
    """The problems whose points this takes away."""


@dataclass(frozen=True)
class Report:
    file: str
    problems: dict[str, ProblemResult]
    rules: tuple[Finding, ...] = ()
    style: tuple[Finding, ...] = ()
    style_deduction: int = 0
    """An estimate, which is not taken off the score."""
    notes: tuple[str, ...] = ()

    @property
    def score(self) -> float:
        return total({name: result.points for name, result in self.problems.items()})

    @property
    def syntax_error(self) -> Finding | None:
        return next((finding for finding in self.rules if finding.rule == SYNTAX_ERROR), None)

    @property
    def ok(self) -> bool:
        """A standard problem earns its points, nothing attempted fails and no rule is broken."""
        return (
            any(self.problems[name].points for name in STANDARD)
            and all(result.status != "failed" for result in self.problems.values())
            and not self.rules
        )
