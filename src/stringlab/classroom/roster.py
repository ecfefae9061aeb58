"""Read the roster, which is a platform's gradebook or a plain list, and fill it with grades."""

import re
from collections.abc import Mapping
from pathlib import PurePath

from ..core.errors import InputError
from ..core.text import counted, join_words, shortened
from .platforms import PLATFORMS
from .platforms.platform import Columns
from .records import GRADEBOOK_ENDINGS, RosterLine, Scheme
from .table import Line, Table, column_of, escape_formula, folded_text, number_in
from .workbook import WorkbookTable, read_table

# In each of these, a title that comes earlier is preferred.
_ID_TITLES = [
    *("ID", "User ID", "Student ID", "SID", "SIS User ID", "ID number", "Student number"),
    *("OrgDefinedId", "GitHub username", "Username", "Login", "SIS Login ID", "NetID"),
    *("Andrew ID", "Email", "Email address", "Identifier"),
    *("Matrikelnummer", "Matrikelnr", "ID-Nummer", "Benutzername", "Anmeldename", "E-Mail-Adresse"),
    *("Numéro étudiant", "Numéro d'étudiant", "Numéro d'identification", "Matricule"),
    *("Nom d'utilisateur", "Identifiant", "Courriel", "Adresse de courriel", "Adresse e-mail"),
    *("Número de ID", "Matrícula", "Nombre de usuario", "Usuario", "Correo"),
    *("Correo electrónico", "Dirección de correo"),
]
_NAME_TITLES = [
    *("Student", "Full name", "Name", "Learner", "Student name", "Vollständiger Name"),
    *("Nom complet", "Nom", "Étudiant", "Nombre completo", "Nombre", "Estudiante", "Alumno"),
]
_FIRST_NAME_TITLES = "First name", "Given name", "First", "Vorname", "Prénom"
_LAST_NAME_TITLES = [
    *("Last name", "Surname", "Family name", "Last", "Nachname", "Familienname"),
    *("Nom de famille", "Apellidos", "Apellido"),
]
_SECTION_TITLES = [
    *("Section", "Sections", "Section name", "Section membership", "Group"),
    *("Gruppe", "Groupe", "Sección", "Grupo"),
]
# Autolab's roster has no header, and always these columns among its eleven.
_AUTOLAB_EMAIL, _AUTOLAB_LAST_NAME, _AUTOLAB_FIRST_NAME, _AUTOLAB_SECTION = 1, 2, 3, 10

_TEST_STUDENT_NAMES = "Student, Test", "Test Student"
"""What Canvas calls the learner that it makes up for its Student View."""

_WHO_TITLES = [*_ID_TITLES, *_NAME_TITLES, *_FIRST_NAME_TITLES, *_LAST_NAME_TITLES]
_FOLDED_TITLES_ABOUT_PEOPLE = {folded_text(title) for title in [*_WHO_TITLES, *_SECTION_TITLES]}


class Roster:
    """The people that a file lists. Raises InputError if it is no table, or lists nobody."""

    def __init__(self, data: bytes, name: str) -> None:
        self.table = read_table(data, name, _is_header)
        self.platform = ""
        """The name of the platform that exported it, or "" for a plain list."""
        self.columns: Columns | None = None
        """That platform's layout."""
        if self.table.header:
            self.platform, self.columns = _recognise(self.table.lines)
            members = self._members_by_titles()
        elif _is_autolabs(self.table.body):
            members = [_autolab_member(line) for line in self.table.body]
        else:
            _refuse_unknown_header(self.table)
            members = [_member_by_guess(line) for line in self.table.body]
        self.members = [member for member in members if folded_text(member.id + member.name)]
        if not self.members:
            raise InputError(f"{name} lists nobody")

    def is_about_people(self, column: int) -> bool:
        """Tell whether a column holds names, ids or sections, and so must never get grades."""
        if self.columns and column == self.columns.key:
            return True
        return folded_text(self.table.titles[column]) in _FOLDED_TITLES_ABOUT_PEOPLE

    def _members_by_titles(self) -> list[RosterLine]:
        """Read the people of a table that has a header."""
        titles = self.table.titles
        id_columns = [column_of(titles, title) for title in _ID_TITLES]
        name_columns = self._name_columns()
        section_column = column_of(titles, *_SECTION_TITLES)
        team_column = self.columns.team if self.columns else column_of(titles, "Team", "Group")
        members = []
        for line in self.table.body:
            id_cells = [line.cell(column) for column in id_columns]
            ids = tuple(cell.removeprefix("#") for cell in id_cells if cell.strip("#"))
            main_id = ids[0] if ids else ""
            is_late = False
            if self.columns:
                key_cell = line.cell(self.columns.key)
                if platform_id := self.columns.id_in(key_cell):
                    main_id = platform_id
                elif not ids or key_cell.strip("#"):
                    continue  # The line is about the columns, such as their points or totals.
                is_late = self.columns.is_late(line)
            name = " ".join(line.cell(column) for column in name_columns if line.cell(column))
            member = RosterLine(
                name,
                main_id,
                aliases=ids,
                section=line.cell(section_column),
                late=is_late,
                team=line.cell(team_column),
                line=line.number,
                hand_in_time=line.cell(self.columns.hand_in_time if self.columns else None),
                is_test_student=self.platform == "canvas" and name in _TEST_STUDENT_NAMES,
            )
            members.append(member)
        return members

    def _name_columns(self) -> list[int]:
        """Return the columns whose cells, joined, make a person's name."""
        titles = self.table.titles
        first = column_of(titles, *_FIRST_NAME_TITLES)
        last = column_of(titles, *_LAST_NAME_TITLES)
        if first is not None and last is not None:
            return [first, last]
        if self.columns and self.columns.name is not None and self.columns.surname is not None:
            return [self.columns.name, self.columns.surname]
        # Beside a first name or a surname, a column called Name holds the rest of the name.
        whole = column_of(titles, *_NAME_TITLES)
        found = [column for column in (first, whole, last) if column is not None]
        if not found and self.columns and self.columns.name is not None:
            return [self.columns.name]
        return found


def _recognise(lines: list[Line]) -> tuple[str, Columns | None]:
    """Return the platform whose gradebook begins with these lines, and its layout."""
    for platform in PLATFORMS.values():
        if columns := platform.recognise_gradebook(lines):
            return platform.name, columns
    return "", None


def _is_header(lines: list[Line]) -> bool:
    # Someone may be called Nom, or Last, but no title is an email.
    has_email = any("@" in cell and " " not in cell for cell in lines[0].cells)
    if not has_email and column_of(lines[0].cells, *_WHO_TITLES) is not None:
        return True
    _, columns = _recognise(lines)
    return columns is not None


def _is_autolabs(lines: list[Line]) -> bool:
    """Tell whether each line has a semester, an email and nine more cells."""
    return all(
        len(line.cells) > _AUTOLAB_SECTION and "@" in line.cell(_AUTOLAB_EMAIL) for line in lines
    )


def _autolab_member(line: Line) -> RosterLine:
    email = line.cell(_AUTOLAB_EMAIL)
    name = f"{line.cell(_AUTOLAB_FIRST_NAME)} {line.cell(_AUTOLAB_LAST_NAME)}".strip()
    section = line.cell(_AUTOLAB_SECTION)
    return RosterLine(name, email, aliases=(email,), section=section, line=line.number)


def _refuse_unknown_header(table: Table) -> None:
    """Refuse a first line that has a word over a column of emails or numbers: it is no person."""
    if len(table.body) < 2:
        return
    first, *others = table.body
    if len(first.cells) == 1 or any(_is_email_or_number(cell) for cell in first.cells):
        return
    for column, title in enumerate(first.cells):
        if title and all(_is_email_or_number(line.cell(column)) for line in others):
            raise table.error(
                first,
                "this seems to be a header, but none of its titles is known. "
                "Call the columns name, id, email or section",
            )


def _member_by_guess(line: Line) -> RosterLine:
    """Read a line of a list with no header, telling ids from names by their look."""
    ids = [cell for cell in line.cells if _looks_like_id(cell)]
    names = [cell for cell in line.cells if cell and not _looks_like_id(cell)]
    if len(names) == 1 and " " not in names[0]:
        ids.append(names[0])  # A lone word may be a name or a login.
    main_id = ids[0] if ids else ""
    return RosterLine(" ".join(names), main_id, aliases=tuple(ids), line=line.number)


def _is_email_or_number(cell: str) -> bool:
    return "@" in cell or cell.isdigit()


def _looks_like_id(cell: str) -> bool:
    has_digit = any(character.isdigit() for character in cell)
    return "@" in cell or (has_digit and " " not in cell)


# Fill one column of the roster with grades, for the platform to import.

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
        if isinstance(self._table, WorkbookTable):
            ending = ".xlsx"
        elif ending not in GRADEBOOK_ENDINGS or ending == ".xlsx":
            ending = ".csv"
        self.file = f"gradebook{ending}"
        """The name of the filled file in the results folder."""

    @property
    def description(self) -> str:
        """Words on what the filled file is."""
        change = "added" if self._is_new_column else "filled"
        words = f"{self._table.name}, with '{self.title}' {change}"
        columns = self.roster.columns
        if columns and isinstance(self._table, WorkbookTable):
            words += ". The platform imports gradebook.csv, which has the same"
        return f"{words}. {columns.import_advice}." if columns and columns.import_advice else words

    def excused_lines(self) -> set[int]:
        """Return the numbers of the lines whose learners are excused from this assignment."""
        body = self._table.body
        return {line.number for line in body if folded_text(line.cell(self._column)) in _EXCUSED}

    def filled(self, grades: Mapping[RosterLine, float]) -> tuple[dict[str, bytes], list[str]]:
        """Return the filled file by its name, and what to know before importing it."""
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
        members_by_remark: dict[str, list[RosterLine]] = {}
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
        files = {self.file: self._table.filled(self._column, new_cells)}
        if columns and isinstance(self._table, WorkbookTable):  # Platforms import no workbook.
            files["gradebook.csv"] = self._table.filled_as_csv(self._column, new_cells)
        return files, notices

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
        self, maximum: float | None, members_by_remark: dict[str, list[RosterLine]]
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
            names = "; ".join(member.label for member in members)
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
