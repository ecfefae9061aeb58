"""Draw new cases by varying old ones, and from a model's type hints."""

import ast
import inspect
import re
import types
import typing
from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from .cases import Call, Case
from .values import copied, leaves, literal

_SIMPLE_VALUES: dict[Any, list[Any]] = {
    bool: [False, True],
    int: [0, 1, 2, 3, 7, 10, -1],
    float: [0.0, 0.5, 1.0, 2.5, -1.5],
    str: ["", "a", "ab", "Ab c", "12"],
    type(None): [None],
}
_CHARACTERS = "aAzZ09 ."
_LONGEST_DRAWN = 4
"""The most items in a list that is drawn from a type hint."""
_LARGEST_NUMBER = 10**9
_NUMBER = r"-?\d{1,9}(\.\d+)?"


class Variations:
    """A seeded source of cases that are like some given ones."""

    def __init__(self, seeds: Sequence[Case], constants: Sequence[object], rng: Random) -> None:
        """`constants` are those of the model's code, near which its boundaries lie."""
        self._rng = rng
        self.seeds = seeds
        known = [*constants, *leaves([seed.values for seed in seeds if isinstance(seed, Call)])]
        ints = {each for each in known if type(each) is int and abs(each) < _LARGEST_NUMBER}
        self._ints = sorted(ints | {0, 1})
        self._texts = sorted({each for each in known if type(each) is str} | {""})
        self._characters = sorted({*_CHARACTERS, *"".join(self._texts)})

    def varied(self) -> Case:
        """Return one of the given cases, after a few small changes."""
        case = self._rng.choice(self.seeds).copy()
        for _ in range(self._rng.randint(1, 3)):
            case = case.varied(self)
        return case

    def from_hints(self, function: Callable[..., object]) -> Case | None:
        """Return a call that suits a function's type hints, or None if they do not say enough."""
        args: list[Any] = []
        kwargs = {}
        # Reading a hint runs the author's code, which may raise anything.
        with suppress(Exception):
            hints = typing.get_type_hints(function)
            for name, parameter in inspect.signature(function).parameters.items():
                if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                    continue
                if parameter.default is not parameter.empty:
                    with suppress(LookupError):
                        if self._rng.choice([False, True]):
                            kwargs[name] = self._of_type(hints[name])
                elif parameter.kind is parameter.KEYWORD_ONLY:
                    kwargs[name] = self._of_type(hints[name])
                else:
                    args.append(self._of_type(hints[name]))
            return Call(*args, **kwargs).copy()
        return None

    def _of_type(self, hint: Any) -> Any:
        """Draw a value of a type. Raises LookupError for a type that is not plain."""
        rng = self._rng
        origin, inner = typing.get_origin(hint), typing.get_args(hint)
        count = rng.randint(0, _LONGEST_DRAWN)
        if origin is typing.Literal:
            return rng.choice(inner)
        if origin in (typing.Union, types.UnionType):
            return self._of_type(rng.choice(inner))
        if origin is tuple and ... not in inner:
            return tuple(map(self._of_type, inner))
        if origin is dict:
            return {self._of_type(inner[0]): self._of_type(inner[1]) for _ in range(count)}
        if origin in (list, tuple, set, frozenset):
            return origin(self._of_type(inner[0]) for _ in range(count))
        if origin is Sequence:
            return [self._of_type(inner[0]) for _ in range(count)]
        value = rng.choice(_SIMPLE_VALUES[hint])
        return rng.choice([value, self._varied_value(value)])

    def with_one_varied(self, items: list[Any]) -> list[Any]:
        """Change one item. Sometimes it becomes like another, as ties are where faults hide."""
        if not items:
            return items
        index = self._rng.randrange(len(items))
        other = self._rng.choice(items)
        new = self._varied_value(items[index])
        if type(other) is type(new) and other != items[index] and self._rng.random() < 0.25:
            new = copied(other)
        return [*items[:index], new, *items[index + 1 :]]

    def _varied_value(self, value: Any) -> Any:
        """Return a value of the same type that is a little different."""
        rng = self._rng
        kind = type(value)
        if kind is bool:
            return not value
        if kind in (int, float):
            if not abs(value) < _LARGEST_NUMBER:
                return kind(rng.choice(_SIMPLE_VALUES[int]))
            boundary = rng.choice(self._ints)
            near = [boundary - 1, boundary, boundary, boundary + 1, boundary * rng.randint(2, 9)]
            far = [value + 1, value - 1, -value, value * 2, value * 10, value // 2]
            fractions = [value + 0.5, round(value / 3, 2)] if kind is float else []
            return kind(rng.choice([*near, *far, *fractions, rng.randint(0, 30)]))
        if kind is str:
            characters = self._rearranged(list(value), self._characters)
            start = rng.randint(0, len(value))
            whole = [value.swapcase(), value.title(), value[start:], rng.choice(self._texts)]
            return rng.choice(["".join(characters), rng.choice(whole)])
        if kind is tuple:  # A tuple is a record, so it keeps its length.
            return tuple(self.with_one_varied(list(value)))
        if kind is list:
            return self._varied_items(value)
        if kind in (set, frozenset):
            return kind(self._varied_items(sorted(value, key=repr)))
        if kind is dict:
            pairs = self._varied_items(list(value.items()))
            with suppress(TypeError):  # A key may have become like its value, and that a list.
                return dict(pairs)
        return value

    def _varied_items(self, items: list[Any]) -> list[Any]:
        if self._rng.choice([False, True]):
            return self.with_one_varied(items)
        return self._rearranged(items, [*copied(items), *map(self._varied_value, items)])

    def _rearranged(self, items: list[Any], spare: list[Any]) -> list[Any]:
        """Add one of the `spare` items, or drop or replace an item, or change their order."""
        rng = self._rng
        index = rng.randint(0, len(items))
        before, after = items[:index], items[index:]
        new = [rng.choice(spare)] if spare else []
        added = [before + new + after, items + new, before + new + after[1:]]
        return rng.choice([*added, before + after[1:], before, after + before, items[::-1]])

    def varied_lines(
        self, lines: list[str], spare: list[str], vary: Callable[[str], str]
    ) -> list[str]:
        """Change one line of a script or an input, or else which lines there are."""
        if not lines or self._rng.choice([False, True]):
            # The first line most often sets things up, or says how many follow.
            return lines[:1] + self._rearranged(lines[1:], spare)
        index = self._rng.randrange(len(lines))
        return [*lines[:index], vary(lines[index]), *lines[index + 1 :]]

    def varied_statement(self, statement: str) -> str:
        """Change one literal that a script's statement passes or assigns."""
        tree = ast.parse(statement)
        spots = []
        for node in ast.walk(tree):
            if isinstance(node, ast.Call):
                spots += [*node.args, *(keyword.value for keyword in node.keywords)]
            elif isinstance(node, ast.Assign):
                spots.append(node.value)
        self._rng.shuffle(spots)
        lines = statement.encode().split(b"\n")  # The columns of a node count bytes.
        for spot in spots:
            if spot.lineno == spot.end_lineno:
                with suppress(ValueError, TypeError):
                    new = literal(self._varied_value(ast.literal_eval(spot))).encode()
                    line = lines[spot.lineno - 1]
                    lines[spot.lineno - 1] = (
                        line[: spot.col_offset] + new + line[spot.end_col_offset :]
                    )
                    break
        return b"\n".join(lines).decode()

    def varied_typing(self, line: str) -> str:
        """Change one word of a typed line. A number stays a number."""
        words = line.split(" ")
        index = self._rng.randrange(len(words))
        value: Any = words[index]
        if re.fullmatch(_NUMBER, value):
            value = float(value) if "." in value else int(value)
        words[index] = str(self._varied_value(value)).replace("\n", "")
        return " ".join(words)
