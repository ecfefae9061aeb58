"""Read what a run builds on: the earlier results, the roster and the marks.

This is done before any grading, so that a bad input stops the run at once and not at its end.
"""

from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path

from ..._support.errors import InputError
from ..._support.files import read_file
from ..people.gradebook import Gradebook
from ..people.marks import Marks
from ..people.roster import Roster
from ..scheme import Scheme
from ..similarity.fingerprints import Fingerprinter
from ..table import SIZE_LIMIT
from .earlier_rows import EarlierRows
from .folder import holds_results, stored_results
from .marks_file import find_marks_file, read_marks
from .model import Results, RosterFile
from .store import NewerResultsError
from .version1 import read_version_1


class Scope(Enum):
    """Whose files a run grades."""

    EVERYONE = auto()
    """The new rows replace all the earlier ones."""
    SOME = auto()
    """The new rows are merged into the earlier ones, as with --update."""
    NOBODY = auto()
    """The earlier rows are written again, with the present roster and marks."""


@dataclass(frozen=True)
class RunInputs:
    """All that a run has read, apart from the submissions."""

    scope: Scope
    has_earlier_run: bool
    earlier: Results | None
    """None if there was no earlier run, or if its results cannot be read."""
    earlier_rows: EarlierRows
    base: Results
    """The results so far: this run's scheme and roster, no rows, and the rest as it was."""
    gradebook: Gradebook | None
    marks_file: Path
    marks: Marks | None


def read_inputs(
    folder: Path,
    scheme: Scheme,
    scope: Scope,
    *,
    roster: Path | None,
    column: str | None,
    marks: Path | None,
    fingerprinter: Fingerprinter | None = None,
) -> RunInputs:
    """Read and check a run's inputs. An option that is None stays as it was in the earlier run."""
    has_earlier_run = holds_results(folder)
    earlier = _read_earlier_results(folder, scheme, scope) if has_earlier_run else None
    if earlier and fingerprinter:
        rows, models = fingerprinter.renewed(earlier.rows, earlier.model_fingerprints)
        earlier = replace(earlier, rows=rows, model_fingerprints=models)
    base = Results(scheme)
    if earlier:
        if scope is Scope.NOBODY:
            scheme = earlier.scheme  # So that --assignment is not needed.
        _require_same_assignment(folder, earlier, scheme, scope)
        if earlier.scheme.is_same_homework(scheme):
            base = replace(earlier, scheme=scheme, rows=[])

    roster_file = _choose_roster(roster, column, base.roster)
    gradebook = None
    if roster_file:
        class_list = Roster(roster_file.data, roster_file.name)
        gradebook = Gradebook(class_list, scheme, roster_file.column)

    marks_file = find_marks_file(folder, marks, base.marks_path)
    found_marks = read_marks(marks_file, scheme)
    has_old_marks = not marks and found_marks and found_marks.lines
    if has_old_marks and earlier and not earlier.scheme.is_same_homework(scheme):
        raise InputError(f"{marks_file} has marks for {earlier.scheme.title}: choose another --out")

    return RunInputs(
        scope=scope,
        has_earlier_run=has_earlier_run,
        earlier=earlier,
        earlier_rows=EarlierRows(earlier.rows if earlier else []),
        base=replace(base, roster=roster_file),
        gradebook=gradebook,
        marks_file=marks_file,
        marks=found_marks,
    )


def _read_earlier_results(folder: Path, scheme: Scheme, scope: Scope) -> Results | None:
    """Read a folder's results. If they are damaged, only a run that grades everyone goes on."""
    try:
        return stored_results(folder) or read_version_1(folder, scheme)
    except NewerResultsError:
        raise
    except InputError:
        if scope is Scope.EVERYONE:
            return None
        raise


def _require_same_assignment(folder: Path, earlier: Results, scheme: Scheme, scope: Scope) -> None:
    """Refuse to mix the results of two assignments, or to replace one's by another's."""
    if scope is Scope.SOME and earlier.scheme != scheme:
        raise InputError(
            f"{folder} has results of {earlier.scheme.title}, whose problems or points "
            "are not those of this run: give the same --assignment, or leave out --update"
        )
    # A run in which nobody scored most likely lacked its --assignment, and may be replaced.
    if not earlier.scheme.is_same_homework(scheme) and any(row.final for row in earlier.rows):
        raise InputError(
            f"{folder} has results of {earlier.scheme.title}, and this run is of "
            f"{scheme.title}: give the same --assignment, or choose another --out"
        )


def _choose_roster(
    path: Path | None, column: str | None, earlier: RosterFile | None
) -> RosterFile | None:
    """Return the roster that was given, or else the earlier run's."""
    if path:
        # A fresh export of the same gradebook needs the same column.
        if not column and earlier and earlier.name == path.name:
            column = earlier.column
        return RosterFile(path.name, read_file(path, SIZE_LIMIT), column or None)
    if not column:
        return earlier
    if not earlier:
        raise InputError("--column names a column of the roster, so it needs --roster")
    return earlier._replace(column=column)
