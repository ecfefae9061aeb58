"""`stringlab grade` on classes of 50 and 500 distinct files, against pytest on 23 examples."""

import ast
import csv
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median
from textwrap import indent
from typing import Any

from stringlab._default import assignment as hw3b
from stringlab.authoring.solved import solved
from stringlab.running.process import core_count

from .check import CORRECT_SAMPLES, pytest_run
from .measure import STRINGLAB, Scorecard, peak_megabytes, side_by_side

ROUNDS = 5
CORRECT = [solved(hw3b), *(path.read_text() for path in CORRECT_SAMPLES)]
WRONG_SAMPLES = sorted((CORRECT_SAMPLES[0].parents[1] / "wrong").glob("*.py"))


def write_class(folder: Path, size: int) -> None:
    """Every file attempts all six problems, and one in three gets one of them wrong."""
    rng = random.Random(112)
    folder.mkdir()
    for number in range(size):
        source = f"# Sample {number}\n{CORRECT[number % len(CORRECT)]}"
        if rng.random() < 1 / 3:
            source += wrong_answer(rng.choice(WRONG_SAMPLES), rng)
        (folder / f"sample{number}@example.edu_1_hw3b.py").write_text(source)


def wrong_answer(path: Path, rng: random.Random) -> str:
    """One wrong variant, wrapped so that its helpers do not replace the file's own."""
    body = ast.parse(path.read_text()).body[:-1]
    names = [n.name for n in body if isinstance(n, ast.FunctionDef) and n.name.startswith("wrong_")]
    chosen = rng.choice(names)
    code = "\n".join(
        ast.unparse(n) for n in body if getattr(n, "name", "") not in set(names) - {chosen}
    )
    return f"\ndef build():\n{indent(code, '    ')}\n    return {chosen}\n{path.stem} = build()\n"


def grade_beside_pytest(folder: Path, pytest: Callable[[], object]) -> tuple[float, float]:
    """One file's time over pytest's, and the megabytes of the largest process."""
    size = len(list(folder.iterdir()))
    with tempfile.TemporaryDirectory() as out:
        [before] = side_by_side(pytest, rounds=7)
        start = time.perf_counter()
        megabytes = peak_megabytes([*STRINGLAB, "grade", folder, "--out", out])
        each = (time.perf_counter() - start) / size
        [after] = side_by_side(pytest, rounds=7)
        with Path(out, "grades.csv").open(encoding="utf-8-sig") as grades:
            assert sum(row["score"] != "" for row in csv.DictReader(grades)) == size
    ratio = 2 * each / (before + after)
    print(f"  {size} files: {each:.3f} s a file, {ratio:.2f} of pytest, {megabytes:.0f} MB")
    return ratio, megabytes


def own_functions(source: str) -> Callable[[], object]:
    """A file's functions on every case, with no grader around them."""
    namespace: dict[str, Any] = {"__name__": "sample"}
    exec(source, namespace)
    work = [(namespace[problem.name], hw3b.cases[problem.name].calls) for problem in hw3b.problems]
    return lambda: [function(*case.arguments[0]) for function, calls in work for case in calls]


if __name__ == "__main__":
    card, megabytes = Scorecard(), {}
    with tempfile.TemporaryDirectory() as scratch:
        pytest = pytest_run(Path(scratch, "pytest"))
        *own, theirs = side_by_side(*map(own_functions, CORRECT), pytest, rounds=15)
        least = mean(own) / core_count() / theirs
        print(f"  their own functions alone, spread over the cores: {least:.2f} of pytest a file")
        for size in 50, 500:
            write_class(folder := Path(scratch, str(size)), size)
            runs = [grade_beside_pytest(folder, pytest) for _ in range(ROUNDS)]
            ratio, megabytes[size] = map(median, zip(*runs, strict=True))
            card.at_most(f"class of {size}: one file / pytest", ratio, 0.25)
    card.at_most(
        "memory of the largest process: 500 files / 50", megabytes[500] / megabytes[50], 1.5
    )
    card.finish()
