"""A proof is sound: it breaks nothing, needs all of its edits, and blames vouched code last."""

import json

import pytest

from stringlab.assignment import Problem
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.assignment.loading import read_source
from stringlab.explaining.edits import Edit
from stringlab.explaining.search.candidates import Version
from stringlab.explaining.search.helpers import Helpers
from tests.explaining.test_explain import TOTAL, explained, function, lines_named
from tests.helpers import graded

POWER = "def power(a, b):\n    if b == 0:\n        return 1\n    return a * power(a, b - 1)\n"
POWERS = [(a, b) for a in range(6) for b in range(6)]
CUBE_TESTS = """\
from m import cubes, power
def test_power():
    assert (power(2, 3), power(5, 0)) == (8, 1)
def test_cubes():
    assert cubes(5) == [0, 1, 8, 27, 64]
"""
DECORATED = """\
def checked(f):
    def inner(n):
        f(n)
    return inner
@checked
def f(n):
    return n // 2
"""


def cubes_and(power=pow):
    sizes = [(n,) for n in range(9)]
    return LoadedAssignment(
        "Cubes",
        "a.py",
        [
            Problem(lambda a, b: power(a, b), 1, name="power", cases=POWERS),
            Problem(lambda n: [i**3 for i in range(n)], 1, name="cubes", cases=sizes),
        ],
    )


def cubes(expression):
    return f"def cubes(n):\n    return [{expression} for i in range(n)]\n"


def test_a_helper_that_is_another_problem_and_passes_is_not_blamed():
    found = explained(POWER + cubes("power(i, 2)"), cubes_and())
    assert lines_named(found) == [(6, True)]
    assert graded(found.repaired, assignment=cubes_and()).score == 2


def test_no_proof_breaks_what_passed_in_a_problem_that_fails():
    # The only small change that mends cubes is to the helper, whose own problem it would spoil.
    assignment = cubes_and(lambda a, b: a**b + (a == 5))
    source = POWER + "def cubes(n):\n    return list(map(power, range(n), b'\\x02' * n))\n"
    before = graded(source, assignment=assignment).problems["power"].passed
    found = explained(source, assignment, problem="cubes")
    after = graded(found.repaired or source, assignment=assignment).problems["power"].passed
    assert after == before == 30


def test_a_vouched_line_is_blamed_if_nothing_else_will_do():
    problems = [
        Problem(lambda n: abs(n), 1, name="size", cases=[(n,) for n in range(5)]),
        Problem(lambda v: sum(map(abs, v)), 1, name="f", cases=[([-7, 2],), ([3, -5, -1],)]),
    ]
    source = "def size(n):\n    return n\ndef f(v):\n    return sum(map(size, v))\n"
    assert lines_named(explained(source, LoadedAssignment("S", "a.py", problems))) == [(2, True)]


@pytest.mark.parametrize(
    ("source", "line"),
    [
        (DECORATED, 3),
        ("def g():\n    return [n // 3 for n in range(9)]\nT = g()\ndef f(n): return T[n]", 2),
        ("class A:\n    def half(self, n): return n / 3\nclass B(A): pass\n"
         "def f(n): return int(B().half(n))", 2),
    ],
)  # fmt: skip
def test_what_is_built_from_an_edited_definition_is_built_again(source, line):
    problem = Problem(lambda n: n // 2, 1, name="f", cases=[(n,) for n in range(9)])
    assert lines_named(explained(source, LoadedAssignment("S", "a.py", [problem]))) == [
        (line, True)
    ]


def test_an_edit_can_be_left_out_of_a_version():
    text = "one two three"
    version = Version.original(text).after((Edit(4, 7, "2", 1, 1),))
    version = version.after((Edit(0, 3, "first", 1, 1), Edit(6, 11, "3", 1, 1)))
    assert version.text == "first 2 3"
    assert [version.without(index, text).text for index in range(3)] == [
        "first two 3",
        "first 2 three",
        "one 2 3",
    ]
    assert version.after((Edit(6, 7, "22", 1, 1),)).without(0, text) is None


@pytest.mark.parametrize(
    "body",
    [
        "t = 1|for x in v:|    t -= x|return t",
        "t = 0|for i in range(1, len(v)):|    t += v[i]|print(t)",
        "t = 0|i = 1|while i <= len(v):|    t += v[i]|    i += 1|return t",
    ],
)
def test_no_changed_line_can_be_put_back(body):
    source = function(body)
    old, new = source.split("\n"), explained(source, TOTAL).repaired.split("\n")
    changed = [index for index, pair in enumerate(zip(old, new, strict=True)) if len({*pair}) > 1]
    assert changed
    for index in changed:
        text = "\n".join([*new[:index], old[index], *new[index + 1 :]])
        assert not graded(text, assignment=TOTAL).ok


def test_a_proof_crosses_files_under_pytest_and_spares_the_other_problem(run, tmp_path):
    for folder, exponent in ("solution", 3), ("learner", 2):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "powers.py").write_text(POWER)
        (tmp_path / folder / "m.py").write_text(
            "from powers import power\n" + cubes(f"power(i, {exponent})")
        )
    (tmp_path / "solution/test_m.py").write_text(CUBE_TESTS)
    sources = "--from", "solution/m.py", "--from", "solution/powers.py"
    made = run("assignment", "new", "hw", *sources, "--tests", "solution/test_m.py")
    assert made.returncode == 0, made.stderr
    result = run("explain", "learner", "--assignment", "hw/assignment.py", "--format", "json")
    [suspect] = json.loads(result.stdout)["suspects"]
    assert (suspect["file"], suspect["line"], suspect["proven"]) == ("m.py", 3, True)


@pytest.mark.parametrize("cores", [2, 5])
def test_any_number_of_cores_gives_the_same_result(tmp_path, cores):
    (tmp_path / "hw.py").write_text(
        "from stringlab.assignment import Assignment, Problem\n"
        "def lists(rng):\n"
        "    return [(rng.choices(range(5), k=rng.randint(0, 6)),) for _ in range(90)]\n"
        "def f(v): return sum(v[i] > v[i - 1] for i in range(1, len(v)))\n"
        "assignment = Assignment('Rises', 'a.py', [Problem(f, 1, cases=lists)])"
    )
    source = read_source(tmp_path / "hw.py")
    work = function(
        "n = 1|for i in range(len(v)):|    if v[i] >= v[i - 1]:|        n += 1|return n"
    )
    alone = explained(work, source.load())
    with Helpers(source, confine=False, cores=cores) as helpers:
        shared = explained(work, source.load(), helpers=helpers)
        assert helpers.tasks_done
    assert len(alone.suspects) > 1
    assert (shared.suspects, shared.repaired) == (alone.suspects, alone.repaired)
