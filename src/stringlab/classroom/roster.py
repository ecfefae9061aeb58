"""Work out who handed in which file."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from .._text import shortened
from ..grading.problems import PROBLEMS
from .pile import Entry

_VERSIONED = re.compile(r"(?P<email>.+@[^_]+)_(?P<version>[0-9]{1,9})_(?P<name>.+)")
_HOMEWORK = re.compile(r"(?i)(hw|homework)[ ._-]?3(?!a)b?")
_COURSE_FILE = re.compile(r"(?i)^cs112_|^(cmu_112|basic)_graphics|(^|_)linter\b")
_SET_ASIDE = re.compile(r"(?i)(?<![a-z])(old|backup|bak|draft|starter|tests?)(?![a-z])")
_WRONG_FORMAT = re.compile(
    r"(?i)\.(docx?|gz|ipynb|jpe?g|odt|pages|pdf|png|pyc|rar|rtf|tar|zip|7z)$"
)
_GRADED_NAMES = "|".join(name for problem in PROBLEMS for name in problem.names)
_DEFINES_GRADED = re.compile(rf"(?:^|[\r\n\xbf\xfe])def +({_GRADED_NAMES})\b".encode())


class Handin(NamedTuple):
    learner: str
    entry: Entry | None
    note: str = ""
    """Why there is no entry, or how this one was chosen."""


class Roster(NamedTuple):
    handins: list[Handin]
    skipped: list[str]
    """Files that belong to nobody, such as the course's linter or a class list."""


def take_roster(entries: list[Entry]) -> Roster:
    depth = _wrapper_depth(entries)
    # Keyed by name and place, so that two learners of one name keep a row each.
    groups: dict[tuple[str, str], list[Entry]] = {}
    skipped = [entry.path for entry in entries if entry.read and len(entry.parts) <= depth]
    folders = _by_folder(entries, depth)
    emails = {top: set(map(_email, members)) - {None} for top, members in folders.items()}
    places = Counter(email for found in emails.values() for email in found)
    for top, members in folders.items():
        files = [entry for entry in members if entry.read]
        # A folder is a learner's, unless it mixes emails or holds only some of one's versions.
        if _is_folder(members, depth) and sum(places[email] for email in emails[top]) < 2:
            groups[top, top] = files
            continue
        for entry in files:
            if email := _email(entry):
                groups.setdefault((email, ""), []).append(entry)
            elif _looks_handed_in(entry):
                groups.setdefault((_learner_in(entry.name), entry.path), []).append(entry)
            else:
                skipped.append(entry.path)
    handins = [choose(learner, files) for (learner, _), files in groups.items()]
    return Roster(sorted(handins, key=lambda handin: handin.learner.casefold()), skipped)


def choose(learner: str, files: list[Entry]) -> Handin:
    """The one file that is a learner's homework."""
    note = ""
    if versions := {_version(entry) for entry in files} - {-1}:
        files = [entry for entry in files if _version(entry) == max(versions)]
        note = f"Version {max(versions)} is the last of {len(versions)}." * (len(versions) > 1)
    candidates = list(filter(_is_code, files))
    if not candidates:
        found = f"only {_listed(files)}" if files else "nothing"
        return Handin(learner, None, f"no Python file with the homework: found {found}")
    everything = candidates
    candidates = _prefer(candidates, _defines_graded_function)
    candidates = _prefer(candidates, lambda entry: not _is_set_aside(entry))
    # Homework in several folders may be several learners', so there a name decides nothing.
    if len({entry.parts[:-1] for entry in candidates}) == 1:
        candidates = _prefer(candidates, lambda entry: _HOMEWORK.search(entry.name))
        candidates = _prefer(candidates, lambda entry: "3b" in _own_name(entry).lower())
    first = min(candidates, key=lambda entry: len(entry.path))
    if len(candidates) > 1 and len({(e.parts[:-1], _content(e)) for e in candidates}) > 1:
        return Handin(learner, None, f"cannot tell which file is meant: {_listed(candidates)}")
    if rivals := [e for e in everything if e not in candidates and _defines_graded_function(e)]:
        note += f" Chosen over {_listed(rivals)}."
    return Handin(learner, first, note.strip())


def _prefer(entries: list[Entry], test: Callable[[Entry], object]) -> list[Entry]:
    return (len(entries) > 1 and list(filter(test, entries))) or entries


def _is_set_aside(entry: Entry) -> bool:
    return any(map(_SET_ASIDE.search, [_own_name(entry), *entry.parts[1:-1][-1:]]))


def _by_folder(entries: Iterable[Entry], depth: int) -> dict[str, list[Entry]]:
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        if len(entry.parts) > depth:
            groups.setdefault(entry.parts[depth], []).append(entry)
    return groups


def _is_folder(members: list[Entry], depth: int) -> bool:
    return any(len(entry.parts) > depth + 1 or not entry.read for entry in members)


def _wrapper_depth(entries: list[Entry]) -> int:
    """How many folders wrap the whole class, as when a folder was zipped."""
    for depth in range(4):
        groups = _by_folder(entries, depth).values()
        folders = [members for members in groups if _is_folder(members, depth)]
        files = [m[0] for m in groups if not _is_folder(m, depth) and _looks_handed_in(m[0])]
        if len(folders) == 1 and not files:
            continue
        # A lone hw3b.py and its helpers are one learner's, named by the outermost folder.
        names = [_learner_in(entry.name) for entry in files[:50] if _is_homework(entry)]
        is_one_learner = not folders and len(names) == 1 and _HOMEWORK.match(names[0])
        return depth if (folders or files) and not is_one_learner else 0
    return 0


def _content(entry: Entry) -> bytes:
    with suppress(ValueError, OSError):  # The reason is given if this file is the one graded.
        return entry.read() if entry.read else b""
    return b""


def _defines_graded_function(entry: Entry) -> bool:
    return _DEFINES_GRADED.search(_content(entry).replace(b"\0", b"")) is not None


def _is_homework(entry: Entry) -> bool:
    return bool(_email(entry) or _HOMEWORK.search(entry.name)) or _defines_graded_function(entry)


def _is_code(entry: Entry) -> bool:
    name = _own_name(entry).lower().rstrip()
    if name.endswith(".py") and not _COURSE_FILE.search(name):
        return True
    return not _WRONG_FORMAT.search(name) and _defines_graded_function(entry)


def _looks_handed_in(entry: Entry) -> bool:
    if _COURSE_FILE.search(entry.name):
        return _is_code(entry)
    return _is_code(entry) or _is_homework(entry) or bool(_WRONG_FORMAT.search(entry.name))


def _email(entry: Entry) -> str | None:
    match = _VERSIONED.fullmatch(entry.name)
    return match["email"].lower() if match else None


def _version(entry: Entry) -> int:
    match = _VERSIONED.fullmatch(entry.name)
    return int(match["version"]) if match else -1


def _own_name(entry: Entry) -> str:
    """The file's name before a platform added the email and the version."""
    match = _VERSIONED.fullmatch(entry.name)
    return match["name"] if match else entry.name


def _learner_in(filename: str) -> str:
    stem = re.sub(r"(?i)(\.py)?\.\w{1,5}$", "", filename) or filename
    rest = re.sub(r"(?i)^hw3b?[ _-]+|[ _-]+hw3b?$", "", stem)
    return rest if any(map(str.isalnum, rest)) and not rest.startswith("(") else stem


def _listed(entries: list[Entry]) -> str:
    return shortened(", ".join(entry.path for entry in entries), 300)
