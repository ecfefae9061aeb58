"""Read calls and scripts out of existing tests, as a start for drawing new cases."""

import ast
import copy
import doctest
import re
from collections.abc import Iterator
from contextlib import suppress

from .._support.case import Case, kind_of
from .._support.plain import NotPlainError, copied
from ..assignment import Call
from ..assignment.cases import Cases


def cases_in_tests(cases: Cases, function: str, module: str) -> list[Case]:
    """Return the literal calls of a function in a problem's tests and doctests.

    Where there are none, as for a class, each test that names it gives a script of its simple
    statements. `module` is the name under which tests import the learner's file.
    """
    bodies = [[_Unqualified(module).visit(each) for each in body] for body in _test_bodies(cases)]
    calls = [call for body in bodies for call in _literal_calls(body, function)]
    if calls and not any(_is_used_as_object(body, function) for body in bodies):
        return calls
    scripts = []
    for body in bodies:
        steps = [ast.unparse(step) for statement in body for step in _steps(statement)]
        if re.search(rf"\b{function}\b", "\n".join(steps)):
            scripts.append({"kind": "script", "steps": steps})
    return [*calls, *scripts]


class _Unqualified(ast.NodeTransformer):
    """Turns `leap.f` into `f`, and `self.stack` into `stack`, as a script would have them."""

    def __init__(self, module: str) -> None:
        self._owners = module, "self"

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        """Drop the owner's name, if it is one of the two."""
        if isinstance(node.value, ast.Name) and node.value.id in self._owners:
            return ast.copy_location(ast.Name(node.attr, node.ctx), node)
        return self.generic_visit(node)


def _test_bodies(cases: Cases) -> Iterator[list[ast.stmt]]:
    """Yield the statements of each doctest, and of each function in the files of the tests."""
    for case in cases.calls:
        if kind_of(case) == "doctest":
            with suppress(SyntaxError, ValueError):
                examples = doctest.DocTestParser().get_examples(case["text"])
                yield ast.parse("".join(example.source for example in examples)).body
    for file, text in cases.test_sources.items():
        for owner in ast.walk(ast.parse(text if file.endswith(".py") else "")):
            if not isinstance(owner, ast.Module | ast.ClassDef):
                continue
            functions = [each for each in owner.body if isinstance(each, ast.FunctionDef)]
            set_up = [line for each in functions if each.name == "setUp" for line in each.body]
            for function in functions:
                for body in _bodies_with_values(function):
                    yield [*set_up, *body]
            if isinstance(owner, ast.Module):
                yield [each for each in owner.body if isinstance(each, ast.Assert)]


def _bodies_with_values(function: ast.FunctionDef) -> Iterator[list[ast.stmt]]:
    """Yield a test's body once for each row of its `parametrize`, or else as it is."""
    for decorator in function.decorator_list:
        match decorator:
            case ast.Call(
                ast.Attribute(attr="parametrize") | ast.Name("parametrize"),
                [names, ast.List(rows) | ast.Tuple(rows)],
            ):
                words = re.findall(r"\w+", ast.unparse(names))
                for row in rows:
                    values = getattr(row, "elts", []) if len(words) > 1 else [row]
                    filling = _Filled(dict(zip(words, values, strict=False)))
                    yield [filling.visit(each) for each in copy.deepcopy(function.body)]
                return
    yield function.body


class _Filled(ast.NodeTransformer):
    """Puts values in the place of a test's parameters."""

    def __init__(self, values: dict[str, ast.expr]) -> None:
        self._values = values

    def visit_Name(self, node: ast.Name) -> ast.AST:
        """Return the value of a parameter that is read."""
        return self._values.get(node.id, node) if isinstance(node.ctx, ast.Load) else node


def _literal_calls(body: list[ast.stmt], function: str) -> Iterator[Case]:
    for node in ast.walk(ast.Module(body, [])):
        if isinstance(node, ast.Call) and _is_call_of(node, function):
            if any(each.arg is None for each in node.keywords):  # As in f(**options).
                continue
            with suppress(ValueError, TypeError, NotPlainError):
                args = [ast.literal_eval(arg) for arg in node.args]
                kwargs = {each.arg or "": ast.literal_eval(each.value) for each in node.keywords}
                yield copied(Call(*args, **kwargs).case)


def _is_call_of(node: ast.AST, function: str) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == function


def _is_used_as_object(body: list[ast.stmt], function: str) -> bool:
    """Tell whether a test keeps what the function returns, or goes on to call a method of it."""
    for node in ast.walk(ast.Module(body, [])):
        if isinstance(node, ast.Assign | ast.Attribute) and _is_call_of(node.value, function):
            return True
    return False


def _steps(statement: ast.stmt) -> list[ast.AST]:
    """Return what a test's statement does, without its assertion."""
    match statement:
        case ast.Assert(ast.Compare(left, _, others)):
            checked = [left, *others]
        case ast.Assert(ast.UnaryOp(ast.Not(), test) | test):
            checked = [test]
        case ast.Expr(ast.Call(ast.Name(name), args)) if name.startswith("assert"):
            checked = [] if name.startswith("assertRaises") else args[:2]
        case ast.Expr(value):
            checked = [value]
        case ast.Assign() | ast.AugAssign():
            return [statement]
        case _:
            return []
    return [each for each in checked if any(type(node) is ast.Name for node in ast.walk(each))]
