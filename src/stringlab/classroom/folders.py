"""A pile that no platform made: a file or a folder for each learner, perhaps in sections."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .._support.text import shortened
from ..reports.row import Learner
from .choosing import Chooser
from .pile import Entry
from .platforms.platform import Claim

FILES, FOLDERS, SECTIONS = "files", "folders", "sections"
SECTION_NAME = re.compile(
    r"(?i)(.*[ _-])?(sec|sect|section|recitation|rec|tutorial|period|lab)"
    r"([ _.-]*([a-z]?[0-9]+[a-z]?|[a-z])|[ _.-].*)?"
)
_NOT_NAMES = set(
    "all answer answers assignment attempt backup bak bonus class code copy desktop documents "
    "done download downloads draft file files final fixed handin handins homework hw in lab last "
    "late latest main my new of old original part problem project python revised solution "
    "solutions src starter students submission submissions submit test tests try unzipped updated "
    "version week work".split()
)
_NAMES_NOBODY = (
    "This name is the file's, and does not say whose it is. Rename it for its learner, or accept "
    f"such names with --layout {FILES}."
)


class _Unit(NamedTuple):
    """A file or a folder, with all that is in it."""

    depth: int
    members: list[Entry]

    @property
    def name(self) -> str:
        return self.members[0].parts[self.depth]

    @property
    def is_folder(self) -> bool:
        return any(len(entry.parts) > self.depth + 1 or not entry.read for entry in self.members)


class Folders:
    """Reads who is who from plain names. `layout` settles what they leave open."""

    def __init__(self, chooser: Chooser, layout: str | None) -> None:
        self._chooser, self._layout = chooser, layout
        problems = chooser.assignment.problems
        self._problem_names = " ".join(name.lower() for p in problems for name in p.names)
        self.undecided: dict[str, str] = {}
        """The places that may hold several learners' work, each with words that say so."""

    def claims(self, entries: list[Entry]) -> list[Claim]:
        if self._layout == FILES:
            files = filter(self._chooser.looks_handed_in, (e for e in entries if e.read))
            return [c for e in files for c in self._claims_of([_Unit(len(e.parts) - 1, [e])])]
        wrappers, units = self._unwrapped(self._units(entries, 0))
        if self._layout == SECTIONS:
            sections = [unit for unit in units if unit.is_folder and self._people_in(unit)]
        elif self._layout == FOLDERS:
            has_folders = any(unit.is_folder for unit in units)
            return list(self._claims_of(units if has_folders else wrappers[-1:] or units))
        else:
            units = self._lone_learner(wrappers, units) or units or wrappers[:1]
            sections = self._sections_among(units)
        names = {section.name for section in sections}
        levels = [[unit for unit in units if unit.name not in names]]
        levels += [self._inside(section) for section in sections]
        return [claim for level in levels for claim in self._claims_of(level)]

    def strays(self, entries: list[Entry], depth: int) -> Iterator[Claim]:
        """Homework that was added by hand to a platform's download."""
        return self._claims_of(list(filter(self._has_homework, self._units(entries, depth))))

    def names_someone(self, name: str) -> bool:
        """Whether it says more than which homework this is, or which copy."""
        name = re.sub(self._chooser.stem, " ", name, flags=re.IGNORECASE)
        name = re.sub(r"(?i)\([0-9]+\)|(?<![a-z])(v|hw|week|homework)[ _-]?[0-9]+[a-d]?", " ", name)
        words = set(re.findall(r"[^\W\d_]+|[0-9]{3,}", name.lower())) - _NOT_NAMES
        return any(len(word) < 5 or word not in self._problem_names for word in words)

    def _units(self, entries: Iterable[Entry], depth: int) -> list[_Unit]:
        groups: dict[str, list[Entry]] = {}
        for entry in entries:
            if len(entry.parts) > depth:
                groups.setdefault(entry.parts[depth], []).append(entry)
        units = (_Unit(depth, members) for members in groups.values())
        return [u for u in units if u.is_folder or self._chooser.looks_handed_in(u.members[0])]

    def _unwrapped(self, units: list[_Unit]) -> tuple[list[_Unit], list[_Unit]]:
        """The folders that wrap everything, as when a folder was zipped, and what they hold."""
        wrappers = []
        while len(units) == 1 and units[0].is_folder:
            wrappers.append(units[0])
            units = self._units(units[0].members, units[0].depth + 1)
        return wrappers, units

    def _inside(self, folder: _Unit) -> list[_Unit]:
        wrappers, units = self._unwrapped(self._units(folder.members, folder.depth + 1))
        return self._lone_learner(wrappers, units) or units or wrappers[:1]

    def _lone_learner(self, wrappers: list[_Unit], units: list[_Unit]) -> list[_Unit]:
        """If nothing inside names anyone, it is all one learner's, and a wrapper names them."""
        homework = list(filter(self._has_homework, units))
        if (units and not homework) or any(map(self._is_named, homework)):
            return []
        named = [u for u in wrappers if self._is_named(u) and not SECTION_NAME.fullmatch(u.name)]
        return named[:1] or wrappers[: len(homework) == 1]

    def _has_homework(self, unit: _Unit) -> bool:
        return any(entry.read and self._chooser.is_homework(entry) for entry in unit.members)

    def _is_named(self, unit: _Unit) -> bool:
        return (unit.is_folder and unit.name.isdigit()) or self.names_someone(self._name_of(unit))

    def _people_in(self, folder: _Unit) -> list[_Unit]:
        """What it holds that may be the work of someone other than the folder's namesake."""
        own = self._name_of(folder).casefold()
        return [
            unit
            for unit in (self._inside(folder) if folder.is_folder else ())
            if self._has_homework(unit) and self._is_named(unit)
            if len(own) < 3 or own not in unit.name.casefold()
        ]

    def _is_crowded(self, folder: _Unit) -> bool:
        return len(self._people_in(folder)) > 1

    def _sections_among(self, units: list[_Unit]) -> list[_Unit]:
        people = {u.name: [p.name for p in self._people_in(u)] for u in units}
        peopled = [unit for unit in units if people[unit.name]]
        names = [name for names in people.values() for name in names]
        crowded = sum(map(self._is_crowded, peopled))
        # Learners' own subfolders tend to have the same names, and a class's learners do not.
        if crowded > max(1, len(units) / 2) and len(set(names)) > len(names) * 0.7:
            return peopled
        matches = ((u, SECTION_NAME.fullmatch(u.name.removesuffix(".zip"))) for u in peopled)
        # one_lab3 may be a learner's folder, so a name with more before the word needs support.
        return [unit for unit, match in matches if match and (crowded or not match[1])]

    def _claims_of(self, units: list[_Unit]) -> Iterator[Claim]:
        with_work = Counter(self._name_of(unit) for unit in units if self._has_code(unit))
        places: dict[str, str] = {}
        for unit in sorted(units, key=lambda unit: not self._has_code(unit)):
            name, place = self._name_of(unit), "/".join(unit.members[0].parts[: unit.depth + 1])
            # one.py and one.pdf are one learner's, but two homeworks may be two people's.
            place = places.setdefault(name, place) if with_work[name] < 2 else place
            is_nameless = not self._layout and not unit.is_folder and self._is_only_a_copy(name)
            if self._layout != FOLDERS and self._is_crowded(unit):
                names = shortened(", ".join(each.name for each in self._people_in(unit)), 200)
                self.undecided[place] = (
                    f"{place} may hold the work of several learners ({names}). Say which with "
                    f"--layout {SECTIONS}, or with --layout {FOLDERS} if it is one learner's"
                )
            learner = Learner(name, place=place, doubt=_NAMES_NOBODY if is_nameless else "")
            yield from (Claim(entry, unit.depth, learner) for entry in unit.members)

    def _has_code(self, unit: _Unit) -> bool:
        return any(entry.name.lower().endswith(".py") for entry in unit.members)

    def _is_only_a_copy(self, name: str) -> bool:
        return any(map(str.isalpha, name)) and not self.names_someone(name)

    def _name_of(self, unit: _Unit) -> str:
        if unit.is_folder and not unit.name.lower().endswith(".zip"):
            return unit.name
        stem = re.sub(r"(?i)(\.py)?\.\w{1,5}$", "", unit.name) or unit.name
        homework = self._chooser.stem
        rest = re.sub(rf"(?i)^{homework}[ _-]+|[ _-]{{1,9}}{homework}$", "", stem)
        return rest if any(map(str.isalnum, rest)) and not rest.startswith("(") else stem
