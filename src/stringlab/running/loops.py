"""Find the loops that might never end, and what decides whether each does.

A `for` over a range or a string ends, however long it takes, and so does recursion, whose depth is
limited. Any other loop is open. When a call runs out of steps in one, inside/overrun.py uses what
is found here to tell an endless loop from a slow one.
"""

import ast
from collections.abc import Iterator
from types import CodeType

from .protocol import FILENAME, OpenLoop

_ENDLESS_ITERATORS = {"iter", "count", "cycle", "repeat"}
_GROWING_METHODS = {"append", "extend", "insert"}
_CHANGING_METHODS = {"pop", "popleft", "popitem", "setdefault"}
"""These change their object even where their result is used."""
_SHRINKING_METHODS = {"pop", "popleft", "popitem", "remove", "heappop"}
_EXITS = ast.Break | ast.Return | ast.Raise | ast.Yield | ast.YieldFrom
_ARITHMETIC = (
    ast.Name | ast.Constant | ast.BinOp | ast.UnaryOp | ast.operator | ast.unaryop | ast.Load
)
_ORDERINGS = ast.Lt | ast.LtE | ast.Gt | ast.GtE | ast.NotEq


def open_loops(
    whiles: list[ast.While], fors: list[ast.For | ast.comprehension], generators: set[str]
) -> list[OpenLoop]:
    """Describe the open ones among a file's loops. `generators` names its generator functions."""
    loops = [_open_while(loop) for loop in whiles]
    for loop in fors:
        if _may_go_on_for_ever(loop, generators):
            extent = loop if isinstance(loop, ast.For) else loop.iter
            loops.append(OpenLoop(extent.lineno, extent.end_lineno or 0, deciding=None, sides=None))
    return loops


def _may_go_on_for_ever(loop: ast.For | ast.comprehension, generators: set[str]) -> bool:
    for node in ast.walk(loop.iter):
        if isinstance(node, ast.Call):
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            if name in _ENDLESS_ITERATORS or name in generators:
                return True
    if not isinstance(loop.iter, ast.Name):
        return False
    for node in ast.walk(loop):  # A list that grows while it is looped over.
        match node:
            case ast.Attribute(ast.Name(name), method) if method in _GROWING_METHODS:
                if name == loop.iter.id:
                    return True
            case ast.AugAssign(ast.Name(name)) if name == loop.iter.id:
                return True
    return False


def _open_while(loop: ast.While) -> OpenLoop:
    statements = list(_statements_with_guards(loop.body, guards=set()))
    deciding = _names(loop.test)
    has_other_exit = False
    for statement, guards in statements:
        if any(isinstance(node, _EXITS) for node in ast.walk(statement)):
            has_other_exit = True
            deciding |= guards
            if isinstance(statement, ast.Expr | ast.Assign):  # Whoever takes its yields decides.
                deciding |= _names(statement)
    # Whatever a deciding variable is worked out from decides too.
    count = -1
    while count != len(deciding):
        count = len(deciding)
        for statement, guards in statements:
            if isinstance(statement, ast.Continue) or deciding & _changed_by(statement):
                deciding |= guards | _names(statement)
    sides = None if has_other_exit else _sides_of(loop.test)
    ways_out = tuple(filter(None, map(_sides_of, _ending_tests(loop))))
    methods = {node.attr for node in ast.walk(loop) if isinstance(node, ast.Attribute)}
    can_turn_back = bool(methods & _SHRINKING_METHODS) and "len" in _names(loop.test)
    end = loop.end_lineno or 0
    return OpenLoop(loop.lineno, end, sorted(deciding), sides, ways_out, can_turn_back)


def _ending_tests(loop: ast.While) -> Iterator[ast.expr]:
    """Yield the tests that can each end a loop alone: its own, and those of an `if` that leaves."""
    is_and = isinstance(loop.test, ast.BoolOp) and isinstance(loop.test.op, ast.And)
    yield from loop.test.values if isinstance(loop.test, ast.BoolOp) and is_and else [loop.test]
    for node in ast.walk(loop):
        match node:
            case ast.If(ast.Compare(left, [_], [right]) as test, [*_, ast.Break() | ast.Return()]):
                yield ast.copy_location(ast.Compare(left, [ast.Lt()], [right]), test)


def _statements_with_guards(
    block: list[ast.stmt], guards: set[str]
) -> Iterator[tuple[ast.stmt, set[str]]]:
    """Yield each simple statement in a block, with the names that decide whether it runs."""
    for statement in block:
        if isinstance(statement, ast.If | ast.While):
            inner = guards | _names(statement.test)
            yield from _statements_with_guards(statement.body + statement.orelse, inner)
        elif isinstance(statement, ast.For):
            inner = guards | _names(statement.iter)
            yield from _statements_with_guards(statement.body + statement.orelse, inner)
        elif hasattr(statement, "body") or isinstance(statement, ast.Match):
            # In a try, any line can decide which of the others run.
            yield statement, guards | _names(statement)
        else:
            yield statement, guards


def _changed_by(statement: ast.stmt) -> set[str]:
    """Name the variables that a statement sets, or may change in place."""
    changed = set()
    for node in ast.walk(statement):
        match node:
            case ast.Name(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
                changed |= _names(node)
            case ast.Attribute(ctx=ast.Store()):
                changed |= _names(node)
            case ast.Attribute(attr=method) if method in _CHANGING_METHODS:
                changed |= _names(node)
            case ast.Expr(ast.Call(ast.Attribute(owner))):
                changed |= _names(owner)
            case ast.Expr(ast.Call(ast.Name(function))) if function != "print":
                changed |= _names(node)
    return changed


def _names(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def _sides_of(test: ast.expr) -> CodeType | None:
    """Compile the two sides of a test such as `i < len(s)`, if working them out has no effect."""
    match test:
        case ast.Compare(left, [operator], [right]) if isinstance(operator, _ORDERINGS):
            sides = [left, right]
        case ast.Name():
            sides = [test, ast.copy_location(ast.Constant(0), test)]
        case _:
            return None
    for side in sides:
        for node in ast.walk(side):
            is_measure = isinstance(node, ast.Call) and getattr(node.func, "id", "") in (
                "len",
                "abs",
            )
            is_own_field = isinstance(node, ast.Attribute) and ast.unparse(node.value) == "self"
            if not (is_measure or is_own_field or isinstance(node, _ARITHMETIC)):
                return None
    pair = ast.copy_location(ast.Tuple(sides, ast.Load()), test)
    return compile(ast.Expression(pair), f"<test in {FILENAME}>", "eval", dont_inherit=True)
