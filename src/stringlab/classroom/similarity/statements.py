"""Reduce each statement of a definition to a digest that leaves out the names its writer chose.

Digests are stored with the results, and an update compares new ones with them. So the same code
must keep the same digest, on every version of Python.
"""

import ast
import hashlib
from collections.abc import Container, Iterator
from functools import cache
from typing import Any, NamedTuple

_NAMING_FIELDS: dict[type, str] = {
    ast.Name: "id",
    ast.arg: "arg",
    ast.FunctionDef: "name",
    ast.ClassDef: "name",
    ast.ExceptHandler: "name",
}
_IGNORED_FIELDS = {"ctx", "annotation", "returns", "type_comment", "kind", "arg", "names"}
_BLOCK_FIELDS = "body", "handlers", "cases", "orelse", "finalbody"
_DIGEST_BYTES = 6


class Statement(NamedTuple):
    """A simple statement, or the first line of one that has a block."""

    digest: int
    size: int
    """How many syntax nodes it has."""


class Shape(NamedTuple):
    """A top-level definition without the names that its writer chose."""

    statements: list[Statement]
    uses: set[str]
    """The top-level names that it mentions."""


class _Words(NamedTuple):
    """A statement's syntax tree, flattened."""

    words: list[str]
    is_bound_at: dict[int, bool]
    """For the index of each word that is a name, whether the name is bound there."""
    size: int


def shape_of(definition: ast.stmt, top_level_names: Container[str]) -> Shape:
    """Digest each statement of a top-level definition."""
    flattened = [_flatten(statement) for statement in _statements_in(definition)]
    local_names: set[str] = set()
    if isinstance(definition, ast.FunctionDef | ast.ClassDef):
        for words, is_bound_at, _ in flattened:
            local_names.update(words[index] for index, is_bound in is_bound_at.items() if is_bound)

    shape = Shape(statements=[], uses=set())
    for words, is_bound_at, size in flattened:
        # The numbers start again in each statement, so that a change to one alters no other.
        numbers: dict[str, int] = {}
        for index in is_bound_at:
            name = words[index]
            if name in local_names:
                words[index] = f"local {numbers.setdefault(name, len(numbers))}"
            elif name in top_level_names:
                shape.uses.add(name)
                words[index] = "top level"
        text = " ".join(words).encode(errors="backslashreplace")
        digest = hashlib.sha256(text).digest()[:_DIGEST_BYTES]
        shape.statements.append(Statement(int.from_bytes(digest, "big"), size))
    return shape


def _statements_in(root: ast.stmt) -> Iterator[ast.AST]:
    """Yield a statement and all those in its blocks, except the ones that do nothing."""
    pending: list[ast.AST] = [root]
    while pending:  # No recursion: a long elif chain is a deep tree.
        node = pending.pop()
        if not _does_nothing(node):
            yield node
        for field in _BLOCK_FIELDS:
            pending += getattr(node, field, ())


def _flatten(statement: ast.AST) -> _Words:
    """Flatten a statement into words, without its blocks."""
    words: list[str] = []
    is_bound_at: dict[int, bool] = {}
    size = 0
    pending: list[Any] = [statement]
    while pending:
        node = pending.pop()
        node_type: Any = type(node)
        if node_type is list:
            words.append(f"[{len(node)}")
            pending += reversed(node)
        elif node_type is ast.AnnAssign:
            pending.append(ast.Assign([node.target], node.value))
        elif isinstance(node, ast.AST):
            size += 1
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
    return _Words(words, is_bound_at, size)


@cache
def _fields_that_matter(node_type: Any) -> list[str]:
    """Return the fields of a node that say what the code does, last first to suit the stack."""
    ignored = {*_IGNORED_FIELDS, _NAMING_FIELDS.get(node_type)}
    if not issubclass(node_type, ast.expr):  # The body of a lambda or an `a if b else c` counts.
        ignored.update(_BLOCK_FIELDS)
    return [field for field in reversed(node_type._fields) if field not in ignored]


def _does_nothing(node: Any) -> bool:
    """Tell whether a statement is `pass` or a lone constant, such as a docstring."""
    return type(node) is ast.Pass or (type(node) is ast.Expr and type(node.value) is ast.Constant)
