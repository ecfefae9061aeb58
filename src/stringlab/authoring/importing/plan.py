"""What is known of the tests, and of the assignment that is to be written from them."""

from dataclasses import dataclass, field
from typing import NamedTuple

SOLUTION = "solution.py"
STARTER = "starter.py"
ASSIGNMENT = "assignment.py"
WHOLE_FILE = ""
"""In place of a function's or a class's name, for a problem that is the whole file."""


class Cost(NamedTuple):
    """What a test took, on the solution."""

    steps: int = 0
    seconds: float = 0.0


class LiteralCalls(NamedTuple):
    """A test that only compares calls with values, all of them written out."""

    function: str
    calls: list[tuple[tuple[object, ...], dict[str, object]]]
    """The arguments and the keyword arguments of each."""
    answers: list[object]
    by_identity: bool
    """Whether it compares with `is`, and not with `==`."""


@dataclass(eq=False)
class ImportedTest:
    """One of the original tests."""

    name: str
    file: str = ""
    """The test file's name in the assignment's folder. It is empty for a doctest or a program."""
    spelling: str = ""
    """For a test with no file, its case as assignment.py has it."""
    doctest: str = ""
    title: str = ""
    points: float = 1
    is_hidden: bool = False
    is_given: bool = False
    """Whether it tests what learners are given. It then earns nothing, but must pass."""
    cost: Cost = field(default_factory=Cost)
    uses: list[str] = field(default_factory=list)
    """The names of the solution that it needs, those that it is most about first."""
    literal: LiteralCalls | None = None
    position: int = 0
    """Its index in the order in which the original runner takes the tests."""

    @property
    def label(self) -> str:
        """Its name for the author."""
        if self.doctest:
            return f"the doctest of {self.name}"
        return f"{self.name} in {self.file}" if self.file else self.name


@dataclass
class Plan:
    """The assignment that is to be written."""

    file: str
    """The name of the learner's file."""
    problems: dict[str, list[ImportedTest]] = field(default_factory=dict)
    """The tests of each function or class, or of WHOLE_FILE."""
    renamed: set[str] = field(default_factory=set)
    """The problems whose model has another `__name__`, as a lambda has."""
    contents: dict[str, bytes] = field(default_factory=dict)
    """Every file of the folder but assignment.py, by its name there."""
    carried: list[str] = field(default_factory=list)
    """The helper modules and data files among them."""
    has_introduction: bool = False
    notes: list[str] = field(default_factory=list)
    """What the author is told of what was taken, and what was not."""
    warnings: list[str] = field(default_factory=list)

    @property
    def tests(self) -> list[ImportedTest]:
        """The tests of all the problems."""
        return [test for tests in self.problems.values() for test in tests]
