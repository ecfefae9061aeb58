"""List the files of a folder or a zip of submissions."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path

from ...core.errors import InputError
from ...core.files import read_file
from ...grading.submission import SIZE_LIMIT
from .entry import ENVIRONMENT_SIGNS, Entry, by_path, is_clutter, is_part_of_environment, normalized
from .zips import MOST_ENTRIES, open_zip, too_many_entries


@contextmanager
def open_entries(source: Path, leave_out: Path | None = None) -> Iterator[list[Entry]]:
    """List a folder or a zip, whose files can be read until the `with` ends.

    `leave_out` is a folder that may lie inside it, such as the results.
    """
    if not source.is_dir():
        with open_zip(source) as entries:
            yield entries
        return
    walk = _walk(source.resolve(), leave_out.resolve() if leave_out else None)
    entries = list(islice(walk, MOST_ENTRIES + 1))
    if len(entries) > MOST_ENTRIES:
        raise too_many_entries(source)
    yield by_path(entries)


def lone_file(path: Path) -> Entry:
    """Return the entry for a single file. Raises OSError if it is not there."""
    path.stat()
    return Entry(normalized([path.name]), partial(_read_plain_file, path.resolve()))


def without_file(entries: list[Entry], folder: Path, file: Path) -> list[Entry]:
    """Return the entries of a folder, except the one that is this file."""
    folder = folder.resolve()
    file = file.resolve()
    return [entry for entry in entries if folder / entry.path != file]


def _walk(root: Path, leave_out: Path | None) -> Iterator[Entry]:
    """Yield all that is under a folder, except clutter."""
    for parent, folders, files in os.walk(root):
        # Changing the list in place keeps os.walk out of the others.
        if not ENVIRONMENT_SIGNS.isdisjoint(folders + files):
            folders[:] = [name for name in folders if not is_part_of_environment(name)]
            files = [name for name in files if not is_part_of_environment(name)]
        folders[:] = [
            name
            for name in folders
            if not is_clutter(name) and not _leads_only_to(leave_out, Path(parent, name))
        ]
        files = [name for name in files if not is_clutter(name)]
        folder_names = set(folders)
        for name in folders + files:
            path = Path(parent, name)
            is_folder = name in folder_names and not path.is_symlink()
            read = None if is_folder else partial(_read_plain_file, path)
            yield Entry(normalized(path.relative_to(root).parts), read)


def _leads_only_to(target: Path | None, folder: Path) -> bool:
    """Tell whether a folder is the target, or holds nothing but the way to it."""
    while target and folder in target.parents:
        inside = [path for path in folder.iterdir() if not is_clutter(path.name)]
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
