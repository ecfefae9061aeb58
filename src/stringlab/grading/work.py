"""Gather what a learner hands in: the files that were asked for, and their own modules."""

import json
import posixpath
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..assignment.loaded import LoadedAssignment
from ..core.errors import InputError
from ..core.files import read_file
from ..source.nodes import dotted_imports
from ..source.reading import decode_leniently, tree_if_python
from .imports import is_stood_in_for
from .submission import SIZE_LIMIT

NOTEBOOK = ".ipynb"
_LARGEST_ATTACHMENT = 20_000_000
"""For what is not Python source, such as a notebook with its pictures."""
_MOST_FILES = 200
_MAGIC = re.compile(r"(?m)^[ \t]*(?:%%?[A-Za-z]|![^=]).*\n?")
_IMPORTED_BY_NAME = re.compile(r"""(?:import_module|__import__)\(\s*["'](\w[\w.]*)""")
_NOT_PYTHON = re.compile(r"\s*%%(?!time|capture|prun|writefile)")
"""A cell such as %%bash or %%html."""

Find = Callable[[str], bytes | None]
"""Takes a path from the top of a learner's folder, and gives that file if they have it."""


class Work(NamedTuple):
    """One learner's files."""

    name: str
    """What they called the main one."""
    files: bytes | Mapping[str, bytes]
    """The only one; or each by its path in the course's folder, without any that is missing."""
    differing: tuple[str, ...] = ()
    """The course's private modules of which they have another version, which is not used."""


def size_limit(name: str, wanted_file: str) -> int:
    """Return how large a file of this name may be, when it is handed in as a wanted file."""
    is_source = wanted_file.endswith(".py") and not name.lower().endswith(NOTEBOOK)
    return SIZE_LIMIT if is_source else _LARGEST_ATTACHMENT


def as_source(name: str, data: bytes) -> bytes:
    """Return a notebook's code cells as one file, and any other file as it is."""
    if not name.lower().endswith(NOTEBOOK):
        return data
    try:
        cells = [cell for cell in json.loads(data)["cells"] if cell["cell_type"] == "code"]
        texts = ["".join(cell["source"]) for cell in cells]
    except (ValueError, TypeError, LookupError, RecursionError):
        raise InputError(f"{name} is damaged: it cannot be read as a notebook") from None
    texts = [text for text in texts if not _NOT_PYTHON.match(text)]
    # A line of an expression may start with % too, so a cell that is Python stays whole.
    texts = [text if tree_if_python(text) else _MAGIC.sub("", text) for text in texts]
    return ("\n\n".join(texts) + "\n").encode(errors="replace")


def read_work(assignment: LoadedAssignment, path: Path, seen: list[Path] | None = None) -> Work:
    """Read a learner's file, and their others round it. Each path that is tried joins `seen`."""
    if path.is_dir():
        raise InputError(f"{path} is a folder: name the homework file inside it")
    roles = [file for file in assignment.wanted_files if is_named(file, path.name)]
    role = roles[0] if roles else assignment.file
    top = Path(*top_of(path.absolute().parts, role))

    def read(file: Path, wanted_file: str) -> bytes:
        return as_source(file.name, read_file(file, size_limit(file.name, wanted_file)))

    def find(name: str) -> bytes | None:
        (seen if seen is not None else []).append(top / name)
        return read(top / name, name) if (top / name).is_file() else None

    found = {role: read(path, role)}
    for file in assignment.wanted_files:
        for name in [] if file in found else places_of(file, assignment):
            if (data := find(name)) is not None:
                found.setdefault(file, data)
    return with_own_modules(assignment, path.name, found, find)


def is_named(wanted_file: str, name: str) -> bool:
    """Tell whether a name is that of a wanted file, or of a notebook in its place."""
    wanted = posixpath.basename(wanted_file).lower()
    return name.lower() in (wanted, re.sub(r"\.py$", NOTEBOOK, wanted))


def top_of(parts: tuple[str, ...], wanted_file: str) -> tuple[str, ...]:
    """Return the top of a learner's folder, given the path of one of its wanted files."""
    folders, top = wanted_file.split("/")[:-1], parts[:-1]
    return top[: -len(folders)] if folders and list(top[-len(folders) :]) == folders else top


def with_own_modules(
    assignment: LoadedAssignment, name: str, found: Mapping[str, bytes], find: Find
) -> Work:
    """Add to the files that were `found` each module that they import, however indirectly."""
    files = {file: found[file] for file in assignment.wanted_files if file in found}
    course = assignment.course_files
    # One that neither a test nor the learner imports may be any other week's work.
    private = assignment.private_modules
    in_tests = (
        set(re.findall(r"\w+", " ".join(assignment.test_sources.values()))) if private else ()
    )
    copies = {file: find(file) for file in private if PurePosixPath(file).stem in in_tests}
    waiting = [file for file in files if file.endswith(".py") and assignment.own_modules]
    for importer in waiting:  # The list grows as modules are found.
        for places in _imported_by(importer, files[importer], assignment):
            for place in places:
                # A platform may have dropped its folder.
                flat = place if place.endswith("__init__.py") else posixpath.basename(place)
                is_known = place in files or place in assignment.wanted_files
                data = None if is_known else find(place)
                if data is None and not is_known and flat not in files:
                    data = find(flat)
                if data is not None and place in private:
                    copies[place] = data
                elif data is not None and place not in course:
                    files[place] = data
                    waiting.append(place)
                if is_known or data is not None or place in course:
                    break
        if len(files) > _MOST_FILES:
            raise InputError(f"{name} imports more than the limit of {_MOST_FILES} files")
    differing = [f for f, data in copies.items() if data and data.split() != course[f].split()]
    is_alone = list(files) == list(assignment.wanted_files) == [assignment.file]
    return Work(name, files[assignment.file] if is_alone else files, tuple(differing))


def places_of(file: str, assignment: LoadedAssignment) -> list[str]:
    """List where a wanted file may lie, the likeliest first."""
    name = posixpath.basename(file)
    places = [file]
    if [posixpath.basename(each) for each in assignment.wanted_files].count(name) == 1:
        places += [file.partition("/")[2] or name, name]
    notebooks = [place.removesuffix(".py") + NOTEBOOK for place in places if file.endswith(".py")]
    return list(dict.fromkeys(places + notebooks))


def _imported_by(file: str, data: bytes, assignment: LoadedAssignment) -> Iterator[list[str]]:
    """Yield, for each module and package that a file imports, the paths at which it may lie."""
    text, _ = decode_leniently(data, file)
    tree = tree_if_python(text)
    folder = posixpath.dirname(file)
    # The course's settings may put any of these on the path.
    usual = [
        str(up) for each in (file, *assignment.wanted_files) for up in PurePosixPath(each).parents
    ]
    usual.insert(0, "")
    for change in re.findall(r"(?m)^.*sys\.path.*", text):
        added = re.findall(r"""["'](?:\./)?(\w[\w/-]*)["']""", change)
        usual += [posixpath.join(folder, name) for name in added]
    by_name = [(0, name) for name in _IMPORTED_BY_NAME.findall(text)]
    for dots, name in [*by_name, *dotted_imports(tree)] if tree else ():
        words = name.split(".")
        bases = [posixpath.join(folder, *[".."] * (dots - 1))] if dots else usual
        # A stray random.py beside the file must not take the place of Python's.
        is_taken = words[0] in sys.stdlib_module_names and not dots
        if is_taken or words[0] == "stringlab" or is_stood_in_for(words[0], assignment):
            continue
        for count in range(1, len(words) + 1):
            stems = [posixpath.normpath(posixpath.join(base, *words[:count])) for base in bases]
            stems = [stem for stem in dict.fromkeys(stems) if not stem.startswith(".")]
            yield [stem + ending for stem in stems for ending in ("/__init__.py", ".py")]
