"""Inputs that are a step simpler than a given one, and that the statement allows."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from .._support.plain import copied, leaves
from .cases import call_on_copy
from .problem import Args, Problem

_MOST_CANDIDATES = 5000


def simpler_inputs(problem: Problem, args: Args) -> Iterator[Args]:
    """None at all, unless the author has said which inputs are allowed."""
    if problem.smaller:
        candidates = map(copied, call_on_copy(problem.smaller, args))
    elif problem.valid:
        candidates = _simpler_args(args)  # type: ignore[assignment]
    else:
        return
    for candidate in islice(candidates, _MOST_CANDIDATES):
        with suppress(Exception):  # An input that the author's test chokes on is not allowed.
            if not problem.valid or call_on_copy(problem.valid, candidate):
                yield candidate


def cuts(length: int) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch to try deleting: halves, then quarters, down to one."""
    width = max(length // 2, 1)
    while width:
        for start in range(0, length, width):
            yield start, start + width
        width //= 2


def _simpler_args(args: Args) -> Iterator[Args]:
    yield from _with_one_simpler(args)
    # Arguments that must stay of one length, and values that must stay equal, change together.
    lengths = [len(arg) if type(arg) in (str, list) else None for arg in args]
    for size in dict.fromkeys(size for size in lengths if size and lengths.count(size) > 1):
        for start, end in cuts(size):
            pairs = zip(args, lengths, strict=True)
            yield tuple(arg[:start] + arg[end:] if n == size else arg for arg, n in pairs)
    numbers = [leaf for leaf in leaves(args) if type(leaf) is int]
    for number in sorted({number for number in numbers if numbers.count(number) > 1}):
        yield from (_substituted(args, number, simpler) for simpler in _simpler(number))


def _simpler(value: Any) -> Iterator[Any]:
    """Always of the same type. A tuple is a record, so it keeps its length."""
    kind = type(value)
    if kind is int:
        sign = -1 if value < 0 else 1
        nearer = [
            0,
            1,
            abs(value),
            sign * (abs(value) // 10),
            sign * (abs(value) // 2),
            value - sign,
        ]
        yield from (n for n in dict.fromkeys(nearer) if (abs(n), n < 0) < (abs(value), value < 0))
    elif kind is float and abs(value) < 1e300:
        rounder = dict.fromkeys([0.0, 1.0, float(int(value)), round(value, 1), abs(value)])
        yield from (n for n in rounder if (len(repr(n)), abs(n)) < (len(repr(value)), abs(value)))
    elif kind in (str, list):
        yield from (value[:start] + value[end:] for start, end in cuts(len(value)))
    if kind in (list, tuple):
        yield from _with_one_simpler(value)
    elif kind is set:
        yield from map(set, _simpler(sorted(value, key=repr)))
    elif kind is dict:
        yield from map(dict, _simpler(list(value.items())))


def _with_one_simpler(items: Any) -> Iterator[Any]:
    for index, item in enumerate(items):
        for simpler in _simpler(item):
            yield type(items)([*items[:index], simpler, *items[index + 1 :]])


def _substituted(value: Any, old: int, new: int) -> Any:
    if type(value) in (list, tuple):
        return type(value)(_substituted(item, old, new) for item in value)
    return new if type(value) is int and value == old else value
