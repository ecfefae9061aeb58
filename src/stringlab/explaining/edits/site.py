"""The statement that is being edited, with all that its edits need to know about it."""

import ast
import copy
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from ...grading.analysis.nodes import Function, is_string
from ...grading.analysis.outline import Outline, Part
from ..spans import Spans
from .edit import Change, Edit
from .precedence import needs_parentheses


class Site:
    """One top-level statement, usually a function, for which edits are made."""

    def __init__(
        self, part: Part, outline: Outline, spans: Spans, rewordings: Sequence[tuple[str, str]]
    ) -> None:
        self.part = part
        self.outline = outline
        self.spans = spans
        self.rewordings = rewordings
        self.function = part.node if isinstance(part.node, Function) else None

    @cached_property
    def parameters(self) -> list[str]:
        """The names of the function's ordinary parameters."""
        if not self.function:
            return []
        return [parameter.arg for parameter in self.function.args.args]

    @cached_property
    def variables(self) -> list[str]:
        """The names of the parameters and local variables, in alphabetical order."""
        names = set()
        for scope in self.part.scopes[1:]:  # The first is the file's top level.
            for name, definition in scope.binds.items():
                if definition is None:
                    names.add(name)
        return sorted(names)

    @cached_property
    def names_read(self) -> set[str]:
        """The names whose values are used."""
        names: set[str] = set()
        for scope in self.part.scopes:
            names.update(read.id for read in scope.reads)
        return names

    @cached_property
    def statements(self) -> list[ast.stmt]:
        """The statements at every depth, without docstrings, in the order of the text."""
        statements = []
        for block in self.part.blocks:
            statements += [node for node in block if not is_string(node)]
        return sorted(statements, key=lambda node: (node.lineno, node.col_offset))

    def expressions(self) -> Iterator[ast.expr]:
        """Yield every expression but annotations and docstrings, each before those inside it."""
        pending: list[ast.AST] = [self.part.node]
        while pending:
            node = pending.pop()
            if isinstance(node, ast.expr):
                yield node
            if isinstance(node, ast.arg) or is_string(node):
                continue
            annotations = getattr(node, "returns", None), getattr(node, "annotation", None)
            children = [child for child in ast.iter_child_nodes(node) if child not in annotations]
            pending += reversed(children)

    def parent(self, node: ast.AST) -> Any:
        """Return the node that holds a node, or None for the top-level statement itself."""
        return self.part.parents.get(node)

    def block_of(self, node: ast.stmt) -> list[ast.stmt]:
        """Return the body or else branch that a statement is in, or else the statement alone."""
        for field in "body", "orelse":
            block: list[ast.stmt] = getattr(self.parent(node), field, [])
            if node in block:
                return block
        return [node]

    def loops_around(self, node: ast.AST) -> list[ast.For | ast.While]:
        """Return the loops that hold a node, innermost first."""
        ancestors = self.part.ancestors(node)
        return [outer for outer in ancestors if isinstance(outer, ast.For | ast.While)]

    def indent(self, node: ast.stmt) -> str | None:
        """Return a statement's indentation, or None if other code comes first on its line."""
        before = self.spans.text[self.spans.line_start(node.lineno) : self.spans.start(node)]
        return None if before.strip() else before

    def is_elif(self, node: ast.AST) -> bool:
        """Return whether a node is an elif, which the tree shows as an if inside an else."""
        if not isinstance(node, ast.If):
            return False
        return self.spans.text.startswith("elif", self.spans.start(node))

    def replace_expression(self, node: ast.expr, change: Change) -> Edit:
        """Return the edit that replaces an expression with another."""
        new = change.new
        f_strings = [each for each in self.part.ancestors(node) if isinstance(each, ast.JoinedStr)]
        if f_strings:
            # Before Python 3.12 the tree does not say where in an f-string its parts lie, so the
            # whole string is replaced. deepcopy's memo puts the new node in the old one's place.
            new = copy.deepcopy(f_strings[-1], {id(node): new})
            node = f_strings[-1]
        try:
            text = ast.unparse(new)
        except ValueError:  # No f-string can spell it. An edit that changes nothing is dropped.
            text = self.spans.of(node)
        if not self._is_in_parentheses(node) and needs_parentheses(new, node, self.parent(node)):
            text = f"({text})"
        return self.replace_code(node, text, change.rarity, change.is_mutation)

    def replace_code(
        self, node: ast.expr | ast.stmt, text: str, rarity: int, is_mutation: bool
    ) -> Edit:
        """Return the edit that replaces a node's code with this text."""
        start, end = self.spans.start(node), self.spans.end(node)
        return Edit(start, end, text, node.lineno, rarity, is_mutation)

    def _is_in_parentheses(self, node: ast.expr) -> bool:
        text = self.spans.text
        return text[self.spans.start(node) - 1] == "(" and text.startswith(
            ")", self.spans.end(node)
        )
