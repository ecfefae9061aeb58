"""Read the marks file, in which an instructor adds to the automatic scores. It is never changed."""

from dataclasses import replace
from typing import Any, NamedTuple

from ..._support.errors import InputError
from ..._support.text import join_words, shortened
from ..learner import Learner
from ..mark import Mark
from ..row import Row
from ..scheme import Scheme
from ..spreadsheet import as_csv, unescape_formula
from ..table import Line, Table, column_of, number_in
from .names import exact_id, loose_id, spellings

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
}
_NO_NUMBER = "", "-", "–"


class MarksLine(NamedTuple):
    """One line of the marks file."""

    number: int
    name: str
    id: str
    section: str
    fields: dict[str, Any]
    """The fields of a Mark that it fills in."""


def blank_marks(rows: list[Row]) -> bytes:
    """Return a marks file with an empty line for each learner."""
    empty_cells = [""] * len(_MARK_COLUMNS)
    lines = [[row.learner.name, row.learner.id, row.learner.section, *empty_cells] for row in rows]
    return as_csv([*_WHO_COLUMNS, *_MARK_COLUMNS], lines)


class Marks:
    """The contents of a marks file.

    Raises InputError for a value that cannot be used, so read the file before the grading.
    """

    def __init__(self, data: bytes, name: str, scheme: Scheme) -> None:
        self._table = Table(data, name, _is_header)
        self._scheme = scheme
        if self._table.body and not self._table.header:
            columns = join_words(list(_MARK_COLUMNS))
            raise InputError(f"{name} needs a header with learner or id, and some of {columns}")
        self._columns = {
            column: column_of(self._table.titles, *titles)
            for column, titles in (_WHO_COLUMNS | _MARK_COLUMNS).items()
        }
        lines = [self._read_line(line) for line in self._table.body]
        self.lines = [line for line in lines if line.fields]
        """The lines that give a mark."""

    def apply(self, rows: list[Row]) -> tuple[list[Row], list[str]]:
        """Return the rows with their marks, and a notice for all that was not applied."""
        finder = _LearnerFinder([row.learner for row in rows])
        notices = self._unread_column_notices()
        fields_by_row: list[dict[str, Any]] = [{} for _ in rows]
        for line in self.lines:
            index, why_not = finder.find(line)
            if index is None:
                notices.append(self._notice(line, f"{why_not}, so the line was not applied"))
                continue
            fields = fields_by_row[index]
            clashes = []
            for field, value in line.fields.items():
                if fields.setdefault(field, value) != value:
                    clashes.append(field)
            if clashes:
                what = clashes[0].partition("_")[0]  # late_points and late_percent are "late".
                words = f"has a different {what} on an earlier line, which counts"
                notices.append(self._notice(line, words))
        marked = [
            replace(row, mark=Mark(**fields))
            for row, fields in zip(rows, fields_by_row, strict=True)
        ]
        return marked, notices

    def _notice(self, line: MarksLine, words: str) -> str:
        who = shortened(" ".join(filter(None, [line.name, line.id])), 100)
        return f"{self._table.name}, line {line.number}: '{who}' {words}."

    def _unread_column_notices(self) -> list[str]:
        """Tell of columns that are filled in and not known, since a title may be misspelt."""
        unread = []
        for column, title in enumerate(self._table.titles):
            is_known = column in self._columns.values()
            if not is_known and any(line.cell(column) for line in self._table.body):
                unread.append(f"'{title}'")
        if not unread:
            return []
        titles = shortened(join_words(unread), 200)
        known = join_words(list(_MARK_COLUMNS), "or")
        return [f"{self._table.name}: {titles} was not read. Marks go under {known}."]

    def _read_line(self, line: Line) -> MarksLine:
        cells = {name: unescape_formula(line.cell(index)) for name, index in self._columns.items()}
        fields: dict[str, Any] = {}
        if cells["comment"]:
            fields["comment"] = cells["comment"]

        # A deduction is one whether it is written 2 or -2.
        style = cells["style"]
        if style not in _NO_NUMBER:
            fields["style"] = abs(self._number(line, "style", style, self._scheme.max_style))
        late = cells["late_penalty"]
        if late.endswith("%"):
            fields["late_percent"] = abs(self._number(line, "late penalty", late[:-1], most=100))
        elif late not in _NO_NUMBER:
            fields["late_points"] = abs(self._number(line, "late penalty", late))

        if cells["override"] not in _NO_NUMBER:
            fields["override"] = self._number(line, "override", cells["override"])
            if fields["override"] < 0:
                raise self._table.error(line, "an override is the final grade, so it is 0 or more")
        return MarksLine(line.number, cells["learner"], cells["id"], cells["section"], fields)

    def _number(self, line: Line, what: str, cell: str, most: float | None = None) -> float:
        """Return the number in a cell, or raise InputError with its line."""
        number = number_in(cell)
        if number is None:
            examples = "2.5 or 10%" if what == "late penalty" else "2 or 2.5"
            words = f"the {what} must be a number, such as {examples}, not '{shortened(cell, 40)}'"
            raise self._table.error(line, words)
        if most is not None and abs(number) > most:
            raise self._table.error(line, f"the {what} may be at most {most:g}, not {cell}")
        return number


def _is_header(lines: list[Line]) -> bool:
    cells = lines[0].cells
    says_who = column_of(cells, *_WHO_COLUMNS["learner"], *_WHO_COLUMNS["id"]) is not None
    has_marks = any(column_of(cells, *titles) is not None for titles in _MARK_COLUMNS.values())
    return says_who and has_marks


class _LearnerFinder:
    """Finds the learner that a line of marks is about. Learners are known by their index."""

    def __init__(self, learners: list[Learner]) -> None:
        self._learners = learners
        self._by_own_id: dict[str, set[int]] = {}
        self._by_exact_text: dict[str, set[int]] = {}
        self._by_loose_text: dict[str, set[int]] = {}
        self._by_spelling: dict[str, set[int]] = {}
        for index, learner in enumerate(learners):
            self._by_own_id.setdefault(exact_id(learner.id), set()).add(index)
            for text in filter(None, [learner.id, learner.name, *learner.aliases]):
                self._by_exact_text.setdefault(exact_id(text), set()).add(index)
                self._by_loose_text.setdefault(loose_id(text), set()).add(index)
                for spelling in spellings(text):
                    self._by_spelling.setdefault(spelling, set()).add(index)

    def find(self, line: MarksLine) -> tuple[int | None, str]:
        """Return the one learner that the line is about, or None and why there is not one."""
        by_id = self._find_by_id(line.id)
        by_name = self._find_by_name(line.name)
        if by_id and by_name:
            found = by_id & by_name
            if not found:
                return None, "is one learner's name and another's id"
        elif by_id:
            found = by_id
        elif line.id:
            # An id that is not known is someone else's, unless this learner has none.
            found = {index for index in by_name if not self._learners[index].id}
        else:
            found = by_name

        if line.section:
            in_section = {index for index in found if self._learners[index].section == line.section}
            found = in_section or found
        if not found:
            return None, "matches no learner"
        if len(found) > 1:
            return None, f"may be any of {len(found)} learners: give an id or a section"
        return min(found), ""

    def _find_by_id(self, text: str) -> set[int]:
        if not text:
            return set()
        return (
            self._by_own_id.get(exact_id(text))
            or self._by_exact_text.get(exact_id(text))
            or self._by_loose_text.get(loose_id(text), set())
        )

    def _find_by_name(self, text: str) -> set[int]:
        # The column of names may hold an id.
        exact = self._by_exact_text.get(exact_id(text)) or self._find_by_id(text)
        if exact:
            return exact
        found: set[int] = set()
        for spelling in spellings(text):
            found.update(self._by_spelling.get(spelling, ()))
        return found
