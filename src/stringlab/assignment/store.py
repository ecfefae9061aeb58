"""Keeping the cases of a built-in assignment between runs.

They depend only on this package's files and on Python, and the stored copy is used only while
both are unchanged. An instructor's file may depend on anything, so its cases are never stored.
"""

import sys
from contextlib import suppress
from importlib.util import source_hash
from pathlib import Path

from .._support.files import cache_folder, write_whole
from .assignment import Assignment, with_cases
from .cases import dump_cases, load_cases

_FORMAT = b"stringlab cases 1\n"
_PACKAGE = Path(__file__).parents[1]


def with_stored_cases(assignment: Assignment, folders: list[Path]) -> Assignment:
    """`folders` hold all the code that its cases and answers come from, beside the engine's."""
    stamp = _FORMAT + _fingerprint([*folders, Path(__file__).parent, _PACKAGE / "_support"])
    places = _places(f"{Path(assignment.file).stem}.{sys.implementation.cache_tag}.cases")
    for place in places:
        with suppress(OSError):
            stored = place.read_bytes()
            checksum, data = stored[len(stamp) : len(stamp) + 8], stored[len(stamp) + 8 :]
            if stored.startswith(stamp) and checksum == source_hash(data):
                return with_cases(assignment, load_cases(data))
    data = dump_cases(assignment.cases)
    for place in places:
        with suppress(OSError):
            place.parent.mkdir(parents=True, exist_ok=True)
            write_whole(place, stamp + source_hash(data) + data)
            break
    return assignment


def _fingerprint(folders: list[Path]) -> bytes:
    files = [*_PACKAGE.glob("*.py"), *(file for f in folders for file in f.rglob("*.py"))]
    sources = map(Path.read_bytes, sorted(files, key=str))
    return source_hash(b"\0".join([sys.version.encode(), *sources]))


def _places(name: str) -> list[Path]:
    """Beside the package's bytecode or, if that is read-only, in the user's cache."""
    return [folder / name for folder in (_PACKAGE / "__pycache__", cache_folder()) if folder]
