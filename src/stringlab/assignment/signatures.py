"""Write a model's parameters as Python that works in a learner's file."""

import ast
import builtins
import inspect
import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

from ..core.values import NotPlainError, copied, literal
from ..source.stubs import is_public


class Default(NamedTuple):
    """A parameter's default, as code."""

    code: str
    module: str = ""
    """The module that the code needs to have imported, if any."""

    def __repr__(self) -> str:
        return self.code  # This is how inspect.Signature writes a default.


UNWRITABLE = Default("...")
"""Stands for a default that needs the author's own code."""


def parameter_list(model: Callable[..., object]) -> str:
    """Return a model's parameters without annotations, as in '(values, key=abs)'."""
    defaults = defaults_of(model)
    parameters = []
    for name, parameter in inspect.signature(model).parameters.items():
        default = defaults.get(name, parameter.empty)
        parameters.append(parameter.replace(annotation=parameter.empty, default=default))
    return str(inspect.Signature(parameters))


def defaults_of(model: Callable[..., object]) -> dict[str, Default]:
    """Return the default of each parameter that has one."""
    defaults = {}
    for name, parameter in inspect.signature(model).parameters.items():
        if parameter.default is not parameter.empty:
            value = parameter.default
            written = _as_literal(value) or _by_name(value) or _as_written(model, name)
            defaults[name] = written or UNWRITABLE
    return defaults


def _as_literal(value: object) -> Default | None:
    try:
        return Default(literal(copied(value)))
    except (NotPlainError, RecursionError):
        return None


def _by_name(value: Any) -> Default | None:
    """Name a function or class of the standard library, such as abs, str.lower or math.sqrt."""
    name = getattr(value, "__qualname__", "")
    # What is written in C may give its module as _operator, say, for operator.
    module = (getattr(value, "__module__", None) or "builtins").lstrip("_")
    with suppress(AttributeError, KeyError):
        if module in sys.stdlib_module_names and attrgetter(name)(sys.modules[module]) is value:
            return Default(name) if module == "builtins" else Default(f"{module}.{name}", module)
    return None


def _as_written(model: Callable[..., object], parameter: str) -> Default | None:
    """Copy a default from the model's source, if it needs only builtins, as most lambdas do."""
    function = inspect.unwrap(model)
    expression = _default_expressions(function).get(parameter)
    if expression is None:
        return None
    nodes = list(ast.walk(expression))
    known = set(vars(builtins)) - set(function.__globals__)
    known.update(node.arg for node in nodes if isinstance(node, ast.arg))
    if all(node.id in known for node in nodes if isinstance(node, ast.Name)):
        return Default(ast.unparse(expression))
    return None


def _default_expressions(function: Any) -> dict[str, ast.expr | None]:
    """Find the defaults in a function's `def`, by their parameters' names."""
    code = function.__code__
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    for node in ast.walk(ast.parse(text)):
        if not (isinstance(node, ast.FunctionDef) and node.name == code.co_name):
            continue
        first_line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
        if first_line == code.co_firstlineno:
            arguments = node.args
            positional = [*arguments.posonlyargs, *arguments.args]
            with_default = positional[len(positional) - len(arguments.defaults) :]
            names = [argument.arg for argument in (*with_default, *arguments.kwonlyargs)]
            return dict(zip(names, [*arguments.defaults, *arguments.kw_defaults], strict=True))
    return {}


# Find the methods of a model class that a learner must write, and what each should do.


def statement_of_class(model: type) -> str:
    """Return a class's docstring, and then the first paragraph of each of its methods'."""
    items = []
    for decorator, name, function in methods_of(model):
        summary = " ".join(inspect.cleandoc(function.__doc__ or "").partition("\n\n")[0].split())
        if summary and not summary.startswith(">>>"):
            heading = name if decorator == "property" else f"{name}{parameter_list(function)}"
            items.append(f"- `{heading}`: {summary}")
    blocks = [inspect.cleandoc(model.__doc__ or "")]
    if items:
        blocks += ["It has these methods:", "\n".join(items)]
    return "\n\n".join(blocks).strip()


def methods_of(model: type) -> Iterator[tuple[str, str, Callable[..., object]]]:
    """Yield the decorator, name and function of each public or special method of the author's."""
    members: dict[str, Any] = {}
    for owner in reversed(model.__mro__):
        members.update(vars(owner))
    for name, member in members.items():
        forms: list[tuple[str, Any]] = [("", member)]
        if isinstance(member, property):
            forms = [("property", member.fget), (f"{name}.setter", member.fset)]
        elif isinstance(member, cached_property):
            forms = [("property", member.func)]
        elif isinstance(member, staticmethod | classmethod):
            forms = [(type(member).__name__, member.__func__)]
        for decorator, wrapped in forms:
            function = inspect.unwrap(wrapped)
            is_own = inspect.isfunction(function) and function.__module__ == model.__module__
            if is_own and is_public(name) and not name.startswith("__annotate"):
                yield decorator, name, function
