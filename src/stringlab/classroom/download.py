"""List the files of a download, which is a folder or a zip, and read them within limits."""

import io
import os
import struct
import unicodedata
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

from ..core.errors import InputError
from ..core.files import read_at_most, read_file
from ..core.text import reason
from ..grading.submission import SIZE_LIMIT
from .records import Identity

_CLUTTER = set("__macosx __pycache__ thumbs.db desktop.ini venv site-packages node_modules".split())
ENVIRONMENT_SIGNS = frozenset({"pyvenv.cfg", "conda-meta"})
"""A folder that holds one of these is a virtual environment, whatever it is called."""
_ENVIRONMENT_PARTS = ENVIRONMENT_SIGNS | set(
    "bin dlls etc include lib lib64 library scripts share".split()
)


class FileEntry(NamedTuple):
    """One file or folder. Its content is read only when it is asked for."""

    parts: tuple[str, ...]
    """Its path within the submissions, a name at a time."""
    read: Callable[..., bytes] | None
    """None for a folder. It may be given a size limit, and raises InputError or OSError."""
    is_name_guessed: bool = False
    """Whether its zip did not say in which code page its name is."""
    given_name: str = ""
    """What the learner called it, if a platform has added to that."""
    upload: int = 0
    """Higher for a later upload, where a platform tells."""
    zip_error: str = ""
    """Why it was not opened, if it is a zip."""

    @property
    def name(self) -> str:
        """The last part of its path."""
        return self.parts[-1]

    @property
    def own_name(self) -> str:
        """Its name without what a platform has added."""
        return self.given_name or self.name

    @property
    def path(self) -> str:
        """Its path within the submissions, with forward slashes."""
        return "/".join(self.parts)

    def path_to(self, depth: int) -> str:
        """Return its path as far as `parts[depth]`, that part included."""
        return "/".join(self.parts[: depth + 1])


class Download(NamedTuple):
    """All the entries of a folder or zip of submissions."""

    name: str
    """The name of that folder or zip."""
    entries: list[FileEntry]
    homework_file: str = ""
    """The name that learners were asked to give their file, if it is known."""


def _is_clutter(name: str) -> bool:
    """Tell whether a system or a tool made this file or folder, so that it is nobody's work."""
    is_hidden = name.startswith(".") and not name.lower().endswith(".py")
    return is_hidden or name.startswith("._") or name.lower() in _CLUTTER


def _is_part_of_environment(name: str) -> bool:
    """Tell whether a name in a virtual environment is the tool's. Homework may lie there too."""
    return name.lower() in _ENVIRONMENT_PARTS


def normalized(parts: Iterable[str]) -> tuple[str, ...]:
    """Join each accent in a path to its letter, since macOS stores them apart."""
    return tuple(unicodedata.normalize("NFC", part) for part in parts)


def by_path(entries: Iterable[FileEntry]) -> list[FileEntry]:
    """Sort entries by their paths."""
    return sorted(entries, key=lambda entry: entry.parts)


class FileMatch(NamedTuple):
    """A file or folder, and the learner whose it is."""

    entry: FileEntry
    depth: int
    """Which part of its path names the learner."""
    learner: Identity
    typed_text: FileEntry | None = None
    """What the learner typed into the platform, for a marker to read. It is never graded."""

    @property
    def parents(self) -> tuple[str, ...]:
        """The folders above the one that names the learner."""
        return self.entry.parts[: self.depth]


# Read a zip, and the zips inside it, within limits. Nothing is ever unpacked to disk.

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


class _ZipMember(NamedTuple):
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
def _open_zip(source: Path) -> Iterator[list[FileEntry]]:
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


def with_zips_opened(entries: list[FileEntry]) -> list[FileEntry]:
    """Turn each zip among the entries into a folder of its name, as far as the limits allow."""
    zips = _InnerZips(entries_left=MOST_ENTRIES - len(entries))
    for _ in range(_DEEPEST_ZIP):
        opened = []
        for entry in entries:
            opened += zips.open(entry)
        entries = opened
    return entries


def _too_many_entries(source: Path | str) -> InputError:
    """Return the error for a folder or a zip that holds more than MOST_ENTRIES."""
    return InputError(f"{source} holds more than the limit of {MOST_ENTRIES:,} files and folders")


class _InnerZips:
    """Opens the zips among the submissions, which share one set of limits."""

    def __init__(self, entries_left: int) -> None:
        self._entries_left = entries_left
        self._bytes_left = UNPACKED_LIMIT
        self._last_used: tuple[FileEntry, zipfile.ZipFile] | None = None

    def open(self, entry: FileEntry) -> list[FileEntry]:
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

    def _archive(self, entry: FileEntry) -> zipfile.ZipFile:
        """Load a zip. Only the one last used stays in memory, since a class may have hundreds."""
        if self._last_used is None or self._last_used[0] is not entry:
            assert entry.read
            data = io.BytesIO(entry.read(ZIP_LIMIT))
            _require_few_members(data, entry.name)
            self._last_used = entry, _read_index(data, entry.name)
        return self._last_used[1]

    def _read(
        self, entry: FileEntry, member: zipfile.ZipInfo, name: str, limit: int = SIZE_LIMIT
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


def _members_within_limits(archive: zipfile.ZipFile, name: str) -> list[_ZipMember]:
    """List a zip without its clutter, which is never read and so counts towards no limit."""
    members = _without_environments(_members_without_clutter(archive))
    if len(members) > MOST_ENTRIES:
        raise _too_many_entries(name)
    if _unpacked_size(members) > UNPACKED_LIMIT:
        raise InputError(f"{name} unpacks to more than the limit of {UNPACKED_LIMIT // 10**6} MB")
    return members


def _members_without_clutter(archive: zipfile.ZipFile) -> list[_ZipMember]:
    members = []
    for info in archive.infolist():
        name, is_guessed = _name_of(info)
        name = name.replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", ".", ".."))
        if parts and not any(_is_clutter(part) for part in parts):
            members.append(_ZipMember(info, parts, name.endswith("/"), is_guessed))
    return members


def _without_environments(members: list[_ZipMember]) -> list[_ZipMember]:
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
            _is_part_of_environment(part) and parts[:depth] in environments
            for depth, part in enumerate(parts)
        )

    return [member for member in members if not is_in_environment(member.parts)]


def _unpacked_size(members: list[_ZipMember]) -> int:
    return sum(member.info.file_size for member in members)


def _entries(members: list[_ZipMember], read: Callable[..., bytes]) -> list[FileEntry]:
    """Make an entry of each member. `read` takes its ZipInfo, its name and perhaps a limit."""
    entries = []
    for member in members:
        read_this = None if member.is_folder else partial(read, member.info, member.parts[-1])
        entries.append(FileEntry(normalized(member.parts), read_this, member.is_name_guessed))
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


# List the files of a folder or a zip of submissions.


@contextmanager
def open_entries(source: Path, leave_out: Path | None = None) -> Iterator[list[FileEntry]]:
    """List a folder or a zip, whose files can be read until the `with` ends.

    `leave_out` is a folder that may lie inside it, such as the results.
    """
    if not source.is_dir():
        with _open_zip(source) as entries:
            yield entries
        return
    walk = _walk(source.resolve(), leave_out.resolve() if leave_out else None)
    entries = list(islice(walk, MOST_ENTRIES + 1))
    if len(entries) > MOST_ENTRIES:
        raise _too_many_entries(source)
    yield by_path(entries)


def lone_file(path: Path) -> FileEntry:
    """Return the entry for a single file. Raises OSError if it is not there."""
    path.stat()
    return FileEntry(normalized([path.name]), partial(_read_plain_file, path.resolve()))


def without_file(entries: list[FileEntry], folder: Path, file: Path) -> list[FileEntry]:
    """Return the entries of a folder, except the one that is this file."""
    folder = folder.resolve()
    file = file.resolve()
    return [entry for entry in entries if folder / entry.path != file]


def _walk(root: Path, leave_out: Path | None) -> Iterator[FileEntry]:
    """Yield all that is under a folder, except clutter."""
    for parent, folders, files in os.walk(root):
        # Changing the list in place keeps os.walk out of the others.
        if not ENVIRONMENT_SIGNS.isdisjoint(folders + files):
            folders[:] = [name for name in folders if not _is_part_of_environment(name)]
            files = [name for name in files if not _is_part_of_environment(name)]
        folders[:] = [
            name
            for name in folders
            if not _is_clutter(name) and not _leads_only_to(leave_out, Path(parent, name))
        ]
        files = [name for name in files if not _is_clutter(name)]
        folder_names = set(folders)
        for name in folders + files:
            path = Path(parent, name)
            is_folder = name in folder_names and not path.is_symlink()
            read = None if is_folder else partial(_read_plain_file, path)
            yield FileEntry(normalized(path.relative_to(root).parts), read)


def _leads_only_to(target: Path | None, folder: Path) -> bool:
    """Tell whether a folder is the target, or holds nothing but the way to it."""
    while target and folder in target.parents:
        inside = [path for path in folder.iterdir() if not _is_clutter(path.name)]
        if len(inside) != 1:
            return False
        folder = inside[0]
    return folder == target


def _read_plain_file(path: Path, limit: int = SIZE_LIMIT) -> bytes:
    # A link could lead to another learner's work, or to the instructor's own files.
    if path.is_symlink() or not path.is_file():
        raise InputError(f"{path.name} is a link or a device, not a plain file")
    try:
        return read_file(path, limit)
    except OSError as error:
        raise InputError(f"{path.name} cannot be read ({error.strerror})") from error
