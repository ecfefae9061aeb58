"""Find the variables that some code can see, and tell which of them have changed."""

from collections.abc import Iterator, Mapping
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from .captions import caption, unseen_changes
from .pictures import Camera, Picture, is_same

_WORK_OF_A_CHANGE = 200


class Changes(NamedTuple):
    """The variables that look different."""

    values: dict[str, str]
    details: dict[str, list[str]]
    """For those that are too long to show whole, what has changed in them."""


class Watch:
    """Remembers how some variables looked."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._pictures: dict[str, Picture] = {}

    def knows(self, name: str) -> bool:
        """Tell whether a variable has been looked at."""
        return name in self._pictures

    def changes(self, variables: Mapping[str, object]) -> Changes:
        """Look at these variables, and return those that are new or have changed."""
        changes = Changes({}, {})
        for name, value in variables.items():
            picture = self._camera.picture(value)
            if self.knows(name):
                if is_same(self._pictures[name], picture):
                    continue
                if details := unseen_changes(name, self._pictures[name], picture):
                    changes.details[name] = details
            self._camera.charge(_WORK_OF_A_CHANGE)
            changes.values[name] = caption(picture)
            self._pictures[name] = picture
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
