"""The one printer of values, and snapshots that it can print later.

Neither runs any of a learner's code, unless it is asked to, nor uses up an iterator. So each asks a
value's type, and never the value, and reads containers through the methods of their base.
"""

from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from sys import modules, stdlib_module_names
from types import FunctionType, GeneratorType, MemberDescriptorType, MethodType, ModuleType
from typing import Any, Literal, NamedTuple, TypeAlias

from .text import shortened, without_addresses

SCALARS = {type(None), bool, int, float, str}
OBJECT = "<object>"
"""In an observation, a value that is not plain is (OBJECT, its sort, its own repr or None)."""
OWN_MODULES: set[str] = set()
"""The names of the learner's modules. One may share its name with one of Python's, as queue."""
LONGEST_DECIMAL_BITS = 14_000  # Python refuses to print or read a longer int in decimal.
_LEAST_SHORTENED_INT: int = 10**2000
_DIGITS_AT_EACH_END = 20
_MOST_BITS_TO_DIVIDE = 4_000_000  # Finding the first digits of a longer int takes seconds.
_DIGITS_PER_BIT = 0.3010299956639812
_DEEPEST = 50
_LARGEST_ARRAY = 100_000
_LONGEST_SORT_KEY = 100_000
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

Snapshot: TypeAlias = Any
"""None, a bool, an int, a float or a str as itself; or else a Label or a Composite."""


class Label(str):
    """Stands for a value that is shown by these words, such as `<function f>`."""


class Composite(NamedTuple):
    """Stands for a value that holds others. In a snapshot, they are snapshots too, in tuples."""

    form: Literal["sequence", "set", "mapping", "object"]
    opening: str
    closing: str
    items: Any
    keys: Any = ()
    """Of a mapping. For an object, the names of its attributes, with '' for its contents."""
    types: tuple[type, ...] = ()
    """In a snapshot, those of the items and keys, since == takes 1, 1.0 and True for the same."""


def shown(
    value: object, limit: int = 100_000, *, exact: bool = False, own_reprs: bool = False
) -> str:
    """Show a value or a snapshot much as repr would, and the same on every run.

    Args:
        limit: The most characters. A longer text is cut, and ends in "...".
        exact: Write plain data as Python that gives it back. Otherwise a huge int is shortened.
        own_reprs: Let a class that has a `__repr__` use it, as a test runner would.

    >>> shown({"b", "a"}), shown(list(range(100)), limit=12)
    ("{'a', 'b'}", '[0, 1, 2,...')
    """
    return _Printer(limit, exact, own_reprs).text(value)


def shown_call(function: str, args: Iterable[object], kwargs: Mapping[str, object] = {}) -> str:
    """Show a call, ready to paste."""
    words = [shown(arg, exact=True) for arg in args]
    words += [f"{name}={shown(value, exact=True)}" for name, value in kwargs.items()]
    return f"{function}({', '.join(words)})"


def in_order(items: Iterable[Any]) -> list[Any]:
    """Sort a set's items, whose own order can differ between runs: ints first, and by value."""
    text = _Printer(_LONGEST_SORT_KEY, exact=True, is_sorting=True).text
    return sorted(items, key=lambda item: (0, item) if type(item) is int else (1, text(item)))


class _Printer(NamedTuple):
    """Writes a value piece by piece, so that the cost of a huge one is that of its start."""

    limit: int
    exact: bool
    own_reprs: bool = False
    is_sorting: bool = False

    def text(self, value: object) -> str:
        text = ""
        try:
            for piece in self._pieces(value, (), sorts=True):
                text += piece
                if len(text) > self.limit:
                    break
        except RuntimeError:  # It is too deep, or a __repr__ has changed what is being read.
            text += "..."
        return shortened(text, self.limit)

    def _pieces(self, value: Any, outer: tuple[int, ...], sorts: bool) -> Iterator[str]:
        """`outer` has the ids of the values that hold this one."""
        layer = _elided(value) if id(value) in outer else self._opened(value)
        if type(layer) is not Composite:
            yield self._scalar(layer)
            return
        form, opening, closing, items, keys, types = layer
        # An object may hold the very set in which it is being sorted.
        sorts &= not (self.is_sorting and form == "object" and type(value) is not frozenset)
        keys = iter(keys)
        yield opening
        if form == "set" and sorts and not types:  # A snapshot is in order already.
            items = in_order(items)
        for index, item in enumerate(items):
            yield ", " if index else ""
            if form == "mapping":
                yield from self._pieces(next(keys), (*outer, id(value)), sorts)
                yield ": "
            elif form == "object" and (name := next(keys)):
                yield f"{name}="
            yield from self._pieces(item, (*outer, id(value)), sorts)
        yield closing

    def _opened(self, value: Any) -> Any:
        kind = type(value)
        if kind is tuple and len(value) == 3 and type(value[0]) is str and not self.exact:
            if value[0] == OBJECT:
                return Label(value[2] or f"<{value[1]} object>")
        elif self.own_reprs and kind is not Composite and _has_own_repr(kind):
            with suppress(Exception):  # The learner's may fail.
                return Label(without_addresses(repr(value)))
        return _opened(value)

    def _scalar(self, value: Any) -> str:
        if type(value) is Label:
            return value[: self.limit + 1]
        if type(value) is int and not self.exact and abs(value) >= _LEAST_SHORTENED_INT:
            return _shortened_int(value)
        if type(value) is int and value.bit_length() > LONGEST_DECIMAL_BITS:
            return hex(value)
        return repr(value[: self.limit] if type(value) is str else value)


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


class TooMuchWorkError(Exception):
    """A Snapshotter has done all the work that it was allowed."""


class Snapshotter:
    """Takes snapshots, which are copies that cannot change, and counts the work that they cost."""

    def __init__(self, most_work: int) -> None:
        self.work = 0
        self._most_work = most_work
        self._seen: set[int] = set()
        """The ids of the values that are not to be opened again in this snapshot."""
        self._objects = 0

    def charge(self, work: int) -> None:
        """Count some work. Raises TooMuchWorkError once there has been too much."""
        self.work += work
        if self.work > self._most_work:
            raise TooMuchWorkError

    def take(self, value: object) -> Snapshot:
        """Take a snapshot of any value."""
        self._seen = set()
        return self._take(value, depth=0)

    def _take(self, value: Any, depth: int) -> Snapshot:
        if type(value) in SCALARS:
            return value
        if id(value) in self._seen or depth > _DEEPEST:
            return _elided(value)
        layer = _opened(value)
        self.charge(_WORK_OF_A_VALUE + (len(layer) if type(layer) is Label else 0))
        if type(layer) is not Composite:
            return layer
        is_own = layer.form == "object" and not _is_from_library(type(value))
        self._objects += is_own
        objects_so_far = self._objects
        self._seen.add(id(value))
        items, item_types = self._take_each(layer.items, depth + 1)
        keys, key_types = self._take_each(layer.keys, depth + 1)
        if layer.form == "set":
            self.charge(len(items) * (2 if set(item_types) == {int} else _WORK_OF_A_VALUE))
            items = tuple(in_order(items))
            item_types = tuple(map(type, items))
        # An object that leads to others is opened once, or a graph would be drawn by every path.
        if not is_own or self._objects == objects_so_far:
            self._seen.remove(id(value))
        return Composite(*layer[:3], items, keys, item_types + key_types)

    def _take_each(
        self, values: Iterable[object], depth: int
    ) -> tuple[tuple[Snapshot, ...], tuple[type, ...]]:
        """Take a snapshot of each value, and give the type of each snapshot."""
        held = tuple(values)
        self.charge(len(held))
        types = tuple(map(type, held))
        if SCALARS.issuperset(types):  # The same as below, and much quicker.
            return held, types
        snapshots = tuple(self._take(each, depth) for each in held)
        return snapshots, tuple(map(type, snapshots))


def is_same_snapshot(one: Snapshot, other: Snapshot) -> bool:
    """Tell whether two snapshots show the same value."""
    return one is other or (type(one) is type(other) and bool(one == other))


def _opened(value: Any) -> Any:
    """Look one level into a value: return a scalar, a Label, or a Composite of the values in it."""
    kind = type(value)
    if kind in SCALARS or kind is Label or kind is Composite:
        return value
    try:
        if kind in (list, tuple, dict) or (kind is set and value):
            return _contents(value)
        if issubclass(kind, tuple) and hasattr(kind, "_fields"):
            return _object(kind, dict(zip(kind._fields, tuple.__iter__(value), strict=True)))
        return _opened_library_value(value) if _is_from_library(kind) else _opened_instance(value)
    except (TypeError, ValueError, AttributeError, RuntimeError):  # It is only half made.
        return Label(f"<{kind.__name__} object>")


def _opened_instance(value: Any) -> Label | Composite:
    """Open an instance of a class from the learner's file, or from one given with it."""
    kind = type(value)
    attributes = attributes_of(value)
    if "_name_" in attributes and "_value_" in attributes:  # A member of an Enum.
        return Label(f"{kind.__name__}.{attributes['_name_']}")
    if issubclass(kind, type):
        return _label(value)
    contents = _contents(value)
    return _object(kind, attributes if contents is None else {"": contents, **attributes})


def _opened_library_value(value: Any) -> Label | Composite:
    """Open a value of Python's own, or of an installed package's."""
    kind = type(value)
    name, package = kind.__name__, _package_of(kind)
    if name in _SAFE_REPRS.get(package, ()):
        if _is_from_library(type(getattr(value, "tzinfo", None))):
            return Label(repr(value))
    elif issubclass(kind, set | frozenset) and not value:
        return Label(f"{name}()")
    elif (contents := _contents(value)) is not None:
        return _object(kind, {"": contents})
    elif name in _VIEWS:
        return _object(kind, {"": list(value)})
    elif package == "numpy" and hasattr(kind, "tolist") and value.size <= _LARGEST_ARRAY:
        return _object(kind, {"": value.tolist()})
    elif name == "SimpleNamespace":
        return _object(kind, attributes_of(value))._replace(opening="namespace(")
    elif _CONTENTS.get(package) in attributes_of(value):
        held = attributes_of(value)[_CONTENTS[package]]
        return _object(kind, {"": list(held) if type(held) is deque else held})
    return _label(value)


def _contents(value: Any) -> Any:
    """Return what a value holds by being built on a container or a scalar, or else None."""
    kind = type(value)
    if issubclass(kind, dict):
        base: Any = OrderedDict if issubclass(kind, OrderedDict) else dict
        return Composite("mapping", "{", "}", base.values(value), base.keys(value))
    for base in list, deque:
        if issubclass(kind, base):
            return Composite("sequence", "[", "]", base.__iter__(value))
    if issubclass(kind, tuple):
        closing = ",)" if tuple.__len__(value) == 1 else ")"
        return Composite("sequence", "(", closing, tuple.__iter__(value))
    for base in set, frozenset:
        if issubclass(kind, base):
            return Composite("set", "{", "}", base.__iter__(value))
    if issubclass(kind, BaseException):
        return Composite("sequence", "", "", vars(BaseException)["args"].__get__(value))
    for base, plain in (str, str.__str__), (int, int.__int__), (float, float.__float__):
        if issubclass(kind, base):
            return plain(value)
    return None


def _object(kind: type, attributes: dict[str, object]) -> Composite:
    return Composite("object", f"{kind.__name__}(", ")", attributes.values(), attributes)


def _elided(value: object) -> Label:
    """Stand for a value that is being shown already, or that lies too deep."""
    kind = type(value)
    brackets: dict[type, str] = {list: "[...]", dict: "{...}"}
    return Label(brackets.get(kind) or f"{kind.__name__}(...)")


def _has_own_repr(kind: type) -> bool:
    return getattr(kind.__repr__, "__objclass__", _Printer).__module__ != "builtins"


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
