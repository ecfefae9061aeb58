"""Plain data: None, bool, int, float, str, and lists, tuples, sets and dicts of them.

Cases and answers are plain data, so they can be copied, shown and sent between processes without
running any of a learner's code. They travel as JSON, in which whatever JSON lacks is tagged: it
becomes an object with one key, such as {"tuple": [1]}.

The learner's process loads this module too, so it uses nothing else of this package.
"""

from _json import encode_basestring_ascii as _json_string
from collections.abc import Iterable, Iterator
from typing import Any

_SCALARS = {type(None), bool, int, float, str}
_BRACKETS: dict[type, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    set: ("{", "}"),
    dict: ("{", "}"),
}
_JSON_WORDS = {
    "None": "null",
    "True": "true",
    "False": "false",
    "nan": "NaN",
    "inf": "Infinity",
    "-inf": "-Infinity",
}
LONGEST_DECIMAL_BITS = 14_000  # Python refuses to print or read a longer int in decimal.


class NotPlainError(Exception):
    """A value is not plain data. The argument is the name of the type at fault."""


class TooLargeError(Exception):
    """A value needs more characters than it was allowed."""


def plain_type(value: object) -> type | None:
    """Return the plain type that a value counts as, or None if it is not plain.

    A Counter, a defaultdict or a named tuple counts as the type that it is built on.
    """
    value_type = type(value)
    if value_type in _SCALARS or value_type in _BRACKETS:
        return value_type
    if issubclass(value_type, dict) and value_type.__module__ == "collections":
        return dict
    if value_type.__base__ is tuple and hasattr(value_type, "_fields"):
        return tuple
    return None


def copied(value: Any) -> Any:
    """Return a copy that shares nothing, with the original or within itself."""
    if type(value) in _SCALARS:
        return value
    value_type = plain_type(value)
    if value_type is None:
        raise NotPlainError(type(value).__name__)
    if value_type is dict:
        return {copied(key): copied(item) for key, item in value.items()}
    return value_type(map(copied, value))


def to_json(value: object, longest: float = float("inf")) -> str:
    """Write plain data as tagged JSON.

    Raises NotPlainError, or TooLargeError if that takes more than about `longest` characters.
    """
    if type(value) is str and len(value) <= longest:
        return _json_string(value)
    # Piece by piece, so that a huge value is given up on early.
    pieces = []
    written = 0
    for piece in _json_pieces(value):
        pieces.append(piece)
        written += len(piece)
        if written > longest:
            raise TooLargeError
    return "".join(pieces)


def _json_pieces(value: Any) -> Iterator[str]:
    value_type = plain_type(value)
    if value_type is None:
        raise NotPlainError(type(value).__name__)
    if value_type is str:
        yield _json_string(value)
    elif value_type is int and value.bit_length() > LONGEST_DECIMAL_BITS:
        yield f'{{"int":"{value:x}"}}'
    elif value_type in _SCALARS:
        text = repr(value)
        yield _JSON_WORDS.get(text, text)
    elif value_type is list:
        yield from _json_array(value)
    else:
        items = map(list, value.items()) if value_type is dict else _in_order(value)
        yield f'{{"{value_type.__name__}":'
        yield from _json_array(items)
        yield "}"


def _json_array(items: Iterable[object]) -> Iterator[str]:
    yield "["
    for index, item in enumerate(items):
        if index:
            yield ","
        yield from _json_pieces(item)
    yield "]"


def untagged(tagged: dict[str, Any]) -> Any:
    """Undo one tag of `to_json`, as json's object_hook. Any other object stays as it is."""
    if len(tagged) == 1:
        [(tag, content)] = tagged.items()
        if tag == "int":
            return int(content, 16)
        if tag == "float":  # Packs use it for NaN and the infinities, which strict JSON lacks.
            return float(content)
        for tagged_type in tuple, set, dict:
            if tag == tagged_type.__name__:
                return tagged_type(content)
    return tagged


def shown(value: object, limit: int = 100_000) -> str:
    """Show a value as repr would, within `limit` characters.

    The text is the same on every run, and making it runs none of a learner's code.
    """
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
    value_type = plain_type(value)
    if value_type is None:
        has_safe_repr = type(value) in (range, complex, bytes)
        yield repr(value)[: limit + 1] if has_safe_repr else f"<{type(value).__name__} object>"
    elif value_type is int and value.bit_length() > LONGEST_DECIMAL_BITS:
        yield hex(value)
    elif value_type is str:
        yield repr(value[:limit])
    elif value_type in _SCALARS:
        yield repr(value)
    elif value_type is set and not value:
        yield "set()"
    else:
        opening, closing = _BRACKETS[value_type]
        yield opening
        for index, item in enumerate(_in_order(value)):
            if index:
                yield ", "
            yield from _shown_pieces(item, limit)
            if value_type is dict:
                yield ": "
                yield from _shown_pieces(value[item], limit)
        if value_type is tuple and len(value) == 1:
            yield ","
        yield closing


def _in_order(items: Any) -> Any:
    """Sort a set, whose own order can differ between runs: ints first, and by value."""
    if type(items) is not set:
        return items
    return sorted(items, key=lambda item: (0, item) if type(item) is int else (1, shown(item)))


def shown_call(function: str, args: tuple[object, ...]) -> str:
    """Show a call, ready to paste."""
    return f"{function}({', '.join(map(shown, args))})"


def length(value: Any) -> int:
    """Count the characters and items that a value holds, at any depth."""
    value_type = type(value)
    if value_type is dict:
        return length(list(value.values())) + sum(map(length, value))
    if value_type in _BRACKETS:
        return len(value) + sum(map(length, value))
    return len(value) if value_type is str else 0


def leaves(value: Any) -> Iterator[Any]:
    """Yield the strings, numbers and other scalars that a value holds, at any depth."""
    if type(value) in _BRACKETS:
        for item in value.items() if type(value) is dict else value:
            yield from leaves(item)
    else:
        yield value
