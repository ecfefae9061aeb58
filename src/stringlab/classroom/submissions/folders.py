"""Match files to learners by plain names: a file or a folder for each, perhaps in sections."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ...core.text import shortened
from ..learner import Learner
from .choosing import Chooser
from .entry import Entry
from .submission import FileMatch

# The values of --layout that are not platforms.
FILES = "files"
FOLDERS = "folders"
SECTIONS = "sections"

SECTION_NAME = re.compile(
    r"(?i)(?P<prefix>.*[ _-])?(sec|sect|section|recitation|rec|tutorial|period|lab)"
    r"([ _.-]*([a-z]?[0-9]+[a-z]?|[a-z])|[ _.-].*)?"
)
_COPY_OR_VERSION = re.compile(r"(?i)\([0-9]+\)|(?<![a-z])(v|hw|week|homework)[ _-]?[0-9]+[a-d]?")
_ENDINGS = re.compile(r"(?i)(\.(docx|ipynb|pdf|py|txt|zip))*(\.tar(?!\.py$))?\.\w{1,5}$")
"""As in one.py, one.py.txt or one.tar.gz. Any other dot is part of the name."""
_WORD_OR_ID = re.compile(r"[^\W\d_]+|[0-9]{3,}")
_NOT_NAMES = set(
    "all answer answers assignment attempt backup bak bonus class code copy desktop documents "
    "done download downloads draft file files final fixed handin handins homework hw in lab last "
    "late latest main my new of old original part problem project python revised solution "
    "solutions src starter students submission submissions submit test tests try unzipped updated "
    "version week work".split()
)
_SHORTEST_PROBLEM_WORD = 5
"""A shorter word may be a person's name that lies inside a problem's name by chance."""
_SHORTEST_OWNER_NAME = 3
"""A shorter name may lie inside another person's by chance."""
_DISTINCT_SHARE = 0.7
"""Folders are sections only if more than this share of the names inside them differ."""
_NAMES_NOBODY = (
    "This name is the file's, and does not say whose it is. Rename it for its learner, or accept "
    f"such names with --layout {FILES}."
)


class _Item(NamedTuple):
    """A file, or a folder with all that is in it."""

    depth: int
    """Which part of its entries' paths is its own name."""
    entries: list[Entry]

    @property
    def name(self) -> str:
        return self.entries[0].parts[self.depth]

    @property
    def location(self) -> str:
        return self.entries[0].path_to(self.depth)

    @property
    def is_folder(self) -> bool:
        return any(len(entry.parts) > self.depth + 1 or not entry.read for entry in self.entries)

    @property
    def has_code(self) -> bool:
        return any(entry.name.lower().endswith(".py") for entry in self.entries)


class FolderMatcher:
    """Works out who is who from the names of files and folders.

    `layout` is FILES, FOLDERS or SECTIONS, and settles what the names leave open.
    """

    def __init__(self, chooser: Chooser, layout: str | None) -> None:
        self._chooser = chooser
        self._layout = layout
        names = [name for problem in chooser.assignment.problems for name in problem.names]
        self._problem_names = " ".join(names).lower()
        assignment = chooser.assignment
        layout_names = [*assignment.wanted_files[1:], *Path(assignment.file).parts[:-1]]
        self._not_names = _NOT_NAMES.union(_WORD_OR_ID.findall(" ".join(layout_names).lower()))
        self._patterns = "|".join(name.pattern for name in chooser.names.values())
        self.undecided: dict[str, str] = {}
        """The locations found so far that may hold several learners' work, each with a message."""

    def match(self, entries: list[Entry]) -> list[FileMatch]:
        """Match to a learner each entry that seems to be someone's work."""
        if self._layout == FILES:
            return self._match_each_file(entries)

        wrappers, items = self._unwrap(self._items(entries, depth=0))
        if self._layout == FOLDERS:
            if wrappers and not any(item.is_folder for item in items):
                items = [wrappers[-1]]  # It is the only learner's folder, and no wrapper.
            return self._match_items(items)

        if self._layout == SECTIONS:
            sections = [item for item in items if self._people_in(item)]
        else:
            items = self._owners(wrappers, items)
            sections = self._sections_among(items)
        section_names = {section.name for section in sections}
        matches = self._match_items([item for item in items if item.name not in section_names])
        for section in sections:
            matches += self._match_items(self._owners_inside(section))
        return matches

    def match_strays(self, entries: list[Entry], depth: int) -> list[FileMatch]:
        """Match homework that was added by hand to a platform's download."""
        items = self._items(entries, depth)
        return self._match_items([item for item in items if self._has_homework(item)])

    def names_someone(self, name: str) -> bool:
        """Tell whether a name says more than which homework this is, or which copy."""
        name = re.sub(self._chooser.homework_name.pattern, " ", name, flags=re.IGNORECASE)
        name = _COPY_OR_VERSION.sub(" ", name)
        words = set(_WORD_OR_ID.findall(name.lower())) - self._not_names
        return any(
            len(word) < _SHORTEST_PROBLEM_WORD or word not in self._problem_names for word in words
        )

    def _match_each_file(self, entries: list[Entry]) -> list[FileMatch]:
        matches = []
        for entry in entries:
            if entry.read and self._chooser.looks_handed_in(entry):
                matches += self._match_items([_Item(len(entry.parts) - 1, [entry])])
        return matches

    def _match_items(self, items: list[_Item]) -> list[FileMatch]:
        """Take each item, all from one folder, for the work of the learner that it names."""
        items_with_code = Counter(self._owner_name(item) for item in items if item.has_code)
        wanted = sum(file.endswith(".py") for file in self._chooser.names)
        first_locations: dict[str, str] = {}
        matches = []
        for item in sorted(items, key=lambda item: not item.has_code):  # Code comes first.
            name = self._owner_name(item)
            # one.py and one.pdf are one learner's, but two homeworks may be two people's.
            if items_with_code[name] > (1 if item.is_folder else wanted):
                location = item.location
            else:
                location = first_locations.setdefault(name, item.location)
            if self._layout != FOLDERS and self._holds_several_people(item):
                self.undecided[location] = self._undecided_message(location, item)
            is_nameless = not self._layout and not item.is_folder and self._names_nobody(name)
            learner = Learner(name, location=location, doubt=_NAMES_NOBODY if is_nameless else "")
            matches += [FileMatch(entry, item.depth, learner) for entry in item.entries]
        return matches

    def _undecided_message(self, location: str, folder: _Item) -> str:
        names = shortened(", ".join(item.name for item in self._people_in(folder)), 200)
        return (
            f"{location} may hold the work of several learners ({names}). Say which with "
            f"--layout {SECTIONS}, or with --layout {FOLDERS} if it is one learner's"
        )

    def _items(self, entries: Iterable[Entry], depth: int) -> list[_Item]:
        """Return the folders at this depth, and the files there that may be someone's work."""
        by_name: dict[str, list[Entry]] = {}
        for entry in entries:
            if len(entry.parts) > depth:
                by_name.setdefault(entry.parts[depth], []).append(entry)
        items = [_Item(depth, group) for group in by_name.values()]
        return [
            item
            for item in items
            if item.is_folder or self._chooser.looks_handed_in(item.entries[0])
        ]

    def _contents(self, folder: _Item) -> list[_Item]:
        return self._items(folder.entries, folder.depth + 1)

    def _unwrap(self, items: list[_Item]) -> tuple[list[_Item], list[_Item]]:
        """Return the folders that wrap everything, outermost first, and what they hold."""
        wrappers = []
        while len(items) == 1 and items[0].is_folder:
            wrappers.append(items[0])
            items = self._contents(items[0])
        return wrappers, items

    def _owners_inside(self, folder: _Item) -> list[_Item]:
        wrappers, items = self._unwrap(self._contents(folder))
        return self._owners(wrappers, items)

    def _owners(self, wrappers: list[_Item], items: list[_Item]) -> list[_Item]:
        """Return what names the learners: the items, or a wrapper if all is one learner's."""
        homework = [item for item in items if self._has_homework(item)]
        if items and not homework:
            return items
        if any(self._is_named(item) for item in homework):
            return items
        # Nothing inside names anyone.
        for wrapper in wrappers:
            if self._is_named(wrapper) and not SECTION_NAME.fullmatch(wrapper.name):
                return [wrapper]
        if wrappers and len(homework) <= 1:
            return [wrappers[0]]
        return items

    def _people_in(self, folder: _Item) -> list[_Item]:
        """Return what a folder holds that may be the work of someone other than its namesake."""
        if not folder.is_folder:
            return []
        owner = self._owner_name(folder).casefold()
        people = []
        for item in self._owners_inside(folder):
            is_the_owners = len(owner) >= _SHORTEST_OWNER_NAME and owner in item.name.casefold()
            if self._has_homework(item) and self._is_named(item) and not is_the_owners:
                people.append(item)
        return people

    def _holds_several_people(self, folder: _Item) -> bool:
        return len(self._people_in(folder)) > 1

    def _sections_among(self, items: list[_Item]) -> list[_Item]:
        """Return the folders that are sections of the class, rather than learners' own."""
        candidates = []
        names_inside = []
        crowded = 0
        for item in items:
            people = self._people_in(item)
            names_inside += [person.name for person in people]
            if people:
                candidates.append(item)
            if len(people) > 1:
                crowded += 1

        # Learners' own subfolders tend to have the same names, and a class's learners do not.
        are_distinct = len(set(names_inside)) > len(names_inside) * _DISTINCT_SHARE
        if crowded > max(1, len(items) / 2) and are_distinct:
            return candidates

        sections = []
        for item in candidates:
            match = SECTION_NAME.fullmatch(item.name.removesuffix(".zip"))
            # one_lab3 may be a learner's folder, so a name with a prefix needs more evidence.
            if match and (crowded or not match["prefix"]):
                sections.append(item)
        return sections

    def _has_homework(self, item: _Item) -> bool:
        return any(entry.read and self._chooser.is_homework(entry) for entry in item.entries)

    def _is_named(self, item: _Item) -> bool:
        """Tell whether an item has a person's name or number."""
        is_numbered_folder = item.is_folder and item.name.isdigit()
        return is_numbered_folder or self.names_someone(self._owner_name(item))

    def _names_nobody(self, name: str) -> bool:
        """Tell whether a name is words such as 'final copy'. A bare number may be an id."""
        return any(character.isalpha() for character in name) and not self.names_someone(name)

    def _owner_name(self, item: _Item) -> str:
        """Return the learner's name in an item's: 'one' for one/, one.zip or one_hw4.py."""
        if item.is_folder and not item.name.lower().endswith(".zip"):
            return item.name
        stem = _ENDINGS.sub("", item.name) or item.name
        homework = f"(?:{self._patterns})"
        rest = re.sub(rf"(?i)^{homework}[ _-]+|[ _-]{{1,9}}{homework}$", "", stem)
        # The rest of 'hw4 (1)' is the number of a copy.
        if any(character.isalnum() for character in rest) and not rest.startswith("("):
            return rest
        return stem
