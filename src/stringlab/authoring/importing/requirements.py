"""Find the libraries that a course's code imports, and the names that pip knows them by."""

import posixpath
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import distributions

from ...core.errors import InputError
from ...running.libraries import canonical, modules_of
from ...source.nodes import dotted_imports
from ...source.outline import outline_of
from .draft import Draft, text_of

_PIP_NAMES = {
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
}
_PLUGINS_BY_SIGN = {
    r"mark\.timeout|option: timeout|--timeout": "pytest-timeout",
    r"mark\.asyncio|option: asyncio_mode|async def functions": "pytest-asyncio",
    r"mark\.order\b": "pytest-order",
    r"mark\.dependency": "pytest-dependency",
    r"fixture 'mocker'": "pytest-mock",
    r"--cov\b": "pytest-cov",
}
_ASKED_FOR = re.compile(r"""(?:importorskip\(\s*["']|>>> *(?:from|import) +)(\w+)""")
_NAMED_IN_AN_ERROR = re.compile(
    r"""(?:No module named|could not import|dependency|Import) ['`]?(\w+)"""
)


def follow_imports(draft: Draft, starts: Iterable[str]) -> tuple[set[str], set[str]]:
    """Return the files that these import, however indirectly, and the packages from elsewhere."""
    files = draft.course | draft.solution
    by_module: dict[str, list[str]] = {}
    for name in files:
        if name.endswith(".py"):
            module = name.removesuffix(".py").removesuffix("/__init__")
            by_module.setdefault(posixpath.basename(module), []).append(name)
    own = {word for name in files if name.endswith(".py") for word in name[:-3].split("/")}
    reached = [name for name in dict.fromkeys(starts) if name in files]
    packages: set[str] = set()
    for name in reached:  # The list grows as imports are found.
        dotted = []
        with suppress(InputError):  # It is no text, or no Python.
            text = text_of(files[name], name)
            dotted += _ASKED_FOR.findall(text)
            dotted += [
                "." * dots + each for dots, each in dotted_imports(outline_of(name, text).tree)
            ]
        for words in (each.split(".") for each in dotted):
            packages.add(words[0])
            reached += [
                file for word in words for file in by_module.get(word, ()) if file not in reached
            ]
    return set(reached), packages - own - sys.stdlib_module_names - {"", "stringlab"}


def libraries_of(modules: Iterable[str]) -> list[str]:
    """Name the installed libraries that hold these top-level modules."""
    return sorted(
        {library for module in modules for library in _libraries_by_module().get(module, ())}
    )


def libraries_of_command(command: str) -> list[str]:
    """Name the installed libraries whose programs or modules a command starts."""
    words = set(re.findall(r"[\w.-]+", command))
    programs = [
        canonical(library.name)
        for library in distributions()
        if any(
            entry.name in words for entry in library.entry_points.select(group="console_scripts")
        )
    ]
    return [name for name in programs if name != "stringlab"] + libraries_of(
        re.findall(r"-m +(\w+)", command)
    )


def installed_plugins() -> list[str]:
    """Name the installed libraries that have a plugin for pytest."""
    found = (each for each in distributions() if each.entry_points.select(group="pytest11"))
    return sorted({canonical(library.name) for library in found})


def modules_missed(trouble: str) -> list[str]:
    """Name the modules that some errors say could not be imported."""
    return [
        name for name in _NAMED_IN_AN_ERROR.findall(trouble) if name not in sys.stdlib_module_names
    ]


def plugins_missed(trouble: str) -> list[str]:
    """Name the plugins of pytest whose lack some errors or warnings show."""
    return [name for sign, name in _PLUGINS_BY_SIGN.items() if re.search(sign, trouble)]


def to_pip_install(trouble: str, draft: Draft) -> list[str]:
    """Name what is not installed, and would mend some errors or warnings."""
    own = {
        word
        for name in draft.course | draft.solution
        for word in name.removesuffix(".py").split("/")
    }
    absent = [
        name for name in modules_missed(trouble) if name not in own and not libraries_of([name])
    ]
    names = [*(_PIP_NAMES.get(name, name) for name in absent), *plugins_missed(trouble)]
    return [name for name in dict.fromkeys(names) if name not in draft.libraries]


@cache
def _libraries_by_module() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for library in distributions():
        for module in modules_of(library) - {"stringlab"}:
            found.setdefault(module, []).append(canonical(library.name))
    return found
