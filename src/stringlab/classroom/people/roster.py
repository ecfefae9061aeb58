"""Read the class list, which is a platform's gradebook or a plain list."""

from typing import NamedTuple

from ...core.errors import InputError
from ..submissions.platforms import PLATFORMS
from ..submissions.platforms.platform import Columns
from ..table import Line, Table, column_of, folded_text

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


class Member(NamedTuple):
    """One person on the roster."""

    line: int
    """The number of their line in the file."""
    name: str
    id: str
    other_ids: tuple[str, ...] = ()
    section: str = ""
    late: bool = False
    team: str = ""
    """Their group, if the roster has a column for that."""
    is_test_student: bool = False

    @property
    def ids(self) -> list[str]:
        """All their ids, logins and emails."""
        return [self.id, *self.other_ids]

    @property
    def label(self) -> str:
        """Their name and id, as far as they are known."""
        if self.name and self.id:
            return f"{self.name} ({self.id})"
        return self.name or self.id


class Roster:
    """The people that a file lists. Raises InputError if it is no table, or lists nobody."""

    def __init__(self, data: bytes, name: str) -> None:
        self.table = Table(data, name, _is_header)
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

    def _members_by_titles(self) -> list[Member]:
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
            section = line.cell(section_column)
            team = line.cell(team_column)
            is_test = self.platform == "canvas" and name in _TEST_STUDENT_NAMES
            members.append(Member(line.number, name, main_id, ids, section, is_late, team, is_test))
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


def _autolab_member(line: Line) -> Member:
    email = line.cell(_AUTOLAB_EMAIL)
    name = f"{line.cell(_AUTOLAB_FIRST_NAME)} {line.cell(_AUTOLAB_LAST_NAME)}".strip()
    return Member(line.number, name, email, (email,), line.cell(_AUTOLAB_SECTION))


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


def _member_by_guess(line: Line) -> Member:
    """Read a line of a list with no header, telling ids from names by their look."""
    ids = [cell for cell in line.cells if _looks_like_id(cell)]
    names = [cell for cell in line.cells if cell and not _looks_like_id(cell)]
    if len(names) == 1 and " " not in names[0]:
        ids.append(names[0])  # A lone word may be a name or a login.
    main_id = ids[0] if ids else ""
    return Member(line.number, " ".join(names), main_id, tuple(ids))


def _is_email_or_number(cell: str) -> bool:
    return "@" in cell or cell.isdigit()


def _looks_like_id(cell: str) -> bool:
    has_digit = any(character.isdigit() for character in cell)
    return "@" in cell or (has_digit and " " not in cell)
