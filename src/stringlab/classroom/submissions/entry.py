"""A file or folder among the submissions, whether it lies on disk or in a zip."""

import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple

_CLUTTER = set("__macosx __pycache__ thumbs.db desktop.ini venv site-packages node_modules".split())
ENVIRONMENT_SIGNS = frozenset({"pyvenv.cfg", "conda-meta"})
"""A folder that holds one of these is a virtual environment, whatever it is called."""
_ENVIRONMENT_PARTS = ENVIRONMENT_SIGNS | set(
    "bin dlls etc include lib lib64 library scripts share".split()
)


class Entry(NamedTuple):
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
    entries: list[Entry]
    homework_file: str = ""
    """The name that learners were asked to give their file, if it is known."""


def is_clutter(name: str) -> bool:
    """Tell whether a system or a tool made this file or folder, so that it is nobody's work."""
    is_hidden = name.startswith(".") and not name.lower().endswith(".py")
    return is_hidden or name.startswith("._") or name.lower() in _CLUTTER


def is_part_of_environment(name: str) -> bool:
    """Tell whether a name in a virtual environment is the tool's. Homework may lie there too."""
    return name.lower() in _ENVIRONMENT_PARTS


def normalized(parts: Iterable[str]) -> tuple[str, ...]:
    """Join each accent in a path to its letter, since macOS stores them apart."""
    return tuple(unicodedata.normalize("NFC", part) for part in parts)


def by_path(entries: Iterable[Entry]) -> list[Entry]:
    """Sort entries by their paths."""
    return sorted(entries, key=lambda entry: entry.parts)
