"""The result of grading one file. Every format is drawn from this value alone."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, Literal, NamedTuple, TypeVar

from ..assignment import Group
from ..core.cases import KINDS, Way
from ..core.differences import Aspect
from ..core.showing import shown_call
from ..source.listing import Listing

Status = Literal["passed", "failed", "not_attempted"]
SYNTAX_ERROR = "syntax-error"
TOP_LEVEL_FAILURE = "top-level-failure"


class Cause(Enum):
    """Why a failure has its hint, or a report has a note. The words are chosen last."""

    # Of failures.
    UNKNOWN = auto()
    UNREADABLE = auto()
    SET_UP = auto()
    """A top-level statement that the function needs has failed."""
    HIDDEN_CASE = auto()
    EARLIER_CALLS = auto()
    EXITS = auto()
    ENDLESS = auto()
    TOO_SLOW = auto()
    UNFINISHED = auto()
    """It was stopped, and may have been either endless or slow."""
    OUT_OF_TIME = auto()
    EXCEPTION = auto()
    SWALLOWED_ERROR = auto()
    HIDDEN_NAME = auto()
    """A variable has taken the name of a function, a method or a module."""
    PLACEHOLDER = auto()
    NO_RETURN = auto()
    MISSING_F_PREFIX = auto()
    MAIN_NOT_CALLED = auto()
    KNOWN_MISTAKE = auto()
    """It gives the answers of one of the author's Mistakes."""
    NONE = auto()
    """It gives None, which is never right."""
    NONE_NOT_HERE = auto()
    WRONG_TYPE = auto()
    TOO_LONG = auto()
    LOOKS_ALIKE = auto()
    """The difference is hard to see, as in spaces or capitals."""
    PATTERN = auto()
    """Every wrong answer is wrong in the same way."""
    DOCTEST_TEXT = auto()

    # Of notes.
    ENCODING = auto()
    NEWER_SYNTAX = auto()
    TOP_LEVEL_PASSED_OVER = auto()
    MISSING_FILE = auto()
    MISSING_MODULE = auto()
    STAND_IN = auto()
    COURSES_MODULE_USED = auto()
    REPLACED_DEFINITION = auto()
    OVERLOOKED_WORK = auto()
    OTHER_NAME = auto()
    SLOW = auto()
    NOT_RUN = auto()
    HIDDEN_LEFT_OUT = auto()
    SUGGESTED_HELPER = auto()
    BROWSER = auto()


class Note(str):
    """One of a report's notes: its words, with their cause."""

    cause: Cause
    line: int | None
    """The line of the listing that it is about, if it is about one."""

    def __new__(cls, words: str, cause: Cause = Cause.UNKNOWN, line: int | None = None) -> "Note":
        """Make a note."""
        note = super().__new__(cls, words)
        note.cause, note.line = cause, line
        return note


class Hint(NamedTuple):
    """What can be said of why a case fails."""

    cause: Cause
    text: str
    line: int | None = None
    mistake: str = ""
    """Words that are the same for all who make this mistake."""


class Comparison(NamedTuple):
    """One thing that was not as expected, in words."""

    what: str
    """Such as 'the exit status', or a test's assertion. It is empty for the result of a call."""
    expected: str
    got: str


@dataclass(frozen=True)
class Failure:
    """The smallest case found on which an answer is wrong."""

    args: tuple[Any, ...]
    expected: Any
    hint: str
    """What is likely wrong, or '' if nothing can be said for certain."""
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
    earlier_calls: tuple[str, ...] = ()
    """The cases after which it fails, as text, if it is right when it is run alone."""
    kind: str = "call"
    """The `kind` of its case, such as 'script', or else 'hidden'."""
    case: str = ""
    """The case as text, unless it is just a call with `args`."""
    comparisons: tuple[Comparison, ...] = ()
    """What differs, where more than a call's value is compared. The first gives `expected`."""
    dialogue: str = ""
    """For a program, what its terminal showed."""
    file: str = ""
    """The file of `line`, if the learner has several."""
    cause: Cause = field(default=Cause.UNKNOWN, compare=False)
    """Why it has its `hint`."""
    aspect: Aspect | None = field(default=None, compare=False, repr=False)
    """What the first of the `comparisons` is about."""
    output_line: int = field(default=0, compare=False, repr=False)
    """If that is the output, its first line that is wrong."""
    exception: str = field(default="", compare=False, repr=False)
    """The name of the exception behind `error`, if there is one."""

    @property
    def way(self) -> Way | None:
        """How its kind of case runs. A hidden case does not say."""
        return KINDS[self.kind].way if self.kind in KINDS else None

    def shown_case(self, function: str) -> str:
        """Return the failing case as a learner would type it."""
        return self.case or shown_call(function, self.args)


class TestResult(NamedTuple):
    """How one weighted test went, for a platform that lists each."""

    group: Group
    points: float
    has_passed: bool
    failure: Failure | None
    """None if it has passed, or is hidden."""
    leaderboard_value: float | str | None


@dataclass(frozen=True)
class ProblemResult:
    """How one problem went."""

    status: Status
    """Whether the answers are right. Only `points` also reflects the rules."""
    function: str
    """The name under which the file defines it."""
    points: float = 0.0
    cases: int = 0
    """How many cases were run."""
    failure: Failure | None = None
    passed: int = 0
    """How many of them it got right."""
    not_run: int = 0
    """How many cases were not run, because of a hang or because the function is slow."""
    max_points: float = 0.0
    bonus: bool = False
    one_of: str = ""
    groups: dict[str, bool] = field(default_factory=dict, hash=False)
    """For partial credit, whether it passed each group of cases."""
    first_unfinished: str = field(default="", compare=False, repr=False)
    """Words on the smallest case that was set aside as too slow, for the note that says so."""
    tests: tuple[TestResult, ...] = field(default=(), compare=False, repr=False)
    """Each group, if all are tests and they share all the points."""

    @property
    def is_forfeit(self) -> bool:
        """Whether it is right, but short of its points because it breaks a rule."""
        # Stored results may hold points that were rounded.
        return self.status == "passed" and round(self.points, 6) < round(self.max_points, 6)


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
    file: str = ""
    """The file of `line`, if the learner has several."""
    summary: str = field(default="", compare=False, repr=False)
    """For an error that keeps the whole file from running, the message without its advice."""


def cannot_run(line: int, rule: str, summary: str, advice: str, code: str) -> Finding:
    """Return the finding on an error that keeps the whole file from running."""
    return Finding(line, rule, f"{summary}. {advice}".strip(), code=code, summary=summary)


def hidden_label(group: str) -> str:
    """Return the name by which a hidden group stands among a result's `groups`."""
    return f"{group} (hidden)"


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
    hand_marked: dict[str, float] = field(default_factory=dict, hash=False)
    """The most points of each problem that a person marks. No score or maximum here has them."""

    @property
    def choices(self) -> dict[str, dict[str, ProblemResult]]:
        """The problems in sets, of each of which only the best counts.

        A set's key is its problems' `one_of`, or the name of a problem that stands alone.
        """
        choices: dict[str, dict[str, ProblemResult]] = {}
        for name, result in self.problems.items():
            choices.setdefault(result.one_of or name, {})[name] = result
        return choices

    @property
    def score(self) -> float:
        """The points earned, bonus included."""
        return round(self._earned(bonus=False) + self._earned(bonus=True), 6)

    @property
    def bonus(self) -> float:
        """The points earned by bonus problems."""
        return round(self._earned(bonus=True), 6)

    @property
    def syntax_error(self) -> Finding | None:
        """Why Python cannot read the file, if that has kept everything from running."""
        if any(result.cases or result.points for result in self.problems.values()):
            return None
        return next((finding for finding in self.rules if finding.rule == SYNTAX_ERROR), None)

    @property
    def has_failure(self) -> bool:
        """Whether any attempted problem fails."""
        return any(result.status == "failed" for result in self.problems.values())

    @property
    def ok(self) -> bool:
        """Whether all that is required passes, nothing attempted fails and no rule is broken."""
        is_done = all(
            any(result.bonus or result.status == "passed" for result in choice.values())
            for choice in self.choices.values()
        )
        return is_done and not self.has_failure and not self.rules

    def _earned(self, bonus: bool) -> float:
        """Add up the bonus problems, or the others."""
        earned = 0.0
        for choice in self.choices.values():
            points = [result.points for result in choice.values() if result.bonus == bonus]
            earned += max(points, default=0.0)
        return earned


_AtLine = TypeVar("_AtLine", Failure, Finding)


def located(found: _AtLine, listing: Listing) -> _AtLine:
    """Turn a line of the listing into a file's name and a line of that file."""
    if not found.line:
        return found
    file, line = listing.locate(found.line)
    return replace(found, file=file, line=line)


def with_lines_located(report: Report, listing: Listing) -> Report:
    """Do the same for all of a report."""

    def in_result(result: ProblemResult) -> ProblemResult:
        tests = [
            t._replace(failure=t.failure and located(t.failure, listing)) for t in result.tests
        ]
        failure = result.failure and located(result.failure, listing)
        return replace(result, failure=failure, tests=tuple(tests))

    return replace(
        report,
        problems={name: in_result(result) for name, result in report.problems.items()},
        rules=tuple(located(finding, listing) for finding in report.rules),
        style=tuple(located(finding, listing) for finding in report.style),
    )
