"""Style rules on names: how they are spelt, what needs one, and where they are defined."""

import ast
import builtins

from ..attempts import is_placeholder_return
from ..outline import Part
from ..top_level import where_to_move
from .graded_code import GradedCode, Remarks

_ADDED_BY_SITE = {"copyright", "credits", "exit", "help", "license", "quit"}
"""Builtins that exist only if Python imported `site`, which must not change a report."""
_BUILTINS = {name for name in dir(builtins) if name.islower()} - _ADDED_BY_SITE
_COORDINATES = "x", "y"
_PLAIN_NUMBERS = {0, 1, 2, 10}
_SQUARE_ROOT = 0.5
_TOO_LONG_TO_QUOTE = 10**30


def naming(code: GradedCode) -> Remarks:
    """Report each name that hides a builtin, or is not spelt as the guide asks."""
    convention = code.guide.names
    for names in code.chosen_names.values():
        for name, line in names.items():
            if name in _BUILTINS:
                yield line, f"{name} hides a builtin. Choose another name."
            elif name.isupper():
                continue  # A constant may be in capitals under either convention.
            elif convention == "camelCase" and ("_" in name.strip("_") or name[0].isupper()):
                yield line, f"{name} is not in camelCase, as in bestScore."
            elif convention == "snake_case" and name != name.lower():
                yield line, f"{name} is not in snake_case, as in best_score."


def numbered_variables(code: GradedCode) -> Remarks:
    """Report variables of one function that differ only by a number, like card1 and card2."""
    for function, names in code.chosen_names.items():
        families: dict[str, list[tuple[int, str]]] = {}
        for name, line in names.items():
            stem = name.rstrip("0123456789")
            is_numbered = stem != name
            if is_numbered and stem not in _COORDINATES and name != function.name:
                families.setdefault(stem, []).append((line, name))
        for family in families.values():
            if len(family) > 1:
                (line, first), (_, second) = sorted(family)[:2]
                yield line, f"{first} and {second} differ only by number. Name each for its role."


def magic_number(code: GradedCode) -> Remarks:
    """Report each number that is used without being given a name."""
    for function in code.functions:
        for node in function.all(ast.Constant):
            value = node.value
            if not isinstance(value, int | float) or value in _PLAIN_NUMBERS:
                continue  # True and False go too, as they equal 1 and 0.
            if _is_being_named(node, function) or node in function.dead:
                continue
            if is_placeholder_return(function.parents[node]) or _is_square_root(node, function):
                continue
            number = ast.unparse(node) if value < _TOO_LONG_TO_QUOTE else "This"
            advice = "Name it inside each function that uses it, not at the top level."
            yield node.lineno, f"{number} is a magic number. {advice}"


def _is_square_root(number: ast.Constant, function: Part) -> bool:
    """Return whether a number is the exponent of `n ** 0.5`, however that is written."""
    if number.value != _SQUARE_ROOT:
        return False
    exponent: ast.AST = number
    if isinstance(function.parents[number], ast.UnaryOp):
        exponent = function.parents[number]
    match function.parents[exponent]:
        case (
            ast.BinOp(_, ast.Pow(), power)
            | ast.AugAssign(_, ast.Pow(), power)
            | ast.Call(ast.Name("pow") | ast.Attribute(attr="pow"), [_, power])
        ):
            return power is exponent
    return False


def _is_being_named(number: ast.Constant, function: Part) -> bool:
    """Return whether a number is part of a constant that gets a name, as in `day = 24 * 60`."""
    for parent in function.ancestors(number):
        if isinstance(parent, ast.Assign | ast.AnnAssign | ast.arguments | ast.keyword):
            return True
        match parent:
            case ast.Tuple() | ast.UnaryOp() | ast.BinOp(ast.Constant(), _, ast.Constant()):
                continue
        return False
    return False


def global_variable(code: GradedCode) -> Remarks:
    """Report each variable at the top level, and each `global` statement."""
    for part in code.parts:
        if isinstance(part.node, ast.Assign | ast.AnnAssign):
            advice = where_to_move(part, code.outline)
            yield part.node.lineno, f"This is a global variable. {advice}"
        for node in part.all(ast.Global):
            yield node.lineno, "Pass this value as a parameter, and return its new value."
