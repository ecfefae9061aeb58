"""Checking what an author wrote, and saying where it is wrong."""

import keyword
import sys
from collections.abc import Iterable
from typing import Any, TypeVar

from .._support.errors import InputError

_Item = TypeVar("_Item")


class AssignmentError(InputError):
    """A mistake in an assignment."""

    def __init__(self, message: str, at: object = None) -> None:
        """`at` is the function or Problem at fault, or the generator that yielded the culprit."""
        super().__init__(message)
        frame, code = getattr(at, "gi_frame", None), getattr(at, "__code__", None)
        self.place: tuple[str, int] | None = getattr(at, "place", None)
        if frame:
            self.place = frame.f_code.co_filename, frame.f_lineno
        elif code:
            self.place = code.co_filename, code.co_firstlineno


def callers_place() -> tuple[str, int]:
    """The file and line of the author's code that is running."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_code.co_name in (
        "__init__",
        "__post_init__",
        "replace",
        "_replace",
    ):
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno


def require(holds: object, message: str) -> None:
    if not holds:
        raise AssignmentError(message)


def is_amount(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < 1e300  # So that sums are floats too.


def is_name(value: object) -> bool:
    return isinstance(value, str) and value.isidentifier() and not keyword.iskeyword(value)


def require_types(owner: object, kind: type, *fields: str) -> None:
    for field in fields:
        value = getattr(owner, field)
        require(isinstance(value, kind), f"{field} must be a {kind.__name__}, not {value!r:.40}")
        require_writable(value, field)


def require_writable(value: object, field: str) -> None:
    """Half of a surrogate pair cannot be written to any file."""
    try:
        if isinstance(value, str):
            value.encode()
    except UnicodeEncodeError as error:
        half = error.object[error.start]
        message = f"{field} holds {half!r}, which is only half of a character"
        raise AssignmentError(message) from None


def checked_tuple(values: Any, kind: type[_Item], field: str) -> tuple[_Item, ...]:
    """A tuple of these values, which must all be of one kind."""
    wanted = f"{field} must be a list of {kind.__name__}"
    is_list = isinstance(values, Iterable) and not isinstance(values, str)
    require(is_list, f"{wanted}, not {values!r:.40}")
    items = tuple(values)
    for item in items:
        require(isinstance(item, kind), f"{wanted}, but it holds {item!r:.40}")
        require_writable(item, field)
    return items


def first_repeat(names: Iterable[str]) -> str | None:
    seen: set[str] = set()
    for name in names:
        if name in seen:
            return name
        seen.add(name)
    return None
