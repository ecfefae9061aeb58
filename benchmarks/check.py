"""A whole `stringlab check` against pytest on the handout's 23 game examples."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

from stringlab._default import assignment as hw3b
from stringlab.authoring.solved import solved
from stringlab.hw3b.examples import EXAMPLES

from .measure import STRINGLAB, Scorecard, command, side_by_side

CORRECT_SAMPLES = sorted((Path(__file__).parents[1] / "tests/samples/correct").glob("*.py"))


def pytest_run(folder: Path) -> Callable[[], object]:
    """pytest at its quickest: no plugins, and nothing else in its folder."""
    folder.mkdir()
    (folder / "hw3b.py").write_text(solved(hw3b))
    examples = [(name, *e) for name in ("mastermindScore", "playPoker") for e in EXAMPLES[name]]
    tests = [
        f"def test_{i}():\n    assert hw3b.{name}(*{args!r}) == {expected!r}\n"
        for i, (name, args, expected) in enumerate(examples)
    ]
    (folder / "test_hw3b.py").write_text("\n".join(["import hw3b", *tests]))
    environment = os.environ | {
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTHONDONTWRITEBYTECODE": "",
    }
    args = [sys.executable, "-m", "pytest", "-q"]
    return lambda: subprocess.run(
        args, cwd=folder, env=environment, check=True, capture_output=True
    )


if __name__ == "__main__":
    card, ratios = Scorecard(), []
    with tempfile.TemporaryDirectory() as scratch:
        pytest = pytest_run(Path(scratch, "pytest"))
        for file in Path(scratch, "pytest/hw3b.py"), *CORRECT_SAMPLES:
            args = [*STRINGLAB, "check", str(file), "--format", "json"]
            problems = json.loads(subprocess.check_output(args))["problems"]
            cases = sum(problem["cases"] for problem in problems.values())
            ours, theirs = side_by_side(command(args), pytest, rounds=15)
            ratios.append(ours / theirs)
            print(f"  {file.name}: {cases} cases in {ours:.2f} s, {ratios[-1]:.2f} of pytest")
    card.at_most("check of the solved file / pytest", ratios[0], 0.75)
    # A sample's own speed is part of its time, so these are judged together.
    card.at_most("check of the median correct sample / pytest", median(ratios[1:]), 0.75)
    card.finish()
