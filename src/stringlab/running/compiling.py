"""Compile a learner's code, with the step meter built into its loops and functions."""

import __future__

import ast
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import NamedTuple

from .protocol import COMPRESS, FILENAME, NEXT, STEPS_LEFT, Span, SpanKind


class Statement(NamedTuple):
    """One top-level statement. They run one at a time, so that a bad one loses only itself."""

    node: ast.stmt
    code: CodeType


def compile_code(source: str | ast.Module, flags: int) -> CodeType:
    """Compile a piece of a learner's file, given the file's `future_flags`."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They would land in the middle of our own output.
        code: CodeType = compile(source, FILENAME, "exec", flags, dont_inherit=True, optimize=0)
    return code


def future_flags(statements: Iterable[ast.stmt]) -> int:
    """Return what a file's `from __future__` lines ask of the compiler."""
    for node in statements:
        match node:
            # Every other feature is always on.
            case ast.ImportFrom("__future__", names) if "annotations" in (n.name for n in names):
                return __future__.annotations.compiler_flag
    return 0


def compile_file(tree: ast.Module, offset: int = 0) -> tuple[CodeType, list[Statement]]:
    """Compile a file as `compile_whole` does, and also each of its top-level statements alone.

    The statements, and the tree itself, are moved down by `offset`: the file's place in a listing.
    """
    flags = future_flags(tree.body)
    with _metered(tree):
        whole = compile_code(tree, flags=0)
        if offset:
            ast.increment_lineno(tree, offset)
        return whole, [
            Statement(node, compile_code(ast.Module([node], []), flags))
            for node in _top_level_nodes(tree)
        ]


def compile_whole(tree: ast.Module) -> CodeType:
    """Compile all of a file as one, so that running it as a program counts steps.

    Some errors show only here, such as a `from __future__` that is not at the top.
    """
    with _metered(tree):
        return compile_code(tree, flags=0)


def _top_level_nodes(tree: ast.Module) -> Iterator[ast.stmt]:
    for node in tree.body:
        if isinstance(node, ast.Import):
            # One missing module must not take the others of its line with it.
            for alias in node.names:
                yield ast.copy_location(ast.Import([alias]), node)
        elif node is tree.body[0] or ast.get_docstring(ast.Module([node], []), False) is None:
            yield node  # Compiled alone, any other string would become the file's docstring.


class _Change(NamedTuple):
    """A field of a syntax node, and what it must be while the node is compiled."""

    node: ast.AST
    field: str
    value: object


@contextmanager
def _metered(tree: ast.Module) -> Iterator[None]:
    """Build the meter into a tree, for the length of a `with`."""
    # The analysis reads this same tree. Changing it and changing it back is quicker than a copy.
    changes = list(_meter_changes(tree))
    originals = [_Change(node, field, getattr(node, field)) for node, field, _ in changes]
    try:
        for node, field, value in changes:
            setattr(node, field, value)
        yield
    finally:
        for node, field, value in originals:
            setattr(node, field, value)


def _meter_changes(tree: ast.Module) -> Iterator[_Change]:
    """Make each round of a loop, and each call of a function, take one item of the steps left.

    `for x in items` becomes `for x in compress(items, steps_left)`, `while test` becomes
    `while next(steps_left) and test`, and a function starts with `next(steps_left)`.
    """
    for node in ast.walk(tree):
        if type(node) is ast.For:
            yield _Change(node, "iter", _meter_call(COMPRESS, node, node.iter))
        elif type(node) is ast.comprehension and not node.is_async:
            yield _Change(node, "iter", _meter_call(COMPRESS, node.iter, node.iter))
        elif type(node) is ast.While:
            test = ast.BoolOp(ast.And(), [_meter_call(NEXT, node), node.test], **_start_of(node))
            yield _Change(node, "test", test)
        elif type(node) is ast.FunctionDef:
            yield _Change(node, "body", _body_with_step(node))


def _body_with_step(function: ast.FunctionDef) -> list[ast.stmt]:
    # A docstring must stay first.
    start = 0 if ast.get_docstring(function, clean=False) is None else 1
    # The step borrows the line of the statement after it, so a trace shows no extra line.
    neighbour = function.body[min(start, len(function.body) - 1)]
    step = ast.Expr(_meter_call(NEXT, neighbour), **_start_of(neighbour))
    return [*function.body[:start], step, *function.body[start:]]


def _meter_call(name: str, at: ast.stmt | ast.expr, *arguments: ast.expr) -> ast.Call:
    position = _start_of(at)
    function = ast.Name(name, ast.Load(), **position)
    steps_left = ast.Name(STEPS_LEFT, ast.Load(), **position)
    return ast.Call(function, [*arguments, steps_left], [], **position)


def _start_of(node: ast.stmt | ast.expr) -> dict[str, int]:
    line, column = node.lineno, node.col_offset
    return {"lineno": line, "end_lineno": line, "col_offset": column, "end_col_offset": column}


# Find the lines that each statement takes up, so that a trace shows it as one step.

_KINDS: dict[type, SpanKind] = {
    ast.For: "loop",
    ast.While: "loop",
    ast.ExceptHandler: "except",
    ast.With: "with",
    ast.FunctionDef: "definition",
    ast.ClassDef: "definition",
    ast.Global: "definition",
    ast.Nonlocal: "definition",
    ast.Import: "definition",
    ast.ImportFrom: "definition",
}


def statement_spans(top_level: Iterable[ast.stmt]) -> list[Span]:
    """List a file's statements in order. Those that share a line count as one."""
    spans: list[Span] = []
    for span in sorted(_spans(top_level), key=lambda span: (span.first, -span.end, not span.kind)):
        if spans and span.first <= spans[-1].last:
            outer = spans.pop()
            kind = span.kind if outer.kind in ("", "definition") else outer.kind
            span = Span(outer.first, max(outer.last, span.last), max(outer.end, span.end), kind)
        spans.append(span)
    return spans


def _spans(top_level: Iterable[ast.stmt]) -> Iterator[Span]:
    for statement in top_level:
        for node in ast.walk(statement):
            if isinstance(node, ast.match_case):
                end = node.body[-1].end_lineno or 0
                yield Span(node.pattern.lineno, _end_of_header(node, node.pattern.lineno), end, "")
            elif isinstance(node, ast.stmt | ast.ExceptHandler):
                first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
                end = node.end_lineno or first
                has_block = hasattr(node, "body") or isinstance(node, ast.Match)
                last = _end_of_header(node, node.lineno) if has_block else end
                yield Span(first, last, end, _KINDS.get(type(node), ""))


def _end_of_header(node: ast.AST, first: int) -> int:
    """Return the last line of what comes before a compound statement's colon."""
    last = first
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.stmt | ast.ExceptHandler | ast.match_case):
            last = max([last, *(getattr(each, "end_lineno", 0) for each in ast.walk(child))])
    return last
