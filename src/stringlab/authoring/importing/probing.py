"""Ask another Python about a file and its tests, as they may print, exit or hang."""

import pickle
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from ..._support.errors import InputError
from ...running.inside.suites import TestInfo
from .plan import Cost, LiteralCalls

_MOST_SECONDS = 600


@dataclass
class Question:
    """A file to try as the learner's, and what to do with it."""

    file: str
    text: str
    beside: dict[str, bytes]
    """The test files, helper modules and data files."""
    test_files: list[str] = field(default_factory=list)
    wants_list: bool = False
    """Whether to list the tests, the doctests and the callable names, and run nothing."""
    cases: list[dict[str, Any]] = field(default_factory=list)
    literals: dict[int, LiteralCalls] = field(default_factory=dict)
    """The calls that some of those cases consist of, by their index."""
    inputs: list[str] = field(default_factory=list)
    """What to type, if the file is a program."""
    most_steps: int = 1_000_000_000


class ListedDoctest(NamedTuple):
    """A docstring that has examples."""

    name: str
    """Such as `Stack.push`. It is empty for the module's own."""
    text: str
    owner: str
    """What has the name: a `definition`, another `object` with that docstring, or `nothing`."""


class Trial(NamedTuple):
    """What came of one test, or one run of a program."""

    failure: str
    cost: Cost
    outputs: tuple[str, ...] = ()
    """A program's output: alone, with its prompts, with what was typed, and with both."""


@dataclass
class Findings:
    """The answer to a Question."""

    error: str = ""
    """Why the file or a test file cannot be imported."""
    tests: dict[str, list[TestInfo]] = field(default_factory=dict)
    """The tests of each file."""
    doctests: list[ListedDoctest] = field(default_factory=list)
    bad_doctest: str = ""
    """Why the doctests cannot be read."""
    models: dict[str, str] = field(default_factory=dict)
    """The `__name__` of each function and class, by its name in the file."""
    exceptions: list[str] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)
    steady: list[int] = field(default_factory=list)
    """The indexes of the literal calls whose answers are plain, and owe nothing to other tests."""


def ask(question: Question) -> Findings:
    """Answer a question in a new process, in a folder of its own."""
    with TemporaryDirectory(prefix="stringlab-") as name:
        scratch = Path(name)
        write_files(scratch / "work", {**question.beside, question.file: question.text.encode()})
        (scratch / "question").write_bytes(pickle.dumps(question))
        command = [sys.executable, "-B", "-m", f"{__package__}.probe"]
        try:
            ended = subprocess.run(
                command, cwd=scratch, input=b"", capture_output=True, timeout=_MOST_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise InputError(
                f"the tests were still running after {_MOST_SECONDS} seconds"
            ) from None
        if not (scratch / "findings").exists():
            last_words = ended.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            return Findings(f"Python ended with status {ended.returncode}. {last_words}".strip())
        # This is the author's own code, run as the author, so its pickle is no further risk.
        findings: Findings = pickle.loads((scratch / "findings").read_bytes())
        return findings


def write_files(folder: Path, contents: dict[str, bytes]) -> None:
    """Write files into a scratch folder."""
    for name, data in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
