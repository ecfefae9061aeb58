"""A hint allows for what the assignment allows, and for what the case wants."""

import pytest

from stringlab.assignment import Input, Mistake, Problem, Script, any_order
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.grading.report import Cause
from tests.grading.helpers import mentions
from tests.helpers import graded


def failure_of(source, model, name="f", **options):
    assignment = LoadedAssignment("Sample", "a.py", [Problem(model, 1, name=name, **options)])
    return graded(source, assignment=assignment).problems[name].failure


def first_even(v):
    return next((x for x in v if x % 2 == 0), None)


SKIPPING = """\
def f(v):
    for x in v:
        if x % 2 == 0:
            return x
        v.remove(x)
"""


@pytest.mark.parametrize(
    ("source", "cases", "cause"),
    [
        (SKIPPING, [([1],), ([1, 0],)], Cause.NONE_NOT_HERE),
        (SKIPPING, [([2],), ([1, 0],)], Cause.RETURN_NOT_REACHED),
        ("def f(v):\n    v = v[0]\n", [([1],), ([2],)], Cause.NO_RETURN),
    ],
)
def test_a_missing_return_is_not_blamed_where_none_is_an_answer(source, cases, cause):
    assert failure_of(source, first_even, cases=cases).cause is cause


class Finder:
    def find(self, v):
        return first_even(v)


def test_nor_for_a_method_of_which_none_is_an_answer():
    method = SKIPPING.replace("f(v)", "find(self, v)").replace("\n", "\n    ")
    scripts = [Script("Finder().find([1])"), Script("Finder().find([1, 0])")]
    failure = failure_of(f"class Finder:\n    {method}", Finder, "Finder", examples=scripts)
    assert failure.cause is Cause.NONE_NOT_HERE


@pytest.mark.parametrize("compare", [any_order, lambda got, right: sorted(got) == sorted(right)])
@pytest.mark.parametrize(("kept", "is_known"), [("x % 2", True), ("x > 2", False)])
def test_a_known_mistake_is_matched_as_the_problem_compares(compare, kept, is_known):
    mistake = Mistake(lambda v: [x for x in v if x % 2], "You kept the odd ones.")
    failure = failure_of(
        f"def f(v): return [x for x in v if {kept}][::-1]",
        lambda v: [x for x in v if x % 2 == 0],
        cases=[([1, 3, 2],), ([5, 7, 9, 6],)],
        compare=compare,
        mistakes=[mistake],
    )
    assert (
        (failure.cause is Cause.KNOWN_MISTAKE) == mentions(failure.hint, mistake.hint) == is_known
    )


@pytest.mark.parametrize(
    ("body", "model", "effects"),
    [
        ("return 'cafe\\u0301'", lambda: "caf\xe9", []),
        ("return {'a': ['x', 'cafe\\u0301']}", lambda: {"a": ["x", "caf\xe9"]}, []),
        ("print('cafe\\u0301')", lambda: print("caf\xe9"), ["output"]),
    ],
)
def test_two_spellings_of_an_accent_are_told_apart(body, model, effects):
    failure = failure_of(f"def f(): {body}", model, examples=[()], effects=effects)
    assert failure.cause is Cause.LOOKS_ALIKE
    typed, wanted = "COMBINING ACUTE ACCENT (U+0301)", "LATIN SMALL LETTER E WITH ACUTE (U+00E9)"
    assert mentions(failure.hint, "e", typed, wanted)


@pytest.mark.parametrize("leaving", ["exit()", "__import__('os')._exit(0)"])
def test_only_a_function_with_an_answer_is_told_to_return_it(leaving):
    source = f"def f():\n    print('Bye')\n    {leaving}\n"
    assert failure_of(source, lambda: "Bye", examples=[()]).cause is Cause.EXITS_WITH_ANSWER_DUE
    printing = failure_of(source, lambda: print("Bye"), examples=[()], effects=["output"])
    assert printing.cause is Cause.EXITS_FROM_FUNCTION


def test_a_program_that_kills_python_is_not_told_to_return():
    failure = failure_of("import os\nos.abort()\n", lambda: print("Bye"), examples=[Input("")])
    assert failure.cause is Cause.PROGRAM_DIES


def test_a_return_is_not_asked_for_where_an_error_should_be_raised():
    def f(n):
        raise ValueError

    problem = Problem(f, 1, examples=[(1,)], effects=["exception"])
    report = graded("def f(n):\n    n += 1", assignment=LoadedAssignment("A", "a.py", [problem]))
    assert report.problems["f"].failure.cause is Cause.RAISE_NOT_REACHED
