"""Keep the cases of a built-in assignment between runs, as making them takes seconds.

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

# A stored file is this line, a hash of the code, a hash of the cases, and the cases.
_FORMAT = b"stringlab cases 2\n"
_HASH_BYTES = 8
_PACKAGE = Path(__file__).parents[1]


def with_stored_cases(assignment: Assignment, folders: list[Path]) -> Assignment:
    """Give an assignment its stored cases, or make and store them.

    `folders` hold all the code that its cases and answers come from, beside the engine's.
    """
    header = _FORMAT + _hash_of_code([*folders, _PACKAGE / "assignment", _PACKAGE / "_support"])
    paths = _paths(f"{Path(assignment.file).stem}.{sys.implementation.cache_tag}.cases")
    for path in paths:
        if data := _read_if_current(path, header):
            return with_cases(assignment, load_cases(data))
    data = dump_cases(assignment.cases)
    for path in paths:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, header + source_hash(data) + data)
            break
    return assignment


def _read_if_current(path: Path, header: bytes) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    body = stored[len(header) :]
    checksum, data = body[:_HASH_BYTES], body[_HASH_BYTES:]
    return data if stored.startswith(header) and checksum == source_hash(data) else None


def _hash_of_code(folders: list[Path]) -> bytes:
    files = list(_PACKAGE.glob("*.py"))
    for folder in folders:
        files += folder.rglob("*.py")
    sources = [file.read_bytes() for file in sorted(files, key=str)]
    return source_hash(b"\0".join([sys.version.encode(), *sources]))


def _paths(name: str) -> list[Path]:
    """List where the cases may be: beside the package's bytecode, or in the user's cache."""
    return [folder / name for folder in (_PACKAGE / "__pycache__", cache_folder()) if folder]
