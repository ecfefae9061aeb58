"""Edits that turn one statement into another."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from .edit import COMMON, RARE, USUAL, Edit, Site, changed
from .operators import other_operators

_JUMPS = "break", "continue", "pass"


def statement_edits(site: Site) -> Iterator[Edit]:
    for node in site.statements:
        for text, rarity, is_mutation in _rewritings(node, site):
            yield site.rewrite(node, text, rarity, is_mutation)
        if isinstance(node, ast.If):
            yield from _keywords(node, site)
        is_simple = not hasattr(node, "body")
        if is_simple or isinstance(node, ast.If):
            yield from _deletion(
                node, site, is_mutation=is_simple and not isinstance(node, ast.Return)
            )
    for block in site.part.blocks:
        for first, second in pairwise(block):
            yield from _at_once(first, second, site)


def _rewritings(node: ast.stmt, site: Site) -> Iterator[tuple[str, int, bool]]:
    code = site.spans.of
    match node:
        case ast.Expr(ast.Call(ast.Name("print"), [value])):
            yield f"return {code(value)}", COMMON, False
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            yield f"{code(left)} = {code(right)}", COMMON, False
        case ast.Expr(value):
            yield f"return {code(value)}", COMMON, False
            for name in dict.fromkeys(n.id for n in ast.walk(value) if isinstance(n, ast.Name)):
                if name in site.variables:  # Its result is thrown away.
                    yield f"{name} = {code(value)}", COMMON, False
            yield from _list_changes(value, site)
        case ast.Assign([target], value):
            if isinstance(value, ast.UnaryOp) and code(value)[0] in "+-":  # x =+ 1
                yield f"{code(target)} {code(value)[0]}= {code(value.operand)}", COMMON, False
            yield f"{code(target)} += {code(value)}", USUAL, False
            if isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute):
                yield code(value), COMMON, False
            yield f"{code(target)}.append({code(value)})", RARE, False
            yield f"return {code(value)}", RARE, False
            if isinstance(target, ast.Name) and site.loops_around(node):
                for pick in "max", "min":
                    yield f"{target.id} = {pick}({target.id}, {code(value)})", RARE, False
        case ast.AugAssign(target, op, value):
            for other, rarity, is_mutation in other_operators(op):
                yield ast.unparse(changed(node, op=other)), rarity, is_mutation
            yield f"{code(target)} = {code(value)}", USUAL, True
            yield f"{code(target)} = {ast.unparse(ast.BinOp(value, op, target))}", USUAL, False
            if isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Slice):
                found = f"{code(target.value)}.get({code(target.slice)}, 0)"
                yield f"{code(target)} = {found} + {code(value)}", RARE, False
        case ast.Break() | ast.Continue() | ast.Pass():
            yield from ((jump, USUAL, not isinstance(node, ast.Pass)) for jump in _JUMPS[:2])
            yield from ((f"return {name}", RARE, False) for name in site.variables)
        case ast.Return(value):
            yield from ((jump, RARE, False) for jump in _JUMPS[:2] if site.loops_around(node))
            for name in site.variables if value is None or isinstance(value, ast.Call) else ():
                yield f"return {name}", USUAL if value is None else RARE, False


def _list_changes(call: ast.expr, site: Site) -> Iterator[tuple[str, int, bool]]:
    match call:
        case ast.Call(ast.Attribute(receiver, "append"), [item]):
            values, added = site.spans.of(receiver), site.spans.of(item)
            yield f"{values}.insert(0, {added})", RARE, False
            yield f"{values} += ({added},)", RARE, False
            yield f"{values} += {added}", RARE, False


def _keywords(node: ast.If, site: Site) -> Iterator[Edit]:
    start = site.spans.start(node)
    if site.spans.text.startswith("elif", start):
        yield Edit(start, start + len("elif"), "if", node.lineno, COMMON)
        return
    block = site.block_of(node)
    if block[0] is not node and isinstance(block[block.index(node) - 1], ast.If):
        yield Edit(start, start + len("if"), "elif", node.lineno, COMMON)
    if not node.orelse:
        yield Edit(start, start + len("if"), "while", node.lineno, USUAL)


def _deletion(node: ast.stmt, site: Site, is_mutation: bool) -> Iterator[Edit]:
    block, spans = site.block_of(node), site.spans
    if spans.text.startswith("elif", spans.start(node)):
        return
    shares_line = any(other.lineno == node.end_lineno for other in block if other is not node)
    if len(block) == 1 or shares_line or site.indent(node) is None:
        yield site.rewrite(node, "pass", USUAL, is_mutation)
    else:
        start, end = spans.line_start(node.lineno), spans.line_start((node.end_lineno or 0) + 1)
        yield Edit(start, end, "", node.lineno, USUAL, is_mutation)


def _at_once(first: ast.stmt, second: ast.stmt, site: Site) -> Iterator[Edit]:
    """Two assignments of which the first spoils the second, as in a swap."""
    match first, second:
        case ast.Assign([one], this), ast.Assign([other], that):
            code = site.spans.of
            if ast.unparse(one) in ast.unparse(that):
                text = f"{code(one)}, {code(other)} = {code(this)}, {code(that)}"
                yield Edit(
                    site.spans.start(first), site.spans.end(second), text, first.lineno, USUAL
                )
