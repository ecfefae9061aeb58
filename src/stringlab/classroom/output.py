"""The output folder. A run is written aside, and replaces the earlier one only when it is whole."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from .._support.errors import InputError
from .._support.files import make_folder, write_whole
from .._support.locks import try_lock
from .._support.text import reason
from ..reports.pages import GENERATOR_TAG
from ..reports.spreadsheet import FIRST_COLUMNS
from ..running.confinement import PYTHON
from . import swap
from .drawing import FEEDBACK, FEEDBACK_ZIP, GRADES, INDEX
from .gradebook import ENDINGS
from .results import FORMAT, Results, dump, load

STORED, INTERRUPTED = "results.json", "interrupted"
UPLOADS = [*(f"gradebook{ending}" for ending in ENDINGS), FEEDBACK_ZIP]
NAMES = [GRADES, INDEX, FEEDBACK, STORED, *UPLOADS]
"""All that a run may replace. The swap needs grades.csv first."""
_LOCK, _DRAFT = ".stringlab-lock", ".draft-"
_IN_A_DRAFT = {swap.NEW, swap.OLD, f"{swap.PLAN}.tmp", GRADES, INDEX, FEEDBACK}
_MARKS = {GRADES: ",".join(FIRST_COLUMNS).encode(), INDEX: GENERATOR_TAG, STORED: FORMAT.encode()}


class Output:
    """One run's hold on the folder. Use it in a `with`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        _require_ours(folder)
        make_folder(folder)
        with ExitStack() as cleanup:
            self._lock = cleanup.enter_context((folder / _LOCK).open("ab"))
            if not try_lock(self._lock):
                raise InputError(f"another run is writing to {folder}: wait for it to finish")
            for left in sorted(folder.glob(f"{_DRAFT}*")):
                _settle(left)
            for name in GRADES, *UPLOADS:
                _require_closed(folder / name)
            self._work = Path(tempfile.mkdtemp(prefix=_DRAFT, dir=folder))
            cleanup.callback(self._discard_draft)
            self._draft = self._work / swap.NEW
            make_folder(self._draft / FEEDBACK)
            self._cleanup = cleanup.pop_all()

    def __enter__(self) -> "Output":
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def write(self, results: Results, files: Iterable[tuple[str, bytes]]) -> list[str]:
        """Write the run aside. Gives the names that it has at the top of the folder."""
        written = {}
        for name, data in files:
            write_whole(self._draft / name, data)
            written[name] = _digest(data)
        write_whole(self._draft / STORED, dump(replace(results, written=written)))
        return self._drafted()

    def edited(self, written: dict[str, str]) -> list[str]:
        """The files that this run replaces or removes, and that are not as they were written."""
        names = {*written, *(n for n in self._drafted() if n in UPLOADS)}
        return _changed(self.folder, {name: written.get(name, "") for name in sorted(names)})

    def keep_earlier(self) -> Path:
        """Have a copy of the earlier results move in with this run."""
        names = (f"earlier-{number}" for number in count(1))
        name = next(name for name in names if not os.path.lexists(self.folder / name))
        make_folder(self._draft / name)
        for path in (self.folder / each for each in NAMES):
            if path.exists():
                _copy(path, self._draft / name / path.name)
        return self.folder / name

    def publish(self, earlier: Iterable[str]) -> None:
        """Move the run into place. `earlier` is the files of the run that it replaces."""
        kept = [path.name for path in self._draft.glob("earlier-*")]
        try:
            self._move_to(self.folder, earlier, kept)
        except OSError as error:
            raise OSError(
                f"the earlier results could not be replaced ({reason(error)}): is one of them "
                f"open in another program? This run's results are in {self.publish_aside()}"
            ) from error
        _remove_run(self.folder / INTERRUPTED)

    def publish_aside(self) -> Path:
        """Put a run that must not replace the earlier results beside them."""
        return self._move_to(self.folder / INTERRUPTED, UPLOADS, [])

    def _drafted(self) -> list[str]:
        return [name for name in NAMES if (self._draft / name).exists()]

    def _move_to(self, target: Path, earlier: Iterable[str], kept: list[str]) -> Path:
        _copy_others_files(target / FEEDBACK, self._draft / FEEDBACK)
        names = self._drafted()
        stale = [name for name in earlier if name in UPLOADS and name not in names]
        swap.write_plan(self._work, target, names + kept, stale)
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


def holds_results(folder: Path) -> bool:
    """Also if they are still on their way in, after a power cut."""
    is_there = (folder / GRADES).exists() or (folder / STORED).exists()
    return is_there or any(folder.glob(f"{_DRAFT}*/{swap.PLAN}"))


def stored_in(folder: Path) -> Results | None:
    """None if it has no results.json."""
    path = folder / STORED
    return load(path.read_bytes(), str(path)) if path.exists() else None


def _require_ours(folder: Path) -> None:
    there = {n: _has_mark(folder / n, mark) for n, mark in _MARKS.items() if (folder / n).exists()}
    for name, is_ours in there.items():
        # A spreadsheet may have saved our grades.csv in a way of its own.
        if not is_ours and not (name == GRADES and there.get(INDEX)):
            raise InputError(f"{folder / name} is not from stringlab: choose another --out")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _changed(folder: Path, digests: dict[str, str]) -> list[str]:
    there = (name for name in digests if (folder / name).is_file())
    return [name for name in there if _digest((folder / name).read_bytes()) != digests[name]]


def _settle(left: Path) -> None:
    """Finish the swap that a killed run had begun, or else remove its draft."""
    if (left / swap.PLAN).exists():
        swap.finish(left)
    elif left.is_dir() and {path.name for path in left.iterdir()} <= _IN_A_DRAFT:
        shutil.rmtree(left, ignore_errors=True)


def _require_closed(file: Path) -> None:
    """Windows cannot replace a file that is open, and that is best learnt before the grading."""
    if sys.platform == "win32" and file.exists():
        try:
            file.replace(file)
        except PermissionError:
            raise InputError(f"{file} is open in another program: close it first") from None


def _copy_others_files(earlier: Path, draft: Path) -> None:
    """An instructor may keep files of their own among the pages."""
    for path in earlier.iterdir() if earlier.is_dir() else ():
        is_page = path.suffix == ".html" and path.is_file() and _has_mark(path, GENERATOR_TAG)
        if not is_page and not os.path.lexists(draft / path.name):
            _copy(path, draft / path.name)


def _copy(path: Path, target: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.copytree(path, target, symlinks=True)
    else:
        shutil.copy2(path, target, follow_symlinks=False)


def _has_mark(path: Path, mark: bytes) -> bool:
    with path.open("rb") as file:
        return mark in file.read(200)


def _remove_run(folder: Path) -> None:
    """Only our own files, and only if nobody has worked on them."""
    with suppress(InputError, OSError):
        if (stored := stored_in(folder)) and not _changed(folder, stored.written):
            pages = [f"{FEEDBACK}/{page.name}" for page in (folder / FEEDBACK).glob("*.html")]
            for name in [*stored.written.keys() & {*NAMES, *pages}, STORED]:
                (folder / name).unlink(missing_ok=True)
            for emptied in folder / FEEDBACK, folder:
                emptied.rmdir()
