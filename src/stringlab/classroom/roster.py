"""The class list: a platform's gradebook, or a plain list."""

from typing import NamedTuple

from .._support.errors import InputError
from .platforms import PLATFORMS
from .platforms.platform import Columns
from .table import Line, Table, column_of, folded_text

_ID_TITLES = [
    *("ID", "User ID", "Student ID", "SID", "SIS User ID", "ID number", "Student number"),
    *("OrgDefinedId", "GitHub username", "Username", "Login", "SIS Login ID", "NetID"),
    *("Andrew ID", "Email", "Email address", "Identifier"),
]
_NAME_TITLES = "Student", "Full name", "Name", "Learner", "Student name"
_FIRST_NAME_TITLES = "First name", "Given name", "First"
_LAST_NAME_TITLES = "Last name", "Surname", "Family name", "Last"
_SECTION_TITLES = "Section", "Sections", "Section name", "Section membership", "Group"
_WHO_TITLES = [*_ID_TITLES, *_NAME_TITLES, *_FIRST_NAME_TITLES, *_LAST_NAME_TITLES]
_KEYS_ABOUT_PEOPLE = set(map(folded_text, [*_WHO_TITLES, *_SECTION_TITLES]))


class Member(NamedTuple):
    line: int
    name: str
    id: str
    other_ids: tuple[str, ...] = ()
    section: str = ""
    late: bool = False

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.name and self.id else self.name or self.id


class Roster:
    def __init__(self, data: bytes, name: str) -> None:
        self.table = table = Table(data, name, _is_header)
        lines = [table.header, *table.body] if table.header else []
        self.platform, self.columns = _recognised(lines) if lines else ("", None)
        people = self._titled_members() if table.header else map(_untitled_member, table.body)
        self.members = [member for member in people if folded_text(member.id + member.name)]
        if not self.members:
            raise InputError(f"{name} lists nobody")

    def is_about_people(self, column: int) -> bool:
        is_key = self.columns is not None and column == self.columns.key
        return is_key or folded_text(self.table.titles[column]) in _KEYS_ABOUT_PEOPLE

    def _titled_members(self) -> list[Member]:
        titles, columns = self.table.titles, self.columns
        ids = [c for title in _ID_TITLES if (c := column_of(titles, title)) is not None]
        names = [column_of(titles, *_FIRST_NAME_TITLES), column_of(titles, *_LAST_NAME_TITLES)]
        whole_name = column_of(titles, *_NAME_TITLES)
        if None in names and whole_name is not None:
            names = [whole_name, *(c for c in names if c is not None and c != whole_name)]
        elif columns and columns.refuses_more and names == [None, None]:
            names = [columns.key + 1]  # Its title is translated.
        section = column_of(titles, *_SECTION_TITLES)
        members = []
        for line in self.table.body:
            others = [cell.removeprefix("#") for cell in map(line.cell, ids) if cell.strip("#")]
            id_ = columns.id_in(line.cell(columns.key)) if columns else ""
            # A gradebook's lines without an id are about its columns, such as their points.
            if id_ or not columns or (others and not line.cell(columns.key).strip("#")):
                name = " ".join(filter(None, map(line.cell, names)))
                is_late = bool(columns and columns.is_late(line))
                id_ = id_ or next(iter(others), "")
                members.append(
                    Member(line.number, name, id_, tuple(others), line.cell(section), is_late)
                )
        return members


def _recognised(lines: list[Line]) -> tuple[str, Columns | None]:
    for platform in PLATFORMS.values():
        if columns := platform.gradebook(lines):
            return platform.name, columns
    return "", None


def _is_header(lines: list[Line]) -> bool:
    return column_of(lines[0].cells, *_WHO_TITLES) is not None or bool(_recognised(lines)[1])


def _untitled_member(line: Line) -> Member:
    cells = list(filter(None, line.cells))
    ids = [c for c in cells if "@" in c or (" " not in c and any(map(str.isdigit, c)))]
    words = [cell for cell in cells if cell not in ids]
    # A lone word may be a name or a login.
    ids += [word for word in words if " " not in word and len(words) == 1]
    return Member(line.number, " ".join(words), next(iter(ids), ""), tuple(ids))
