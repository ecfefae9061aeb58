"""Scratch folders. Each has a lock file beside it, so that one left by a kill can be told apart."""

import os
import shutil
import stat
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .files import take_lock

_PREFIX = "stringlab-"
_LOCK = ".lock"
_LOCKING_SECONDS = 60
_REMOVAL_TRIES = 20


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Make a private temporary folder, and remove it afterwards with all that it holds."""
    descriptor, name = tempfile.mkstemp(_LOCK, _PREFIX)
    folder = Path(name.removesuffix(_LOCK))
    try:
        with os.fdopen(descriptor, "wb") as lock:
            while (is_held := take_lock(lock)) is False:  # A sweep is looking at it.
                time.sleep(0.001)
            if not is_held:  # A lock that nobody holds would make the folder look abandoned.
                with suppress(OSError):
                    Path(name).unlink()
            folder.mkdir(mode=0o700)
            yield folder
    finally:
        _remove(folder)


def sweep() -> None:
    """Remove the scratch folders whose owner has gone."""
    for lock in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*{_LOCK}"):
        folder = lock.with_suffix("")
        with suppress(OSError):
            status = lock.lstat()
            is_ours = not hasattr(os, "geteuid") or status.st_uid == os.geteuid()
            # Its owner makes the folder only once it holds the lock.
            was_locked = folder.exists() or time.time() - status.st_mtime > _LOCKING_SECONDS
            if is_ours and was_locked and stat.S_ISREG(status.st_mode):
                with lock.open("rb+") as file:
                    is_abandoned = take_lock(file)
                if is_abandoned:
                    _remove(folder)


def _remove(folder: Path) -> None:
    for _ in range(_REMOVAL_TRIES):
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.lexists(folder):
            with suppress(OSError):
                Path(f"{folder}{_LOCK}").unlink()
            return
        # The learner's code may have made things read-only, or a process may still be ending.
        _make_writable(folder)
        time.sleep(0.05)


def _make_writable(folder: Path) -> None:
    pending = [folder]
    while pending:
        with suppress(OSError):
            if not (path := pending.pop()).is_symlink():
                path.chmod(0o700)
                pending += path.iterdir()
