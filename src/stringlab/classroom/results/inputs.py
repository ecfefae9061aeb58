"""Read what a run builds on: the earlier results, the roster and the marks.

This is done before any grading, so that a bad input stops the run at once and not at its end.
"""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path

from ...core.errors import InputError
from ...core.files import read_file
from ..people.gradebook import Gradebook
from ..people.marks import Marks
from ..people.roster import Roster
from ..scheme import Scheme
from ..similarity.fingerprints import Fingerprinter
from ..table import SIZE_LIMIT
from .earlier import read_earlier, salvage_earlier
from .folder import holds_results
from .marks_file import find_marks_file, read_marks
from .model import Results, RosterFile
from .replacing import Changes
from .store import NewerResultsError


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
    earlier: Results | None
    """None if there was no earlier run."""
    is_damaged: bool
    """Whether that is only what could be saved of it."""
    base: Results
    """The results so far: this run's scheme and roster, no rows, and the rest as it was."""
    gradebook: Gradebook | None
    marks_file: Path
    marks: Marks | None
    changes: Changes = field(default_factory=Changes)

    @property
    def roster(self) -> Roster | None:
        """The roster that was given, or else remembered."""
        return self.gradebook.roster if self.gradebook else None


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
    earlier, damage = _read_earlier_results(folder, scheme, scope)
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
        base = replace(base, people=earlier.people)

    roster_file = _choose_roster(roster, column, base.roster)
    gradebook = None
    if roster_file:
        gradebook = Gradebook(
            Roster(roster_file.data, roster_file.name), scheme, roster_file.column
        )

    marks_file = find_marks_file(folder, marks, base.marks_path)
    found_marks = read_marks(marks_file, scheme)
    has_old_marks = not marks and found_marks and found_marks.lines
    if has_old_marks and earlier and not earlier.scheme.is_same_homework(scheme):
        raise InputError(f"{marks_file} has marks for {earlier.scheme.title}: choose another --out")
    if not marks and base.marks_path and not (found_marks and found_marks.lines):
        _require_marks_on_record(marks_file, base)

    return RunInputs(
        scope=scope,
        earlier=earlier,
        is_damaged=bool(damage),
        base=replace(base, roster=roster_file),
        gradebook=gradebook,
        marks_file=marks_file,
        marks=found_marks,
        changes=Changes(notices=[damage] if damage else []),
    )


def _read_earlier_results(folder: Path, scheme: Scheme, scope: Scope) -> tuple[Results | None, str]:
    """Return a folder's results, and words on any damage. After that, only a whole run goes on."""
    if not holds_results(folder):
        return None, ""
    try:
        return read_earlier(folder, scheme), ""
    except NewerResultsError:
        raise
    except InputError:
        if scope is Scope.EVERYONE:
            return salvage_earlier(folder, scheme)
        raise


def _require_marks_on_record(marks_file: Path, earlier: Results) -> None:
    """Refuse an emptied marks file if no copy can be made of the marks that it had."""
    if any(outcome.mark is None for outcome in earlier.outcomes.values()):
        raise InputError(
            f"{marks_file} had marks, and now has none: put them back, or name it with --marks "
            "to go on without them"
        )


def _require_same_assignment(folder: Path, earlier: Results, scheme: Scheme, scope: Scope) -> None:
    """Refuse to mix the results of two assignments, or to replace one's by another's."""
    # Problems that a person marks may come and go, as no stored row depends on them.
    if scope is Scope.SOME and earlier.scheme._replace(hand_marked=scheme.hand_marked) != scheme:
        raise InputError(
            f"{folder} has results of {earlier.scheme.title}, whose problems or points "
            "are not those of this run: give the same --assignment, or leave out --update"
        )
    # A run in which nobody scored most likely lacked its --assignment, and may be replaced.
    has_points = any(outcome.score for outcome in earlier.outcomes.values())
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
