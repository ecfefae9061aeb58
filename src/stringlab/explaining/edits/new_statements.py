"""Edits that add any likely statement, anywhere: one that the program has, or a simple update."""

import ast
from collections.abc import Iterator
from itertools import permutations

from ...grading.analysis.nodes import Jump
from .edit import FAR_FETCHED, LAST_RESORT, RARE, Edit
from .site import Site
from .terms import NUMBER, Term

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
