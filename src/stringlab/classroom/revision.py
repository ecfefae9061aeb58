"""One change to a results folder: what it takes over from the earlier run, and what it keeps."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from .._support.errors import InputError
from .._support.files import read_file
from .._support.text import counted, join_words
from ..reports.row import Row
from ..reports.summary import Scheme, Summary
from .drawing import FEEDBACK, GRADES, Drawing, labels
from .gradebook import Gradebook
from .marks import Marks, blank_marks
from .output import NAMES, STORED, UPLOADS, Output, holds_results, stored_in
from .results import NewerResultsError, Results, RosterFile
from .roster import Roster
from .table import SIZE_LIMIT
from .updating import Earlier
from .version1 import migrate

MARKS = "marks.csv"
Kind = Literal["all", "update", "redraw"]
"""What is graded: the whole class, a part of it, or nobody."""
_OTHER_TERMS = (
    "The rest of the class met other cases, points or rules than this run's. To grade all alike, "
    "give the earlier --assignment and --seed, or grade everyone again."
)


class Additions(NamedTuple):
    """What the command line adds. What it leaves out is as in the earlier run."""

    roster: Path | None
    column: str | None
    marks: Path | None


class Published(NamedTuple):
    summary: Summary
    paths: list[Path]
    notices: list[str]


class Revision:
    """Making one reads all that can be refused, so that nothing is after the grading."""

    def __init__(self, output: Output, scheme: Scheme, additions: Additions, kind: Kind) -> None:
        self._output, self._folder, self._is_update = output, output.folder, kind != "all"
        self.has_earlier_run = holds_results(output.folder)
        self._before = before = self._earlier_results(scheme)
        if before and kind == "redraw":
            scheme = before.scheme
        is_same = before and before.scheme[:2] == scheme[:2]
        if kind == "update" and before and before.scheme != scheme:
            raise InputError(
                f"{self._folder} has results of {before.scheme.title}, whose problems or points "
                "are not those of this run: give the same --assignment, or leave out --update"
            )
        if before and not is_same and any(row.final for row in before.rows):
            raise InputError(
                f"{self._folder} has results of {before.scheme.title}, and this run is of "
                f"{scheme.title}: give the same --assignment, or choose another --out"
            )
        self.base = before if before and is_same else Results(scheme)
        self.earlier = Earlier(before.rows if before else [])
        roster = _roster_file(additions, self.base.roster)
        self.gradebook = roster and Gradebook(
            Roster(roster.data, roster.name), scheme, roster.column
        )
        self.base = replace(self.base, scheme=scheme, roster=roster)
        self._marks_file = self._find_marks(additions.marks)
        self._marks = self._read_marks()
        if before and not is_same and not additions.marks and self._marks and self._marks.entries:
            raise InputError(
                f"{self._marks_file} has marks for {before.scheme.title}: choose another --out"
            )

    def publish(self, fresh: Results) -> Published:
        """`fresh` is `base` with this run's rows."""
        notices = list[str]()
        if self._is_update:
            rows, notices = self.earlier.merged(fresh.rows)
            skipped = list(dict.fromkeys([*self.base.skipped, *fresh.skipped]))
            if len(rows) > len(fresh.rows):
                if self.base.terms not in ("", fresh.terms):
                    notices.append(_OTHER_TERMS)
                fresh = replace(fresh, seed=self.base.seed, terms=self.base.terms)
            fresh = replace(fresh, rows=rows, skipped=skipped)
        try:  # Marks may have been added while the class was graded.
            self._marks = self._read_marks()
        except InputError as error:
            notices.append(f"The marks are as they were when the run began, since now {error}.")
        drawing = Drawing(fresh, self.gradebook, self._marks)
        names = self._output.write(replace(fresh, marks=self._marks_to_remember()), drawing.files())
        if why := self._why_keep(fresh.rows):
            notices.append(f"The earlier results are kept in {self._output.keep_earlier()}, {why}.")
        is_unreadable = not self._before and (self._folder / STORED).exists()
        self._output.publish(self._before.written if self._before else UPLOADS * is_unreadable)
        own_marks = self._folder / MARKS
        if self._marks_file == own_marks:
            # Opened so that it can never replace a file.
            with suppress(OSError), own_marks.open("xb") as file:
                file.write(blank_marks(drawing.rows))
        elif _holds_marks(own_marks, fresh.scheme):
            notices.append(f"{own_marks} was not read, as the marks come from {self._marks_file}.")
        paths = [self._folder / name for name in names if name != STORED]
        return Published(drawing.summary, [*paths, self._marks_file], drawing.notices + notices)

    def publish_aside(self, fresh: Results) -> Published:
        drawing = Drawing(fresh, marks=self._marks, is_whole=False)
        names = self._output.write(replace(fresh, marks=""), drawing.files())
        folder = self._output.publish_aside()
        return Published(drawing.summary, [folder / name for name in names if name != STORED], [])

    def _earlier_results(self, scheme: Scheme) -> Results | None:
        folder = self._folder
        if not self.has_earlier_run:
            return None
        try:
            return stored_in(folder) or migrate(folder / GRADES, folder / FEEDBACK, scheme)
        except InputError as error:
            if self._is_update or isinstance(error, NewerResultsError):
                raise
            return None

    def _why_keep(self, rows: list[Row]) -> str:
        written = self._before.written if self._before else {}
        reasons = []
        if lost := self.earlier.lost_in(rows):
            count = counted(len(lost), "learner")
            reasons.append(f"as this run drops the row or some points of {count} ({labels(lost)})")
        if self.has_earlier_run and not written:
            reasons.append("as they do not record whether anyone has edited them")
        elif edited := self._output.edited(written):
            reasons.append(f"as someone has edited {join_words(edited):.200}")
        return ", and ".join(reasons)

    def _find_marks(self, named: Path | None) -> Path:
        own = self._folder / MARKS
        if named:
            if named.resolve() in [(self._folder / name).resolve() for name in NAMES]:
                raise InputError(f"{named} is replaced by every run: keep the marks in {own}")
            named.stat()  # Say so now if it is not there.
            return own if named.resolve() == own.resolve() else named
        if self.base.marks in ("", MARKS):
            path = own
        else:
            path = Path(os.path.normpath(self._folder.resolve() / self.base.marks))
        if self.base.marks and not path.exists():
            raise InputError(
                f"the marks were in {path}, which is gone: put it back, or name one with --marks"
            )
        return path

    def _read_marks(self) -> Marks | None:
        path = self._marks_file
        if not path.exists():
            return None
        return Marks(read_file(path, SIZE_LIMIT), path.name, self.base.scheme)

    def _marks_to_remember(self) -> str:
        path = self._marks_file
        if path == self._folder / MARKS:
            return MARKS if self._marks and self._marks.entries else ""
        try:
            return Path(os.path.relpath(path.resolve(), self._folder.resolve())).as_posix()
        except ValueError:  # It is on another drive.
            return str(path.resolve())


def _roster_file(additions: Additions, earlier: RosterFile | None) -> RosterFile | None:
    path, column = additions.roster, additions.column
    if path:
        # A fresh export of the same gradebook needs the same column.
        is_again = earlier and earlier.name == path.name
        column = column or (earlier.column if earlier and is_again else None)
        return RosterFile(path.name, read_file(path, SIZE_LIMIT), column)
    if column and not earlier:
        raise InputError("--column names a column of the roster, so it needs --roster")
    return earlier and earlier._replace(column=column or earlier.column)


def _holds_marks(path: Path, scheme: Scheme) -> bool:
    try:
        return bool(Marks(read_file(path, SIZE_LIMIT), path.name, scheme).entries)
    except (InputError, OSError):
        return path.exists()
