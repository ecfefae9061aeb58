"""What the adapters of pytest, unittest and doctest have in common."""

import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from importlib import import_module
from os.path import dirname, isfile, join, relpath
from types import ModuleType
from typing import Any, NamedTuple, Protocol

from ....core.observing import TestFailure
from ....core.text import shortened
from ..workspace import Workspace
from .tracebacks import failure_from_error

_LONGEST_CONTEXT = 300


class RunnerTest(NamedTuple):
    """Something that a runner runs. The variants of a parametrized test share a name."""

    file: str
    name: str
    """`Class.method`, or `function`."""
    function: Any
    handle: Any
    """The runner's own object for it."""


class Verdict:
    """How one test has gone, over all its variants."""

    def __init__(self, path: str) -> None:
        """`path` is that of the test's file."""
        self.failure: TestFailure | None = None
        """The first."""
        self.skips: list[str] = []
        """The reason for each variant or subtest that was skipped."""
        self.has_passed = False
        """Whether any variant has."""
        self.has_failed_before = False
        """Whether an earlier variant has failed. A hang after that is not the news."""
        self.printed = ""
        self.score: object = None
        """What it has set, with Gradescope's `partial_credit`."""
        self.weight: float = 0
        self.leaderboard_value: object = None
        self._path = path

    def fail(self, error: BaseException, context: str = "") -> None:
        """Note an exception, and the subtest or the parameters under which it came."""
        if not self.failure:
            failure = failure_from_error(error, self._path)
            message = f"{failure.message}\n{shortened(context, _LONGEST_CONTEXT)}".strip()
            self.failure = failure._replace(message=message)


Turn = Callable[[RunnerTest], AbstractContextManager[Verdict]]
"""Starts a test's clock and meter, and gives the verdict to fill in."""
LoadFile = Callable[[str, Callable[[], object]], bool]
"""Takes a test file's name and a function that imports it. Says whether the import worked."""


class Adapter(Protocol):
    """One test runner."""

    tests: list[RunnerTest]
    """Those that it has found, in its own order."""

    def load(self, files: Sequence[str], load_file: LoadFile, then: Callable[[], None]) -> None:
        """Find the tests of some files, and call `then` while they can be run."""

    def run(self, tests: Sequence[RunnerTest], turn: Turn) -> None:
        """Run some of the tests in order, with their set-up and tear-down."""


def import_file(file: str, workspace: Workspace) -> ModuleType:
    """Import a file of the folder by the name that `python -m unittest discover` would give it."""
    path = workspace.path_of(file)
    with open(path, "rb") as stream:
        is_relative = b"from ." in stream.read()
    top = dirname(path)
    while isfile(join(top, "__init__.py")) and (is_relative or top != workspace.folder):
        top = dirname(top)
    known = sys.modules.get(_dotted(path, top))
    is_taken = known and getattr(known, "__file__", path) != path
    if top == dirname(path) and (is_relative or is_taken):
        top = workspace.folder
    if top not in sys.path:
        sys.path.insert(0, top)
    if dirname(path) not in sys.path:  # Its helpers may be imported by their bare names.
        sys.path.append(dirname(path))
    return import_module(_dotted(path, top))


def _dotted(path: str, top: str) -> str:
    return relpath(path, top).removesuffix(".py").replace("\\", "/").replace("/", ".")
