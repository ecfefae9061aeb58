"""Find the methods of a model class that a learner must write, and what each should do."""

import inspect
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from .signatures import parameter_list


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


def is_public(name: str) -> bool:
    """Tell whether a method's name is public, or that of a special method."""
    return not name.startswith("_") or name.endswith("__")
