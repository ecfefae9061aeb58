"""Edits that move a statement, or change its indentation."""

import ast
from collections.abc import Iterator, Sequence

from .edit import COMMON, RARE, USUAL, Edit, Site

_COMPOUND = ast.If | ast.For | ast.While


def moves(site: Site) -> Iterator[Edit]:
    for node in site.statements:
        if site.indent(node) is not None and not _is_elif(node, site):
            for moved, anchor, is_before, rarity in _destinations(node, site):
                yield from _move(moved, anchor, is_before, rarity, site)
        if isinstance(node, ast.If):
            yield from _branches_swapped(node, site)


def _destinations(
    node: ast.stmt, site: Site
) -> Iterator[tuple[list[ast.stmt], ast.stmt, bool, int]]:
    """What moves, the statement beside which it lands, whether before it, and the rarity."""
    block = site.block_of(node)
    index = block.index(node)
    is_tail = index > 0 and len(block) - index <= 3
    for outer in site.part.ancestors(node):
        if isinstance(outer, _COMPOUND) and not _is_elif(outer, site):
            yield [node], outer, False, COMMON if node is block[-1] else USUAL
            if is_tail and node is not block[-1]:
                yield block[index:], outer, False, USUAL
            if isinstance(node, ast.Assign | ast.AugAssign | ast.If):
                yield [node], outer, True, USUAL
    for other in block[max(index - 3, 0) : index]:
        yield [node], other, True, USUAL if other is block[index - 1] else RARE
    if index + 2 < len(block):
        yield [node], block[-1], False, RARE
    # Into the block above, or to the start of a loop below.
    above = block[index - 1] if index else None
    while isinstance(above, _COMPOUND):
        if above.orelse:
            yield [node], above.body[-1], False, USUAL
        above = (above.orelse or above.body)[-1]
        if not _is_elif(above, site):
            yield [node], above, False, COMMON
    for below in block[index + 1 :] if isinstance(node, ast.Assign) else ():
        if isinstance(below, ast.For | ast.While):
            yield [node], below.body[0], True, USUAL


def _is_elif(node: ast.AST, site: Site) -> bool:
    return isinstance(node, ast.If) and site.spans.text.startswith("elif", site.spans.start(node))


def _move(
    moved: Sequence[ast.stmt], anchor: ast.stmt, is_before: bool, rarity: int, site: Site
) -> Iterator[Edit]:
    old, new = site.indent(moved[0]), site.indent(anchor)
    if old is None or new is None:
        return
    lines, first, last = site.spans.lines, moved[0].lineno, moved[-1].end_lineno or 0
    taken = [
        new + line.removeprefix(old) if line.strip() else line for line in lines[first - 1 : last]
    ]
    left_behind: list[str] = []
    if len(moved) == len(block := site.block_of(moved[0])):
        is_else = block is getattr(site.parent(moved[0]), "orelse", None)
        if is_else and lines[first - 2].partition("#")[0].strip() == "else:":
            first -= 1  # An else with nothing left in it goes too.
        else:
            left_behind = [old + "pass"]
    after = anchor.lineno - 1 if is_before else anchor.end_lineno or 0
    if after < first:
        top, bottom = after + 1, last
        text = [*taken, *lines[after : first - 1], *left_behind]
    else:
        top, bottom = first, max(after, last)
        text = [*left_behind, *lines[last:after], *taken]
    end = site.spans.line_start(bottom) + len(lines[bottom - 1])
    yield Edit(
        site.spans.line_start(top), end, "\n".join(text), moved[0].lineno, rarity, manner="move"
    )


def _branches_swapped(node: ast.If, site: Site) -> Iterator[Edit]:
    """A test that comes too early takes the inputs of a later one."""
    spans, later = site.spans, node
    while len(later.orelse) == 1 and isinstance(later.orelse[0], ast.If):
        later = later.orelse[0]
        if not _is_elif(later, site):
            return
        (a, b), (c, d) = ((spans.start(n.test), spans.end(n.body[-1])) for n in (node, later))
        if spans.text[a - 1] == spans.text[c - 1]:  # Both tests have parentheses, or neither.
            text = spans.text[c:d] + spans.text[b:c] + spans.text[a:b]
            yield Edit(a, d, text, node.lineno, USUAL, manner="move")
