"""Tell whether a function could remember anything from one call to the next."""

import ast

from .nodes import Function, Import
from .outline import Outline, Part

_STATELESS_MODULES = set(
    "__future__ bisect cmath collections copy fractions functools heapq itertools math operator re "
    "statistics string textwrap typing unicodedata".split()
)
_REACHING_OUT = set("open globals vars setattr exec eval __import__ __builtins__".split())
"""Builtins through which a function can reach state that it does not name."""
_UNCHANGEABLE = (
    ast.Constant | ast.Tuple | ast.UnaryOp | ast.BinOp | ast.operator | ast.unaryop | ast.Load
)


def may_keep_state(parts: set[Part], outline: Outline) -> bool:
    """Return False only if these statements plainly have nowhere to keep state."""
    names = {name for part in parts for name in part.global_names_read()}
    if not parts or not all(map(outline.knows, names)):
        return True  # It comes from somewhere that we cannot see, such as an `import *`.
    return bool(stateful_parts(parts))


def stateful_parts(parts: set[Part]) -> list[Part]:
    """Return those of these statements that may have somewhere to keep state."""
    functions = {part.name for part in parts if part.name}
    return [part for part in parts if not _is_stateless(part, functions)]


def _is_stateless(part: Part, functions: set[str]) -> bool:
    node = part.node
    if not part.imports <= _STATELESS_MODULES:
        return False
    if isinstance(node, Import):
        return True
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return node.value is None or _is_unchangeable(node.value)
    declarations = part.all(ast.Global)
    if not isinstance(node, Function) or node.decorator_list or declarations:
        return False
    defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
    if not all(map(_is_unchangeable, defaults)) or part.global_names_read() & _REACHING_OUT:
        return False
    for attribute in part.all(ast.Attribute):
        is_on_function = isinstance(attribute.value, ast.Name) and attribute.value.id in functions
        if is_on_function or isinstance(attribute.ctx, ast.Store):
            return False
    return True


def _is_unchangeable(value: ast.expr) -> bool:
    return all(isinstance(node, _UNCHANGEABLE) for node in ast.walk(value))
