from collections import Counter

import pytest

from stringlab._default import assignment as hw3b
from stringlab.assignment import Group, Problem, Rules, StyleGuide, Trait, any_order
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.classroom.class_summary import find_common_mistakes
from stringlab.classroom.records import Identity, SubmissionResult
from tests.classroom.helpers import people_of
from tests.helpers import SOLVED, graded

pytestmark = pytest.mark.varies


def alone(model, rules=None, **options):
    problem = Problem(model, 10, name="f", **{"cases": [(0,)]} | options)
    return LoadedAssignment("Sample", "sample.py", [problem], rules=rules or Rules())


def result(assignment, source):
    return graded(source, assignment=assignment).problems["f"]


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        (0.3, "0.1 + 0.2"),
        (2.0, "2"),
        ([0, 0.5], "[0.0, 0.5]"),
        (float("nan"), "float('nan')"),
        ({"a": (1, {2})}, "{'a': (1, {2})}"),
        ({"a": 2}, "__import__('collections').Counter('aa')"),
        ((1, 2), "__import__('collections').namedtuple('P', 'x y')(1, 2)"),
        (Counter("ab"), "{'b': 1, 'a': 1}"),
        pytest.param(7**9000, "7 ** 9000", id="huge"),
        ({"tuple": [1]}, "{'tuple': [1]}"),
    ],
)
def test_an_answer_that_a_teacher_accepts(expected, answer):
    assert result(alone(lambda n: expected), f"def f(n): return {answer}").points == 10


@pytest.mark.parametrize(
    ("expected", "answer", "words"),
    [
        ([1], "(1,)", "Only the type differs: (1,) is a tuple, where a list"),
        (1, "True", "Only the type differs: True is a bool, where an int"),
        (True, "1", "Only the type differs"),
        (3, "3.0", "Only the type differs"),
        (12, "'12'", "Only the type differs"),
        ([(1, 2)], "[[1, 2]]", "Only the type differs: [1, 2] is a list"),
        ({1}, "{True}", ""),
        ({1: 2}, "{True: 2}", ""),
        (0.3, "0.301", ""),
        ([1], "[2.5]", ""),
        ([0], "range(1)", "plain list"),
        ([0], "[f]", "does not belong"),
        ([0], "[0] * 10**6", "far too long"),
        ([0], "(a := [], a.append(a))[0]", "far too long"),
    ],
)
def test_an_answer_that_a_teacher_refuses(expected, answer, words):
    failure = result(alone(lambda n: expected), f"def f(n): return {answer}").failure
    assert words in failure.hint
    assert ("Only the type" in failure.hint) == ("Only the type" in words)


def test_every_call_gets_its_own_copy():
    shared = [3, 1, 2]

    def model(a, b):
        a.sort()
        return [a.pop(), len(b)]

    assignment = alone(model, cases=[(shared, shared), (shared, [])])
    assert assignment.cases["f"].answers == [[3, 0], [3, 3]]
    right = "def f(a, b):\n    top = max(a)\n    a.clear()\n    return [top, len(b)]"
    assert (result(assignment, right).passed, shared) == (2, [3, 1, 2])
    assert result(assignment, "def f(a, b): return a.clear()").failure.args == ([3, 1, 2], [])


def test_each_simpler_input_is_a_copy_of_its_own():
    assignment = alone(lambda k, v: k + sum(v), cases=[(1000, [1, 2, 3])], valid=lambda k, v: True)
    emptying = "def f(k, v):\n    total = sum(v)\n    v.clear()\n    return total + k % 900"
    failure = result(assignment, emptying).failure
    assert (failure.args, failure.got) == ((900, []), "0")


@pytest.mark.parametrize(
    ("valid", "smallest"),
    [(None, [9, 14, 30]), (lambda v: True, [7]), (lambda v: len(v) > 1 and v[0] < v[1], [0, 7])],
)
def test_shrinking_stays_within_what_the_author_allows(valid, smallest):
    assignment = alone(lambda v: sum(v), cases=[([1, 2, 3],), ([9, 14, 30],)], valid=valid)
    failure = result(assignment, "def f(v): return sum(min(x, 6) for x in v)").failure
    assert failure.args == (smallest,)


@pytest.mark.parametrize(
    ("compare", "answer", "points"),
    [
        (any_order, "[2, 1, 1]", 10),
        (any_order, "[2, 2, 1]", 0),
        (any_order, "(1, 1, 2)", 0),
        (lambda got, expected: sum(got) == sum(expected), "[4]", 10),
        (lambda got, expected: sum(got) == sum(expected), "None or 5", 0),
        (lambda got, expected, args: len(got) > args[0], "'a'", 10),
    ],
)
def test_an_own_comparison(compare, answer, points):
    assignment = alone(lambda n: [1, 1, 2], compare=compare)
    assert result(assignment, f"def f(n): return {answer}").points == points


@pytest.mark.parametrize(
    ("body", "points"),
    [
        ("return abs(n)", 10),
        ("return n", 2),
        ("return abs(n) + (n == 50)", 5),
        ("while n == 0: pass\n    return abs(n)", 5),
        ("while n < 0: pass\n    return n", 2),
    ],
)
def test_partial_credit(body, points):
    groups = [Group("examples", 2), Group("negative", 3, [(-1,), (-7,)])]
    assignment = alone(lambda n: abs(n), examples=[(4,)], cases=[(0,), (50,)], groups=groups)
    assert result(assignment, f"def f(n):\n    {body}").points == points


def test_a_wrong_answer_never_gets_full_marks_from_its_groups():
    groups = [Group("small", 4, [(1,)]), Group("large", 6, [(9,)])]
    assignment = alone(lambda n: abs(n), cases=[(-1,)], groups=groups)
    assert result(assignment, "def f(n): return n").points == 4


UNRULY = "X = 1\ndef f(n):\n    while n ** 2: f(n)\n    return len(sorted([n] * 37)) // 37\n"


@pytest.mark.parametrize(
    ("rules", "found", "points"),
    [
        (Rules(), [], 10),
        (Rules(allow_lists=False), ["list"], 0),
        (Rules(allow_recursion=False, cost=0.25), ["recursion"], 7.5),
        (Rules(banned=["while", "**", "sorted", "for"]), ["banned-token"] * 3, 0),
        (Rules(banned=["sorted"], cost={"banned-token": 0}), ["banned-token"], 10),
        (Rules(allow_top_level_code=False, longest_line=30), ["top-level-code", "long-line"], 10),
    ],
)
def test_each_rule_is_off_until_it_is_set(rules, found, points):
    report = graded(UNRULY, assignment=alone(lambda n: 1, rules))
    assert ([f.rule for f in report.rules], report.score, report.style) == (found, points, ())


def test_the_style_guide_can_be_set():
    guide = StyleGuide(names="snake_case", skip=["no-comments", "no-tests"], most=3)
    report = graded(
        "def f(n):\n    myN = 1\n    return myN", assignment=alone(lambda n: 1, Rules(style=guide))
    )
    assert ([f.rule for f in report.style], report.style_deduction) == (
        ["missing-name", "naming"],
        3,
    )


def test_a_variant_of_the_homework():
    variant = hw3b.replace(
        file="lab.py",
        problems=[
            hw3b["playPoker"].replace(points=20),
            hw3b["funDecode1"],
            *alone(lambda n: n).problems,
        ],
        rules=hw3b.rules.replace(allow_lists=True).allowing("sorted"),
    )
    report = graded(SOLVED, "def f(n): return sorted(list([n]))[0]\n", assignment=variant)
    assert (report.score, report.max_score, report.max_bonus, report.ok) == (30.5, 30, 0.5, True)
    assert hw3b["playPoker"].points == 30


@pytest.mark.parametrize("reuse", ["\nf = f(0)", "if True:\n    f = 1", "\nfor f in 1, 2: pass"])
def test_a_function_whose_name_is_reused_is_not_called_a_placeholder(reuse):
    report = graded(f"def f(n): return n\n{reuse}", assignment=alone(lambda n: n))
    assert report.notes == (
        "The f on line 1 cannot be called, as line 3 uses its name for something else. "
        "Use another name on that line.",
    )


@pytest.mark.parametrize(
    ("source", "points"),
    [
        ("from statistics import *\ndef f(n): return mean([n])", 0),
        ("from statistics import *\ndef g(n): return mean([n])\ndef f(n): return g(n)", 0),
        ("from statistics import *\ndef f(n): return abs(n)", 10),
        ("from statistics import *\nfrom math import *\ndef f(n): return floor(n)", 10),
    ],
)
def test_a_banned_module_costs_where_a_star_import_of_it_is_used(source, points):
    assert result(alone(lambda n: n, Rules(banned=["statistics"])), source).points == points


def test_a_star_import_is_no_attempt():
    problem = Problem(lambda n: 1, 10, name="factorial", cases=[(0,)])
    assignment = LoadedAssignment("Sample", "sample.py", [problem])
    sources = "from math import *", "from math import *\nfactorial = lambda n: 1"
    assert [graded(source, assignment=assignment).score for source in sources] == [0, 10]


@pytest.mark.parametrize(
    ("wrong_if", "hint"),
    [
        ("n == 4", ""),
        ("n % 4 == 0", "In every failing case, n is even."),
        ("n == 0", "In every failing case, n is 0."),
    ],
)
def test_a_trait_of_a_few_failures_is_named_only_if_no_pass_has_it(wrong_if, hint):
    traits = [Trait(lambda n: n % 2 == 0, "n is even"), Trait(lambda n: n == 0, "n is 0")]
    assignment = alone(lambda n: n, cases=[(n,) for n in range(20)], traits=traits)
    assert result(assignment, f"def f(n): return 99 if {wrong_if} else n").failure.hint == hint


def test_recursion_that_is_only_deep_is_not_said_to_be_endless():
    assignment = alone(lambda n: n, cases=[(9000,)])
    assert "needs a loop" in result(assignment, "def f(n): return n and 1 + f(n - 1)").failure.hint


def test_different_answers_to_one_input_are_different_mistakes():
    assignment = alone(lambda n: False)
    rows = [
        SubmissionResult(
            Identity(name),
            file=f"{name}.py",
            report=graded(f"def f(n): return {answer}", assignment=assignment),
        )
        for name, answer in {"a": "True", "b": "'False'", "c": "n < 1"}.items()
    ]
    mistakes = find_common_mistakes(people_of(rows))
    assert [[person.name for person in each.people] for each in mistakes.shown] == [["a", "c"]]
    assert mistakes.unshared == 1
