"""The wrong sample programs, with the lines that their writer marked as faulty."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stringlab import hw3b

_MARK = re.compile(r" *# FAULT.*")


class Sample(NamedTuple):
    label: str
    assignment: Path | None
    """None for Homework 3b."""
    source: str
    """Without the marks."""
    faulty_lines: set[int]
    mistakes: int


def samples(folder: Path) -> Iterator[Sample]:
    homework = {problem.name for problem in hw3b.assignment.problems}
    for path in sorted(folder.glob("*.txt")):
        assignment = None if path.stem in homework else folder / "exercises.py"
        for attempt in re.split(r"(?m)^# === ", path.read_text("utf-8"))[1:]:
            label, _, code = attempt.partition("\n")
            marks = {
                n: m[0] for n, line in enumerate(code.split("\n"), 1) if (m := _MARK.search(line))
            }
            mistakes = {number for mark in marks.values() for number in re.findall(r"\d+", mark)}
            yield Sample(
                f"{path.stem}/{label}", assignment, _MARK.sub("", code), set(marks), len(mistakes)
            )
