"""Edits that turn one statement into another, or delete it."""

import ast
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ...grading.analysis.nodes import called_name, last_line, names_in
from .edit import COMMON, EVIDENT, RARE, USUAL, Edit, copy_with
from .operators import other_operators
from .site import Site

_LOOP_JUMPS = "break", "continue"
_CHANGE_IN_PLACE = "append extend insert remove sort reverse clear add update discard".split()
_HAVE_NO_EFFECT = {*dir(str), *"sorted reversed int float str list tuple abs round".split()}


class _Rewrite(NamedTuple):
    """Code that may replace a statement."""

    code: str
    rarity: int
    is_mutation: bool = False


def statement_edits(site: Site) -> Iterator[Edit]:
    """Yield the edits that rewrite or delete a statement, or merge two."""
    for node in site.statements:
        if isinstance(node, ast.If):
            yield from _keyword_swaps(node, site)
        if not site.was_run(node):
            continue
        for code, rarity, is_mutation in _rewrites(node, site):
            yield site.replace_code(node, code, rarity, is_mutation)
        if isinstance(node, ast.If):
            if not site.is_elif(node):
                yield _deletion(node, site, is_mutation=False)
        elif not hasattr(node, "body"):
            yield _deletion(node, site, is_mutation=not isinstance(node, ast.Return))
    for block in site.part.blocks:
        for first, second in pairwise(block):
            yield from _merged_assignments(first, second, site)


def _rewrites(node: ast.stmt, site: Site) -> Iterator[_Rewrite]:
    """Yield what may replace a simple statement."""
    match node:
        case ast.Expr(value):
            yield from _expression_rewrites(value, site)
        case ast.Assign([target], value):
            yield from _assignment_rewrites(target, value, site)
        case ast.AugAssign():
            yield from _update_rewrites(node, site)
        case ast.Break() | ast.Continue() | ast.Pass():
            for jump in _LOOP_JUMPS:
                yield _Rewrite(jump, USUAL, is_mutation=not isinstance(node, ast.Pass))
            for name in site.variables:
                yield _Rewrite(f"return {name}", RARE)
        case ast.Return(value):
            if site.loops_around(node):
                for jump in _LOOP_JUMPS:
                    yield _Rewrite(jump, RARE)
            if value is None or isinstance(value, ast.Call):  # A call may give None as well.
                for name in site.variables:
                    yield _Rewrite(f"return {name}", USUAL if value is None else RARE)


def _expression_rewrites(value: ast.expr, site: Site) -> Iterator[_Rewrite]:
    """Yield what may replace an expression whose result is thrown away."""
    code = site.spans.of
    match value:
        case ast.Call(ast.Name("print"), [printed]):
            yield _Rewrite(f"return {code(printed)}", COMMON)
        case ast.Compare(left, [ast.Eq()], [right]):
            yield _Rewrite(f"{code(left)} = {code(right)}", EVIDENT)
        case ast.Call(func=ast.Attribute(attr=method)) if method in _CHANGE_IN_PLACE:
            pass
        case _:
            is_pure = not isinstance(value, ast.Call) or called_name(value) in _HAVE_NO_EFFECT
            yield _Rewrite(f"return {code(value)}", COMMON)
            for name in names_in(value):
                if name.id in site.variables:
                    yield _Rewrite(f"{name.id} = {code(value)}", EVIDENT if is_pure else USUAL)
    match value:
        case ast.Call(ast.Attribute(receiver, "append"), [item]):
            yield _Rewrite(f"{code(receiver)}.insert(0, {code(item)})", RARE)
            yield _Rewrite(f"{code(receiver)} += ({code(item)},)", RARE)
            yield _Rewrite(f"{code(receiver)} += {code(item)}", RARE)


def _assignment_rewrites(target: ast.expr, value: ast.expr, site: Site) -> Iterator[_Rewrite]:
    """Yield what may replace `target = value`."""
    left, right = site.spans.of(target), site.spans.of(value)
    if isinstance(value, ast.UnaryOp) and right[0] in "+-":  # x =+ 1 becomes x += 1.
        rarity = EVIDENT if right[0] == "+" else COMMON
        yield _Rewrite(f"{left} {right[0]}= {site.spans.of(value.operand)}", rarity)
    yield _Rewrite(f"{left} += {right}", USUAL)
    if isinstance(value, ast.Call) and called_name(value) in _CHANGE_IN_PLACE:
        yield _Rewrite(right, EVIDENT)  # x = x.sort() stores None.
    if left in site.parameters and site.kind_of(target) == "list":
        # To give the name a new list leaves the caller's as it was.
        yield _Rewrite(f"{left}[:] = {right}", USUAL)
    yield _Rewrite(f"{left}.append({right})", RARE)
    yield _Rewrite(f"return {right}", RARE)
    if isinstance(target, ast.Name) and site.loops_around(target):
        for extreme in "max", "min":
            yield _Rewrite(f"{target.id} = {extreme}({target.id}, {right})", RARE)


def _update_rewrites(node: ast.AugAssign, site: Site) -> Iterator[_Rewrite]:
    """Yield what may replace `target += value` and the like."""
    code = site.spans.of
    target, value = node.target, node.value
    for other, rarity, is_mutation in other_operators(node.op):
        yield _Rewrite(ast.unparse(copy_with(node, op=other)), rarity, is_mutation)
    yield _Rewrite(f"{code(target)} = {code(value)}", USUAL, is_mutation=True)
    other_way_round = ast.unparse(ast.BinOp(value, node.op, target))
    yield _Rewrite(f"{code(target)} = {other_way_round}", USUAL)
    if isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Slice):
        so_far = f"{code(target.value)}.get({code(target.slice)}, 0)"  # The key may be new.
        yield _Rewrite(f"{code(target)} = {so_far} + {code(value)}", RARE)


def _keyword_swaps(node: ast.If, site: Site) -> Iterator[Edit]:
    """Yield the edits that turn an elif into an if, or an if into an elif or a while."""
    start = site.spans.start(node)
    if site.is_elif(node):
        yield Edit(start, start + len("elif"), "if", node.lineno, COMMON)
        return
    block = site.block_of(node)
    index = block.index(node)
    if index > 0 and isinstance(block[index - 1], ast.If):
        yield Edit(start, start + len("if"), "elif", node.lineno, COMMON)
    if not node.orelse:
        yield Edit(start, start + len("if"), "while", node.lineno, USUAL)


def _deletion(node: ast.stmt, site: Site, is_mutation: bool) -> Edit:
    """Return the edit that deletes a statement's lines, or leaves `pass` if they cannot go."""
    block = site.block_of(node)
    is_followed = any(other.lineno == node.end_lineno for other in block if other is not node)
    shares_a_line = is_followed or site.indent(node) is None
    if len(block) == 1 or shares_a_line:
        return site.replace_code(node, "pass", USUAL, is_mutation)
    start = site.spans.line_start(node.lineno)
    end = site.spans.line_start(last_line(node) + 1)
    return Edit(start, end, "", node.lineno, USUAL, is_mutation)


def _merged_assignments(first: ast.stmt, second: ast.stmt, site: Site) -> Iterator[Edit]:
    """Yield `a, b = x, y` for two assignments of which the first spoils the second's value."""
    code = site.spans.of
    match first, second:
        case ast.Assign([target], value), ast.Assign([next_target], next_value):
            if ast.unparse(target) in ast.unparse(next_value):
                text = f"{code(target)}, {code(next_target)} = {code(value)}, {code(next_value)}"
                start, end = site.spans.start(first), site.spans.end(second)
                yield Edit(start, end, text, first.lineno, USUAL)
