"""Edits that add a missing line.

An added return gives only an empty value, a variable or a length, so it cannot solve the problem.
"""

import ast
import sys
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...grading.analysis.nodes import Function, Jump, assigned_names, last_line, names_in
from .edit import COMMON, FAR_FETCHED, RARE, USUAL, Edit
from .site import Site

_START_VALUES = "0", "''", "[]", "()", "None", "False", "True", "-1"
_RETURN_VALUES = *_START_VALUES, "1"
_MOST_GUARDED_USES = 3
"""A guard is tried above this many of the first statements that use a parameter."""


class _Addition(NamedTuple):
    """Code to put above or below a statement, at the same indentation."""

    side: Literal["above", "below"]
    statement: ast.stmt
    code: str
    """A tab in it stands for one more level of indentation."""
    rarity: int


def addition_edits(site: Site) -> Iterator[Edit]:
    """Yield the edits that add a statement to a function, or an import above it."""
    function = site.function
    if not function or not site.statements:
        return
    additions = [
        *_final_returns(function, site),
        *_parameter_guards(function, site),
        *_division_guards(site),
        *_loop_lines(site),
        *_start_values(function, site),
    ]
    for addition in additions:
        edit = _insertion(addition, site)
        if edit:
            yield edit
    yield from _imports(function, site)


def _insertion(addition: _Addition, site: Site) -> Edit | None:
    """Return the edit that makes an addition, or None if its statement shares a line."""
    side, statement, code, rarity = addition
    indent = site.indent(statement)
    if indent is None:
        return None
    block = site.block_of(statement)
    if side == "below" and hasattr(statement, "body") and statement is not block[-1]:
        # What follows a whole loop is easier to find by the line after it.
        side = "above"
        statement = block[block.index(statement) + 1]
    one_level = "\t" if "\t" in indent else "    "
    text = "\n".join(indent + line.replace("\t", one_level) for line in code.split("\n"))
    if side == "above":
        line = statement.lineno
        index = site.spans.line_start(line)
        text += "\n"
    else:
        line = last_line(statement)
        index = site.spans.line_end(line)
        text = "\n" + text
    return Edit(index, index, text, line, rarity, manner=side)


def _final_returns(function: Function, site: Site) -> Iterator[_Addition]:
    """Yield returns for a function that does not end in one."""
    last = function.body[-1]
    if not isinstance(last, ast.Return):
        lengths = [f"len({name})" for name in site.parameters]
        for value in *site.variables, *_RETURN_VALUES, *lengths:
            yield _Addition("below", last, f"return {value}", COMMON)


def _parameter_guards(function: Function, site: Site) -> Iterator[_Addition]:
    """Yield lines for a forgotten edge case: an argument that is empty, small or untidy."""
    body = [statement for statement in function.body if statement in site.statements]
    for name in site.parameters:
        users = [statement for statement in body if name in _variables_in(statement)]
        if not users:
            continue
        for user in users[:_MOST_GUARDED_USES]:
            for value in *_RETURN_VALUES, name:
                yield _Addition("above", user, f"if not {name}:\n\treturn {value}", RARE)
        for value in "False", "True", name:
            for test in f"{name} < 2", f"{name} < 0", f"len({name}) < 2":
                yield _Addition("above", users[0], f"if {test}:\n\treturn {value}", FAR_FETCHED)
        for tidied in f"abs({name})", f"{name}.lower()", f"list({name})":
            yield _Addition("above", users[0], f"{name} = {tidied}", RARE)


def _variables_in(node: ast.AST) -> list[str]:
    """Return the names inside a node, each once."""
    return list(dict.fromkeys(name.id for name in names_in(node)))


def _division_guards(site: Site) -> Iterator[_Addition]:
    """Yield returns that come before a division by zero."""
    for node in site.part.all(ast.BinOp):
        is_division = isinstance(node.op, ast.Div | ast.FloorDiv | ast.Mod)
        if not is_division or isinstance(node.right, ast.Constant):
            continue
        statement = next(each for each in site.part.ancestors(node) if isinstance(each, ast.stmt))
        divisor = ast.unparse(node.right)
        for value in "0", "None":
            yield _Addition("above", statement, f"if {divisor} == 0:\n\treturn {value}", RARE)


def _loop_lines(site: Site) -> Iterator[_Addition]:
    """Yield lines that a loop may lack."""
    resets = _first_assignments(site)
    for statement in site.statements:
        if isinstance(statement, ast.While):
            yield from _counter_steps(statement, site)
        loops = site.loops_around(statement)
        if not loops:
            continue
        if isinstance(statement, ast.If):
            yield from _branch_endings(statement, resets)
            yield from _best_so_far_updates(statement)
            yield from _last_rounds(statement, loops[0])
        elif isinstance(statement, ast.For | ast.While):
            for reset in resets:  # A variable must start afresh in each round of the outer loop.
                yield _Addition("above", statement, reset, USUAL)


def _first_assignments(site: Site) -> list[str]:
    """Return the code of each one-line assignment of a constant or a list, outside every loop."""
    assignments = []
    for node in site.part.all(ast.Assign):
        is_start_value = isinstance(node.value, ast.Constant | ast.List)
        if is_start_value and node.lineno == node.end_lineno and not site.loops_around(node):
            assignments.append(site.spans.of(node))
    return assignments


def _counter_steps(loop: ast.While, site: Site) -> Iterator[_Addition]:
    """Yield steps for a variable that a while loop tests, but may fail to change."""
    continues = [node for node in ast.walk(loop) if isinstance(node, ast.Continue)]
    for name in _variables_in(loop.test):
        if name not in site.variables:
            continue
        for step in "+= 1", "-= 1", "//= 10":
            yield _Addition("below", loop.body[-1], f"{name} {step}", USUAL)
            for jump in continues:
                yield _Addition("above", jump, f"{name} {step}", USUAL)


def _branch_endings(node: ast.If, resets: list[str]) -> Iterator[_Addition]:
    """Yield a jump or a reset for the end of each branch of an if in a loop, or for a new else."""
    for branch in node.body, node.orelse:
        if branch and not isinstance(branch[-1], Jump | ast.If):
            for line in "break", "continue", *resets:
                yield _Addition("below", branch[-1], line, RARE)
    if not node.orelse:
        for line in "break", *resets:
            yield _Addition("below", node, f"else:\n\t{line}", RARE)


def _best_so_far_updates(node: ast.If) -> Iterator[_Addition]:
    """Yield `best = value` for an `if value > best` that may leave best as it was."""
    match node.test:
        case ast.Compare(left, [ast.Lt() | ast.Gt() | ast.LtE() | ast.GtE(), *_], [right, *_]):
            for best, value in (left, right), (right, left):
                if isinstance(best, ast.Name):
                    update = f"{best.id} = {ast.unparse(value)}"
                    yield _Addition("below", node.body[-1], update, USUAL)


def _last_rounds(node: ast.If, loop: ast.For | ast.While) -> Iterator[_Addition]:
    """Yield an if's steps again after its loop, as when the last word of a text is not stored."""
    if node in loop.body:
        for step in node.body + node.orelse:
            if isinstance(step, ast.Expr | ast.AugAssign):
                yield _Addition("below", loop, ast.unparse(step), RARE)


def _start_values(function: Function, site: Site) -> Iterator[_Addition]:
    """Yield first values for each variable that may be read before it has one."""
    names = set(site.variables)
    for attribute in site.part.all(ast.Attribute):
        # In `result.append(x)`, a result that is defined nowhere was meant to be a variable.
        receiver = attribute.value
        if isinstance(receiver, ast.Name) and not site.outline.definers(receiver.id):
            names.add(receiver.id)
    names.difference_update(site.parameters)
    for statement in function.body:
        if isinstance(statement, ast.Assign):
            names.difference_update(assigned_names(statement))
    for name in sorted(names):
        for value in _START_VALUES:
            yield _Addition("above", site.statements[0], f"{name} = {value}", RARE)


def _imports(function: Function, site: Site) -> Iterator[Edit]:
    """Yield an import for each standard module that is used without one."""
    if function.decorator_list:
        return  # The import would land between the decorator and the def.
    index = site.spans.start(function)
    for attribute in sorted(site.part.all(ast.Attribute), key=lambda node: node.lineno):
        name = getattr(attribute.value, "id", "")
        is_defined = name in site.variables or site.outline.definers(name)
        if name in sys.stdlib_module_names and not is_defined:
            text = f"import {name}\n\n"
            yield Edit(index, index, text, attribute.lineno, COMMON, manner="import")
