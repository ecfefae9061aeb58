"""On seeded wrong answers, each test gets the verdict that its own runner gives it."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from stringlab.reports.gradescope_report import gradescope_results
from tests.authoring.courses import imported, write
from tests.helpers import graded, outcomes_of_tests

pytestmark = pytest.mark.varies
SAMPLES = Path(__file__).parents[1] / "samples" / "suites"
RIGHT = (SAMPLES / "shop.py").read_text("utf-8")
SUM = "return sum(prices)\n"
EDITS = [
    *((SUM, f"return {wrong}\n") for wrong in ("sum(prices) + 1", "sum(prices[:2])", "None")),
    (SUM, "return float(sum(prices))\n"),
    (SUM, "while True: return sum(prices)\n"),
    (SUM, "prices.sort()\n    return sum(prices)\n"),
    ('"no prices"', '"empty"'),
    ("price == 0", "price == 0 or None"),
    ("return price == 0", "raise SystemExit"),
    ("ValueError(", "KeyError("),
    ('raise ValueError("no prices")', "return 0"),
    (">= 3", "> 3"),
    ("LIMIT = 3", "LIMIT = 4"),
    (") / len", ") // len"),
    ("self.items = []", "pass"),
    ("self.items = []", "self.items = Basket.add.__dict__.setdefault('all', [])"),
    ("Hello,", "Hi,"),
    ("    print()\n", ""),
    ('if __name__ == "__main__":', "if False:"),
]


def answers(seed, count=6):
    """Yield the right answer, and then some with up to three edits."""
    chance = random.Random(seed)
    yield RIGHT
    for _ in range(count):
        source = RIGHT
        for old, new in chance.sample(EDITS, chance.randint(1, 3)):
            source = source.replace(old, new)
        yield source


def assignment_for(folder, runner):
    tests = "" if runner == "doctest" else f"with_{runner}.py"
    files = {n: (SAMPLES / n).read_text("utf-8") for n in ("shop.py", "helper.py", tests) if n}
    return imported(folder, files, "shop.py", tests=tests, given=["helper.py"])[0]


def by_its_own_runner(folder, runner, source):
    write(folder / "course", {"shop.py": source})
    done = subprocess.run(
        [sys.executable, "-B", Path(__file__).with_name("own_runners.py"), runner],
        cwd=folder / "course",
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=True,
    )
    return json.loads(done.stdout)


@pytest.mark.parametrize("runner", ["unittest", "pytest", "doctest"])
def test_each_verdict_is_its_own_runners(tmp_path, runner):
    assignment = assignment_for(tmp_path, runner)
    seen = set()
    counted = by_its_own_runner(tmp_path, runner, RIGHT)  # Not those that the solution skips.
    for source in answers(runner):
        theirs = by_its_own_runner(tmp_path, runner, source)
        theirs = {name: theirs[name] for name in counted}
        ours = {name: seen == [{}] for name, seen in outcomes_of_tests(assignment, source).items()}
        assert ours == theirs, source
        assert graded(source, assignment=assignment).score == sum(theirs.values())
        seen.update(theirs.values())
    assert seen == {True, False}


def test_gradescopes_results_are_as_its_own_library_writes_them(tmp_path):
    def fields(results):
        names = "score", "max_score", "status", "number", "tags"
        tests = {
            test["name"]: [*map(test.get, names), test.get("visibility", "visible")]
            for test in results["tests"]
        }
        hidden = next(test for test in results["tests"] if test["name"] == "Is then full")
        has_message = "Count again." in hidden.get("output", "")
        return results["score"], tests, results["leaderboard"], has_message

    assignment = assignment_for(tmp_path, "gradescope")
    scores = set()
    for source in answers("gradescope", 12):
        ours = json.loads(gradescope_results(graded(source, assignment=assignment)))
        assert fields(ours) == fields(by_its_own_runner(tmp_path, "gradescope", source)), source
        scores.add(ours["score"])
    assert len(scores) > 3
