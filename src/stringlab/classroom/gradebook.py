"""Fill one column of the roster, for the platform to import."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePath

from .._support.errors import InputError
from .._support.text import counted, join_words, shortened
from ..reports.spreadsheet import defused
from ..reports.summary import Scheme
from .roster import Member, Roster
from .table import folded_text, number_in

ENDINGS = ".csv", ".tsv", ".txt", ".xls"
_EXCUSED = "ex", "excused", "exempt", "exempted"


class Gradebook:
    """Raises InputError if the column is not found, so make it before the grading."""

    def __init__(self, roster: Roster, scheme: Scheme, column: str | None) -> None:
        self.roster, self._table, self._scheme = roster, roster.table, scheme
        self._new_title = column or scheme.title
        self._column = self._find_column(column)
        ending = PurePath(self._table.name).suffix.lower()
        self.file = "gradebook" + (ending if ending in ENDINGS else ".csv")

    @property
    def title(self) -> str:
        return self._table.titles[self._column] if self._is_there else self._new_title

    @property
    def description(self) -> str:
        return f"{self._table.name}, with '{self.title}' {'filled' if self._is_there else 'added'}"

    def filled(self, grades: Mapping[Member, float]) -> tuple[bytes, list[str]]:
        """The file, and what the instructor should know before importing it."""
        table, columns = self._table, self.roster.columns
        most = number_in(columns.maximum(self._column)) if columns else None
        limit = most if columns and columns.refuses_more else None
        cells = {line.number: line.cell(self._column) for line in table.body}
        values, sign = {}, table.decimal_sign
        if not self._is_there:
            values = dict.fromkeys(cells, "")
            values |= {table.header.number: defused(self.title)} if table.header else {}
        remarks: dict[str, list[Member]] = {}
        for member, grade in grades.items():
            value, remark = self._entry(grade, cells[member.line], limit)
            if value is not None:
                values[member.line] = f"{value:.5f}".rstrip("0").rstrip(".").replace(".", sign)
            if remark:
                remarks.setdefault(remark, []).append(member)
        return table.filled(self._column, values), list(self._notices(most, remarks))

    def _entry(self, grade: float, cell: str, limit: float | None) -> tuple[float | None, str]:
        if folded_text(cell) in _EXCUSED:
            return None, "left as excused"
        if limit is not None and grade > limit:
            if limit < self._scheme.max_score:
                return None, f"left as they were, as the platform takes no grade above {limit:g}"
            return limit, f"cut to {limit:g}, as the platform takes no more"
        is_changed = cell not in ("", "-") and number_in(cell) != grade
        return grade, "given a grade other than the one they had" if is_changed else ""

    def _notices(self, most: float | None, remarks: dict[str, list[Member]]) -> Iterator[str]:
        full, bonus = self._scheme.max_score, self._scheme.max_bonus
        if most is not None and not full <= most <= full + bonus:
            yield (
                f"The gradebook has '{self.title}' out of {most:g}, but full marks are {full:g}. "
                "The grades were not scaled."
            )
        for remark, members in remarks.items():
            names = shortened("; ".join(member.label for member in members), 300)
            yield f"In {self.file}, {counted(len(members), 'learner')} {remark}: {names}."

    @property
    def _is_there(self) -> bool:
        return self._column < len(self._table.titles)

    def _find_column(self, named: str | None) -> int:
        table, columns = self._table, self.roster.columns
        if columns and columns.grade is not None and not named:
            return columns.grade
        titles = {
            column: columns.title(title) if columns else _plain_title(title)
            for column, title in enumerate(table.titles)
            if not self.roster.is_about_people(column)
        }
        wanted = set(
            map(_essence, [named] if named else [self._scheme.title, self._scheme.file[:-3]])
        )
        found = (
            [c for c in titles if named and table.titles[c] == named.strip()]
            or [c for c, title in titles.items() if title and _essence(title) in wanted]
            or [
                c
                for c, title in titles.items()
                if title and _essence(title.split(":")[0]) in wanted
            ]
        )
        if len(found) == 1:
            return found[0]
        if not found and not columns:
            return max(len(line.cells) for line in filter(None, [table.header, *table.body]))
        choices = [f"'{table.titles[c]}'" for c in found or titles if titles[c]]
        raise InputError(
            f"{table.name} has {'several columns' if found else 'no column'} for "
            f"'{named or self._scheme.title}'. Name one with --column"
            + (f": {shortened(join_words(choices, 'or'), 600)}" if choices else "")
        )


def _plain_title(title: str) -> str:
    """Moodle's export of a whole course has 'Assignment: TITLE (Real)'."""
    return title.removeprefix("Assignment: ").removesuffix(" (Real)")


def _essence(title: str) -> str:
    """The same for 'Homework 4a' and 'HW 04A', but not for 'HW 1.1' and 'HW 11'."""
    numbers = re.sub(r"[0-9]+", lambda number: f"n{number[0].lstrip('0')}n", title)
    return folded_text(numbers).replace("homework", "hw")
