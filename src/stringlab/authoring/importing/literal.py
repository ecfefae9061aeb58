"""Recognize a test that is nothing but literal calls with literal answers.

Such a test can become ordinary cases with no change of verdict. Anything in doubt is not one.
"""

import ast
import sys
import unittest

from ..._support.plain import NotPlainError, copied
from .finding import TEST_PACKAGES
from .plan import LiteralCalls
from .python_file import (
    Function,
    Import,
    imported_modules,
    is_literal,
    is_main_guard,
    is_progress_print,
    is_text,
    names_bound,
)
from .suite_file import SuiteFile

_LABELS = {"weight", "number", "tags", "visibility", "pytest.mark.task"}
"""Decorators that do not change how a test runs."""
_HOOKS = ("setup", "teardown", "pytest", "load_tests", "__")
_HARMLESS_SETTINGS = {"maxDiff", "longMessage"}
_LONGEST_CALL = 400
"""A longer call is easier to read in its test than in assignment.py."""


def literal_calls(suite: SuiteFile, test: str) -> LiteralCalls | None:
    """Return a test's calls and answers, or None if there is any more to it than those."""
    function = suite.function_of(test)
    owner = suite.class_of(test)
    if not isinstance(function, ast.FunctionDef) or not _is_plain_file(suite):
        return None
    if owner and not _is_plain_class(owner):
        return None
    if ast.unparse(function.args) != ("self" if owner else "") or not _has_only_labels(function):
        return None

    found = None
    for statement in function.body:
        if is_text(statement) or is_progress_print(statement):
            continue
        one = _literal_assertion(suite, statement)
        if one is None:
            return None
        if found is None:
            found = one
        elif (one.function, one.by_identity) == (found.function, found.by_identity):
            found.calls.extend(one.calls)
            found.answers.extend(one.answers)
        else:
            return None
    return found


def _literal_assertion(suite: SuiteFile, statement: ast.stmt) -> LiteralCalls | None:
    """Read `assert f(1) == 2`, `self.assertEqual(f(1), 2)` and their forms with `is`."""
    match statement:
        case ast.Assert(ast.Compare(call, [ast.Eq() | ast.Is() as sign], [answer])):
            by_identity = isinstance(sign, ast.Is)
        case ast.Expr(
            ast.Call(
                ast.Attribute(ast.Name("self"), "assertEqual" | "assertIs" as method),
                [call, answer, *message],
                keywords,
            )
        ) if all(map(is_literal, [*message, *(keyword.value for keyword in keywords)])):
            by_identity = method == "assertIs"
        case _:
            return None
    if is_literal(call):
        call, answer = answer, call
    if not isinstance(call, ast.Call) or len(ast.unparse(call)) > _LONGEST_CALL:
        return None
    function = suite.solution_name(call.func)
    if function is None or not _is_only_imported(suite, call.func):
        return None
    try:
        arguments = tuple(map(ast.literal_eval, call.args))
        named = {keyword.arg or "": ast.literal_eval(keyword.value) for keyword in call.keywords}
        value = ast.literal_eval(answer)
        copied([arguments, named, value])
        ast.literal_eval(repr([arguments, named]))  # 1e999 would be written as `inf`.
    except (ValueError, TypeError, NotPlainError):
        return None
    if "" in named or (by_identity and not isinstance(value, bool | None)):
        return None
    return LiteralCalls(function, [(arguments, named)], [value], by_identity)


def _is_only_imported(suite: SuiteFile, function: ast.expr) -> bool:
    """Return whether nothing but the import from the learner's file can have set a name."""
    name = ast.unparse(function).partition(".")[0]
    setters = [*suite.file.binders.get(name, []), *suite.file.binders.get("*", [])]
    return bool(setters) and all(suite.module in imported_modules(node) for node in setters)


def _is_plain_file(suite: SuiteFile) -> bool:
    """Return whether a test file's top level leaves its tests to run as they read."""
    known = {*sys.stdlib_module_names, *TEST_PACKAGES, suite.module}
    for statement in suite.file.tree.body:
        if isinstance(statement, Import):
            modules = imported_modules(statement)
            is_plain = bool(modules) and all(name.partition(".")[0] in known for name in modules)
        elif any(name.lower().startswith(_HOOKS) for name in names_bound(statement)):
            is_plain = False
        elif isinstance(statement, Function):
            is_plain = not any("autouse" in ast.unparse(node) for node in statement.decorator_list)
        elif isinstance(statement, ast.Assign):
            is_named = all(isinstance(target, ast.Name) for target in statement.targets)
            is_plain = is_named and is_literal(statement.value)
        else:
            is_idle = is_text(statement) or is_main_guard(statement)
            is_plain = is_idle or isinstance(statement, ast.ClassDef)
        if not is_plain:
            return False
    return True


def _is_plain_class(owner: ast.ClassDef) -> bool:
    """Return whether a class of tests has no set-up, and overrides nothing."""
    bases = {ast.unparse(base) for base in owner.bases}
    if owner.decorator_list or owner.keywords or bases - {"unittest.TestCase", "TestCase"}:
        return False
    for statement in owner.body:
        for name in set(names_bound(statement)) - _HARMLESS_SETTINGS:
            if hasattr(unittest.TestCase, name) or name.lower().startswith(_HOOKS):
                return False
        if isinstance(statement, Function) and "autouse" in ast.unparse(statement):
            return False
    return True


def _has_only_labels(function: ast.FunctionDef) -> bool:
    for decorator in function.decorator_list:
        if not isinstance(decorator, ast.Call) or ast.unparse(decorator.func) not in _LABELS:
            return False
    return True
