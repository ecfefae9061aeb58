"""Read and write the marks file, in which an instructor adds to the automatic scores."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ..core.errors import InputError
from ..core.text import join_words, shortened
from .class_list import loose_id
from .late import Deadline
from .records import Identity, Person, Scheme
from .table import Cell, Line, as_csv, column_of, escape_formula, number_in, unescape_formula
from .workbook import read_table

# Each column, with the titles that it may have.
_WHO_COLUMNS = {
    "learner": ["learner", "name", "student", "full name"],
    "id": ["id", "user id", "username", "email"],
    "section": ["section"],
}
_MARK_COLUMNS = {
    "style": ["style", "style deduction"],
    "late_penalty": ["late penalty", "late deduction", "penalty", "late"],
    "override": ["override"],
    "comment": ["comment", "comments"],
    "appeal": ["appeal"],
    "extension": ["extension"],
}
_NO_NUMBER = "", "-", "–"
_MOST_TIMES_FULL_MARKS = 2
"""An override may give extra credit, but one of more than this many times the most is a mistake."""


class MarksLine(NamedTuple):
    """One line of the marks file."""

    number: int
    who: Identity
    fields: dict[str, Any]
    """The fields of a Mark that it fills in, but for `by_hand`."""
    by_hand: dict[str, float]
    cells: dict[str, str]
    """The text of each mark, by our title for its column."""


def marks_csv(people: Iterable[Person], scheme: Scheme) -> bytes:
    """Return a marks file with a line for each person, and what was typed for them."""
    titles = _hand_titles(scheme)
    lines: list[list[Cell]] = []
    for person in people:
        mark = person.typed
        who = [person.name, person.id, person.section]
        percent = None if mark.late_percent is None else f"{mark.late_percent:g}%"
        late = percent if mark.late_points is None else mark.late_points
        by_hand = [mark.by_hand.get(name) for name in titles]
        cells = [mark.style, late, mark.override, mark.comment, mark.appeal, mark.extension]
        lines.append([*who, *cells, *by_hand])
        if percent and mark.late_points is not None:  # One cell cannot hold both.
            lines.append([*who, None, percent])
    return as_csv([*_WHO_COLUMNS, *_MARK_COLUMNS, *titles.values()], lines, keep="\r\n")


class Marks:
    """The contents of a marks file. `with_typed_marks` gives them to people.

    Raises InputError for a value that cannot be used, so read the file before the grading.
    """

    def __init__(
        self, data: bytes, name: str, scheme: Scheme, deadline: Deadline | None = None
    ) -> None:
        self.name = name
        self._scheme = scheme
        self._deadline = deadline
        self._hand_titles = _hand_titles(scheme)
        self._table = read_table(data, name, self._is_header)
        if self._table.body and not self._table.header:
            columns = join_words(list(_MARK_COLUMNS))
            raise InputError(f"{name} needs a header with learner or id, and some of {columns}")
        self._columns = {
            column: column_of(self._table.titles, *titles)
            for column, titles in (_WHO_COLUMNS | _MARK_COLUMNS).items()
        }
        self._hand_columns = self._find_hand_columns(self._table.titles)
        self._all_lines = [self._read_line(line) for line in self._table.body]
        self.lines = [line for line in self._all_lines if line.fields or line.by_hand]
        """The lines that give a mark."""

    @property
    def is_empty(self) -> bool:
        """Whether the file lacks even a header."""
        return not self._table.header

    @property
    def names_anyone(self) -> bool:
        """Whether it has a line below its header, with or without marks."""
        return bool(self._all_lines)

    def unread_column_notices(self) -> list[str]:
        """Tell of columns that are filled in and not known, since a title may be misspelt."""
        known_columns = {*self._columns.values(), *self._hand_columns.values()}
        unread = []
        for column, title in enumerate(self._table.titles):
            if column not in known_columns and any(line.cell(column) for line in self._table.body):
                unread.append(f"'{title}'")
        if not unread:
            return []
        titles = join_words(unread)
        known = join_words([*_MARK_COLUMNS, *self._hand_titles.values()], "or")
        return [f"{self.name}: {titles} was not read. Marks go under {known}."]

    def extended(self, learners: list[Identity]) -> bytes | None:
        """Return the file with a line for each learner who has none, and any column it lacks.

        Return None if there is nothing to add. All that it has stays as it is.
        """
        listed = {_who_key(line.who) for line in self._all_lines}
        titles = [*self._hand_titles.values(), *(["extension"] if self._deadline else [])]
        return self._with_lines([(e, {}) for e in learners if _who_key(e) not in listed], titles)

    def merged(self, other: "Marks", merged_before: set[str]) -> tuple[bytes | None, set[str]]:
        """Return the file with a line for the marks that only another copy has, and their keys.

        A mark that differs from this file's is added too, and so comes to be named as a clash. One
        that was `merged_before` is not, since the instructor may have settled that by deleting it.
        """
        known = merged_before | {
            _cell_key(line.who, *cell) for line in self.lines for cell in line.cells.items()
        }
        lines = []
        for line in other.lines:
            cells = dict(e for e in line.cells.items() if _cell_key(line.who, *e) not in known)
            if cells:
                lines.append((line.who, cells))
        keys = {_cell_key(who, *cell) for who, cells in lines for cell in cells.items()}
        # Without its id or section, a line could pass for a namesake's.
        titles = [*_WHO_COLUMNS, *(title for _, cells in lines for title in cells)]
        return self._with_lines(lines, titles) if lines else None, keys

    def _with_lines(
        self, lines: Sequence[tuple[Identity, Mapping[str, str]]], titles: list[str]
    ) -> bytes | None:
        """Return the file with more lines and those of these columns that it lacks, if any."""
        columns = {title: index for title, index in self._columns.items() if index is not None}
        columns |= {self._hand_titles[name]: index for name, index in self._hand_columns.items()}
        new_titles = [title for title in dict.fromkeys(titles) if title not in columns]
        width = len(self._table.titles)
        columns |= {title: index for index, title in enumerate(new_titles, start=width)}
        rows = []
        for who, marks in lines:
            row = [""] * (width + len(new_titles))
            texts = {"learner": who.name, "id": who.id, "section": who.section, **marks}
            for title in texts.keys() & columns.keys():
                row[columns[title]] = escape_formula(texts[title], keep="\r\n")
            if any(row):
                rows.append(row)
        return self._table.extended(new_titles, rows) if new_titles or rows else None

    def _is_header(self, lines: list[Line]) -> bool:
        cells = lines[0].cells
        says_who = column_of(cells, *_WHO_COLUMNS["learner"], *_WHO_COLUMNS["id"]) is not None
        has_marks = any(column_of(cells, *titles) is not None for titles in _MARK_COLUMNS.values())
        return says_who and (has_marks or bool(self._find_hand_columns(cells)))

    def _find_hand_columns(self, titles: list[str]) -> dict[str, int]:
        """Return the column of each problem that a person marks, if it has one."""
        # Only the case may differ, since Q1.1 is not Q11.
        lowered = [title.casefold() for title in titles]
        return {
            name: lowered.index(title.casefold())
            for name, title in self._hand_titles.items()
            if title.casefold() in lowered
        }

    def _read_line(self, line: Line) -> MarksLine:
        cells = {name: unescape_formula(line.cell(index)) for name, index in self._columns.items()}
        scheme = self._scheme
        most = scheme.full_marks + scheme.max_bonus
        fields: dict[str, Any] = {}
        if cells["comment"]:
            fields["comment"] = cells["comment"]
        if cells["style"] not in _NO_NUMBER:
            most_style = most if scheme.max_style is None else scheme.max_style
            fields["style"] = self._deduction(line, "style", cells["style"], most_style)
        late = cells["late_penalty"]
        if late.endswith("%"):
            fields["late_percent"] = self._deduction(line, "late penalty", late[:-1], most=100)
        elif late not in _NO_NUMBER:
            fields["late_points"] = self._deduction(line, "late penalty", late, most)
        if cells["override"] not in _NO_NUMBER:
            limit = most * _MOST_TIMES_FULL_MARKS
            fields["override"] = self._points(line, "override", cells["override"], limit)
        if cells["appeal"] not in _NO_NUMBER:
            fields["appeal"] = self._points(line, "appeal", cells["appeal"], most)
        if cells["extension"] not in _NO_NUMBER:
            fields["extension"] = self._extension(line, cells["extension"])

        by_hand = {}
        texts = {title: cells[title] for title in _MARK_COLUMNS}
        for name, points in scheme.hand_marked.items():
            cell = unescape_formula(line.cell(self._hand_columns.get(name)))
            texts[self._hand_titles[name]] = cell
            if cell not in _NO_NUMBER:
                by_hand[name] = self._points(line, f"mark for {name}", cell, points)
        who = Identity(cells["learner"], cells["id"], section=cells["section"])
        texts = {title: text for title, text in texts.items() if text not in _NO_NUMBER}
        return MarksLine(line.number, who, fields, by_hand, texts)

    def _extension(self, line: Line, cell: str) -> str:
        """Return an extension as it was typed, once it is known to fit any deadline."""
        if self._deadline:
            try:
                self._deadline.extended(cell)
            except InputError as error:
                raise self._table.error(line, str(error)) from None
        return cell

    def _deduction(self, line: Line, what: str, cell: str, most: float) -> float:
        """Return the points to take off, whether they are written 2 or -2."""
        number = self._number(line, what, cell, most)
        if cell.startswith(("+", "＋")) and number:
            words = (
                f"the {what} is taken off, so leave out the + of {cell}. Add points under appeal"
            )
            raise self._table.error(line, words)
        return abs(number)

    def _points(self, line: Line, what: str, cell: str, most: float) -> float:
        """Return points that are given, which cannot be negative."""
        number = self._number(line, what, cell, most)
        if number < 0:
            raise self._table.error(line, f"the {what} gives points, so it is 0 or more")
        return number

    def _number(self, line: Line, what: str, cell: str, most: float) -> float:
        """Return the number in a cell, or raise InputError with its line."""
        number = number_in(cell)
        if number is None:
            examples = "2.5 or 10%" if what == "late penalty" else "2 or 2.5"
            words = f"the {what} must be a number, such as {examples}, not '{shortened(cell, 40)}'"
            raise self._table.error(line, words)
        if abs(number) > most:
            words = f"the {what} may be at most {most:g}, not {cell}"
            if what in ("late penalty", "override"):
                words += f". Full marks are {self._scheme.full_marks:g} points"
            raise self._table.error(line, words)
        return number


def _who_key(learner: Identity) -> tuple[str, ...]:
    return (loose_id(learner.id),) if learner.id else (learner.name, learner.section)


def _cell_key(who: Identity, title: str, cell: str) -> str:
    """Return what is the same for one mark in any copy, be it written 2.5 or 2,50."""
    number = number_in(cell)
    return json.dumps([*_who_key(who), title, cell if number is None else abs(number)])


def _hand_titles(scheme: Scheme) -> dict[str, str]:
    """Return the title of each hand-marked problem's column, which no other column may have."""
    taken = [title for titles in (_WHO_COLUMNS | _MARK_COLUMNS).values() for title in titles]
    return {
        name: name if column_of(taken, name) is None else f"{name} (by hand)"
        for name in scheme.hand_marked
    }
