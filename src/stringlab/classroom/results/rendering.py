"""Make the files of a results folder from the results, the roster and the marks."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from ...core.text import counted, join_words
from ..learner import Learner
from ..mark import Mark
from ..people.gradebook import Gradebook
from ..people.joining import Joined, join
from ..people.marking import apply_marks
from ..people.marks import Marks
from ..people.roster import Member, Roster
from ..row import Row, labels, rows_showing
from ..scheme import Scheme
from ..similarity.search import find_likenesses
from ..submissions.platforms import PLATFORMS
from .feedback_upload import upload_content, upload_name
from .file_names import FEEDBACK, FEEDBACK_ZIP, GRADES, INDEX
from .grades_csv import grades_csv
from .model import Results
from .outcome import Outcome
from .pages import feedback_page, index_page
from .summary import Summary

_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")
_LONGEST_PAGE_NAME = 50


class Rendered(NamedTuple):
    """A class's results, ready to be written."""

    summary: Summary
    files: Iterator[tuple[str, bytes]]
    """Each file's path in the folder, and its content. Pages are made as they are asked for."""
    joined: Joined
    """The class list, and its rows with their marks."""

    def outcomes(self) -> dict[int, Outcome]:
        """Return what each person gets, by their key."""
        pairs = zip(self.joined.class_list.people, self.joined.rows, strict=True)
        return {person.key: Outcome.of(row, person) for person, row in pairs}


def render_results(
    results: Results,
    gradebook: Gradebook | None,
    marks: Marks | None,
    confirmed: Mapping[str, Member] | None = None,
) -> Rendered:
    """Apply the roster and the marks to a whole class, and make all its files.

    `confirmed` is as for `join`.
    """
    joined, notices = _join_and_mark(results, gradebook, marks, confirmed)
    gradebook_files = {}
    if gradebook:
        notices = _matching_notices(joined, gradebook.roster) + notices
        gradebook_files[gradebook.file], gradebook_notices = _fill(gradebook, joined)
        notices += gradebook_notices
    notices += _download_notices(results.rows, gradebook.roster.platform if gradebook else "")
    summary = _summarise(results, joined.rows, notices)
    return Rendered(summary, _files(summary, gradebook_files, with_zip=True), joined)


def render_partial_results(
    results: Results,
    new_rows: list[Row],
    gradebook: Gradebook | None,
    marks: Marks | None,
    confirmed: Mapping[str, Member],
) -> Rendered:
    """Make the files of an unfinished run's rows. It has nothing to upload, as grades are lacking.

    `results` has the whole class, without which a mark could go to a namesake.
    """
    joined, _ = _join_and_mark(results, gradebook, marks, confirmed)
    summary = _summarise(results, rows_showing(new_rows, joined.rows), notices=[])
    return Rendered(summary, _files(summary, gradebook_files={}, with_zip=False), joined)


def _join_and_mark(
    results: Results,
    gradebook: Gradebook | None,
    marks: Marks | None,
    confirmed: Mapping[str, Member] | None,
) -> tuple[Joined, list[str]]:
    """Return the class list with its rows as they are shown, and the notices about the marks."""
    joined = join(results.rows, gradebook.roster if gradebook else None, results.people, confirmed)
    excused = gradebook.excused_lines() if gradebook else set()
    rows = [
        replace(row, is_excused=person.member is not None and person.member.line in excused)
        for person, row in zip(joined.class_list.people, joined.rows, strict=True)
    ]
    rows, notices = apply_marks(rows, joined.class_list, marks, results.scheme)
    return joined._replace(rows=rows), notices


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


def _fill(gradebook: Gradebook, joined: Joined) -> tuple[bytes, list[str]]:
    """Fill the gradebook with the final grade of each member who has one."""
    grades = {}
    for person, row in zip(joined.class_list.people, joined.rows, strict=True):
        if person.member and row.final is not None:
            grades[person.member] = row.final
    return gradebook.filled(grades)


def _summarise(results: Results, rows: list[Row], notices: list[str]) -> Summary:
    """Sort the rows, give each its page, and look for solutions that are alike."""
    rows = sorted(rows, key=lambda row: row.learner.sort_key)
    paths = page_paths(row.learner.name for row in rows)
    rows = [replace(row, page=path) for row, path in zip(rows, paths, strict=True)]
    return Summary(
        scheme=results.scheme,
        rows=rows,
        skipped=results.skipped,
        ran_unconfined=results.is_confined is False,
        notices=notices + _unreturnable_notices(rows) + _unequal_team_notices(rows),
        likenesses=find_likenesses(rows, results.model_fingerprints),
    )


def _files(
    summary: Summary, gradebook_files: dict[str, bytes], with_zip: bool
) -> Iterator[tuple[str, bytes]]:
    teams = _teams_by_upload(summary.rows)
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        for row in summary.rows:
            page = feedback_page(row, summary.scheme)
            yield row.page, page
            name_in_zip = upload_name(row)
            if with_zip and name_in_zip and name_in_zip not in archive.NameToInfo:
                if members := teams.get(row.learner.return_as):
                    row = _teams_row(members, summary.scheme)
                    page = feedback_page(row, summary.scheme)
                content = upload_content(name_in_zip, row, summary.scheme, page)
                # A bare ZipInfo has a fixed date, so the same results give the same bytes.
                archive.writestr(zipfile.ZipInfo(name_in_zip), content, zipfile.ZIP_DEFLATED)
    if archive.filelist:
        yield FEEDBACK_ZIP, zipped.getvalue()
    yield from gradebook_files.items()
    yield INDEX, index_page(summary)
    yield GRADES, grades_csv(summary.rows, summary.scheme)


def _matching_notices(joined: Joined, roster: Roster) -> list[str]:
    notices = []
    if joined.unmatched:
        count = counted(len(joined.unmatched), "submission")
        notices.append(
            f"{count} could not be matched to one person on the roster: "
            f"{labels(joined.unmatched)}. To say whose one is, give it with --update --learner."
        )
        if not any(member.name for member in roster.members):
            notices.append("The roster has no names to match by: export it with them.")
    if joined.to_check:
        notices.append(
            "Matched by a name that is not quite the roster's, so check who this is: "
            f"{labels(joined.to_check)}."
        )
    return notices


def _download_notices(rows: list[Row], roster_platform: str) -> list[str]:
    """Say what each platform's download leaves out, unless the roster is from there too."""
    names = {row.learner.platform for row in rows} - {roster_platform}
    notices = [platform.without_gradebook for name, platform in PLATFORMS.items() if name in names]
    return [notice for notice in notices if notice]


def _teams_row(members: list[Row], scheme: Scheme) -> Row:
    """Return the row for the one page that a platform hands to all of a team."""
    row = members[0]
    learner = Learner(row.learner.team)
    if all(member.mark == row.mark for member in members):
        return replace(row, learner=learner, is_excused=False)
    # One member's marks are not for the others to see.
    unmarked = tuple(name for name, _ in scheme.hand_marked)
    return replace(row, learner=learner, is_excused=False, mark=Mark(), unmarked=unmarked)


def _teams_by_upload(rows: list[Row]) -> dict[str, list[Row]]:
    """Return the rows of each team's members, by the name of their page in the zip."""
    teams: dict[str, list[Row]] = {}
    for row in rows:
        if row.learner.team and row.learner.return_as:
            teams.setdefault(row.learner.return_as, []).append(row)
    return teams


def _unequal_team_notices(rows: list[Row]) -> list[str]:
    names = [
        members[0].learner.team
        for members in _teams_by_upload(rows).values()
        if len({member.mark for member in members}) > 1
    ]
    if not names:
        return []
    return [
        f"A team has one page in {FEEDBACK_ZIP}, without marks where its members' differ. "
        f"Their own pages in {FEEDBACK}/ have them: {join_words(names):.300}."
    ]


def _unreturnable_notices(rows: list[Row]) -> list[str]:
    """Name those whose page cannot go back through their platform, though others' can."""
    platforms = {row.learner.platform for row in rows if row.learner.return_as}
    left_out = [row for row in rows if row.learner.platform in platforms and not upload_name(row)]
    if not left_out:
        return []
    return [
        f"Not in {FEEDBACK_ZIP}, as they uploaded no text or zip to answer: {labels(left_out)}."
    ]
