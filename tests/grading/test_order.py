"""The order of the cases does not decide a verdict."""

import textwrap

import pytest

from stringlab.assignment import Group, Problem
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.reports.failure_view import view_of_result
from stringlab.reports.json_report import as_data
from tests.helpers import graded


def fib(n):
    a, b = 0, 1
    for _ in range(n):
        a, b = b, a + b
    return a


def fibs(n):
    return [fib(i) for i in range(n)]


def assignment_of(model, **options):
    cases = [(n,) for n in range(41)]
    problem = Problem(model, 10, name="f", examples=[(5,), (10,)], cases=cases, **options)
    return LoadedAssignment("Sample", "a.py", [problem])


FIB = "def fib(n):\n    a, b = 0, 1\n    for _ in range(n): a, b = b, a + b\n    return a\n"
REMEMBERING = {
    "rising order": (fib, 1, """
        memo = [0, 1]
        def f(n):
            if n >= len(memo): memo.append(memo[-1] + memo[-2])
            return memo[n]
    """),
    "second call": (fib, 2, """
        seen = set()
        def f(n):
            if n in seen: return -1
            seen.add(n)
            return fib(n)
    """),
    "mutable default": (fibs, 2, """
        def f(n, found=[]):
            while len(found) < n: found.append(fib(len(found)))
            return found
    """),
    "shared list": (fibs, 2, """
        class Bag: items = []
        def f(n):
            bag = Bag()
            for i in range(n): bag.items.append(fib(i))
            return bag.items
    """),
    "function attribute": (fib, 2, """
        def f(n):
            f.largest = max(f.largest, n)
            return fib(f.largest)
        f.largest = 0
    """),
    "closure": (fib, 2, """
        def make():
            largest = 0
            def f(n):
                nonlocal largest
                largest = max(largest, n)
                return fib(largest)
            return f
        f = make()
    """),
    "used-up iterator": (fib, 2, """
        numbers = iter(range(1000))
        def f(n):
            return next(fib(i) for i in numbers if i >= n) if n else 0
    """),
    "the seventieth call": (fib, 70, """
        calls = 0
        def f(n):
            global calls
            calls += 1
            return fib(n) + (calls >= 70)
    """),
}  # fmt: skip


@pytest.mark.parametrize("name", REMEMBERING)
def test_remembering_fails_with_the_fewest_calls_and_they_fail_when_pasted(name):
    model, calls, source = REMEMBERING[name]
    report = graded(FIB, source, assignment=assignment_of(model))
    result = report.problems["f"]
    assert (result.status, result.points) == ("failed", 0)
    assert len(as_data(report)["problems"]["f"]["failure"]["earlier_calls"]) == calls - 1
    *earlier, last = view_of_result(result).call.split("\n")
    python = {}
    exec(FIB + textwrap.dedent(source) + "\n".join(earlier), python)
    if result.failure.error:
        with pytest.raises(Exception) as raised:
            eval(last, python)
        assert result.failure.error.startswith(raised.type.__name__)
    else:
        assert repr(eval(last, python)) == result.failure.got != repr(result.failure.expected)


@pytest.mark.parametrize(
    "source",
    [
        "from functools import cache\n@cache\ndef f(n): return n if n < 2 else f(n - 1) + f(n - 2)",
        "def f(n, memo={0: 0, 1: 1}):\n    if n not in memo: memo[n] = f(n - 1) + f(n - 2)\n"
        "    return memo[n]",
        "table = [0, 1]\nfor _ in range(99): table.append(table[-1] + table[-2])\n"
        "def f(n): return table[n]",
    ],
)
def test_a_sound_cache_or_table_passes(source):
    report = graded(source, assignment=assignment_of(fib))
    assert (report.score, report.notes, report.problems["f"].cases) == (10, (), 41)


def test_a_group_earns_nothing_by_the_luck_of_the_order():
    assignment = assignment_of(fib, groups=[Group("large", 4, [(30,)]), Group("tiny", 1, [(1,)])])
    result = graded(REMEMBERING["rising order"][2], assignment=assignment).problems["f"]
    assert (result.groups, result.points) == ({"large": False, "tiny": True}, 1)
