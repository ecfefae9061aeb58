"""Which function of a file answers which problem."""

import ast
from collections.abc import Collection

from ..problems import PROBLEMS
from ..problems.problem import Problem
from .outline import Function, Outline, is_string, is_test_name


def find_attempt(problem: Problem, outline: Outline, defined: Collection[str]) -> str | None:
    """The name to call, or None if the function is missing or an untouched placeholder."""
    for name in problem.names:
        definition = outline.definition(name)
        if definition and is_placeholder(definition):
            continue
        if definition or name in defined:
            return name
    return None


def is_placeholder(function: Function) -> bool:
    match [node for node in function.body if not is_string(node)]:
        case [] | [ast.Pass()] | [ast.Expr(ast.Constant())]:
            return True
        case [ast.Return(None | ast.Constant(42 | None))]:
            return True
        case [
            ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError")))
        ]:
            return True
    return False


def overlooked_work(problem: Problem, outline: Outline) -> str | None:
    """Why work that a learner has done on a problem counts as not attempted."""
    for part in outline.parts:
        for function in part.all(ast.FunctionDef):
            if function.name == problem.name and not is_placeholder(function):
                where = f"The {problem.name} on line {function.lineno}"
                if function is not part.node:
                    return f"{where} is indented, so it cannot be called. Move it to the margin."
                last = outline.definers(problem.name)[-1].node.lineno
                return f"{where} is replaced by the one on line {last}. Remove that one."
    if name := _near_miss(problem, outline):
        return (
            f"Your file defines {name}: did you mean {problem.name}? Rename it to have it graded."
        )
    return None


def _near_miss(problem: Problem, outline: Outline) -> str | None:
    """A function whose name looks like a misspelling of the problem's."""
    from difflib import get_close_matches  # Loaded only if a problem is not attempted.

    taken = {name for other in PROBLEMS for name in other.names}
    digit = problem.name[-1] if problem.name[-1].isdigit() else ""
    candidates = {
        part.name.lower().replace("_", ""): part.name
        for part in outline.parts
        if isinstance(part.node, Function) and part.name.endswith(digit)
        if part.name not in taken and not is_test_name(part.name)
        if "encode" not in part.name.lower() and not is_placeholder(part.node)
    }
    for name in problem.names:
        if close := get_close_matches(name.lower(), candidates, n=1, cutoff=0.82):
            return candidates[close[0]]
    return None
