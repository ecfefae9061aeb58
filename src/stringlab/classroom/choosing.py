"""Which of one learner's files is the homework."""

import re
from collections.abc import Callable
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property

from .._support.errors import InputError
from .._support.source import decode_leniently
from .._support.text import shortened
from ..assignment import Assignment
from ..assignment.loading import PACK_SUFFIX
from ..assignment.starter import starter
from ..grading.analysis.attempts import find_attempt
from ..grading.submission import parse
from .pile import Entry

_SET_ASIDE = re.compile(r"(?i)(?<![a-z])(old|backup|bak|draft|starter|tests?)(?![a-z])")
_WRONG_FORMAT = re.compile(
    r"(?i)\.(docx?|gz|ipynb|jpe?g|odt|pages|pdf|png|pyc|rar|rtf|tar|zip|7z)$"
)


class Chooser:
    """Knows what an assignment's file is called, and what it defines."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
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
        self._definition = re.compile(rb"(?:^|[\r\n\xbf\xfe])def +(?:%b)\b" % names.encode())
        self._mention = re.compile(names.replace("_", "").encode(), re.IGNORECASE)
        self._defined: dict[Entry, bool] = {}

    def choose(self, files: list[Entry]) -> tuple[Entry | None, str]:
        """The file, and how it was chosen or why there is none."""
        everything = candidates = list(filter(self._is_code, files))
        troubles = [entry.trouble for entry in files if entry.trouble]
        if not candidates:
            found = f"only {_listed(files)}" if files else "nothing"
            return None, "; ".join([f"no Python file with the homework: found {found}", *troubles])
        candidates = _prefer(candidates, self._defines_graded_function)
        candidates = _prefer(candidates, lambda entry: _content(entry).split() != self._starter)
        candidates = _prefer(candidates, self._has_work)
        candidates = _prefer(candidates, lambda entry: not _is_set_aside(entry))
        candidates = _prefer(candidates, lambda entry: self.homework_name.search(entry.own_name))
        candidates = _prefer(candidates, lambda entry: self._own_mark in entry.own_name.lower())
        candidates = _last_upload(candidates)
        if len(candidates) > 1 and len(set(map(_content, candidates))) > 1:
            return None, f"cannot tell which file is meant: {_listed(candidates)}"
        notes = [f"Not opened: {trouble}." for trouble in troubles]
        others = (entry for entry in everything if entry not in candidates)
        if rivals := list(filter(self._defines_graded_function, others)):
            notes.append(f"Chosen over {_listed(rivals)}.")
        return min(candidates, key=lambda entry: len(entry.path)), " ".join(notes)

    def is_homework(self, entry: Entry) -> bool:
        return bool(
            self.homework_name.search(entry.own_name) or self._defines_graded_function(entry)
        )

    def is_other_work(self, entry: Entry) -> bool:
        """Code that has nothing to do with this assignment, by its name or by its text."""
        content = _content(entry).replace(b"_", b"")
        return bool(content) and not (self.is_homework(entry) or self._mention.search(content))

    def _defines_graded_function(self, entry: Entry) -> bool:
        if entry not in self._defined:
            content = _content(entry).replace(b"\0", b"")
            self._defined[entry] = self._definition.search(content) is not None
        return self._defined[entry]

    def looks_handed_in(self, entry: Entry) -> bool:
        if self._is_code(entry):
            return True
        is_misplaced = self.is_homework(entry) or bool(_WRONG_FORMAT.search(entry.name))
        is_handed_out = entry.name.lower() in (f"{self._stem}.md", self._stem + PACK_SUFFIX)
        return is_misplaced and not (is_handed_out or self._is_the_courses(entry.own_name))

    def _is_the_courses(self, name: str) -> bool:
        module = re.split(r"[. ]", name.lower())[0]
        return any(fnmatchcase(module, pattern) for pattern in self._course_modules)

    def _is_code(self, entry: Entry) -> bool:
        name = entry.own_name.lower().rstrip()
        if name.endswith(".py") and not self._is_the_courses(name):
            return True
        is_ours = name == f"{self._stem}.md"  # The statement that `new` writes.
        return not (is_ours or _WRONG_FORMAT.search(name)) and self._defines_graded_function(entry)

    @cached_property
    def _starter(self) -> list[bytes]:
        return starter(self.assignment).encode().split()

    def _has_work(self, entry: Entry) -> bool:
        """Whether it holds more than stubs."""
        try:
            outline = parse(decode_leniently(_content(entry), entry.name)[0], entry.name).outline
        except (SyntaxError, InputError):
            return True  # Someone has been at it.
        return any(find_attempt(problem, outline, ()) for problem in self.assignment.problems)


def _last_upload(entries: list[Entry]) -> list[Entry]:
    """A platform calls a second upload of work.py work-1.py."""
    if len({re.sub(r"-[0-9]+(?=\.|$)", "", entry.own_name) for entry in entries}) > 1:
        return entries
    last = max(entry.upload for entry in entries)
    return [entry for entry in entries if entry.upload == last]


def _prefer(entries: list[Entry], test: Callable[[Entry], object]) -> list[Entry]:
    """Those that pass the test, or all of them if none does."""
    if len(entries) == 1:
        return entries
    return [entry for entry in entries if test(entry)] or entries


def _is_set_aside(entry: Entry) -> bool:
    # The first part of a path is the learner's own folder, whose name says nothing of the file.
    inner_folder = entry.parts[-2] if len(entry.parts) > 2 else ""
    return bool(_SET_ASIDE.search(entry.own_name) or _SET_ASIDE.search(inner_folder))


def _content(entry: Entry) -> bytes:
    with suppress(InputError, OSError):  # The reason is given if this file is the one graded.
        return entry.read() if entry.read else b""
    return b""


def _listed(entries: list[Entry]) -> str:
    return shortened(", ".join(entry.path for entry in entries), 300)
