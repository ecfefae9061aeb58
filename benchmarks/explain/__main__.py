"""Usage: python -m benchmarks.explain [tuning]. The default is the half that is held out."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, median
from typing import Any, NamedTuple

from ..measure import STRINGLAB, Scorecard
from .marked import Sample, samples


class Result(NamedTuple):
    """What `explain` said of one sample."""

    sample: Sample
    suspects: list[dict[str, Any]]
    checks: float
    """How many times as long as `check` it took."""

    @property
    def hits(self) -> list[bool]:
        """For each line that is named, whether it is faulty."""
        return [suspect["line"] in self.sample.faulty_lines for suspect in self.suspects]

    @property
    def is_proven(self) -> bool:
        """Whether a line is proven."""
        return any(suspect["proven"] for suspect in self.suspects)


def timed(command: str, file: Path, sample: Sample) -> tuple[Any, float]:
    """Run a command on a sample, and return its JSON and its time."""
    flags = ["--assignment", str(sample.assignment)] if sample.assignment else []
    start = time.perf_counter()
    done = subprocess.run(
        [*STRINGLAB, command, file, "--format", "json", *flags], capture_output=True
    )
    assert done.returncode == 1, (sample.label, done.stderr)
    return json.loads(done.stdout), time.perf_counter() - start


def result_of(sample: Sample, file: Path) -> Result:
    """Check and explain a sample, which is written to this file."""
    file.write_text(sample.source, "utf-8")
    _, check_seconds = timed("check", file, sample)
    explanation, seconds = timed("explain", file, sample)
    return Result(sample, explanation["suspects"], seconds / check_seconds)


def counts(results: list[Result]) -> str:
    """Say how many of these programs get a faulty line first, and how many get none."""
    first = sum(result.hits[:1] == [True] for result in results)
    silent = sum(not result.suspects for result in results)
    return f"{len(results)} programs; {first} get a faulty line first, and {silent} get no line"


if __name__ == "__main__":
    card = Scorecard()
    half = sys.argv[1] if sys.argv[1:] else "held_out"
    with tempfile.TemporaryDirectory() as scratch:
        results = [result_of(sample, Path(scratch, "sample.py")) for sample in samples(half)]
    unproven = [result for result in results if not result.is_proven]
    short = [result for result in results if result.sample.assignment]
    homework = [result for result in results if not result.sample.assignment]
    print(f"  With a proof: {counts([result for result in results if result.is_proven])}")
    print(f"  Without one: {counts(unproven)}")
    print(f"  Homework 3b: {counts(homework)}; {sum(r.is_proven for r in homework)} a proof")
    card.at_least("the first line is faulty", mean(r.hits[:1] == [True] for r in results), 0.8)
    card.at_least("lines named that are faulty", mean(hit for r in results for hit in r.hits), 0.8)
    card.at_least("short exercises with a proof", mean(r.is_proven for r in short), 0.75)
    card.at_most("median explain / check, with no proof", median(r.checks for r in unproven), 6)
    card.finish()
