"""An edit as a change to the text, and the means of making one from the syntax tree."""

import ast
import copy
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from ...grading.analysis.outline import Function, Outline, Part, is_string
from ..spans import Spans

COMMON, USUAL, RARE, FAR_FETCHED = range(1, 5)
_BINDING = [ast.Tuple | ast.Lambda | ast.IfExp, ast.Or, ast.And, ast.Not, ast.Compare]
_BINDING += [ast.BitOr | ast.BitXor | ast.BitAnd | ast.LShift | ast.RShift, ast.Add | ast.Sub]
_BINDING += [ast.Mult | ast.Div | ast.FloorDiv | ast.Mod, ast.USub | ast.UAdd | ast.Invert, ast.Pow]
"""Loosest first."""


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    line: int
    """The line that a reader would say it is on."""
    rarity: int
    """How seldom beginners need it."""
    is_mutation: bool = False
    """Whether one could also make it by mistake."""
    manner: str = ""
    """How it touches its line, if not by changing it: 'above', 'below', 'move' or 'import'."""

    def overlaps(self, other: "Edit") -> bool:
        return self.start == other.start or (self.start < other.end and other.start < self.end)


class Change(NamedTuple):
    """What may take an expression's place."""

    new: ast.expr
    rarity: int
    is_mutation: bool = False


def edited(text: str, edits: Iterable[Edit], offset: int = 0) -> str:
    """`offset` is where this text starts in the one that the edits were made for."""
    for edit in sorted(edits, reverse=True):
        text = text[: edit.start - offset] + edit.text + text[edit.end - offset :]
    return text


def changed(node: Any, **fields: object) -> Any:
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin


class Site:
    """One top-level statement, with all that its edits need to know."""

    def __init__(
        self, part: Part, outline: Outline, spans: Spans, rewordings: Sequence[tuple[str, str]]
    ) -> None:
        self.part, self.outline, self.spans, self.rewordings = part, outline, spans, rewordings
        self.function = part.node if isinstance(part.node, Function) else None

    @cached_property
    def parameters(self) -> list[str]:
        return [arg.arg for arg in self.function.args.args] if self.function else []

    @cached_property
    def variables(self) -> list[str]:
        names = (name for scope in self.part.scopes[1:] for name, f in scope.binds.items() if not f)
        return sorted(set(names))

    @cached_property
    def names_read(self) -> set[str]:
        return {name.id for scope in self.part.scopes for name in scope.reads}

    @cached_property
    def statements(self) -> list[ast.stmt]:
        nodes = (node for block in self.part.blocks for node in block if not is_string(node))
        return sorted(nodes, key=lambda node: (node.lineno, node.col_offset))

    def expressions(self) -> Iterator[ast.expr]:
        """But for annotations and docstrings."""
        pending: list[ast.AST] = [self.part.node]
        while pending:
            node = pending.pop()
            if isinstance(node, ast.expr):
                yield node
            if not (isinstance(node, ast.arg) or (isinstance(node, ast.stmt) and is_string(node))):
                notes = getattr(node, "returns", None), getattr(node, "annotation", None)
                pending += [child for child in ast.iter_child_nodes(node) if child not in notes][
                    ::-1
                ]

    def parent(self, node: ast.AST) -> Any:
        return self.part.parents.get(node)

    def block_of(self, node: ast.stmt) -> list[ast.stmt]:
        parent = self.parent(node)
        return next(
            (b for f in ("body", "orelse") if node in (b := getattr(parent, f, []))), [node]
        )

    def loops_around(self, node: ast.AST) -> list[ast.For | ast.While]:
        """Innermost first."""
        return [each for each in self.part.ancestors(node) if isinstance(each, ast.For | ast.While)]

    def indent(self, node: ast.stmt) -> str | None:
        """None if the statement does not start its line."""
        lead = self.spans.text[self.spans.line_start(node.lineno) : self.spans.start(node)]
        return None if lead.strip() else lead

    def swap(self, node: ast.expr, new: ast.expr, rarity: int, is_mutation: bool = False) -> Edit:
        """Put another expression in the place of this one."""
        strings = [each for each in self.part.ancestors(node) if isinstance(each, ast.JoinedStr)]
        if strings:
            # Before Python 3.12 the tree does not say where in an f-string its parts lie.
            node, new = strings[-1], copy.deepcopy(strings[-1], {id(node): new})
        try:
            text = ast.unparse(new)
        except ValueError:
            text = self.spans.of(node)
        if self._needs_parentheses(node, new):
            text = f"({text})"
        return self.rewrite(node, text, rarity, is_mutation)

    def rewrite(self, node: Any, text: str, rarity: int, is_mutation: bool = False) -> Edit:
        start, end = self.spans.start(node), self.spans.end(node)
        return Edit(start, end, text, node.lineno, rarity, is_mutation)

    def _needs_parentheses(self, node: ast.expr, new: ast.expr) -> bool:
        parent, text = self.parent(node), self.spans.text
        start, end = self.spans.start(node), self.spans.end(node)
        if isinstance(new, ast.Tuple) or text[start - 1] + text[end : end + 1] == "()":
            return False
        if node in (getattr(parent, "value", None), getattr(parent, "func", None)):
            is_operand = isinstance(parent, ast.Attribute | ast.Subscript | ast.Call)
            return is_operand and _binding(new) < len(_BINDING)
        if not isinstance(parent, ast.BinOp | ast.BoolOp | ast.UnaryOp | ast.Compare | ast.IfExp):
            return False
        is_first = node is getattr(parent, "left", None) and _binding(parent) < len(_BINDING) - 1
        is_first = is_first and isinstance(parent, ast.BinOp)
        return _binding(new) + is_first <= _binding(parent)


def _binding(node: ast.expr) -> int:
    key = getattr(node, "op", node)
    return next((i for i, kinds in enumerate(_BINDING) if isinstance(key, kinds)), len(_BINDING))


def expression(source: str, **holes: ast.expr) -> ast.expr:
    """Parse a template, in which each name of a hole stands for its expression."""
    filled = {name: f"({ast.unparse(hole)})" for name, hole in holes.items()}
    return ast.parse(source.format(**filled), mode="eval").body


def is_literal(node: ast.expr) -> bool:
    if isinstance(node, ast.UnaryOp):
        return isinstance(node.operand, ast.Constant)
    is_empty = isinstance(node, ast.List | ast.Tuple | ast.Dict) and len(ast.unparse(node)) == 2
    return is_empty or isinstance(node, ast.Constant)
