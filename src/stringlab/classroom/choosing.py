"""Choose which of one learner's files are the homework."""

import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import takewhile
from pathlib import PurePosixPath

from ..assignment.loaded import LoadedAssignment
from ..assignment.loading import PACK_SUFFIX
from ..assignment.starter import starter
from ..core.errors import InputError
from ..core.text import join_words, shortened
from ..grading.attempts import find_attempt
from ..grading.submission import parse
from ..grading.work import (
    NOTEBOOK,
    Work,
    as_source,
    is_named,
    places_of,
    size_limit,
    top_of,
    with_own_modules,
)
from ..source.reading import decode_leniently
from .download import FileEntry

_SET_ASIDE = re.compile(r"(?i)(?<![a-z])(old|backup|bak|draft|starter|tests?)(?![a-z])")
_UNOPENED_ARCHIVE = re.compile(r"(?i)\.(7z|bz2|gz|rar|tar|tbz2?|tgz|txz|xz|zst)$")
_WRONG_FORMAT = re.compile(
    rf"{_UNOPENED_ARCHIVE.pattern}|\.(docx?|jpe?g|odt|pages|pdf|png|pyc|rtf|zip)$"
)
_COPY_NUMBER = re.compile(r"( ?\([0-9]+\)|-[0-9]+)(?=\.\w+$)")
_NUMBERED_NAME = re.compile(r"([a-z]+)[ ._-]?([0-9]+)([a-z]?)")
"""A word, a number and perhaps a letter, as in hw4a."""
_LINE_START = rb"(?:^|[\r\n\xbf\xfe])"
"""It includes the last byte of a BOM, since files are searched without being decoded."""


class HomeworkName:
    """The ways in which learners spell the name of an assignment's file, such as hw4a.py."""

    def __init__(self, file: str) -> None:
        self.stem = PurePosixPath(file).stem.lower()
        self.pattern = re.escape(self.stem)
        """A pattern for the stem with small changes: hw4a, hw_4a or hw4."""
        self.number = self.stem
        """What tells this homework from the others: 4a."""
        loose = self.pattern
        if numbered := _NUMBERED_NAME.fullmatch(self.stem):
            word, number, letter = numbered.groups()
            self.number = number + letter
            self.pattern = f"{word}[ ._-]?{number}"
            other_letters = ""
            if letter:
                self.pattern += f"{letter}?"
                other_letters = "abcd".replace(letter, "")
            if word in ("hw", "homework"):
                word = "(hw|homework)"
            loose = f"{word}[ ._-]?{number}(?![0-9{other_letters}])"
        self.loose = re.compile(loose, re.IGNORECASE)
        """Finds Homework 4 as well, but neither hw4b nor hw41."""


class Chooser:
    """Recognises an assignment's file, by its name and by the functions that it defines."""

    def __init__(self, assignment: LoadedAssignment) -> None:
        self.assignment = assignment
        self.homework_name = HomeworkName(assignment.file)
        self.names = {file: HomeworkName(file) for file in assignment.wanted_files}
        """The same for each file that is wanted."""
        self._python_files = [file for file in self.names if file.endswith(".py")]
        handed_out = {*assignment.given_files, *assignment.test_sources}
        self._handed_out = {PurePosixPath(file).name for file in handed_out}
        self._handed_out -= {PurePosixPath(file).name for file in self.names}
        self._course_modules = [pattern.lower() for pattern in assignment.course_modules]
        self._statement_file = f"{self.homework_name.stem}.md"  # `stringlab new` writes it.
        names = "|".join(name for problem in assignment.problems for name in problem.names)
        self._definition = re.compile(_LINE_START + rb"(?:def|class) +(?:%b)\b" % names.encode())
        self._mention = re.compile(names.replace("_", "").encode(), re.IGNORECASE)
        self._has_definition: dict[FileEntry, bool] = {}

    def choose(self, files: list[FileEntry]) -> tuple[FileEntry | None, str]:
        """Return the file to grade and a note on the choice, or None and why there is none."""
        code_files = [entry for entry in files if self._is_code(entry)]
        zip_errors = [entry.zip_error for entry in files if entry.zip_error]
        if not code_files:
            found = f"only {_paths_of(files)}" if files else "nothing"
            reasons = [f"no Python file with the homework: found {found}", *zip_errors]
            if any(_UNOPENED_ARCHIVE.search(entry.name) for entry in files):
                reasons.append("no archive but a zip is opened, so it has to be unpacked first")
            return None, "; ".join(reasons)

        if len(self._python_files) > 1:  # Each must then be known by its name.
            named = {self._named(file, code_files): file for file in self._python_files}
            depths = {e: len(top_of(e.parts, file)) for e, file in named.items() if e}
            if entry := min(depths, key=depths.__getitem__, default=None):
                return entry, " ".join(f"Not opened: {error}." for error in zip_errors)
            return None, f"none of {join_words(self._python_files)}: found only {_paths_of(files)}"
        best = self._likeliest(code_files)
        if len(best) > 1 and len({_content(entry) for entry in best}) > 1:
            return None, f"cannot tell which file is meant: {_paths_of(best)}"

        notes = [f"Not opened: {error}." for error in zip_errors]
        rivals = [
            entry
            for entry in code_files
            if entry not in best and self._may_answer(entry)
            if not self._is_imported(entry, best)
        ]
        if rivals:
            notes.append(f"Chosen over {_paths_of(rivals)}.")
        return min(best, key=lambda entry: len(entry.path)), " ".join(notes)

    def work_of(self, chosen: FileEntry, files: Sequence[FileEntry]) -> Work:
        """Read a learner's work: the file that was chosen, and what goes with it.

        Raises InputError or OSError.
        """
        roles = (file for file in self._python_files if self._named(file, files) == chosen)
        role = next(roles, self.assignment.file)
        top = top_of(chosen.parts, role)

        def is_in_place(entry: FileEntry, file: str) -> bool:
            """One in another folder is an example or a draft, unless it was handed in apart."""
            places = {(*top, *each.split("/")[:-1]) for each in places_of(file, self.assignment)}
            return entry.parts[:-1] in places or _zip_round(entry) != _zip_round(chosen)

        found = {
            file: self._named(file, [entry for entry in files if is_in_place(entry, file)])
            for file in self.names
        }
        found[role] = chosen
        # A browser or a platform may have renamed a file. Of two with one name, the later counts.
        in_order = sorted(files, key=lambda entry: entry.upload)
        by_path = {(*e.parts[:-1], _COPY_NUMBER.sub("", e.own_name)): e for e in in_order}
        by_path |= {(*e.parts[:-1], _uploaded_name(e)): e for e in in_order}

        tops = [top, *(top_of(entry.parts, file) for file, entry in found.items() if entry)]

        def find(path: str) -> bytes | None:
            entries = (by_path.get((*each, *path.split("/"))) for each in tops)
            return next(map(_read, filter(None, entries)), None)

        contents = {file: _read(entry, file) for file, entry in found.items() if entry}
        return with_own_modules(self.assignment, chosen.name, contents, find)

    def _named(self, file: str, files: Sequence[FileEntry]) -> FileEntry | None:
        """Find a wanted file by its name, and by as many of its folders as can be told."""
        suffix = PurePosixPath(file).suffix
        others = [each for each in self.names if each != file]

        def is_near(entry: FileEntry) -> bool:  # Such as one_shapes.py, or 'shapes (1).py'.
            stem = re.escape(self.names[file].stem)
            pattern = rf"(?i)(^|[ _-]){stem}( ?\(\d+\)|[ _-].*)?{re.escape(suffix)}$"
            is_taken = any(is_named(other, entry.own_name) for other in others)
            is_another = is_taken or entry.own_name in self._handed_out or _is_set_aside(entry)
            return bool(re.search(pattern, entry.own_name)) and not is_another

        def shared_folders(entry: FileEntry, wanted: str) -> int:
            pairs = zip(entry.parts[-2::-1], wanted.split("/")[-2::-1], strict=False)
            return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))

        twins = [other for other in others if is_named(other, PurePosixPath(file).name)]
        candidates = [
            entry
            for entry in files
            if is_named(file, _uploaded_name(entry))
            if all(shared_folders(entry, file) > shared_folders(entry, twin) for twin in twins)
        ]
        if not candidates and not twins:
            near = list(filter(is_near, files))
            candidates = near if len({_content(entry) for entry in near}) == 1 else []
        return max(
            candidates,
            key=lambda entry: (
                not _is_set_aside(entry),
                not entry.name.endswith(NOTEBOOK),
                shared_folders(entry, file),
                -len(entry.parts),
                entry.upload,
            ),
            default=None,
        )

    def is_homework(self, entry: FileEntry) -> bool:
        """Tell whether a file is named like the homework, or defines one of its functions."""
        if entry.own_name in self._handed_out:
            return False
        return self._is_named_as_homework(entry) or self._defines_graded_function(entry)

    def is_other_work(self, entry: FileEntry) -> bool:
        """Tell whether code has nothing to do with this assignment, by its name or its text."""
        content = _content(entry).replace(b"_", b"")
        if not content or self.is_homework(entry):
            return False
        return self._mention.search(content) is None

    def is_courses_own(self, entry: FileEntry) -> bool:
        """Tell whether a file is a module of the course's, or one that it handed out, unchanged."""
        name = entry.own_name
        if name.lower().endswith(PACK_SUFFIX) or self._is_course_module(name):
            return True
        handed_out = self.assignment.course_files.values()
        return name in self._handed_out and _content(entry) in handed_out

    def looks_handed_in(self, entry: FileEntry) -> bool:
        """Tell whether a file may be someone's work, even in a form that cannot be graded."""
        if self._is_code(entry):
            return True
        handed_out = self._statement_file, self.homework_name.stem + PACK_SUFFIX
        is_given = entry.name.lower() in handed_out or entry.own_name in self._handed_out
        if is_given or self._is_course_module(entry.own_name):
            return False
        return self.is_homework(entry) or bool(_WRONG_FORMAT.search(entry.name))

    def _likeliest(self, candidates: list[FileEntry]) -> list[FileEntry]:
        """Narrow the files down by each preference in turn, the strongest first."""
        every = list(candidates)
        preferences: list[Callable[[FileEntry], bool]] = [
            lambda entry: (
                is_named(self.assignment.file, entry.own_name)
                or not self._is_imported(entry, every)
            ),
            self._may_answer,
            lambda entry: _content(entry).split() != self._starter_words,
            self._has_work,
            lambda entry: not _is_set_aside(entry),
            self._is_named_as_homework,
            lambda entry: self.homework_name.number in entry.own_name.lower(),
            lambda entry: not entry.name.lower().endswith(NOTEBOOK),
            lambda entry: "/" in self.assignment.file and entry.path.endswith(self.assignment.file),
        ]
        for is_preferred in preferences:
            if len(candidates) > 1:
                candidates = [entry for entry in candidates if is_preferred(entry)] or candidates
        return _last_upload(candidates)

    def _may_answer(self, entry: FileEntry) -> bool:
        """Tell whether a file defines a graded name, or is the homework and gets one otherwise."""
        return self._defines_graded_function(entry) or (
            self.assignment.own_modules
            and is_named(self.assignment.file, entry.own_name)
            and self._has_work(entry)
        )

    def _is_named_as_homework(self, entry: FileEntry) -> bool:
        return any(self.names[file].loose.search(entry.own_name) for file in self._python_files)

    def _is_imported(self, entry: FileEntry, importers: list[FileEntry]) -> bool:
        """Tell whether a file is a module of the learner's own, which their homework imports."""
        module = re.escape(PurePosixPath(entry.own_name).stem).encode()
        pattern = rb"(?m)^[ \t]*(from|import)\b.*\b%b\b" % module
        named = (each for each in importers if each != entry and self._is_named_as_homework(each))
        return self.assignment.own_modules and any(
            re.search(pattern, _content(each)) for each in named
        )

    def _defines_graded_function(self, entry: FileEntry) -> bool:
        if entry not in self._has_definition:
            content = _content(entry).replace(b"\0", b"")  # So UTF-16 reads as ASCII.
            self._has_definition[entry] = self._definition.search(content) is not None
        return self._has_definition[entry]

    def _is_course_module(self, name: str) -> bool:
        module = re.split(r"[. ]", name.lower())[0]
        return any(fnmatchcase(module, pattern) for pattern in self._course_modules)

    def _is_code(self, entry: FileEntry) -> bool:
        """Tell whether a file is the learner's Python, perhaps under an ending such as .txt."""
        name = entry.own_name.lower().rstrip()
        if entry.own_name in self._handed_out:
            return False
        if name.endswith((".py", NOTEBOOK)) and not self._is_course_module(name):
            return True
        if name == self._statement_file or _WRONG_FORMAT.search(name):
            return False
        return self._defines_graded_function(entry)

    @cached_property
    def _starter_words(self) -> list[bytes]:
        return starter(self.assignment).encode().split()

    def _has_work(self, entry: FileEntry) -> bool:
        """Tell whether a file holds more than stubs."""
        try:
            text, _ = decode_leniently(_content(entry), entry.name)
            outline = parse(text, entry.name).outline
        except (SyntaxError, InputError):
            return True  # The starter can be read, so someone has changed this.
        problems = self.assignment.problems
        # A name may also be bound by an assignment, or come from a module of the learner's own.
        names = [name for each in problems for name in each.names if self.assignment.own_modules]
        bound = [name for name in names if outline.definers(name) or outline.star_imports]
        return any(find_attempt(problem, outline, bound) for problem in problems)


def _last_upload(entries: list[FileEntry]) -> list[FileEntry]:
    """Keep only the latest, if all these files are uploads of one."""
    # A platform calls a second upload of work.py work-1.py.
    names = {re.sub(r"-[0-9]+(?=\.|$)", "", entry.own_name) for entry in entries}
    if len(names) > 1:
        return entries
    last = max(entry.upload for entry in entries)
    return [entry for entry in entries if entry.upload == last]


def _is_set_aside(entry: FileEntry) -> bool:
    """Tell whether a file, or its folder, is named as a backup or a test."""
    # The first part of a path is the learner's own folder, whose name says nothing of the file.
    inner_folder = entry.parts[-2] if len(entry.parts) > 2 else ""
    return bool(_SET_ASIDE.search(entry.own_name) or _SET_ASIDE.search(inner_folder))


def _zip_round(entry: FileEntry) -> list[str]:
    return [part for part in entry.parts[:-1] if part.lower().endswith(".zip")]


def _uploaded_name(entry: FileEntry) -> str:
    """Return a file's name without what a platform adds, as the -1 of a second upload."""
    return re.sub(r"-[0-9]+(?=\.\w+$)", "", entry.own_name) if entry.given_name else entry.name


def _read(entry: FileEntry, wanted_file: str = ".py") -> bytes:
    assert entry.read
    return as_source(entry.name, entry.read(size_limit(entry.name, wanted_file)))


def _content(entry: FileEntry) -> bytes:
    """Return a file's bytes, or none if it cannot be read."""
    try:
        return _read(entry) if entry.read else b""
    except (InputError, OSError):
        return b""  # The reason is given later, if this file is the one to grade.


def _paths_of(entries: list[FileEntry]) -> str:
    return shortened(", ".join(entry.path for entry in entries), 300)
