"""Make a digest of a solution that leaves out its names, comments and layout.

Fingerprints are stored with the results, and an update compares new ones with them. So the same
code must keep the same fingerprint, on every version of Python.
"""

import ast
import hashlib
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from ..._support.errors import InputError
from ...assignment import Assignment
from ...assignment.starter import starter
from ...authoring.solved import home_of
from ...grading.analysis.outline import Outline
from ...grading.submission import syntax_tree

SMALLEST = 120
"""The fewest syntax nodes that count, helpers included: about 20 lines. Less agrees by chance."""
_Definition = ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign
_Definitions = dict[str, list[_Definition]]
_NAMING_FIELDS: dict[type, str] = {
    ast.Name: "id",
    ast.arg: "arg",
    ast.FunctionDef: "name",
    ast.ExceptHandler: "name",
}
_IGNORED_FIELDS = {"ctx", "annotation", "returns", "type_comment", "kind", "arg", "names"}


class _Shape(NamedTuple):
    """A top-level definition without the names that its writer chose."""

    text: str
    size: int
    """How many syntax nodes it has."""
    uses: list[str]
    """The top-level names that it mentions, in order. In `text` they all look the same."""


class Fingerprinter:
    """Makes the fingerprints of an assignment's solutions."""

    def __init__(self, assignment: Assignment) -> None:
        given: _Definitions = {}
        with suppress(SyntaxError, ValueError):  # An author's own starter may have blanks to fill.
            given = _definitions(syntax_tree(starter(assignment)).body)
        self._starter_shapes: set[str] = set()
        for nodes in given.values():
            self._starter_shapes.update(_shape(node, given).text for node in nodes)

    def of(self, outline: Outline, functions: Mapping[str, str]) -> dict[str, str]:
        """Return the fingerprint of each solution in a file that is long enough, by problem.

        `functions` gives, for each problem, the name that the file has for it.
        """
        definitions = _definitions(part.node for part in outline.parts)
        fingerprints = {}
        for problem, function in functions.items():
            if fingerprint := self._fingerprint(function, definitions):
                fingerprints[problem] = fingerprint
        return fingerprints

    def of_models(self, assignment: Assignment) -> dict[str, str]:
        """Return the fingerprint of each model answer that is long enough, by problem."""
        fingerprints: dict[str, str] = {}
        for problem in assignment.problems:
            with suppress(InputError):  # A model that is no plain def has no text to be copied.
                home = home_of(problem)
                fingerprints |= self.of(home.outline, {problem.name: home.function})
        return fingerprints

    def _fingerprint(self, function: str, definitions: _Definitions) -> str:
        """Digest a function and all that it uses, or return "" if that is too little."""
        digest = hashlib.sha256()
        size = 0
        # The list grows as helpers are met, so their order in the file does not matter.
        reached = [function]
        for name in reached:
            for node in definitions.get(name, ()):
                shape = _shape(node, definitions)
                links = []
                for used in shape.uses:
                    if used not in reached:
                        reached.append(used)
                    links.append(str(reached.index(used)))
                digest.update(" ".join([shape.text, *links]).encode(errors="backslashreplace"))
                if shape.text not in self._starter_shapes:  # Everyone has the starter's code.
                    size += shape.size
        return digest.hexdigest()[:32] if size >= SMALLEST else ""


def _definitions(body: Iterable[ast.stmt]) -> _Definitions:
    """Return the statements that define each top-level name."""
    definitions: _Definitions = {}
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            definitions[node.name] = [node]
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            for target in targets:
                for name in ast.walk(target):
                    if isinstance(name, ast.Name):
                        definitions.setdefault(name.id, []).append(node)
    return definitions


def _shape(root: _Definition, top_level_names: Container[str]) -> _Shape:
    """Spell a definition out with its local names numbered and its top-level names hidden."""
    words, is_bound_at = _words(root)
    size = sum(word.isidentifier() for word in words) - len(is_bound_at)
    local_names = set()
    if isinstance(root, ast.FunctionDef | ast.ClassDef):
        local_names = {words[index] for index, is_bound in is_bound_at.items() if is_bound}

    numbers: dict[str, int] = {}
    uses = []
    for index in is_bound_at:
        name = words[index]
        if name in local_names:
            number = numbers.setdefault(name, len(numbers))
            words[index] = f"local {number}"
        elif name in top_level_names:
            uses.append(name)
            words[index] = "top level"
    return _Shape(" ".join(words), size, uses)


def _words(root: ast.AST) -> tuple[list[str], dict[int, bool]]:
    """Flatten a tree into words. Also return, for each name's index, whether it is bound there."""
    words: list[str] = []
    is_bound_at: dict[int, bool] = {}
    pending: list[Any] = [root]
    while pending:  # No recursion: a long elif chain is a deep tree.
        node = pending.pop()
        node_type: Any = type(node)
        if node_type is list:
            kept = [item for item in reversed(node) if not _does_nothing(item)]
            words.append(f"[{len(kept)}")
            pending += kept
        elif node_type is ast.AnnAssign:
            pending.append(ast.Assign([node.target], node.value))
        elif isinstance(node, ast.AST):
            words.append(node_type.__name__)
            if node_type in _NAMING_FIELDS and (name := getattr(node, _NAMING_FIELDS[node_type])):
                is_read = isinstance(getattr(node, "ctx", None), ast.Load)
                is_bound_at[len(words)] = not is_read
                words.append(name)
            for field in _fields_that_matter(node_type):
                value = getattr(node, field, None)
                # Newer Pythons add fields, which are empty in code that older ones can read.
                if value not in (None, []):
                    pending.append(value)
        elif node_type is int:
            words.append(f"={node:x}")  # Python refuses to write a huge int in decimal.
        else:
            words.append(f"={node!r}")
    return words, is_bound_at


@cache
def _fields_that_matter(node_type: Any) -> list[str]:
    """Return the fields of a node that say what the code does, last first to suit the stack."""
    ignored = {*_IGNORED_FIELDS, _NAMING_FIELDS.get(node_type)}
    return [field for field in reversed(node_type._fields) if field not in ignored]


def _does_nothing(node: Any) -> bool:
    """Tell whether a statement is `pass` or a lone constant, such as a docstring."""
    return type(node) is ast.Pass or (type(node) is ast.Expr and type(node.value) is ast.Constant)
