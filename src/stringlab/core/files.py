"""Read within a limit, write all or nothing, lock, and keep scratch folders."""

import io
import os
import re
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from .errors import InputError

_MADE_ON_UNIX = 3
"""A zip's file modes count only if it says this."""


def read_at_most(stream: IO[bytes], limit: int, name: str) -> bytes:
    """Read a whole stream, or raise InputError if it has more than `limit` bytes."""
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{name} is larger than the limit of {limit / 1e6:g} MB")
    return data


def read_file(path: Path, limit: int) -> bytes:
    """Read a whole file, or raise InputError if it has more than `limit` bytes."""
    if path.is_dir():  # Windows would say only that permission is denied.
        raise InputError(f"{path} is a folder, not a file")
    with path.open("rb") as file:
        return read_at_most(file, limit, path.name)


def make_folder(folder: Path) -> None:
    """Make a folder and those above it, unless they exist."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, not a folder")
    folder.mkdir(parents=True, exist_ok=True)


def write_whole(path: Path, data: bytes, must_last: bool = False) -> None:
    """Write a file so that Ctrl-C or a full disk leaves the old one, never half a new one.

    If it `must_last`, so does a power cut.
    """
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        if must_last:
            force_to_disk(draft)
        draft.replace(path)
    except OSError as error:
        # The user has never heard of the draft, so the error names their own file.
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def remove_abandoned_drafts(folder: Path) -> None:
    """Remove what `write_whole` has left in a folder, when its process was killed."""
    for path in folder.rglob(".*.tmp"):
        if re.fullmatch(r"\..+\.[0-9]+\.tmp", path.name):
            path.unlink(missing_ok=True)


def force_to_disk(path: Path) -> None:
    """Make a file, or a folder with all that it holds, outlast a power cut."""
    if path.is_symlink():
        return
    for inner in path.iterdir() if path.is_dir() else ():
        force_to_disk(inner)
    if sys.platform != "win32" or path.is_file():  # Windows cannot open a folder.
        descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def zipped(files: Mapping[str, bytes], executable: Collection[str] = ()) -> bytes:
    """Return a zip of some files. The same files always give the same bytes."""
    import zipfile  # It is slow to load.

    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = _MADE_ON_UNIX
            member.external_attr = (stat.S_IFREG | (0o755 if name in executable else 0o644)) << 16
            writer.writestr(member, data, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def package_sources(leave_out: tuple[str, ...]) -> dict[str, bytes]:
    """Return stringlab's own Python files by their paths, without the named subpackages."""
    package = Path(__file__).parents[1]
    paths = list(package.glob("*.py"))
    for folder in package.iterdir():
        if folder.name in leave_out:
            continue
        # The folders inside web/ may hold npm packages, with Python files that are not ours.
        paths += folder.glob("*.py") if folder.name == "web" else folder.rglob("*.py")
    return {
        path.relative_to(package.parent).as_posix(): path.read_bytes() for path in sorted(paths)
    }


def cache_folder() -> Path | None:
    """Return stringlab's folder in the user's cache, or None if they have no home folder.

    It may not exist, or not be writable.
    """
    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    folder = Path(os.path.expanduser(cache), "stringlab")  # noqa: PTH111
    return folder if folder.is_absolute() else None


# Locks on files, which the system lets go when their process ends, however it ends.

_WINDOWS_LOCK_VIOLATION = 33


def try_lock(file: IO[bytes]) -> bool:
    """Lock a file until it is closed. Return False only if another process has the lock."""
    # Some network drives have no locks, and refusing to work there would be worse.
    return take_lock(file) is not False


def take_lock(file: IO[bytes]) -> bool | None:
    """Lock a file until it is closed, without waiting.

    Returns True if it is now locked, False if another process has the lock, and None where the
    system or the drive has no locks.
    """
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        # msvcrt.locking does not tell a lock that is taken from a drive that has none.
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(file.fileno()))
        if kernel.LockFile(handle, 0, 0, 1, 0):  # One byte, at offset 0.
            return True
        return False if ctypes.get_last_error() == _WINDOWS_LOCK_VIOLATION else None
    try:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except (ImportError, OSError):
        return None
    return True


# Scratch folders. Each has a lock file beside it, so that one left by a kill can be told apart.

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
