"""Statements that can never run."""

import ast

from .nodes import Jump, is_string


def unreachable_tail(block: list[ast.stmt]) -> list[ast.stmt]:
    """Return the statements of a block that follow a certain return, break, continue or raise."""
    for index, statement in enumerate(block[:-1]):
        if _always_jumps(statement):
            return [later for later in block[index + 1 :] if not is_string(later)]
    return []


def is_never_entered(statement: ast.If | ast.While) -> bool:
    """Return whether the test of an if or a while is a false constant."""
    return isinstance(statement.test, ast.Constant) and not statement.test.value


def _always_jumps(statement: ast.stmt) -> bool:
    """Return whether every path through a statement ends in a jump."""
    branches = [[statement]]
    while branches:
        branch = branches.pop()
        if not branch:
            return False  # An if without an else.
        if any(isinstance(node, Jump) for node in branch):
            continue
        last = branch[-1]
        if isinstance(last, ast.If):
            branches += [last.body, last.orelse]
        elif not _is_endless_loop(last):
            return False
    return True


def _is_endless_loop(statement: ast.stmt) -> bool:
    """Return whether a statement is a `while True` with no break, so that nothing follows it."""
    match statement:
        case ast.While(test=ast.Constant(value)) if value:
            return not any(isinstance(node, ast.Break) for node in ast.walk(statement))
    return False
