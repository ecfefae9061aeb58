"""Find an assignment's libraries among the packages that are installed beside stringlab."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..core.text import join_words

if TYPE_CHECKING:
    from importlib.metadata import Distribution

_CARRIED = {
    # Python 3.10 needs the last three, whichever Python is building the bundle.
    "pytest": ["pytest", "exceptiongroup", "tomli", "typing-extensions"],
    "gradescope-utils": ["gradescope-utils"],
    "py-landlock": ["py-landlock"],
    "charset-normalizer": ["charset-normalizer"],
}
"""What comes with stringlab, and goes into a bundle or a site that needs it."""
_COMPILED = re.compile(r"\.(so(\.[0-9]+)*|pyd|dll|dylib|a|lib|exe|pyc|pyi)$")
_LEXERS = "__init__", "_mapping", "python", "diff"


class MissingLibraryError(OSError):
    """The machine lacks a library. No learner is at fault, so nobody is graded."""

    def __init__(self, *names: str) -> None:
        super().__init__(*names)  # Kept as they are, so that a worker can pickle the error.

    def __str__(self) -> str:
        names = list(self.args)
        verb = "is" if len(names) == 1 else "are"
        return (
            f"the assignment needs {join_words(names)}, which {verb} not installed beside "
            f"stringlab. In its environment, run: python -m pip install {' '.join(names)}"
        )


class Installed(NamedTuple):
    """Some libraries, with all that they need in turn."""

    folders: list[str] = []
    importable: list[str] = []
    """The top-level modules in those folders that learners' code may import."""
    records: list[str] = []
    """The names of their .dist-info folders."""
    plugins: list[str] = []
    """The names of their plugins for pytest."""
    preloaded: list[str] = []
    """The modules that are worth importing once for many runs."""
    commands: dict[str, tuple[str, str]] = {}
    """The module and the function that each of their commands runs."""


@cache
def installed(names: tuple[str, ...]) -> Installed:
    """Locate libraries by the names that pip knows. Raises MissingLibraryError."""
    found = with_requirements(names)
    plugins, preloaded = [], []
    commands: dict[str, tuple[str, str]] = {}
    for name in map(canonical, names):
        entries = found[name].entry_points
        commands |= {e.name: (e.module, e.attr) for e in entries.select(group="console_scripts")}
        own = [entry.name for entry in entries.select(group="pytest11")]
        plugins += own
        if not own:  # pytest must be the first to import a plugin.
            preloaded += [each for each in modules_of(found[name]) if canonical(each) == name]
    folders = {str(each.locate_file("")): None for each in found.values()}
    importable = {module for each in found.values() for module in modules_of(each)}
    records = [vars(each)["_path"].name for each in found.values()]
    return Installed(list(folders), sorted(importable), records, plugins, preloaded, commands)


def to_install(names: Iterable[str]) -> list[str]:
    """Keep the libraries that do not come with stringlab."""
    return [name for name in names if canonical(name) not in _CARRIED]


def carried_files(names: Iterable[str]) -> dict[str, bytes]:
    """Return the source and the licences of those libraries that come with stringlab."""
    needed = [each for name in names for each in _CARRIED.get(canonical(name), ())]
    files = {}
    for library in with_requirements(needed).values():
        for path in library.files or ():
            is_wanted = path.suffix == ".py" or path.parts[0].endswith(".dist-info")
            # Of Pygments' many languages, pytest colours two.
            is_lexer = path.parts[:2] == ("pygments", "lexers") and path.stem not in _LEXERS
            if is_wanted and not is_lexer and path.parts[0] != "..":
                files[path.as_posix()] = path.read_binary()
    return files


def portable_files(names: Iterable[str]) -> dict[str, bytes]:
    """Return the files of any libraries and of those that they need, without what is compiled."""
    names = list(names)
    files = carried_files(names)
    for library in with_requirements(to_install(names)).values():
        for path in library.files or ():
            is_wanted = path.parts[0] != ".." and "tests" not in path.parts
            if is_wanted and not _COMPILED.search(path.name) and Path(path.locate()).is_file():
                files[path.as_posix()] = path.read_binary()
    return files


def compiled_modules(names: Iterable[str]) -> list[str]:
    """Name the modules that `portable_files` leaves out of these libraries, as PIL._imaging."""
    libraries = with_requirements(to_install(names)).values()
    paths = [path for each in libraries for path in each.files or ()]
    modules = [path.as_posix() for path in paths if path.suffix in (".so", ".pyd")]
    return sorted(path.partition(".")[0].replace("/", ".") for path in modules)


def with_requirements(names: Iterable[str]) -> dict[str, "Distribution"]:
    """Return these libraries, and those that they need and that are here, by canonical name."""
    names = list(names)
    if missing := [name for name in names if not _find(name)]:
        raise MissingLibraryError(*missing)
    found = {}
    for name in names:  # The list grows as requirements are found.
        if canonical(name) not in found and (library := _find(name)):
            found[canonical(name)] = library
            # The whole of METADATA is slow to parse, and only this field is wanted.
            lines = re.findall(r"(?m)^Requires-Dist: ([\w.-]+)(.*)", _text(library, "METADATA"))
            names += [needed for needed, rest in lines if "extra ==" not in rest]
    return found


def modules_of(library: "Distribution") -> set[str]:
    """Name the top-level modules and packages that a library installs."""
    paths = re.findall(r"(?m)^(\w+)(?:/|\.[\w.-]*(?:py|so|pyd),)", _text(library, "RECORD"))
    return {*paths, *_text(library, "top_level.txt").split()} - {"__pycache__"}


def canonical(name: str) -> str:
    """Return the one spelling of a library's name that pip takes all the others for."""
    return re.sub(r"[-_.]+", "-", name).lower()


@cache
def _find(name: str) -> "Distribution | None":
    from importlib.metadata import distributions  # It is slow to load, and seldom needed.

    return next(iter(distributions(name=name)), None)


def _text(library: "Distribution", file: str) -> str:
    return library.read_text(file) or ""
