"""The rule against code at the top level, with advice that leaves a working file working."""

import ast
from collections.abc import Iterator

from ..._support.text import join_words
from ..report import Finding
from .nodes import Function, is_main_guard, is_string
from .outline import Outline, Part

_MOST_USERS_NAMED = 5


def find_top_level_code(outline: Outline) -> Iterator[Finding]:
    """Yield a finding for each top-level statement but imports, defs and a last call of main."""
    parts = [part for part in outline.parts if not is_string(part.node)]
    for part in parts:
        node = part.node
        if isinstance(node, ast.Import | ast.ImportFrom | Function | ast.ClassDef):
            continue
        if is_main_guard(node):
            message = _main_guard_advice(node, outline, is_last=part is parts[-1])
        else:
            advice = where_to_move(part, outline)
            message = f"Only imports and defs belong at the top level. {advice}"
        if message:
            yield Finding(node.lineno, "top-level-code", message)


def where_to_move(part: Part, outline: Outline) -> str:
    """Return advice on where to put a top-level statement, so that its users still work."""
    users = outline.users_of(part)
    if not users:
        return f"Move this into {_words_for_main(outline)}, or delete it."
    for other in outline.parts:
        # If a function changes the value, a copy in each function would not do.
        if other.name and (other.all(ast.Global) or other.changes_in_place(part)):
            return "Set this value in one function, and pass it to the others as a parameter."
    if len(users) == 1:
        return f"Move this to the start of {users[0]}, which uses it."
    named = join_words(users) if len(users) <= _MOST_USERS_NAMED else "the functions that use it"
    return f"Move this to the start of each of {named}."


def _words_for_main(outline: Outline) -> str:
    return "main" if outline.definition("main") else "a function named main"


def _main_guard_advice(guard: ast.stmt, outline: Outline, is_last: bool) -> str:
    """Return what is wrong with an `if __name__ == "__main__":`, or "" if nothing is."""
    advice = []
    if not is_last:
        advice.append(
            "This if must come last. Move the defs and all else that is below it to above it."
        )
    if not _only_calls_main(guard):
        main = _words_for_main(outline)
        advice.append(f"This if may hold only main(). Move its other lines into {main}.")
    return " ".join(advice)


def _only_calls_main(guard: ast.stmt) -> bool:
    match guard:
        case ast.If(body=[ast.Expr(ast.Call(ast.Name("main"), args=[]))], orelse=[]):
            return True
    return False
