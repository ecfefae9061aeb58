"""Check what an author wrote, and say where it is wrong."""

import keyword
import re
import sys
from collections.abc import Iterable
from typing import Any, TypeVar

from .errors import InputError

_Item = TypeVar("_Item")

_Written = TypeVar("_Written", bound="Written")
_LARGEST_AMOUNT = 1e300
"""Small enough that a sum of amounts is still a finite float."""
_CONSTRUCTORS = "__init__", "__post_init__", "_tidy", "replace", "_replace"
"""The functions that lie between an author's code and the making of a Problem."""


class AssignmentError(InputError):
    """A mistake in an assignment. It is a ValueError.

    Attributes:
        location: The file and the line at fault, or None if they are not known.

    >>> try:
    ...     Rules(cost=5)
    ... except AssignmentError as error:
    ...     print(error)
    cost is a share of a problem's points, from 0 to 1, not 5
    """

    def __init__(self, message: str, at: object = None) -> None:
        """`at` is the function or Problem at fault, or the generator that yielded the culprit."""
        super().__init__(message)
        self.location = _location_of(at)


class Written:
    """Something that an author writes. It is checked as it is made, and cannot be changed."""

    _is_sealed = False

    def __post_init__(self) -> None:
        self._tidy()
        self._is_sealed = True

    def _tidy(self) -> None:
        """Check the fields, and put them into the form that the engine reads."""

    def __setattr__(self, name: str, value: object) -> None:
        if self._is_sealed:
            raise AttributeError(f"{name} cannot be set: use .replace({name}=...) to get a copy")
        super().__setattr__(name, value)

    def replace(self: _Written, **changes: Any) -> _Written:
        """Return a copy with some fields changed, as in `problem.replace(points=20)`."""
        import dataclasses  # The learner's process loads this module, and can do without.

        return dataclasses.replace(self, **changes)  # type: ignore[type-var]


def _location_of(culprit: object) -> tuple[str, int] | None:
    """Return the file and line where a generator is paused, or a function or Problem is written."""
    if frame := getattr(culprit, "gi_frame", None):
        return frame.f_code.co_filename, frame.f_lineno
    if code := getattr(culprit, "__code__", None):
        return code.co_filename, code.co_firstlineno
    return getattr(culprit, "location", None)


def callers_location() -> tuple[str, int]:
    """Return the file and line of the author's code that is making a Problem."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_code.co_name in _CONSTRUCTORS:
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno


def require(condition: object, message: str) -> None:
    """Raise AssignmentError with this message unless the condition is true."""
    if not condition:
        raise AssignmentError(message)


def is_amount(value: Any) -> bool:
    """Return whether a value is a finite number, 0 or more. A bool is not one."""
    return type(value) in (int, float) and 0 <= value < _LARGEST_AMOUNT


def is_name(value: object) -> bool:
    """Return whether a value can be the name of a Python function."""
    return isinstance(value, str) and value.isidentifier() and not keyword.iskeyword(value)


def require_types(owner: object, kind: type, *fields: str) -> None:
    """Require that each of these fields of `owner` is of the type `kind`."""
    for field in fields:
        value = getattr(owner, field)
        require(isinstance(value, kind), f"{field} must be a {kind.__name__}, not {value!r:.40}")
        require_writable(value, field)


def require_writable(value: object, field: str) -> None:
    """Refuse a string that holds half of a surrogate pair, as no file could store it."""
    if not isinstance(value, str):
        return
    try:
        value.encode()
    except UnicodeEncodeError as error:
        half = error.object[error.start]
        message = f"{field} holds {half!r}, which is only half of a character"
        raise AssignmentError(message) from None


def checked_tuple(values: Any, kind: type[_Item], field: str) -> tuple[_Item, ...]:
    """Return the values as a tuple, after checking that each is of the type `kind`."""
    wanted = f"{field} must be a list of {kind.__name__}"
    is_list = isinstance(values, Iterable) and not isinstance(values, str)
    require(is_list, f"{wanted}, not {values!r:.40}")
    items = tuple(values)
    for item in items:
        require(isinstance(item, kind), f"{wanted}, but it holds {item!r:.40}")
        require_writable(item, field)
    return items


def require_file_name(name: object) -> None:
    """Require the name of a file in or below the assignment's folder, as in 'data/words.txt'."""
    parts = name.split("/") if isinstance(name, str) else [""]
    is_inside = all(part not in ("", ".", "..") for part in parts)
    require(
        is_inside and not re.search(r'[\\:*?"<>|\x00-\x1f]', str(name)),
        f"{name!r:.60} must be the name of a file beside the assignment, as in 'data/words.txt'",
    )
    require_writable(name, "a file's name")


def first_repeat(names: Iterable[str]) -> str | None:
    """Return the first name that occurs a second time, or None."""
    seen: set[str] = set()
    for name in names:
        if name in seen:
            return name
        seen.add(name)
    return None
