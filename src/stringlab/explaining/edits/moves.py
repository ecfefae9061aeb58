"""Edits that move a statement, or change its indentation."""

import ast
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...grading.analysis.nodes import Jump, last_line
from .edit import COMMON, FAR_FETCHED, RARE, USUAL, Edit
from .site import Site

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
