"""Make the files of a results folder from the results, the roster and the marks."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ..._support.text import counted
from ..people.gradebook import Gradebook
from ..people.marks import Marks
from ..people.matching import RosterMatch, match_to_roster
from ..people.roster import Roster
from ..row import Row, labels
from ..similarity.search import find_likenesses
from .feedback_upload import upload_content, upload_name
from .file_names import FEEDBACK, FEEDBACK_ZIP, GRADES, INDEX
from .grades_csv import grades_csv
from .model import Results
from .pages import feedback_page, index_page
from .summary import Summary

_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")
_LONGEST_PAGE_NAME = 50


class Rendered(NamedTuple):
    """A class's results, ready to be written."""

    summary: Summary
    files: Iterator[tuple[str, bytes]]
    """Each file's path in the folder, and its content. Pages are made as they are asked for."""


def render_results(results: Results, gradebook: Gradebook | None, marks: Marks | None) -> Rendered:
    """Apply the roster and the marks to a whole class, and make all its files."""
    matched = match_to_roster(results.rows, gradebook.roster) if gradebook else None
    rows = matched.rows if matched else results.rows
    if gradebook and matched:
        excused = gradebook.excused_lines()
        for member, index in matched.row_index.items():
            rows[index] = replace(
                rows[index],
                is_excused=member.line in excused,
                is_test_student=member.is_test_student,
            )
    notices: list[str] = []
    if marks:
        rows, notices = marks.apply(rows)

    gradebook_files = {}
    if gradebook and matched:
        notices += _unmatched_notices(matched.unmatched, gradebook.roster)
        gradebook_files[gradebook.file], gradebook_notices = _fill(gradebook, matched, rows)
        notices += gradebook_notices

    summary = _summarise(results, rows, notices)
    return Rendered(summary, _files(summary, gradebook_files, with_zip=True))


def render_partial_results(results: Results, marks: Marks | None) -> Rendered:
    """Make the files of an unfinished run. It has nothing to upload, as some grades are lacking."""
    rows = results.rows
    if marks:
        rows, _ = marks.apply(rows)  # The notices would be about those who are lacking.
    summary = _summarise(results, rows, notices=[])
    return Rendered(summary, _files(summary, gradebook_files={}, with_zip=False))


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


def _fill(
    gradebook: Gradebook, matched: RosterMatch, marked_rows: list[Row]
) -> tuple[bytes, list[str]]:
    """Fill the gradebook with the final grade of each member who has one."""
    grades = {}
    for member, index in matched.row_index.items():
        final = marked_rows[index].final
        if final is not None:
            grades[member] = final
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
        notices=notices + _unreturnable_notices(rows),
        likenesses=find_likenesses(rows, results.model_fingerprints),
    )


def _files(
    summary: Summary, gradebook_files: dict[str, bytes], with_zip: bool
) -> Iterator[tuple[str, bytes]]:
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        for row in summary.rows:
            page = feedback_page(row, summary.scheme)
            yield row.page, page
            name_in_zip = upload_name(row)
            if with_zip and name_in_zip and name_in_zip not in archive.NameToInfo:
                content = upload_content(name_in_zip, row, summary.scheme, page)
                # A bare ZipInfo has a fixed date, so the same results give the same bytes.
                archive.writestr(zipfile.ZipInfo(name_in_zip), content, zipfile.ZIP_DEFLATED)
    if archive.filelist:
        yield FEEDBACK_ZIP, zipped.getvalue()
    yield from gradebook_files.items()
    yield INDEX, index_page(summary)
    yield GRADES, grades_csv(summary.rows, summary.scheme.problems)


def _unmatched_notices(unmatched: list[Row], roster: Roster) -> list[str]:
    if not unmatched:
        return []
    count = counted(len(unmatched), "submission")
    notices = [f"{count} could not be matched to one person on the roster: {labels(unmatched)}."]
    if not any(member.name for member in roster.members):
        notices.append("The roster has no names to match by: export it with them.")
    return notices


def _unreturnable_notices(rows: list[Row]) -> list[str]:
    """Name those whose page cannot go back through their platform, though others' can."""
    platforms = {row.learner.platform for row in rows if row.learner.return_as}
    left_out = [row for row in rows if row.learner.platform in platforms and not upload_name(row)]
    if not left_out:
        return []
    return [
        f"Not in {FEEDBACK_ZIP}, as they uploaded no text or zip to answer: {labels(left_out)}."
    ]
