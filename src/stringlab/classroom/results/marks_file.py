"""Find the marks file that goes with a results folder, and remember it from run to run."""

import os
from pathlib import Path

from ...core.errors import InputError
from ...core.files import read_file, write_whole
from ...core.text import reason
from ..mark import Mark
from ..people.marks import Marks, marks_csv
from ..scheme import Scheme
from ..table import SIZE_LIMIT
from .file_names import MARKS, REPLACED
from .summary import Summary


def find_marks_file(folder: Path, given: Path | None, remembered: str) -> Path:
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


def read_marks(path: Path, scheme: Scheme) -> Marks | None:
    """Read a marks file, or return None if it is not there."""
    if not path.exists():
        return None
    return Marks(read_file(path, SIZE_LIMIT), path.name, scheme)


def may_hold_marks(path: Path, scheme: Scheme) -> bool:
    """Tell whether a file gives any mark, or is there and cannot be read."""
    try:
        marks = read_marks(path, scheme)
    except (InputError, OSError):
        return True
    return bool(marks and marks.lines)


def keep_up_to_date(path: Path, summary: Summary, known_keys: set[int]) -> list[str]:
    """Make the marks file, or add lines for those who are new to the class. Return any notice.

    `known_keys` are the earlier run's people. If they have no line, the instructor wants none.
    """
    try:
        marks = read_marks(path, summary.scheme)
        if marks is None or marks.is_empty:
            content = marks_csv([(row.learner, Mark()) for row in summary.rows], summary.scheme)
        else:
            newcomers = [row.learner for row in summary.rows if row.person not in known_keys]
            content = marks.extended(newcomers) or b""
        if content:
            write_whole(path.resolve(), content, must_last=True)
    except (InputError, OSError) as error:
        return [f"{path.name} may lack a line or a column, as it was not written: {reason(error)}."]
    return []
