"""Work out who handed in which file, and gather each learner's files into their submission."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..assignment.loaded import LoadedAssignment
from ..core.errors import InputError
from ..core.text import join_words, shortened
from ..grading.work import Work
from .choosing import Chooser
from .download import Download, FileEntry, FileMatch, open_entries, with_zips_opened
from .platforms import PLATFORMS
from .platforms.platform import Platform
from .records import Attachment, Identity, Reason

_NAME_IS_GUESSED = "The zip does not say how its names are encoded, so check this name's accents."


class FoundSubmission(NamedTuple):
    """One learner, and the main file of theirs to grade."""

    learner: Identity
    entry: FileEntry | None
    note: str = ""
    """Words on why there is no entry, or on how this one was chosen."""
    reason: Reason | None = None
    read: Callable[[], Work] | None = None
    """Reads the entry, and the learner's other files. Raises InputError or OSError."""
    files: tuple[FileEntry, ...] = ()
    """All that they handed in, but for their copies of the course's modules."""
    attachments: tuple[Attachment, ...] = ()
    """Those of their earlier work that stay."""

    @property
    def file(self) -> str:
        """The path of the file to grade, or "" if there is none."""
        return self.entry.path if self.entry else ""


def gather(
    matches: list[FileMatch], chooser: Chooser, undecided: Mapping[str, str]
) -> list[FoundSubmission]:
    """Return one submission for each learner, sorted by name.

    `undecided` has a message for each location that may hold several learners' work.
    """
    by_learner: dict[tuple[str, ...], list[FileMatch]] = {}
    for match in matches:
        by_learner.setdefault(_identity(match.learner), []).append(match)

    submissions = []
    for own_matches in by_learner.values():
        learner = own_matches[0].learner
        if learner.location in undecided:
            message = undecided[learner.location]
            submissions.append(FoundSubmission(learner, None, message, Reason.SEVERAL_LEARNERS))
        else:
            submissions.append(_last_attempt(own_matches, chooser))
    return sorted(submissions, key=lambda submission: submission.learner.sort_key)


def _identity(learner: Identity) -> tuple[str, ...]:
    """Return what is the same for all of one learner's files, and differs for a namesake's."""
    if learner.id:
        return learner.platform, learner.id
    if learner.team:
        return learner.platform, learner.return_as  # It holds the group's name and number.
    return learner.platform, learner.name, learner.location


def _last_attempt(matches: list[FileMatch], chooser: Chooser) -> FoundSubmission:
    """Choose the file to grade from one learner's last attempt."""
    attempts = {match.learner.attempt for match in matches}
    last_attempt = max(attempts)
    latest = [match for match in matches if match.learner.attempt == last_attempt]
    files = list(dict.fromkeys(match.entry for match in latest if match.entry.read))
    entry, note = chooser.choose(files)
    learner = _learner_for(entry, latest)

    if entry and learner.platform and chooser.is_other_work(entry):
        note = f"{entry.path} is not this homework: it has none of its functions"
        entry = None
    if len(attempts) > 1 and entry:
        note = f"This is the last of {len(attempts)} attempts. {note}".strip()
    elif len(attempts) > 1:
        note += f". Only the last of {len(attempts)} attempts counts"
    if not learner.name.isascii() and any(file.is_name_guessed for file in files):
        learner = learner.with_doubt(_NAME_IS_GUESSED)
    read = entry and partial(chooser.work_of, entry, files)
    own_files = tuple(each for each in files if each == entry or not chooser.is_courses_own(each))
    own_files += tuple(match.typed_text for match in latest if match.typed_text)
    return FoundSubmission(learner, entry, note, read=read, files=own_files)


def _learner_for(chosen: FileEntry | None, matches: list[FileMatch]) -> Identity:
    """Return the learner as the chosen file describes them, since each file has its own details."""
    for match in matches:
        if match.entry == chosen:
            return match.learner
    # With no file to grade, they should still get the page that says why.
    for match in matches:
        if match.learner.return_as:
            return match.learner
    return matches[0].learner


# Match files to learners by plain names: a file or a folder for each, perhaps in sections.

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
NAMES_NOBODY = (
    "This name is the file's, and does not say whose it is. Rename it for its learner, or accept "
    f"such names with --layout {FILES}."
)


class _Item(NamedTuple):
    """A file, or a folder with all that is in it."""

    depth: int
    """Which part of its entries' paths is its own name."""
    entries: list[FileEntry]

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

    def match(self, entries: list[FileEntry]) -> list[FileMatch]:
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

    def match_strays(self, entries: list[FileEntry], depth: int) -> list[FileMatch]:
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

    def _match_each_file(self, entries: list[FileEntry]) -> list[FileMatch]:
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
            learner = Identity(name, location=location, doubt=NAMES_NOBODY if is_nameless else "")
            matches += [FileMatch(entry, item.depth, learner) for entry in item.entries]
        return matches

    def _undecided_message(self, location: str, folder: _Item) -> str:
        names = shortened(", ".join(item.name for item in self._people_in(folder)), 200)
        return (
            f"{location} may hold the work of several learners ({names}). Say which with "
            f"--layout {SECTIONS}, or with --layout {FOLDERS} if it is one learner's"
        )

    def _items(self, entries: Iterable[FileEntry], depth: int) -> list[_Item]:
        """Return the folders at this depth, and the files there that may be someone's work."""
        by_name: dict[str, list[FileEntry]] = {}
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
        is_one_work = wrappers and self._are_the_wanted_files(homework)
        if not is_one_work and any(self._is_named(item) for item in homework):
            return items
        # Nothing inside names anyone.
        for wrapper in wrappers:
            if self._is_named(wrapper) and not SECTION_NAME.fullmatch(wrapper.name):
                return [wrapper]
        if wrappers and (len(homework) <= 1 or is_one_work):
            return [wrappers[0]]
        return items

    def _are_the_wanted_files(self, items: list[_Item]) -> bool:
        """Tell whether some items are mostly the several files of one homework, each once."""
        wanted = self._chooser.assignment.wanted_files
        paths = [e.path for item in items for e in item.entries if e.name.endswith(".py")]
        tops = Counter(p.removesuffix(f) for p in paths for f in wanted if p.endswith(f"/{f}"))
        count = max(tops.values(), default=0)
        if count == len(paths):
            return count > 1
        # The rest may be the learner's own modules.
        has_all = count == sum(file.endswith(".py") for file in wanted)
        return has_all and len(tops) == 1 and 2 * count > len(paths)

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


# Work out who handed in which file: by a platform's names, or else by plain names.

LAYOUTS = [*sorted(PLATFORMS), FILES, FOLDERS, SECTIONS]
"""The values of --layout."""
_SHARED_ID = "The submissions give the id {} to more than one name, so it is not used."


class DownloadContents(NamedTuple):
    """What a download turned out to hold."""

    submissions: list[FoundSubmission]
    skipped: list[str]
    """Files that belong to nobody, such as the course's linter or a class list."""
    description: str
    """Words such as "a download from Canvas"."""


def find_submissions(
    download: Download, assignment: LoadedAssignment, layout: str | None = None
) -> DownloadContents:
    """Find each learner in a download, and the file of theirs to grade."""
    chooser = Chooser(assignment)
    folders = FolderMatcher(chooser, None if layout in PLATFORMS else layout)
    download = Download(download.name, with_zips_opened(download.entries), assignment.file)

    matches = _match_by_platforms(download, chooser, layout)
    platform_names = dict.fromkeys(match.learner.platform for match in matches)
    platforms = [PLATFORMS[name] for name in platform_names]
    if matches:
        matches += _match_strays(download.entries, matches, folders)
    elif layout in PLATFORMS:
        title = PLATFORMS[layout].title
        raise InputError(f"nothing in {download.name} is named as {title} names it")
    else:
        matches = folders.match(download.entries)

    matches = _without_shared_ids(_with_sections(matches))
    submissions = gather(matches, chooser, folders.undecided)
    platforms_own_files = {platform.own_file for platform in platforms}
    skipped = [
        entry.path
        for entry in _unmatched(download.entries, matches)
        if entry.read and entry.name not in platforms_own_files
    ]
    return DownloadContents(submissions, skipped, _describe(platforms, submissions))


def require_no_homework_in(out: Path, submissions: Path, assignment: LoadedAssignment) -> None:
    """Refuse a results folder that may be a learner's, since it is left out of the submissions."""
    if out.resolve() == submissions.resolve():
        raise InputError("--out must not be the folder of submissions itself")
    if not out.is_dir() or submissions.resolve() not in out.resolve().parents:
        return
    chooser = Chooser(assignment)
    with open_entries(out) as entries:
        files = [entry for entry in entries if entry.read]
        holds_results = any(entry.path.endswith("grades.csv") for entry in files)
        for entry in files:
            if not holds_results or (entry.name.endswith(".py") and chooser.is_homework(entry)):
                raise InputError(
                    f"{out} lies among the submissions and holds {entry.path}, so it may be "
                    "a learner's: choose another --out"
                )


def _describe(platforms: list[Platform], submissions: list[FoundSubmission]) -> str:
    if platforms:
        description = f"a download from {join_words([platform.title for platform in platforms])}"
    else:
        description = "a file or a folder for each learner"
    sections = {submission.learner.section for submission in submissions} - {""}
    if len(sections) > 1:
        description += f", in {len(sections):,} sections"
    return description


def _match_by_platforms(
    download: Download, chooser: Chooser, layout: str | None
) -> list[FileMatch]:
    """Match the files that some platform has named.

    Sections may come from different platforms. So the platform that knows the most files takes
    them, and the others are tried again on what is left.
    """
    remaining = [name for name in PLATFORMS if layout in (None, name)]
    matches: list[FileMatch] = []
    while remaining and download.entries:
        candidates = {}
        for name in remaining:
            proposed = _match_by_platform(PLATFORMS[name], download, chooser)
            if proposed and (layout or _is_convincing(proposed, download.entries, chooser)):
                candidates[name] = proposed
        if not candidates:
            break
        best = max(candidates, key=lambda name: len(_matched_paths(candidates[name])))
        matches += candidates[best]
        remaining.remove(best)
        download = download._replace(entries=_unmatched(download.entries, candidates[best]))
    return matches


def _match_by_platform(platform: Platform, download: Download, chooser: Chooser) -> list[FileMatch]:
    """Return one platform's matches, with each learner's platform and location filled in."""
    matches = []
    for match in platform.match_files(download):
        entry, depth, learner, _ = match
        # hw4_2024_10_final.py is nobody's name and id.
        if learner.id.isdigit() and chooser.homework_name.loose.match(learner.name):
            continue
        learner = replace(learner, platform=platform.name, location=entry.path_to(depth))
        matches.append(match._replace(learner=learner))
    return matches


def _is_convincing(matches: list[FileMatch], entries: list[FileEntry], chooser: Chooser) -> bool:
    """Tell a platform's download from a few such names, by chance, in learners' own folders."""
    homework = [match for match in matches if match.entry.read and chooser.is_homework(match.entry)]
    if any(match.depth == 0 for match in homework):
        return True
    folders_with_other_homework = {
        entry.parts[:-1]
        for entry in _unmatched(entries, matches)
        if entry.read and chooser.is_homework(entry) and chooser.looks_handed_in(entry)
    }
    if not folders_with_other_homework:
        return True
    learners = {match.learner.id or match.learner.name for match in matches}
    if homework and len(learners) > len(folders_with_other_homework):
        return True
    return _one_folder_names_several(matches)


def _one_folder_names_several(matches: list[FileMatch]) -> bool:
    """Tell whether any one folder holds code that is matched to several learners."""
    names_by_folder: dict[tuple[str, ...], set[str]] = {}
    for match in matches:
        if match.entry.name.lower().endswith(".py"):
            names_by_folder.setdefault(match.parents, set()).add(match.learner.name)
    return any(len(names) > 1 for names in names_by_folder.values())


def _matched_paths(matches: list[FileMatch]) -> set[tuple[str, ...]]:
    return {match.entry.parts for match in matches}


def _unmatched(entries: list[FileEntry], matches: list[FileMatch]) -> list[FileEntry]:
    matched = _matched_paths(matches)
    return [entry for entry in entries if entry.parts not in matched]


def _match_strays(
    entries: list[FileEntry], matches: list[FileMatch], folders: FolderMatcher
) -> list[FileMatch]:
    """Match by plain names the homework that lies beside a platform's files."""
    platform_folders = set()
    for match in matches:
        for depth in range(match.depth + 1):
            platform_folders.add(match.entry.parts[:depth])

    by_nearest_folder: dict[tuple[str, ...], list[FileEntry]] = {}
    for entry in _unmatched(entries, matches):
        if entry.read:
            folder = entry.parts[:-1]
            while folder not in platform_folders:  # The top, which is (), is always among them.
                folder = folder[:-1]
            by_nearest_folder.setdefault(folder, []).append(entry)

    strays = []
    for folder, inside in by_nearest_folder.items():
        strays += folders.match_strays(inside, depth=len(folder))
    return strays


def _with_sections(matches: list[FileMatch]) -> list[FileMatch]:
    """Give each learner a section: the first folder above them that not everyone shares."""
    all_parents = {match.parents for match in matches}
    if len(all_parents) <= 1:
        return matches
    shared = 0
    while len({parents[: shared + 1] for parents in all_parents}) == 1:
        shared += 1

    with_sections = []
    for match in matches:
        section = match.parents[shared].removesuffix(".zip") if match.depth > shared else ""
        with_sections.append(match._replace(learner=replace(match.learner, section=section)))
    return with_sections


def _without_shared_ids(matches: list[FileMatch]) -> list[FileMatch]:
    """Drop a platform's number where several names have it, lest it make two people one."""
    names_by_id: dict[tuple[str, str], set[str]] = {}
    for learner in (match.learner for match in matches):
        names_by_id.setdefault((learner.platform, learner.id), set()).add(learner.name)

    checked = []
    for match in matches:
        learner = match.learner
        is_private_id = learner.platform and PLATFORMS[learner.platform].has_private_ids
        if is_private_id and learner.id and len(names_by_id[learner.platform, learner.id]) > 1:
            learner = replace(learner, id="", location="", doubt=_SHARED_ID.format(learner.id))
        checked.append(match._replace(learner=learner))
    return checked
