"""Find a variable that has taken the name of a function, a method or a module."""

import ast
import builtins
from collections.abc import Iterator
from typing import NamedTuple

from ..analysis.outline import Outline, Part

_NOT_CALLABLE = "object is not callable"


class Hiding(NamedTuple):
    """The line that makes such a variable, and what to say of it."""

    line: int
    text: str


def hiding_variable(message: str, line: int | None, outline: Outline) -> Hiding | None:
    """Return the variable that explains an error's message, if one does."""
    part = outline.part_at(line) if line else None
    if part and line:
        for name, hidden in _misused_names(message, line, part):
            is_builtin = hidden == "function" and hasattr(builtins, name)
            was_defined = is_builtin or _defines(name, outline)
            if was_defined and (found := _variable(name, hidden, line, part, outline)):
                return found
    return _hiding_attribute(line, outline) if _NOT_CALLABLE in message else None


def _misused_names(message: str, line: int, part: Part) -> Iterator[tuple[str, str]]:
    """Yield the names on a line that an error may be about, each with what it is used as."""
    for node in part.all(ast.Call, ast.Attribute):
        match node:
            case ast.Call(ast.Name(name)) if node.lineno == line:
                if _NOT_CALLABLE in message or f"local variable '{name}'" in message:
                    yield name, "function"
            case ast.Attribute(ast.Name(name), attribute) if node.lineno == line:
                lacks_it = f"object has no attribute '{attribute}'" in message
                if lacks_it or f"local variable '{name}'" in message:
                    yield name, "module"


def _defines(name: str, outline: Outline) -> bool:
    """Tell whether the top level has a def, a class or an import of this name."""
    return any(
        part.name == name or (part.imports and name in part.top.binds) for part in outline.parts
    )


def _variable(name: str, hidden: str, line: int, part: Part, outline: Outline) -> Hiding | None:
    """Find where a name that a line uses is made a variable, in the scope that the line sees."""
    owners = [
        scope.owner_of(name)
        for scope in part.scopes
        if any(read.id == name and read.lineno == line for read in scope.reads)
    ]
    scopes = [owners[0]] if owners and owners[0] else [each.top for each in outline.parts]
    binders = [node for scope in scopes for node in scope.binders.get(name, [])]
    variables = [node for node in binders if isinstance(node, ast.Name | ast.arg)]
    if not variables:
        return None
    first = min(variables, key=lambda node: node.lineno)
    noun = "parameter" if isinstance(first, ast.arg) else "variable"
    text = f"Your {noun} {name} hides the {hidden} of that name."
    return Hiding(
        first.lineno, f"{text} Rename the {noun}, which line {outline.place(first.lineno)} makes."
    )


def _hiding_attribute(line: int | None, outline: Outline) -> Hiding | None:
    """Find a `self.size = ...` in a class that also has a method named size."""
    for part in outline.parts:
        if not isinstance(part.node, ast.ClassDef):
            continue
        defs = [node for node in part.node.body if isinstance(node, ast.FunctionDef)]
        methods = {node.name for node in defs if not node.decorator_list}
        for node in sorted(part.all(ast.Attribute), key=lambda node: node.lineno):
            is_own = isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self"
            is_called = not line or f".{node.attr}(" in outline.quote(line)
            if is_own and node.attr in methods and is_called:
                text = f"Your attribute self.{node.attr} hides the method of that name. Rename the"
                return Hiding(
                    node.lineno, f"{text} attribute, which line {outline.place(node.lineno)} makes."
                )
    return None
