"""Lists, however they are spelled."""

import ast
from collections.abc import Iterator

from ..report import Finding
from .outline import Outline, Part

_RETURN_LISTS = {"split", "rsplit", "splitlines", "findall", "readlines"}


def lists(part: Part, outline: Outline) -> Iterator[tuple[ast.AST, Finding]]:
    for literal in part.all(ast.List):
        if isinstance(literal.ctx, ast.Load) and not _is_annotation(literal, part):
            yield _finding(literal, "[...] makes a list. Keep the values in a string or variables.")
    for comprehension in part.all(ast.ListComp):
        yield _finding(comprehension, "[... for ...] makes a list. Build a string in a for loop.")
    for starred in part.all(ast.Starred):
        if isinstance(starred.ctx, ast.Store):
            yield _finding(starred, "A starred name gets a list. Use slices of the string.")
    for pattern in part.all(ast.MatchStar):
        if pattern.name:
            yield _finding(pattern, "A starred name gets a list. Use slices of the string.")
    for call in part.all(ast.Call):
        method = _list_method(call, outline)
        if method and (use := _forbidden_use(call, part, outline)):
            advice = "Loop over it directly, or use find() and slices."
            yield _finding(call, f"{method}() gives a list, and here it is {use}. {advice}")


def _finding(node: ast.expr | ast.pattern, message: str) -> tuple[ast.AST, Finding]:
    return node, Finding(node.lineno, "list", message)


def _is_annotation(node: ast.AST, part: Part) -> bool:
    for parent in part.ancestors(node):
        if node in (getattr(parent, "annotation", None), getattr(parent, "returns", None)):
            return True
        node = parent
    return False


def _list_method(call: ast.Call, outline: Outline) -> str | None:
    match call.func:
        case ast.Attribute(ast.Attribute(attr="path")):
            return None  # os.path.split gives a tuple.
        case ast.Attribute(attr=name) if name in _RETURN_LISTS:
            return name
        case ast.Name(name) if name in _RETURN_LISTS and outline.definers(name):
            return name if isinstance(outline.definers(name)[-1].node, ast.ImportFrom) else None
    return None


def _forbidden_use(node: ast.AST, part: Part, outline: Outline) -> str | None:
    """Follow a list outwards through its expression to what is done with it."""
    is_packed = False
    for parent in part.ancestors(node):
        match parent:
            case ast.Subscript() | ast.Attribute(attr="pop" | "index" | "__getitem__"):
                return "indexed"
            case ast.Return() | ast.Yield() | ast.Lambda():
                return "returned"
            case ast.Assign(targets):
                is_unpacked = all(isinstance(target, ast.Tuple | ast.List) for target in targets)
                return None if is_unpacked and not is_packed else "stored"
            case ast.AnnAssign() | ast.AugAssign() | ast.NamedExpr() | ast.arguments():
                return "stored"
            case ast.Call(ast.Name(name)) if outline.definition(name):
                return "stored in a parameter"
            case ast.IfExp(test) if node is not test:
                pass
            case ast.Tuple():
                is_packed = True
            case ast.BinOp() | ast.BoolOp() | ast.keyword():
                pass
            case ast.Attribute(attr="copy") | ast.Call(ast.Attribute(attr="copy" | "deepcopy")):
                pass
            case _:
                return None
        node = parent
    return None
