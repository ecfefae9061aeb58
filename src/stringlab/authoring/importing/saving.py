"""Write the assignment's folder: all of it or none, and over nothing."""

import os
from contextlib import suppress
from pathlib import Path

from ..._support.errors import InputError
from ..._support.files import make_folder, write_whole
from .writing import ASSIGNMENT


def save(folder: Path, contents: dict[str, bytes]) -> None:
    """Write files into a folder. One that is already there must be the same, and is left alone."""
    new = {}
    for name in sorted(contents, key=lambda name: name == ASSIGNMENT):
        path = folder / name
        if not os.path.lexists(path):
            new[path] = contents[name]
        elif not path.is_file() or path.read_bytes() != contents[name]:
            raise InputError(f"{path} already exists: choose another folder")
    new_folders = {parent for path in new for parent in path.parents if not parent.exists()}
    try:
        for path, data in new.items():
            make_folder(path.parent)
            write_whole(path, data)
    except BaseException:
        for path in new:
            with suppress(OSError):
                path.unlink()
        for path in sorted(new_folders, reverse=True):
            with suppress(OSError):
                path.rmdir()
        raise
