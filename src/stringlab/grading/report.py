"""The result of grading one file. Every format is drawn from this value alone."""

from dataclasses import dataclass, field
from typing import Any, Literal

Status = Literal["passed", "failed", "not_attempted"]
SYNTAX_ERROR = "syntax-error"
TOP_LEVEL_FAILURE = "top-level-failure"


@dataclass(frozen=True)
class Failure:
    """The smallest call found on which a function is wrong."""

    args: tuple[Any, ...]
    expected: Any
    hint: str
    """Empty if nothing can be said for certain."""
    got: str | None = None
    """The answer if it was a str, its repr if it was not, and None if there was none."""
    got_type: str | None = None
    error: str | None = None
    line: int | None = None
    """Where the error arose, the loop that never ended, or the line that the hint is about."""
    code: str | None = None
    """The text of that line."""
    printed: str = ""
    mistake: str = ""
    """Words that are the same for all who fail in this way; empty if the way is not known."""


@dataclass(frozen=True)
class ProblemResult:
    """How one problem went."""

    status: Status
    """About correctness alone; `points` also reflects the rules."""
    function: str
    """The name under which the file defines it."""
    points: float = 0.0
    cases: int = 0
    """How many were run."""
    failure: Failure | None = None
    passed: int = 0
    """How many of them it got right."""
    not_run: int = 0
    """How many more it has: after a hang, or spared a slow function."""
    max_points: float = 0.0
    bonus: bool = False
    one_of: str = ""
    groups: dict[str, bool] = field(default_factory=dict, hash=False)
    """For partial credit, whether it passed each group of cases."""

    @property
    def is_forfeit(self) -> bool:
        """Right, but short of its points because it breaks a rule."""
        return self.status == "passed" and self.points < self.max_points


@dataclass(frozen=True, order=True)
class Finding:
    """A broken rule, or a note on style."""

    line: int
    rule: str
    message: str
    costs: tuple[str, ...] = ()
    """The problems that this takes points from."""
    points: float = 0
    """For style, what its rule adds to the estimate, however often it is broken."""
    code: str = ""
    """The text of the line, for an error."""


@dataclass(frozen=True)
class Report:
    """All that is said about one file."""

    file: str
    problems: dict[str, ProblemResult]
    rules: tuple[Finding, ...] = ()
    style: tuple[Finding, ...] = ()
    style_deduction: int = 0
    """An estimate, which is not taken off the score."""
    notes: tuple[str, ...] = ()
    title: str = ""
    max_score: float = 0.0
    """Full marks, without the bonus."""
    max_bonus: float = 0.0
    python: str = ""
    """The version that graded it."""

    @property
    def choices(self) -> dict[str, dict[str, ProblemResult]]:
        """The problems that count once, by their `one_of`; any other stands alone, by its name."""
        choices: dict[str, dict[str, ProblemResult]] = {}
        for name, result in self.problems.items():
            choices.setdefault(result.one_of or name, {})[name] = result
        return choices

    @property
    def score(self) -> float:
        """With the bonus."""
        return round(self._earned(bonus=False) + self.bonus, 6)

    @property
    def bonus(self) -> float:
        return self._earned(bonus=True)

    @property
    def syntax_error(self) -> Finding | None:
        return next((finding for finding in self.rules if finding.rule == SYNTAX_ERROR), None)

    @property
    def has_failure(self) -> bool:
        return any(result.status == "failed" for result in self.problems.values())

    @property
    def ok(self) -> bool:
        """All that is required is passed, nothing attempted fails and no rule is broken."""
        is_done = all(
            any(result.bonus or result.status == "passed" for result in choice.values())
            for choice in self.choices.values()
        )
        return is_done and not self.has_failure and not self.rules

    def _earned(self, bonus: bool) -> float:
        choices = (choice.values() for choice in self.choices.values())
        best = (max(r.points if r.bonus == bonus else 0.0 for r in choice) for choice in choices)
        return round(sum(best), 6)
