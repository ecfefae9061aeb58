"""Plain data: None, bool, int, float, str, and lists, tuples, sets and dicts of them.

A frozenset is plain too. It keeps its type, since it may be a key or an item of a set.

Cases and answers are plain data, so they can be copied, shown and sent between processes without
running any of a learner's code. They travel as JSON, in which whatever JSON lacks is tagged: it
becomes an object with one key, such as {"tuple": [1]}.
"""

import marshal
import math
import re
import sys
from _json import encode_basestring_ascii as _json_string
from collections.abc import Iterable, Iterator
from sys import modules
from typing import Any

from .showing import LONGEST_DECIMAL_BITS, SCALARS, in_order, shown

_CONTAINERS = {list, tuple, set, frozenset, dict}
_JSON_WORDS = {
    "None": "null",
    "True": "true",
    "False": "false",
    "nan": "NaN",
    "inf": "Infinity",
    "-inf": "-Infinity",
}
_NUMPY_PLAIN_KINDS = "biufU"  # NumPy's codes for bool, int, unsigned int, float and str.
_INTS_PER_PIECE = 256

STRING_LITERAL = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""

_MARSHAL_FOR_KEYS = 2  # The last version of marshal that writes equal values alike.


class NotPlainError(Exception):
    """A value is not plain data. The argument is the name of the type at fault."""


class TooLargeError(Exception):
    """A value needs more characters than it was allowed."""


def plain_type(value: object) -> type | None:
    """Return the plain type that a value counts as, or None if it is not plain.

    A Counter, a defaultdict or a named tuple counts as the type that it is built on.
    """
    value_type = type(value)
    if value_type in SCALARS or value_type in _CONTAINERS:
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
    if type(value) in SCALARS:
        return value
    value_type = plain_type(value)
    if value_type is None:
        return _from_numpy(value)
    if value_type is dict:
        return {copied(key): copied(item) for key, item in value.items()}
    if value_type is list and SCALARS.issuperset(map(type, value)):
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
    elif value_type in SCALARS:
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
        items = map(list, value.items()) if value_type is dict else value
        if value_type in (set, frozenset):
            items = in_order(value)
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


def length(value: Any) -> int:
    """Count the characters and items that a value holds, at any depth."""
    value_type = type(value)
    if value_type is dict:
        return length(list(value.values())) + sum(map(length, value))
    if value_type in _CONTAINERS:
        return len(value) + sum(map(length, value))
    return len(value) if value_type is str else 0


def leaves(value: Any) -> Iterator[Any]:
    """Yield the strings, numbers and other scalars that a value holds, at any depth."""
    if type(value) in _CONTAINERS:
        for item in value.items() if type(value) is dict else value:
            yield from leaves(item)
    else:
        yield value


def value_key(value: Any) -> bytes:
    """Give bytes that are equal for the same plain data. Unlike ==, they tell 1 from True."""
    key = marshal.dumps(value, _MARSHAL_FOR_KEYS)
    # These are marshal's marks for sets, of which Python 3.10 writes equal ones in any order.
    return to_json(value).encode() if b"<" in key or b">" in key else key


def literal(value: object) -> str:
    """Return the Python expression for a plain value."""
    text = shown(value, sys.maxsize, exact=True)
    if all(math.isfinite(leaf) for leaf in leaves(value) if type(leaf) is float):
        return text

    def spell_float(match: re.Match[str]) -> str:
        return f"float({match[1]!r})" if match[1] else match[0]

    # Python prints inf and nan, but cannot read them. Strings are matched only to be skipped.
    return re.sub(rf"{STRING_LITERAL}|\b(inf|nan)\b", spell_float, text)
