"""Usage: python -m benchmarks.explain [tuning or tuning_2]. The default is held_out."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, median
from typing import Any, NamedTuple

from ..measure import STRINGLAB, Scorecard
from .samples import Sample, samples


class Result(NamedTuple):
    sample: Sample
    suspects: list[dict[str, Any]]
    seconds: float
    check_seconds: float

    @property
    def is_hit(self) -> bool:
        return any(suspect["line"] in self.sample.faulty_lines for suspect in self.suspects)

    @property
    def is_proven(self) -> bool:
        return any(suspect["proven"] for suspect in self.suspects)


def timed(command: str, file: Path, sample: Sample) -> tuple[Any, float]:
    flags = ["--assignment", str(sample.assignment)] if sample.assignment else []
    start = time.perf_counter()
    done = subprocess.run(
        [*STRINGLAB, command, file, "--format", "json", *flags], capture_output=True
    )
    assert done.returncode in (0, 1), (sample.label, done.stderr)
    return json.loads(done.stdout), time.perf_counter() - start


def result_of(sample: Sample, file: Path) -> Result:
    file.write_text(sample.source, "utf-8")
    _, check_seconds = timed("check", file, sample)
    explanation, seconds = timed("explain", file, sample)
    return Result(sample, explanation["suspects"], seconds, check_seconds)


if __name__ == "__main__":
    card = Scorecard()
    folder = Path(__file__).with_name(sys.argv[1] if sys.argv[1:] else "held_out")
    with tempfile.TemporaryDirectory() as scratch:
        results = [result_of(sample, Path(scratch, "sample.py")) for sample in samples(folder)]
    one = [result for result in results if result.sample.mistakes == 1]
    several = [result for result in results if result.sample.mistakes > 1]
    guesses = [result for result in results if result.suspects and not result.is_proven]
    silent = sum(not result.suspects for result in results)
    print(
        f"  {len(guesses)} get guesses, {sum(r.is_hit for r in guesses)} of them a faulty line; "
        f"{silent} get none"
    )
    guessed = [[s["line"] in r.sample.faulty_lines for s in r.suspects] for r in guesses]
    print(
        f"  {sum(map(sum, guessed))} of their {sum(map(len, guessed))} lines are faulty, "
        f"and {sum(lines[0] for lines in guessed)} of the first ones"
    )
    card.at_least(
        f"a faulty line is a suspect: {len(one)} with one mistake", mean(r.is_hit for r in one), 0.8
    )
    card.at_least(
        f"a faulty line is a suspect: {len(several)} with several",
        mean(r.is_hit for r in several),
        0.7,
    )
    card.at_least("share with a proven line", mean(r.is_proven for r in results), 0.35)
    card.at_most(
        "median of explain / check", median(r.seconds / r.check_seconds for r in results), 5
    )
    card.at_most("slowest explain, in seconds", max(r.seconds for r in results), 10)
    card.finish()
