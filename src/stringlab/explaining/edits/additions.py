"""Edits that add a missing line.

An added return gives only an empty value, a variable or a length, so it cannot solve the problem.
"""

import ast
import sys
from collections.abc import Iterator
from itertools import accumulate, permutations
from typing import Literal, NamedTuple

from ...source.nodes import Jump, assigned_names, names_in
from .edit import COMMON, FAR_FETCHED, LAST_RESORT, RARE, USUAL, Edit
from .site import Site
from .terms import NUMBER, Term

_START_VALUES = "0", "''", "[]", "()", "None", "False", "True", "-1"
_RETURN_VALUES = *_START_VALUES, "1"
_MOST_GUARDED_USES = 3
"""A guard is tried above this many of the first statements that use a parameter."""


class _Addition(NamedTuple):
    """Code to put above or below a statement, at the same indentation."""

    side: Literal["above", "below"]
    statement: ast.stmt
    code: str
    rarity: int


def addition_edits(site: Site) -> Iterator[Edit]:
    """Yield the edits that add a statement to a function or a program, or an import above it."""
    if not site.body:
        return
    additions = [
        *_final_returns(site),
        *_parameter_guards(site),
        *_loop_lines(site),
        *_start_values(site),
    ]
    for side, statement, code, rarity in additions:
        yield from site.insertions(side, statement, [code], rarity)
    yield from _imports(site)


def _final_returns(site: Site) -> Iterator[_Addition]:
    """Yield returns for a function that does not end in one."""
    last = site.body[-1]
    if site.function and not isinstance(last, ast.Return):
        lengths = [f"len({name})" for name in site.parameters]
        for value in *site.variables, *_RETURN_VALUES, *lengths:
            yield _Addition("below", last, f"return {value}", COMMON)


def _parameter_guards(site: Site) -> Iterator[_Addition]:
    """Yield lines for a forgotten edge case: an argument that is empty, small or untidy."""
    answers = site.evidence.simple_answers
    for name in site.parameters:
        users = [statement for statement in site.body if name in _variables_in(statement)]
        if not users:
            continue
        for user in users[:_MOST_GUARDED_USES]:
            for value in answers:
                yield _Addition("above", user, f"if not {name}:\n\treturn {value}", USUAL)
        for value in *answers, name:
            for test in f"not {name}", f"{name} < 2", f"{name} < 0":
                yield _Addition("above", users[0], f"if {test}:\n\treturn {value}", RARE)
        for tidied in f"abs({name})", f"{name}.lower()", f"list({name})", f"sorted({name})":
            yield _Addition("above", users[0], f"{name} = {tidied}", RARE)


def _variables_in(node: ast.AST) -> list[str]:
    """Return the names inside a node, each once."""
    return list(dict.fromkeys(name.id for name in names_in(node)))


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
            yield from _last_rounds(statement, loops[0], site)
        elif isinstance(statement, ast.For | ast.While):
            for reset in resets:  # A variable must start afresh in each round of the outer loop.
                yield _Addition("above", statement, reset, RARE)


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
    match node.body[0]:
        case ast.Assign([ast.Name(old_best)]):  # It may be needed as the second best.
            for name in dict.fromkeys(assigned_names(ast.Module(node.orelse, []))):
                yield _Addition("above", node.body[0], f"{name} = {old_best}", RARE)


def _last_rounds(node: ast.If, loop: ast.For | ast.While, site: Site) -> Iterator[_Addition]:
    """Yield a branch again after its loop, as when the last word of a text is not stored."""
    holder = site.parent(node)
    if holder is not loop and not site.is_elif(node):
        return
    for branch in node.body, node.orelse:
        steps = [ast.unparse(step).replace("    ", "\t") for step in branch]
        # The last steps of such a branch only start the next word, so they may be left out.
        for code in dict.fromkeys([*steps, *accumulate(steps, "{}\n{}".format)]):
            yield _Addition("below", loop, code, RARE)
            for name in dict.fromkeys(assigned_names(ast.Module(branch[-2:], []))):
                guarded = f"if {name}:\n{code}".replace("\n", "\n\t")
                yield _Addition("below", loop, guarded, RARE)


def _start_values(site: Site) -> Iterator[_Addition]:
    """Yield first values for each variable that may be read before it has one."""
    names = set(site.variables)
    for attribute in site.part.all(ast.Attribute):
        # In `result.append(x)`, a result that is defined nowhere was meant to be a variable.
        receiver = attribute.value
        if isinstance(receiver, ast.Name) and not site.outline.definers(receiver.id):
            names.add(receiver.id)
    names.difference_update(site.parameters)
    for statement in site.body:
        if isinstance(statement, ast.Assign):
            names.difference_update(assigned_names(statement))
    for name in sorted(names):
        for value in _START_VALUES:
            yield _Addition("above", site.body[0], f"{name} = {value}", RARE)


def _imports(site: Site) -> Iterator[Edit]:
    """Yield an import for each standard module that is used without one."""
    first = site.owner or site.function or site.body[0]
    if getattr(first, "decorator_list", None):
        return  # The import would land between the decorator and the def.
    index = site.spans.start(first)
    for attribute in sorted(site.part.all(ast.Attribute), key=lambda node: node.lineno):
        name = getattr(attribute.value, "id", "")
        is_defined = name in site.variables or site.outline.definers(name)
        if name in sys.stdlib_module_names and not is_defined:
            text = f"import {name}\n\n"
            yield Edit(index, index, text, attribute.lineno, COMMON, manner="import")


# Edits that add any likely statement, anywhere: one that the program has, or a simple update.

_UPDATES = {
    NUMBER: ["{t} += 1", "{t} -= 1", "{t} = 0", "{t} = 1"],
    "bool": ["{t} = True", "{t} = False"],
    "str": ["{t} = ''"],
    "list": ["{t} = []", "{t}.sort()", "{t}.reverse()"],
}


def new_statement_edits(site: Site) -> Iterator[Edit]:
    """Yield each likely statement beside each that was run, and as a new else."""
    copies = []
    for statement in site.statements:
        is_step = isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr)
        if is_step and statement.lineno == statement.end_lineno:
            copies.append(site.spans.of(statement))
    for statement in site.statements:
        if not site.body or not site.was_run(statement) or isinstance(statement, Jump):
            continue
        if statement is site.block_of(statement)[0] and statement is not site.body[0]:
            lines = [*copies, *_updates(site.terms_at(statement), site)]
            yield from site.insertions("above", statement, lines, LAST_RESORT)
        for rarity, lines in _lines_after(statement, copies, site):
            if not site.is_elif(statement):
                yield from site.insertions("below", statement, lines, rarity)
            if getattr(statement, "orelse", None) == []:
                branches = [f"else:\n\t{line}" for line in lines]
                yield from site.insertions("below", statement, branches, rarity)


def _lines_after(
    statement: ast.stmt, copies: list[str], site: Site
) -> Iterator[tuple[int, list[str]]]:
    """Yield the lines that may be missing after a statement, by their rarity."""
    block = site.block_of(statement)
    following = block[block.index(statement) + 1 :]
    # The next statement also knows the variable that this one sets.
    terms = following and site.terms_at(following[0]) or site.terms_at(statement)
    # Most that is forgotten belongs at the end of a block, or just after one.
    is_at_an_end = not following or hasattr(statement, "body")
    yield FAR_FETCHED if is_at_an_end else LAST_RESORT, [*copies, *_updates(terms, site)]
    if is_at_an_end and site.loops_around(statement):
        yield RARE, ["break"]
    if is_at_an_end and site.function:
        values = [term.code for term in terms if term.code in site.variables]
        yield FAR_FETCHED, [f"return {value}" for value in (*values, *site.evidence.simple_answers)]


def _updates(terms: list[Term], site: Site) -> Iterator[str]:
    """Yield the simple statements that change one of these terms."""
    written = [term for term in terms if term.is_written]
    variables = [term for term in written if term.code.replace(".", "").isidentifier()]
    for target in variables:
        for template in _UPDATES.get(target.kind, ()):
            yield template.format(t=target.code)
        if target.kind == NUMBER:
            yield from (f"{target.code} = {number}" for number in site.numbers)
        if target.kind == "dict":
            for key, item in permutations(variables, 2):
                if key.kind in (NUMBER, "str") and item is not target:
                    yield f"{target.code}[{key.code}] = {item.code}"
        for value in written:
            if value is target:
                continue
            if value.kind == target.kind:
                yield f"{target.code} = {value.code}"
            if value.kind == target.kind and target.kind in (NUMBER, "str", "list"):
                yield f"{target.code} += {value.code}"
            if target.kind == "list" and value in variables:
                yield f"{target.code}.append({value.code})"
            if target.kind == "set" and value in variables:
                yield f"{target.code}.add({value.code})"
