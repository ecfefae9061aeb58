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
NO_ERROR = "no error"
"""What a `Comparison` expects of a statement that has no value."""


class Cause(Enum):
    """Why a failure has its hint, a finding its advice, or a report a note.

    Code and tests go by this, and never by the words. The causes that are read off one of Python's
    own messages are in `ErrorCause` and `SyntaxCause`, each beside its pattern.
    """

    UNKNOWN = auto()

    # Failures in which the function is not the first thing to mend.
    UNREADABLE = auto()
    """Python cannot read the file, or cannot import it."""
    SET_UP = auto()
    """A top-level statement that the function needs has failed."""
    HIDDEN_CASE = auto()
    EARLIER_CALLS = auto()
    """The case passes alone, and fails after others."""

    # Failures that end Python, or do not end.
    EXITS_WITH_ANSWER_DUE = auto()
    EXITS_FROM_FUNCTION = auto()
    """The function has nothing to return, but its caller must go on."""
    PROGRAM_DIES = auto()
    ENDLESS = auto()
    TOO_SLOW = auto()
    UNFINISHED = auto()
    """It was stopped, and may have been either endless or slow."""
    OUT_OF_TIME = auto()
    """The time for the whole file ran out."""

    # Failures with an exception.
    EXCEPTION = auto()
    """The learner raised it on purpose, or nothing is known of it."""
    SWALLOWED_ERROR = auto()
    HIDDEN_NAME = auto()
    """A variable has taken the name of a function, a method or a module."""
    UNDEFINED_NAME = auto()
    """A NameError for which none of the next five accounts."""
    FOREIGN_NAME = auto()
    """The name is another language's, like `true`."""
    MISSING_IMPORT = auto()
    LOCAL_ELSEWHERE = auto()
    """The name is a local variable of another function."""
    MISSPELT_NAME = auto()
    MISSPELT_HERE_OR_WHERE_SET = auto()
    NO_INIT = auto()
    NO_SELF = auto()
    WRONG_PARAMETERS = auto()

    # Failures whose mistake shows in the code.
    PLACEHOLDER_FIRST = auto()
    """The starter's `return 42` stands above the learner's work."""
    PLACEHOLDER_REACHED = auto()
    NO_RETURN = auto()
    """The function has no return with a value."""
    RETURN_NOT_REACHED = auto()
    RAISE_NOT_REACHED = auto()
    PRINTS_INSTEAD = auto()
    """It ends with a print, where a return is wanted."""
    MISSING_F_PREFIX = auto()
    MAIN_NOT_CALLED = auto()

    # Failures whose mistake shows in the answers.
    KNOWN_MISTAKE = auto()
    """It gives the answers of one of the author's Mistakes."""
    NONE = auto()
    """It gives None, which is never right."""
    NONE_NOT_HERE = auto()
    """It gives None, which is right only for other inputs."""
    WRONG_TYPE = auto()
    TOO_LONG = auto()
    LOOKS_ALIKE = auto()
    """The difference is hard to see, as in spaces or capitals."""
    DOCTEST_TEXT = auto()
    """The value is all but right, and doctest refuses its text."""
    # Each of these six holds of every wrong answer.
    BACKWARDS = auto()
    REORDERED = auto()
    ONE_TOO_HIGH = auto()
    ONE_TOO_LOW = auto()
    LACKS_LAST = auto()
    LACKS_FIRST = auto()

    # Findings, where the rule alone does not say which advice is given.
    NOT_PYTHON = auto()
    """The file is a notebook or rich text."""
    TABS_AND_SPACES = auto()
    CURLY_QUOTES = auto()
    INVISIBLE_SPACE = auto()
    STRANGE_CHARACTER = auto()
    OWN_NAME_BANNED = auto()
    """The learner has given a banned name to something of their own."""

    # Notes on the files and their imports.
    ENCODING = auto()
    NEWER_SYNTAX = auto()
    TOP_LEVEL_PASSED_OVER = auto()
    MISSING_FILE = auto()
    MISSING_MODULE = auto()
    STAND_IN = auto()
    """A module's import does nothing here, and no failing function uses the module."""
    STAND_IN_USED = auto()
    COURSES_MODULE_USED = auto()
    BROWSER = auto()
    """A line fails only because it runs in a browser."""

    # Notes on a function that is not the one that was graded.
    DEFINED_TWICE = auto()
    REPLACED_BY_IMPORT = auto()
    REPLACED_BY_PLACEHOLDER = auto()
    REPLACED_BY_VARIABLE = auto()
    INDENTED_DEFINITION = auto()
    MISNAMED = auto()

    # Notes on how a problem was graded.
    OTHER_NAME = auto()
    """It was graded under another of the names that the problem allows."""
    SLOW = auto()
    NOT_RUN = auto()
    """It failed, and a hang kept some of its cases from running."""
    HIDDEN_LEFT_OUT = auto()
    SUGGESTED_HELPER = auto()


AnyCause = Enum
"""A `Cause`, an `ErrorCause` or a `SyntaxCause`. The modules of the last two import this one."""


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


class Diagnosis(NamedTuple):
    """Why a case fails, as far as that is known. A `Failure` takes its hint from this."""

    cause: AnyCause
    text: str
    """The hint, or '' if nothing can be said for certain."""
    line: int | None = None
    """The line of the listing to show, if it is not that of the error."""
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
    """The smallest case found on which an answer is wrong.

    Attributes:
        args: The arguments, if the case is a call.
        expected: The right answer. If there are `comparisons`, it is that of the first.
        hint: What is likely wrong, or '' if nothing can be said for certain.
        got: The answer if it was a str, its repr if it was not, and None if there was none.
        got_type: The name of the answer's type.
        error: What happened instead of an answer, such as an exception or a hang.
        line: Where the error arose, the loop that never ended, or the line that the hint is about.
        code: The text of that line.
        printed: What the case printed.
        mistake: Words that are the same for all who fail in this way, or '' if it is not known.
        earlier_calls: The cases after which it fails, as text, if it is right when run alone.
        kind: The `kind` of its case, such as 'call' or 'script', or else 'hidden'.
        case: The case as text, unless it is just a call with `args`.
        comparisons: Each thing that differs, where more than a call's value is compared.
        dialogue: For a program, what its terminal showed.
        file: The file of `line`, if the learner has several.
        cause: Why it has its `hint`. This and the fields below are in no stored or JSON report.
        aspect: What the first of the `comparisons` is about.
        exception: The name of the exception behind `error`, if there is one.
        test: If the case is a test: its file, its name, and the line at which it failed, or 0.

    >>> from pathlib import Path
    >>> from stringlab.assignment import Assignment, Problem
    >>> problem = Problem(lambda n: 2 * n, 5, name="double", cases=[(0,), (2,), (3,)])
    >>> homework = Assignment("Homework 1", "hw1.py", [problem])
    >>> _ = Path("hw1.py").write_text("def double(n): return n * n // n")
    >>> failure = check(assignment=homework).problems["double"].failure
    >>> failure.shown_case("double"), failure.expected, failure.got
    ('double(0)', 0, None)
    >>> failure.exception, failure.line, failure.cause.name
    ('ZeroDivisionError', 1, 'DIVIDES_BY_ZERO')
    """

    args: tuple[Any, ...]
    expected: Any
    hint: str
    got: str | None = None
    got_type: str | None = None
    error: str | None = None
    line: int | None = None
    code: str | None = None
    printed: str = ""
    mistake: str = ""
    earlier_calls: tuple[str, ...] = ()
    kind: str = "call"
    case: str = ""
    comparisons: tuple[Comparison, ...] = ()
    dialogue: str = ""
    file: str = ""
    cause: AnyCause = field(default=Cause.UNKNOWN, compare=False)
    aspect: Aspect | None = field(default=None, compare=False, repr=False)
    exception: str = field(default="", compare=False, repr=False)
    test: tuple[str, str, int] | None = field(default=None, compare=False, repr=False)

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

    @property
    def is_held_back(self) -> bool:
        """Whether Gradescope keeps it from the learner, for now or for good."""
        return self.group.visibility not in ("", "visible")


@dataclass(frozen=True)
class ProblemResult:
    """How one problem went.

    Attributes:
        status: 'passed', 'failed' or 'not_attempted'. It tells only whether the answers are right.
        function: The name under which the file defines it.
        points: What it has earned, less what broken rules take.
        cases: How many cases were run.
        failure: The smallest failing case, if it has failed.
        passed: How many cases it got right.
        not_run: How many cases were not run, because of a hang or because the function is slow.
        max_points: What it is worth.
        bonus: Whether its points are on top of full marks.
        one_of: The name of a set of problems of which only the best counts, or ''.
        groups: For partial credit, whether it passed each group of cases.
        first_unfinished: For the report's note, words on the first case that did not finish.
        tests: The groups that a platform lists one by one, each with its points.

    >>> from pathlib import Path
    >>> from stringlab.assignment import Assignment, Problem
    >>> problem = Problem(lambda n: 2 * n, 5, name="double", cases=[(0,), (2,), (3,)])
    >>> homework = Assignment("Homework 1", "hw1.py", [problem])
    >>> _ = Path("hw1.py").write_text("def double(n): return n * n")
    >>> result = check(assignment=homework).problems["double"]
    >>> result.status, result.passed, result.cases, result.points, result.max_points
    ('failed', 2, 3, 0.0, 5.0)
    >>> result.failure.args
    (3,)
    """

    status: Status
    function: str
    points: float = 0.0
    cases: int = 0
    failure: Failure | None = None
    passed: int = 0
    not_run: int = 0
    max_points: float = 0.0
    bonus: bool = False
    one_of: str = ""
    groups: dict[str, bool] = field(default_factory=dict, hash=False)
    first_unfinished: str = field(default="", compare=False, repr=False)
    tests: tuple[TestResult, ...] = field(default=(), compare=False, repr=False)

    @property
    def is_forfeit(self) -> bool:
        """Whether it is right, but short of its points because it breaks a rule."""
        # Stored results may hold points that were rounded.
        return self.status == "passed" and round(self.points, 6) < round(self.max_points, 6)


@dataclass(frozen=True, order=True)
class Finding:
    """A broken rule, or a remark on style.

    Attributes:
        line: The line that it is about.
        rule: The rule's name, such as 'banned-token', 'syntax-error' or 'magic-number'.
        message: What is wrong, and what to do about it.
        costs: The problems that this takes points from.
        points: For style, what its rule adds to the estimate, however often it is broken.
        code: The text of the line, for an error.
        file: The file of `line`, if the learner has several.
        summary: For an error that keeps the whole file from running, `message` without its advice.
        cause: Which advice `message` gives, where `rule` does not say.

    >>> from pathlib import Path
    >>> from stringlab.assignment import Assignment, Problem, Rules
    >>> problem = Problem(lambda n: 2 * n, 5, name="double", cases=[(0,), (2,), (3,)])
    >>> homework = Assignment("Homework 1", "hw1.py", [problem], rules=Rules(banned=["sum"]))
    >>> _ = Path("hw1.py").write_text("def double(n): return sum((n, n))")
    >>> [finding] = check(assignment=homework).rules
    >>> finding.line, finding.rule, finding.costs
    (1, 'banned-token', ('double',))
    """

    line: int
    rule: str
    message: str
    costs: tuple[str, ...] = ()
    points: float = 0
    code: str = ""
    file: str = ""
    summary: str = field(default="", compare=False, repr=False)
    cause: AnyCause = field(default=Cause.UNKNOWN, compare=False, repr=False)


@dataclass(frozen=True)
class Report:
    """All that is said about one learner's work. `check` returns one.

    Attributes:
        file: The name of the learner's main file.
        problems: How each problem went, by its name, in the assignment's order.
        rules: Each broken rule of the course, and each error at the top level or in the syntax.
        style: Each place that breaks the style guide.
        style_deduction: An estimate of what style may cost, which is not taken off the score.
        notes: Sentences that the learner should read, and that cost nothing. From `check`, each is
            a `Note`, which is a str with a `cause`.
        title: The assignment's title.
        max_score: Full marks, without the bonus.
        max_bonus: The most that bonus problems can add.
        python: The version of Python that graded it, such as '3.12.4'.
        hand_marked: The most points of each problem that a person marks. No score or maximum here
            includes them.

    >>> from pathlib import Path
    >>> from stringlab.assignment import Assignment, Problem
    >>> problem = Problem(lambda n: 2 * n, 5, name="double", cases=[(0,), (2,), (3,)])
    >>> homework = Assignment("Homework 1", "hw1.py", [problem])
    >>> _ = Path("hw1.py").write_text("def double(n): return n + n")
    >>> report = check(assignment=homework)
    >>> report.score, report.max_score, report.ok
    (5.0, 5.0, True)
    >>> report.problems["double"].status
    'passed'
    """

    file: str
    problems: dict[str, ProblemResult]
    rules: tuple[Finding, ...] = ()
    style: tuple[Finding, ...] = ()
    style_deduction: int = 0
    notes: tuple[str, ...] = ()
    title: str = ""
    max_score: float = 0.0
    max_bonus: float = 0.0
    python: str = ""
    hand_marked: dict[str, float] = field(default_factory=dict, hash=False)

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


def cannot_run(
    line: int,
    rule: str,
    summary: str,
    advice: str,
    code: str,
    cause: AnyCause = Cause.UNKNOWN,
) -> Finding:
    """Return the finding on an error that keeps the whole file from running."""
    message = f"{summary}. {advice}".strip()
    return Finding(line, rule, message, code=code, summary=summary, cause=cause)


def hidden_label(group: str) -> str:
    """Return the name by which a hidden group stands among a result's `groups`."""
    return f"{group} (hidden)"


_AtLine = TypeVar("_AtLine", Failure, Finding)


def located(found: _AtLine, listing: Listing) -> _AtLine:
    """Turn a line of the listing into a file's name and a line of that file."""
    if not found.line:
        return found
    file, line = listing.locate(found.line)
    return replace(found, file=file, line=line)


def with_lines_located(report: Report, listing: Listing) -> Report:
    """Give every failure and finding of a report its own file's name and line."""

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
