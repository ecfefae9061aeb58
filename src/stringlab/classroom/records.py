"""The records of a class: its people, what each handed in, and what each got.

An Identity is what one source calls someone: a file's name, or a line of the roster or the marks.
A Person joins those that mean the same someone, and has their SubmissionResult and their Mark.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from ..assignment.loaded import LoadedAssignment
from ..core.text import counted
from ..grading import ProblemResult, Report
from ..grading.report import TOP_LEVEL_FAILURE
from ..reports.wording import NotGraded
from ..source.listing import Listing, place
from .late import Deadline, Lateness
from .remarks import STYLE, Placement, Remark

# The names of the files and folders in a results folder.
GRADES = "grades.csv"
INDEX = "index.html"
FEEDBACK = "feedback"
FEEDBACK_ZIP = "feedback.zip"
STORED = "results.json"
MARKS = "marks.csv"
ATTACHMENTS = "attachments"
INTERRUPTED = "interrupted"
WHY_KEPT = "why.txt"
"""In a copy of earlier results, what the run that replaced them lost."""
GRADEBOOK_ENDINGS = ".csv", ".tsv", ".txt", ".xls", ".xlsx"
"""The endings that the filled gradebook keeps from the roster. Any other becomes .csv."""
UPLOADS = [*(f"gradebook{ending}" for ending in GRADEBOOK_ENDINGS), FEEDBACK_ZIP]
"""The files that go back to the platform."""
REPLACED = [GRADES, INDEX, FEEDBACK, STORED, *UPLOADS]
"""All that a run may replace. The swap in results_folder.py needs grades.csv to come first."""
FIRST_COLUMNS = ["learner", "file", "score"]
"""How grades.csv begins, in every version."""
WORK_HAS_CHANGED = "The work has changed since it was marked."
NO_WORK = "nothing"
"""The `work` of someone who handed in nothing."""


@dataclass(frozen=True)
class Identity:
    """What one source says of who someone is. Only a download fills in all of it."""

    name: str
    id: str = ""
    platform: str = ""
    """The name of the platform whose download they are in, if any."""
    aliases: tuple[str, ...] = ()
    """Other names and numbers that they go by."""
    section: str = ""
    late: bool = False
    attempt: tuple[int, ...] = ()
    """A version or a time, which is higher for a later attempt. Empty if it is not known."""
    location: str = ""
    """The path, within the submissions, of the file or folder that names them."""
    return_as: str = ""
    """What their feedback page must be called for the platform to hand it to them."""
    doubt: str = ""
    """For the instructor: why this may not be who it seems."""
    team: str = ""
    """On a roster, their group. In a download, the Moodle group that this is, with no id."""

    @property
    def submission_key(self) -> str:
        """What tells their submission from every other in a download."""
        if self.id:
            return f"{self.platform}/{self.id.casefold()}"
        return f"{self.platform}//{self.section}/{self.name}/{self.location}"

    @property
    def sort_key(self) -> tuple[str, ...]:
        """The key that sorts by name, and namesakes always in the same order."""
        return self.name.casefold(), self.id, self.location

    @property
    def label(self) -> str:
        """The name, with the id or the section that tells two people of one name apart."""
        name = self.name or self.id
        detail = self.id if self.id not in ("", name) else self.section
        return f"{name} ({detail})" if detail else name

    def with_doubt(self, doubt: str) -> "Identity":
        """Return this identity with one more sentence of doubt about who it is."""
        return replace(self, doubt=f"{self.doubt} {doubt}".strip())


@dataclass(frozen=True, kw_only=True)
class RosterLine(Identity):
    """What the roster says of someone, and where. Its `aliases` are all their ids and emails."""

    line: int
    is_test_student: bool = False
    hand_in_time: str = ""
    """When they handed in, as a platform's worksheet writes it."""


@dataclass(frozen=True)
class Scheme:
    """An assignment's title, problems and points, stored so that results open without its file."""

    title: str
    file: str
    problems: list[str]
    max_score: float
    max_bonus: float
    max_style: float | None
    """The most that style can cost, or None if the assignment has no style guide."""
    hand_marked: dict[str, float] = field(default_factory=dict)
    """The most points of each problem that a person marks."""
    statements: dict[str, str] = field(default_factory=dict, compare=False)
    """The statement of each of those that has one."""

    @property
    def full_marks(self) -> float:
        """What a final grade is out of: `max_score`, and the problems that a person marks."""
        return round(self.max_score + sum(self.hand_marked.values()), 6)

    @property
    def parts(self) -> dict[str, str]:
        """What a remark's points can count toward, each with its name for people."""
        style = {} if self.max_style is None else {STYLE: "Style"}
        return {"": "The whole grade", **style, **{name: name for name in self.hand_marked}}

    @classmethod
    def of(cls, assignment: LoadedAssignment) -> "Scheme":
        """Return the scheme of an assignment."""
        style = assignment.rules.style
        return cls(
            title=assignment.title,
            file=assignment.file,
            problems=[problem.name for problem in assignment.problems],
            max_score=assignment.most_points(bonus=False),
            max_bonus=assignment.most_points(bonus=True),
            max_style=style.most if style else None,
            hand_marked={each.name: each.points for each in assignment.hand_marked},
            statements={e.name: e.statement for e in assignment.hand_marked if e.statement},
        )

    def is_same_homework(self, other: "Scheme") -> bool:
        """Tell whether both have one title and file name, whatever their problems and points."""
        return self.title == other.title and self.file == other.file


class Reason(Enum):
    """A reason for having no score that the program acts on. Other reasons are only words.

    results.json stores the values, so they must not change.
    """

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


class Scores(NamedTuple):
    """The numbers that grades.csv has for a graded learner."""

    total: float
    points: list[float]
    """For each problem."""
    statuses: list[str]
    """For each problem: passed, failed, forfeit or not_attempted. Empty if they are not known."""
    rule_findings: float
    style_estimate: float


class Walkthrough(NamedTuple):
    """What `explain` says of a failure, as text. It never holds the change that mends it."""

    paragraphs: list[tuple[str, str]]
    """Each is some words, and any code that follows them."""
    contrast: list[tuple[str, str, str]]
    """The rows of its table, the first of which holds the headings."""
    trace: str


class Attachment(NamedTuple):
    """A file that was handed in beside the code, or that could not be graded."""

    name: str
    digest: str
    """Its name in the folder of attachments, or "" if it could not be kept."""
    why_not_kept: str = ""


@dataclass(frozen=True, eq=False)
class SubmissionResult:
    """One submission, with its report or the reason why it has none. No roster alters it."""

    learner: Identity = Identity("")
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
    walkthroughs: dict[str, Walkthrough] = field(default_factory=dict)
    """With --explain, one for each problem that fails a visible case."""
    attachments: tuple[Attachment, ...] | None = None
    """The files that `source` does not hold. None in results of a release that kept none."""

    @cached_property
    def work(self) -> str:
        """A digest of all that was handed in, whatever its names. See `is_same_work`."""
        code = [file.text for file in Listing(self.source).files]
        if self.attachments is None:
            return _digest(code) if self.source else ""
        return _digest(code) + _digest([each.digest for each in self.attachments])

    @property
    def origin(self) -> tuple[str, str]:
        """Where it lay in the download. Partners who handed in one file have the same."""
        return self.file, self.learner.location

    @cached_property
    def scores(self) -> Scores | None:
        """The automatic scores, or None if it was not graded."""
        report = self.report
        if report is None:
            return None
        return Scores(
            total=report.score,
            points=[result.points for result in report.problems.values()],
            statuses=[status_of(result) for result in report.problems.values()],
            rule_findings=len(report.rules),
            style_estimate=report.style_deduction,
        )

    @property
    def note(self) -> str:
        """What an instructor should know beyond the numbers."""
        if not self.report:
            return NotGraded(self.remark).words
        return _sentences(self.remark, *self.report.notes, *_what_went_wrong(self.report))

    @property
    def finished_page(self) -> str:
        """The HTML of its feedback page, if that was kept in the place of a report."""
        return ""


class GivenRemark(NamedTuple):
    """A remark in one learner's work, or a suggestion that was dismissed there."""

    name: str
    """The name of its slot in the remarks file."""
    placement: Placement
    remark: Remark
    """It has no points if the marks file has settled what it counts toward."""

    @property
    def words(self) -> str:
        """What the learner reads."""
        return self.placement.finding or self.remark.words


@dataclass(frozen=True)
class Mark:
    """One person's marks. None means that no mark was given, which is not a mark of 0."""

    style: float | None = None
    late_points: float | None = None
    late_percent: float | None = None
    override: float | None = None
    comment: str = ""
    appeal: float | None = None
    """Points that are added, after the deductions. The comment says what they are for."""
    by_hand: dict[str, float] = field(default_factory=dict, hash=False)
    """The points of each problem that a person has marked."""
    extension: str = ""
    """Days or a date, as it was typed."""
    remarks: tuple[GivenRemark, ...] = ()
    remark_points: float = 0
    """What the remarks add to the grade as a whole, and not to style or to one problem."""

    @property
    def judgement(self) -> tuple[object, ...]:
        """The marks that judge the work itself, and not when it came. Empty if there are none."""
        marks = self.style, self.override, self.appeal, self.comment or None, self.by_hand or None
        return marks if any(each is not None for each in marks) else ()

    @property
    def has_late_penalty(self) -> bool:
        """Whether the instructor has decided on lateness, even if that it costs nothing."""
        return self.late_points is not None or self.late_percent is not None

    @property
    def has_points(self) -> bool:
        """Whether there is any mark but words and an extension."""
        return replace(self, comment="", extension="", remarks=()) != Mark()

    def earned(self, score: float) -> float:
        """Return an automatic score with the points of the hand-marked problems and the remarks."""
        return round(max(0.0, score + sum(self.by_hand.values()) + self.remark_points), 6)

    def late_penalty(self, score: float) -> float:
        """Return the points that lateness takes off what is `earned` with this automatic score."""
        earned = self.earned(score)
        return round((self.late_points or 0) + earned * (self.late_percent or 0) / 100, 2)

    def adjusted(self, score: float) -> float:
        """Return what an automatic score comes to with all these marks but the override."""
        deductions = (self.style or 0) + self.late_penalty(score)
        left = max(0.0, self.earned(score) - deductions)
        return round(left + (self.appeal or 0), 6)


class State(Enum):
    """Where a person stands. Each has one state: the first of these that holds."""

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


@dataclass(frozen=True, eq=False)
class Person:
    """Someone whom the roster lists, or the submissions name, or both; and what they get."""

    key: int
    """Their number in one results folder. It stays when their name or the roster changes."""
    on_roster: RosterLine | None = None
    submitter: Identity | None = None
    """What their submission says of them."""
    section: str = ""
    """Their section, by the submissions' name for it if there is one."""
    former_names: tuple[str, ...] = ()
    """From earlier rosters and submissions. Marks may still be written under these."""
    former_ids: tuple[str, ...] = ()
    confirmed: str = ""
    """The `submission_key` of the submission that the instructor last said is theirs."""
    score: float | None = None
    final: float | None = None
    """The grade after the instructor's marks, or None while a score or a mark is lacking."""
    is_in_gradebook: bool = False
    """Whether the gradebook has that grade."""
    typed: Mark = Mark()
    """What the marks file gives them."""
    marked_work: str | None = None
    """The `work` that the results had when the file's marks for it were last changed."""
    handles: tuple[str, ...] = ()
    """What the remarks file calls them, which never changes. New remarks go under the first."""
    former_sections: tuple[str, ...] = ()
    page: str = ""
    """The path of their feedback page within the results folder."""

    # The fields above are stored, so that the next run can tell what it loses. The rest are not.
    _: KW_ONLY
    result: SubmissionResult = SubmissionResult(remark="handed in nothing")
    match_doubt: str = ""
    """Why they may have another's submission, or lack their own."""
    is_excused: bool = False
    unmarked: tuple[str, ...] = ()
    """The problems that a person marks, and that have no mark for them yet."""
    has_unknown_marks: bool = False
    """Whether they had marks, which a results folder of an earlier version did not record."""
    earlier_work: str | None = None
    """Their `work` before this run, if they were in the results."""
    mark: Mark = Mark()
    """All their marks: those that were typed, those of the marking page, and the late rule's."""
    lateness: Lateness | None = None
    """How their work stands to the deadline, if there are both."""
    is_done: bool = False
    """Whether a marker has finished with their present work."""
    to_review: tuple[str, ...] = ()
    """A sentence for each reason to look at their marks again."""

    @cached_property
    def name(self) -> str:
        """The name to show, which is the roster's if it has one."""
        return next(iter(self.present_names), self.id)

    @property
    def id(self) -> str:
        """The id to show: the platform's, or else the roster's."""
        if self.submitter and self.submitter.id:
            return self.submitter.id
        return self.on_roster.id if self.on_roster else ""

    @property
    def identity(self) -> Identity:
        """Who they are, as our own files show it."""
        location = self.submitter.location if self.submitter else ""
        return Identity(self.name, self.id, section=self.section, location=location)

    @property
    def work(self) -> str:
        """A digest of all that they handed in."""
        return self.result.work if self.submitter else NO_WORK

    @property
    def label(self) -> str:
        """The name, with the id or the section that tells two people of one name apart."""
        return self.identity.label

    @property
    def is_in_team(self) -> bool:
        """Whether they are on the roster, and their submission is their team's."""
        return bool(self.on_roster and self.submitter and self.submitter.team)

    @property
    def present_names(self) -> list[str]:
        """Their names on today's roster and on their own submission, in that order."""
        names = []
        if self.on_roster:
            names.append(self.on_roster.name)
        if self.submitter and not self.is_in_team:
            names.append(self.submitter.name)
        return _distinct(names)

    @property
    def present_ids(self) -> list[str]:
        """Their numbers, logins and emails on today's roster and on their submission."""
        ids = [self.id]
        if self.on_roster:
            ids += self.on_roster.id, *self.on_roster.aliases
        if self.submitter:
            ids += self.submitter.aliases
        return _distinct(ids)

    @property
    def names(self) -> list[str]:
        """All their names, the best first."""
        return [*self.present_names, *self.former_names]

    @property
    def ids(self) -> list[str]:
        """All their numbers, logins and emails."""
        return [*self.present_ids, *self.former_ids]

    @property
    def all_sections(self) -> list[str]:
        """Each name of their section, and of those that they were in before."""
        on_roster = self.on_roster.section if self.on_roster else ""
        return _distinct([self.section, on_roster, *self.former_sections])

    def with_spellings_of(self, before: "Person") -> "Person":
        """Return this person, known also by the names, ids and sections that they had before."""
        names = [name for name in before.names if name not in self.names]
        ids = [id_ for id_ in before.ids if id_ not in self.ids]
        sections = [each for each in before.all_sections if each not in self.all_sections]
        return replace(
            self,
            former_names=(*self.former_names, *names),
            former_ids=(*self.former_ids, *ids),
            former_sections=(*self.former_sections, *sections),
        )

    def with_mark(self, mark: Mark, hand_marked: Iterable[str]) -> "Person":
        """Return this person with their marks, and with the final grade that those lead to."""
        final = mark.override
        unmarked: tuple[str, ...] = ()
        if final is None and self.score is not None:
            unmarked = tuple(name for name in hand_marked if name not in mark.by_hand)
            final = None if unmarked else mark.adjusted(self.score)
        is_entered = bool(self.on_roster) and final is not None and not self.is_excused
        return replace(self, mark=mark, unmarked=unmarked, final=final, is_in_gradebook=is_entered)

    @property
    def is_test_student(self) -> bool:
        """Whether the platform made them up."""
        return bool(self.on_roster and self.on_roster.is_test_student)

    @property
    def is_late(self) -> bool:
        """Whether they missed their deadline or, for want of a time, the platform says so."""
        if self.lateness and self.lateness.handed_in:
            return bool(self.lateness.delay)
        return any(each and each.late for each in (self.submitter, self.on_roster))

    @property
    def doubt(self) -> str:
        """For the instructor: every reason to check who this is."""
        return _sentences(self.result.learner.doubt, self.match_doubt)

    @property
    def state(self) -> State:
        """Where they stand."""
        if self.is_test_student:
            return State.TEST_STUDENT
        if self.is_excused:
            return State.EXCUSED
        if self.final is not None:
            return State.FINAL
        if self.score is not None:
            return State.TO_MARK
        return State.NOT_GRADED if self.submitter else State.MISSING

    @property
    def held_back_from(self) -> float | None:
        """The higher grade that they would have without their override, if there is one."""
        if self.mark.override is None or self.score is None:
            return None
        earned = self.mark.adjusted(self.score)
        return earned if earned > self.mark.override else None

    @property
    def note(self) -> str:
        """What an instructor should know beyond the numbers."""
        if not self.submitter and self.is_test_student:
            return _sentences("The platform's test student.", self.doubt)
        if not self.submitter and self.is_excused:
            return _sentences("Excused.", self.doubt)
        return _sentences(self.result.note, self.doubt)


class RosterFile(NamedTuple):
    """The roster as it was given, kept so that later runs can fill it again."""

    name: str
    data: bytes
    column: str | None = None
    """The title that was given with --column."""


@dataclass(frozen=True)
class Results:
    """The results of a class: what results.json stores, and all other files are made from."""

    scheme: Scheme
    submissions: list[SubmissionResult] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """The files among the submissions that were nobody's homework."""
    model_fingerprints: dict[str, str] = field(default_factory=dict)
    seed: int | None = None
    terms: str = ""
    """What the class was graded on, by `terms_of`. Empty if that is not known."""
    judging: str = ""
    """The same, by `judging_of`."""
    is_confined: bool | None = None
    """Whether all the learners' code ran in a sandbox. None if that was not recorded."""
    roster: RosterFile | None = None
    marks_path: str = ""
    """The path from the results folder to the marks file, if any marks are in use."""
    people: list[Person] = field(default_factory=list)
    """The class list."""
    deadline: Deadline | None = None
    last_save: str = ""
    """The id of the last save in the remarks file, by which its loss is noticed."""
    written: dict[str, str] = field(default_factory=dict)
    """A digest of each file that was written from this, to tell whether someone has edited it."""


def status_of(result: ProblemResult) -> str:
    """Return a problem's status, which is "forfeit" if it is right but breaks a rule."""
    return "forfeit" if result.is_forfeit else result.status


def labels(people: Iterable[Person]) -> str:
    """Name some people, for a message."""
    return "; ".join(person.label for person in people)


def is_same_work(earlier: str, work: str) -> bool:
    """Compare two values of `work`. The earlier is shorter if less was known of the files."""
    return work.startswith(earlier)


def owners_of(results: Iterable[SubmissionResult], people: list[Person]) -> list[Person]:
    """Return the people who were given these submissions. A team's has several."""
    wanted = set(results)
    return [person for person in people if person.result in wanted]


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


def _sentences(*texts: str) -> str:
    return " ".join(filter(None, texts))


def _distinct(texts: list[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text]


def _digest(texts: list[str]) -> str:
    return hashlib.sha256("\0".join(sorted(texts)).encode(errors="replace")).hexdigest()[:12]
