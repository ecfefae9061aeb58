"""Edits that add a missing line. None returns more than an empty value or a variable."""

import ast
import sys
from collections.abc import Iterator

from ...grading.analysis.nodes import Jump
from .edit import COMMON, FAR_FETCHED, RARE, USUAL, Edit, Site

_EMPTY_VALUES = "0", "''", "[]", "()", "None", "False", "True", "-1", "1"


def additions(site: Site) -> Iterator[Edit]:
    if not site.function or not site.statements:
        return
    for kind in _returns, _guards, _loop_lines, _start_values:
        for beside, is_above, code, rarity in kind(site):
            if (indent := site.indent(beside)) is None:
                continue
            block = site.block_of(beside)
            if not is_above and hasattr(beside, "body") and beside is not block[-1]:
                # What follows a whole loop is easier to place by the line after it.
                beside, is_above = block[block.index(beside) + 1], True
            lines = [
                indent + line.replace("\t", "\t" if "\t" in indent else "    ")
                for line in code.split("\n")
            ]
            if is_above:
                at, text, line = (
                    site.spans.line_start(beside.lineno),
                    "\n".join(lines) + "\n",
                    beside.lineno,
                )
            else:
                line = beside.end_lineno or 0
                at = site.spans.line_start(line) + len(site.spans.lines[line - 1])
                text = "\n" + "\n".join(lines)
            yield Edit(at, at, text, line, rarity, manner="above" if is_above else "below")
    yield from _imports(site)


_Addition = tuple[ast.stmt, bool, str, int]
"""The statement that it goes beside, whether above it, the code, and the rarity."""


def _returns(site: Site) -> Iterator[_Addition]:
    assert site.function
    last = site.function.body[-1]
    if not isinstance(last, ast.Return):
        lengths = [f"len({name})" for name in site.parameters]
        for value in *site.variables, *_EMPTY_VALUES, *lengths:
            yield last, False, f"return {value}", COMMON


def _guards(site: Site) -> Iterator[_Addition]:
    """For an edge that was forgotten: something empty, or a number that is too small."""
    assert site.function
    body = [node for node in site.function.body if node in site.statements]
    for name in site.parameters:
        users = [
            node for node in body if name in {n.id for n in ast.walk(node) if type(n) is ast.Name}
        ]
        for node in users[:3]:
            for value in *_EMPTY_VALUES, name:
                yield node, True, f"if not {name}:\n\treturn {value}", RARE
        for node in users[:1]:
            for value in "False", "True", name:
                for test in f"{name} < 2", f"{name} < 0", f"len({name}) < 2":
                    yield node, True, f"if {test}:\n\treturn {value}", FAR_FETCHED
            for tidied in f"abs({name})", f"{name}.lower()", f"list({name})":
                yield node, True, f"{name} = {tidied}", RARE
    for division in site.part.all(ast.BinOp):
        if (
            isinstance(division.op, ast.Div | ast.FloorDiv | ast.Mod)
            and type(division.right) is not ast.Constant
        ):
            node = next(a for a in site.part.ancestors(division) if isinstance(a, ast.stmt))
            for value in "0", "None":
                yield node, True, f"if {ast.unparse(division.right)} == 0:\n\treturn {value}", RARE


def _loop_lines(site: Site) -> Iterator[_Addition]:
    for node in site.statements:
        if isinstance(node, ast.While):
            tested = dict.fromkeys(n.id for n in ast.walk(node.test) if isinstance(n, ast.Name))
            for name in filter(site.variables.__contains__, tested):
                for step in "+= 1", "-= 1", "//= 10":
                    yield node.body[-1], False, f"{name} {step}", USUAL
                    for jump in (n for n in ast.walk(node) if isinstance(n, ast.Continue)):
                        yield jump, True, f"{name} {step}", USUAL
        if isinstance(node, ast.If) and (loops := site.loops_around(node)):
            yield from _branch_lines(node, loops[0], site)
        if isinstance(node, ast.For | ast.While) and site.loops_around(node):
            for start in _starts(site):  # It must start afresh in each round of the outer loop.
                yield node, True, site.spans.of(start), USUAL


def _branch_lines(node: ast.If, loop: ast.stmt, site: Site) -> Iterator[_Addition]:
    resets = [site.spans.of(start) for start in _starts(site)]
    for branch in filter(None, (node.body, node.orelse)):
        if not isinstance(branch[-1], Jump | ast.If):
            for line in "break", "continue", *resets:
                yield branch[-1], False, line, RARE
    if not node.orelse:
        yield from ((node, False, f"else:\n\t{line}", RARE) for line in ("break", *resets))
    # The best so far is not brought up to date.
    if isinstance(node.test, ast.Compare) and isinstance(
        node.test.ops[0], ast.Lt | ast.Gt | ast.LtE | ast.GtE
    ):
        sides = node.test.left, node.test.comparators[0]
        for kept, found in sides, sides[::-1]:
            if isinstance(kept, ast.Name):
                yield node.body[-1], False, f"{kept.id} = {ast.unparse(found)}", USUAL
    # What each round hands in is not handed in after the last.
    if node in getattr(loop, "body", ()):
        for step in (n for n in node.body + node.orelse if isinstance(n, ast.Expr | ast.AugAssign)):
            yield loop, False, ast.unparse(step), RARE


def _starts(site: Site) -> list[ast.Assign]:
    """Assignments of a first value, outside every loop."""
    return [
        node
        for node in site.part.all(ast.Assign)
        if isinstance(node.value, ast.Constant | ast.List) and not site.loops_around(node)
        if node.lineno == node.end_lineno
    ]


def _start_values(site: Site) -> Iterator[_Addition]:
    """For a variable that may be read before it has a value."""
    assert site.function
    first = site.statements[0]
    targets = (t for n in site.function.body if isinstance(n, ast.Assign) for t in ast.walk(n))
    settled = {
        *site.parameters,
        *(t.id for t in targets if type(t) is ast.Name and type(t.ctx) is ast.Store),
    }
    receivers = {a.value.id for a in site.part.all(ast.Attribute) if isinstance(a.value, ast.Name)}
    unknown = {name for name in receivers if not site.outline.definers(name)}
    for name in sorted({*site.variables, *unknown} - settled):
        yield from ((first, True, f"{name} = {value}", RARE) for value in _EMPTY_VALUES[:8])


def _imports(site: Site) -> Iterator[Edit]:
    for node in sorted(site.part.all(ast.Attribute), key=lambda node: node.lineno):
        name = getattr(node.value, "id", "")
        is_unknown = name not in site.variables and not site.outline.definers(name)
        if (
            is_unknown
            and name in sys.stdlib_module_names
            and not getattr(site.function, "decorator_list", ())
        ):
            at = site.spans.start(site.part.node)
            yield Edit(at, at, f"import {name}\n\n", node.lineno, COMMON, manner="import")
