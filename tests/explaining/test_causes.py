"""What a run itself shows: the line that is the cause, and the step where it first goes wrong."""

import pytest

from stringlab.assignment import Input, Problem, Script
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.assignment.problem import Tests
from stringlab.explaining.trace.replay import where_error_starts
from stringlab.explaining.trace.step import unfolded
from tests.explaining.tracing import DISTINCT, TOTAL, exercise, explained, text_of


def function(body, head="def f(v):"):
    return f"{head}\n" + "".join(f"    {line}\n" for line in body.split("|"))


def lines_named(explanation):
    return [suspect.line for suspect in explanation.suspects]


KEEPING = "for x in v:|    if x not in {0}:|        {0}.append(x)|return list({0})"


@pytest.mark.parametrize(
    ("source", "line", "why"),
    [
        (function(KEEPING.format("r"), "def f(v, r=[]):"), 1, "The default of r is made once"),
        ("class Bag:\n    n = 0\n    items = []\n" + function(KEEPING.format("Bag().items")), 3,
         "Bag.items is made once, here, and every Bag shares it. It was [] at first"),
        ("calls, log = 0, []\nlast = 0\nr = []\n"
         + function("global calls, last|calls += 1|last = v|log.append(last)|"
                    + KEEPING.format("r")),
         3, "r is made once, here, and every call uses that one value"),
        (function(KEEPING.format("f.r")) + "f.r = []\n", 6, "it lasts from call to call"),
        ("import functools\n@functools.cache\ndef new(): return []\n"
         + function("r = new()|" + KEEPING.format("r")), 2, "This cache"),
    ],
    ids=["default", "class attribute", "global", "function attribute", "cache"],
)  # fmt: skip
def test_shared_state_is_traced_in_the_calls_that_fail_and_its_line_is_named(source, line, why):
    found = explained(source, DISTINCT)
    assert lines_named(found) == [line]
    assert why in found.suspects[0].why
    cases = [step.code for step in found.steps if step.kind == "case"]
    assert cases == [*found.failure.earlier_calls, found.failure.shown_case("f")]
    assert found.steps[-1].result == found.failure.got


class Cart:
    def __init__(self):
        self.items = []

    def add(self, x):
        self.items.append(x)
        return len(self.items)


@pytest.mark.parametrize(
    ("start", "lines"),
    [("items = []", [2]), ("def __init__(self, items=[]): self.items = items", [2]),
     ("def __init__(self): self.items = [0]", [])],
)  # fmt: skip
def test_what_two_objects_of_one_script_share_is_named(start, lines):
    source = function(
        f"{start}|def add(self, x):|    self.items.append(x)|    return len(self.items)",
        "class Cart:",
    )
    script = Script("a, b = Cart(), Cart()", "a.add(1)", "b.add(2)")
    assert lines_named(explained(source, exercise(Cart, name="Cart", examples=[script]))) == lines


SUITE = """\
import io, unittest
from unittest.mock import patch
from a import *
DATA = [3, 1, 2]
def secret_model(v): return v[0]
class T(unittest.TestCase):
    def test_a(self): self.assertEqual(least(DATA), 1)
    def test_b(self): self.assertEqual(first(DATA), secret_model([3]))
    def test_c(self):
        with patch('sys.stdin', io.StringIO('Ann\\n')), patch('sys.stdout', io.StringIO()) as out:
            greet()
        self.assertEqual(out.getvalue(), 'Name? Hi, Ann\\n')
"""


@pytest.fixture
def suite(tmp_path, monkeypatch):
    (tmp_path / "a_test.py").write_text(SUITE)
    monkeypatch.chdir(tmp_path)
    problems = [
        Problem(lambda: None, 1, name=name, examples=Tests("a_test.py", f"T.test_{letter}"))
        for name, letter in [("least", "a"), ("first", "b"), ("greet", "c")]
    ]
    return LoadedAssignment("Sample", "a.py", problems, forgiving=False)


@pytest.mark.parametrize(
    ("source", "line", "got"),
    [
        ("def least(v):\n    v.sort()\n    return v[0]\ndef first(v): return v[0]\n", 2, "1"),
        ("memo = {}\ndef least(v): return memo.setdefault(len(v), min(v))\n"
         "def first(v): return memo.setdefault(len(v), v[0])\n", 1, "1"),
    ],
)  # fmt: skip
def test_a_failure_that_needs_another_problems_tests_is_traced(suite, source, line, got):
    found = explained(source, suite, problem="first")
    cases = [step.code for step in found.steps if step.kind == "case"]
    assert cases == ["a_test.py: T.test_a", "a_test.py: T.test_b"]
    assert (found.steps[-1].words, lines_named(found)) == (f"first returns {got}", [line])
    assert "secret_model" not in text_of(found.steps)


def test_the_streams_that_a_test_replaces_are_followed(suite):
    source = function("name = input('Name? ')|print('Hi', name)", "def greet():")
    found = explained(source, suite, problem="greet")
    assert [(step.printed, step.typed) for step in found.steps[1:3]] == [
        ("Name? ", ("Ann",)),
        ("Hi Ann\n", ()),
    ]


@pytest.mark.varies
@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("t = i = 0|while i < len(v):|    try:|        t += w[i]|        i += 1|"
         "    except: pass|return t",
         5, "Line 5 raises NameError: name 'w' is not defined. The except on line 7 hides that "
         "round after round, so the loop on line 3 gets no further."),
        ("t = i = 0|while i < len(v):|    try:|        t += v[i + 1]|        i += 1|"
         "    except IndexError:|        continue|return t", 5, "Line 5 raises IndexError"),
        ("try: return summ(v)|except Exception: return 0", 2, "on line 3 hides that. Nothing is"),
        ("sum = 0|return sum(v)", 2, "Your variable sum hides the function"),
        ("pass|sum = sum(v)|return sum", 3, "Your variable sum hides the function"),
        ("return sum(v)\nsum = 0", 3, "Your variable sum hides the function"),
        ("math = 1|return math.fsum(v)\nimport math", 2, "math hides the module"),
        ("return B().n()\nclass B:|def __init__(self): self.n = 0|def n(self): return 0", 4,
         "Your attribute self.n hides the method"),
    ],
)  # fmt: skip
def test_a_hidden_error_or_name_has_its_cause_and_its_line(body, line, words):
    found = explained(function(body), TOTAL)
    assert words in found.failure.hint
    assert f"line {line} " in found.failure.hint.lower()
    assert (lines_named(found), words in found.suspects[0].why) == ([line], True)


def test_an_error_that_is_caught_on_purpose_is_no_cause():
    found = explained(function("try: return v[1]|except: return 0"), TOTAL)
    assert (lines_named(found), "hides" in found.failure.hint) == ([], False)


def test_a_program_that_swallows_the_end_of_its_input():
    source = (
        "while True:\n    try:\n        n = int(input())\n    except:\n        print('Again')\n"
    )
    found = explained(source, exercise(lambda: print(input()), examples=[Input("3\n")]))
    assert (lines_named(found), "Line 3 raises EOFError" in found.failure.hint) == ([3], True)


PRIMES = """\
    def is_prime(n):
        for d in range(2, n):
            if n % d == 0:
                return False
        return True
    def f(n):
        count, guess = 0, 20_000
        while {}:
            guess += 1
            count += is_prime(guess)
            {}
        return guess
"""
IN_IS_PRIME = "the loop on line 2, in is_prime, which line 10 calls again and again."


@pytest.mark.parametrize(
    ("source", "line", "words"),
    [
        (PRIMES.format("count < n", "pass"), 2, IN_IS_PRIME),
        (PRIMES.format("True", "if count == n: break"), 2, IN_IS_PRIME),
        ("\ndef f(n):\n    return n if n < 2 else f(n // 2) + f(n - n // 2)", 2, "calls of f,"),
        (function("for i in range(n):|    for j in range(999): pass", "def f(n):"), 3,
         "line 3, which starts again in the rounds of the loop on line 2."),
    ],
    ids=["while", "while True", "recursion", "nested"],
)  # fmt: skip
def test_a_slow_call_is_called_slow_with_where_its_steps_go(source, line, words):
    found = explained(source, exercise(lambda n: 0, examples=[(10**8,)]))
    assert found.failure.hint.startswith("It is too slow")
    assert (words in found.failure.hint, lines_named(found)) == (True, [line])
    assert found.steps[-1].code == "and so on: the rest was not recorded"
    assert len(found.steps) < 60


def test_a_slow_call_of_ones_own_says_so_too():
    steps = explained(PRIMES.format("count < n", "pass"), TOTAL, call="f(1000)").steps
    assert "too slow" in steps[-1].words
    assert steps[-1].words.endswith(IN_IS_PRIME)


def test_a_queue_that_is_still_growing_is_not_taken_for_an_endless_loop():
    body = "q = [0]|while len(q) > 0:|    k = q.pop(0) if len(q) < 9 else q.pop()|"
    body += "    if k < n: q += [k + 1, k + 1]|return 0"
    found = explained(function(body, "def f(n):"), exercise(lambda n: 0, examples=[(10**6,)]))
    assert "Either it is too slow" in found.failure.hint


@pytest.mark.varies
@pytest.mark.parametrize(
    ("assignment", "source", "words"),
    [
        (TOTAL, "def at(v, i): return v[i]\n" + function("n = len(v)|return at(v, n)"),
         "Line 1 raises the error, where v = [] and i = 0."),
        (TOTAL, "def g(v): print(v)\n" + function("n = g(v)|try: return n[0]|finally: n = 1"),
         "Line 4 raises the error, where n = None (from line 3)."),
        (TOTAL, function("n = len(v)|return 1 // n"),
         "Line 3 raises the error, where n = 0 (from line 2)."),
        (exercise(lambda n: 0, examples=[(2,)]), "def f(n): return f(n - 1) if n else 1 // n",
         "Line 1 raises the error, where n = 0."),
        (exercise(lambda n: 0, examples=[(2,)]), "def f(n): return f(n - 1)",
         "The calls go ever deeper: f(n=2), f(n=1), f(n=0), f(n=-1), and so on."),
        (TOTAL, function("return 1"), ""),
        (TOTAL, function("while True: pass"), ""),
    ],
)  # fmt: skip
def test_where_an_error_starts(assignment, source, words):
    found = explained(source, assignment)
    assert where_error_starts(found.steps, found.failure) == words
    assert where_error_starts(list(unfolded(found.steps)), found.failure) == words
