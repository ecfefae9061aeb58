"""Time and memory of all that `grade` does but run code, on classes of 250 and 1,000.

The sample class is graded once. Each learner then gets one of its reports in place of a run.
"""

import itertools
import string
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from stringlab.assignment.loading import Source
from stringlab.classroom import class_run
from stringlab.classroom.class_run import grade_class
from stringlab.classroom.records import SubmissionResult
from stringlab.classroom.run_inputs import GradeOptions
from stringlab.cli.finding import source_of

from .measure import Scorecard

SIZES = 250, 1000
MOST_GROWTH = 1.5
"""The cost of one learner in the large class, over that in the small one. Linear is 1 or less."""
ROOT = Path(__file__).parents[1]
SAMPLES = [ROOT / "examples/class" / name for name in ("right.py", "two_mistakes.py")]


def write_class(folder: Path, size: int) -> None:
    """Write submissions, a roster and marks that all spell the learners' names differently."""
    words = ("".join(letters) for letters in itertools.product(string.ascii_lowercase, repeat=3))
    roster = ["name,username,section"]
    marks = ["learner,section,style"]
    for number, word in enumerate(itertools.islice(words, size)):
        section = "ABCD"[number % 4]
        roster.append(f"Learner X{word},login{number},{section}")
        marks.append(f'"X{word}, Learner",{section},{number % 3 + 1}')
        path = folder / "class" / f"sec{section}" / f"learner_x{word}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"# {word}\n{SAMPLES[number % len(SAMPLES)].read_text()}")
    (folder / "roster.csv").write_text("\n".join(roster))
    (folder / "marks.csv").write_text("\n".join(marks))
    (folder / "login7.py").write_text(SAMPLES[0].read_text())


def steps(folder: Path, out: Path, source: Source) -> dict[str, Callable[[], object]]:
    """Return an instructor's runs, in order. The marks lower every grade, so a copy is kept."""
    return {
        "grade": lambda: grade_class(
            folder / "class", out, source, GradeOptions(folder / "roster.csv")
        ),
        "marks": lambda: grade_class(None, out, source, GradeOptions(marks=folder / "marks.csv")),
        "update one": lambda: grade_class(
            folder / "login7.py", out, source, GradeOptions(update=True)
        ),
        "update all": lambda: grade_class(folder / "class", out, source, GradeOptions(update=True)),
    }


def measure(folder: Path, source: Source) -> dict[str, float]:
    """Return each step's seconds of processor time and its peak megabytes."""
    figures = {}
    for name, step in steps(folder, folder / "timed", source).items():
        start = time.process_time()
        step()
        figures[f"{name}: seconds"] = time.process_time() - start
    for name, step in steps(folder, folder / "traced", source).items():  # Tracing slows them.
        tracemalloc.start()
        step()
        figures[f"{name}: MB"] = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
    return figures


@contextmanager
def sample_reports_in_place_of_runs() -> Iterator[None]:
    """Grade the samples once, and then have `grade_class` hand their reports out in turn."""
    with tempfile.TemporaryDirectory() as scratch:
        write_class(first := Path(scratch), len(SAMPLES))
        graded = grade_class(first / "class", first / "out", source_of(None, None)).new_results

    def grade_at_once(
        jobs: Iterator[tuple[int, object]], setup: object
    ) -> Iterator[tuple[int, SubmissionResult]]:
        yield from zip((number for number, _ in jobs), itertools.cycle(graded))

    with (
        patch.object(class_run, "grade_all", grade_at_once),
        patch.object(class_run, "require_stable"),
    ):
        yield


def main() -> None:
    """Measure both classes, and compare what one learner costs in each."""
    figures = []
    with tempfile.TemporaryDirectory() as scratch, sample_reports_in_place_of_runs():
        for size in SIZES:
            write_class(folder := Path(scratch, str(size)), size)
            figures.append(measure(folder, source_of(None, None)))

    card = Scorecard()
    small, large = figures
    for name in small:
        print(f"  {name}: {small[name]:.2f} for {SIZES[0]}, {large[name]:.2f} for {SIZES[1]}")
        growth = (large[name] / SIZES[1]) / (small[name] / SIZES[0])
        card.at_most(f"{name} a learner, large class / small", growth, MOST_GROWTH)
    card.finish()


if __name__ == "__main__":
    main()
