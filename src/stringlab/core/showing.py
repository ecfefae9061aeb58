"""Take a picture of a value: a copy that cannot change, to compare and to show later.

Taking one runs none of the learner's code, not even a `__repr__`, and uses up no iterator. So it
asks a value's type, and never the value, and reads containers through the methods of their base.
"""

import re
from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from sys import modules, stdlib_module_names
from types import FunctionType, GeneratorType, MemberDescriptorType, MethodType, ModuleType
from typing import Any, Literal, NamedTuple, TypeAlias

from ..running.inside.lines import OFFSETS, OWN_MODULES
from .values import shown

Picture: TypeAlias = Any
"""None, a bool, an int, a float or a str as itself; or else a Label or a Group."""
Form: TypeAlias = Literal["sequence", "set", "mapping", "object"]

_SCALARS = {type(None), bool, int, float, str}
_COMMONEST = {list, tuple, dict}
_DEEPEST = 50
_ELIDED: dict[type, str] = {list: "[...]", dict: "{...}"}
_WORK_OF_A_VALUE = 120
"""One unit of work is to copy one scalar of a flat container."""
# Types whose repr holds nothing of a learner's, by the first part of their module's name.
_SAFE_REPRS = {
    "builtins": {"range", "complex", "bytes", "bytearray", "ellipsis", "NotImplementedType"},
    "array": {"array"},
    "datetime": {"date", "datetime", "time", "timedelta", "timezone"},
    "decimal": {"Decimal"},
    "fractions": {"Fraction"},
    "pathlib": {"PosixPath", "WindowsPath", "PurePosixPath", "PureWindowsPath"},
    "re": {"Match", "Pattern"},
    "uuid": {"UUID"},
    "zoneinfo": {"ZoneInfo"},
}
# Library classes that keep their contents in one attribute.
_CONTENTS = {
    "queue": "queue",
    "collections": "data",
}
_VIEWS = {"dict_keys", "dict_values", "dict_items", "odict_keys", "odict_values", "odict_items"}
_OUR_PACKAGE = __name__.partition(".")[0]


class Label(str):
    """The picture of a value that is shown by these words, such as `<function f>`."""


class Group(NamedTuple):
    """The picture of a value that holds others."""

    form: Form
    opening: str
    closing: str
    items: tuple[Picture, ...]
    keys: tuple[Picture, ...]
    """Of a mapping. For an object, the names of its attributes, with '' for its contents."""
    types: tuple[type, ...]
    """Of the items and keys, since == takes 1, 1.0 and True for the same."""


class TooMuchWorkError(Exception):
    """The camera has done all the work that it was allowed."""


def is_same(one: Picture, other: Picture) -> bool:
    """Tell whether two pictures show the same value."""
    return one is other or (type(one) is type(other) and bool(one == other))


class Camera:
    """Takes pictures, and counts the work that they cost."""

    def __init__(self, most_work: int) -> None:
        self.work = 0
        self._most_work = most_work
        self._seen: set[int] = set()
        """The ids of the values that are not to be opened again in this picture."""
        self._objects = 0

    def charge(self, work: int) -> None:
        """Count some work. Raises TooMuchWorkError once there has been too much."""
        self.work += work
        if self.work > self._most_work:
            raise TooMuchWorkError

    def picture(self, value: object) -> Picture:
        """Take a picture of any value."""
        self._seen = set()
        return self._picture(value, depth=0)

    def _picture(self, value: Any, depth: int) -> Picture:
        kind = type(value)
        if kind in _SCALARS:
            return value
        self.charge(_WORK_OF_A_VALUE)
        if id(value) in self._seen or depth > _DEEPEST:
            return Label(_ELIDED.get(kind) or f"{kind.__name__}(...)")
        self._seen.add(id(value))
        objects_before = self._objects
        is_own = kind not in _COMMONEST and not _is_from_library(kind)
        try:
            picture = self._own(value, depth + 1) if is_own else self._library(value, depth + 1)
        except (TypeError, ValueError, AttributeError, RuntimeError):  # It is only half made.
            picture = Label(f"<{kind.__name__} object>")
        # An object that leads to others is opened once, or a graph would be drawn by every path.
        if not is_own or self._objects == objects_before + 1:
            self._seen.remove(id(value))
        return picture

    def _own(self, value: Any, depth: int) -> Picture:
        """Picture an instance of a class from the learner's file, or from one given with it."""
        self._objects += 1
        kind = type(value)
        attributes = attributes_of(value)
        if "_name_" in attributes and "_value_" in attributes:  # A member of an Enum.
            return Label(f"{kind.__name__}.{attributes['_name_']}")
        if issubclass(kind, type):
            return Label(f"<class {value.__name__}>")
        if issubclass(kind, tuple) and hasattr(kind, "_fields"):
            attributes = dict(zip(kind._fields, tuple.__iter__(value), strict=True))
        elif (contents := self._contents(value, depth)) is not None:
            attributes = {"": contents, **attributes}
        return self._object(kind.__name__, attributes, depth)

    def _library(self, value: Any, depth: int) -> Picture:
        """Picture a value of Python's own, or of an installed package's."""
        kind = type(value)
        if kind in _COMMONEST or (kind is set and value):
            return self._contents(value, depth)
        name, package = kind.__name__, _package_of(kind)
        if name in _SAFE_REPRS.get(package, ()):
            if _is_from_library(type(getattr(value, "tzinfo", None))):
                text = repr(value)
                self.charge(len(text))
                return Label(text)
        elif issubclass(kind, tuple) and hasattr(kind, "_fields"):
            return self._object(name, dict(zip(kind._fields, value, strict=True)), depth)
        elif issubclass(kind, set | frozenset) and not value:
            return Label(f"{name}()")
        elif (contents := self._contents(value, depth)) is not None:
            return self._object(name, {"": contents}, depth)
        elif name in _VIEWS:
            return self._object(name, {"": list(value)}, depth)
        elif package == "numpy" and hasattr(kind, "tolist"):
            self.charge(value.size)
            return self._object(name, {"": value.tolist()}, depth)
        elif name == "SimpleNamespace":
            return self._object("namespace", attributes_of(value), depth)
        elif _CONTENTS.get(package) in attributes_of(value):
            held = attributes_of(value)[_CONTENTS[package]]
            return self._object(name, {"": list(held) if type(held) is deque else held}, depth)
        return _label(value)

    def _contents(self, value: Any, depth: int) -> Picture:
        """Picture what a value holds by being built on a container, or return None if it is not."""
        kind = type(value)
        if issubclass(kind, dict):
            base: Any = OrderedDict if issubclass(kind, OrderedDict) else dict
            return self._group("mapping", "{}", base.values(value), depth, base.keys(value))
        for base in list, deque:
            if issubclass(kind, base):
                return self._group("sequence", "[]", base.__iter__(value), depth)
        if issubclass(kind, tuple):
            group = self._group("sequence", "()", tuple.__iter__(value), depth)
            return group._replace(closing=",)") if len(group.items) == 1 else group
        for base in set, frozenset:
            if issubclass(kind, base):
                return self._set(base.__iter__(value), depth)
        if issubclass(kind, BaseException):
            args = vars(BaseException)["args"].__get__(value)
            return self._group("sequence", ("", ""), args, depth)
        for base, plain in (str, str.__str__), (int, int.__int__), (float, float.__float__):
            if issubclass(kind, base):
                return plain(value)
        return None

    def _set(self, items: Iterable[object], depth: int) -> Group:
        """Picture a set in an order of our own, as Python's can differ from run to run."""
        group = self._group("set", "{}", items, depth)
        if set(group.types) in ({int}, {str}):
            return group._replace(items=tuple(sorted(group.items)))
        self.charge(len(group.items) * _WORK_OF_A_VALUE)
        in_order = tuple(sorted(group.items, key=_place_in_set))
        return group._replace(items=in_order, types=tuple(map(type, in_order)))

    def _object(self, name: str, attributes: dict[str, object], depth: int) -> Group:
        return self._group("object", (f"{name}(", ")"), attributes.values(), depth, attributes)

    def _group(
        self,
        form: Form,
        brackets: str | tuple[str, str],
        items: Iterable[object],
        depth: int,
        keys: Iterable[object] = (),
    ) -> Group:
        item_pictures, item_types = self._pictures(items, depth)
        key_pictures, key_types = self._pictures(keys, depth)
        opening, closing = brackets[0], brackets[1]
        return Group(form, opening, closing, item_pictures, key_pictures, item_types + key_types)

    def _pictures(
        self, values: Iterable[object], depth: int
    ) -> tuple[tuple[Picture, ...], tuple[type, ...]]:
        """Picture some values, and give the type of each picture."""
        held = tuple(values)
        self.charge(len(held))
        types = tuple(map(type, held))
        if _SCALARS.issuperset(types):  # The same as below, and much quicker.
            return held, types
        pictures = [each if type(each) is Group else self._picture(each, depth) for each in held]
        return tuple(pictures), tuple(map(type, pictures))


def attributes_of(value: object) -> dict[str, object]:
    """Return an object's own attributes, without waking a property or a `__getattr__`."""
    attributes: dict[str, object] = {}
    for base in reversed(type(value).__mro__):
        if "__slots__" in vars(base):
            for name, slot in vars(base).items():
                if type(slot) is MemberDescriptorType:
                    with suppress(AttributeError):  # It is not set yet.
                        attributes[name] = slot.__get__(value)
    with suppress(AttributeError):
        attributes |= object.__getattribute__(value, "__dict__")
    return attributes


def _label(value: Any) -> Label:
    """Name a library's value whose insides are of no use to a learner, or cannot be seen."""
    kind = type(value)
    if kind is MethodType and type(value.__func__) is FunctionType:
        return Label(f"<method {value.__func__.__name__}>")
    if kind is FunctionType or kind.__name__ in ("builtin_function_or_method", "method_descriptor"):
        return Label(f"<function {value.__name__.strip('<>')}>")
    if issubclass(kind, type):
        return Label(f"<class {value.__name__}>")
    if kind is ModuleType:
        return Label(f"<module {value.__name__}>")
    if kind is GeneratorType:
        is_named = not value.__name__.startswith("<")
        return Label(f"<generator {value.__name__}>" if is_named else "<generator>")
    if _package_of(kind) == "_io" and type(getattr(value, "name", None)) is str:
        return Label(f"<{'closed' if value.closed else 'open'} file {value.name!r}>")
    if kind.__name__ == "StringIO":
        return Label(f"StringIO({value.getvalue()!r})")
    if hasattr(kind, "__next__"):
        return Label(f"<{kind.__name__.removesuffix('_iterator')} iterator>")
    return Label(f"<{kind.__name__} object>")


def _package_of(kind: type) -> str:
    return str(kind.__module__).partition(".")[0]


def _is_from_library(kind: type) -> bool:
    package = _package_of(kind)
    if package in OWN_MODULES:  # It may be named queue.py.
        return False
    if package in stdlib_module_names or package == _OUR_PACKAGE:
        return True
    return "-packages" in str(getattr(modules.get(package), "__file__", ""))


def _place_in_set(picture: Picture) -> tuple[int, Any]:
    if type(picture) is Group:
        return 2, (picture.opening, [_place_in_set(item) for item in picture.items])
    if type(picture) in (int, float):
        return 0, picture
    return 1, picture if type(picture) is Label else shown(picture)


# Show the values that a test compared, at a cost that does not grow with their size.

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
