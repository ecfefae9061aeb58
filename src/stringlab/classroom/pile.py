"""The files of a folder or a zip, as one kind of thing. A zip is read in place, never unpacked."""

import os
import struct
import unicodedata
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from .._errors import InputError
from .._files import read_at_most
from .._text import reason
from ..grading.submission import SIZE_LIMIT, read

MOST_ENTRIES = 20_000
ZIP_LIMIT = 200_000_000
UNPACKED_LIMIT = 500_000_000
_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "venv", "site-packages"}
_UTF8_NAME_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075


class Entry(NamedTuple):
    parts: tuple[str, ...]
    read: Callable[[], bytes] | None
    """None for a folder. Raises InputError or OSError."""
    is_name_guessed: bool = False
    """Whether its zip did not say in which code page its name is."""

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def path(self) -> str:
        return "/".join(self.parts)


@contextmanager
def open_pile(source: Path, leave_out: Path | None = None) -> Iterator[list[Entry]]:
    if source.is_dir():
        entries = _within_count(_walk(source.resolve(), leave_out and leave_out.resolve()), source)
        yield sorted(entries, key=lambda entry: entry.parts)
    else:
        with _open_zip(source) as archive:
            yield sorted(_members(archive), key=lambda entry: entry.parts)


def _is_clutter(name: str) -> bool:
    is_hidden = name.startswith(".") and not name.lower().endswith(".py")
    return is_hidden or name.startswith("._") or name.lower() in _CLUTTER


def _tidy(parts: tuple[str, ...] | list[str]) -> tuple[str, ...]:
    # macOS stores an accent apart from its letter.
    return tuple(unicodedata.normalize("NFC", part) for part in parts)


def _within_count(entries: Iterator[Entry], source: Path) -> Iterator[Entry]:
    for count, entry in enumerate(entries, start=1):
        if count > MOST_ENTRIES:
            raise _too_many(source)
        yield entry


def _too_many(source: Path) -> InputError:
    return InputError(f"{source} holds more than the limit of {MOST_ENTRIES:,} files and folders")


def _walk(root: Path, leave_out: Path | None) -> Iterator[Entry]:
    for folder, folders, files in os.walk(root):
        folders[:] = [
            name
            for name in folders
            if not _is_clutter(name) and not _is_only_for(leave_out, Path(folder, name))
        ]
        subfolders = set(folders)
        for name in *folders, *(file for file in files if not _is_clutter(file)):
            path = Path(folder, name)
            is_folder = name in subfolders and not path.is_symlink()
            reader = None if is_folder else partial(_read_file, path)
            yield Entry(_tidy(path.relative_to(root).parts), reader)


def _is_only_for(leave_out: Path | None, folder: Path) -> bool:
    """Whether this is the folder to leave out, or one that holds nothing else."""
    while leave_out and folder in leave_out.parents:
        inside = [path for path in folder.iterdir() if not _is_clutter(path.name)]
        if len(inside) != 1:
            return False
        [folder] = inside
    return folder == leave_out


def _read_file(path: Path) -> bytes:
    # A link could lead to another learner's work, or to the instructor's own files.
    if path.is_symlink() or not path.is_file():
        raise InputError(f"{path.name} is a link or a device, not a plain file")
    try:
        return read(path)
    except OSError as error:
        raise InputError(f"{path.name} cannot be read ({error.strerror})") from error


def _is_zip(source: Path) -> bool:
    if not source.is_file():
        return False
    # zipfile alone would take a tar for the last zip that lies inside it.
    with source.open("rb") as file:
        return file.read(2) == b"PK" and zipfile.is_zipfile(file)


def _open_zip(source: Path) -> zipfile.ZipFile:
    if source.stat().st_size > ZIP_LIMIT:
        raise InputError(f"{source} is larger than the limit of {ZIP_LIMIT // 10**6} MB")
    if not _is_zip(source):
        raise InputError(f"{source} is neither a folder nor a zip. Unpack it, or use 'check'")
    # Counting the marks of the zip's index is far quicker than reading a huge index.
    with source.open("rb") as file:
        chunks = iter(partial(file.read, 2**20), b"")
        if sum(chunk.count(b"PK\x01\x02") for chunk in chunks) > MOST_ENTRIES:
            raise _too_many(source)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, struct.error) as error:
        raise InputError(f"{source} is a damaged zip ({error})") from error
    if sum(member.file_size for member in archive.infolist()) > UNPACKED_LIMIT:
        archive.close()
        raise InputError(f"{source} unpacks to more than the limit of {UNPACKED_LIMIT // 10**6} MB")
    return archive


def _members(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for member in archive.infolist():
        name, is_guessed = _name_of(member)
        name = name.replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        if parts and not any(map(_is_clutter, parts)):
            reader = partial(_read_member, archive, member, parts[-1])
            yield Entry(_tidy(parts), None if name.endswith("/") else reader, is_guessed)


def _name_of(member: zipfile.ZipInfo) -> tuple[str, bool]:
    """Its name, and whether the code page had to be guessed."""
    if member.flag_bits & _UTF8_NAME_FLAG:
        return member.filename, False
    stored, extra = member.orig_filename.encode("cp437"), member.extra
    while len(extra) >= 4:
        field, size = struct.unpack_from("<HH", extra)
        content, extra = extra[4 : 4 + size], extra[4 + size :]
        if field == _UNICODE_PATH_FIELD and content[:5] == struct.pack(
            "<BI", 1, zlib.crc32(stored)
        ):
            stored = content[5:] or stored
    with suppress(UnicodeError):  # Many tools write UTF-8 and do not say so.
        return stored.decode(), False
    return member.orig_filename, True


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    if member.flag_bits & 1:
        raise InputError(f"{name} is locked with a password")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile cannot stop the other methods at a size limit.
        raise InputError(f"{name} is packed in an unusual way: unpack the zip and grade the folder")
    try:
        with archive.open(member) as file:
            return read_at_most(file, SIZE_LIMIT, name)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
        raise InputError(f"{name} is damaged in the zip ({reason(error)})") from error
