"""What each action on the marking page saves. An action is one save, and is undone as one."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count

from ...core.errors import InputError
from ...core.text import join_words, shortened
from ..annotating import code_of, line_of, open_findings
from ..records import Person
from ..remarks import STYLE, Filling, Placement, Remark, Slot, SlotKind
from ..table import number_in
from .open_class import OpenClass
from .shown_work import texts_of

FROM_STYLE_GUIDE = "style:"
"""Starts the name of the remark that stands for a rule of the style guide."""
_LONGEST_REMARK = 4000
_CHANGED_ELSEWHERE = "That was changed in another tab, so it was left as it is."

Fillings = dict[Slot, Filling]


@dataclass
class Action:
    """A marker's action, as the page sends it. Each kind reads the fields that it needs."""

    kind: str
    learner: int = 0
    name: str = ""
    """Of the remark, the placement, the problem or the save that it is about."""
    file: int = 0
    """Which of the learner's files, counting from 0."""
    line: int = 0
    words: str = ""
    points: str = ""
    toward: str = ""
    seen: str = ""
    """The `short_digest` of what the page showed, for an action that would replace that."""
    mistake: int = 0
    learners: list[int] = field(default_factory=list)


def short_digest(*values: object) -> str:
    """Return a short name that is the same for the same values, on any machine."""
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:12]


class Marker:
    """Carries out actions on a class. Raises InputError, and saves nothing, for one that cannot be.

    What is done for one member of a team is done for all who handed in that work.
    """

    def __init__(self, open_class: OpenClass) -> None:
        self._class = open_class
        self._remarks = open_class.remarks
        self._before: dict[str, Fillings] = {}
        """By the id of each save, what its slots held until then."""

    def do(self, action: Action) -> str:
        """Carry out an action, and return the id of its save, or "" if it changed nothing."""
        plans: dict[str, Callable[[Action], Fillings]] = {
            "give": self._give,
            "give-together": self._give_together,
            "take": self._take,
            "accept": self._decide,
            "dismiss": self._decide,
            "points": self._set_points,
            "full-marks": self._give_full_marks,
            "done": self._finish,
            "reopen": self._reopen,
            "edit": self._edit,
            "retire": self._retire,
            "undo": self._undo,
        }
        fillings = plans[action.kind](action)
        if not fillings:
            return ""
        before = {slot: self._held(slot) for slot in fillings}
        save = self._class.save(fillings)
        self._before[save.id] = before
        return save.id

    def _held(self, slot: Slot) -> Filling:
        """Return what counts in a slot, which may be under an earlier handle of its person."""
        handles = self._other_handles.get(slot.who, [slot.who])
        held = self._remarks.of(handles).items()
        return next((value for each, value in held if each[1:] == slot[1:]), Filling(None))

    @cached_property
    def _other_handles(self) -> dict[str, tuple[str, ...]]:
        return {person.handles[0]: person.handles for person in self._class.people.values()}

    def _fill(self, action: Action, kind: SlotKind, name: str, value: object) -> Fillings:
        """Return one value for the action's learner and their team."""
        team = self._class.team_of(self._class.people[action.learner])
        return {Slot(each.handles[0], kind, name): Filling(value, each.work) for each in team}

    # Remarks

    def _give(self, action: Action) -> Fillings:
        person = self._class.people[action.learner]
        name, fillings = self._remark_of(action)
        files = texts_of(person, self._class.folder.path)
        file = list(files)[action.file] if action.line else ""
        if not _has(person, name, files, file, action.line):
            placement = _placement(name, files, file, action.line)
            fillings |= self._fill(action, SlotKind.PLACEMENT, short_digest(placement), placement)
        return fillings

    def _give_together(self, action: Action) -> Fillings:
        name, fillings = self._remark_of(action)
        places = self._class.shared_mistakes[action.mistake].places
        if not action.learners:
            raise InputError("Nobody is ticked.")
        people = self._class.people
        origins = {people[key].result.origin for key in action.learners}
        for key, (file, line) in places.items():
            if (person := people[key]).result.origin not in origins:  # So teams stay together.
                continue
            files = code_of(person)
            if not 0 < line <= len(files.get(file, [])):  # It may be a line of the tests.
                file, line = "", 0
            if not _has(person, name, files, file, line):
                placement = _placement(name, files, file, line)
                slot = Slot(person.handles[0], SlotKind.PLACEMENT, short_digest(placement))
                fillings[slot] = Filling(placement, person.work)
        return fillings

    def _take(self, action: Action) -> Fillings:
        return self._fill(action, SlotKind.PLACEMENT, action.name, None)

    def _remark_of(self, action: Action) -> tuple[str, Fillings]:
        """Return the name of the remark that an action names or words, and what adds it if new."""
        rubric = self._remarks.rubric
        if action.name in rubric:
            return action.name, {}
        remark = self._typed_remark(action)
        name = next((n for n in rubric if replace(rubric[n], is_retired=False) == remark), "")
        if name and not rubric[name].is_retired:
            return name, {}
        # Two markers who type the same words make one remark, whose points may then conflict.
        names = (short_digest(remark.words.casefold(), remark.toward, each) for each in count())
        name = name or next(each for each in names if each not in rubric)
        return name, {Slot("", SlotKind.RUBRIC, name): Filling(remark)}

    def _typed_remark(self, action: Action) -> Remark:
        scheme = self._class.scheme
        words = " ".join(action.words.split())
        if not 0 < len(words) <= _LONGEST_REMARK:
            raise InputError(f"A remark needs words, of at most {_LONGEST_REMARK:,} characters.")
        if action.toward not in scheme.parts:
            raise InputError("Choose what its points count toward.")
        most = scheme.hand_marked.get(action.toward, scheme.full_marks + scheme.max_bonus)
        if action.toward == STYLE and scheme.max_style is not None:
            most = scheme.max_style
        text = action.points.strip()
        points = abs(_number(text or "0", least=-most, most=most))
        return Remark(words, points if text.startswith(("+", "＋")) else 0 - points, action.toward)

    def _edit(self, action: Action) -> Fillings:
        return {self._rubric_slot(action): Filling(self._typed_remark(action))}

    def _retire(self, action: Action) -> Fillings:
        slot = self._rubric_slot(action)
        for person in self._class.people.values():
            if any(each.placement.remark == action.name for each in person.mark.remarks):
                raise InputError("Learners still have this remark. Take it off them first.")
        return {slot: Filling(replace(self._remarks.get(slot).value, is_retired=True))}

    def _rubric_slot(self, action: Action) -> Slot:
        if short_digest(self._remarks.rubric[action.name]) != action.seen:
            raise InputError(_CHANGED_ELSEWHERE)
        return Slot("", SlotKind.RUBRIC, action.name)

    def _decide(self, action: Action) -> Fillings:
        """Accept or dismiss the suggestion whose `short_digest` is named, or else all of them."""
        person = self._class.people[action.learner]
        files = code_of(person)
        fillings: Fillings = {}
        for finding in open_findings(person, files):
            if action.name not in ("", short_digest(finding)):
                continue
            name = FROM_STYLE_GUIDE + finding.rule
            if not self._remarks.get(slot := Slot("", SlotKind.RUBRIC, name)).value:
                words = finding.rule.replace("-", " ").capitalize()
                fillings[slot] = Filling(Remark(words, 0.0 - finding.points, STYLE))
            placement = _placement(name, files, finding.file, finding.line)
            placement = replace(placement, finding=finding.message)
            decided = replace(placement, is_dismissed=action.kind != "accept")
            fillings |= self._fill(action, SlotKind.PLACEMENT, short_digest(placement), decided)
        return fillings

    # Marks

    def _set_points(self, action: Action) -> Fillings:
        person = self._class.people[action.learner]
        most = self._class.scheme.hand_marked[action.name]
        if action.name in person.typed.by_hand:
            raise InputError(f"{self._class.marks_file.name} has this mark, and comes first.")
        points = _number(action.points, least=0, most=most) if action.points.strip() else None
        held = self._held(Slot(person.handles[0], SlotKind.POINTS, action.name)).value
        if short_digest(held) != action.seen and held != points:
            raise InputError(_CHANGED_ELSEWHERE)
        return self._fill(action, SlotKind.POINTS, action.name, points)

    def _give_full_marks(self, action: Action) -> Fillings:
        fillings: Fillings = {}
        for name in self._class.people[action.learner].unmarked:
            most = float(self._class.scheme.hand_marked[name])
            fillings |= self._fill(action, SlotKind.POINTS, name, most)
        return fillings

    def _finish(self, action: Action) -> Fillings:
        """Dismiss the suggestions that are left, and settle any conflict as the page shows it."""
        person = self._class.people[action.learner]
        if person.unmarked:
            raise InputError(f"First give a mark for {join_words(list(person.unmarked))}.")
        fillings = self._decide(Action("dismiss", action.learner))
        team = self._class.team_of(person)
        for slot, _ in self._remarks.conflicts(each.handles[0] for each in team):
            fillings[slot] = self._remarks.get(slot)
        if fillings or not all(each.is_done for each in team):
            fillings |= self._fill(action, SlotKind.DONE, "", True)
        return fillings

    def _reopen(self, action: Action) -> Fillings:
        return self._fill(action, SlotKind.DONE, "", None)

    def _undo(self, action: Action) -> Fillings:
        fillings = {}
        for slot, before in self._before[action.name].items():
            saved = self._remarks.saves[action.name].fillings[slot].value
            is_the_same = self._remarks.get(slot).value == saved
            if slot.kind is SlotKind.RUBRIC and before.value is None:
                # Others may have been given it since, so it is only no longer offered.
                if is_the_same and not slot.name.startswith(FROM_STYLE_GUIDE):
                    fillings[slot] = Filling(replace(saved, is_retired=True))
            elif is_the_same:
                fillings[slot] = before
            else:
                raise InputError(_CHANGED_ELSEWHERE)
        return fillings


def _placement(remark: str, files: dict[str, list[str]], file: str, line: int) -> Placement:
    return Placement(remark, file, line, files[file][line - 1]) if line else Placement(remark)


def _has(person: Person, remark: str, files: dict[str, list[str]], file: str, line: int) -> bool:
    """Tell whether someone has a remark at this very place already."""
    return any(
        (each.remark, each.file, line_of(each, files), bool(each.line))
        == (remark, file, line, bool(line))
        for each in (given.placement for given in person.mark.remarks)
        if not each.is_dismissed
    )


def _number(text: str, least: float, most: float) -> float:
    number = number_in(text.strip())
    if number is None:
        raise InputError(f"Points are a number, such as 2 or 0.5, not '{shortened(text, 40)}'.")
    if not least <= number <= most:
        raise InputError(f"The points must be from 0 to {most:g}, not {text}.")
    return number
