"""Read a course's folder, without what is no part of the course."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from ...assignment import AssignmentError
from ...assignment.model import MOST_FILE_BYTES
from ...core.folders import EMPTY_FOLDER
from ...core.text import join_words
from ...core.validation import require_file_name
from .draft import RefusalError

_MOST_FILES = 5000
_MOST_LISTED = 200_000
_CLUTTER = re.compile(
    r"__pycache__|__MACOSX|node_modules|site-packages|htmlcov|.*\.egg-info|.*\.py[co]"
    r"|\.DS_Store|Thumbs\.db|\.env|\.coverage|\.git|\.ok_\w+"
    r"|.*\.pack|autograder\.zip|autograde\.tar|autograde-Makefile"
)
_SIGNS_OF_ANOTHER_FOLDER = [
    {"pyvenv.cfg"},
    {"conda-meta"},
    {"results.json", "grades.csv"},
    {"service-worker.js", "licences.txt"},
]
"""An environment, a class's results and a site are known by what they hold."""
_SETTINGS = {
    "conftest.py": b"",
    "pytest.ini": b"",
    ".pytest.ini": b"",
    "pytest.toml": b"",
    ".pytest.toml": b"",
    "pyproject.toml": b"[tool.pytest",
    "tox.ini": b"[pytest]",
    "setup.cfg": b"[tool:pytest]",
}
"""pytest's own files, each with what it must hold to be one."""


def read_course(
    root: Path, leave_out: Collection[Path], keep: Collection[Path]
) -> dict[str, bytes]:
    """Return a folder's files by their paths. A hidden folder counts only if it holds a `keep`."""
    paths = list(islice(files_under(root, leave_out, keep), _MOST_LISTED))
    sizes = {path: path.stat().st_size if path.name != EMPTY_FOLDER else 0 for path in paths}
    if len(paths) > _MOST_FILES or sum(sizes.values()) > MOST_FILE_BYTES:
        raise _too_large(root, sizes)
    course = {}
    for path in paths:
        name = path.relative_to(root).as_posix()
        try:
            require_file_name(name)
        except AssignmentError:
            advice = "Rename it, or name it with --leave-out"
            raise RefusalError(f"{path} has a name that not every system takes. {advice}") from None
        course[name] = path.read_bytes() if sizes[path] else b""
    return course


def files_under(
    root: Path, leave_out: Collection[Path] = (), keep: Collection[Path] = ()
) -> Iterator[Path]:
    """Yield a folder's files in order, and a marker for each empty folder."""
    for parent, folders, names in os.walk(root, followlinks=True):
        here = Path(parent)
        if not folders and not names and here != root:
            yield here / EMPTY_FOLDER
        kept = []
        for path in sorted(here / name for name in folders):
            is_loop = path.is_symlink() and here.resolve().is_relative_to(path.resolve())
            is_needed = any(each.is_relative_to(path) for each in keep)
            if path not in leave_out and not is_loop and (is_needed or _is_of_the_course(path)):
                kept.append(path.name)
        folders[:] = kept
        for path in sorted(here / name for name in names):
            if path not in leave_out and not _CLUTTER.fullmatch(path.name) and path.is_file():
                yield path


def is_pytest_setting(name: str, data: bytes) -> bool:
    """Tell whether a file is a conftest.py, or holds pytest's settings."""
    sign = _SETTINGS.get(name.rpartition("/")[2])
    return sign is not None and sign in data


def has_pytest_settings(folder: Path) -> bool:
    """Tell whether a folder itself holds such a file."""
    paths = (folder / name for name in _SETTINGS)
    return any(path.is_file() and is_pytest_setting(path.name, path.read_bytes()) for path in paths)


def _is_of_the_course(folder: Path) -> bool:
    if folder.name.startswith(".") or _CLUTTER.fullmatch(folder.name):
        return False
    names = {path.name for path in folder.iterdir()}
    is_assignment = (
        "assignment.py" in names and b"stringlab" in (folder / "assignment.py").read_bytes()
    )
    return not is_assignment and not any(signs <= names for signs in _SIGNS_OF_ANOTHER_FOLDER)


def _too_large(root: Path, sizes: dict[Path, int]) -> RefusalError:
    """Name what takes the most of a folder's limits."""
    counts: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    for path, size in sizes.items():
        top = path.relative_to(root).parts[0]
        counts[top] += 1
        totals[top] += size
    largest = [top for top, _ in (counts if len(sizes) > _MOST_FILES else totals).most_common(3)]
    described = [f"{top} ({counts[top]:,} files, {totals[top] / 1e6:.1f} MB)" for top in largest]
    return RefusalError(
        f"{root} passes the limit of {_MOST_FILES:,} files or {MOST_FILE_BYTES / 1e6:g} MB. The "
        f"largest parts are {join_words(described)}. Run this in the assignment's own folder, or "
        "add --leave-out for what its tests do not need, as in "
        f"--leave-out {os.path.relpath(root / largest[0])}",
        progress=-1,
    )
