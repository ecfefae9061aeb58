"""Put each learner's feedback into the form in which their platform hands it to them."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import fields, replace
from pathlib import PurePosixPath

from ..core.text import printable
from ..reports.terminal_report import as_text, finding_lines, joined_sections, wrap
from ..source.listing import place
from .annotating import code_of, lay_out, open_findings
from .feedback import PageMaker, feedback_page, is_style_settled, marks_in_words, why_no_report
from .platforms import PLATFORMS
from .records import FEEDBACK, FEEDBACK_ZIP, GivenRemark, Mark, Person, Scheme, labels

_PAGE_ENDINGS = ".html", ".htm"
_TEXT_ENDINGS = ".py", ".txt", ".md", ""


def feedback_files(
    people: list[Person], scheme: Scheme, with_zip: bool, page_of: PageMaker
) -> Iterator[tuple[str, bytes]]:
    """Yield the path and the content of each page, and then of the zip to upload, if any."""
    teams = _teams_by_upload(people)
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        for person in people:
            page = page_of(person, scheme)
            yield person.page, page
            name_in_zip = _upload_name(person)
            if with_zip and name_in_zip and name_in_zip not in archive.NameToInfo:
                if members := teams.get(person.result.learner.return_as):
                    person = _as_one_person(members)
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
    unanswered = [
        each
        for each in people
        if each.result.learner.platform not in platforms
        and (each.submitter or each.mark.override is not None or each.mark.comment)
    ]
    if platforms and unanswered:
        notices.append(
            f"Not in {FEEDBACK_ZIP}, as the platform's download has no work of theirs to answer. "
            f"Send them their pages from {FEEDBACK}/: {labels(unanswered)}."
        )
    teams = _teams_by_upload(people).values()
    if names := [team[0].result.learner.name for team in teams if _have_unequal_marks(team)]:
        notices.append(
            f"A team has one page in {FEEDBACK_ZIP}, with only the marks that its members share. "
            f"Their own pages in {FEEDBACK}/ have the rest: {'; '.join(names)}."
        )
    return notices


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
    headline, sentences, lateness = marks_in_words(person, scheme)
    marks = [wrap(line, "") for line in [headline, *sentences, *lateness] if line]
    sections = [
        [
            "This is feedback, and not your code. Do not save it over your own file.",
            "",
            f"{scheme.title}: {person.name}",
        ],
        marks,
    ]
    code = code_of(person)
    if said := [*person.mark.comment.splitlines(), *_remarks_as_text(person, scheme, code)]:
        sections.append(["From your instructor", *(wrap(line, "  ") for line in said)])
    findings = tuple(open_findings(person, code))
    if not person.result.report:
        sections.append([wrap(why_no_report(person), "")])
    elif person.result.report.style and is_style_settled(person):
        sections.append([as_text(replace(person.result.report, style=()))])
        sections.append(["Style", *finding_lines(findings)] if findings else [])
    else:
        sections.append([as_text(replace(person.result.report, style=findings))])
    return joined_sections(sections)


def _remarks_as_text(person: Person, scheme: Scheme, code: dict[str, list[str]]) -> Iterator[str]:
    files, apart = lay_out(person, scheme, code)
    remarks = [("", each) for each in apart]
    for file in files.values():
        for line, on_line in sorted(file.remarks.items()):
            remarks += [(f"Line {place(file.name, line)}: ", each) for each in on_line]
    for where, (given, points) in remarks:
        if not where and given.placement.line:
            where = f'On "{given.placement.code.strip()}": '
        yield f"{where}{given.words}" + (f" ({points})" if points else "")


def _teams_by_upload(people: list[Person]) -> dict[str, list[Person]]:
    """Return each team's members, by the name of their page in the zip."""
    teams: dict[str, list[Person]] = {}
    for person in people:
        if person.submitter and person.submitter.team and person.submitter.return_as:
            teams.setdefault(person.submitter.return_as, []).append(person)
    return teams


def _have_unequal_marks(members: list[Person]) -> bool:
    return any(member.mark != members[0].mark for member in members)


def _as_one_person(members: list[Person]) -> Person:
    """Return a team as it shows on the one page that a platform hands to all of it."""
    team = replace(members[0], on_roster=None, is_excused=False)
    if not _have_unequal_marks(members):
        return team
    # One member's marks are not for the others to see. Nor can the page say what is yet to come.
    shared = {
        field.name: getattr(team.mark, field.name)
        for field in fields(Mark)
        if all(getattr(each.mark, field.name) == getattr(team.mark, field.name) for each in members)
    }
    shared.setdefault("remarks", _shared_remarks(members))
    return replace(team, mark=Mark(**shared), final=None, unmarked=(), lateness=None)


def _shared_remarks(members: list[Person]) -> tuple[GivenRemark, ...]:
    """Return the remarks that every member has, without points, which may differ among them."""
    common = set.intersection(*({given.placement for given in e.mark.remarks} for e in members))
    return tuple(
        given._replace(remark=replace(given.remark, points=0))
        for given in members[0].mark.remarks
        if given.placement in common
    )
