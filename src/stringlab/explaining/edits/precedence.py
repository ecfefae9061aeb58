"""When a new expression needs parentheses to keep its meaning among those around it."""

import ast
from typing import Any

_LEVELS: list[Any] = [  # From the loosest to the tightest.
    ast.Tuple | ast.Lambda | ast.IfExp,
    ast.Or,
    ast.And,
    ast.Not,
    ast.Compare,
    ast.BitOr | ast.BitXor | ast.BitAnd | ast.LShift | ast.RShift,
    ast.Add | ast.Sub,
    ast.Mult | ast.Div | ast.FloorDiv | ast.Mod,
    ast.USub | ast.UAdd | ast.Invert,
    ast.Pow,
]
_POWER = _LEVELS.index(ast.Pow)
_ATOM = len(_LEVELS)
"""The level of a name, a call and all else that cannot come apart."""


def needs_parentheses(new: ast.expr, old: ast.expr, parent: ast.AST | None) -> bool:
    """Return whether `new` needs parentheses if it replaces `old`, a child of `parent`."""
    if isinstance(new, ast.Tuple):
        return False  # ast.unparse gives it a pair.
    match parent:
        case ast.Attribute(value=first) | ast.Subscript(value=first) | ast.Call(func=first):
            return old is first and _level(new) < _ATOM
        case ast.BinOp(left=left) if old is left and _level(parent) < _POWER:
            # These group from the left: (a - b) - c needs none.
            return _level(new) < _level(parent)
        case ast.BinOp() | ast.BoolOp() | ast.UnaryOp() | ast.Compare() | ast.IfExp():
            return _level(new) <= _level(parent)
    return False


def _level(node: ast.expr) -> int:
    """Return how tightly an expression binds: the higher, the tighter."""
    operator = getattr(node, "op", node)
    for level, kinds in enumerate(_LEVELS):
        if isinstance(operator, kinds):
            return level
    return _ATOM
