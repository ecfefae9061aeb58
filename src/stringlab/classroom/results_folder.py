"""Write to the results folder safely.

A run is written to a draft inside the folder, and takes the place of the earlier run only when it
is whole.
"""

import errno
import hashlib
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from ..core.errors import InputError
from ..core.files import force_to_disk, make_folder, remove_abandoned_drafts, try_lock, write_whole
from ..core.text import reason
from ..reports.html import GENERATOR_TAG
from . import results_json
from .records import (
    FEEDBACK,
    FIRST_COLUMNS,
    GRADES,
    INDEX,
    INTERRUPTED,
    REPLACED,
    STORED,
    UPLOADS,
    Results,
)
from .remarks import REMARKS
from .results_json import stored_results

# What a work folder holds: the plan, the new run, and the earlier run once it has moved out.
PLAN = "plan.json"
UNFINISHED_PLAN = f"{PLAN}.tmp"
NEW = "new"
OLD = "old"
PLAN_VERSION = 3

_LOCK = ".stringlab-lock"
_WORK_PREFIX = ".draft-"
_NAMES_IN_WORK = {NEW, OLD, UNFINISHED_PLAN, GRADES, INDEX, FEEDBACK}
"""All that this or an earlier version puts at the top of a work folder."""
_SIGNATURES = {
    GRADES: ",".join(FIRST_COLUMNS).encode(),
    INDEX: GENERATOR_TAG,
    STORED: results_json.FORMAT.encode(),
}
"""What each of our files has within its first _SIGNATURE_BYTES."""
_SIGNATURE_BYTES = 200
_NO_SPACE = errno.ENOSPC, errno.EDQUOT


class ResultsFolder:
    """A results folder, locked for one run, with that run's draft. Use it in a `with`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        _require_ours(path)
        make_folder(path)
        with ExitStack() as cleanup:
            lock = cleanup.enter_context((path / _LOCK).open("ab"))
            if not try_lock(lock):
                raise InputError(
                    f"another run is writing to {path}: wait for it, or stop 'stringlab mark'"
                )
            for abandoned in sorted(path.glob(f"{_WORK_PREFIX}*")):
                _finish_or_remove(abandoned)
            remove_abandoned_drafts(path)
            for name in GRADES, *UPLOADS:
                _require_closed(path / name)
            self._work = Path(tempfile.mkdtemp(prefix=_WORK_PREFIX, dir=path))
            cleanup.callback(self._discard_draft)
            self._draft = self._work / NEW
            make_folder(self._draft / FEEDBACK)
            self._cleanup = cleanup.pop_all()  # Nothing failed, so keep the lock and the draft.

    def __enter__(self) -> "ResultsFolder":
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    @property
    def has_draft(self) -> bool:
        """Whether the draft is still there, and has not been moved to its place."""
        return self._draft.exists()

    def write_draft(self, results: Results, files: Iterable[tuple[str, bytes]]) -> list[str]:
        """Write these files and results.json to the draft, and return the names at its top."""
        written = {}
        for name, data in files:
            write_whole(self._draft / name, data)
            written[name] = _digest(data)
        write_whole(
            self._draft / STORED, results_json.dump_results(replace(results, written=written))
        )
        return self._drafted_names()

    def draft_changes(
        self, results: Results, rows: bytes, files: Iterable[tuple[str, bytes]]
    ) -> dict[str, str]:
        """Do as `write_draft`, but leave out the files that `results.written` shows are the same.

        `rows` is as for `dump_results`. Returns the digest of every file.
        """
        self.finish_overwriting()  # A file may have been open elsewhere the last time.
        self.clear_draft()
        written = {}
        for name, data in files:
            written[name] = _digest(data)
            if written[name] != results.written.get(name) or not (self.path / name).exists():
                (self._draft / name).write_bytes(data)
        stored = results_json.dump_results(replace(results, written=written), rows)
        (self._draft / STORED).write_bytes(stored)
        return written

    def plan_overwriting(self) -> None:
        """Settle that each file of `draft_changes` is to go over the one of its name."""
        for name in GRADES, *UPLOADS:
            _require_closed(self.path / name)
        names = [*self._drafted_files(), *(path.name for path in self._draft.glob("earlier-*"))]
        force_to_disk(self._draft)
        write_plan(self._work, self.path, names, stale=[], is_in_place=True)

    def finish_overwriting(self) -> None:
        """Carry out that plan, if there is one. No file is missing at any moment."""
        if (self._work / PLAN).exists():
            finish_swap(self._work)

    def clear_draft(self) -> None:
        """Remove all that has been written to the draft."""
        shutil.rmtree(self._draft, ignore_errors=True)
        make_folder(self._draft / FEEDBACK)

    def edited_files(self, written: dict[str, str], only_drafted: bool = False) -> list[str]:
        """Return the files that this run will replace or remove, and that someone has changed.

        `written` has the digests of the earlier run's files.
        """
        # An upload that the earlier run did not write has no digest, so it counts as changed.
        digests = {name: "" for name in self._drafted_names() if name in UPLOADS}
        if only_drafted:
            written = {name: written[name] for name in self._drafted_files() if name in written}
        return sorted(_changed_files(self.path, digests | written))

    def keep_earlier_results(self, more_files: dict[str, bytes]) -> Path:
        """Add a copy of the earlier results and these files to the draft, and return its path."""
        number = 1
        while os.path.lexists(self.path / f"earlier-{number}"):
            number += 1
        copy = self._draft / f"earlier-{number}"
        make_folder(copy)
        for name in [*REPLACED, REMARKS]:
            if (self.path / name).exists():
                _copy(self.path / name, copy / name)
        for name, data in more_files.items():
            write_whole(copy / name, data)
        return self.path / copy.name

    def swap_in(self, earlier_files: Iterable[str]) -> None:
        """Put the draft in the place of the earlier run, whose files have these names."""
        copies = [path.name for path in self._draft.glob("earlier-*")]
        try:
            self._move_draft_to(self.path, earlier_files, copies)
        except OSError as error:
            self._withdraw_plan()
            if error.errno in _NO_SPACE:
                raise
            raise OSError(
                f"the earlier results could not be replaced ({reason(error)}): is one of them "
                f"open in another program? This run's results are in {self.set_aside()}"
            ) from error
        _remove_unedited_run(self.path / INTERRUPTED)

    def set_aside(self) -> Path:
        """Move the draft to interrupted/, beside the earlier results, and return that folder."""
        target = self.path / INTERRUPTED
        self._move_draft_to(target, UPLOADS, copies=[])
        return target

    def _drafted_names(self) -> list[str]:
        return [name for name in REPLACED if (self._draft / name).exists()]

    def _drafted_files(self) -> list[str]:
        pages = [f"{FEEDBACK}/{page.name}" for page in (self._draft / FEEDBACK).iterdir()]
        return [name for name in self._drafted_names() if name != FEEDBACK] + pages

    def _move_draft_to(self, target: Path, earlier_files: Iterable[str], copies: list[str]) -> None:
        _copy_instructors_files(target / FEEDBACK, self._draft / FEEDBACK)
        names = self._drafted_names()
        # An upload that stayed behind could be taken for this run's.
        stale = [name for name in earlier_files if name in UPLOADS and name not in names]
        try:
            force_to_disk(self._draft)
            write_plan(self._work, target, names + copies, stale)
            finish_swap(self._work)
        except (KeyboardInterrupt, SystemExit):
            # A plan that was left would have some later run finish what was cancelled.
            self._withdraw_plan()
            if (self._work / PLAN).exists():
                finish_swap(self._work)
            raise

    def _withdraw_plan(self) -> None:
        """Call the swap off, unless some of it has been done."""
        if (self._work / PLAN).exists() and not has_begun(self._work):
            (self._work / PLAN).unlink()

    def _discard_draft(self) -> None:
        # A draft with a plan is a whole run on its way in, which the next run will finish.
        if not (self._work / PLAN).exists():
            shutil.rmtree(self._work, ignore_errors=True)


def holds_results(folder: Path) -> bool:
    """Tell whether a folder has results, counting those that a kill left half moved in."""
    if (folder / GRADES).exists() or (folder / STORED).exists():
        return True
    return any(folder.glob(f"{_WORK_PREFIX}*/{PLAN}"))


def _require_ours(folder: Path) -> None:
    """Refuse a folder in which a run would replace a file that stringlab did not write."""
    for name, signature in _SIGNATURES.items():
        path = folder / name
        if not path.exists() or _has_signature(path, signature):
            continue
        # A spreadsheet may have saved our grades.csv its own way, and results.json may be damaged.
        index = folder / INDEX
        if name != INDEX and index.exists() and _has_signature(index, GENERATOR_TAG):
            continue
        raise InputError(f"{path} is not from stringlab: choose another --out")


def _has_signature(path: Path, signature: bytes) -> bool:
    with path.open("rb") as file:
        return signature in file.read(_SIGNATURE_BYTES)


def _require_closed(file: Path) -> None:
    """Refuse to start if Windows could not replace a file at the end, as it is open elsewhere."""
    if sys.platform == "win32" and file.exists():
        try:
            file.replace(file)
        except PermissionError:
            raise InputError(f"{file} is open in another program: close it first") from None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _changed_files(folder: Path, digests: dict[str, str]) -> list[str]:
    """Return the files that are there, and do not have these digests."""
    changed = []
    for name, digest in digests.items():
        path = folder / name
        if path.is_file() and _digest(path.read_bytes()) != digest:
            changed.append(name)
    return changed


def _finish_or_remove(work: Path) -> None:
    """Finish the swap that a killed run had begun, or else remove its draft."""
    if (work / PLAN).exists():
        finish_swap(work)
    elif work.is_dir() and all(path.name in _NAMES_IN_WORK for path in work.iterdir()):
        shutil.rmtree(work, ignore_errors=True)


def _copy_instructors_files(pages: Path, draft: Path) -> None:
    """Copy into the draft any files of their own that an instructor keeps among the pages."""
    if not pages.is_dir():
        return
    for path in pages.iterdir():
        is_ours = path.suffix == ".html" and path.is_file() and _has_signature(path, GENERATOR_TAG)
        if not is_ours and not os.path.lexists(draft / path.name):
            _copy(path, draft / path.name)


def _copy(path: Path, target: Path) -> None:
    """Copy a file or a folder, keeping links as links."""
    if path.is_dir() and not path.is_symlink():
        # shutil.copytree would go on after a full disk, and then raise a list of every failure.
        target.mkdir()
        for inner in path.iterdir():
            _copy(inner, target / inner.name)
    else:
        shutil.copy2(path, target, follow_symlinks=False)


def _remove_unedited_run(folder: Path) -> None:
    """Remove the files that a run wrote, unless someone has worked on any of them."""
    with suppress(InputError, OSError):
        stored = stored_results(folder)
        if stored is None or _changed_files(folder, stored.written):
            return
        # The stored names are not trusted to lie inside the folder.
        pages = [f"{FEEDBACK}/{page.name}" for page in (folder / FEEDBACK).glob("*.html")]
        for name in [*REPLACED, *pages]:
            if name in stored.written:
                (folder / name).unlink(missing_ok=True)
        (folder / STORED).unlink(missing_ok=True)
        # These fail if someone's own files are left, which is as it should be.
        (folder / FEEDBACK).rmdir()
        folder.rmdir()


# Put a finished run in the place of the earlier one.
#
# No system moves several names at once, so two things stand in for that. The first name moves out
# first and in last, so while it is there, all beside it is of one run. And whoever finds a swap
# begun, as after a kill or a power cut, finishes it.


def write_plan(
    work: Path, target: Path, names: list[str], stale: list[str], is_in_place: bool = False
) -> None:
    """Record that `names` are to move from `work/new` into `target`, and `stale` out of it.

    From here on, `work/new` is a whole run that must not be lost. If it `is_in_place`, each
    file goes straight over the old one, and nothing can be put back.
    """
    plan = {
        "version": PLAN_VERSION,
        "target": os.path.relpath(target, work),
        "names": names,
        "stale": stale,
        "in_place": is_in_place,
    }
    (work / UNFINISHED_PLAN).write_text(json.dumps(plan))
    (work / UNFINISHED_PLAN).replace(work / PLAN)


def has_begun(work: Path) -> bool:
    """Tell whether any name of a planned swap has moved, out or in."""
    plan = json.loads((work / PLAN).read_text())
    are_all_waiting = all(os.path.lexists(work / NEW / name) for name in plan["names"])
    return any((work / OLD).glob("*")) or not are_all_waiting


def finish_swap(work: Path) -> None:
    """Do what is left of the swap. If a name cannot move, put all back and raise OSError."""
    plan = json.loads((work / PLAN).read_text())
    target = Path(os.path.normpath(work / plan["target"]))
    stale = plan.get("stale", [])  # Version 1 had none.
    for folder in work / OLD, target:
        folder.mkdir(parents=True, exist_ok=True)

    incoming = [name for name in plan["names"] if os.path.lexists(work / NEW / name)]
    if plan.get("in_place"):
        (target / FEEDBACK).mkdir(exist_ok=True)
        while incoming:
            name = incoming.pop()
            (work / NEW / name).replace(target / name)
    outgoing = [name for name in incoming + stale if os.path.lexists(target / name)]
    moves = [(target / name, work / OLD / name) for name in outgoing]
    moves += [(work / NEW / name, target / name) for name in reversed(incoming)]
    for done, (origin, destination) in enumerate(moves):
        try:
            origin.replace(destination)
        except OSError:
            _undo(moves[:done])
            raise
    (work / PLAN).unlink()
    shutil.rmtree(work, ignore_errors=True)


def _undo(moves: list[tuple[Path, Path]]) -> None:
    for origin, destination in reversed(moves):
        destination.replace(origin)
