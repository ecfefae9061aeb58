"""Write the empty functions and classes of a starter file. None gives away an answer."""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable, Collection
from typing import Any

from .._support.case import kind_of
from .cases import Cases
from .layout import WIDTH
from .methods import is_public, methods_of
from .model import WholeFile, namespace_of
from .problem import PLACEHOLDER, Problem
from .signatures import UNWRITABLE, defaults_of, parameter_list

_INDENT = "    "
_EMPTY_INIT = f"{_INDENT}def __init__(self):\n{_INDENT * 2}pass"


def comment(text: str, indent: str = "") -> str:
    """Return the text as a comment, in lines that fit."""
    prefix = indent + "# "
    return textwrap.fill(text, WIDTH, initial_indent=prefix, subsequent_indent=prefix)


def names_in_cases(cases: Cases) -> set[str]:
    """Return every word of a problem's scripts, tests and doctests. Any may be a name they use."""
    texts = set(cases.test_sources.values())
    for case in cases.calls:
        if kind_of(case) == "script":
            texts.update(case["steps"])
        elif kind_of(case) == "doctest":
            texts.add(case["text"])
    return set(re.findall(r"\w+", "\n".join(texts)))


def stubs_of(problem: Problem, cases: Cases, taken: Collection[str]) -> dict[str, str]:
    """Return, by name, the stubs of a problem and of all else that its scripts need.

    Of the latter, those whose names are `taken` are left out.
    """
    stubs = {}
    if isinstance(problem.model, WholeFile):
        wanted = names_in_cases(cases).difference(taken)
        for node in ast.parse(problem.model.text).body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in wanted:
                stubs[node.name] = _stub_of_source(node)
    elif cases.kinds != {"program"}:
        for name, value in _companions(problem, cases, taken).items():
            stubs[name] = _stub(name, value, value.__doc__ or "")
        stubs[problem.name] = _stub(problem.name, problem.model, problem.statement)
    if "program" in cases.kinds:
        lines = ["def main():", *_summary(problem.statement, _INDENT), f"{_INDENT}pass"]
        stubs["main"] = "\n".join(lines)
    return stubs


def functions_of(model: Callable[..., object]) -> list[Callable[..., object]]:
    """List the functions whose parameters a model's stub shows: itself, or its methods."""
    if inspect.isclass(model):
        return [function for _, _, function in methods_of(model)]
    return [] if isinstance(model, WholeFile) else [model]


def _companions(problem: Problem, cases: Cases, taken: Collection[str]) -> dict[str, Any]:
    """Find the author's other functions and classes that a problem's scripts name."""
    steps = {step for case in cases.calls if kind_of(case) == "script" for step in case["steps"]}
    read: set[str] = set()
    bound = set(taken)
    for node in ast.walk(ast.parse("\n".join(steps))):
        if isinstance(node, ast.Name):
            (read if isinstance(node.ctx, ast.Load) else bound).add(node.id)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            bound.add(node.name)
    companions = {}
    for name, value in namespace_of(problem.model).items():
        is_definition = inspect.isfunction(value) or inspect.isclass(value)
        if name in read - bound and is_definition and value.__module__ == problem.model.__module__:
            companions[name] = value
    return companions


def _stub(name: str, model: Callable[..., object], statement: str) -> str:
    if not inspect.isclass(model):
        return _function_stub(name, model, statement, f"return {PLACEHOLDER}")
    methods = []
    for decorator, method_name, function in methods_of(model):
        stub = _function_stub(method_name, function, function.__doc__ or "", "pass", _INDENT)
        methods.append(f"{_INDENT}@{decorator}\n{stub}" if decorator else stub)
    return _class_stub(name, statement, methods)


def _class_stub(name: str, statement: str, methods: list[str]) -> str:
    # A class with no method at all might be an answer, and so would count as an attempt.
    body = "\n\n".join([*_summary(statement, _INDENT), *(methods or [_EMPTY_INIT])])
    return f"class {name}:\n{body}"


def _function_stub(
    name: str, function: Callable[..., object], statement: str, body: str, indent: str = ""
) -> str:
    inner = indent + _INDENT
    lines = [f"{indent}def {name}{parameter_list(function)}:", *_summary(statement, inner)]
    for parameter, default in defaults_of(function).items():
        if default == UNWRITABLE:
            lines.append(comment(f"Replace the ... with a default for {parameter}.", inner))
    return "\n".join([*lines, inner + body])


def _summary(statement: str, indent: str) -> list[str]:
    """Return a list of the statement's first paragraph as a comment, or an empty list."""
    first_paragraph = statement.partition("\n\n")[0]
    summary = " ".join(first_paragraph.replace("`", "").split())
    return [comment(summary, indent)] if summary else []


def _stub_of_source(node: ast.FunctionDef | ast.ClassDef, indent: str = "") -> str:
    """Return the stub of a definition in a whole file, which is read and not run."""
    statement = ast.get_docstring(node) or ""
    if isinstance(node, ast.ClassDef):
        methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
        stubs = [_stub_of_source(each, _INDENT) for each in methods if is_public(each.name)]
        return _class_stub(node.name, statement, stubs)
    parameters = node.args
    for parameter in ast.walk(parameters):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    for defaults in parameters.defaults, parameters.kw_defaults:
        for index, default in enumerate(defaults):
            if default and not isinstance(default, ast.Constant):
                defaults[index] = ast.Constant(...)
    lines = []
    for decorator in map(ast.unparse, node.decorator_list):
        if decorator.rpartition(".")[2] in ("property", "setter", "staticmethod", "classmethod"):
            lines.append(f"{indent}@{decorator}")
    lines.append(f"{indent}def {node.name}({ast.unparse(parameters)}):")
    return "\n".join([*lines, *_summary(statement, indent + _INDENT), f"{indent}{_INDENT}pass"])
