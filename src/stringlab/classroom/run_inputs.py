"""Read what a run builds on: the earlier results, the roster and the marks.

This is done before any grading, so that a bad input stops the run at once and not at its end.
"""

import os
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path

from ..assignment.loaded import LoadedAssignment
from ..core.errors import InputError
from ..core.files import read_file
from .late import choose_deadline
from .marks import Marks
from .records import MARKS, REPLACED, Mark, Person, Results, RosterFile, Scheme
from .remarks import REMARKS, Remarks
from .results_folder import holds_results
from .results_json import NewerResultsError, read_results, salvage_results
from .roster import Gradebook, Roster
from .similarity import Fingerprinter
from .table import SIZE_LIMIT
from .update import Replacements, Replacer


@dataclass(frozen=True)
class GradeOptions:
    """The options of `stringlab grade`. The roster, marks and deadline are remembered."""

    roster: Path | None = None
    column: str | None = None
    marks: Path | None = None
    due: str | None = None
    late: str | None = None
    timezone: str | None = None
    update: bool = False
    learner: str | None = None
    """With `update`, whose all the submissions are."""
    remove: tuple[str, ...] = ()
    """Whose rows to take out, in a run without submissions."""
    layout: str | None = None
    unconfined: bool = False
    explain: bool = False
    assignment_file: Path | None = None
    """Where the assignment was read from, since it may lie among the submissions."""


class RunScope(Enum):
    """Whose files a run grades."""

    EVERYONE = auto()
    """The new submissions replace all the earlier ones."""
    SOME = auto()
    """The new submissions are merged into the earlier ones, as with --update."""
    NOBODY = auto()
    """The earlier submissions are written again, with the present roster and marks."""


@dataclass(frozen=True)
class RunInputs:
    """All that a run has read, apart from the submissions."""

    scope: RunScope
    earlier: Results | None
    """None if there was no earlier run."""
    is_damaged: bool
    """Whether that is only what could be saved of it."""
    base: Results
    """The results so far: this run's scheme and roster, no submissions, and the rest as it was."""
    gradebook: Gradebook | None
    marks_file: Path
    marks: Marks | None
    remarks: Remarks
    changes: Replacements

    @property
    def roster(self) -> Roster | None:
        """The roster that was given, or else remembered."""
        return self.gradebook.roster if self.gradebook else None

    def replacer(self) -> Replacer:
        """Return what places new submissions among the earlier ones, and notes the `changes`."""
        assert self.earlier  # A folder without results has been refused.
        return Replacer(self.earlier, self.roster, self.changes)


def read_inputs(
    folder: Path, assignment: LoadedAssignment, scope: RunScope, options: GradeOptions
) -> RunInputs:
    """Read and check a run's inputs. An option that is None stays as it was in the earlier run."""
    scheme = Scheme.of(assignment)
    earlier, damage = _read_earlier_results(folder, scheme, scope)
    if earlier and scope is RunScope.SOME:
        # An update compares new files with stored ones, whose fingerprints may be of an older kind.
        fingerprinter = Fingerprinter(assignment)
        renewed, models = fingerprinter.renewed(earlier.submissions, earlier.model_fingerprints)
        earlier = replace(earlier, submissions=renewed, model_fingerprints=models)
    base = Results(scheme)
    if earlier:
        if scope is RunScope.NOBODY:
            # So --assignment is not needed, but it can give statements that were not stored.
            statements = scheme.statements if earlier.scheme.is_same_homework(scheme) else {}
            scheme = replace(earlier.scheme, statements=earlier.scheme.statements | statements)
        _require_same_assignment(folder, earlier, scheme, scope)
        if earlier.scheme.is_same_homework(scheme):
            base = replace(earlier, scheme=scheme, submissions=[])
        base = replace(base, people=earlier.people)

    roster_file = _choose_roster(options.roster, options.column, base.roster)
    gradebook = None
    if roster_file:
        gradebook = Gradebook(
            Roster(roster_file.data, roster_file.name), scheme, roster_file.column
        )

    deadline = choose_deadline(options.due, options.late, options.timezone, base.deadline)
    base = replace(base, roster=roster_file, deadline=deadline)

    marks_file = _find_marks_file(folder, options.marks, base.marks_path)
    found_marks = read_marks(marks_file, base)
    has_old_marks = not options.marks and found_marks and found_marks.lines
    if has_old_marks and earlier and not earlier.scheme.is_same_homework(scheme):
        raise InputError(f"{marks_file} has marks for {earlier.scheme.title}: choose another --out")
    if not options.marks and base.marks_path:
        require_not_emptied(marks_file, found_marks, base.people)

    return RunInputs(
        scope=scope,
        earlier=earlier,
        is_damaged=bool(damage),
        base=base,
        gradebook=gradebook,
        marks_file=marks_file,
        marks=found_marks,
        remarks=_read_remarks(folder, base),
        changes=Replacements(notices=[damage] if damage else []),
    )


def _read_earlier_results(
    folder: Path, scheme: Scheme, scope: RunScope
) -> tuple[Results | None, str]:
    """Return a folder's results, and words on any damage. After that, only a whole run goes on."""
    if not holds_results(folder):
        return None, ""
    try:
        return read_results(folder, scheme), ""
    except NewerResultsError:
        raise
    except InputError:
        if scope is RunScope.EVERYONE:
            return salvage_results(folder, scheme)
        raise


def require_not_emptied(marks_file: Path, marks: Marks | None, earlier: list[Person]) -> None:
    """Refuse a marks file that has lost all its marks, unless they were one person's cells."""
    if marks and marks.lines:
        return
    marked = [each for each in earlier if each.typed != Mark()]
    is_cleared_on_purpose = len(marked) == 1 and marks and marks.names_anyone
    if (marked and not is_cleared_on_purpose) or any(each.has_unknown_marks for each in earlier):
        raise InputError(
            f"{marks_file} had marks, and now has none: put them back, or name it with "
            "'grade --marks' to go on without them"
        )


def _read_remarks(folder: Path, earlier: Results) -> Remarks:
    """Read what was done on the marking page, unless some of it has gone by accident."""
    remarks = Remarks(folder / REMARKS, earlier.scheme.title)
    is_emptied = remarks.path.exists() and not remarks.path.stat().st_size
    if earlier.last_save and earlier.last_save not in remarks.saves and not is_emptied:
        raise InputError(
            f"{remarks.path} is gone, or lacks marks that it had. Put it back, and add another "
            "marker's with 'mark --merge'. To go on without it, leave an empty file of that name"
        )
    return remarks


def _require_same_assignment(
    folder: Path, earlier: Results, scheme: Scheme, scope: RunScope
) -> None:
    """Refuse to mix the results of two assignments, or to replace one's by another's."""
    # Problems that a person marks may come and go, as no stored result depends on them.
    if scope is RunScope.SOME and replace(earlier.scheme, hand_marked=scheme.hand_marked) != scheme:
        raise InputError(
            f"{folder} has results of {earlier.scheme.title}, whose problems or points "
            "are not those of this run: give the same --assignment, or leave out --update"
        )
    # A run in which nobody scored most likely lacked its --assignment, and may be replaced.
    has_points = any(person.score for person in earlier.people)
    if not earlier.scheme.is_same_homework(scheme) and has_points:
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


# Find the marks file that goes with a results folder, and remember it from run to run.


def _find_marks_file(folder: Path, given: Path | None, remembered: str) -> Path:
    """Return the file given with --marks, or else the one used before, or else the folder's own."""
    own = folder / MARKS
    if given:
        if given.resolve() in [(folder / name).resolve() for name in REPLACED]:
            raise InputError(f"{given} is replaced by every run: keep the marks in {own}")
        given.stat()  # Say so now if it is not there.
        return own if given.resolve() == own.resolve() else given
    if not remembered:
        return own
    path = own if remembered == MARKS else Path(os.path.normpath(folder.resolve() / remembered))
    if not path.exists():
        raise InputError(
            f"the marks were in {path}, which is gone: put it back, or name one with --marks"
        )
    return path


def path_to_remember(folder: Path, marks_file: Path, marks: Marks | None) -> str:
    """Return the path to store for the next run, or "" if no marks would be missed."""
    if marks_file == folder / MARKS:
        return MARKS if marks and marks.lines else ""
    try:
        return Path(os.path.relpath(marks_file.resolve(), folder.resolve())).as_posix()
    except ValueError:  # It is on another drive.
        return str(marks_file.resolve())


def read_marks(path: Path, results: Results) -> Marks | None:
    """Read a marks file, or return None if it is not there."""
    if not path.exists():
        return None
    return Marks(read_file(path, SIZE_LIMIT), path.name, results.scheme, results.deadline)


def may_hold_marks(path: Path, results: Results) -> bool:
    """Tell whether a file gives any mark, or is there and cannot be read."""
    try:
        marks = read_marks(path, results)
    except (InputError, OSError):
        return True
    return bool(marks and marks.lines)
