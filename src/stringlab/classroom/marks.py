"""The marks file, in which an instructor adds to the automatic scores. It is only ever read."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from .._support.errors import InputError
from .._support.text import join_words, shortened
from ..reports.row import Learner, Mark, Row
from ..reports.spreadsheet import as_csv, as_written
from ..reports.summary import Scheme
from .names import exact_id, loose_id, spellings
from .table import Line, Table, column_of, number_in

_WHO = {
    "learner": ["learner", "name", "student", "full name"],
    "id": ["id", "user id", "username", "email"],
    "section": ["section"],
}
_WHAT = {
    "style": ["style", "style deduction"],
    "late_penalty": ["late penalty", "late deduction", "penalty", "late"],
    "override": ["override"],
    "comment": ["comment", "comments"],
}


class _Entry(NamedTuple):
    line: int
    name: str
    id: str
    section: str
    fields: dict[str, Any]
    """Of a Mark."""


def blank_marks(rows: list[Row]) -> bytes:
    people = (row.learner for row in rows)
    lines = ([who.name, who.id, who.section, *[""] * len(_WHAT)] for who in people)
    return as_csv([*_WHO, *_WHAT], lines)


class Marks:
    """Raises InputError for a value that cannot be used, so read it before the grading."""

    def __init__(self, data: bytes, name: str, scheme: Scheme) -> None:
        self._table, self._scheme = Table(data, name, _is_header), scheme
        if self._table.body and not self._table.header:
            raise InputError(
                f"{name} needs a header with learner or id, and some of {join_words(list(_WHAT))}"
            )
        titles = self._table.titles
        self._columns = {key: column_of(titles, *names) for key, names in (_WHO | _WHAT).items()}
        self.entries = [entry for entry in map(self._entry, self._table.body) if entry.fields]

    def applied(self, rows: list[Row]) -> tuple[list[Row], list[str]]:
        """The rows with their marks, and words about all that was not applied."""
        finder, notices = _Finder([row.learner for row in rows]), list(self._unread_columns())
        given: dict[int, dict[str, Any]] = {}
        for entry in self.entries:
            places, why_not = finder.places(entry)
            if not why_not:
                fields = given.setdefault(places[0], {})
                if clash := [k for k, v in entry.fields.items() if fields.setdefault(k, v) != v]:
                    what = clash[0].split("_")[0]
                    why_not = f"has a different {what} on an earlier line, which counts"
                    notices.append(self._about(entry, why_not))
            else:
                notices.append(self._about(entry, f"{why_not}, so the line was not applied"))
        marked = [replace(row, mark=Mark(**given.get(n, {}))) for n, row in enumerate(rows)]
        return marked, notices

    def _about(self, entry: _Entry, words: str) -> str:
        who = shortened(" ".join(filter(None, [entry.name, entry.id])), 100)
        return f"{self._table.name}, line {entry.line}: '{who}' {words}."

    def _unread_columns(self) -> Iterator[str]:
        table = self._table
        unread = [
            f"'{title}'"
            for column, title in enumerate(table.titles)
            if column not in self._columns.values() and any(n.cell(column) for n in table.body)
        ]
        if unread:
            names = shortened(join_words(unread), 200)
            columns = join_words(list(_WHAT), "or")
            yield f"{table.name}: {names} was not read. Marks go under {columns}."

    def _entry(self, line: Line) -> _Entry:
        cells = {key: as_written(line.cell(column)) for key, column in self._columns.items()}
        style, late, override = (
            "" if cells[key] in ("-", "–") else cells[key]
            for key in ("style", "late_penalty", "override")
        )
        fields: dict[str, Any] = {"comment": cells["comment"]} if cells["comment"] else {}
        # A deduction is one whether it is written 2 or -2.
        if style:
            fields["style"] = abs(self._number(line, "style", style, self._scheme.max_style))
        if late.endswith("%"):
            fields["late_percent"] = abs(self._number(line, "late penalty", late[:-1], 100))
        elif late:
            fields["late_points"] = abs(self._number(line, "late penalty", late, None))
        if override:
            fields["override"] = self._number(line, "override", override, None)
            if fields["override"] < 0:
                raise self._table.error(line, "an override is the final grade, so it is 0 or more")
        return _Entry(line.number, cells["learner"], cells["id"], cells["section"], fields)

    def _number(self, line: Line, what: str, cell: str, most: float | None) -> float:
        if (number := number_in(cell)) is None:
            examples = "2.5 or 10%" if what == "late penalty" else "2 or 2.5"
            words = f"the {what} must be a number, such as {examples}, not '{shortened(cell, 40)}'"
            raise self._table.error(line, words)
        if most is not None and abs(number) > most:
            raise self._table.error(line, f"the {what} may be at most {most:g}, not {cell}")
        return number


def _is_header(lines: list[Line]) -> bool:
    who, what = [*_WHO["learner"], *_WHO["id"]], [n for names in _WHAT.values() for n in names]
    return None not in (column_of(lines[0].cells, *who), column_of(lines[0].cells, *what))


class _Finder:
    def __init__(self, people: list[Learner]) -> None:
        self._people = people
        self._index: dict[tuple[str, str], set[int]] = {}
        for place, who in enumerate(people):
            texts = list(filter(None, [who.id, who.name, *who.aliases]))
            keys = [("id", exact_id(who.id))]
            keys += [("exact", exact_id(text)) for text in texts]
            keys += [("loose", loose_id(text)) for text in texts]
            keys += [("spelling", key) for text in texts for key in spellings(text)]
            for key in keys:
                self._index.setdefault(key, set()).add(place)

    def places(self, entry: _Entry) -> tuple[list[int], str]:
        """The rows that it may be about, and why that is not exactly one."""
        by_id, by_name = self._by_id(entry.id), self._by_name(entry.name)
        if by_id and by_name and not by_id & by_name:
            return [], "is one learner's name and another's id"
        # An id that is not known is someone else's, unless the pile gave this learner none.
        places = (
            (by_id & by_name)
            or by_id
            or {place for place in by_name if not (entry.id and self._people[place].id)}
        )
        places = {n for n in places if self._people[n].section == entry.section != ""} or places
        if len(places) > 1:
            return sorted(places), f"may be any of {len(places)} learners: give an id or a section"
        return list(places), "" if places else "matches no learner"

    def _by_id(self, text: str) -> set[int]:
        keys = ("id", exact_id(text)), ("exact", exact_id(text)), ("loose", loose_id(text))
        return next((self._index[key] for key in keys if text and key in self._index), set())

    def _by_name(self, text: str) -> set[int]:
        exact = self._index.get(("exact", exact_id(text))) or self._by_id(text)
        keys = (("spelling", key) for key in spellings(text))
        return exact or {place for key in keys for place in self._index.get(key, ())}
