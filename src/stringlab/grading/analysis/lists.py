"""The rule against lists, however they are spelled."""

import ast
from collections.abc import Iterator

from ..report import Finding
from .aliases import Aliases
from .outline import Outline, Part
from .star_imports import suppliers

_RETURN_LISTS = {"split", "rsplit", "splitlines", "findall", "readlines"}
_STARRED = "A starred name gets a list. Use slices of the string."


def find_lists(part: Part, outline: Outline, aliases: Aliases) -> Iterator[tuple[ast.AST, Finding]]:
    """Yield each node of a statement that makes a forbidden list, with its finding."""
    for literal in part.all(ast.List):
        # `[a, b] = pair` makes no list.
        if isinstance(literal.ctx, ast.Load) and not _is_in_annotation(literal, part):
            yield _finding(literal, "[...] makes a list. Keep the values in a string or variables.")
    for comprehension in part.all(ast.ListComp):
        yield _finding(comprehension, "[... for ...] makes a list. Build a string in a for loop.")
    for starred in part.all(ast.Starred):
        if isinstance(starred.ctx, ast.Store):
            yield _finding(starred, _STARRED)
    for pattern in part.all(ast.MatchStar):
        if pattern.name:
            yield _finding(pattern, _STARRED)
    for call in part.all(ast.Call):
        method = _list_maker(call, part, outline, aliases)
        if not method:
            continue
        use = _forbidden_use(call, part, outline)
        if use:
            advice = "Loop over it directly, or use find() and slices."
            yield _finding(call, f"{method}() gives a list, and here it is {use}. {advice}")


def _finding(node: ast.expr | ast.pattern, message: str) -> tuple[ast.AST, Finding]:
    return node, Finding(node.lineno, "list", message)


def _is_in_annotation(node: ast.AST, part: Part) -> bool:
    for parent in part.ancestors(node):
        if node in (getattr(parent, "annotation", None), getattr(parent, "returns", None)):
            return True
        node = parent
    return False


def _list_maker(call: ast.Call, part: Part, outline: Outline, aliases: Aliases) -> str | None:
    """Return the true name of what is called, if it is known to return a list."""
    called = aliases.meaning(call.func)
    match call.func:
        case ast.Name(name) if name in _RETURN_LISTS and name in part.global_names_read():
            for _, star_import in suppliers(name, outline):
                if star_import.module == "re":
                    return name
    if not isinstance(called, str):
        return None  # It is not known, or it is the learner's own function.
    owner, _, name = called.rpartition(".")
    if owner in ("posixpath", "ntpath") or owner.endswith(".path"):
        return None  # os.path.split gives a tuple.
    return name if name in _RETURN_LISTS else None


def _forbidden_use(node: ast.AST, part: Part, outline: Outline) -> str | None:
    """Say what forbidden thing is done with a list, or return None if its use is allowed.

    This follows the list outwards, through the expressions that only pass it on.
    """
    is_in_tuple = False
    for parent in part.ancestors(node):
        match parent:
            case ast.Subscript() | ast.Attribute(attr="pop" | "index" | "__getitem__"):
                return "indexed"
            case ast.Return() | ast.Yield() | ast.Lambda():
                return "returned"
            case ast.Assign(targets):
                # `a, b = s.split()` keeps only strings, but `a, b = s.split(), 0` keeps the list.
                is_unpacked = all(isinstance(target, ast.Tuple | ast.List) for target in targets)
                return None if is_unpacked and not is_in_tuple else "stored"
            case ast.AnnAssign() | ast.AugAssign() | ast.NamedExpr() | ast.arguments():
                return "stored"
            case ast.Call(ast.Name(name)) if outline.definition(name):
                return "stored in a parameter"
            # The next cases pass the list on.
            case ast.IfExp(test) if node is not test:
                pass
            case ast.Tuple():
                is_in_tuple = True
            case ast.BinOp() | ast.BoolOp() | ast.keyword():
                pass
            case ast.Attribute(attr="copy") | ast.Call(ast.Attribute(attr="copy" | "deepcopy")):
                pass
            case _:
                return None
        node = parent
    return None
