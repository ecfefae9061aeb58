"""Fill one column of the roster with grades, for the platform to import."""

import re
from collections.abc import Mapping
from pathlib import PurePath

from ...core.errors import InputError
from ...core.text import counted, join_words, shortened
from ..scheme import Scheme
from ..spreadsheet import escape_formula
from ..table import Line, folded_text, number_in
from .roster import Member, Roster

ENDINGS = ".csv", ".tsv", ".txt", ".xls"
"""The endings that the filled file keeps from the roster. Any other becomes .csv."""
_EXCUSED = "ex", "excused", "exempt", "exempted"
_NO_GRADE = {
    folded_text(words)
    for words in ("", "N/A", "Needs Grading", "In Progress", "Necesita calificación", "En curso")
}
"""What platforms write where there is no grade. A dash is folded to nothing."""


class Gradebook:
    """A roster, and the column in it for this assignment.

    `column` is that column's title, if the instructor gave it. Raises InputError if there is no
    such column, so make this before the grading.
    """

    def __init__(self, roster: Roster, scheme: Scheme, column: str | None) -> None:
        self.roster = roster
        self._table = roster.table
        self._scheme = scheme
        self._column = self._find_column(column)
        self._is_new_column = self._column >= len(self._table.titles)
        if self._is_new_column:
            self.title = column or scheme.title
        else:
            self.title = self._table.titles[self._column]
        ending = PurePath(self._table.name).suffix.lower()
        self.file = "gradebook" + (ending if ending in ENDINGS else ".csv")
        """The name of the filled file in the results folder."""

    @property
    def description(self) -> str:
        """Words on what the filled file is."""
        change = "added" if self._is_new_column else "filled"
        words = f"{self._table.name}, with '{self.title}' {change}"
        columns = self.roster.columns
        return f"{words}. {columns.import_advice}." if columns and columns.import_advice else words

    def excused_lines(self) -> set[int]:
        """Return the numbers of the lines whose learners are excused from this assignment."""
        body = self._table.body
        return {line.number for line in body if folded_text(line.cell(self._column)) in _EXCUSED}

    def filled(self, grades: Mapping[Member, float]) -> tuple[bytes, list[str]]:
        """Return the file with these grades, and what to know before importing it."""
        columns = self.roster.columns
        maximum = number_in(columns.maximum(self._column)) if columns else None
        limit = maximum if columns and columns.refuses_more else None
        lines = {line.number: line for line in self._table.body}
        decimal_sign = self._table.decimal_sign

        new_cells = {}
        if self._is_new_column:
            new_cells = dict.fromkeys(lines, "")
            if self._table.header:
                new_cells[self._table.header.number] = escape_formula(self.title)
        members_by_remark: dict[str, list[Member]] = {}
        for member, grade in grades.items():
            line = lines[member.line]
            value, remark = self._grade_to_enter(grade, line.cell(self._column), limit)
            remarks = [remark]
            if value is not None:
                new_cells[member.line] = _number_text(value, decimal_sign)
                remarks += self._cautions(line, value, maximum)
            for remark in filter(None, remarks):
                members_by_remark.setdefault(remark, []).append(member)
        notices = self._notices(maximum, members_by_remark)
        return self._table.filled(self._column, new_cells), notices

    def _cautions(self, line: Line, grade: float, maximum: float | None) -> list[str]:
        """Return a remark for each thing that the platform may do with a grade in this line."""
        columns = self.roster.columns
        if not columns:
            return []
        cautions = columns.cautions_on_line(line)
        if columns.above_maximum and maximum is not None and grade > maximum:
            cautions.append(f"got more than {maximum:g}, {columns.above_maximum}")
        return cautions

    def _grade_to_enter(
        self, grade: float, old_cell: str, limit: float | None
    ) -> tuple[float | None, str]:
        """Return what to write in a cell, or None to leave it, and any remark about that."""
        if folded_text(old_cell) in _EXCUSED:
            return None, "left as excused"
        if limit is not None and grade > limit:
            # Cutting off a bonus is fair, but below full marks the scale is another one.
            if limit < self._scheme.full_marks:
                return None, f"left as they were, as the platform takes no grade above {limit:g}"
            return limit, f"cut to {limit:g}, as the platform takes no more"
        if folded_text(old_cell) not in _NO_GRADE and number_in(old_cell) != grade:
            return grade, "given a grade other than the one they had"
        return grade, ""

    def _notices(
        self, maximum: float | None, members_by_remark: dict[str, list[Member]]
    ) -> list[str]:
        notices = []
        full_marks = self._scheme.full_marks
        if maximum is not None and not full_marks <= maximum <= full_marks + self._scheme.max_bonus:
            notices.append(
                f"The gradebook has '{self.title}' out of {maximum:g}, but full marks are "
                f"{full_marks:g}. The grades were not scaled."
            )
        columns = self.roster.columns
        if columns and (caution := columns.caution_on_column(self._column)):
            notices.append(f"The grades are under '{self.title}'. {caution}")
        for remark, members in members_by_remark.items():
            names = shortened("; ".join(member.label for member in members), 300)
            count = counted(len(members), "learner")
            notices.append(f"In {self.file}, {count} {remark}: {names}.")
        return notices

    def _find_column(self, given_title: str | None) -> int:
        """Return the column to fill, which in a plain list may be a new one."""
        columns = self.roster.columns
        if columns and columns.grade is not None and not given_title:
            return columns.grade
        every_column = self._assignments_by_column()
        assignments = {
            column: assignment
            for column, assignment in every_column.items()
            if not (columns and columns.is_read_only(column))
        }
        found = self._fitting_columns(assignments, given_title)
        if len(found) == 1:
            return found[0]
        if not found and not columns:
            return max(len(line.cells) for line in self._table.lines)

        message = (
            f"{self._table.name} has {'several columns' if found else 'no column'} for "
            f"'{given_title or self._scheme.title}'. Name one with --column"
        )
        if given_title and not found and self._fitting_columns(every_column, given_title):
            message = (
                f"the platform takes no grades in '{given_title}' of {self._table.name}. "
                "Name another with --column"
            )
        offered = [column for column in found or assignments if assignments[column]]
        if offered:
            choices = [f"'{self._table.titles[column]}'" for column in offered]
            message += f": {shortened(join_words(choices, 'or'), 600)}"
        raise InputError(message)

    def _assignments_by_column(self) -> dict[int, str]:
        """Return the assignment, or "", that each column names. Those about people are left out."""
        columns = self.roster.columns
        assignment_in = columns.assignment_in if columns else _assignment_in_plain_list
        return {
            column: assignment_in(title)
            for column, title in enumerate(self._table.titles)
            if not self.roster.is_about_people(column)
        }

    def _fitting_columns(self, assignments: dict[int, str], given_title: str | None) -> list[int]:
        """Return the columns that fit best: exactly, in another spelling, or before a colon."""
        if given_title:
            titles = self._table.titles
            exact = [column for column in assignments if titles[column] == given_title.strip()]
            if exact:
                return exact
            wanted = {_comparable(given_title)}
        else:
            file_stem = self._scheme.file.removesuffix(".py")
            wanted = {_comparable(self._scheme.title), _comparable(file_stem)}

        whole = []
        before_colon = []
        for column, assignment in assignments.items():
            if not assignment:
                continue
            if _comparable(assignment) in wanted:
                whole.append(column)
            elif _comparable(assignment.partition(":")[0]) in wanted:
                before_colon.append(column)
        return whole or before_colon


def _number_text(value: float, decimal_sign: str) -> str:
    return f"{value:.5f}".rstrip("0").rstrip(".").replace(".", decimal_sign)


def _assignment_in_plain_list(title: str) -> str:
    # Moodle's export of a whole course is read as a plain list, and has 'Assignment: TITLE (Real)'.
    return title.removeprefix("Assignment: ").removesuffix(" (Real)")


def _comparable(title: str) -> str:
    """Return a key that 'Homework 4a' and 'HW 04A' share, but not 'HW 1.1' and 'HW 11'."""
    # A letter on each side keeps two numbers apart once the punctuation is gone.
    fenced = re.sub(r"[0-9]+", lambda number: f"n{number[0].lstrip('0')}n", title)
    return folded_text(fenced).replace("homework", "hw")
