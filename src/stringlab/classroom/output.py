"""The output folder. A run is written aside, and replaces the earlier one only when it is whole."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from .._errors import InputError
from .._files import make_folder, write_whole
from .._locks import try_lock
from .._text import reason
from ..assignment import Assignment
from ..grading.running.confinement import PYTHON
from ..reports.pages import GENERATOR_TAG, feedback_page, index_page
from ..reports.row import Row
from ..reports.spreadsheet import FIRST_COLUMNS, as_csv
from . import swap

GRADES, INDEX, FEEDBACK, INTERRUPTED = "grades.csv", "index.html", "feedback", "interrupted"
_LOCK, _DRAFT = ".stringlab-lock", ".draft-"
_IN_A_DRAFT = {swap.NEW, swap.OLD, f"{swap.PLAN}.tmp", GRADES, INDEX, FEEDBACK}
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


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


class Output:
    """One run's hold on the folder. Use it in a `with`."""

    def __init__(self, folder: Path, assignment: Assignment) -> None:
        self._folder, self._assignment = folder, assignment
        for name, mark in (GRADES, ",".join(FIRST_COLUMNS).encode()), (INDEX, GENERATOR_TAG):
            if (folder / name).exists() and not _has_mark(folder / name, mark):
                raise InputError(f"{folder / name} is not from stringlab: choose another --out")
        make_folder(folder)
        with ExitStack() as cleanup:
            self._lock = cleanup.enter_context((folder / _LOCK).open("ab"))
            if not try_lock(self._lock):
                raise InputError(f"another run is writing to {folder}: wait for it to finish")
            for left in sorted(folder.glob(f"{_DRAFT}*")):
                _settle(left)
            _require_closed(folder / GRADES)
            self._work = Path(tempfile.mkdtemp(prefix=_DRAFT, dir=folder))
            cleanup.callback(self._discard_draft)
            self._draft = self._work / swap.NEW
            make_folder(self._draft / FEEDBACK)
            self._cleanup = cleanup.pop_all()

    def __enter__(self) -> "Output":
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    @property
    def has_earlier_run(self) -> bool:
        return (self._folder / GRADES).exists()

    def add_page(self, row: Row, source: str) -> None:
        write_whole(self._draft / row.page, feedback_page(row, source, self._assignment))

    def publish(self, rows: Sequence[Row], skipped: Sequence[str], is_complete: bool) -> Path:
        """Move the run into place; an unfinished one goes beside the earlier results."""
        write_whole(self._draft / GRADES, as_csv(rows, self._assignment))
        write_whole(self._draft / INDEX, index_page(rows, skipped, self._assignment))
        aside = self._folder / INTERRUPTED
        if not is_complete:
            return self._move_to(aside)
        try:
            self._move_to(self._folder)
        except OSError as error:
            raise OSError(
                f"the earlier results could not be replaced ({reason(error)}): is one of them "
                f"open in another program? This run's results are in {self._move_to(aside)}"
            ) from error
        _remove_run(aside)
        return self._folder

    def _move_to(self, target: Path) -> Path:
        _copy_others_files(target / FEEDBACK, self._draft / FEEDBACK)
        swap.write_plan(self._work, target, [GRADES, INDEX, FEEDBACK])
        # It shares our lock, and no signal that is meant for us reaches it.
        is_windows = sys.platform == "win32"
        with suppress(OSError):
            mover = subprocess.Popen(
                [PYTHON, "-I", "-S", swap.__file__, str(self._work)],
                stdin=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
                pass_fds=[] if is_windows else [self._lock.fileno()],
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            try:
                mover.wait()
            except BaseException:
                mover.wait()
                raise
        if (self._work / swap.PLAN).exists():
            swap.finish(self._work)
        return target

    def _discard_draft(self) -> None:
        if not (self._work / swap.PLAN).exists():
            shutil.rmtree(self._work, ignore_errors=True)


def _settle(left: Path) -> None:
    """Finish the swap that a killed run had begun, or else remove its draft."""
    if (left / swap.PLAN).exists():
        swap.finish(left)
    elif left.is_dir() and {path.name for path in left.iterdir()} <= _IN_A_DRAFT:
        shutil.rmtree(left, ignore_errors=True)


def _require_closed(grades: Path) -> None:
    """Windows cannot replace a file that is open, and that is best learnt before the grading."""
    if sys.platform == "win32" and grades.exists():
        try:
            grades.replace(grades)
        except PermissionError:
            raise InputError(f"{grades} is open in another program: close it first") from None


def _copy_others_files(earlier: Path, draft: Path) -> None:
    """An instructor may keep files of their own among the pages."""
    for path in earlier.iterdir() if earlier.is_dir() else ():
        is_page = path.suffix == ".html" and path.is_file() and _has_mark(path, GENERATOR_TAG)
        if is_page or os.path.lexists(draft / path.name):
            continue
        if path.is_dir() and not path.is_symlink():
            shutil.copytree(path, draft / path.name, symlinks=True)
        else:
            shutil.copy2(path, draft / path.name, follow_symlinks=False)


def _has_mark(path: Path, mark: bytes) -> bool:
    with path.open("rb") as file:
        return mark in file.read(200)


def _remove_pages(folder: Path) -> None:
    """Only our own: an instructor may keep other files there."""
    for page in (folder / FEEDBACK).glob("*.html"):
        if _has_mark(page, GENERATOR_TAG):
            page.unlink()


def _remove_run(folder: Path) -> None:
    if (folder / INDEX).is_file() and _has_mark(folder / INDEX, GENERATOR_TAG):
        _remove_pages(folder)
        for name in INDEX, GRADES:
            (folder / name).unlink(missing_ok=True)
        for emptied in folder / FEEDBACK, folder:
            with suppress(OSError):
                emptied.rmdir()
