"""A digest of a solution that leaves out its names, comments and layout."""

import ast
import hashlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import Any

from ..assignment import Assignment
from ..assignment.starter import starter
from ..grading.analysis.outline import Outline
from ..grading.submission import syntax_tree

SMALLEST = 120
"""In syntax nodes, helpers included: about 20 lines. Shorter solutions agree by chance."""
_Definition = ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign
_NAMING_FIELDS: dict[type, str] = {
    ast.Name: "id",
    ast.arg: "arg",
    ast.FunctionDef: "name",
    ast.ExceptHandler: "name",
}
_IGNORED_FIELDS = {"ctx", "annotation", "returns", "type_comment", "kind", "arg", "names"}


class Fingerprinter:
    """Code that the starter gives to everyone counts for nothing."""

    def __init__(self, assignment: Assignment) -> None:
        given: dict[str, list[_Definition]] = {}
        with suppress(SyntaxError, ValueError):  # An author's own starter may have blanks to fill.
            given = _definitions(syntax_tree(starter(assignment)).body)
        self._given = {_shape(node, given, [])[0] for nodes in given.values() for node in nodes}

    def of(self, outline: Outline, functions: Mapping[str, str]) -> dict[str, str]:
        """`functions` gives, for each problem, the name that the file has for it."""
        definitions = _definitions(part.node for part in outline.parts)
        prints = ((problem, self._print(name, definitions)) for problem, name in functions.items())
        return {problem: fingerprint for problem, fingerprint in prints if fingerprint}

    def _print(self, function: str, definitions: dict[str, list[_Definition]]) -> str:
        digest, size, used = hashlib.sha256(), 0, [function]
        for name in used:  # It grows as helpers are met, so their order in the file is nothing.
            for node in definitions.get(name, ()):
                shape, nodes, text = _shape(node, definitions, used)
                digest.update(text.encode(errors="backslashreplace"))
                size += 0 if shape in self._given else nodes
        return digest.hexdigest()[:32] if size >= SMALLEST else ""


def _definitions(body: Iterable[ast.stmt]) -> dict[str, list[_Definition]]:
    definitions: dict[str, list[_Definition]] = {}
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            definitions[node.name] = [node]
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                for name in ast.walk(target):
                    if isinstance(name, ast.Name):
                        definitions.setdefault(name.id, []).append(node)
    return definitions


def _shape(
    root: _Definition, top_level: Mapping[str, object], used: list[str]
) -> tuple[str, int, str]:
    """Its shape alone, its size, and its shape with the top-level names that it uses numbered."""
    words, names = _words(root)
    size = sum(map(str.isidentifier, words)) - len(names)
    is_function = isinstance(root, ast.FunctionDef | ast.ClassDef)
    own = {words[place] for place, binds in names.items() if binds and is_function}
    local: dict[str, int] = {}
    links = []
    for place in names:
        if (name := words[place]) in own:
            words[place] = f"local {local.setdefault(name, len(local))}"
        elif name in top_level:
            used += [] if name in used else [name]
            links.append(str(used.index(name)))
            words[place] = "top level"
    shape = " ".join(words)
    return shape, size, " ".join(chain([shape], links))


def _words(root: ast.AST) -> tuple[list[str], dict[int, bool]]:
    """Its words in order, and the places of the names, each with whether it is bound there."""
    words: list[str] = []
    names: dict[int, bool] = {}
    pending: list[Any] = [root]
    while pending:  # No recursion: a long elif chain is a deep tree.
        kind: Any = type(node := pending.pop())
        if kind is list:
            kept = [each for each in reversed(node) if not _says_nothing(each)]
            words.append(f"[{len(kept)}")
            pending += kept
        elif kind is ast.AnnAssign:
            pending.append(ast.Assign([node.target], node.value))
        elif isinstance(node, ast.AST):
            words.append(kind.__name__)
            if kind in _NAMING_FIELDS and (name := getattr(node, _NAMING_FIELDS[kind])):
                names[len(words)] = type(getattr(node, "ctx", None)) is not ast.Load
                words.append(name)
            for field in _telling_fields(kind):
                # Newer Pythons add fields, which are empty in code that older ones can read.
                if (value := getattr(node, field, None)) not in (None, []):
                    pending.append(value)
        else:
            words.append(f"={node:x}" if kind is int else f"={node!r}")
    return words, names


@cache
def _telling_fields(kind: Any) -> list[str]:
    """Last first, for the stack."""
    ignored = {*_IGNORED_FIELDS, _NAMING_FIELDS.get(kind)}
    return [field for field in reversed(kind._fields) if field not in ignored]


def _says_nothing(node: Any) -> bool:
    return type(node) is ast.Pass or (type(node) is ast.Expr and type(node.value) is ast.Constant)
