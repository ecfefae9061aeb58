"""Find inputs that are a step simpler than a given one, and that the statement allows."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from ..assignment.answers import call_on_copy
from ..assignment.problem import Args, Problem
from .cases import TEST_KINDS, Case, WrittenCase, kind_of
from .values import copied, leaves

_MOST_CANDIDATES = 5000
_LARGEST_FLOAT = 1e300
"""Below this, a float is neither inf nor nan, so it can be rounded."""


def simpler_inputs(problem: Problem, case: Case) -> Iterator[Case]:
    """Yield the allowed cases that are a step simpler than this one, the biggest steps first.

    A script can always lose steps. For a call or a program there are none, unless the author has
    said which are allowed, with `smaller` or `valid`.
    """
    kind = kind_of(case)
    candidates: Iterator[Case]
    if kind in TEST_KINDS:
        return
    if problem.smaller:
        written = call_on_copy(problem.smaller, case)
        candidates = (
            copied(each.case if isinstance(each, WrittenCase) else each) for each in written
        )
    elif kind == "script":
        candidates = (case | {"steps": steps} for steps in _shorter(case["steps"]) if steps)
    elif not problem.valid:
        return
    elif kind == "program":
        candidates = (case | {"input": text} for text in _simpler_typing(case["input"]))
    elif type(case) is tuple:
        candidates = _simpler_args(case)
    else:
        candidates = _simpler_calls_with_keywords(case)
    for candidate in islice(candidates, _MOST_CANDIDATES):
        with suppress(Exception):  # An input that the author's test chokes on is not allowed.
            if not problem.valid or call_on_copy(problem.valid, candidate):
                yield candidate


def cuts(length: int) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each stretch to try deleting: halves, quarters, down to one."""
    width = max(length // 2, 1)
    while width:
        for start in range(0, length, width):
            yield start, start + width
        width //= 2


def _simpler_typing(text: str) -> Iterator[str]:
    """Yield a program's input with fewer lines, and then with smaller numbers."""
    yield from map("".join, _shorter(text.splitlines(keepends=True)))
    for number in re.finditer(r"(?<!\S)-?\d{1,18}(?!\S)", text):
        for simpler in _simpler_ints(int(number[0])):
            yield f"{text[: number.start()]}{simpler}{text[number.end() :]}"


def _simpler_calls_with_keywords(case: Case) -> Iterator[Case]:
    count, names = len(case["args"]), list(case["kwargs"])
    for values in _simpler_args((*case["args"], *case["kwargs"].values())):
        yield case | {
            "args": values[:count],
            "kwargs": dict(zip(names, values[count:], strict=True)),
        }


def _simpler_args(args: Args) -> Iterator[Args]:
    yield from _with_one_item_simpler(args)
    yield from _with_equal_lengths_cut(args)
    yield from _with_equal_ints_simpler(args)


def _with_one_item_simpler(items: Any) -> Iterator[Any]:
    for index, item in enumerate(items):
        for simpler in _simpler(item):
            yield type(items)([*items[:index], simpler, *items[index + 1 :]])


def _with_equal_lengths_cut(args: Args) -> Iterator[Args]:
    """Cut the same stretch from arguments of one length, which may have to stay of one length."""
    lengths = [len(arg) if type(arg) in (str, list) else 0 for arg in args]
    for length in dict.fromkeys(lengths):
        if length == 0 or lengths.count(length) == 1:
            continue
        for start, end in cuts(length):
            shorter = list(args)
            for index, arg in enumerate(args):
                if lengths[index] == length:
                    shorter[index] = arg[:start] + arg[end:]
            yield tuple(shorter)


def _with_equal_ints_simpler(args: Args) -> Iterator[Args]:
    """Change every copy of a repeated int at once, as the copies may have to stay equal."""
    numbers = [leaf for leaf in leaves(args) if type(leaf) is int]
    repeated = {number for number in numbers if numbers.count(number) > 1}
    for number in sorted(repeated):
        for simpler in _simpler_ints(number):
            yield _with_int_replaced(args, number, simpler)


def _with_int_replaced(value: Any, old: int, new: int) -> Any:
    if type(value) in (list, tuple):
        return type(value)(_with_int_replaced(item, old, new) for item in value)
    if type(value) is int and value == old:
        return new
    return value


def _simpler(value: Any) -> Iterator[Any]:
    """Yield values of the same type that are a step simpler."""
    kind = type(value)
    if kind is int:
        yield from _simpler_ints(value)
    elif kind is float and abs(value) < _LARGEST_FLOAT:
        yield from _simpler_floats(value)
    elif kind is str:
        yield from _shorter(value)
    elif kind is list:
        yield from _shorter(value)
        yield from _with_one_item_simpler(value)
    elif kind is tuple:  # A tuple is a record, so it keeps its length.
        yield from _with_one_item_simpler(value)
    elif kind in (set, frozenset):
        yield from map(kind, _simpler(sorted(value, key=repr)))
    elif kind is dict:
        yield from map(dict, _simpler(list(value.items())))


def _shorter(items: Any) -> Iterator[Any]:
    for start, end in cuts(len(items)):
        yield items[:start] + items[end:]


def _simpler_ints(value: int) -> Iterator[int]:
    """Yield ints that are nearer to 0, or as near but no longer negative."""
    sign = -1 if value < 0 else 1
    size = abs(value)
    candidates = [0, 1, size, sign * (size // 10), sign * (size // 2), value - sign]
    for candidate in dict.fromkeys(candidates):
        if (abs(candidate), candidate < 0) < (size, value < 0):
            yield candidate


def _simpler_floats(value: float) -> Iterator[float]:
    """Yield floats that are shorter to write, or as short and nearer to 0."""
    candidates = [0.0, 1.0, float(int(value)), round(value, 1), abs(value)]
    for candidate in dict.fromkeys(candidates):
        if (len(repr(candidate)), abs(candidate)) < (len(repr(value)), abs(value)):
            yield candidate
