"""Give each line of the marks to its person, and question what looks wrong."""

from dataclasses import replace
from typing import Any

from ...core.text import counted, shortened
from ..mark import Mark
from ..row import Row, State, labels
from ..scheme import Scheme
from .class_list import Basis, ClassList
from .marks import Marks, MarksLine
from .person import Person


def apply_marks(
    rows: list[Row], class_list: ClassList, marks: Marks | None, scheme: Scheme
) -> tuple[list[Row], list[str]]:
    """Return the rows of a class list's people with their marks, and notices about those."""
    marks_by_key, notices = _marks_by_person(marks, class_list) if marks else ({}, [])
    marked = []
    for row in rows:
        mark = marks_by_key.get(row.person, Mark())
        unmarked: tuple[str, ...] = ()
        if row.scores and mark.override is None:
            given = dict(mark.by_hand)
            unmarked = tuple(name for name, _ in scheme.hand_marked if name not in given)
        marked.append(replace(row, mark=mark, unmarked=unmarked))
    return marked, notices + _questions(marked, scheme)


def _marks_by_person(
    marks: Marks, class_list: ClassList
) -> tuple[dict[int | None, Mark], list[str]]:
    """Return each person's marks by their key, and a notice for each line that is in doubt."""
    notices = marks.unread_column_notices()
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
    found: dict[int | None, Mark] = {
        key: Mark(**fields[key], by_hand=tuple(by_hand[key].items())) for key in fields
    }
    return found, notices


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


def _questions(rows: list[Row], scheme: Scheme) -> list[str]:
    """Return a notice for each way in which marks may not do what the instructor meant."""
    most = scheme.full_marks + scheme.max_bonus
    rows_by_question = {
        f"Above the {most:g} points that can be earned, so check the marks": [
            row for row in rows if row.final is not None and row.final > most
        ],
        "No score for the marks to change, so only an override can give a grade": [
            row for row in rows if row.final is None and not row.scores and row.mark.has_points
        ],
        "An override is the final grade, so the appeal adds nothing": [
            row for row in rows if row.mark.override is not None and row.mark.appeal
        ],
    }
    notices = [f"{words}: {labels(found)}." for words, found in rows_by_question.items() if found]

    held_back = [
        f"{row.learner.label}, {row.final:g} in place of {row.held_back_from:g}"
        for row in rows
        if row.held_back_from is not None
    ]
    if held_back:
        who = shortened("; ".join(held_back), 300)
        notices.append(f"An override gives less than the work now earns: {who}.")
    if waiting := [row for row in rows if row.state is State.TO_MARK]:
        notices.append(
            f"Marks by hand are still missing for {counted(len(waiting), 'learner')}, so there is "
            f"no final grade yet. Their cells in a gradebook stay as they were: {labels(waiting)}."
        )
    return notices
