"""Unusual values, in the grader, the statement, the starter, packs and reports."""

import json
import math
import subprocess
import sys
from random import Random

import numpy as np
import pytest

from stringlab.assignment import Problem, any_order, equal
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.assignment.loading import Source
from stringlab.assignment.packs import pack, unpack
from stringlab.assignment.starter import starter
from stringlab.assignment.statement import statement
from stringlab.core.showing import shown
from stringlab.core.values import to_json
from stringlab.reports.failure_view import view_of_result
from stringlab.reports.json_report import as_data
from tests.helpers import graded


def giving(answer, case=(0,), **options):
    problem = Problem(lambda n: answer, 10, name="f", examples=[case], **options)
    return LoadedAssignment("T", "t.py", [problem])


def packed(assignment):
    return unpack(pack(assignment), "a.pack")


def run_python(text):
    return subprocess.run([sys.executable, "-I", "-"], input=text, capture_output=True, text=True)


def test_numpy_scalars_are_their_plain_values():
    answer = [np.bool_(True), np.int8(3), np.float32(0.5), np.str_("a"), np.longdouble(2)]
    made = giving(answer, case=({np.int64(1): np.float64(2)},)).cases["f"]
    assert repr((made.calls, made.answers)) == "([({1: 2.0},)], [[True, 3, 0.5, 'a', 2.0]])"


def test_a_model_that_uses_a_package_is_only_warned_of(run, tmp_path):
    (tmp_path / "a.py").write_text(
        "from stringlab.assignment import *\nimport numpy as np\n"
        "def f(xs): return np.mean(xs) > 4\n"
        "assignment = Assignment('T', 't.py', [Problem(f, 1, cases=[([1],), ([9],)])])"
    )
    result = run("assignment", "test", "a.py")
    assert (result.returncode, "The model of f uses numpy" in result.stdout) == (0, True)
    assert "pass every case" not in result.stdout


@pytest.mark.parametrize(
    ("expected", "answer", "points"),
    [
        ({1, 2}, "frozenset([2, 1])", 10),
        (frozenset("ab"), "set('ab')", 10),
        ({frozenset([1]): {frozenset()}}, "{frozenset([1]): {frozenset()}}", 10),
        (frozenset([1]), "frozenset([True])", 0),
        (frozenset([1]), "(1,)", 0),
    ],
)
def test_a_frozenset_is_a_set(expected, answer, points):
    assignment = packed(giving(expected, case=(frozenset("xy"),)))
    assert graded(f"def f(n): return hash(n) and {answer}", assignment=assignment).score == points


@pytest.mark.parametrize("compare", [None, any_order, equal])
@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        (6, "6.0"),
        (1, "True"),
        (True, "1"),
        (2.0, "2"),
        ([0, 0.5], "[0.0, 0.5]"),
        ({"a": [(1, 2)], "b": 3}, "{'b': 3, 'a': [(1, 2.0)]}"),
        ({"a": 1, "b": 3}, "{'b': 3, 'a': 1}"),
        ({1, 2}, "{True, 2}"),
    ],
)
def test_the_starters_tests_agree_with_the_grader(expected, answer, compare):
    assignment = packed(giving(expected, compare=compare))
    text = starter(assignment).replace("return 42", f"return {answer}")
    is_right = graded(text, assignment=assignment).score == 10
    ran = run_python(text)
    assert (ran.returncode == 0, "Traceback" in ran.stderr) == (is_right, False)
    assert is_right or compare is not equal


@pytest.mark.parametrize(
    ("assignment", "words", "is_said"),
    [
        (giving(6), "`6.0` will not do for `6`", True),
        (giving([6, 0.5]), "will not do", False),
        (giving("6"), "will not do", False),
        (giving(True), "`1` and `0` will not do", True),
        (giving(6, compare=equal), "`6.0` will do for `6`", True),
        (giving(6), "slow passes, with a note, if the examples finish", True),
        (giving(6, allow_slow=False, steps=5000), "every case must finish within 5,000", True),
    ],
)
def test_the_statement_gives_the_rules_that_matter(assignment, words, is_said):
    assert (words in " ".join(statement(assignment).split())) == is_said


@pytest.mark.parametrize(
    ("default", "written"),
    [
        ("abs", "abs"),
        ("str.lower", "str.lower"),
        ("-math.inf", "-float('inf')"),
        ("math.sqrt", "math.sqrt"),
        ("add", "operator.add"),
        ("lambda x: abs(x) + 1", "lambda x: abs(x) + 1"),
        ("object()", "object()"),
        ("Own()", "..."),
        ("lambda x: Own", "..."),
    ],
)
def test_any_default_makes_a_starter_that_runs(default, written):
    text = (
        "from stringlab.assignment import *\nimport math\nfrom operator import add\n"
        f"class Own: pass\ndef f(n, key={default}): return n\n"
        "assignment = Assignment('T', 't.py', [Problem(f, 1, examples=[(1,)])])"
    )
    code = starter(packed(Source("a.py", text.encode()).load()))
    assert f"def f(n, key={written}):" in code
    assert "f is not started" in run_python(code).stdout


def test_a_pack_is_strict_json():
    assignment = giving([math.inf, -math.inf, math.nan, "NaN"], case=(math.inf,))
    json.loads(pack(assignment), parse_constant=pytest.fail)
    assert repr(packed(assignment).cases["f"]) == repr(assignment.cases["f"])


def test_a_huge_int_is_shown_by_its_ends():
    rng = Random(0)
    for digits in 2001, 4300, 9000:
        for value in 10 ** (digits - 1), 10**digits - 1, rng.randrange(10**digits // 9, 10**digits):
            ends = f"{value // 10 ** (digits - 20)}...{value % 10**20:020}"
            assert shown(-value) == f"-{ends} ({digits:,} digits)"
    assert shown(1 << 10**8).endswith("376 (about 30,102,999 digits)")


def test_huge_ints_are_decimal_on_both_sides_and_exact_where_they_are_read():
    assignment = giving(math.factorial(2000))
    report = graded("import math\ndef f(n): return math.factorial(1000)", assignment=assignment)
    expected, got = view_of_result(report.problems["f"]).rows[:2]
    assert expected.text == "33162750924506332411...00000000000000000000 (5,736 digits)"
    assert got.text == "40238726007709377354...00000000000000000000 (2,568 digits)"
    assert as_data(report)["problems"]["f"]["failure"]["expected"] == hex(math.factorial(2000))
    assert hex(math.factorial(2000)) in starter(assignment)


def test_a_long_list_of_ints_is_ordinary_json():
    for length in 256, 257, 512, 1000:
        values = list(range(-5, length - 5))
        assert to_json(values) == json.dumps(values, separators=(",", ":"))


@pytest.mark.parametrize(
    ("expected", "answer", "words"),
    [
        ("a" * 100_000, "'a' * 70_000 + 'X' + 'a' * 29_999", "aXa"),
        (list(range(20_000)), "n[:-1]", "characters are right"),
        ("a", "n", "[0, 1, 2"),
    ],
    ids=["string", "list", "only got"],
)
def test_a_huge_failure_is_shortened_for_people_but_not_in_json(expected, answer, words):
    case = (list(range(20_000)),)
    report = graded(f"def f(n): return {answer}", assignment=giving(expected, case))
    view = view_of_result(report.problems["f"])
    assert view.call.endswith("# shortened")
    assert words in view.rows[1].text
    assert "(shortened" in view.rows[1].text
    assert len(view.call) + sum(len(row.text) for row in view.rows) < 1500
    failure = as_data(report)["problems"]["f"]["failure"]
    assert (failure["args"], failure["expected"]) == (list(case), expected)
