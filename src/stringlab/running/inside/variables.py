"""Tell what has become of a learner's variables, from line to line and from call to call."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import compress, count, islice
from operator import is_not, ne, or_
from types import CodeType, FunctionType, ModuleType, WrapperDescriptorType
from typing import Any, NamedTuple

from ...core.showing import (
    Composite,
    Label,
    Snapshot,
    Snapshotter,
    TooMuchWorkError,
    attributes_of,
    is_same_snapshot,
    shown,
)
from ...core.text import counted, shortened
from ..protocol import LastingValue
from .lines import OFFSETS

# Find the variables that some code can see, and tell which of them have changed.

_WORK_OF_A_CHANGE = 200


class Changes(NamedTuple):
    """The variables that look different."""

    values: dict[str, str]
    details: dict[str, list[str]]
    """For those that are too long to show whole, what has changed in them."""


class Watch:
    """Remembers how some variables looked."""

    def __init__(self, snapshotter: Snapshotter) -> None:
        self._snapshotter = snapshotter
        self._snapshots: dict[str, Snapshot] = {}

    def knows(self, name: str) -> bool:
        """Tell whether a variable has been looked at."""
        return name in self._snapshots

    def changes(self, variables: Mapping[str, object]) -> Changes:
        """Look at these variables, and return those that are new or have changed."""
        changes = Changes({}, {})
        for name, value in variables.items():
            snapshot = self._snapshotter.take(value)
            if self.knows(name):
                if is_same_snapshot(self._snapshots[name], snapshot):
                    continue
                if details := unseen_changes(name, self._snapshots[name], snapshot):
                    changes.details[name] = details
            self._snapshotter.charge(_WORK_OF_A_CHANGE)
            changes.values[name] = caption(snapshot)
            self._snapshots[name] = snapshot
        return changes


def names_in(code: CodeType) -> dict[str, None]:
    """Return the globals and attributes that some code names, in order, with its inner code's."""
    names = dict.fromkeys(code.co_names)
    for constant in code.co_consts:
        if type(constant) is CodeType:
            names |= names_in(constant)
    return names


def is_variable(name: object, value: object) -> bool:
    """Tell data from the functions, classes and modules that a namespace also holds."""
    if type(name) is not str or not name.isidentifier() or name.startswith("__"):
        return False
    kind = type(value)
    is_import = kind is ModuleType or kind.__module__ == "typing"
    return not (is_import or callable(value) or hasattr(kind, "__get__"))


def own_classes(namespace: Mapping[str, Any]) -> Iterator[type]:
    """Yield the classes that a module has defined at its top level."""
    for value in list(namespace.values()):
        if issubclass(type(value), type) and value.__module__ == namespace.get("__name__"):
            yield value


def class_attributes(namespace: Mapping[str, Any]) -> Iterator[tuple[type, str, object]]:
    """Yield the data that belongs to each of a module's classes, and not to their objects."""
    for owner in own_classes(namespace):
        if "_member_map_" in vars(owner):  # An Enum's members are no variables.
            continue
        for name, value in vars(owner).items():
            if is_variable(name, value) and name not in ("_abc_impl", "_fields", "_field_defaults"):
                yield owner, name, value


# Write snapshots as text: a value within a short limit, and how a longer one has changed.

LONGEST_VALUE = 120
_LONGEST_PART = 40
_LONGEST_MESSAGE = 200
_MOST_CHANGES = 4


def caption(snapshot: Snapshot, limit: int = LONGEST_VALUE) -> str:
    """Write a value much as repr would. One that is too long is cut, and says its size."""
    text = _start_of(snapshot, limit)
    if len(text) <= limit:
        return text
    if type(snapshot) is int:  # Its last digits say as much as its first.
        digits = shown(snapshot)
        return f"{digits[: limit // 2 - 3]}...{digits[-(limit // 2) :]}"
    size = ""
    if type(snapshot) is str:
        size = f" ({counted(len(snapshot), 'character')})"
    elif type(snapshot) is Composite and snapshot.form != "object":
        size = f" ({counted(len(snapshot.items), 'item')})"
    return shortened(text, limit - len(size)) + size


def unseen_changes(name: str, old: Snapshot, new: Snapshot) -> list[str]:
    """Say how a value has changed, if it is too long for its caption to show that."""
    if len(_start_of(new, LONGEST_VALUE)) <= LONGEST_VALUE:
        return []
    looks_different = caption(old) != caption(new)
    if looks_different and not _is_comparable(old, new):
        return []
    changes = list(islice(_changes(name, old, new), _MOST_CHANGES + 1))
    if len(changes) <= _MOST_CHANGES:
        return changes
    # So many changes make it another value, and its caption says that best, if it can.
    return [] if looks_different else [*changes[:_MOST_CHANGES], f"more of {name} changes"]


def error_caption(error: BaseException, snapshotter: Snapshotter) -> str:
    """Write an exception as a traceback ends, but without running a learner's `__str__`."""
    kind = type(error)
    args = snapshotter.take(vars(BaseException)["args"].__get__(error))
    is_flat = not {Composite, Label} & set(args.types)
    if kind is SystemExit and args.items == (None,):
        message = ""
    elif is_flat and type(kind.__str__) is WrapperDescriptorType and len(caption(args, 999)) < 999:
        message = str(error)
    elif args.types == (str,):
        message = args.items[0]
    else:
        message = ", ".join(map(caption, args.items))
    return f"{kind.__name__}: {shortened(message, _LONGEST_MESSAGE)}".removesuffix(": ")


def _start_of(snapshot: Snapshot, limit: int) -> str:
    """Write all of a value, or else more than `limit` characters of it."""
    return shown(snapshot, limit + len("...") + 1)


def _is_comparable(old: Snapshot, new: Snapshot) -> bool:
    """Tell whether one value can be told as a change to the other."""
    if type(old) is Composite and type(new) is Composite:
        return (old.form, old.opening) == (new.form, new.opening) and bool(old.items)
    return type(old) is str and type(new) is str and bool(old)


def _changes(path: str, old: Snapshot, new: Snapshot) -> Iterator[str]:
    """Yield each difference between two values, where `path` is how Python would name them."""
    if len(path) > 2 * _LONGEST_PART:
        path = f"{path[: _LONGEST_PART // 2]}...{path[-_LONGEST_PART:]}"
    is_short = len(_start_of(new, _LONGEST_PART)) <= _LONGEST_PART
    if not _is_comparable(old, new) or (is_short and _shape(old) != _shape(new)):
        yield f"{path} = {_where_it_differs(old, new)}"
    elif type(new) is str:
        yield f"{path} = {new!r}" if is_short else _changed_stretch(path, old, new)
    elif new.form == "set":
        yield from _changed_members(path, old, new)
    elif new.form != "sequence":
        yield from _changed_entries(path, old, new)
    elif len(old.items) != len(new.items):
        yield _changed_stretch(path, old.items, new.items)
    else:
        for index in _differing(old.items, new.items):
            yield from _changes(f"{path}[{index}]", old.items[index], new.items[index])


def _shape(snapshot: Snapshot) -> object:
    return len(snapshot.items) if type(snapshot) is Composite else None


def _where_it_differs(old: Snapshot, new: Snapshot) -> str:
    """Write a value or, if its start is as it was, the stretch of its text that is not."""
    text = caption(new, _LONGEST_PART)
    if text != caption(old, _LONGEST_PART):
        return text
    before, after = (_start_of(each, 1_000_000) for each in (old, new))
    start = max(next(_differing(before, after), len(before)) - _LONGEST_PART // 4, 0)
    return "..." * bool(start) + shortened(after[start:], _LONGEST_PART)


def _differing(old: Sequence[Any], new: Sequence[Any]) -> Iterator[int]:
    """Yield the indexes at which two sequences differ, as far as both go."""
    other_type = map(is_not, map(type, old), map(type, new))
    candidates = compress(count(), map(or_, map(ne, old, new), other_type))
    return (index for index in candidates if old[index] is not new[index])  # A NaN is itself.


def _changed_stretch(path: str, old: Sequence[Any], new: Sequence[Any]) -> str:
    """Say what a string or a list has gained or lost, between the ends that are as they were."""
    shorter = min(len(old), len(new))
    start = next(_differing(old, new), shorter)
    kept = min(next(_differing(old[::-1], new[::-1]), shorter), shorter - start)
    lost, gained = old[start : len(old) - kept], new[start : len(new) - kept]
    place = f"at index {start}" if kept else "at its end"
    if lost and gained:
        return f"{path} has {_stretch(gained)} for {_stretch(lost)} from index {start}"
    return f"{path} {'loses' if lost else 'gains'} {_stretch(lost or gained)} {place}"


def _stretch(items: Sequence[Any]) -> str:
    if type(items) is str:
        return caption(items, _LONGEST_PART)
    if len(items) == 1:
        return caption(items[0], _LONGEST_PART)
    return caption(Composite("sequence", "", "", items), _LONGEST_PART)


def _changed_members(path: str, old: Composite, new: Composite) -> Iterator[str]:
    for verb, one, other in ("gains", new, old), ("loses", old, new):
        others = set(zip(other.items, other.types, strict=True))
        members = zip(one.items, one.types, strict=True)
        if only_here := [item for item, kind in members if (item, kind) not in others]:
            yield f"{path} {verb} {_stretch(only_here)}"


def _changed_entries(path: str, old: Composite, new: Composite) -> Iterator[str]:
    """Yield what has become of a mapping's keys, or of an object's attributes."""

    def path_to(key: Snapshot) -> str:
        if new.form == "mapping":
            return f"{path}[{caption(key, _LONGEST_PART)}]"
        return f"{path}.{key}" if key else path

    before = dict(zip(old.keys, old.items, strict=True))
    after = dict(zip(new.keys, new.items, strict=True))
    for key, item in after.items():
        if key not in before:
            yield f"{path_to(key)} = {caption(item, _LONGEST_PART)}"
        elif not is_same_snapshot(before[key], item):
            yield from _changes(path_to(key), before[key], item)
    yield from (f"{path_to(key)} is removed" for key in before if key not in after)
    if before == after and old.keys != new.keys:
        yield f"{path} has its keys in another order"


# List the values of a learner's file that outlast a call, so that a change to one can be seen.

_MOST_WORK = 5_000_000
_LONGEST_VALUE = 60


def lasting_values(namespace: Mapping[str, Any]) -> list[LastingValue]:
    """Describe a module's globals, and what its classes and functions keep."""
    snapshotter = Snapshotter(_MOST_WORK)
    described = []
    with suppress(TooMuchWorkError, RecursionError, MemoryError):
        for place, value in _places(namespace):
            snapshot = snapshotter.take(value)
            text = caption(snapshot, _LONGEST_VALUE)
            described.append(place._replace(value=text, digest=hash(snapshot)))
    return described


def _places(namespace: Mapping[str, Any]) -> Iterator[tuple[LastingValue, object]]:
    for owner, name, value in class_attributes(namespace):
        yield LastingValue("attribute", owner.__name__, name), value
    for holder in namespace, *map(vars, own_classes(namespace)):
        for value in list(holder.values()):
            yield from _kept_by_function(value)
    for name, value in list(namespace.items()):
        if is_variable(name, value):
            yield LastingValue("global", "", name), value


def _kept_by_function(function: Any) -> Iterator[tuple[LastingValue, object]]:
    """Yield what a function keeps: its cache, its defaults and its attributes."""
    if type(function) in (staticmethod, classmethod):
        function = function.__func__
    cache_size = None
    if type(function).__name__ == "_lru_cache_wrapper":
        cache_size, function = function.cache_info().currsize, function.__wrapped__
    if type(function) is not FunctionType or OFFSETS[function.__code__.co_filename] is None:
        return
    code, owner = function.__code__, function.__qualname__
    if cache_size is not None:
        yield LastingValue("cache", owner, ""), cache_size
    parameters = reversed(code.co_varnames[: code.co_argcount])
    defaults = dict(zip(parameters, reversed(function.__defaults__ or ()), strict=False))
    for name, value in (defaults | (function.__kwdefaults__ or {})).items():
        yield LastingValue("default", owner, name), value
    for name, value in attributes_of(function).items():
        if is_variable(name, value):
            yield LastingValue("attribute", owner, name), value
