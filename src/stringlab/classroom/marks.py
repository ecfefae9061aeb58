"""Read, write and apply the marks file, in which an instructor adds to the automatic scores."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ..core.errors import InputError
from ..core.text import counted, join_words, shortened
from .class_list import Basis, ClassList, loose_id
from .records import Identity, Mark, Person, Scheme, State, labels
from .table import Cell, Line, Table, as_csv, column_of, escape_formula, number_in, unescape_formula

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


def marks_csv(people: Iterable[Person], scheme: Scheme) -> bytes:
    """Return a marks file with these people's marks. An empty Mark gives a line to fill in."""
    titles = _hand_titles(scheme)
    lines: list[list[Cell]] = []
    for person in people:
        mark = person.mark
        who = [person.name, person.id, person.section]
        percent = None if mark.late_percent is None else f"{mark.late_percent:g}%"
        late = percent if mark.late_points is None else mark.late_points
        by_hand = [mark.by_hand.get(name) for name in titles]
        lines.append([*who, mark.style, late, mark.override, mark.comment, mark.appeal, *by_hand])
        if percent and mark.late_points is not None:  # One cell cannot hold both.
            lines.append([*who, None, percent])
    return as_csv([*_WHO_COLUMNS, *_MARK_COLUMNS, *titles.values()], lines, keep="\r\n")


class Marks:
    """The contents of a marks file. `apply_marks` gives them to people.

    Raises InputError for a value that cannot be used, so read the file before the grading.
    """

    def __init__(self, data: bytes, name: str, scheme: Scheme) -> None:
        self.name = name
        self._scheme = scheme
        self._hand_titles = _hand_titles(scheme)
        self._table = Table(data, name, self._is_header)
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

    def unread_column_notices(self) -> list[str]:
        """Tell of columns that are filled in and not known, since a title may be misspelt."""
        known_columns = {*self._columns.values(), *self._hand_columns.values()}
        unread = []
        for column, title in enumerate(self._table.titles):
            if column not in known_columns and any(line.cell(column) for line in self._table.body):
                unread.append(f"'{title}'")
        if not unread:
            return []
        titles = shortened(join_words(unread), 200)
        known = join_words([*_MARK_COLUMNS, *self._hand_titles.values()], "or")
        return [f"{self.name}: {titles} was not read. Marks go under {known}."]

    def extended(self, learners: list[Identity]) -> bytes | None:
        """Return the file with a line for each learner who has none, and any column it lacks.

        Return None if there is nothing to add. All that it has stays as it is.
        """
        titles = [
            title for name, title in self._hand_titles.items() if name not in self._hand_columns
        ]
        listed = {_who_key(line.who) for line in self._all_lines}
        lines = []
        for learner in learners:
            if _who_key(learner) in listed:
                continue
            cells = [""] * (len(self._table.titles) + len(titles))
            texts = learner.name, learner.id, learner.section
            for title, text in zip(_WHO_COLUMNS, texts, strict=True):
                if (column := self._columns[title]) is not None:
                    cells[column] = escape_formula(text)
            if any(cells):
                lines.append(cells)
        return self._table.extended(titles, lines) if titles or lines else None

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

        by_hand = {}
        for name, points in scheme.hand_marked.items():
            cell = unescape_formula(line.cell(self._hand_columns.get(name)))
            if cell not in _NO_NUMBER:
                by_hand[name] = self._points(line, f"mark for {name}", cell, points)
        who = Identity(cells["learner"], cells["id"], section=cells["section"])
        return MarksLine(line.number, who, fields, by_hand)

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


def _hand_titles(scheme: Scheme) -> dict[str, str]:
    """Return the title of each hand-marked problem's column, which no other column may have."""
    taken = [title for titles in (_WHO_COLUMNS | _MARK_COLUMNS).values() for title in titles]
    return {
        name: name if column_of(taken, name) is None else f"{name} (by hand)"
        for name in scheme.hand_marked
    }


# Give each line of the marks to its person, and question what looks wrong.


def apply_marks(
    people: list[Person], marks: Marks | None, scheme: Scheme
) -> tuple[list[Person], list[str]]:
    """Return the people with their marks and final grades, and notices about those."""
    notices = marks.unread_column_notices() if marks else []
    by_key: dict[int, Mark] = {}
    if marks and marks.lines:
        by_key, doubts = _marks_by_person(marks, ClassList(people))
        notices += doubts
    people = [each.with_mark(by_key.get(each.key, Mark()), scheme.hand_marked) for each in people]
    return people, notices + _questions(people, scheme)


def _marks_by_person(marks: Marks, class_list: ClassList) -> tuple[dict[int, Mark], list[str]]:
    """Return each person's marks by their key, and a notice for each line that is in doubt."""
    notices = []
    fields: dict[int, dict[str, Any]] = {}
    by_hand: dict[int, dict[str, float]] = {}
    for line in marks.lines:
        people, doubt = _people_of(line, class_list)
        doubts = [doubt] if doubt else []
        for person in people:
            clashes = _add(line.fields, to=fields.setdefault(person.key, {}))
            clashes += _add(line.by_hand, to=by_hand.setdefault(person.key, {}))
            if clashes:
                doubts.append(f"has a different {clashes[0]} on an earlier line, which counts")
        who = shortened(f"{line.who.name} {line.who.id}".strip(), 100)
        for words in dict.fromkeys(doubts):
            notices.append(f"{marks.name}, line {line.number}: '{who}' {words}.")
    return {key: Mark(**fields[key], by_hand=by_hand[key]) for key in fields}, notices


def _people_of(line: MarksLine, class_list: ClassList) -> tuple[list[Person], str]:
    """Return the person or the team that a line is about, and words on any doubt of that."""
    match = class_list.find(line.who)
    team = [person for person in class_list.team(line.who.name) if person.is_in_team]
    if team and not match.is_certain:
        return team, ""
    if match.person:
        doubt = "" if match.is_certain else f"was taken for {match.person.label}: check it"
        return [match.person], doubt
    advice = ". Give an id or a section" if match.basis is Basis.SEVERAL else ""
    return [], f"{match.doubt}, so the line was not applied{advice}"


def _add(values: dict[str, Any], to: dict[str, Any]) -> list[str]:
    """Add the values that are not there yet, and name those that differ from what is there."""
    clashes = []
    for name, value in values.items():
        if to.setdefault(name, value) != value:
            clashes.append("late penalty" if name in ("late_points", "late_percent") else name)
    return clashes


def _questions(people: list[Person], scheme: Scheme) -> list[str]:
    """Return a notice for each way in which marks may not do what the instructor meant."""
    most = scheme.full_marks + scheme.max_bonus
    people_by_question = {
        f"Above the {most:g} points that can be earned, so check the marks": [
            each for each in people if each.final is not None and each.final > most
        ],
        "No score for the marks to change, so only an override can give a grade": [
            each
            for each in people
            if each.final is None and each.score is None and each.mark.has_points
        ],
        "An override is the final grade, so the appeal adds nothing": [
            each for each in people if each.mark.override is not None and each.mark.appeal
        ],
    }
    notices = [f"{words}: {labels(found)}." for words, found in people_by_question.items() if found]

    held_back = [
        f"{each.label}, {each.final:g} in place of {each.held_back_from:g}"
        for each in people
        if each.held_back_from is not None
    ]
    if held_back:
        who = shortened("; ".join(held_back), 300)
        notices.append(f"An override gives less than the work now earns: {who}.")
    if waiting := [each for each in people if each.state is State.TO_MARK]:
        notices.append(
            f"Marks by hand are still missing for {counted(len(waiting), 'learner')}, so there is "
            f"no final grade yet. Their cells in a gradebook stay as they were: {labels(waiting)}."
        )
    return notices
