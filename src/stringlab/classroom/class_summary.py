"""Sum up a class for its instructor, in index.html and grades.csv."""

import base64
import hashlib
import re
import statistics
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from ..core.text import join_words
from ..reports.failure_view import FailureRow, FailureView, view_of_result
from ..reports.html import render
from .class_list import by_section
from .feedback import TEMPLATES
from .late import Deadline, length_in_words
from .records import FIRST_COLUMNS, Person, Scheme, State
from .similarity import Likeness
from .table import Cell, as_csv


class PassRate(NamedTuple):
    """How many learners passed a problem, failed it, or were right but broke a rule."""

    problem: str
    passed: int
    failed: int
    forfeit: int


class Concern(NamedTuple):
    """One reason to look at a learner."""

    heading: str
    applies: Callable[[Person], bool]
    detail: Callable[[Person], str] = lambda person: ""
    """Gives the words to put after a learner's name."""
    has_sentences: bool = False
    """Whether those words are so long that each learner needs a line."""


class Summary(NamedTuple):
    """A class as it is shown: its people, with their marks and pages, sorted by name."""

    scheme: Scheme
    people: list[Person]
    skipped: Sequence[str] = ()
    notices: Sequence[str] = ()
    likenesses: Sequence[Likeness] = ()
    ran_unconfined: bool = False
    """Whether any learner's code is known to have run outside a sandbox."""
    deadline: Deadline | None = None

    def concerns(self) -> list[tuple[Concern, list[Person]]]:
        """Return each reason to look at a learner, with all the people that it applies to."""
        concerns = []
        for concern in _CONCERNS:
            if concerned := [person for person in self.people if concern.applies(person)]:
                concerns.append((concern, concerned))
        return concerns

    def pass_rates(self) -> list[PassRate]:
        """Return the pass rate of each problem."""
        all_statuses = [_statuses(person) for person in self.people if _statuses(person)]
        rates = []
        for index, problem in enumerate(self.scheme.problems):
            counts = Counter(statuses[index] for statuses in all_statuses)
            rates.append(PassRate(problem, counts["passed"], counts["failed"], counts["forfeit"]))
        return rates

    def broken_rules(self) -> list[tuple[str, int]]:
        """Return each broken rule with how many learners broke it, the commonest first."""
        counts: Counter[str] = Counter()
        for person in self.people:
            if person.result.report:
                counts.update(sorted({finding.rule for finding in person.result.report.rules}))
        return counts.most_common()


def _statuses(person: Person) -> list[str]:
    return person.result.scores.statuses if person.result.scores else []


def _handed_in_nothing(person: Person) -> bool:
    """Tell whether a learner owes work. With a doubt, a submission may be theirs after all."""
    owes_work = not (person.is_excused or person.is_test_student)
    return not person.submitter and owes_work and not person.doubt


def _override(person: Person) -> str:
    return "" if person.mark.override is None else f"override of {person.mark.override:g}"


def _why_not_graded(person: Person) -> str:
    return f"{person.note} Has an {_override(person)}." if _override(person) else person.note


def _late_penalty(person: Person) -> str:
    if _override(person) or person.score is None:
        return _override(person)
    delay = f"{length_in_words(late.delay)}, " if (late := person.lateness) and late.delay else ""
    if person.mark.has_late_penalty:
        return f"{delay}penalty of {person.mark.late_penalty(person.score):g}"
    return f"{delay}no penalty"


_CONCERNS = [
    Concern(
        "Check who this is",
        lambda person: bool(person.doubt),
        lambda person: person.doubt,
        has_sentences=True,
    ),
    Concern(
        "Handed in, but not graded",
        lambda person: person.score is None and bool(person.submitter),
        _why_not_graded,
        has_sentences=True,
    ),
    Concern(
        "Marks to look at again",
        lambda person: bool(person.to_review),
        lambda person: " ".join(person.to_review),
        has_sentences=True,
    ),
    Concern("Handed in nothing", _handed_in_nothing, _override),
    Concern(
        "Still to be marked by hand",
        lambda person: person.state is State.TO_MARK,
        lambda person: join_words(list(person.unmarked)),
    ),
    Concern(
        "An override holds back a higher grade",
        lambda person: person.held_back_from is not None,
        lambda person: f"{person.final:g} in place of {person.held_back_from:g}",
    ),
    Concern(
        "Python cannot read the file",
        lambda person: bool(person.result.report and person.result.report.syntax_error),
        _override,
    ),
    Concern(
        "Right, but lost points to a rule", lambda person: "forfeit" in _statuses(person), _override
    ),
    Concern("No points", lambda person: person.final == 0),
    Concern("Late", lambda person: person.is_late, _late_penalty),
    Concern("Excused", lambda person: person.is_excused),
]


def index_page(summary: Summary) -> bytes:
    """Return the instructor's page about the whole class."""
    people = summary.people
    scores = [person.score for person in people if person.score is not None]
    name_counts = Counter(person.name for person in people)
    sections = by_section(people)
    sections_of: dict[int, list[int]] = {person.key: [] for person in people}
    for number, members in enumerate(sections.values(), start=1):
        for person in members:
            sections_of[person.key].append(number)
    script = (TEMPLATES / "table.js").read_text("utf-8")
    # The page's security policy lets only the script with this hash run.
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return render(
        TEMPLATES / "index.html",
        summary=summary,
        scheme=summary.scheme,
        people=people,
        graded=len(scores),
        without_report=sum(not each.result.report for each in people if each.score is not None),
        mistakes=find_common_mistakes(people),
        has_late_penalties=any(person.mark.has_late_penalty for person in people),
        has_appeals=any(person.mark.appeal is not None for person in people),
        median=statistics.median(scores or [0]),
        mean=round(statistics.fmean(scores or [0]), 1),
        spread=sorted(Counter(scores).items(), reverse=True),
        has_remark_points=any(person.mark.remark_points for person in people),
        sections=list(sections),
        sections_of=sections_of,
        shared_names={name for name, count in name_counts.items() if count > 1},
        script=script,
        script_hash=script_hash,
    ).encode()


# Find the mistakes that several learners share, and what exactly they share.

_MOST_SHOWN = 10


class CommonMistake(NamedTuple):
    """The learners who fail a problem in the same way. It holds only what is true of them all."""

    problem: str
    call: str
    """The smallest failing call, or "" if theirs differ."""
    facts: list[FailureRow]
    people: list[Person]


class CommonMistakes(NamedTuple):
    """The commonest mistakes of a class, and how much that leaves out."""

    shown: list[CommonMistake]
    more: int
    """How many other mistakes are shared."""
    unshared: int
    """How many failures are in one file only."""


class _Failed(NamedTuple):
    """One learner's failure on one problem."""

    person: Person
    view: FailureView
    mistake: str


def find_common_mistakes(
    people: Iterable[Person], most: int | None = _MOST_SHOWN
) -> CommonMistakes:
    """Group the failures of a class, the commonest first."""
    groups: dict[tuple[str, Hashable], list[_Failed]] = {}
    for person in people:
        if not person.result.report or person.result.report.syntax_error:
            continue
        for problem, result in person.result.report.problems.items():
            if result.failure and (view := view_of_result(result)):
                failed = _Failed(person, view, result.failure.mistake)
                groups.setdefault((problem, _key(failed)), []).append(failed)

    shared = []
    for (problem, _), group in groups.items():
        if len({failed.person.result.origin for failed in group}) > 1:  # A team has only one file.
            shared.append((problem, group))
    shared.sort(key=lambda mistake: -len(mistake[1]))
    shown = [_what_is_shared(problem, group) for problem, group in shared[:most]]
    return CommonMistakes(shown, more=len(shared) - len(shown), unshared=len(groups) - len(shared))


def _key(failed: _Failed) -> Hashable:
    """Return what equal mistakes share: a known mistake and its error, or one answer to a call."""
    texts = {fact.kind: fact.text for fact in failed.view.rows}
    error = texts.get("error", "")
    if failed.mistake:
        # A mistake may be as broad as "TypeError". The error's words tell which, and its numbers
        # only depend on the case.
        return failed.mistake, re.sub("[0-9]+", "", error)
    return failed.view.call, texts.get("got"), error


def _what_is_shared(problem: str, group: list[_Failed]) -> CommonMistake:
    first = group[0]
    has_one_call = all(failed.view.call == first.view.call for failed in group)
    in_all = set.intersection(
        *({(fact.kind, fact.text) for fact in failed.view.rows} for failed in group)
    )
    facts = []
    for fact in first.view.rows:
        is_about_the_call = fact.kind in ("expected", "got", "printed")
        if (fact.kind, fact.text) in in_all and (has_one_call or not is_about_the_call):
            # The same code lies on another line in each file.
            facts.append(fact._replace(label="code", line=None) if fact.line else fact)
    if first.mistake and not any(fact.kind in ("hint", "error") for fact in facts):
        facts.append(FailureRow("hint", "mistake", first.mistake))
    call = first.view.call if has_one_call else ""
    return CommonMistake(problem, call, facts, [failed.person for failed in group])


# Write grades.csv. Its columns are a promise to programs: add to them, never change them.

_LAST_COLUMNS = "rule_findings style_estimate note id section late page final".split()


def grades_csv(summary: Summary) -> bytes:
    """Return grades.csv, with a line for each person and a column for each problem."""
    scheme = summary.scheme
    # A function may be named as one of our columns is.
    taken = FIRST_COLUMNS + _LAST_COLUMNS
    problem_titles = [f"{name}()" if name in taken else name for name in scheme.problems]
    hand_titles = [f"{name} (by hand)" for name in scheme.hand_marked]
    # A column that came later gives way, so that a function's column keeps its title.
    state_title = "state of row" if "state" in problem_titles else "state"
    header = [*FIRST_COLUMNS, *problem_titles, *_LAST_COLUMNS, state_title, *hand_titles]
    if not summary.deadline:
        return as_csv(header, (_cells(person, scheme) for person in summary.people))
    lines = (_cells(person, scheme) + _late_cells(person) for person in summary.people)
    return as_csv([*header, "handed in", "late penalty"], lines)


def _late_cells(person: Person) -> list[Cell]:
    handed_in = person.lateness and person.lateness.handed_in
    is_charged = person.mark.has_late_penalty and person.mark.override is None
    return [
        f"{handed_in:%Y-%m-%d %H:%M}" if handed_in else None,
        person.mark.late_penalty(person.score) if is_charged and person.score is not None else None,
    ]


def _cells(person: Person, scheme: Scheme) -> list[Cell]:
    numbers: list[Cell]
    if scores := person.result.scores:
        numbers = [scores.total, *scores.points, scores.rule_findings, scores.style_estimate]
    else:
        numbers = [None] * (len(scheme.problems) + 3)  # Not 0, which would pass for a grade.
    return [
        person.name,
        person.result.file,
        *numbers,
        person.note,
        person.id,
        person.section,
        "yes" if person.is_late else "",
        person.page,
        person.final,
        person.state.value,
        *(person.mark.by_hand.get(name) for name in scheme.hand_marked),
    ]
