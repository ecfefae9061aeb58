"""Spell out the runs of one test that `parametrize` and fixtures' `params` ask for."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from .fixtures import Fixture
from .marks import Mark, Parameters
from .values import described


class Variant(NamedTuple):
    """The values and the extra marks for one run of a test."""

    arguments: dict[str, Any]
    params: dict[str, Any]
    """The `request.param` of fixtures, by their names."""
    marks: list[Mark]

    def label(self) -> str:
        """Say which run this is, or nothing if the test has no parameters."""
        values = self.params | self.arguments
        parts = [f"{name}={described(value, 100)}" for name, value in values.items()]
        return f"With {', '.join(parts)}" if parts else ""


def variants_of(marks: list[Mark], fixtures: list[Fixture]) -> Iterator[Variant]:
    """Yield each combination of the values that a test's marks and fixtures list."""
    tables = [_table_of(mark) for mark in marks if mark.name == "parametrize"]
    given = {name for table in tables for row in table for name in row.arguments | row.params}
    for fixture in reversed(fixtures):
        if fixture.params is not None and fixture.name not in given:
            tables.insert(0, _rows([fixture.name], fixture.params, indirect=True))
    for rows in product(*tables):
        variant = Variant({}, {}, [])
        for row in rows:
            variant.arguments.update(row.arguments)
            variant.params.update(row.params)
            variant.marks.extend(row.marks)
        yield variant


def _table_of(mark: Mark) -> list[Variant]:
    # The rows are kept, since a generator of them could not be read a second time.
    if "rows" not in vars(mark):
        vars(mark)["rows"] = _parametrize(*mark.args, **mark.kwargs)
    rows: list[Variant] = vars(mark)["rows"]
    return rows


def _parametrize(
    argnames: Any, argvalues: Any, indirect: Any = False, ids: object = None, scope: object = None
) -> list[Variant]:
    if not isinstance(argnames, str):
        return _rows(list(argnames), argvalues, indirect, is_bare=False)
    names = argnames.replace(",", " ").split()
    return _rows(names, argvalues, indirect, is_bare=len(names) == 1)


def _rows(names: list[str], listed: Any, indirect: Any, is_bare: bool = True) -> list[Variant]:
    """Make a row of each item listed, which is one bare value or a value for each name."""
    for_fixtures = names if indirect is True else indirect or []
    rows = []
    for item in listed:
        if not isinstance(item, Parameters):
            item = Parameters((item,) if is_bare else tuple(item), [])
        arguments = dict(zip(names, item.values, strict=True))
        params = {name: arguments.pop(name) for name in for_fixtures}
        rows.append(Variant(arguments, params, item.marks))
    return rows
