import textwrap

import pytest

from stringlab.assignment import Assignment, Problem
from stringlab.explaining.explanation import explain
from stringlab.running.process import child_processes
from tests.helpers import QUICK

LISTS = [([],), ([1],), ([1, 1],), ([2, 3, 2],)]
TOTAL = Assignment("Sample", "a.py", [Problem(lambda v: sum(v), 1, name="f", cases=LISTS)])
DISTINCT = TOTAL.replace(
    problems=[Problem(lambda v: list(dict.fromkeys(v)), 1, name="f", cases=LISTS)]
)


def explained(source, assignment, **options):
    data = textwrap.dedent(source).encode()
    return explain(assignment, "a.py", data, child_processes(), limits=QUICK, seconds=0, **options)


def lines_named(explanation):
    return [(suspect.line, suspect.proven) for suspect in explanation.suspects]


def test_what_lasts_between_calls_is_suspected():
    source = (
        "def f(v, r=[]):\n    r += [x for i, x in enumerate(v) if x not in v[:i]]\n    return r\n"
    )
    assert lines_named(explained(source, DISTINCT)) == [(1, False)]


@pytest.mark.varies
def test_the_steps_of_a_call():
    source = """\
        def twice(n):
            print('in', n)
            return 2 * n
        def f(v):
            t = twice(v[0])
            return t
    """
    steps = explained(source, TOTAL, call="f([4])").steps
    assert [(s.kind, s.depth, s.line, s.changed, s.result, s.printed) for s in steps] == [
        ("call", 0, 4, {"v": "[4]"}, None, ""),
        ("line", 0, 5, {"t": "8"}, None, ""),
        ("call", 1, 1, {"n": "4"}, None, ""),
        ("line", 1, 2, {}, None, "in 4\n"),
        ("line", 1, 3, {}, None, ""),
        ("return", 1, 3, {}, "8", ""),
        ("line", 0, 6, {}, None, ""),
        ("return", 0, 6, {}, "8", ""),
    ]


@pytest.mark.varies
def test_long_loops_fold_and_keep_their_effect():
    source = "def f(n):\n    t = 0\n    for i in range(n):\n"
    source += "        for j in range(n):\n            t += 1\n    return t\n"
    steps = explained(source, TOTAL, call="f(30)").steps
    assert (len(steps) <= 60, steps[-1].result) == (True, "900")
    assert {"27 more rounds"} == {step.code for step in steps if step.kind == "fold"}
