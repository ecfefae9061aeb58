"""A file means what it means to Python. Each program here is also judged by a plain Python."""

import random
import subprocess
import sys

import pytest

from stringlab.assignment import Problem
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.grading.report import Cause
from tests.grading.helpers import causes, mentions
from tests.helpers import graded

pytestmark = pytest.mark.varies

NUMBERS = [*range(12), 40, 900, 1200]
TRIANGLE = Problem(
    lambda n: n * (n + 1) // 2, 10, name="f", examples=[(3,)], cases=[(n,) for n in NUMBERS]
)
ASSIGNMENT = LoadedAssignment("Sample", "a.py", [TRIANGLE])

# Each case gets a fresh import, and then all are called in turn, down and up.
PLAIN_PYTHON = """
import sys
source, numbers = sys.argv[1], [*map(int, sys.argv[2:])]
verdict = True
try:
    for run in [*([n] for n in numbers), numbers[::-1] + numbers]:
        sys.setrecursionlimit(1000)
        module = sys.modules["a"] = type(sys)("a")
        exec(compile(source, "a.py", "exec"), vars(module))
        for n in run:
            answer = module.f(n)
            verdict &= type(answer) is int and answer == n * (n + 1) // 2
except Exception:
    verdict = False
sys.exit(0 if verdict else 1)
"""
FUTURES = ["", "", "from __future__ import annotations\n"]
TOP_LEVELS = [
    "",
    "print('loading')\n",
    "from typing import List\n",
    "import sys\nsys.setrecursionlimit(3000)\n",
    "import sys\nsys.setrecursionlimit(500)\n",
    "if __name__ == '__main__':\n    def f(n): return 0\n",
    "'''A string.'''\nLIMIT: int = 5\n",
]
SIGNATURES = ["n", "n: int", "n: 'Number'", "n: List[int]", "n, memo={}", "n: int, memo=[]"]
BODIES = [
    "    return sum(range(n + 1))",
    "    return sum(range(n))",
    "    return n * (n + 1) / 2",
    "    return n and n + f(n - 1)",
    "    return TABLE[n]\nTABLE = [i * (i + 1) // 2 for i in range(1300)]",
    "    return TABLE[n]\nTABLE = [i * (i + 1) // 2 for i in range(1000)]",
    "    return TABLE[n]\nTABLE = [0]\nfor i in range(1, 1300): TABLE.append(TABLE[i] + i)",
    "    while len(SUMS) <= n: SUMS.append(SUMS[-1] + len(SUMS))\n    return SUMS[n]\nSUMS = [0]",
    "    while len(SUMS) <= n: SUMS.append(SUMS[-1] + len(SUMS))\n    return SUMS[-1]\nSUMS = [0]",
    "    global total\n    for i in range(n + 1): total += i\n    return total\ntotal = 0",
    "    global total\n    total = 0\n    for i in range(n + 1): total += i\n    return total",
    "    if n not in CACHE: CACHE[n] = n and n + f(n - 1)\n    return CACHE[n]\nCACHE = {}",
    "    return f.__annotations__.get('n', int)(sum(range(n + 1)))",
    "    return sum(range(n + 1)) + len(__doc__ or '') * (__doc__ != 'A string.')\n'Not a doc.'",
]


def program(seed):
    rng = random.Random(seed)
    head = rng.choice(FUTURES) + rng.choice(TOP_LEVELS) + rng.choice(TOP_LEVELS)
    return f"{head}def f({rng.choice(SIGNATURES)}):\n{BODIES[seed % len(BODIES)]}\n"


def passes_in_plain_python(source):
    command = [sys.executable, "-S", "-c", PLAIN_PYTHON, source, *map(str, NUMBERS)]
    return subprocess.run(command, capture_output=True).returncode == 0


def test_our_verdict_is_pythons_on_many_small_programs():
    sources = [program(seed) for seed in range(84)]
    pythons = {source: passes_in_plain_python(source) for source in sources}
    ours = {source: graded(source, assignment=ASSIGNMENT).score == 10 for source in sources}
    assert [source for source in sources if ours[source] != pythons[source]] == []
    assert 15 < sum(pythons.values()) < 65


@pytest.mark.parametrize(("depth", "fits"), [(990, True), (1010, False)])
def test_recursion_goes_as_deep_as_in_python(depth, fits):
    source = (
        f"def down(k): return k and down(k - 1)\ndef f(n): return sum(range(n + 1)) + down({depth})"
    )
    assert (graded(source, assignment=ASSIGNMENT).score == 10) == fits


def test_a_future_import_below_other_code_is_a_syntax_error():
    source = "import math\nfrom __future__ import annotations\ndef f(n): return sum(range(n + 1))"
    assert graded(source, assignment=ASSIGNMENT).syntax_error.line == 2


@pytest.mark.parametrize(
    ("set_up", "line"),
    [
        ("TABLE = [0] * 1300\nfor i in range(10**9): TABLE[i % 1300] += 0", 2),
        ("TABLE = []\ndef fill():\n    while True: TABLE[:] = []\nfill()", 4),
        ("\nTABLE = [1 // i for i in range(9)]", 2),
    ],
)
def test_set_up_that_does_not_get_through_is_blamed_and_not_the_function(set_up, line):
    failure = (
        graded(f"{set_up}\ndef f(n): return TABLE[n]", assignment=ASSIGNMENT).problems["f"].failure
    )
    assert (failure.line, failure.got) == (line, None)
    assert failure.cause is Cause.SET_UP


@pytest.mark.parametrize("stray", ["input()", "exit()", "assert f(1) == 2", "print(1 / 0)"])
def test_a_stray_statement_is_forgiven_with_a_note_and_takes_no_blame(stray):
    right = graded(f"def f(n): return sum(range(n + 1))\n{stray}", assignment=ASSIGNMENT)
    assert right.score == 10
    assert causes(right.notes) == [Cause.TOP_LEVEL_PASSED_OVER]
    assert mentions(right.notes[0], 2)
    wrong = graded(f"def f(n): return n\n{stray}", assignment=ASSIGNMENT).problems["f"].failure
    assert (wrong.args, wrong.got, wrong.line) == ((2,), "2", None)
