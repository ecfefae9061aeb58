"""Show the values that a test compared, at a cost that does not grow with their size."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from types import FunctionType
from typing import Any

from ...._support.plain import shown
from ..lines import OFFSETS

LONGEST_TEXT = 1000
_DEEPEST_NESTING = 30
_MOST_SORTED_ITEMS = 1000
_BRACKETS: dict[type, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    set: ("{", "}"),
    frozenset: ("frozenset({", "})"),
    dict: ("{", "}"),
    deque: ("deque([", "])"),
}


def shortened(text: str, limit: int = LONGEST_TEXT) -> str:
    """Cut a text to a limit, marking the cut."""
    return text if len(text) <= limit else text[: limit - 3] + "..."


def described(value: object, limit: int = LONGEST_TEXT) -> str:
    """Show a value much as repr would, within a limit, and the same on every run."""
    text = ""
    for piece in _pieces(value, 0):
        text += piece
        if len(text) > limit:
            break
    return shortened(text, limit)


def as_text(value: object) -> str:
    """Show a message or an exception as str would, within the limit."""
    if isinstance(value, BaseException) and type(value).__str__ is BaseException.__str__:
        if not value.args:
            return ""
        value = value.args[0] if len(value.args) == 1 else value.args
    if not isinstance(value, str | BaseException):
        return described(value)
    try:
        return shortened(str(value))
    except Exception:  # The learner's own __str__ has failed.
        return ""


def _pieces(value: Any, depth: int) -> Iterator[str]:
    kind = type(value)
    container = next((base for base in _BRACKETS if issubclass(kind, base)), None)
    if depth > _DEEPEST_NESTING:
        yield "..."
    elif _has_usable_repr(kind):
        yield _own_repr(value)
    elif isinstance(value, type | FunctionType):
        yield value.__name__
    elif isinstance(value, bytes):
        yield repr(value[:LONGEST_TEXT])
    elif isinstance(value, BaseException):
        yield f"{kind.__name__}("
        yield from _items(value.args, depth)
        yield ")"
    elif hasattr(kind, "__dataclass_fields__"):
        yield f"{kind.__name__}("
        for index, name in enumerate(kind.__dataclass_fields__):
            yield f", {name}=" if index else f"{name}="
            yield from _pieces(getattr(value, name, None), depth + 1)
        yield ")"
    elif container:
        yield from _container_pieces(value, container, depth)
    else:
        yield shown(value, LONGEST_TEXT + 1)


def _container_pieces(value: Any, container: Any, depth: int) -> Iterator[str]:
    size = container.__len__(value)
    items = container.__iter__(value)  # A subclass's own methods might do anything.
    if container in (set, frozenset):
        if not size:
            yield f"{container.__name__}()"
            return
        if size <= _MOST_SORTED_ITEMS:
            items = sorted(items, key=_order_in_set)
    opening, closing = _BRACKETS[container]
    yield opening
    if container is dict:
        for index, (key, item) in enumerate(dict.items(value)):
            yield ", " if index else ""
            yield from _pieces(key, depth + 1)
            yield ": "
            yield from _pieces(item, depth + 1)
    else:
        yield from _items(items, depth)
    yield ",)" if container is tuple and size == 1 else closing


def _order_in_set(item: object) -> tuple[int, Any]:
    return (0, item) if type(item) is int else (1, shown(item, 80))


def _items(items: Iterable[object], depth: int) -> Iterator[str]:
    for index, item in enumerate(items):
        yield ", " if index else ""
        yield from _pieces(item, depth + 1)


def _has_usable_repr(kind: type) -> bool:
    """Tell whether a class's repr is the learner's, and so is metered, or is likely to be short."""
    write: object = kind.__repr__
    code = getattr(write, "__code__", None)
    if code and OFFSETS[code.co_filename] is not None:
        return True
    is_shown_in_pieces = issubclass(kind, (*_BRACKETS, BaseException, type))
    is_plain = kind.__module__ == "builtins" or write is object.__repr__
    return not (is_shown_in_pieces or is_plain or hasattr(kind, "__dataclass_fields__"))


def _own_repr(value: object) -> str:
    try:
        return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value)[: LONGEST_TEXT + 1])
    except Exception:
        return f"<{type(value).__name__} object>"
