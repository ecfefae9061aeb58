"""Files that once got a wrong or an unsteady verdict."""

import sys

import pytest

from stringlab.assignment import Problem
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.grading.report import Cause
from stringlab.reports.terminal_report import as_text
from stringlab.reports.wording import cannot_read
from stringlab.running.backend import Limits
from tests.grading.helpers import mentions
from tests.helpers import DECODER, ROOT, SOLVED, decoder_after, graded

pytestmark = pytest.mark.varies
SAMPLES = ROOT / "tests/samples/verdicts"
HUNDREDTH = Limits(call_steps=200_000, problem_steps=600_000)


def sample(name):
    return (SAMPLES / f"{name}.py").read_text("utf-8")


def with_first(function, *lines):
    """The solved file, with these lines at the start of one function."""
    head, found, rest = SOLVED.partition(f"def {function}(")
    signature, _, body = rest.partition("\n")
    return "\n".join([head + found + signature, *("    " + line for line in lines), body])


@pytest.mark.parametrize("name", ["slow_then_loop", "flaky_verdict"])
def test_a_slow_call_excuses_no_hang(name):
    # The samples' slow calls are sized for the usual limits. Both are cut to a hundredth here.
    source = sample(name).replace("000000): pass", "0000): pass")
    failure = graded(source, limits=HUNDREDTH).problems["mastermindScore"].failure
    assert (len(failure.args[0]), failure.code) == (21, "while len(target) > 20: pass")


@pytest.mark.parametrize("burst", [1, 16, 102, 160])
def test_a_slow_call_at_any_size_excuses_no_hang(burst):
    lines = (
        f"for _ in range(140_000 * (len(target) == {burst} and guess[0] != 'c')): pass",
        "while len(target) > 200: pass",
    )
    limits = Limits(call_steps=200_000, problem_steps=6_000_000)
    report = graded(with_first("mastermindScore", *lines), limits=limits)
    assert report.problems["mastermindScore"].failure.code == lines[1]


@pytest.mark.parametrize(
    ("function", "size"),
    [
        ("mastermindScore", "len(target)"),
        ("topLevelFunctionNames", "len(code)"),
        ("funDecode3", "len(msg)"),
    ],
)
def test_a_cubic_function_passes(function, size):
    source = with_first(function, f"for _ in range({size} ** 3): pass")
    result = graded(source, limits=Limits(2_000_000, 6_000_000)).problems[function]
    assert (result.status, result.not_run > 0) == ("passed", True)


def test_a_slow_function_always_meets_the_examples():
    lines = "for _ in range(50_000): pass", "while deck == 'AS-2D-3S-4C-5H-6D-7S-8D': pass"
    result = graded(with_first("playPoker", *lines), limits=Limits(2_000_000, 500_000)).problems[
        "playPoker"
    ]
    assert (result.failure.args[1], result.cases < 500) == (4, True)


def test_a_function_that_sleeps_longer_and_longer_passes():
    source = sample("sleep_grows").replace("0.02", "0.002")
    assert graded(source, limits=Limits(2_000_000, 6_000_000, 0.8)).score == 30


def test_a_quick_function_is_spared_no_large_number():
    cases = [(n,) for n in (*range(600), 10**6, 10**18)]
    assignment = LoadedAssignment(
        "Sample", "a.py", [Problem(lambda n: len(str(n)), 1, name="f", cases=cases)]
    )
    source = "def f(n):\n    for _ in range(900): pass\n    return min(len(str(n)), 9)"
    assert graded(source, assignment=assignment).problems["f"].failure.args == (10**18,)


def test_the_endless_loop_is_blamed_and_not_a_loop_inside_it():
    source = "def helper():\n    k = 0\n    while k < 50: k += 1\n" + decoder_after(
        "for _ in 'ab':", "    i = 0", "    while i < 1:", "        for _ in range(9): helper()"
    )
    failure = graded(source).problems["funDecode1"].failure
    assert (failure.code, failure.cause) == ("while i < 1:", Cause.ENDLESS)
    assert mentions(failure.hint, "i", 0)


@pytest.mark.parametrize(
    "chance",
    [
        "import statistics\nfrom random import random",
        "import importlib\nrandom = importlib.import_module('random').random",
        "from random import Random\nrandom = Random().random",
        "from random import seed, random\nseed()",
        "from secrets import SystemRandom\nrandom = SystemRandom().random",
    ],
)
def test_chance_gives_one_report(chance):
    source = f"{chance}\ndef funDecode1(msg): return str(random())"
    assert graded(source) == graded(source)


@pytest.mark.parametrize(
    "meddling",
    [
        "import builtins\nbuiltins.print = builtins.type = builtins.len = None",
        "import json, os, time, marshal\njson.dumps = os.write = time.sleep = marshal.loads = None",
        "import sys\nsys.stdout.close()\nsys.stdout = sys.settrace = None",
        "import sys\nsys.stdout.reconfigure(encoding='ascii')",
        "next = compress = None",
        "help()\nhelp(len)\ncopyright()",
    ],
)
def test_a_right_file_passes_whatever_it_rebinds(meddling):
    report = graded(meddling + "\n", DECODER)
    assert (report.score, "top-level-failure" in [f.rule for f in report.rules]) == (0.5, False)


def test_a_missing_module_gets_pythons_own_error_and_a_note():
    report = graded(sample("misspelt_import"))
    assert (
        report.problems["funDecode2"].failure.error
        == "ModuleNotFoundError: No module named 'strings'"
    )
    unused = graded("import strng, math\n", decoder_after("math.pi"))
    assert (unused.score, unused.rules) == (0.5, ())
    for note in report.notes[0], unused.notes[0]:
        assert note.cause is Cause.MISSING_MODULE
        assert mentions(note, "string")


def test_an_import_that_is_expected_to_fail_does():
    source = "def has():\n    try: import numpy\n    except ImportError: return 0\n"
    source += "    return 1\nHAS = has()\n"
    report = graded(source, decoder_after("assert not HAS"))
    assert (report.problems["funDecode1"].status, report.notes) == ("passed", ())


def test_a_call_that_can_never_run_is_no_recursion():
    assert graded(sample("unreachable_call_recursion")).score == 30


def test_a_syntax_error_names_the_python():
    report = graded(sample("fstring_312"))
    assert report.python.startswith("{}.{}".format(*sys.version_info))
    if sys.version_info < (3, 12):
        assert mentions(cannot_read(report), "{}.{}".format(*sys.version_info))
        assert cannot_read(report) in as_text(report)
        assert report.syntax_error.cause is Cause.NEWER_SYNTAX
        assert mentions(report.syntax_error.message, "3.12")
    else:
        assert report.score == 30


def test_is_on_counts_is_caught_on_every_python():
    source = SOLVED.replace(
        "if guess == target:", "if countExactMatches(target, guess) is len(target):"
    )
    assert graded(source).problems["mastermindScore"].status == "failed"
