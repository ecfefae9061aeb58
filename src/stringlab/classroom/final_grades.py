"""Work out final grades from the scores, the marks file, the marking page and the late rule.

A cell of the marks file comes before the marking page's mark and the late rule's penalty.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from ..core.text import counted, join_words, shortened
from .class_list import Basis, ClassList
from .marks import Marks, MarksLine
from .platforms import PLATFORMS
from .records import (
    WORK_HAS_CHANGED,
    GivenRemark,
    Mark,
    Person,
    Results,
    Scheme,
    State,
    is_same_work,
    labels,
)
from .remarks import STYLE, Filling, Remarks, Slot, SlotKind

_MOST_NAMED = 10
"""Before any marking, everyone is still to be marked. The index names them all."""
_LATE_FIELDS = "late_points", "late_percent"


def apply_marks(
    people: list[Person], results: Results, marks: Marks | None, remarks: Remarks
) -> tuple[list[Person], list[str]]:
    """Return the people with their marks and final grades, and notices about those."""
    people, notices = with_typed_marks(people, marks)
    people = [with_final_grade(person, results, remarks) for person in people]
    return people, notices + questions(people, results, remarks)


# Give each line of the marks file to its person.


def with_typed_marks(people: list[Person], marks: Marks | None) -> tuple[list[Person], list[str]]:
    """Return the people with what the marks file gives them, and a notice for each doubt."""
    notices = marks.unread_column_notices() if marks else []
    by_key: dict[int, Mark] = {}
    if marks and marks.lines:
        by_key, doubts = _marks_by_person(marks, ClassList(people))
        notices += doubts
    return [_with_typed(person, by_key.get(person.key, Mark())) for person in people], notices


def _with_typed(person: Person, typed: Mark) -> Person:
    marked_work = person.marked_work
    if not typed.judgement:
        marked_work = None
    elif marked_work is None or typed.judgement != person.typed.judgement:
        # They were typed while the results still showed the work of the run before.
        marked_work = person.work if person.earlier_work is None else person.earlier_work
    return replace(person, typed=typed, marked_work=marked_work)


class _Cells(NamedTuple):
    """The marks of some lines, gathered."""

    fields: dict[str, Any]
    by_hand: dict[str, float]


def _marks_by_person(marks: Marks, class_list: ClassList) -> tuple[dict[int, Mark], list[str]]:
    """Return each person's marks by their key, and a notice for each line that is in doubt."""
    notices = []
    own: dict[int, _Cells] = {}
    of_team: dict[int, _Cells] = {}
    for line in marks.lines:
        people, is_team, doubt = _people_of(line, class_list)
        doubts = [doubt] if doubt else []
        for person in people:
            cells = (of_team if is_team else own).setdefault(person.key, _Cells({}, {}))
            if clashes := _add(line.fields, cells.fields) + _add(line.by_hand, cells.by_hand):
                what = join_words(clashes)
                doubts.append(f"has a different {what} on an earlier line, which counts")
        who = shortened(f"{line.who.name} {line.who.id}".strip(), 100)
        for words in dict.fromkeys(doubts):
            notices.append(f"{marks.name}, line {line.number}: '{who}' {words}.")

    by_key = {}
    for key in own.keys() | of_team.keys():
        mine, teams = (each.get(key, _Cells({}, {})) for each in (own, of_team))
        if any(name in mine.fields for name in _LATE_FIELDS):
            mine = mine._replace(fields=dict.fromkeys(_LATE_FIELDS) | mine.fields)
        by_key[key] = Mark(**teams.fields | mine.fields, by_hand=teams.by_hand | mine.by_hand)
    return by_key, notices


def _people_of(line: MarksLine, class_list: ClassList) -> tuple[list[Person], bool, str]:
    """Return whom a line is about, whether they are a team, and words on any doubt of that."""
    match = class_list.find(line.who)
    team = class_list.team(line.who.name)
    # A team's submission has a row of its own once every member has handed in apart.
    strays = [e for e in match.candidates if e.submitter and e.submitter.team and not e.on_roster]
    if team and (strays or not match.is_certain):
        return [*team, *strays], True, ""
    if match.person:
        doubt = "" if match.is_certain else f"was taken for {match.person.label}: check it"
        return [match.person], False, doubt
    advice = ". Give an id or a section" if match.basis is Basis.SEVERAL else ""
    return [], False, f"{match.doubt}, so the line was not applied{advice}"


def _add(values: dict[str, Any], to: dict[str, Any]) -> list[str]:
    """Add the values that are not there yet, and name those that differ from what is there."""
    clashes = []
    for name, value in values.items():
        if to.setdefault(name, value) != value:
            clashes.append("late penalty" if name in _LATE_FIELDS else name)
    return clashes


# Add what the marking page and the late rule give.


def with_final_grade(person: Person, results: Results, remarks: Remarks) -> Person:
    """Return someone who has their typed marks, with all the others and their final grade."""
    typed = person.typed
    filled = remarks.of(person.handles)
    on_page = _page_marks(filled, results.scheme, remarks)
    mark = replace(
        typed,
        style=on_page.style if typed.style is None else typed.style,
        by_hand=on_page.by_hand | typed.by_hand,
        remarks=tuple(_as_counted(each, typed, results.scheme) for each in on_page.remarks),
        remark_points=on_page.remark_points,
    )
    lateness = None
    if results.deadline and person.submitter:
        lateness = results.deadline.lateness(_hand_in_time(person), typed.extension)
        if not typed.has_late_penalty:
            points, percent = lateness.penalty
            mark = replace(mark, late_points=points, late_percent=percent)

    is_done = any(
        slot.kind is SlotKind.DONE and is_same_work(filling.work, person.work)
        for slot, filling in filled.items()
    )
    marked_works = [filling.work for filling in filled.values()]
    if person.marked_work is not None:
        marked_works.append(person.marked_work)
    has_changed = not is_done and not all(is_same_work(each, person.work) for each in marked_works)
    to_review = [WORK_HAS_CHANGED] if has_changed else []
    to_review += _misfits(filled, on_page, results.scheme)
    to_review += (_conflict(*each, remarks) for each in remarks.conflicts(person.handles[:1]))
    person = replace(person, lateness=lateness, is_done=is_done, to_review=tuple(to_review))
    return person.with_mark(mark, results.scheme.hand_marked)


def _page_marks(filled: dict[Slot, Filling], scheme: Scheme, remarks: Remarks) -> Mark:
    """Return what the marking page alone gives one person."""
    given = []
    starts = {}
    for slot, (value, _) in filled.items():
        if slot.kind is SlotKind.POINTS:
            starts[slot.name] = value
        elif slot.kind is SlotKind.PLACEMENT and (remark := remarks.named(value.remark)):
            given.append(GivenRemark(slot.name, value, remark))
    given.sort(key=lambda each: (each.placement.file, each.placement.line))
    distinct = {e.placement.remark: e.remark for e in given if not e.placement.is_dismissed}
    points: dict[str, list[float]] = {}
    for remark in distinct.values():
        points.setdefault(remark.toward, []).append(remark.points)

    by_hand = {}
    for name, most in scheme.hand_marked.items():
        if name in starts or min(points.get(name, [0])) < 0:
            by_hand[name] = _within(starts.get(name, most) + sum(points.get(name, [])), most)
    style = None
    is_finished = any(slot.kind is SlotKind.DONE for slot in filled)
    if scheme.max_style is not None and (STYLE in points or is_finished):
        style = _within(-sum(points.get(STYLE, [])), scheme.max_style)
    overall = round(sum(points.get("", [])), 6)
    return Mark(style, by_hand=by_hand, remarks=tuple(given), remark_points=overall)


def _within(points: float, most: float) -> float:
    return round(max(0.0, min(points, most)), 6)


def _as_counted(given: GivenRemark, typed: Mark, scheme: Scheme) -> GivenRemark:
    """Take the points off a remark if they do not count, so that no page shows them."""
    toward = given.remark.toward
    is_settled = toward in typed.by_hand or (toward == STYLE and typed.style is not None)
    if is_settled or typed.override is not None or toward not in scheme.parts:
        return given._replace(remark=replace(given.remark, points=0))
    return given


def _misfits(filled: dict[Slot, Filling], on_page: Mark, scheme: Scheme) -> Iterator[str]:
    """Yield a sentence for each mark that a change to the assignment has left behind."""
    is_waiting = scheme.hand_marked.keys() - on_page.by_hand.keys()
    for slot, (value, _) in filled.items():
        if slot.kind is SlotKind.POINTS and value > scheme.hand_marked.get(slot.name, value):
            yield f"{slot.name} has {value:g}, which is more than it is now worth."
        if slot.kind is SlotKind.POINTS and slot.name not in scheme.hand_marked and is_waiting:
            yield f"{slot.name} has a mark, but no problem has that name now."
    for remark in dict.fromkeys(e.remark for e in on_page.remarks if not e.placement.is_dismissed):
        if remark.points and remark.toward not in scheme.parts:
            yield f"'{remark.words}' counts toward {remark.toward}, which is no longer marked."


def _conflict(slot: Slot, values: list[Any], remarks: Remarks) -> str:
    """Say how two markers' copies differ in one slot."""
    if slot.kind is SlotKind.DONE:
        return "Two markers have marked this work, and the remarks of both count."
    if slot.kind is SlotKind.POINTS:
        marks = join_words(["no mark" if value is None else f"{value:g}" for value in values])
        return f"Markers gave {slot.name} {marks}. The first counts."
    placement = next(filter(None, values))
    remark = remarks.named(placement.remark)
    words = placement.finding or (remark.words if remark else placement.remark)
    counts = "It counts" if values[0] and not values[0].is_dismissed else "It does not count"
    return f"One marker gave '{words}', and another did not. {counts}."


def _hand_in_time(person: Person) -> str:
    """Return the time that the download gives, or else the platform's worksheet, or ""."""
    platform = PLATFORMS.get(person.result.learner.platform)
    in_download = platform.hand_in_time(person.result.learner) if platform else ""
    return in_download or (person.on_roster.hand_in_time if person.on_roster else "")


# Question what looks wrong.


def questions(people: list[Person], results: Results, remarks: Remarks) -> list[str]:
    """Return a notice for each way in which marks may not do what the instructor meant."""
    scheme = results.scheme
    most = scheme.full_marks + scheme.max_bonus
    timeless = [each for each in people if _lacks_a_time(each)]
    people_by_question = {
        f"Above the {most:g} points that can be earned, so check the marks": [
            each for each in people if each.final is not None and each.final > most
        ],
        "No score for the marks to change, so only an override can give a grade": [
            each
            for each in people
            if each.final is None and each.score is None
            if each.typed.has_points or each.mark.by_hand or each.mark.remark_points
        ],
        "An override is the final grade, so the appeal adds nothing": [
            each for each in people if each.mark.override is not None and each.mark.appeal
        ],
        "An extension does nothing until --due gives a deadline": [
            each for each in people if each.mark.extension and not results.deadline
        ],
        "Late at no known time, so there is no penalty until you type a late_penalty": [
            each for each in timeless if each.is_late
        ],
        "No hand-in time is known, so there is no late penalty": [
            each for each in timeless if not each.is_late and not _is_known_to_be_on_time(each)
        ],
    }
    notices = [f"{words}: {labels(found)}." for words, found in people_by_question.items() if found]

    details_by_question = {
        "An override gives less than the work now earns": [
            f"{each.label}, {each.final:g} in place of {each.held_back_from:g}"
            for each in people
            if each.held_back_from is not None
        ],
        "The marks file counts, though the marking page has another mark": [
            f"{each.label}, {join_words(parts)}"
            for each in people
            if (parts := _overruled(each, scheme, remarks))
        ],
        "Marks from the marking page are kept, but fit nobody who is in the class now": [
            who for who in _unknown_handles(people, remarks) if remarks.of([who])
        ],
        "Markers differ on a remark, and the first counts until you edit it": [
            " and ".join(f"'{each.words}' ({each.points:g})" for each in values)
            for _, values in remarks.conflicts([""])
        ],
    }
    notices += [f"{q}: {'; '.join(found)}." for q, found in details_by_question.items() if found]
    return notices


def reminders(people: list[Person]) -> list[str]:
    """Return notices for the terminal on what the index has headings for."""
    notices = []
    reasons: dict[str, list[Person]] = {}
    for person in people:
        for reason in person.to_review:
            reasons.setdefault(reason, []).append(person)
    for reason, found in reasons.items():
        notices.append(f"{reason} Look again, with 'stringlab mark', at: {labels(found)}.")
    if waiting := [each for each in people if each.state is State.TO_MARK]:
        names = f": {labels(waiting)}" if len(waiting) <= _MOST_NAMED else ""
        notices.append(
            f"Marks by hand are still missing for {counted(len(waiting), 'learner')}, so there is "
            f"no final grade yet. Their cells in a gradebook stay as they were{names}."
        )
    return notices


def _lacks_a_time(person: Person) -> bool:
    """Tell whether a late rule would apply to someone, if only their time were known."""
    is_typed = person.typed.has_late_penalty or person.typed.override is not None
    lateness = person.lateness
    return bool(lateness and lateness.rule and not lateness.handed_in) and not is_typed


def _is_known_to_be_on_time(person: Person) -> bool:
    platform = PLATFORMS.get(person.result.learner.platform)
    return bool(platform and platform.tells_who_is_late)


def _overruled(person: Person, scheme: Scheme, remarks: Remarks) -> list[str]:
    """Name the marks of the page that a cell of the marks file has taken the place of."""
    typed = person.typed
    if typed.style is None and not typed.by_hand:
        return []
    on_page = _page_marks(remarks.of(person.handles), scheme, remarks)
    parts = [
        name for name, mark in typed.by_hand.items() if on_page.by_hand.get(name, mark) != mark
    ]
    if on_page.style and typed.style not in (None, on_page.style):
        parts.append("style")
    return parts


def _unknown_handles(people: list[Person], remarks: Remarks) -> list[str]:
    known = {handle for person in people for handle in person.handles}
    return [who for who in remarks.handles if who not in known]
