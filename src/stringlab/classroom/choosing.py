"""Which of one learner's files is the homework."""

import re
from collections.abc import Callable
from contextlib import suppress
from fnmatch import fnmatchcase

from .._errors import InputError
from .._text import shortened
from ..assignment import Assignment
from .pile import Entry

_VERSIONED = re.compile(r"(?P<email>.+@[^_]+)_(?P<version>[0-9]{1,9})_(?P<name>.+)")
_SET_ASIDE = re.compile(r"(?i)(?<![a-z])(old|backup|bak|draft|starter|tests?)(?![a-z])")
_WRONG_FORMAT = re.compile(
    r"(?i)\.(docx?|gz|ipynb|jpe?g|odt|pages|pdf|png|pyc|rar|rtf|tar|zip|7z)$"
)


class Chooser:
    """Knows what an assignment's file is called, and what it defines."""

    def __init__(self, assignment: Assignment) -> None:
        self._stem = assignment.file.removesuffix(".py").lower()
        self._course_modules = [pattern.lower() for pattern in assignment.course_modules]
        self.stem = loose = re.escape(self._stem)
        """A pattern for the file's name without its ending."""
        if parts := re.fullmatch(r"([a-z]+)[ ._-]?([0-9]+)([a-z]?)", self._stem):
            word, number, letter = parts.groups()
            others = "".join(c for c in "abcd" if c != letter) if letter else ""
            self.stem = f"{word}[ ._-]?{number}" + (f"{letter}?" if letter else "")
            word = "(hw|homework)" if word in ("hw", "homework") else word
            loose = f"{word}[ ._-]?{number}(?![0-9{others}])"
        self._own_mark = "".join(parts.groups()[1:]) if parts else self._stem
        self.homework_name = re.compile(loose, re.IGNORECASE)
        names = "|".join(name for problem in assignment.problems for name in problem.names)
        self._definition = re.compile(rb"(?:^|[\r\n\xbf\xfe])def +(%b)\b" % names.encode())

    def choose(self, files: list[Entry]) -> tuple[Entry | None, str]:
        """The file, and how it was chosen or why there is none."""
        files, notes = _last_version(files)
        everything = candidates = list(filter(self._is_code, files))
        if not candidates:
            found = f"only {_listed(files)}" if files else "nothing"
            return None, f"no Python file with the homework: found {found}"
        candidates = _prefer(candidates, self._defines_graded_function)
        candidates = _prefer(candidates, lambda entry: not _is_set_aside(entry))
        # Homework in several folders may be several learners', so there a name decides nothing.
        if len({entry.parts[:-1] for entry in candidates}) == 1:
            candidates = _prefer(candidates, lambda entry: self.homework_name.search(entry.name))
            candidates = _prefer(candidates, lambda e: self._own_mark in _own_name(e).lower())
        if len(candidates) > 1 and len({(e.parts[:-1], _content(e)) for e in candidates}) > 1:
            return None, f"cannot tell which file is meant: {_listed(candidates)}"
        others = (entry for entry in everything if entry not in candidates)
        if rivals := list(filter(self._defines_graded_function, others)):
            notes.append(f"Chosen over {_listed(rivals)}.")
        return min(candidates, key=lambda entry: len(entry.path)), " ".join(notes)

    def is_homework(self, entry: Entry) -> bool:
        is_named = email_in(entry) or self.homework_name.search(entry.name)
        return bool(is_named) or self._defines_graded_function(entry)

    def looks_handed_in(self, entry: Entry) -> bool:
        if self._is_code(entry):
            return True
        is_misplaced = self.is_homework(entry) or bool(_WRONG_FORMAT.search(entry.name))
        return is_misplaced and not self._is_the_courses(entry.name)

    def _is_the_courses(self, name: str) -> bool:
        module = re.split(r"[. ]", name.lower())[0]
        return any(fnmatchcase(module, pattern) for pattern in self._course_modules)

    def _is_code(self, entry: Entry) -> bool:
        name = _own_name(entry).lower().rstrip()
        if name.endswith(".py") and not self._is_the_courses(name):
            return True
        is_ours = name == f"{self._stem}.md"  # The statement that `new` writes.
        return not (is_ours or _WRONG_FORMAT.search(name)) and self._defines_graded_function(entry)

    def _defines_graded_function(self, entry: Entry) -> bool:
        return self._definition.search(_content(entry).replace(b"\0", b"")) is not None


def email_in(entry: Entry) -> str | None:
    match = _VERSIONED.fullmatch(entry.name)
    return match["email"].lower() if match else None


def _last_version(files: list[Entry]) -> tuple[list[Entry], list[str]]:
    versions = {_version(entry) for entry in files} - {-1}
    if not versions:
        return files, []
    last = [entry for entry in files if _version(entry) == max(versions)]
    if len(versions) == 1:
        return last, []
    return last, [f"Version {max(versions)} is the last of {len(versions)}."]


def _prefer(entries: list[Entry], test: Callable[[Entry], object]) -> list[Entry]:
    """Those that pass the test, or all of them if none does."""
    if len(entries) == 1:
        return entries
    return [entry for entry in entries if test(entry)] or entries


def _is_set_aside(entry: Entry) -> bool:
    # The first part of a path is the learner's own folder, whose name says nothing of the file.
    inner_folder = entry.parts[-2] if len(entry.parts) > 2 else ""
    return bool(_SET_ASIDE.search(_own_name(entry)) or _SET_ASIDE.search(inner_folder))


def _content(entry: Entry) -> bytes:
    with suppress(InputError, OSError):  # The reason is given if this file is the one graded.
        return entry.read() if entry.read else b""
    return b""


def _version(entry: Entry) -> int:
    match = _VERSIONED.fullmatch(entry.name)
    return int(match["version"]) if match else -1


def _own_name(entry: Entry) -> str:
    """The file's name before a platform added the email and the version."""
    match = _VERSIONED.fullmatch(entry.name)
    return match["name"] if match else entry.name


def _listed(entries: list[Entry]) -> str:
    return shortened(", ".join(entry.path for entry in entries), 300)
