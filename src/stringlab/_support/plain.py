"""Plain data: None, bool, int, float, str, and lists, tuples, sets and dicts of them.

It travels as JSON, where all that JSON lacks is an object with one key, such as {"tuple": [1]}.
The learner's process loads this module too, so it imports next to nothing.
"""

from __future__ import annotations

from _json import encode_basestring_ascii

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

quoted = encode_basestring_ascii
_SCALARS = {type(None), bool, int, float, str}
_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", dict: "{}"}
_JSON_WORDS = {"None": "null", "True": "true", "False": "false", "nan": "NaN"}
_JSON_WORDS |= {"inf": "Infinity", "-inf": "-Infinity"}
LONGEST_DECIMAL_BITS = 14_000  # Python refuses to print or read a longer int in decimal.


class NotPlainError(Exception):
    """Its argument is the name of the type that is not plain."""


class TooLargeError(Exception):
    pass


def plain_type(value: object) -> type | None:
    """A Counter, a defaultdict or a named tuple counts as what it is built on."""
    kind = type(value)
    if kind in _SCALARS or kind in _BRACKETS:
        return kind
    if issubclass(kind, dict) and kind.__module__ == "collections":
        return dict
    return tuple if kind.__base__ is tuple and hasattr(kind, "_fields") else None


def copied(value: Any) -> Any:
    """A copy that shares nothing, with the original or within itself."""
    if type(value) in _SCALARS:
        return value
    kind = plain_type(value)
    if kind is None:
        raise NotPlainError(type(value).__name__)
    if kind is dict:
        return {copied(key): copied(item) for key, item in value.items()}
    return kind(map(copied, value))


def to_json(value: object, room: float = float("inf")) -> str:
    """Raises NotPlainError, or TooLargeError if it needs more than about `room` characters."""
    if type(value) is str and len(value) <= room:
        return quoted(value)
    pieces = []
    for piece in _json_pieces(value):
        pieces.append(piece)
        room -= len(piece)
        if room < 0:
            raise TooLargeError
    return "".join(pieces)


def _json_pieces(value: Any) -> Iterator[str]:
    kind = plain_type(value)
    if kind is None:
        raise NotPlainError(type(value).__name__)
    if kind is str:
        yield quoted(value)
    elif kind is int and value.bit_length() > LONGEST_DECIMAL_BITS:
        yield f'{{"int":"{value:x}"}}'
    elif kind in _SCALARS:
        yield _JSON_WORDS.get(text := repr(value), text)
    else:
        yield "[" if kind is list else f'{{"{kind.__name__}":['
        items = map(list, value.items()) if kind is dict else _in_order(value)
        for index, item in enumerate(items):
            yield "," if index else ""
            yield from _json_pieces(item)
        yield "]" if kind is list else "]}"


def untagged(tagged: dict[str, Any]) -> Any:
    """The object_hook that undoes `to_json`. Any other object stays as it is."""
    if len(tagged) == 1:
        [(tag, content)] = tagged.items()
        if tag == "int":
            return int(content, 16)
        for kind in tuple, set, dict:
            if tag == kind.__name__:
                return kind(content)
    return tagged


def shown(value: object, limit: int = 100_000) -> str:
    """Like repr, but bounded, the same on every run, and running none of a learner's code."""
    text = ""
    try:
        for piece in _shown_pieces(value, limit):
            text += piece
            if len(text) > limit:
                return text[: limit - 3] + "..."
    except RecursionError:
        return text[:limit] + "..."
    return text


def _shown_pieces(value: Any, limit: int) -> Iterator[str]:
    kind = plain_type(value)
    if kind is None:
        is_safe = type(value) in (range, complex, bytes)
        yield repr(value)[: limit + 1] if is_safe else f"<{type(value).__name__} object>"
    elif kind is int and value.bit_length() > LONGEST_DECIMAL_BITS:
        yield hex(value)
    elif kind in _SCALARS:
        yield repr(value[:limit] if kind is str else value)
    elif kind is set and not value:
        yield "set()"
    else:
        yield _BRACKETS[kind][0]
        for index, item in enumerate(_in_order(value)):
            yield ", " if index else ""
            yield from _shown_pieces(item, limit)
            if kind is dict:
                yield ": "
                yield from _shown_pieces(value[item], limit)
        yield ("," if kind is tuple and len(value) == 1 else "") + _BRACKETS[kind][1]


def _in_order(items: Any) -> Any:
    if type(items) is not set:
        return items
    return sorted(items, key=lambda item: (0, item) if type(item) is int else (1, shown(item)))


def shown_call(function: str, args: tuple[object, ...]) -> str:
    """A call, ready to paste."""
    return f"{function}({', '.join(map(shown, args))})"


def length(value: Any) -> int:
    """How many characters and items it holds, at any depth."""
    kind = type(value)
    if kind is dict:
        return length(list(value.values())) + sum(map(length, value))
    if kind in _BRACKETS:
        return len(value) + sum(map(length, value))
    return len(value) if kind is str else 0


def leaves(value: Any) -> Iterator[Any]:
    """The strings, numbers and the like that it holds, at any depth."""
    if type(value) in _BRACKETS:
        for item in value.items() if type(value) is dict else value:
            yield from leaves(item)
    else:
        yield value
