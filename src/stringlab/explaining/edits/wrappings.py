"""Changes that put something round an expression."""

import ast
from collections.abc import Iterator

from .edit import COMMON, FAR_FETCHED, RARE, USUAL, Change, is_literal, parse_expression
from .site import Site
from .terms import CONTAINERS, NUMBER

# What may be missing round the expression e, by where it stands.
_CONVERSIONS = ["str({e})", "int({e})", "[{e}]", "({e},)", "len({e})", "abs({e})"]
_WHEN_LOOPED_OVER = [
    *["{e}[:]", "range(len({e}))", "range({e})", "{e}[::-1]", "{e}[1:]", "str({e})"],
    *["{e}.items()", "{e}.values()", "{e}.split()", "{e}.lower()"],
    *["sorted({e})", "{e}[:-1]", "set({e})"],
]
_WHEN_RETURNED = [
    *["list({e})", "tuple({e})", "{e}[::-1]", "not {e}", "sorted({e})", "''.join({e})"],
    *_CONVERSIONS,
    *["{e}[:-1]", "{e}[0]", "{e}.strip()", "{e}[1:]", "round({e})", "round({e}, 2)", "{e}[:]"],
]
_WHEN_ASSIGNED = [
    *_CONVERSIONS,
    *["{e}[:]", "list({e})", "dict({e})", "sorted({e})", "float({e})", "{e}[0]", "{e}[1]"],
    *["{e}.lower()", "{e}.upper()", "{e}.strip()", "{e}.split()"],
]
_WHEN_AN_OPERAND = [*_CONVERSIONS, "{e}[0]", "{e}[1]", "{e}.lower()"]
_WHEN_AN_ARGUMENT = [
    *["str({e})", "int({e})", "len({e})", "abs({e})", "[{e}]", "list({e})"],
    *["{e}[0]", "{e}[1]", "{e}.lower()", "set({e})"],
]
_WHEN_SEARCHED = ["{e}.split()", "{e}.lower()", "{e}.values()", "str({e})", "{e}[0]", "{e}[1]"]
_WHEN_AN_INDEX = ["int({e})"]
# The kinds of value that each can be put round. Those not listed are for containers.
_FOR_ANY_KIND = "str({e})", "[{e}]", "({e},)", "not {e}"
_KINDS_TAKEN: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(["abs({e})", "range({e})", "round({e})", "round({e}, 2)"], (NUMBER,)),
    **dict.fromkeys(["int({e})", "float({e})"], (NUMBER, "str")),
    **dict.fromkeys(["{e}.lower()", "{e}.upper()", "{e}.split()", "{e}.strip()"], ("str",)),
    **dict.fromkeys(["{e}.items()", "{e}.values()", "dict({e})"], ("dict",)),
}
_RARITIES = {
    "{e}[:]": USUAL,
    "range(len({e}))": USUAL,
    "{e}.items()": USUAL,
    "sorted({e})": FAR_FETCHED,
}


def off_by_one_changes(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield an expression plus one and minus one, where it is likely to be a number."""
    if not isinstance(node, ast.Name | ast.Call | ast.BinOp | ast.Subscript) or not _is_read(node):
        return
    match node:
        case ast.BinOp(op=ast.Add() | ast.Sub(), right=right) if is_literal(right):
            return  # Its constant is changed instead.
    parent = site.parent(node)
    if site.is_called(node) or site.evidence.types and site.kind_of(node) not in ("", NUMBER):
        return
    is_bound = _is_index_or_bound(node, parent)
    if is_bound:
        rarity = USUAL if isinstance(parent, ast.Subscript) else COMMON
    elif isinstance(parent, ast.Return | ast.Assign | ast.Compare | ast.FormattedValue):
        rarity = USUAL
    elif isinstance(parent, ast.Call | ast.BinOp | ast.Tuple | ast.AugAssign):
        rarity = RARE
    else:
        return
    for operator in ast.Add(), ast.Sub():
        yield Change(ast.BinOp(node, operator, ast.Constant(1)), rarity, is_mutation=is_bound)


def _is_read(node: ast.expr) -> bool:
    """Return whether an expression's value is used, as opposed to assigned or deleted."""
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def _is_index_or_bound(node: ast.expr, parent: ast.AST) -> bool:
    match parent:
        case ast.Slice() | ast.Call(ast.Name("range")):
            return True
        case ast.Subscript(slice=index):
            return node is index
    return False


def wrapping_changes(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield an expression with a conversion, a copy or an index that may be missing."""
    if isinstance(node, ast.Constant | ast.Slice | ast.JoinedStr | ast.Compare | ast.BoolOp):
        return
    templates = _templates_for(node, site.parent(node))
    if not templates or not _is_read(node):
        return
    code = f"({ast.unparse(node)})"
    kind = site.kind_of(node)
    for template in templates:
        if not kind or kind in _KINDS_TAKEN.get(template, CONTAINERS) or template in _FOR_ANY_KIND:
            yield Change(parse_expression(template.format(e=code)), _RARITIES.get(template, RARE))
    if isinstance(node, ast.Name) and node.id in site.variables:
        yield from _indexing_changes(node, site)


def _templates_for(node: ast.expr, parent: ast.AST) -> list[str]:
    match parent:
        case ast.For() | ast.comprehension() if node is parent.iter:
            return _WHEN_LOOPED_OVER
        case ast.Return():
            return _WHEN_RETURNED
        case ast.Assign():
            return _WHEN_ASSIGNED
        case ast.Compare(_, [ast.In() | ast.NotIn()], [searched]) if node is searched:
            return _WHEN_SEARCHED
        case ast.BinOp() | ast.AugAssign() | ast.Compare():
            return _WHEN_AN_OPERAND
        case ast.Call() if node is not parent.func:
            return _WHEN_AN_ARGUMENT
        case ast.Subscript() if node is parent.slice:
            return _WHEN_AN_INDEX
    return []


def _indexing_changes(node: ast.Name, site: Site) -> Iterator[Change]:
    """Yield what is meant if an index, its item and the whole sequence have been mixed up."""
    loop_variables = []
    for loop in site.loops_around(node):
        if isinstance(loop, ast.For) and isinstance(loop.target, ast.Name):
            loop_variables.append(loop.target.id)
    if node.id in loop_variables:
        for sequence in site.variables:
            yield Change(parse_expression(f"{sequence}[{node.id}]"), RARE)
            yield Change(parse_expression(f"{sequence}.index({node.id})"), FAR_FETCHED)
    for index in loop_variables:
        if index != node.id:
            yield Change(parse_expression(f"{node.id}[{index}]"), RARE)
