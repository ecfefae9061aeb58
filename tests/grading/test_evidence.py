"""Points need evidence: a hang is not taken for slowness, nor shared state overlooked."""

import pytest

from stringlab.assignment import Problem
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.grading.report import Cause
from tests.grading.helpers import causes, mentions
from tests.helpers import graded


def root(n):
    return int(n**0.5)


def square(n):
    return n * n


def cube(n):
    return n**3


def roots(*numbers):
    problem = Problem(root, 1, examples=[(4,)], cases=[(n,) for n in numbers])
    return LoadedAssignment("Roots", "roots.py", [problem])


SEARCH = """\
def fits(n, k):
    return {}
def root(n):
    k = 0
    while not fits(n, k):
        k += 1
    return k
"""


@pytest.mark.parametrize(
    ("test", "numbers", "score"),
    [
        ("(k + 1) ** 2 > n and n < 100", range(120), 0),
        ("k * k == n", [*(k * k for k in range(101)), 99_999], 0),
        ("(k + 1) ** 2 > n", [100, 10**4, 10**6, 10**18], 1),
        ("(k + 1) ** 2 > n", [9, 16, 25, 10**18], 1),
    ],
)
def test_a_call_is_slow_only_if_its_cost_grows_towards_it(test, numbers, score):
    report = graded(SEARCH.format(test), assignment=roots(*numbers))
    assert report.score == score
    assert (Cause.SLOW in causes(report.notes)) == bool(score)


def test_slow_work_inside_a_builtin_passes():
    source = "def root(n):\n    return int((sum(range(n)) * 0 + n) ** 0.5)\n"
    assert graded(source, assignment=roots(*range(20), 10**12)).score == 1


def test_a_hang_behind_a_wrong_answer_is_named():
    source = "def root(n):\n    while n == 9:\n        pass\n    return 0\n"
    [note] = graded(source, assignment=roots(*range(20))).notes
    assert note.cause is Cause.NOT_RUN
    assert mentions(note, "root(9)", 2)


@pytest.mark.parametrize(
    ("square_keeps", "cube_keeps", "score"),
    [
        ("memo.setdefault(n, n * n)", "memo.setdefault(n, n ** 3)", 1),
        ("memo.get(n, n * n)", "memo.update({n: n ** 3}) or n ** 3", 1),
        ("memo.setdefault((n, 2), n * n)", "memo.setdefault((n, 3), n ** 3)", 2),
    ],
)
def test_two_problems_may_not_share_a_memo(square_keeps, cube_keeps, score):
    problems = [Problem(each, 1, cases=[(n,) for n in range(5)]) for each in (square, cube)]
    source = f"memo = {{}}\ndef square(n): return {square_keeps}\ndef cube(n): return {cube_keeps}"
    assert (
        graded(source, assignment=LoadedAssignment("Powers", "powers.py", problems)).score == score
    )
