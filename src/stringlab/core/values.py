"""Plain data: None, bool, int, float, str, and lists, tuples, sets and dicts of them.

A frozenset is plain too. It keeps its type, since it may be a key or an item of a set.

Cases and answers are plain data, so they can be copied, shown and sent between processes without
running any of a learner's code. They travel as JSON, in which whatever JSON lacks is tagged: it
becomes an object with one key, such as {"tuple": [1]}.

The learner's process loads this module too, so it uses nothing else of this package.
"""

from _json import encode_basestring_ascii as _json_string
from collections.abc import Iterable, Iterator
from sys import modules
from typing import Any

_SCALARS = {type(None), bool, int, float, str}
_BRACKETS: dict[type, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    set: ("{", "}"),
    frozenset: ("frozenset({", "})"),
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
_LEAST_SHORTENED_INT: int = 10**2000
_DIGITS_AT_EACH_END = 20
_MOST_BITS_TO_DIVIDE = 4_000_000  # Finding the first digits of a longer int takes seconds.
_DIGITS_PER_BIT = 0.3010299956639812
_NUMPY_PLAIN_KINDS = "biufU"  # NumPy's codes for bool, int, unsigned int, float and str.
_INTS_PER_PIECE = 256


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
    """Return a copy that shares nothing, with the original or within itself.

    A NumPy scalar becomes the plain value that it stands for.
    """
    if type(value) in _SCALARS:
        return value
    value_type = plain_type(value)
    if value_type is None:
        return _from_numpy(value)
    if value_type is dict:
        return {copied(key): copied(item) for key, item in value.items()}
    if value_type is list and _SCALARS.issuperset(map(type, value)):
        return list(value)  # The same as below, and much quicker.
    return value_type(map(copied, value))


def _from_numpy(value: Any) -> Any:
    """Return the plain value of a NumPy scalar. Raises NotPlainError for anything else."""
    numpy_scalar = getattr(modules.get("numpy"), "generic", None)
    is_scalar = isinstance(numpy_scalar, type) and isinstance(value, numpy_scalar)
    if not (is_scalar and value.dtype.kind in _NUMPY_PLAIN_KINDS):
        raise NotPlainError(type(value).__name__)
    return float(value) if value.dtype.kind == "f" else value.item()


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
    elif value_type is list and len(value) > _INTS_PER_PIECE and _are_short_ints(value):
        # The same text as below. This way an oversized answer is refused in good time.
        for start in range(0, len(value), _INTS_PER_PIECE):
            yield "," if start else "["
            yield ",".join(map(repr, value[start : start + _INTS_PER_PIECE]))
        yield "]"
    elif value_type is list:
        yield from _json_array(value)
    else:
        items = map(list, value.items()) if value_type is dict else _in_order(value)
        yield f'{{"{value_type.__name__}":'
        yield from _json_array(items)
        yield "}"


def _are_short_ints(items: list[Any]) -> bool:
    if set(map(type, items)) != {int}:
        return False
    return max(map(int.bit_length, items)) <= LONGEST_DECIMAL_BITS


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
        for tagged_type in tuple, set, frozenset, dict:
            if tag == tagged_type.__name__:
                return tagged_type(content)
    return tagged


def shown(value: object, limit: int = 100_000, *, exact: bool = False) -> str:
    """Show a value as repr would, within `limit` characters.

    The text is the same on every run, and making it runs none of a learner's code. A huge int
    is shortened, unless `exact`: then it is whole, in hexadecimal if it is too long for decimal.
    """
    text = ""
    try:
        for piece in _shown_pieces(value, limit, exact):
            text += piece
            if len(text) > limit:
                return text[: limit - 3] + "..."
    except RecursionError:
        return text[:limit] + "..."
    return text


def _shown_pieces(value: Any, limit: int, exact: bool) -> Iterator[str]:
    value_type = plain_type(value)
    if value_type is None:
        has_safe_repr = type(value) in (range, complex, bytes)
        yield repr(value)[: limit + 1] if has_safe_repr else f"<{type(value).__name__} object>"
    elif value_type is int and not exact and abs(value) >= _LEAST_SHORTENED_INT:
        yield _shortened_int(value)
    elif value_type is int and value.bit_length() > LONGEST_DECIMAL_BITS:
        yield hex(value)
    elif value_type is str:
        yield repr(value[:limit])
    elif value_type in _SCALARS:
        yield repr(value)
    elif value_type in (set, frozenset) and not value:
        yield f"{value_type.__name__}()"
    else:
        opening, closing = _BRACKETS[value_type]
        yield opening
        for index, item in enumerate(_in_order(value)):
            if index:
                yield ", "
            yield from _shown_pieces(item, limit, exact)
            if value_type is dict:
                yield ": "
                yield from _shown_pieces(value[item], limit, exact)
        if value_type is tuple and len(value) == 1:
            yield ","
        yield closing


def _shortened_int(value: int) -> str:
    """Write the first and last digits of a huge int, and how many it has.

    Writing all of it in decimal would take quadratic time.
    """
    sign = "-" if value < 0 else ""
    size = abs(value)
    last = str(size % 10**_DIGITS_AT_EACH_END).zfill(_DIGITS_AT_EACH_END)
    about = int(size.bit_length() * _DIGITS_PER_BIT)
    if size.bit_length() > _MOST_BITS_TO_DIVIDE:
        return f"{sign}...{last} (about {about:,} digits)"
    dropped = about - _DIGITS_AT_EACH_END - 1
    first = str((size >> dropped) // 5**dropped)  # That is size // 10**dropped, but quicker.
    return f"{sign}{first[:_DIGITS_AT_EACH_END]}...{last} ({dropped + len(first):,} digits)"


def _in_order(items: Any) -> Any:
    """Sort a set, whose own order can differ between runs: ints first, and by value."""
    if type(items) not in (set, frozenset):
        return items
    return sorted(items, key=_place_in_set)


def _place_in_set(item: object) -> tuple[int, Any]:
    return (0, item) if type(item) is int else (1, shown(item, exact=True))


def shown_call(function: str, args: tuple[object, ...]) -> str:
    """Show a call, ready to paste."""
    return f"{function}({', '.join(shown(arg, exact=True) for arg in args)})"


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
