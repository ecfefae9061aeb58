"""An assignment as its author writes it: its problems, and the files that learners hand in."""

import inspect
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ..core.text import printable
from ..core.validation import (
    AssignmentError,
    Written,
    checked_tuple,
    first_repeat,
    is_amount,
    require,
    require_file_name,
    require_types,
    require_writable,
)
from .model import read_folder, read_given_files
from .problem import Problem
from .rules import Rules

_RUNNERS = "pytest", "unittest", "script"


@dataclass
class HandMarked(Written):
    """A problem that a person marks, such as a drawing or a written answer.

    Put it among an Assignment's problems. Its points are no part of the automatic score.

    Args:
        name: One line that starts with a letter.
        points: The most that it can earn.
        statement: What learners are asked to do, in Markdown.

    >>> HandMarked("Drawing", 5, "Draw a flag.").points
    5
    """

    name: str
    points: float
    statement: str = ""

    def _tidy(self) -> None:
        require_types(self, str, "name", "statement")
        is_plain = self.name.isprintable() and self.name == self.name.strip()
        require(
            is_plain and self.name[:1].isalpha(),
            f"a HandMarked's name is one line that starts with a letter, not {self.name!r:.40}",
        )
        require(is_amount(self.points), f"the points of {self.name} must be a number, 0 or more")
        self.statement = inspect.cleandoc(self.statement)


@dataclass(eq=False, repr=False)
class Assignment(Written):
    """A set of problems that a learner answers in one file, or in several.

    It cannot be changed, but `replace` gives a changed copy. Indexing it gives a problem by name.

    Args:
        title: One line, for the statement and the reports.
        file: The name of the learner's file, or of their main one. It may lie in a folder.
        problems: At least one Problem. A HandMarked given here moves to `hand_marked`.
        introduction: Markdown, for the top of the statement.
        rules: What learners may not use in any problem. By default, nothing is forbidden.
        header: What a learner writes at the top of the file.
        course_modules: Modules that learners may import but that grading does without. * is a
            wildcard.
        seed: The seed of the Random that each function of cases is given.
        starter: The starter's text, or the Path of its file or folder, in place of made stubs.
        hand_marked: The problems that a person marks.
        files: Helper modules and data files that learners get. They lie in the `course` if there
            is one, and otherwise beside the assignment.
        solution: The name of the solved file or folder, in place of what is cut from the models.
        forgiving: If not, a file that Python cannot import fails everything, and a stub is run
            like any answer, as under a test runner.
        id: What a site keeps learners' work under, and names its page after, in place of `file`.
        other_files: What else learners hand in, besides `file` and the problems' own files.
        own_modules: Whether they may also hand in modules of their own, which their files import.
        libraries: The packages that learners' code and the tests may import, by pip's names.
        course: A folder to lay the learner's files over. It is private, but for what `files` names.
        runner: "pytest", "unittest" or "script", if the test files do not show which runs them.

    >>> def double(n): return 2 * n
    >>> homework = Assignment("Homework 4", "hw4.py", [Problem(double, 10, examples=[(4,)])])
    >>> homework["double"].points
    10
    >>> homework.replace(title="Lab 4").title
    'Lab 4'
    """

    title: str
    file: str
    problems: Sequence[Problem]
    _: KW_ONLY
    introduction: str = ""
    rules: Rules = field(default_factory=Rules)
    header: Sequence[str] = ("name",)
    course_modules: Sequence[str] = ()
    seed: int = 0
    starter: str | Path | Mapping[str, bytes] = ""
    hand_marked: Sequence[HandMarked] = ()
    files: Sequence[str] | Mapping[str, bytes] = ()
    solution: str = ""
    forgiving: bool = True
    id: str = ""
    other_files: Sequence[str] = ()
    own_modules: bool = True
    libraries: Sequence[str] = ()
    course: str | Mapping[str, bytes] = ""
    runner: str = ""

    def _tidy(self) -> None:
        require_types(self, str, "title", "file", "introduction", "solution", "id", "runner")
        require_types(self, bool, "forgiving", "own_modules")
        require(self.runner in ("", *_RUNNERS), f"runner must be one of {', '.join(_RUNNERS)}")
        require_types(self, Rules, "rules")
        require_types(self, int, "seed")
        is_one_line = printable(self.title) == self.title
        require(self.title.strip() and is_one_line, "title must be one line of text")
        require(
            re.fullmatch(r"(\w[\w .-]*/)*\w[\w .-]{0,99}\.py", self.file),
            f"file must be a plain name that ends in .py, such as 'hw4.py', not {self.file!r:.40}",
        )
        self._set_hand_marked_apart()
        course = read_folder(self.course, "course")
        self.course = course
        self.files = read_given_files(self.files, course)
        self.problems = checked_tuple(self.problems, Problem, "problems")
        self.introduction = inspect.cleandoc(self.introduction)
        for name in "header", "course_modules", "other_files", "libraries":
            setattr(self, name, checked_tuple(getattr(self, name), str, name))
        if isinstance(self.starter, str):
            require_writable(self.starter, "starter")
        elif isinstance(self.starter, Path) and self.starter.is_file():
            self.starter = {self.file: self.starter.read_bytes()}
        else:
            self.starter = read_folder(self.starter, "starter")
        for library in self.libraries:
            is_name = re.fullmatch(r"[A-Za-z0-9][\w.-]*", library)
            require(is_name, f"libraries takes bare names, such as 'numpy', not {library!r:.40}")
        for file in self.wanted_files:
            require_file_name(file)
            require(file not in self.files, f"{file} is the learner's file: take it out of files")
            require(file not in course, f"{file} is the learner's file: take it out of the course")
        require(
            self.solution not in self.files, "learners get the files: take the solution out of them"
        )
        self._check_problems()

    def _set_hand_marked_apart(self) -> None:
        """Move each HandMarked out of `problems`, in the place of any earlier one of its name."""
        if isinstance(self.problems, str) or not isinstance(self.problems, Iterable):
            return  # This is refused with the rest of what `problems` may not be.
        given: list[Any] = list(self.problems)
        moved = [item for item in given if isinstance(item, HandMarked)]
        moved_names = {item.name for item in moved}
        earlier = checked_tuple(self.hand_marked, HandMarked, "hand_marked")
        self.problems = [item for item in given if not isinstance(item, HandMarked)]
        self.hand_marked = (*(item for item in earlier if item.name not in moved_names), *moved)

    def _check_problems(self) -> None:
        require(self.problems, "an assignment needs at least one problem that runs")
        names = [problem.name for problem in self.hand_marked]
        for problem in self.problems_and_helpers():
            names += problem.names
        repeat = first_repeat(names)
        require(repeat is None, f"two problems have the name {repeat}")
        # `choices` is keyed by both labels and names, so they must not clash.
        for problem in self.problems:
            is_name = any(problem.one_of == other.name for other in self.problems)
            require(not is_name, f"one_of takes a shared label, not the name {problem.one_of}")
        for label, choice in self.choices.items():
            is_alike = len({problem.bonus for problem in choice}) == 1
            require(is_alike, f"the problems of one_of={label!r} must be all bonus, or none")

    def __getitem__(self, name: str) -> Problem:
        """Return the problem that has this name or alias."""
        for problem in self.problems:
            if name in problem.names:
                return problem
        if any(name == problem.name for problem in self.hand_marked):
            raise AssignmentError(f"{name} is marked by hand, so it has no cases to run")
        names = ", ".join(problem.name for problem in self.problems)
        raise AssignmentError(f"{self.title} has no problem {name!r}; it has {names}")

    @property
    def given_files(self) -> Mapping[str, bytes]:
        """The contents of `files`, by their names."""
        return self.files  # type: ignore[return-value]

    @cached_property
    def wanted_files(self) -> tuple[str, ...]:
        """All that learners are asked to hand in, the main file first."""
        own = (problem.file for problem in self.problems if problem.file)
        return tuple(dict.fromkeys([self.file, *own, *self.other_files]))

    def file_of(self, problem: Problem) -> str:
        """Return the learner's file that answers a problem."""
        return problem.file or self.file

    @property
    def choices(self) -> dict[str, list[Problem]]:
        """The problems in sets of which only the best counts, keyed by their `one_of` label.

        A problem without a label is a set of its own, keyed by its name.
        """
        choices: dict[str, list[Problem]] = {}
        for problem in self.problems:
            choices.setdefault(problem.one_of or problem.name, []).append(problem)
        return choices

    def most_points(self, *, bonus: bool) -> float:
        """Return the most that the bonus problems, or else the other problems, can earn."""
        best_points = []
        for choice in self.choices.values():
            if choice[0].bonus == bonus:
                best_points.append(max(problem.worth for problem in choice))
        return round(sum(best_points), 6)  # So that 0.1 + 0.2 is 0.3.

    def problems_with_cases(self) -> dict[str, Problem]:
        """Return each problem and helper by its name, and each hidden group by a key of its own."""
        problems: dict[str, Problem] = {}
        for problem in self.problems_and_helpers():
            problems |= {problem.name: problem, **problem.hidden_problems}
        return problems

    def problems_and_helpers(self) -> Iterator[Problem]:
        """Yield each problem, and after it its helpers."""
        for problem in self.problems:
            yield problem
            yield from problem.helpers
