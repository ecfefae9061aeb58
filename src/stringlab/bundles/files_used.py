"""Find the files beside an assignment that it needs, by watching it load."""

import sys
from pathlib import Path
from typing import Any

from ..assignment.loading import Source, local_modules

# A virtual environment, or this package's source, may lie in the assignment's folder too.
_INSTALLED = Path(sys.prefix, "lib"), Path(sys.base_prefix, "lib"), Path(__file__).parents[1]


def files_used(source: Source) -> dict[str, bytes]:
    """Return each module that an assignment imports from its folder, and each file that it opens.

    The keys are paths from that folder.
    """
    if source.is_pack or not source.folder:
        return {}
    opened: list[Path] = []
    is_watching = True

    def note_open(event: str, args: tuple[Any, ...]) -> None:
        if is_watching and event == "open" and isinstance(args[0], str | Path):
            opened.append(Path(args[0]).absolute())

    sys.addaudithook(note_open)  # A hook cannot be removed, only switched off.
    try:
        assignment = source.load()
    finally:
        is_watching = False
    folder = Path(source.folder)
    used = {}
    for path in *opened, *local_modules(assignment):
        path = path.parent.resolve() / path.name
        is_installed = any(path.is_relative_to(Path(each).resolve()) for each in _INSTALLED)
        is_beside = path.is_relative_to(folder) and not is_installed
        if is_beside and path.is_file() and "__pycache__" not in path.parts:
            used[path.relative_to(folder).as_posix()] = path.read_bytes()
    return used
