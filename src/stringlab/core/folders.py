"""Lay files out in a working folder, and put it back as it was."""

import builtins
from collections.abc import Mapping
from contextlib import suppress
from os import chdir, chmod, makedirs, remove, rmdir, scandir, utime
from os.path import basename, dirname

EMPTY_FOLDER = ".stringlab-empty-folder"
"""A file of this name stands for the folder round it, and is not itself written."""

LONGEST_OUTPUT = 32_000_000
"""The most bytes that are read of what a program prints, or of a file that it writes."""
_real_open = builtins.open


def write_files(files: Mapping[str, bytes]) -> None:
    """Put files into the working folder, with a time of 0 so that any change to them shows."""
    for name, data in files.items():
        if dirname(name):
            makedirs(dirname(name), exist_ok=True)
        if basename(name) == EMPTY_FOLDER:
            continue
        with _real_open(name, "wb") as file:
            file.write(data)
        if data.startswith(b"#!"):
            chmod(name, 0o755)
        utime(name, (0, 0))


def restore_folder(
    top: str, files: Mapping[str, bytes], extra: Mapping[str, bytes] = {}
) -> dict[str, bytes]:
    """Leave just these files in a scratch folder, and go there. Return any made or changed.

    `write_files` has put them there, and perhaps some `extra` ones over them.
    """
    chdir(top)
    written = {}
    intact = set()

    def clear(folder: str) -> None:
        for entry in list(scandir(folder or ".")):
            name = folder + entry.name
            if entry.is_dir(follow_symlinks=False):
                chmod(name, 0o700)
                clear(f"{name}/")
                with suppress(OSError):  # It holds a file that is to stay.
                    rmdir(name)
                continue
            is_changed = entry.stat(follow_symlinks=False).st_mtime != 0
            if name in files and name not in extra and not is_changed:
                intact.add(name)
                continue
            with suppress(OSError):  # On Windows, it may still be open.
                if is_changed and entry.is_file(follow_symlinks=False):
                    chmod(name, 0o600)
                    with _real_open(name, "rb") as file:
                        written[name] = file.read(LONGEST_OUTPUT)
                remove(name)

    clear("")
    write_files({name: data for name, data in files.items() if name not in intact})
    return written
