"""Draw the files of a results folder from the results, the roster and the marks."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace

from .._support.text import counted, printable, shortened
from ..reports.pages import feedback_page, index_page
from ..reports.row import Row
from ..reports.spreadsheet import grades_csv
from ..reports.summary import Summary
from .gradebook import Gradebook
from .marks import Marks
from .matching import match
from .results import Results
from .roster import Roster
from .similarity import likenesses

GRADES, INDEX, FEEDBACK, FEEDBACK_ZIP = "grades.csv", "index.html", "feedback", "feedback.zip"
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


class Drawing:
    """With `is_whole` false there is nothing to upload: it would lack some learners' grades."""

    def __init__(
        self,
        results: Results,
        gradebook: Gradebook | None = None,
        marks: Marks | None = None,
        is_whole: bool = True,
    ) -> None:
        self.notices: list[str] = []
        self._is_whole, self._uploads = is_whole, dict[str, bytes]()
        matched = match(results.rows, gradebook.roster) if gradebook and is_whole else None
        rows = matched.rows if matched else results.rows
        if marks:
            rows, notices = marks.applied(rows)
            self.notices += notices if is_whole else []
        if gradebook and matched:
            finals = {member: rows[place].final for member, place in matched.places.items()}
            grades = {member: final for member, final in finals.items() if final is not None}
            self._uploads[gradebook.file], notices = gradebook.filled(grades)
            self.notices += [*_about_unmatched(matched.unmatched, gradebook.roster), *notices]
        rows = sorted(rows, key=lambda row: row.learner.order)
        pages = page_names(row.learner.name for row in rows)
        self.rows = [replace(row, page=page) for row, page in zip(rows, pages, strict=True)]
        self.notices += _about_unreturnable(self.rows)
        alike = likenesses(self.rows, results.models)
        self.summary = Summary(results.scheme, self.rows, results.skipped, self.notices, alike)

    def files(self) -> Iterator[tuple[str, bytes]]:
        """Each by its path in the folder. Pages are made one at a time."""
        zipped = io.BytesIO()
        with zipfile.ZipFile(zipped, "w") as archive:
            for row in self.rows:
                yield row.page, (page := feedback_page(row, self.summary.scheme))
                name = printable(row.learner.return_as).replace("\\", "_")
                if name and self._is_whole and name not in archive.NameToInfo:
                    archive.writestr(zipfile.ZipInfo(name), page, zipfile.ZIP_DEFLATED)
        if archive.filelist:
            yield FEEDBACK_ZIP, zipped.getvalue()
        yield from self._uploads.items()
        yield INDEX, index_page(self.summary)
        yield GRADES, grades_csv(self.rows, self.summary.scheme.problems)


def page_names(learners: Iterable[str]) -> Iterator[str]:
    """A safe and distinct path for each learner, also where file names ignore case."""
    taken: set[str] = set()
    for learner in learners:
        letters = (
            c for c in unicodedata.normalize("NFKD", learner) if not unicodedata.combining(c)
        )
        stem = re.sub(r"[^\w@.-]+", "-", "".join(letters))[:50].strip(".-") or "learner"
        name = stem = "_" + stem if _WINDOWS_DEVICE.match(stem) else stem
        number = 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.casefold())
        yield f"{FEEDBACK}/{name}.html"


def labels(rows: list[Row]) -> str:
    return shortened("; ".join(row.learner.label for row in rows), 300)


def _about_unmatched(rows: list[Row], roster: Roster) -> Iterator[str]:
    if rows:
        count = counted(len(rows), "submission")
        yield f"{count} could not be matched to one person on the roster: {labels(rows)}."
        if not any(member.name for member in roster.members):
            yield "The roster has no names to match by: export it with them."


def _about_unreturnable(rows: list[Row]) -> Iterator[str]:
    platforms = {row.learner.platform for row in rows if row.learner.return_as}
    left_out = [r for r in rows if r.learner.platform in platforms and not r.learner.return_as]
    if left_out:
        yield f"Not in {FEEDBACK_ZIP}, as they uploaded no file to answer: {labels(left_out)}."
