"""Changes to a call or a subscript."""

import ast
from collections.abc import Iterator

from .edit import (
    COMMON,
    RARE,
    USUAL,
    Change,
    Site,
    changed,
    expression,
)


def call_changes(node: ast.expr, site: Site) -> Iterator[Change]:
    if not isinstance(node, ast.Call):
        return
    args, keywords = node.args, node.keywords
    name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
    if args:
        yield Change(changed(node, args=args[:-1]), USUAL, len(args) > 1)
    if len(args) > 1:
        yield Change(changed(node, args=[args[1], args[0], *args[2:]]), USUAL)
        yield Change(changed(node, args=args[1:]), RARE)
        yield Change(changed(node, args=[ast.Tuple(args, ast.Load())]), RARE)
    if len(args) == 1:
        yield Change(args[0], USUAL, name == "abs")
        yield Change(expression("{f}[{e}]", f=node.func, e=args[0]), RARE)
    for i in range(len(keywords)):
        yield Change(changed(node, keywords=keywords[:i] + keywords[i + 1 :]), USUAL, True)
    if name in ("sort", "sorted"):
        for added in "reverse=True", "key=lambda item: item[1]":
            [keyword] = ast.parse(f"f({added})").body[0].value.keywords  # type: ignore[attr-defined]
            yield Change(changed(node, keywords=[*keywords, keyword]), USUAL)
    if name in ("replace", "range", "get", "pop", "enumerate", "round", "split"):
        for extra in "1", "-1", "0", "2":
            yield Change(
                changed(node, args=[*args, expression(extra)]), USUAL if extra == "1" else RARE
            )
    if name == "range" and len(args) == 1:
        starts = ["1", "2", *(f"{v} + 1" for v in site.variables), *site.variables]
        yield from (Change(changed(node, args=[expression(s), *args]), RARE) for s in starts)
        for sequence in site.variables:
            yield Change(expression(f"range(min({{e}}, len({sequence})))", e=args[0]), RARE)
        yield Change(expression("range(1, {e} + 1)", e=args[0]), USUAL)
        yield Change(expression("range({e} - 1, -1, -1)", e=args[0]), RARE)
    if name == "range" and len(args) == 1 and isinstance(args[0], ast.Call) and args[0].args:
        yield Change(args[0].args[0], USUAL)
    if isinstance(node.func, ast.Attribute):
        yield from _method_changes(node, node.func, site)
    elif name == "set" and isinstance(site.parent(node), ast.Call) and len(args) == 1:
        yield Change(expression("dict.fromkeys({e})", e=args[0]), RARE)


def _method_changes(node: ast.Call, method: ast.Attribute, site: Site) -> Iterator[Change]:
    """Mostly for a method that changes a list and gives None, where its result is used."""
    receiver = method.value
    yield Change(receiver, USUAL)
    if len(node.args) == 1:
        yield Change(changed(node, func=changed(method, value=node.args[0]), args=[receiver]), RARE)
    if isinstance(site.parent(node), ast.Expr):
        return
    if method.attr in ("sort", "sorted"):
        yield Change(ast.Call(ast.Name("sorted"), [receiver], node.keywords), COMMON)
    elif method.attr == "reverse":
        yield Change(expression("{e}[::-1]", e=receiver), COMMON)
    elif method.attr == "append" and len(node.args) == 1:
        yield Change(expression("{e} + [{item}]", e=receiver, item=node.args[0]), USUAL)
    elif method.attr in ("len", "length", "size"):
        yield Change(expression("len({e})", e=receiver), COMMON)
    elif method.attr in ("index", "find"):
        yield from (Change(expression(name), RARE) for name in site.variables)


def subscript_changes(node: ast.expr, site: Site) -> Iterator[Change]:
    if not isinstance(node, ast.Subscript) or not isinstance(node.ctx, ast.Load):
        return
    index = node.slice
    yield Change(node.value, RARE)
    if not isinstance(index, ast.Slice):
        yield Change(index, USUAL)
        yield from (
            Change(changed(node, slice=part), RARE)
            for part in (ast.Slice(index), ast.Slice(None, index))
        )
        yield Change(expression("{e}[{i} % len({e})]", e=node.value, i=index), RARE)
        yield Change(expression("{e}.get({i}, 0)", e=node.value, i=index), RARE)
        return
    lower, upper = index.lower, index.upper
    bounds = [(None, upper), (lower, None), (upper, lower), (lower or ast.Constant(1), upper)]
    bounds.append((lower, upper or expression("-1")))
    yield from (
        Change(changed(node, slice=changed(index, lower=a, upper=b)), USUAL) for a, b in bounds
    )
    if lower and upper:
        end = ast.BinOp(lower, ast.Add(), upper)
        yield Change(changed(node, slice=changed(index, upper=end)), RARE)
