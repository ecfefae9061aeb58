"""Make a learner's page, with their marks in words. It names nobody else."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ..core.text import counted, join_words
from ..reports.html import render
from ..reports.wording import NotGraded
from .annotating import code_of, lay_out, open_findings, signed
from .late import length_in_words, time_in_words
from .records import FEEDBACK, WORK_HAS_CHANGED, Person, Reason, Scheme, status_of

_UNDECIDED = NotGraded("it is not clear whose work this is. Ask your instructor")


class MarksInWords(NamedTuple):
    """A learner's marks, but for the comment and the remarks. Any part may be empty."""

    headline: str
    sentences: list[str]
    lateness: list[str]
    """Sentences on their time, the late rule and its arithmetic."""


def marks_in_words(person: Person, scheme: Scheme) -> MarksInWords:
    """Say what the final grade is and how it came about, or what it is waiting for."""
    sentences = []
    if person.mark.override is not None:
        sentences.append("Your instructor set the final grade.")
    elif person.score is not None:
        sentences += _adjustments(person, person.score, scheme)

    headline = ""
    if sentences and person.final is not None:
        headline = f"Final grade: {person.final:g} / {scheme.full_marks:g}"
    elif person.unmarked:
        headline = "No final grade yet"
        sentences.append(f"Still to be marked by hand: {join_words(list(person.unmarked))}.")
    if WORK_HAS_CHANGED in person.to_review and person.mark.override is None:
        sentences.append("Your instructor's marks were given before this work was handed in.")
    if person.is_excused:
        sentences.append("The gradebook has you excused from this assignment.")
    return MarksInWords(headline, sentences, list(_lateness_in_words(person)))


def why_no_report(person: Person) -> str:
    """Say why a learner has no report, or return "" if their being excused says it."""
    if person.result.reason is Reason.SEVERAL_LEARNERS:  # Its remark names other people's files.
        return _UNDECIDED.words
    return "" if person.is_excused and not person.submitter else person.result.note


def is_style_settled(person: Person) -> bool:
    """Tell whether the instructor's marks have taken the place of the estimate for style."""
    return person.mark.style is not None or person.mark.override is not None


def _adjustments(person: Person, score: float, scheme: Scheme) -> list[str]:
    """Return a sentence for each mark, in the order in which they apply."""
    mark = person.mark
    sentences = [
        f"{name}, marked by hand: {mark.by_hand[name]:g} / {most:g}."
        for name, most in scheme.hand_marked.items()
        if name in mark.by_hand
    ]
    if mark.remark_points:
        sentences.append(f"Remarks: {signed(mark.remark_points)}.")
    if mark.style is not None:
        limit = ", the most that it can cost" if mark.style == scheme.max_style != 0 else ""
        sentences.append(f"Style: {_deduction(mark.style)}{limit}.")
    if mark.has_late_penalty:
        percent = f" ({mark.late_percent:g}%)" if mark.late_percent else ""
        sentences.append(f"Late: {_deduction(mark.late_penalty(score))}{percent}.")
    if mark.appeal is not None:
        sentences.append(f"Appeal: {mark.appeal:+g}.")
    return sentences


def _deduction(points: float) -> str:
    return signed(-points) if points else "nothing off"


def _lateness_in_words(person: Person) -> Iterator[str]:
    """Yield sentences on when the work came, and on what the late rule makes of that."""
    lateness = person.lateness
    if not lateness or not lateness.handed_in:
        return
    due = (
        f"{'with your extension, ' * lateness.is_extended}it was due {time_in_words(lateness.due)}"
    )
    verdict = f"{length_in_words(lateness.delay)} late" if lateness.delay else "on time"
    yield (
        f"Handed in {time_in_words(lateness.handed_in)}, and {due} ({lateness.due.tzinfo} time): "
        f"{verdict}."
    )
    if not (rule := lateness.rule) or not lateness.delay or person.mark.override is not None:
        return
    yield f"Late work loses {rule.words}."
    if person.typed.has_late_penalty:
        yield "Your instructor set the penalty in place of this rule."
    elif lateness.is_cut_off:
        yield "This came after the cut-off."
    elif not lateness.periods:
        yield "This is within the grace period."
    else:
        total = f"{rule.amount * lateness.periods:g}{'%' if rule.is_percent else ''}"
        words = f"{counted(lateness.periods, rule.unit)} × {rule.cost} = {total}"
        if rule.is_percent and person.score is not None and not person.unmarked:
            earned, penalty = (
                person.mark.earned(person.score),
                person.mark.late_penalty(person.score),
            )
            words += f", and {person.mark.late_percent:g}% of {earned:g} is {penalty:g}"
        yield f"{words}."


# Make the page.

PageMaker = Callable[[Person, Scheme], bytes]
TEMPLATES = Path(__file__).with_name("templates")

_LONGEST_PAGE_NAME = 50

_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def feedback_page(person: Person, scheme: Scheme) -> bytes:
    """Return one learner's page, with their report, marks and code."""
    marks = marks_in_words(person, scheme)
    code = code_of(person)
    files, apart = lay_out(person, scheme, code)
    if page := person.result.finished_page:
        card = render(TEMPLATES / "marks.html", person=person, marks=marks, apart=apart, files={})
        return page.replace("</h1>", "</h1>" + card.strip(), 1).encode()
    return render(
        TEMPLATES / "feedback.html",
        scheme=scheme,
        person=person,
        report=person.result.report,
        marks=marks,
        why_no_report=why_no_report(person),
        is_style_settled=is_style_settled(person),
        files=files,
        apart=apart,
        findings=open_findings(person, code),
        status_of=status_of,
    ).encode()


def page_paths(people: Iterable[Person], taken: Iterable[str] = ()) -> dict[int, str]:
    """Return a safe path for each person's page, by their key. No two differ only in case.

    Someone keeps their `page` while their name fits it. Nobody else gets a path that is `taken`.
    """
    paths = {}
    used = {path.casefold() for path in taken}
    for person in people:
        stem = f"{FEEDBACK}/{_safe_stem(person.name)}"
        if re.fullmatch(rf"{re.escape(stem)}(-[0-9]+)?\.html", person.page, re.IGNORECASE):
            paths[person.key] = person.page
            continue
        choices = (f"{stem}-{number}.html" if number > 1 else f"{stem}.html" for number in count(1))
        paths[person.key] = next(path for path in choices if path.casefold() not in used)
        used.add(paths[person.key].casefold())
    return paths


def _safe_stem(name: str) -> str:
    """Turn a learner's name into one that a file can have on any system."""
    decomposed = unicodedata.normalize("NFKD", name)
    unaccented = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    stem = re.sub(r"[^\w@.-]+", "-", unaccented)[:_LONGEST_PAGE_NAME].strip(".-")
    if _WINDOWS_DEVICE.match(stem):
        return "_" + stem
    return stem or "learner"
