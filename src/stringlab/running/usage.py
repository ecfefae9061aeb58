"""Watch what no resource limit can bound for one child alone: its processes, files and disk."""

import os
from contextlib import suppress
from pathlib import Path

MOST_PROCESSES = 64
MOST_FILES = 20_000
MOST_BYTES = 256 * 2**20


def excess_of(process: int, scratch: Path) -> str:
    """Say which limit a process and its descendants have passed, or return ""."""
    if len(_family_of(process)) > MOST_PROCESSES:
        return f"it started more than {MOST_PROCESSES} processes"
    files = size = 0
    for folder, folders, names in os.walk(scratch):
        files += len(folders) + len(names)
        if files > MOST_FILES:
            return f"it made more than {MOST_FILES:,} files"
        for name in names:
            with suppress(OSError):
                size += Path(folder, name).lstat().st_size
    return f"it wrote more than {MOST_BYTES // 2**20} MB" if size > MOST_BYTES else ""


def most_tasks() -> int:
    """Return a limit on a user's processes and threads that stops a flood between two looks.

    The kernel counts all that the user runs, so it allows for what is running now.
    """
    running = 4000  # Where /proc does not say.
    with suppress(OSError, ValueError, IndexError):
        running = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
    return running + 2000


def _family_of(process: int) -> set[int]:
    """Find a process's descendants, and the orphans in their groups. Only Linux can tell."""
    table = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError, ValueError):
            state, parent, group = path.read_bytes().rpartition(b")")[2].split()[:3]
            if state != b"Z":
                table[int(path.parent.name)] = {int(parent), int(group)}
    family = {process}
    while more := {each for each, kin in table.items() if kin & family} - family:
        family |= more
    return family
