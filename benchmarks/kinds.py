"""`check` on an imported suite against pytest on it, and on a program against starts of Python."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from .measure import STRINGLAB, Scorecard, command, side_by_side

STACK = """\
class Stack:
    def __init__(self):
        self.items = []

    def push(self, item):
        self.items.append(item)

    def pop(self):
        return self.items.pop()
"""
TEST = """
    def test_{size}(self):
        stack = Stack()
        for item in range({size}):
            stack.push(item)
        self.assertEqual(stack.pop(), {size} - 1)
"""
PROGRAM = "print(int(input()) + int(input()))\n"
PROGRAM_ASSIGNMENT = """\
from stringlab.assignment import Assignment, Input, Problem

cases = [Input(f"{a}\\n{b}\\n") for a in range(40) for b in range(25)]
assignment = Assignment("Adding", "add.py", [Problem("solution.py", 1, cases=cases)])
"""


def _check(file: Path, assignment: Path) -> Callable[[], object]:
    return command([*STRINGLAB, "check", file, "--assignment", assignment])


def suite_ratio(folder: Path) -> float:
    """Time a suite of 30 unittest tests, as imported and under pytest with no plugins."""
    tests = "".join(TEST.format(size=size) for size in range(1, 31))
    header = "import unittest\nfrom stack import Stack\n\nclass StackTest(unittest.TestCase):"
    (folder / "stack.py").write_text(STACK)
    (folder / "stack_test.py").write_text(header + tests)
    new = ["assignment", "new", "made", "--from", "stack.py", "--tests", "stack_test.py"]
    subprocess.run([*STRINGLAB, *new], cwd=folder, check=True, capture_output=True)
    check = _check(folder / "stack.py", folder / "made/assignment.py")
    environment = os.environ | {
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTHONDONTWRITEBYTECODE": "",
    }

    def pytest() -> object:
        args = [sys.executable, "-m", "pytest", "-q", "stack_test.py"]
        return subprocess.run(args, cwd=folder, env=environment, check=True, capture_output=True)

    ours, theirs = side_by_side(check, pytest, rounds=11)
    return ours / theirs


def program_in_starts(folder: Path) -> float:
    """Time a whole check of 1,000 runs, model and learner both, in starts of a bare Python."""
    for name in "solution.py", "add.py":
        (folder / name).write_text(PROGRAM)
    (folder / "assignment.py").write_text(PROGRAM_ASSIGNMENT)
    check = _check(folder / "add.py", folder / "assignment.py")
    ours, start = side_by_side(check, command([sys.executable, "-c", ""]), rounds=11)
    return ours / start


if __name__ == "__main__":
    card = Scorecard()
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        card.at_most(
            "1,000 runs of a program / a start of Python", program_in_starts(Path(one)), 50
        )
        card.at_most("an imported suite / pytest on it", suite_ratio(Path(other)), 1)
    card.finish()
