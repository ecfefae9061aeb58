"""The files of a folder or a zip, as one kind of thing. A zip is read in place, never unpacked."""

import io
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
from typing import IO, NamedTuple

from .._support.errors import InputError
from .._support.files import read_at_most, read_file
from .._support.text import reason
from ..grading.submission import SIZE_LIMIT

MOST_ENTRIES = 20_000
ZIP_LIMIT = 200_000_000
UNPACKED_LIMIT = 500_000_000
_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "venv", "site-packages"}
_DEEPEST_ZIP = 2
"""A learner's zip may lie in a section's."""
_UTF8_NAME_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075


class Entry(NamedTuple):
    parts: tuple[str, ...]
    read: Callable[..., bytes] | None
    """None for a folder. It may be given a size limit, and raises InputError or OSError."""
    is_name_guessed: bool = False
    """Whether its zip did not say in which code page its name is."""
    given_name: str = ""
    """What the learner called it, if a platform has added to that."""
    upload: int = 0
    """Higher for a later upload, where a platform tells."""
    trouble: str = ""
    """Why this zip was not opened."""

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def own_name(self) -> str:
        return self.given_name or self.name

    @property
    def path(self) -> str:
        return "/".join(self.parts)


class Pile(NamedTuple):
    name: str
    """Of the folder or zip that holds the entries."""
    entries: list[Entry]


@contextmanager
def open_pile(source: Path, leave_out: Path | None = None) -> Iterator[list[Entry]]:
    if source.is_dir():
        entries = _within_count(_walk(source.resolve(), leave_out and leave_out.resolve()), source)
        yield sorted(entries, key=lambda entry: entry.parts)
    else:
        with _open_zip(source) as archive:
            yield sorted(_members(archive, partial(_read_member, archive)), key=lambda e: e.parts)


def without(file: Path | None, entries: list[Entry], source: Path) -> list[Entry]:
    """The assignment's own file may lie among the submissions, and is nobody's."""
    root, file = source.resolve(), file and file.resolve()
    return [entry for entry in entries if not file or root / entry.path != file]


def lone_file(path: Path) -> Entry:
    path.stat()  # Say so now if it is not there.
    return Entry(_tidy([path.name]), partial(_read_file, path.resolve()))


def with_zips_opened(entries: list[Entry]) -> list[Entry]:
    """Each zip becomes a folder of its name, while all of them fit the pile's limits."""
    zips = _InnerZips(MOST_ENTRIES - len(entries))
    for _ in range(_DEEPEST_ZIP):
        entries = [inner for entry in entries for inner in zips.opened(entry)]
    return entries


class _InnerZips:
    """Only the zip last used is in memory."""

    def __init__(self, room: int) -> None:
        self._room, self._bytes_left = room, UNPACKED_LIMIT
        self._last: tuple[Entry, zipfile.ZipFile] | None = None

    def opened(self, entry: Entry) -> list[Entry]:
        if not entry.read or entry.trouble or not entry.name.lower().endswith(".zip"):
            return [entry]
        try:
            archive = self._archive(entry)
            members = sorted(_members(archive, partial(self._read, entry)), key=lambda m: m.parts)
            size = sum(member.file_size for member in archive.infolist())
            if len(members) > self._room or size > self._bytes_left:
                raise InputError(f"{entry.name} would take the pile past its limits")
        except (InputError, OSError) as error:
            return [entry._replace(trouble=reason(error))]
        self._room -= len(members)
        self._bytes_left -= size
        inner = (
            member._replace(parts=entry.parts + member.parts, is_name_guessed=entry.is_name_guessed)
            for member in members
        )
        return [entry._replace(read=None), *inner]

    def _archive(self, entry: Entry) -> zipfile.ZipFile:
        if not (self._last and self._last[0] is entry):
            assert entry.read
            data = io.BytesIO(entry.read(ZIP_LIMIT))
            _require_few_members(data, entry.name)
            self._last = entry, _read_index(data, entry.name)
        return self._last[1]

    def _read(
        self, entry: Entry, member: zipfile.ZipInfo, name: str, limit: int = SIZE_LIMIT
    ) -> bytes:
        return _read_member(self._archive(entry), member, name, limit)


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


def _too_many(source: Path | str) -> InputError:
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


def _read_file(path: Path, limit: int = SIZE_LIMIT) -> bytes:
    # A link could lead to another learner's work, or to the instructor's own files.
    if path.is_symlink() or not path.is_file():
        raise InputError(f"{path.name} is a link or a device, not a plain file")
    try:
        return read_file(path, limit)
    except OSError as error:
        raise InputError(f"{path.name} cannot be read ({error.strerror})") from error


def is_zip(source: Path) -> bool:
    if not source.is_file():
        return False
    # zipfile alone would take a tar for the last zip that lies inside it.
    with source.open("rb") as file:
        return file.read(2) == b"PK" and zipfile.is_zipfile(file)


def _open_zip(source: Path) -> zipfile.ZipFile:
    if source.stat().st_size > ZIP_LIMIT:
        raise InputError(f"{source} is larger than the limit of {ZIP_LIMIT // 10**6} MB")
    if not is_zip(source):
        raise InputError(
            f"{source} is neither a folder nor a zip. Unpack it, or use 'check' or --update"
        )
    with source.open("rb") as file:
        _require_few_members(file, str(source))
    return _read_index(source, str(source))


def _require_few_members(file: IO[bytes], name: str) -> None:
    # Counting the marks of the zip's index is far quicker than reading a huge index.
    chunks = iter(partial(file.read, 2**20), b"")
    if sum(chunk.count(b"PK\x01\x02") for chunk in chunks) > MOST_ENTRIES:
        raise _too_many(name)


def _read_index(source: Path | IO[bytes], name: str) -> zipfile.ZipFile:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, struct.error) as error:
        raise InputError(f"{name} is a damaged zip ({error})") from error
    if sum(member.file_size for member in archive.infolist()) > UNPACKED_LIMIT:
        archive.close()
        raise InputError(f"{name} unpacks to more than the limit of {UNPACKED_LIMIT // 10**6} MB")
    return archive


def _members(archive: zipfile.ZipFile, read: Callable[..., bytes]) -> Iterator[Entry]:
    for member in archive.infolist():
        name, is_guessed = _name_of(member)
        name = name.replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        if parts and not any(map(_is_clutter, parts)):
            reader = partial(read, member, parts[-1])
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


def _read_member(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str, limit: int = SIZE_LIMIT
) -> bytes:
    if member.flag_bits & 1:
        raise InputError(f"{name} is locked with a password")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile cannot stop the other methods at a size limit.
        raise InputError(f"{name} is packed in an unusual way: unpack the zip and grade the folder")
    try:
        with archive.open(member) as file:
            return read_at_most(file, limit, name)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise InputError(f"{name} is damaged in the zip ({reason(error)})") from error
