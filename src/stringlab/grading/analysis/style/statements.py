"""Style rules on single statements."""

import ast
from itertools import pairwise

from ..attempts import is_placeholder_return
from ..nodes import Jump, assigned_names
from ..outline import Outline, Part
from ..unreachable import unreachable_tail
from .graded_code import GradedCode, Remarks

_METHODS_WITH_EFFECTS = "pop", "popitem", "setdefault"


def missing_elif(code: GradedCode) -> Remarks:
    """Report each if that cannot hold when the if just above it did."""
    for function in code.functions:
        for block in function.blocks:
            for first, second in pairwise(block):
                if _excludes(first, second):
                    yield second.lineno, "This cannot hold if the if above did: use elif."


def _excludes(first: ast.stmt, second: ast.stmt) -> bool:
    """Return whether two ifs compare one unchanged variable with different constants."""
    match first, second:
        case (
            ast.If(ast.Compare(ast.Name(name), [ast.Eq()], [ast.Constant(value)]), body, []),
            ast.If(ast.Compare(ast.Name(other), [ast.Eq()], [ast.Constant(other_value)]), _, []),
        ):
            if name != other or value == other_value:
                return False
            # After a return or the like, a plain if is as good as an elif.
            return not isinstance(body[-1], Jump) and name not in assigned_names(first)
    return False


def dead_code(code: GradedCode) -> Remarks:
    """Report statements that can never run, and calls that are left over from debugging."""
    for function in code.functions:
        for block in function.blocks:
            if function.dead:
                yield from _unreachable_statements(block, code.outline)
            yield from _debugging_calls(block, function)


def _unreachable_statements(block: list[ast.stmt], outline: Outline) -> Remarks:
    tail = unreachable_tail(block)
    if not tail:
        return
    above = block[: block.index(tail[0])]
    if any(is_placeholder_return(statement) for statement in above):
        return  # Below the starter's placeholder lies the solution, which is not what should go.
    first, last = tail[0].lineno, tail[-1].end_lineno or 0
    lines = "This line" if first == last else f"From here to line {outline.place(last)}, the code"
    yield first, f"{lines} can never run. Remove it."


def _debugging_calls(block: list[ast.stmt], function: Part) -> Remarks:
    calls = {}
    for statement in block:
        name = _debugging_function(statement)
        if name:
            calls[statement] = name
    for statement, name in calls.items():
        if statement in function.dead:
            continue
        if len(calls) == len(block):
            message = f"Replace this debugging {name}() with pass, as its block needs a line."
        else:
            message = f"Remove this debugging {name}()."
        yield statement.lineno, message


def _debugging_function(statement: ast.stmt) -> str | None:
    """Return "print" or "breakpoint" if a statement calls that, and can safely be removed."""
    match statement:
        case ast.Expr(ast.Call(ast.Name("print" | "breakpoint" as name), arguments)):
            # print(values.pop()) does work of its own, which would go with it.
            if not any(_has_effect(argument) for argument in arguments):
                return name
    return None


def _has_effect(expression: ast.expr) -> bool:
    for node in ast.walk(expression):
        if isinstance(node, ast.Attribute) and node.attr in _METHODS_WITH_EFFECTS:
            return True
    return False
