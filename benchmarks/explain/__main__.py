"""How often `explain` names a faulty line, and how long it takes on the README's sample."""

import subprocess
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from ..measure import STRINGLAB, Scorecard, side_by_side
from .marked import samples
from .scoring import Result, parser_of, rates_of, result_of

_README_SAMPLE = Path(__file__).parents[2] / "examples/hw3b.py"


def counts(results: list[Result]) -> str:
    """Say how many of these programs get a faulty line first, and how many lines are faulty."""
    first = sum(result.hits[:1] == [True] for result in results)
    hits = [hit for result in results for hit in result.hits]
    lines = f"{sum(hits)} of {len(hits)} lines faulty"
    return f"{len(results)} programs, {first} with a faulty line first, {lines}"


def run(command: str) -> None:
    """Run a command on the README's sample, which is wrong."""
    done = subprocess.run([*STRINGLAB, command, _README_SAMPLE], capture_output=True)
    assert done.returncode == 1, done.stderr


if __name__ == "__main__":
    parser = parser_of(__doc__)
    parser.add_argument("half", nargs="?", choices=["held_out", "tuning"], default="held_out")
    options = parser.parse_args()
    card = Scorecard()
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(result_of, samples(options.half, options.samples)))
    silent = [result for result in results if not result.suspects]
    print(f"  Proven: {counts([result for result in results if result.is_proven])}")
    unproven = [result for result in results if result.suspects and not result.is_proven]
    for kind in sorted({result.suspects[0].guessed_from for result in unproven}):
        own = [result for result in unproven if result.suspects[0].guessed_from == kind]
        print(f"  From {kind or 'the run itself'}: {counts(own)}")
    print(f"  No line: {len(silent)}, {sum(each.has_contrast for each in silent)} with a contrast")
    for source in sorted({result.sample.label.partition("/")[0] for result in results}):
        own = [result for result in results if result.sample.label.startswith(f"{source}/")]
        print(f"  {source}: {counts(own)}; {sum(each.is_proven for each in own)} proven")
    rates = rates_of(results)
    card.at_least("the first line is faulty", rates.first_is_faulty, 0.75)
    card.at_least("lines named that are faulty", rates.named_are_faulty, 0.9)
    card.at_least("programs with a proven line", rates.proven, 0.8)
    explaining, checking = side_by_side(lambda: run("explain"), lambda: run("check"), rounds=7)
    card.at_most("explain / check, on the README's sample", explaining / checking, 4)
    card.finish()
