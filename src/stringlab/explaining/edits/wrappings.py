"""Changes that put something round an expression."""

import ast
from collections.abc import Iterator

from .edit import (
    COMMON,
    FAR_FETCHED,
    RARE,
    USUAL,
    Change,
    Site,
    expression,
    is_literal,
)

_RESULT_WRAPS = "list({e})", "tuple({e})", "{e}[::-1]", "not {e}", "sorted({e})", "''.join({e})"
_OPERAND_WRAPS = "str({e})", "int({e})", "[{e}]", "({e},)", "len({e})", "abs({e})"
_COPIES = (
    "{e}[:]",
    "range(len({e}))",
    "range({e})",
    "{e}[::-1]",
    "{e}[1:]",
    "str({e})",
)


def nudges(node: ast.expr, site: Site) -> Iterator[Change]:
    """Off by one, where a number is likely."""
    parent = site.parent(node)
    if not isinstance(node, ast.Name | ast.Call | ast.BinOp | ast.Subscript) or not _is_read(node):
        return
    if (
        isinstance(node, ast.BinOp)
        and isinstance(node.op, ast.Add | ast.Sub)
        and is_literal(node.right)
    ):
        return  # Its constant is nudged instead.
    is_bound = isinstance(parent, ast.Slice) or getattr(parent, "slice", None) is node
    is_bound |= isinstance(parent, ast.Call) and getattr(parent.func, "id", "") == "range"
    is_value = isinstance(parent, ast.Return | ast.Assign | ast.Compare | ast.FormattedValue)
    is_argument = isinstance(parent, ast.Call | ast.BinOp | ast.Tuple | ast.AugAssign)
    if (is_bound or is_value or is_argument) and getattr(parent, "func", None) is not node:
        for op in ast.Add(), ast.Sub():
            rarity = COMMON if is_bound else USUAL if is_value else RARE
            yield Change(ast.BinOp(node, op, ast.Constant(1)), rarity, is_bound)


def _is_read(node: ast.expr) -> bool:
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def wraps(node: ast.expr, site: Site) -> Iterator[Change]:
    """A conversion, a copy or an index that is missing."""
    parent = site.parent(node)
    if not _is_read(node) or isinstance(node, ast.Constant | ast.Slice | ast.JoinedStr):
        return
    templates: tuple[str, ...] = ()
    if isinstance(parent, ast.For | ast.comprehension) and node is parent.iter:
        templates = (*_COPIES, "{e}.items()", "{e}.values()", "{e}.split()", "{e}.lower()")
    elif isinstance(parent, ast.Return):
        templates = _RESULT_WRAPS + _OPERAND_WRAPS + ("{e}[:-1]", "{e}[0]", "{e}.strip()")
    elif isinstance(parent, ast.Assign):
        templates = (*_OPERAND_WRAPS, "{e}[:]", "list({e})", "{e}.lower()", "{e}[0]", "{e}[1]")
    elif isinstance(parent, ast.BinOp | ast.AugAssign | ast.Compare):
        templates = (*_OPERAND_WRAPS, "{e}[0]", "{e}[1]", "{e}.lower()")
    elif isinstance(parent, ast.Call) and node is not parent.func:
        templates = (
            "str({e})",
            "int({e})",
            "len({e})",
            "abs({e})",
            "[{e}]",
            "list({e})",
            "{e}[0]",
            "{e}[1]",
        )
    elif getattr(parent, "slice", None) is node:
        templates = ("int({e})",)
    if isinstance(node, ast.Compare | ast.BoolOp):
        return
    hole = f"({ast.unparse(node)})"
    for template in templates:
        yield Change(ast.parse(template.format(e=hole), mode="eval").body, RARE)
    if templates and isinstance(node, ast.Name) and node.id in site.variables:
        yield from _index_changes(node, site)


def _index_changes(node: ast.Name, site: Site) -> Iterator[Change]:
    """An index in the place of its item, or a whole sequence in the place of one item."""
    counters = [
        loop.target.id
        for loop in site.loops_around(node)
        if isinstance(loop, ast.For) and isinstance(loop.target, ast.Name)
    ]
    for sequence in site.variables if node.id in counters else ():
        yield Change(expression(f"{sequence}[{node.id}]"), RARE)
        yield Change(expression(f"{sequence}.index({node.id})"), FAR_FETCHED)
    yield from (Change(expression(f"{node.id}[{i}]"), RARE) for i in counters if i != node.id)
