"""Compile a learner's statement so that each loop and each function draws on the meter's fuel."""

import __future__

import ast
from collections.abc import Iterator
from types import CodeType

from ..grading.analysis.outline import Part, is_string
from .inside.protocol import COMPRESS, FILENAME, FUEL, NEXT

# Annotations stay unevaluated, as a `from __future__` line above this one may have asked.
_FLAGS = __future__.annotations.compiler_flag


def compile_statement(node: ast.stmt) -> CodeType:
    code: CodeType = compile(ast.Module([node], []), FILENAME, "exec", _FLAGS, True, optimize=0)
    return code


def compile_metered(part: Part) -> CodeType:
    """The tree is changed only while it compiles, which is much quicker than copying it."""
    changes = [(node, field, getattr(node, field), new) for node, field, new in _changes(part)]
    try:
        for node, field, _, new in changes:
            setattr(node, field, new)
        return compile_statement(part.node)
    finally:
        for node, field, old, _ in changes:
            setattr(node, field, old)


def _changes(part: Part) -> Iterator[tuple[ast.AST, str, object]]:
    for loop in part.all(ast.For):
        yield loop, "iter", _call(COMPRESS, loop, loop.iter)
    for clause in part.all(ast.comprehension):
        if not clause.is_async:
            yield clause, "iter", _call(COMPRESS, clause.iter, clause.iter)
    for header in part.all(ast.While):
        test = ast.BoolOp(ast.And(), [_call(NEXT, header), header.test], **_start_of(header))
        yield header, "test", test
    for function in part.all(ast.FunctionDef):
        start = int(is_string(function.body[0]))
        first = function.body[min(start, len(function.body) - 1)]
        step = ast.Expr(_call(NEXT, first), **_start_of(first))
        yield function, "body", [*function.body[:start], step, *function.body[start:]]


def _call(name: str, at: ast.stmt | ast.expr, *arguments: ast.expr) -> ast.Call:
    place = _start_of(at)
    function, fuel = (ast.Name(each, ast.Load(), **place) for each in (name, FUEL))
    return ast.Call(function, [*arguments, fuel], [], **place)


def _start_of(node: ast.stmt | ast.expr) -> dict[str, int]:
    line, column = node.lineno, node.col_offset
    return {"lineno": line, "end_lineno": line, "col_offset": column, "end_col_offset": column}
