"""The wrong sample programs, with the lines that their writer marked as faulty.

Each writer has a folder in `samples/`, with their exercises and a file of answers to each. That
file is in `tuning/` or in `held_out/`.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stringlab import hw3b

SAMPLES = Path(__file__).with_name("samples")
_MARK = re.compile(r" *# FAULT.*")


class Sample(NamedTuple):
    """One wrong program."""

    label: str
    problem: str
    assignment: Path | None
    """None for Homework 3b."""
    source: str
    """Without the marks."""
    faulty_lines: set[int]


def samples(half: str, folder: Path = SAMPLES) -> Iterator[Sample]:
    """Yield the programs of one half, 'tuning' or 'held_out', from a folder like `samples/`."""
    for path in sorted(folder.glob(f"*/{half}/*.txt")):
        writer = path.parent.parent
        for answer in re.split(r"(?m)^# === ", path.read_text("utf-8"))[1:]:
            label, _, code = answer.partition("\n")
            lines = enumerate(code.split("\n"), start=1)
            yield Sample(
                f"{writer.name}/{path.stem}/{label}",
                path.stem,
                _assignment_of(path.stem, writer),
                _MARK.sub("", code),
                {number for number, line in lines if _MARK.search(line)},
            )


def _assignment_of(problem: str, writer: Path) -> Path | None:
    if problem in (each.name for each in hw3b.assignment.problems):
        return None
    own_file = writer / f"{problem}.py"  # A whole program has an assignment to itself.
    return own_file if own_file.exists() else writer / "exercises.py"
