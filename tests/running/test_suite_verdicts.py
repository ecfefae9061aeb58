"""Our test runner gives the verdicts of unittest, pytest and doctest, test by test."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import stringlab

pytestmark = pytest.mark.varies
SAMPLES = Path(__file__).parents[1] / "samples" / "suites"
# Each is a list of edits to the right answer, which comes first.
ANSWERS = [
    [],
    [("return sum(prices)\n", "return sum(prices) + 1\n"), ('"no prices"', '"empty"')],
    [("return sum(prices)\n", "return float(sum(prices))\n"), ("price == 0", "price == 0 or None")],
    [("return sum(prices)\n", "return sum(prices[:2])\n"), ("ValueError(", "KeyError(")],
    [("return sum(prices)\n", "return None\n"), (">= 3", "> 3"), ("LIMIT = 3", "LIMIT = 4")],
    [("return sum(prices)\n", "while True: return sum(prices)\n"), (") / len", ") // len")],
    [("self.items = []", "pass"), ("Hello,", "Hi,"), ("    print()\n", "")],
    [("return price == 0", "raise SystemExit"), ('raise ValueError("no prices")', "return 0")],
]


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    folders = []
    for edits in ANSWERS:
        folder = shutil.copytree(SAMPLES, tmp_path_factory.mktemp("answer"), dirs_exist_ok=True)
        source = (folder / "shop.py").read_text("utf-8")
        for old, new in edits:
            assert old in source
            source = source.replace(old, new)
        (folder / "shop.py").write_text(source, "utf-8")
        folders.append(folder)

    def run(flags, package):
        command = [sys.executable, flags, SAMPLES / "verdicts.py", package, *folders]
        environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=300)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run("-B", ""), run("-BS", Path(stringlab.__file__).parent)


@pytest.mark.parametrize("runner", ["unittest", "pytest", "doctest"])
@pytest.mark.parametrize("answer", range(len(ANSWERS)))
def test_each_verdict_and_the_order_are_the_original_runners(verdicts, runner, answer):
    theirs, ours = (each[runner][answer] for each in verdicts)
    assert ours == theirs
    assert all(passed for _, passed in ours) == (answer == 0)
