"""Work out who handed in which file."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from .._errors import InputError
from ..assignment import Assignment
from .choosing import Chooser, email_in
from .pile import Entry, open_pile

_GUESSED = "The zip does not say how its names are encoded, so check this name's accents."


class Handin(NamedTuple):
    learner: str
    entry: Entry | None
    note: str = ""
    """Why there is no entry, or how this one was chosen."""


class Roster(NamedTuple):
    handins: list[Handin]
    skipped: list[str]
    """Files that belong to nobody, such as the course's linter or a class list."""


def take_roster(entries: list[Entry], assignment: Assignment) -> Roster:
    chooser = Chooser(assignment)
    depth = _wrapper_depth(entries, chooser)
    # Keyed by name and place, so that two learners of one name keep a row each.
    groups: dict[tuple[str, str], list[Entry]] = {}
    skipped = [entry.path for entry in entries if entry.read and len(entry.parts) <= depth]
    folders = _by_folder(entries, depth)
    emails = {top: set(map(email_in, members)) - {None} for top, members in folders.items()}
    places = Counter(email for found in emails.values() for email in found)
    for top, members in folders.items():
        files = [entry for entry in members if entry.read]
        # A folder is a learner's, unless it mixes emails or holds only some of one's versions.
        if _is_folder(members, depth) and sum(places[email] for email in emails[top]) < 2:
            groups[top, top] = files
            continue
        for entry in files:
            if email := email_in(entry):
                groups.setdefault((email, ""), []).append(entry)
            elif chooser.looks_handed_in(entry):
                groups.setdefault((_learner_in(entry.name, chooser), entry.path), []).append(entry)
            else:
                skipped.append(entry.path)
    handins = [_handin(learner, files, chooser) for (learner, _), files in groups.items()]
    return Roster(sorted(handins, key=lambda handin: handin.learner.casefold()), skipped)


def require_no_homework_in(out: Path, submissions: Path, assignment: Assignment) -> None:
    """The output folder is left out of the pile, so it must not be a learner's."""
    if out.resolve() == submissions.resolve():
        raise InputError("--out must not be the folder of submissions itself")
    if out.is_dir() and submissions.resolve() in out.resolve().parents:
        chooser = Chooser(assignment)
        with open_pile(out) as entries:
            files = [entry for entry in entries if entry.read]
            is_results = any(entry.path.endswith("grades.csv") for entry in files)
            for entry in files:
                if not is_results or (entry.name.endswith(".py") and chooser.is_homework(entry)):
                    raise InputError(
                        f"{out} lies among the submissions and holds {entry.path}, so it may be "
                        "a learner's: choose another --out"
                    )


def _by_folder(entries: Iterable[Entry], depth: int) -> dict[str, list[Entry]]:
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        if len(entry.parts) > depth:
            groups.setdefault(entry.parts[depth], []).append(entry)
    return groups


def _is_folder(members: list[Entry], depth: int) -> bool:
    return any(len(entry.parts) > depth + 1 or not entry.read for entry in members)


def _wrapper_depth(entries: list[Entry], chooser: Chooser) -> int:
    """How many folders wrap the whole class, as when a folder was zipped."""
    for depth in range(4):
        groups = _by_folder(entries, depth).values()
        folders = [members for members in groups if _is_folder(members, depth)]
        files = [m[0] for m in groups if not _is_folder(m, depth) and chooser.looks_handed_in(m[0])]
        if len(folders) == 1 and not files:
            continue
        # A lone homework and its helpers are one learner's, named by the outermost folder.
        names = [
            _learner_in(entry.name, chooser) for entry in files[:50] if chooser.is_homework(entry)
        ]
        is_one_learner = not folders and len(names) == 1 and chooser.homework_name.match(names[0])
        return depth if (folders or files) and not is_one_learner else 0
    return 0


def _learner_in(filename: str, chooser: Chooser) -> str:
    stem = re.sub(r"(?i)(\.py)?\.\w{1,5}$", "", filename) or filename
    rest = re.sub(rf"(?i)^{chooser.stem}[ _-]+|[ _-]+{chooser.stem}$", "", stem)
    return rest if any(map(str.isalnum, rest)) and not rest.startswith("(") else stem


def _handin(learner: str, files: list[Entry], chooser: Chooser) -> Handin:
    entry, note = chooser.choose(files)
    if not learner.isascii() and any(file.is_name_guessed for file in files):
        note = f"{note} {_GUESSED}".strip()
    return Handin(learner, entry, note)
