"""Cut a problem's part out of the starter, for a learner who began before it was added."""

import ast
from typing import NamedTuple

from ..assignment import Assignment, Problem
from ..assignment.starter import starter
from ..assignment.stubs import stubs_of

_GUARD = "__name__"
"""Stands for the name of `if __name__ == '__main__':`, which defines none."""


class Piece(NamedTuple):
    """A statement at the top level of a starter."""

    name: str
    """What it defines. A file that defines this already does not need it."""
    code: str
    uses: frozenset[str] = frozenset()


def pieces_by_problem(assignment: Assignment) -> dict[str, list[Piece]]:
    """Return each problem's stubs with the imports and definitions that they use, in order."""
    in_starter = _pieces(starter(assignment))
    return {each.name: _needed(each, assignment, in_starter) for each in assignment.problems}


def _needed(problem: Problem, assignment: Assignment, in_starter: list[Piece]) -> list[Piece]:
    cases = assignment.cases[problem.name]
    others = {each.name for each in assignment.problems}
    stubs = stubs_of(problem, cases, others)
    wanted = {*stubs, *(piece.name for piece in _pieces(problem.starter))}
    if "program" in cases.kinds:
        wanted.add(_GUARD)
    count = 0
    while count < len(wanted):
        count = len(wanted)
        for piece in in_starter:
            if piece.name in wanted:
                wanted |= piece.uses
    needed = [piece for piece in in_starter if piece.name in wanted]
    if problem.name in stubs and all(piece.name != problem.name for piece in needed):
        needed.append(Piece(problem.name, stubs[problem.name]))  # The author's starter lacks it.
    return needed


def _pieces(text: str) -> list[Piece]:
    try:
        statements = ast.parse(text).body
    except SyntaxError:  # An author's own starter may have blanks to fill in.
        return []
    lines = text.split("\n")
    pieces = []
    for statement in statements:
        first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
        code = "\n".join(lines[first - 1 : statement.end_lineno])
        uses = frozenset(node.id for node in ast.walk(statement) if isinstance(node, ast.Name))
        pieces += [Piece(name, code, uses) for name in _defined_by(statement, uses)]
    return pieces


def _defined_by(statement: ast.stmt, uses: frozenset[str]) -> list[str]:
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return [statement.name]
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return [alias.asname or alias.name.partition(".")[0] for alias in statement.names]
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
        return [name.id for name in names if isinstance(name.ctx, ast.Store)]
    return [_GUARD] if isinstance(statement, ast.If) and _GUARD in uses else []
