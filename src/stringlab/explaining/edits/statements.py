"""Edits that turn one statement into another, delete it, or move it."""

import ast
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from ...source.nodes import Jump, called_name, last_line, names_in
from .edit import COMMON, EVIDENT, FAR_FETCHED, RARE, USUAL, Edit, copy_with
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


# Edits that move a statement, or change its indentation.

_Compound = ast.If | ast.For | ast.While
_LONGEST_TAIL = 3
"""The most statements that leave the end of a block together."""
_FURTHEST_UP = 3
"""The most statements that one is moved above, within its block."""


class _Move(NamedTuple):
    """Statements to put above or below another, at its indentation."""

    statements: list[ast.stmt]
    side: Literal["above", "below"]
    anchor: ast.stmt
    rarity: int


def move_edits(site: Site) -> Iterator[Edit]:
    """Yield the edits that move statements, or swap two branches of an if."""
    for node in site.statements:
        if site.indent(node) is not None and not site.is_elif(node):
            moves = [*_moves_out(node, site), *_moves_along(node, site), *_moves_in(node, site)]
            for move in moves:
                edit = _edit_for(move, site)
                if edit:
                    yield edit
        if isinstance(node, ast.If):
            yield from _branch_swaps(node, site)
            yield from _else_to_loop(node, site)


def _moves_out(node: ast.stmt, site: Site) -> Iterator[_Move]:
    """Yield the moves of a statement out of each if and loop that holds it."""
    block = site.block_of(node)
    tail = block[block.index(node) :]
    for outer in site.part.ancestors(node):
        if not isinstance(outer, _Compound) or site.is_elif(outer):
            continue
        # The last statement of a block is the likeliest to be indented too far.
        yield _Move([node], "below", outer, COMMON if node is block[-1] else USUAL)
        if node is not block[0] and 1 < len(tail) <= _LONGEST_TAIL:
            yield _Move(tail, "below", outer, USUAL)
        if isinstance(node, ast.Assign | ast.AugAssign | ast.If):
            yield _Move([node], "above", outer, USUAL)


def _moves_along(node: ast.stmt, site: Site) -> Iterator[_Move]:
    """Yield the moves of a statement a little way up its own block, or to the block's end."""
    block = site.block_of(node)
    index = block.index(node)
    for earlier in block[max(index - _FURTHEST_UP, 0) : index]:
        is_neighbour = earlier is block[index - 1]
        yield _Move([node], "above", earlier, USUAL if is_neighbour else RARE)
    if index + 2 < len(block):  # One step down is the same as the next statement's step up.
        yield _Move([node], "below", block[-1], RARE)


def _moves_in(node: ast.stmt, site: Site) -> Iterator[_Move]:
    """Yield the moves of a statement into the block above it, or to the start of a loop below."""
    block = site.block_of(node)
    index = block.index(node)
    above = block[index - 1] if index else None
    while isinstance(above, _Compound):  # Each round goes one level deeper.
        if above.orelse:
            yield _Move([node], "below", above.body[-1], USUAL)
        last_branch = above.orelse or above.body
        above = last_branch[-1]
        if not site.is_elif(above):
            yield _Move([node], "below", above, COMMON)
    if isinstance(node, ast.Assign):
        for later in block[index + 1 :]:
            if isinstance(later, ast.For | ast.While):
                yield _Move([node], "above", later.body[0], USUAL)


def _edit_for(move: _Move, site: Site) -> Edit | None:
    """Return the edit that makes a move, or None if a statement in it shares its line."""
    head = move.statements[0]
    old_indent = site.indent(head)
    new_indent = site.indent(move.anchor)
    if old_indent is None or new_indent is None:
        return None
    if move.side == "below" and isinstance(move.anchor, Jump):
        return None  # There it would never run, and to delete it says so better.
    lines = site.spans.lines
    first, last = head.lineno, last_line(move.statements[-1])
    moved = []
    for line in lines[first - 1 : last]:
        moved.append(new_indent + line.removeprefix(old_indent) if line.strip() else line)

    left_behind = []
    block = site.block_of(head)
    if len(move.statements) == len(block):
        is_else = block is getattr(site.parent(head), "orelse", None)
        code_above = lines[first - 2].partition("#")[0].strip()
        if is_else and code_above == "else:":
            first -= 1  # An else with nothing left in it goes too.
        else:
            left_behind.append(old_indent + "pass")

    # One edit rewrites every line from the old position to the new one.
    lands_after = move.anchor.lineno - 1 if move.side == "above" else last_line(move.anchor)
    if lands_after < first:
        top, bottom = lands_after + 1, last
        new_lines = moved + lines[lands_after : first - 1] + left_behind
    else:
        top, bottom = first, max(lands_after, last)
        new_lines = left_behind + lines[last:lands_after] + moved
    start, end = site.spans.line_start(top), site.spans.line_end(bottom)
    rarity = FAR_FETCHED if left_behind else move.rarity  # Its if or loop would do nothing.
    return Edit(start, end, "\n".join(new_lines), head.lineno, rarity, manner="move")


def _else_to_loop(node: ast.If, site: Site) -> Iterator[Edit]:
    """Yield the move of an else from a loop's last if to the loop itself."""
    loop, line = site.parent(node), site.else_line(node)
    if line and isinstance(loop, ast.For | ast.While) and node is loop.body[-1]:
        old_indent, new_indent = site.indent(node) or "", site.indent(loop) or ""
        lines = site.spans.lines[line - 1 : last_line(node)]
        text = "\n".join(new_indent + each.removeprefix(old_indent) for each in lines)
        start, end = site.spans.line_start(line), site.spans.line_end(last_line(node))
        yield Edit(start, end, text, line, COMMON, manner="move")


def _branch_swaps(node: ast.If, site: Site) -> Iterator[Edit]:
    """Yield the swap of a branch with each elif after it, as its test may take their inputs."""
    spans = site.spans
    text = spans.text
    start, end = spans.start(node.test), spans.end(node.body[-1])
    later = node
    while later.orelse and isinstance(later.orelse[0], ast.If) and site.is_elif(later.orelse[0]):
        later = later.orelse[0]
        later_start, later_end = spans.start(later.test), spans.end(later.body[-1])
        if text[start - 1] == text[later_start - 1]:  # Both tests have parentheses, or neither.
            swapped = text[later_start:later_end] + text[end:later_start] + text[start:end]
            yield Edit(start, later_end, swapped, node.lineno, USUAL, manner="move")
