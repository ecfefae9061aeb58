"""What a learner is told: on their page, and in the file that their platform hands to them.

It names nobody else.
"""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..core.text import join_words, printable
from ..grading import Report
from ..reports.html import render
from ..reports.terminal_report import as_text, finding_lines, joined_sections, wrap
from ..reports.wording import NotGraded
from ..source.listing import Listing
from .platforms import PLATFORMS
from .records import FEEDBACK, FEEDBACK_ZIP, Mark, Person, Reason, Scheme, labels, status_of

_UNDECIDED = NotGraded("it is not clear whose work this is. Ask your instructor")


class MarksInWords(NamedTuple):
    """A learner's marks, but for the comment. Both parts are empty if there is nothing to say."""

    headline: str
    sentences: list[str]


def _marks_in_words(person: Person, scheme: Scheme) -> MarksInWords:
    """Say what the final grade is and how it came about, or what it is waiting for."""
    sentences = []
    if person.mark.override is not None:
        sentences.append("Your instructor set the final grade.")
    elif person.score is not None:
        sentences += _adjustments(person.mark, person.score, scheme)

    headline = ""
    if sentences and person.final is not None:
        headline = f"Final grade: {person.final:g} / {scheme.full_marks:g}"
        if person.score is not None:
            sentences.insert(0, f"The automatic score is {person.score:g}.")
    elif person.unmarked:
        headline = "No final grade yet"
        sentences.append(f"Still to be marked by hand: {join_words(list(person.unmarked))}.")
    if person.is_excused:
        sentences.append("The gradebook has you excused from this assignment.")
    return MarksInWords(headline, sentences)


def why_no_report(person: Person) -> str:
    """Say why a learner has no report, or return "" if their being excused says it."""
    if person.result.reason is Reason.SEVERAL_LEARNERS:  # Its remark names other people's files.
        return _UNDECIDED.words
    return "" if person.is_excused and not person.submitter else person.result.note


def is_style_settled(person: Person) -> bool:
    """Tell whether the instructor's marks have taken the place of the estimate for style."""
    return person.mark.style is not None or person.mark.override is not None


def _adjustments(mark: Mark, score: float, scheme: Scheme) -> list[str]:
    """Return a sentence for each mark, in the order in which they apply."""
    sentences = [
        f"{name}, marked by hand: {mark.by_hand[name]:g} / {most:g}."
        for name, most in scheme.hand_marked.items()
        if name in mark.by_hand
    ]
    if mark.style is not None:
        sentences.append(f"Style: {_deduction(mark.style)}.")
    if mark.has_late_penalty:
        percent = f" ({mark.late_percent:g}%)" if mark.late_percent else ""
        sentences.append(f"Late: {_deduction(mark.late_penalty(score))}{percent}.")
    if mark.appeal is not None:
        sentences.append(f"Appeal: {mark.appeal:+g}.")
    return sentences


def _deduction(points: float) -> str:
    return f"−{points:g}" if points else "nothing off"


# Make a learner's page.

TEMPLATES = Path(__file__).with_name("templates")
_MOST_SOURCE_LINES = 3000

_LONGEST_PAGE_NAME = 50

_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def feedback_page(person: Person, scheme: Scheme) -> bytes:
    """Return one learner's page, with their report, marks and code."""
    marks = _marks_in_words(person, scheme)
    if page := person.result.finished_page:
        card = render(TEMPLATES / "marks.html", person=person, marks=marks)
        return page.replace("</h1>", "</h1>" + card.strip(), 1).encode()
    files = {}
    for number, (name, _, text) in enumerate(Listing(person.result.source).files, start=1):
        if lines := text.rstrip().split("\n") if text.strip() else []:
            more = len(lines) - _MOST_SOURCE_LINES
            prefix = f"file-{number}-" if name else ""
            files[name] = {"lines": lines[:_MOST_SOURCE_LINES], "more": more, "prefix": prefix}
    return render(
        TEMPLATES / "feedback.html",
        scheme=scheme,
        person=person,
        report=person.result.report,
        marks=marks,
        why_no_report=why_no_report(person),
        is_style_settled=is_style_settled(person),
        files=files,
        marked=_lines_at_fault(person.result.report) if person.result.report else set(),
        status_of=status_of,
    ).encode()


def _lines_at_fault(report: Report) -> set[tuple[str, int]]:
    """Return the file and line of all that breaks a rule, or that a failure points to."""
    lines = {(finding.file, finding.line) for finding in report.rules}
    for result in report.problems.values():
        if result.failure and result.failure.line:
            lines.add((result.failure.file, result.failure.line))
    return lines


def page_paths(names: Iterable[str]) -> list[str]:
    """Return a safe path for each learner's page, distinct even where file names ignore case."""
    paths = []
    taken: set[str] = set()
    for name in names:
        stem = _safe_stem(name)
        distinct = stem
        number = 1
        while distinct.casefold() in taken:
            number += 1
            distinct = f"{stem}-{number}"
        taken.add(distinct.casefold())
        paths.append(f"{FEEDBACK}/{distinct}.html")
    return paths


def _safe_stem(name: str) -> str:
    """Turn a learner's name into one that a file can have on any system."""
    decomposed = unicodedata.normalize("NFKD", name)
    unaccented = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    stem = re.sub(r"[^\w@.-]+", "-", unaccented)[:_LONGEST_PAGE_NAME].strip(".-")
    if _WINDOWS_DEVICE.match(stem):
        return "_" + stem
    return stem or "learner"


# Put a learner's feedback into the form in which their platform hands it to them.

_PAGE_ENDINGS = ".html", ".htm"
_TEXT_ENDINGS = ".py", ".txt", ".md", ""


def _upload_name(person: Person) -> str:
    """Return the name of a learner's file in feedback.zip, or "" if they cannot be sent one."""
    learner = person.result.learner
    name = printable(learner.return_as).replace("\\", "_")
    platform = PLATFORMS.get(learner.platform)
    if not (name and platform and platform.renames_feedback):
        return name
    ending = PurePosixPath(learner.location).suffix.lower().strip()
    # A file that was graded is text, whatever it is called.
    if person.result.report and ending not in (*_PAGE_ENDINGS, *_TEXT_ENDINGS, ".zip"):
        ending = ".txt"
    if ending in (*_PAGE_ENDINGS, *_TEXT_ENDINGS, ".zip"):
        return name.removesuffix(".html") + ending
    return ""  # Nothing that we write would open as a PDF or a picture.


def _upload_content(name: str, person: Person, scheme: Scheme, page: bytes) -> bytes:
    """Return the feedback for a file of this name: the page, a zip of the page, or text."""
    if name.endswith(_PAGE_ENDINGS):
        return page
    if name.endswith(".zip"):
        zipped = io.BytesIO()
        with zipfile.ZipFile(zipped, "w") as archive:
            archive.writestr(zipfile.ZipInfo("feedback.html"), page, zipfile.ZIP_DEFLATED)
        return zipped.getvalue()
    # As comments it reads well in a Python editor, and does nothing if it is run.
    lines = [f"# {printable(line)}".rstrip() for line in _as_text(person, scheme).split("\n")]
    return "\n".join([*lines, ""]).encode()


def _as_text(person: Person, scheme: Scheme) -> str:
    headline, sentences = _marks_in_words(person, scheme)
    marks = [wrap(line, "") for line in [headline, *sentences] if line]
    sections = [
        [
            "This is feedback, and not your code. Do not save it over your own file.",
            "",
            f"{scheme.title}: {person.name}",
        ],
        marks,
    ]
    if person.mark.comment:
        comment = [wrap(line, "  ") for line in person.mark.comment.splitlines()]
        sections.append(["From your instructor", *comment])
    if not person.result.report:
        sections.append([wrap(why_no_report(person), "")])
    elif person.result.report.style and is_style_settled(person):
        sections.append([as_text(replace(person.result.report, style=()))])
        sections.append(["Style", *finding_lines(person.result.report.style)])
    else:
        sections.append([as_text(person.result.report)])
    return joined_sections(sections)


def feedback_files(
    people: list[Person], scheme: Scheme, with_zip: bool
) -> Iterator[tuple[str, bytes]]:
    """Yield the path and the content of each page, and then of the zip to upload, if any."""
    teams = _teams_by_upload(people)
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        for person in people:
            page = feedback_page(person, scheme)
            yield person.page, page
            name_in_zip = _upload_name(person)
            if with_zip and name_in_zip and name_in_zip not in archive.NameToInfo:
                if members := teams.get(person.result.learner.return_as):
                    person = _as_one_person(members, scheme)
                    page = feedback_page(person, scheme)
                content = _upload_content(name_in_zip, person, scheme, page)
                # A bare ZipInfo has a fixed date, so the same results give the same bytes.
                archive.writestr(zipfile.ZipInfo(name_in_zip), content, zipfile.ZIP_DEFLATED)
    if archive.filelist:
        yield FEEDBACK_ZIP, zipped.getvalue()


def upload_notices(people: list[Person]) -> list[str]:
    """Name those whose page cannot go back through their platform as others' can, or not whole."""
    notices = []
    platforms = {each.result.learner.platform for each in people if each.result.learner.return_as}
    on_those = [each for each in people if each.result.learner.platform in platforms]
    if left_out := [each for each in on_those if not _upload_name(each)]:
        notices.append(
            f"Not in {FEEDBACK_ZIP}, as they uploaded no text or zip to answer: {labels(left_out)}."
        )
    teams = _teams_by_upload(people).values()
    if names := [team[0].result.learner.name for team in teams if _have_unequal_marks(team)]:
        notices.append(
            f"A team has one page in {FEEDBACK_ZIP}, without marks where its members' differ. "
            f"Their own pages in {FEEDBACK}/ have them: {join_words(names):.300}."
        )
    return notices


def _teams_by_upload(people: list[Person]) -> dict[str, list[Person]]:
    """Return each team's members, by the name of their page in the zip."""
    teams: dict[str, list[Person]] = {}
    for person in people:
        if person.submitter and person.submitter.team and person.submitter.return_as:
            teams.setdefault(person.submitter.return_as, []).append(person)
    return teams


def _have_unequal_marks(members: list[Person]) -> bool:
    return any(member.mark != members[0].mark for member in members)


def _as_one_person(members: list[Person], scheme: Scheme) -> Person:
    """Return a team as it shows on the one page that a platform hands to all of it."""
    team = replace(members[0], on_roster=None, is_excused=False)
    # One member's marks are not for the others to see.
    return team.with_mark(Mark(), scheme.hand_marked) if _have_unequal_marks(members) else team
