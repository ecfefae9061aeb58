"""Which names a `from module import *` supplies, told without running a learner's code."""

import ast
import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec

from .outline import Outline, Part

_SAFE_TO_IMPORT = set(
    """abc array ast base64 bisect builtins calendar cmath collections collections.abc contextlib
    copy csv dataclasses datetime decimal difflib enum fnmatch fractions functools graphlib hashlib
    heapq io itertools json keyword math numbers operator os os.path pathlib pprint queue random re
    statistics string struct sys textwrap time types typing unicodedata""".split()
)
"""Standard modules whose import has no side effect. No other is ever imported to list its names."""


def star_import_nodes(outline: Outline) -> list[tuple[Part, ast.ImportFrom]]:
    """Return each `import *` of a file with its top-level statement, the last one first."""
    found = []
    for part in outline.star_imports:
        for node in part.all(ast.ImportFrom):
            if node.names[0].name == "*" and node not in part.dead:
                found.append((part, node))
    return sorted(found, key=lambda pair: pair[1].lineno, reverse=True)


def suppliers(name: str, outline: Outline) -> list[tuple[Part, ast.ImportFrom]]:
    """Return the star imports from which a top-level name may get its value."""
    star_imports = star_import_nodes(outline)
    definers = outline.definers(name)
    for part, node in star_imports:
        if definers and definers[-1].node.lineno > node.lineno:
            break
        if name in (supplied_names(node) or ()):
            return [(part, node)]
    if outline.knows(name):
        return []
    return [(part, node) for part, node in star_imports if supplied_names(node) is None]


def supplied_names(star_import: ast.ImportFrom) -> frozenset[str] | None:
    """Return the names that an `import *` defines, or None if they cannot be known."""
    if star_import.level or star_import.module not in _SAFE_TO_IMPORT:
        return None
    return _public_names(star_import.module)


@cache
def _public_names(module_name: str) -> frozenset[str] | None:
    spec = find_spec(module_name.partition(".")[0])
    if spec is None:
        return None
    prefixes = sys.base_prefix, sys.base_exec_prefix
    if spec.has_location and not str(spec.origin).startswith(prefixes):
        return None  # Somebody's own file has taken the standard module's name.
    module = import_module(module_name)
    public = [name for name in vars(module) if not name.startswith("_")]
    return frozenset(getattr(module, "__all__", public))
