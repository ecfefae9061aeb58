"""Which function of a file answers which problem."""

import ast
import re
import sys
from collections.abc import Collection, Iterator

from ...assignment import Assignment, Problem
from ...assignment.problem import PLACEHOLDER
from .outline import Function, Outline, Part, is_string, is_test_name

_SHORTEST_WORD = 5


def find_attempt(problem: Problem, outline: Outline, defined: Collection[str]) -> str | None:
    """The name to call, or None if the function is missing or an untouched placeholder."""
    for name in problem.names:
        definition = outline.definition(name)
        if definition and is_placeholder(definition):
            continue
        if definition or (name in defined and not _came_by_chance(name, outline)):
            return name
    return None


def _came_by_chance(name: str, outline: Outline) -> bool:
    """`from math import *` is no attempt at hypot."""
    modules = (module for part in outline.star_imports for module in part.imports)
    return not outline.definers(name) and not sys.stdlib_module_names.isdisjoint(modules)


def is_placeholder(function: Function) -> bool:
    match [node for node in function.body if not is_string(node)]:
        case [] | [ast.Pass()] | [ast.Expr(ast.Constant())]:
            return True
        case [ast.Return(None)]:
            return True
        case [ast.Return(ast.Constant(value))]:
            return value in (PLACEHOLDER, None)
        case [
            ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError")))
        ]:
            return True
    return False


def is_placeholder_return(node: ast.AST) -> bool:
    value = node.value if isinstance(node, ast.Return) else None
    return isinstance(value, ast.Constant) and value.value == PLACEHOLDER


def replaced_definitions(outline: Outline, reached: set[Part]) -> Iterator[str]:
    """A note for each function in use that has more than one def."""
    lines: dict[str, list[int]] = {}
    for part in outline.parts:
        lines.setdefault(part.name, []).append(part.node.lineno)
    for part in outline.parts:
        if part in reached and part.name and len(lines[part.name]) > 1:
            earlier, last = lines[part.name][-2:]
            yield (
                f"{part.name} is defined on line {earlier} and again on line {last}. Only the one "
                f"on line {last} runs. Delete the one that you do not want."
            )


def overlooked_work(problem: Problem, assignment: Assignment, outline: Outline) -> list[str]:
    """Why work that a learner has done on a problem counts as not attempted, if there is any."""
    for part in outline.parts:
        for function in part.all(ast.FunctionDef):
            if function.name == problem.name and not is_placeholder(function):
                where = f"The {problem.name} on line {function.lineno}"
                if function is not part.node:
                    return [f"{where} is indented, so it cannot be called. Move it to the margin."]
                return [f"{where} {_replacement(part, outline)}"]
    if name := _near_miss(problem, assignment, outline):
        return [
            f"Your file defines {name}: did you mean {problem.name}? Rename it to have it graded."
        ]
    return []


def _replacement(lost: Part, outline: Outline) -> str:
    last = outline.definers(lost.name)[-1]
    line = last.node.lineno
    if last.name == lost.name:
        return (
            f"is replaced by the one on line {line}, which is only a placeholder "
            f"and is the one that runs. Delete the def on line {line}."
        )
    names = (node for node in last.all(ast.Name) if not isinstance(node.ctx, ast.Load))
    line = min((node.lineno for node in names if node.id == lost.name), default=line)
    return (
        f"cannot be called, as line {line} uses its name for something else. "
        "Use another name on that line."
    )


def _near_miss(problem: Problem, assignment: Assignment, outline: Outline) -> str | None:
    """A function whose name looks like a misspelling of the problem's, and that nothing uses."""
    taken = {name for other in assignment.problems for name in other.names}
    for other in assignment.problems:
        taken.update(re.findall(r"def (\w+)", other.starter), (h.name for h in other.helpers))
    digit = problem.name[-1] if problem.name[-1].isdigit() else ""
    candidates = {
        _folded(part.name): part
        for part in outline.parts
        if isinstance(part.node, Function) and part.name.endswith(digit)
        if part.name not in taken and not is_test_name(part.name) and not is_placeholder(part.node)
    }
    if not candidates:
        return None
    from difflib import get_close_matches

    # A name that ends as another function's does, such as encode for decode, is no misspelling.
    rivals = [_folded(name) for name in taken - set(problem.names)]
    for name in map(_folded, problem.names):
        for close in get_close_matches(name, candidates, cutoff=0.82):
            is_helper = candidates[close] in outline.reached_from(taken)
            if not is_helper and not _has_a_rivals_word(close, name, rivals):
                return candidates[close].name
    return None


def _has_a_rivals_word(candidate: str, name: str, rivals: list[str]) -> bool:
    endings = (candidate[start:] for start in range(len(candidate) - _SHORTEST_WORD))
    return any(not name.endswith(e) and any(r.endswith(e) for r in rivals) for e in endings)


def _folded(name: str) -> str:
    return name.lower().replace("_", "")
