"""Code at the top level, with advice that leaves a working file working."""

import ast
from collections.abc import Iterator

from ..._support.text import join_words
from ..report import Finding
from .outline import Function, Outline, Part, is_main_guard, is_string

_MOST_USERS_NAMED = 5


def top_level_code(outline: Outline) -> Iterator[Finding]:
    parts = [part for part in outline.parts if not is_string(part.node)]
    for part in parts:
        node = part.node
        if isinstance(node, ast.Import | ast.ImportFrom | Function | ast.ClassDef):
            continue
        if isinstance(node, ast.If) and is_main_guard(node):
            message = " ".join(_guard_advice(node, parts[-1].node, outline))
        else:
            message = (
                f"Only imports and defs belong at the top level. {where_to_move(part, outline)}"
            )
        if message:
            yield Finding(node.lineno, "top-level-code", message)


def where_to_move(part: Part, outline: Outline) -> str:
    users = outline.users_of(part)
    if not users:
        return f"Move this into {_main(outline)}, or delete it."
    if any(
        other.all(ast.Global) or other.changes_in_place(part)
        for other in outline.parts
        if other.name
    ):
        return "Set this value in one function, and pass it to the others as a parameter."
    if len(users) == 1:
        return f"Move this to the start of {users[0]}, which uses it."
    named = join_words(users) if len(users) <= _MOST_USERS_NAMED else "the functions that use it"
    return f"Move this to the start of each of {named}."


def _main(outline: Outline) -> str:
    return "main" if outline.definition("main") else "a function named main"


def _guard_advice(guard: ast.If, last: ast.stmt, outline: Outline) -> Iterator[str]:
    if guard is not last:
        yield "This if must come last. Move the defs and all else that is below it to above it."
    match guard:
        case ast.If(body=[ast.Expr(ast.Call(ast.Name("main"), args=[]))], orelse=[]):
            pass
        case _:
            yield f"This if may hold only main(). Move its other lines into {_main(outline)}."
