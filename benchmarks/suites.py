"""Importing, checking and grading a course's own tests, against pytest on the same tests."""

import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from .measure import STRINGLAB, Scorecard, side_by_side

CLASS_SIZE = 120
_NO_PLUGINS = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": ""}


class Course(NamedTuple):
    """A solution with a sum in it, and the form of its tests."""

    solution: str
    header: str
    test: str
    """Of the size `n`."""

    def write(self, folder: Path, tests: int) -> None:
        """Write hw.py and test_hw.py."""
        (folder / "hw.py").write_text(self.solution)
        body = "".join(self.test.format(n=n) for n in range(1, tests + 1))
        (folder / "test_hw.py").write_text(self.header + body)

    @property
    def wrong_answer(self) -> str:
        """It fails the larger half of 30 tests."""
        return self.solution.replace("range(n)", "range(min(n, 15))")


_TOTAL = "def total(n):\n    return sum([2 * i + 1 for i in range(n)])\n"
_PLAIN_TEST = "def test_{n}():\n    assert hw.total({n}) == {n} * {n}\n"
COURSES = {
    "unittest": Course(
        _TOTAL,
        "import unittest, hw\nclass Test(unittest.TestCase):\n",
        "    def test_{n}(self):\n        self.assertEqual(hw.total({n}), {n} * {n})\n",
    ),
    "pytest": Course(_TOTAL, "import hw\n", _PLAIN_TEST),
    "pandas": Course(
        "import pandas\ndef total(n):\n    return (pandas.Series(range(n)) * 2 + 1).sum()\n",
        "import hw\n",
        _PLAIN_TEST,
    ),
}


def _in(folder: Path, command: list[str], status: int = 0) -> Callable[[], None]:
    def run() -> None:
        environment = os.environ | _NO_PLUGINS
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
        assert done.returncode == status, done.stderr

    return run


def _import(folder: Path, tests: str = "test_hw.py") -> float:
    """Make the assignment in `made`, and return the seconds that it took."""
    start = time.perf_counter()
    _in(folder, [*STRINGLAB, "assignment", "new", "made", "--from", "hw.py", "--tests", tests])()
    return time.perf_counter() - start


def measure_grading(card: Scorecard, name: str, course: Course, folder: Path) -> None:
    """Time a check of a right and of a wrong file, and a class in which a third are wrong."""
    course.write(folder, 30)
    _import(folder)
    assignment = ["--assignment", "made/assignment.py"]
    pytest = [sys.executable, "-m", "pytest", "-q", "test_hw.py"]
    for answer, text in ("wrong", course.wrong_answer), ("right", course.solution):
        (folder / "hw.py").write_text(text)
        status = int(answer == "wrong")
        check = _in(folder, [*STRINGLAB, "check", "hw.py", *assignment], status)
        ours, theirs = side_by_side(check, _in(folder, pytest, status), rounds=11)
        card.at_most(f"{name}: a check of a {answer} file / pytest", ours / theirs, 1.4)

    (folder / "class").mkdir()
    for number in range(CLASS_SIZE):
        text = course.solution if number % 3 else course.wrong_answer
        (folder / f"class/learner{number}.py").write_text(f"{text}own = {number}\n")
    grade = _in(folder, [*STRINGLAB, "grade", "class", "--out", "results", *assignment])
    ours, theirs = side_by_side(grade, _in(folder, pytest), rounds=3)
    with (folder / "results/grades.csv").open(encoding="utf-8-sig") as table:
        assert sum(float(row["score"]) for row in csv.DictReader(table)) == 25 * CLASS_SIZE
    card.at_most(f"{name}: a class, for each file / pytest", ours / CLASS_SIZE / theirs, 0.25)


def seconds_to_import(name: str, count: int) -> float:
    """Time the import of so many tests of a course, or of so many pairs of input and output."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if name in COURSES:
            COURSES[name].write(folder, count)
            return _import(folder)
        (folder / "hw.py").write_text("print(int(input()) * 2)\n")
        (folder / "pairs").mkdir()
        for n in range(count):
            (folder / f"pairs/{n}.in").write_text(f"{n}\n")
            (folder / f"pairs/{n}.out").write_text(f"{2 * n}\n")
        return _import(folder, "pairs")


if __name__ == "__main__":
    card = Scorecard()
    for name, course in COURSES.items():
        with tempfile.TemporaryDirectory() as scratch:
            measure_grading(card, name, course, Path(scratch))
    for name in "unittest", "pytest", "pairs":
        small, large = (seconds_to_import(name, count) for count in (200, 2000))
        card.at_most(f"{name}: importing 2,000 ({large:.1f} s) / 200", large / small, 10)
    card.finish()
