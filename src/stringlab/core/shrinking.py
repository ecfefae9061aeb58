"""Make an input simpler, a step at a time."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from .values import leaves

_LARGEST_FLOAT = 1e300
"""Below this, a float is neither inf nor nan, so it can be rounded."""


_Best = TypeVar("_Best")
_Candidate = TypeVar("_Candidate")


def shrunk(
    best: _Best,
    simpler: Callable[[_Best], Iterable[_Candidate]],
    attempt: Callable[[_Candidate], _Best | None],
    most_tries: int,
    may_go_on: Callable[[], bool] = lambda: True,
) -> _Best:
    """Keep taking the first simpler candidate that still shows what is wanted.

    Args:
        best: Where to start, such as a failure.
        simpler: Yields the candidates that are a step simpler than the best so far.
        attempt: Tries one, and returns the new best, or None if it will not do.
        most_tries: How many are tried in all.
        may_go_on: Asked before each try, for any other budget.

    >>> shrunk("banana", shorter, lambda text: text if "n" in text else None, 20)
    'n'
    """
    candidates = iter(simpler(best))
    for _ in range(most_tries):
        if not may_go_on() or (candidate := next(candidates, None)) is None:
            break
        if (better := attempt(candidate)) is not None:
            best, candidates = better, iter(simpler(better))
    return best


def cuts(length: int) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each stretch to try deleting: halves, quarters, down to one.

    It is for writing a problem's `smaller=`.

    Args:
        length: How many characters or items there are.

    >>> ["abcd"[:start] + "abcd"[end:] for start, end in cuts(4)]
    ['cd', 'ab', 'bcd', 'acd', 'abd', 'abc']
    """
    width = max(length // 2, 1)
    while width:
        for start in range(0, length, width):
            yield start, start + width
        width //= 2


def simpler_typing(text: str) -> Iterator[str]:
    """Yield a program's input with fewer lines, and then with smaller numbers."""
    yield from map("".join, shorter(text.splitlines(keepends=True)))
    for number in re.finditer(r"(?<!\S)-?\d{1,18}(?!\S)", text):
        for simpler in _simpler_ints(int(number[0])):
            yield f"{text[: number.start()]}{simpler}{text[number.end() :]}"


def simpler_args(args: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    """Yield a call's arguments with one of them, or several alike, a step simpler."""
    yield from _with_one_item_simpler(args)
    yield from _with_equal_lengths_cut(args)
    yield from _with_equal_ints_simpler(args)


def _with_one_item_simpler(items: Any) -> Iterator[Any]:
    for index, item in enumerate(items):
        for simpler in _simpler(item):
            yield type(items)([*items[:index], simpler, *items[index + 1 :]])


def _with_equal_lengths_cut(args: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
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


def _with_equal_ints_simpler(args: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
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
        yield from shorter(value)
    elif kind is list:
        yield from shorter(value)
        yield from _with_one_item_simpler(value)
    elif kind is tuple:  # A tuple is a record, so it keeps its length.
        yield from _with_one_item_simpler(value)
    elif kind in (set, frozenset):
        yield from map(kind, _simpler(sorted(value, key=repr)))
    elif kind is dict:
        yield from map(dict, _simpler(list(value.items())))


def shorter(items: Any) -> Iterator[Any]:
    """Yield a text or a list with each of its `cuts` left out."""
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
