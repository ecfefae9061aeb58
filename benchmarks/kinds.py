"""`check` on a program, against starts of Python."""

import sys
import tempfile
from pathlib import Path

from .measure import STRINGLAB, Scorecard, command, side_by_side

PROGRAM = "print(int(input()) + int(input()))\n"
PROGRAM_ASSIGNMENT = """\
from stringlab.assignment import Assignment, Input, Problem

cases = [Input(f"{a}\\n{b}\\n") for a in range(40) for b in range(25)]
assignment = Assignment("Adding", "add.py", [Problem("solution.py", 1, cases=cases)])
"""


def program_in_starts(folder: Path) -> float:
    """Time a whole check of 1,000 runs, model and learner both, in starts of a bare Python."""
    for name in "solution.py", "add.py":
        (folder / name).write_text(PROGRAM)
    (folder / "assignment.py").write_text(PROGRAM_ASSIGNMENT)
    check = command(
        [*STRINGLAB, "check", folder / "add.py", "--assignment", folder / "assignment.py"]
    )
    ours, start = side_by_side(check, command([sys.executable, "-c", ""]), rounds=11)
    return ours / start


if __name__ == "__main__":
    card = Scorecard()
    with tempfile.TemporaryDirectory() as folder:
        card.at_most(
            "1,000 runs of a program / a start of Python", program_in_starts(Path(folder)), 200
        )
    card.finish()
