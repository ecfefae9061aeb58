"""Make a test's bare `assert` say what it compared."""

import ast
import builtins
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from typing import Any

from .comparisons import failed_assertion, is_expected_left

_FAILED_ASSERTION = "<failed assertion>"
"""The builtin through which rewritten code reaches `failed_assertion`. No source can spell it."""
_LEFT = "<left>"
_RIGHT = "<right>"
_NEARNESS_HELPER = re.compile(r"(?i)almost_?equals?|is_?close")


@contextmanager
def asserts_rewritten(*test_paths: str) -> Iterator[None]:
    """Rewrite the asserts of these files, and of any conftest.py, as they are imported."""
    compile_source = SourceFileLoader.source_to_code

    def rewriting(loader: Any, data: Any, path: Any, *args: Any, **options: Any) -> Any:
        is_of_tests = path in test_paths or str(path).endswith("conftest.py")
        if is_of_tests and re.search(rb"\bassert[ (]", data):
            data = _AssertRewriter().visit(ast.parse(data, path))
        return compile_source(loader, data, path, *args, **options)

    vars(builtins)[_FAILED_ASSERTION] = failed_assertion
    SourceFileLoader.source_to_code = rewriting  # type: ignore[method-assign, assignment]
    try:
        yield
    finally:
        SourceFileLoader.source_to_code = compile_source  # type: ignore[method-assign]


class _AssertRewriter(ast.NodeTransformer):
    """Turns `assert a == b` into an `if` that keeps both sides, evaluating each just once."""

    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        """Return the statements that replace one assert."""
        conditions = [node.test]
        if isinstance(node.test, ast.BoolOp) and isinstance(node.test.op, ast.And):
            conditions = node.test.values
        statements: list[ast.stmt] = [_check(condition, node.msg) for condition in conditions]
        # The operands are let go, as a test may watch for an object's end.
        kept: list[ast.expr] = [ast.Name(name, ast.Store()) for name in (_LEFT, _RIGHT)]
        statements.append(ast.Assign(kept, ast.Constant(None)))
        return [ast.fix_missing_locations(ast.copy_location(new, node)) for new in statements]


def _check(condition: ast.expr, message: ast.expr | None) -> ast.If:
    """Make the statement that raises if a condition is false."""
    right: ast.expr = ast.Name(_RIGHT, ast.Load())
    is_left = False
    match condition:
        case ast.Compare(first, [comparer], [second]):
            operator = type(comparer).__name__
            is_left = is_expected_left(first, second)
            condition = ast.Compare(_kept(_LEFT, first), [comparer], [_kept(_RIGHT, second)])
        case ast.Call(function, [first, second], keywords) if _compares_nearness(condition):
            operator = "Near"
            is_left = is_expected_left(first, second)
            condition = ast.Call(function, [_kept(_LEFT, first), _kept(_RIGHT, second)], keywords)
        case ast.UnaryOp(ast.Not(), operand):
            operator = "False"
            right = ast.Constant(None)
            condition = ast.UnaryOp(ast.Not(), _kept(_LEFT, operand))
        case _:
            operator = "True"
            right = ast.Constant(None)
            condition = _kept(_LEFT, condition)
    fields = [
        ast.Constant(operator),
        ast.Name(_LEFT, ast.Load()),
        right,
        message or ast.Constant(None),
        ast.Constant(is_left),
    ]
    error = ast.Call(ast.Name(_FAILED_ASSERTION, ast.Load()), fields, [])
    return ast.If(ast.UnaryOp(ast.Not(), condition), [ast.Raise(error, None)], [])


def _kept(name: str, operand: ast.expr) -> ast.expr:
    return ast.NamedExpr(ast.Name(name, ast.Store()), operand)


def _compares_nearness(call: ast.Call) -> bool:
    """Tell whether a call is one such as `almostEqual(a, b)` or `math.isclose(a, b)`."""
    name = ast.unparse(call.func).rpartition(".")[2]
    is_starred = any(isinstance(argument, ast.Starred) for argument in call.args)
    return bool(_NEARNESS_HELPER.fullmatch(name)) and not is_starred
