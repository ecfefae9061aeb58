"""Find what a course's code imports: its own files, and libraries by pip's names for them."""

import posixpath
import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import distributions
from typing import NamedTuple

from ...core.errors import InputError
from ...running.libraries import canonical, modules_of
from ...source.nodes import dotted_imports
from ...source.reading import tree_if_python
from .draft import Draft, Order, text_of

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


class _Library(NamedTuple):
    modules: set[str]
    programs: set[str]
    is_plugin: bool
    """Whether it has a plugin for pytest."""


def follow_imports(draft: Draft, starts: Iterable[str]) -> tuple[set[str], set[str]]:
    """Return the files that these import, however indirectly, and the packages from elsewhere.

    Tests may put any folder on the path, so a module stands for every file of its name.
    """
    files = draft.course | draft.solution
    by_module: dict[str, list[str]] = {}
    for name in files:
        if name.endswith(".py"):
            module = name.removesuffix(".py").removesuffix("/__init__")
            by_module.setdefault(posixpath.basename(module), []).append(name)
    reached = [name for name in dict.fromkeys(starts) if name in files]
    packages: set[str] = set()
    for name in reached:  # The list grows as imports are found.
        for words in _imported_by(files[name], name):
            packages.add(words[0])
            for word in words:
                reached += [file for file in by_module.get(word, ()) if file not in reached]
    return set(reached), packages - draft.own_modules - sys.stdlib_module_names - {"", "stringlab"}


def names_taken(module: str, text: str) -> set[str]:
    """Return each x that a text has in `module.x` or `from module import x`, which may be *."""
    taken = re.findall(rf"\b{re.escape(module)}(?:\.(\w+)| +import +(\([^)]*|.*))", text)
    return set(re.findall(r"\w+|\*", " ".join(map("".join, taken))))


def libraries_of(modules: Iterable[str]) -> set[str]:
    """Name the installed libraries that hold these top-level modules."""
    return {
        name for module in modules for name, each in _libraries().items() if module in each.modules
    }


def libraries_of_commands(order: Order) -> set[str]:
    """Name the installed libraries whose programs or modules the commands start."""
    words = map(posixpath.basename, order.words)
    started = {name for word in words for name, it in _libraries().items() if word in it.programs}
    return started | libraries_of(re.findall(r"-m +(\w+)", " ".join(order.commands)))


def installed_plugins() -> list[str]:
    """Name the installed libraries that have a plugin for pytest."""
    return sorted(name for name, library in _libraries().items() if library.is_plugin)


def modules_missed(trouble: str) -> list[str]:
    """Name the modules that some errors say could not be imported."""
    named = _NAMED_IN_AN_ERROR.findall(trouble)
    return [name for name in named if name not in sys.stdlib_module_names]


def plugins_missed(trouble: str) -> list[str]:
    """Name the plugins of pytest whose lack some errors or warnings show."""
    return [name for sign, name in _PLUGINS_BY_SIGN.items() if re.search(sign, trouble)]


def to_pip_install(trouble: str, draft: Draft) -> list[str]:
    """Name what is not installed, and would mend some errors or warnings."""
    from_elsewhere = [name for name in modules_missed(trouble) if name not in draft.own_modules]
    absent = [name for name in from_elsewhere if not libraries_of([name])]
    names = [*(_PIP_NAMES.get(name, name) for name in absent), *plugins_missed(trouble)]
    return [name for name in dict.fromkeys(names) if name not in draft.libraries]


def _imported_by(data: bytes, name: str) -> list[list[str]]:
    """List a file's imports, each split at its dots. A relative one starts with ""."""
    try:
        text = text_of(data, name)
    except InputError:  # It is no text.
        return []
    dotted = _ASKED_FOR.findall(text)
    if tree := tree_if_python(text):
        dotted += ["." * dots + each for dots, each in dotted_imports(tree)]
    return [each.split(".") for each in dotted]


@cache
def _libraries() -> dict[str, _Library]:
    """Return all that is installed, but for stringlab, by pip's names. This is slow."""
    found: dict[str, _Library] = {}
    for library in distributions():
        entries = library.entry_points
        programs = entries.select(group="console_scripts").names
        is_plugin = bool(entries.select(group="pytest11"))
        found.setdefault(
            canonical(library.name), _Library(modules_of(library), programs, is_plugin)
        )
    found.pop("stringlab", None)
    return found
