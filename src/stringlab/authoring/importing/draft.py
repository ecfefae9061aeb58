"""What an import has been asked for, and what it has found out so far."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ...core.cases import Case, SuiteTest
from ...core.errors import InputError
from ...core.text import join_words
from ...source.outline import Outline, outline_of
from ...source.reading import decode_leniently

WHOLE_FILE = "program"
"""The problem of the tests that are about no one function or class."""


@dataclass(frozen=True)
class Order:
    """The options of `stringlab assignment new --from`."""

    solutions: Sequence[Path]
    tests: Path | None = None
    starter: Path | None = None
    given: Sequence[Path] = ()
    commands: Sequence[str] = ()
    leave_out: Sequence[str] = ()
    """Paths in the course's folder, and names of tests."""

    @property
    def words(self) -> list[str]:
        """The words of the commands, any of which may name a file or a program."""
        return re.findall(r"[\w./-]+", " ".join(self.commands))


class RefusalError(InputError):
    """Why one way of laying the files out does not work."""

    def __init__(self, message: str, progress: int = 0) -> None:
        """Of several refusals, the author is told the one with the most `progress`."""
        super().__init__(message)
        self.progress = progress


@dataclass(eq=False)
class FoundTest:
    """A test, a doctest, a pair of input and output, or a command."""

    case: Case
    label: str
    fields: dict[str, Any] = field(default_factory=dict)
    """Its title, and what Gradescope's decorators say of it."""
    expected: Any = None
    """A pair's output, or what a command did with the solution."""
    source: str = ""
    """For a doctest, the file that holds it."""
    footprints: dict[str, Any] = field(default_factory=dict)
    """What it called and opened as it ran on the solution, and what that cost."""
    problem: tuple[str, str] = ("", WHOLE_FILE)
    """The learner's file and the name in it that it is mainly about."""
    is_given: bool = False
    """Whether it tests only what the starter has already, and so earns nothing."""

    @property
    def file(self) -> str:
        """The test file that holds it, if one does."""
        return self.case.file if isinstance(self.case, SuiteTest) else ""

    @property
    def name(self) -> str:
        """What its runner calls it, if it has one."""
        return self.case.name if isinstance(self.case, SuiteTest) else ""

    @property
    def names(self) -> set[str]:
        """Each name by which --leave-out may know it."""
        parts = self.name.split(".") if self.name else []
        return {self.name or self.label, *parts, "::".join([self.file, *parts])}

    @property
    def is_hidden(self) -> bool:
        """Whether learners must not see it."""
        is_held_back = self.fields.get("visibility") not in (None, "visible")
        return is_held_back or bool(self.fields.get("hide_errors"))


@dataclass
class Draft:
    """One way of laying the solution over the course's folder."""

    root: Path
    solution: dict[str, bytes]
    """By the paths that a learner's files have. The main one is first."""
    course: dict[str, bytes]
    starter: dict[str, bytes] = field(default_factory=dict)
    given: set[str] = field(default_factory=set)
    targets: list[str] = field(default_factory=list)
    """The files or the folder in which the runner is to look for tests."""
    runner: str = "unittest"
    libraries: list[str] = field(default_factory=list)
    absent_modules: list[str] = field(default_factory=list)
    """The course's linters that are not there, and that grading does without."""
    tests: list[FoundTest] = field(default_factory=list)
    names_seen: set[str] = field(default_factory=set)
    """Every name of every test that was found, even of one that is left out."""
    never_called: list[str] = field(default_factory=list)
    """The solution's own test functions that it does not run itself."""
    opened: set[str] = field(default_factory=set)
    """The files that were used as the solution was tested."""
    only_named: set[str] = field(default_factory=set)
    """Those of them that a test names in an import which never ran, such as a fallback."""
    left_out: dict[str, list[str]] = field(default_factory=dict)
    """The tests that do not count, by the words that say why."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def file(self) -> str:
        """The learner's main file."""
        return next(iter(self.solution))

    @cached_property
    def code(self) -> dict[str, Outline]:
        """The solution's Python files."""
        names = [name for name in self.solution if name.endswith(".py")]
        return {name: code_in(self.solution[name], name) for name in names}

    @property
    def test_files(self) -> list[str]:
        """The files that hold the tests."""
        return sorted({test.file for test in self.tests if test.file})

    @property
    def has_weights(self) -> bool:
        """Whether Gradescope's decorators say what the tests are worth."""
        return any(test.fields.get("weight") is not None for test in self.tests)

    @property
    def has_own_doctests(self) -> bool:
        """Whether the solution's doctests are among the tests."""
        return any(test.source in self.code for test in self.tests)

    @property
    def own_modules(self) -> set[str]:
        """The name of each module and package in the course or the solution."""
        files = [name for name in (*self.course, *self.solution) if name.endswith(".py")]
        return {word for name in files for word in name.removesuffix(".py").split("/")}

    def files_at(self, path: str) -> list[str]:
        """List the course's file of this path, or all that lie below it."""
        return [name for name in self.course if path == "." or f"{name}/".startswith(f"{path}/")]

    def text(self, name: str) -> str:
        """Return the text of one of the course's files."""
        return text_of(self.course[name], name)

    def leave_out(self, names: Iterable[str], why: str) -> None:
        """Note some tests that do not count. `why` follows "Left out, as"."""
        for name in names:
            self.left_out.setdefault(why, []).append(name)

    @property
    def words_on_left_out(self) -> list[str]:
        """A sentence for each reason why some tests do not count."""
        return [f"Left out, as {why}: {join_words(names)}." for why, names in self.left_out.items()]


def text_of(data: bytes, name: str) -> str:
    """Decode a file as an editor would have saved it."""
    return decode_leniently(data, name)[0]


def code_in(data: bytes, name: str) -> Outline:
    """Decode and parse a file. Raises InputError, with the line, if it is not Python."""
    return outline_of(name, text_of(data, name))
