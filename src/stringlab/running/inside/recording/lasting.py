"""List the values of a learner's file that outlast a call, so that a change to one can be seen."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import FunctionType
from typing import Any

from ...protocol import LastingValue
from ..lines import OFFSETS
from .captions import caption
from .pictures import Camera, TooMuchWorkError, attributes_of
from .variables import class_attributes, is_variable, own_classes

_MOST_WORK = 5_000_000
_LONGEST_VALUE = 60


def lasting_values(namespace: Mapping[str, Any]) -> list[LastingValue]:
    """Describe a module's globals, and what its classes and functions keep."""
    camera = Camera(_MOST_WORK)
    described = []
    with suppress(TooMuchWorkError, RecursionError, MemoryError):
        for place, value in _places(namespace):
            picture = camera.picture(value)
            text = caption(picture, _LONGEST_VALUE)
            described.append(place._replace(value=text, digest=hash(picture)))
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
