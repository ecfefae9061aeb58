"""Read a zip, and the zips inside it, within limits. Nothing is ever unpacked to disk."""

import io
import struct
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from ...core.errors import InputError
from ...core.files import read_at_most
from ...core.text import reason
from ...grading.submission import SIZE_LIMIT
from .entry import ENVIRONMENT_SIGNS, Entry, by_path, is_clutter, is_part_of_environment, normalized

MOST_ENTRIES = 20_000
ZIP_LIMIT = 200_000_000
UNPACKED_LIMIT = 500_000_000
MOST_LISTED = 500_000
"""What a zip's index may list, clutter included, since all of it has to be held in memory."""
_DEEPEST_ZIP = 2
"""A learner's zip may lie in a section's."""

# From the zip format's specification.
_INDEX_SIGNATURE = b"PK\x01\x02"
_ENCRYPTED_FLAG = 0x1
_UTF8_NAME_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075
_FIELD_HEADER = struct.Struct("<HH")


class _Member(NamedTuple):
    """A file or folder in a zip's index."""

    info: zipfile.ZipInfo
    parts: tuple[str, ...]
    is_folder: bool
    is_name_guessed: bool


def is_zip(source: Path) -> bool:
    """Tell whether a file is a zip, by its content."""
    if not source.is_file():
        return False
    # zipfile alone would take a tar for the last zip that lies inside it.
    with source.open("rb") as file:
        return file.read(2) == b"PK" and zipfile.is_zipfile(file)


@contextmanager
def open_zip(source: Path) -> Iterator[list[Entry]]:
    """List a zip, whose files can be read until the `with` ends."""
    if source.stat().st_size > ZIP_LIMIT:
        raise InputError(f"{source} is larger than the limit of {ZIP_LIMIT // 10**6} MB")
    if not is_zip(source):
        raise InputError(
            f"{source} is neither a folder nor a zip. Unpack it, or use 'check' or --update"
        )
    with source.open("rb") as file:
        _require_few_members(file, str(source))
    with _read_index(source, str(source)) as archive:
        members = _members_within_limits(archive, str(source))
        yield _entries(members, partial(_read_member, archive))


def with_zips_opened(entries: list[Entry]) -> list[Entry]:
    """Turn each zip among the entries into a folder of its name, as far as the limits allow."""
    zips = _InnerZips(entries_left=MOST_ENTRIES - len(entries))
    for _ in range(_DEEPEST_ZIP):
        opened = []
        for entry in entries:
            opened += zips.open(entry)
        entries = opened
    return entries


def too_many_entries(source: Path | str) -> InputError:
    """Return the error for a folder or a zip that holds more than MOST_ENTRIES."""
    return InputError(f"{source} holds more than the limit of {MOST_ENTRIES:,} files and folders")


class _InnerZips:
    """Opens the zips among the submissions, which share one set of limits."""

    def __init__(self, entries_left: int) -> None:
        self._entries_left = entries_left
        self._bytes_left = UNPACKED_LIMIT
        self._last_used: tuple[Entry, zipfile.ZipFile] | None = None

    def open(self, entry: Entry) -> list[Entry]:
        """Return a zip as a folder and its contents, and any other entry as it is."""
        if not entry.read or entry.zip_error or not entry.name.lower().endswith(".zip"):
            return [entry]
        try:
            members = _members_within_limits(self._archive(entry), entry.name)
            size = _unpacked_size(members)
            if len(members) > self._entries_left or size > self._bytes_left:
                raise InputError(f"{entry.name} would take the submissions past their limits")
        except (InputError, OSError) as error:
            return [entry._replace(zip_error=reason(error))]
        self._entries_left -= len(members)
        self._bytes_left -= size
        contents = [
            member._replace(parts=entry.parts + member.parts, is_name_guessed=entry.is_name_guessed)
            for member in _entries(members, partial(self._read, entry))
        ]
        return [entry._replace(read=None), *contents]

    def _archive(self, entry: Entry) -> zipfile.ZipFile:
        """Load a zip. Only the one last used stays in memory, since a class may have hundreds."""
        if self._last_used is None or self._last_used[0] is not entry:
            assert entry.read
            data = io.BytesIO(entry.read(ZIP_LIMIT))
            _require_few_members(data, entry.name)
            self._last_used = entry, _read_index(data, entry.name)
        return self._last_used[1]

    def _read(
        self, entry: Entry, member: zipfile.ZipInfo, name: str, limit: int = SIZE_LIMIT
    ) -> bytes:
        return _read_member(self._archive(entry), member, name, limit)


def _require_few_members(file: IO[bytes], name: str) -> None:
    # Counting the signatures in the zip's index is far quicker than reading a huge index.
    count = 0
    while chunk := file.read(2**20):
        count += chunk.count(_INDEX_SIGNATURE)
    if count > MOST_LISTED:
        raise InputError(
            f"{name} lists more than {MOST_LISTED:,} files and folders, with those that are "
            "ignored: unpack it and grade the folder"
        )


def _read_index(source: Path | IO[bytes], name: str) -> zipfile.ZipFile:
    """Open a zip, unless it is damaged."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return zipfile.ZipFile(source)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, struct.error) as error:
        raise InputError(f"{name} is a damaged zip ({error})") from error


def _members_within_limits(archive: zipfile.ZipFile, name: str) -> list[_Member]:
    """List a zip without its clutter, which is never read and so counts towards no limit."""
    members = _without_environments(_members_without_clutter(archive))
    if len(members) > MOST_ENTRIES:
        raise too_many_entries(name)
    if _unpacked_size(members) > UNPACKED_LIMIT:
        raise InputError(f"{name} unpacks to more than the limit of {UNPACKED_LIMIT // 10**6} MB")
    return members


def _members_without_clutter(archive: zipfile.ZipFile) -> list[_Member]:
    members = []
    for info in archive.infolist():
        name, is_guessed = _name_of(info)
        name = name.replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", ".", ".."))
        if parts and not any(is_clutter(part) for part in parts):
            members.append(_Member(info, parts, name.endswith("/"), is_guessed))
    return members


def _without_environments(members: list[_Member]) -> list[_Member]:
    """Leave out what a tool put in each virtual environment."""
    environments = set()
    for member in members:
        for depth, part in enumerate(member.parts):
            if part in ENVIRONMENT_SIGNS:
                environments.add(member.parts[:depth])
                break
    if not environments:
        return members

    def is_in_environment(parts: tuple[str, ...]) -> bool:
        return any(
            is_part_of_environment(part) and parts[:depth] in environments
            for depth, part in enumerate(parts)
        )

    return [member for member in members if not is_in_environment(member.parts)]


def _unpacked_size(members: list[_Member]) -> int:
    return sum(member.info.file_size for member in members)


def _entries(members: list[_Member], read: Callable[..., bytes]) -> list[Entry]:
    """Make an entry of each member. `read` takes its ZipInfo, its name and perhaps a limit."""
    entries = []
    for member in members:
        read_this = None if member.is_folder else partial(read, member.info, member.parts[-1])
        entries.append(Entry(normalized(member.parts), read_this, member.is_name_guessed))
    return by_path(entries)


def _name_of(member: zipfile.ZipInfo) -> tuple[str, bool]:
    """Return a member's name, and whether its code page had to be guessed."""
    if member.flag_bits & _UTF8_NAME_FLAG:
        return member.filename, False
    stored = member.orig_filename.encode("cp437")  # This undoes zipfile's decoding.
    extra = member.extra
    while len(extra) >= _FIELD_HEADER.size:
        field, size = _FIELD_HEADER.unpack_from(extra)
        end = _FIELD_HEADER.size + size
        content = extra[_FIELD_HEADER.size : end]
        extra = extra[end:]
        # The field has version 1, a checksum of the name that it stands for, and a UTF-8 name.
        prefix = struct.pack("<BI", 1, zlib.crc32(stored))
        if field == _UNICODE_PATH_FIELD and content.startswith(prefix):
            stored = content.removeprefix(prefix) or stored
    try:
        return stored.decode(), False  # Many tools write UTF-8 and do not say so.
    except UnicodeError:
        return member.orig_filename, True


def _read_member(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str, limit: int = SIZE_LIMIT
) -> bytes:
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise InputError(f"{name} is locked with a password")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile cannot stop the other methods at a size limit.
        raise InputError(f"{name} is packed in an unusual way: unpack the zip and grade the folder")
    try:
        with archive.open(member) as file:
            return read_at_most(file, limit, name)
    except InputError:  # It is a ValueError, and says nothing of damage.
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise InputError(f"{name} is damaged in the zip ({reason(error)})") from error
