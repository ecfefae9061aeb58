"""A hint allows for what the assignment allows, and for what the case wants."""

import pytest

from stringlab.assignment import Input, Mistake, Problem, Script, any_order
from stringlab.assignment.loaded import LoadedAssignment
from tests.helpers import graded


def hint_of(source, model, name="f", **options):
    assignment = LoadedAssignment("Sample", "a.py", [Problem(model, 1, name=name, **options)])
    return graded(source, assignment=assignment).problems[name].failure.hint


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
    ("source", "cases", "hint"),
    [
        (SKIPPING, [([1],), ([1, 0],)],
         "None is the right answer for some inputs, but not this one."),
        (SKIPPING, [([2],), ([1, 0],)], "f returned None: no return with a value was reached."),
        ("def f(v):\n    v = v[0]\n", [([1],), ([2],)],
         "f returned None: it has no return with a value."),
    ],
)  # fmt: skip
def test_a_missing_return_is_not_blamed_where_none_is_an_answer(source, cases, hint):
    assert hint_of(source, first_even, cases=cases) == hint


class Finder:
    def find(self, v):
        return first_even(v)


def test_nor_for_a_method_of_which_none_is_an_answer():
    method = SKIPPING.replace("f(v)", "find(self, v)").replace("\n", "\n    ")
    scripts = [Script("Finder().find([1])"), Script("Finder().find([1, 0])")]
    hint = hint_of(f"class Finder:\n    {method}", Finder, "Finder", examples=scripts)
    assert hint.startswith("None is the right answer for some inputs")


@pytest.mark.parametrize("compare", [any_order, lambda got, right: sorted(got) == sorted(right)])
@pytest.mark.parametrize(("kept", "is_known"), [("x % 2", True), ("x > 2", False)])
def test_a_known_mistake_is_matched_as_the_problem_compares(compare, kept, is_known):
    mistake = Mistake(lambda v: [x for x in v if x % 2], "You kept the odd ones.")
    hint = hint_of(
        f"def f(v): return [x for x in v if {kept}][::-1]",
        lambda v: [x for x in v if x % 2 == 0],
        cases=[([1, 3, 2],), ([5, 7, 9, 6],)],
        compare=compare,
        mistakes=[mistake],
    )
    assert (hint == mistake.hint) == is_known


@pytest.mark.parametrize(
    ("body", "model", "effects"),
    [
        ("return 'cafe\\u0301'", lambda: "caf\xe9", []),
        ("return {'a': ['x', 'cafe\\u0301']}", lambda: {"a": ["x", "caf\xe9"]}, []),
        ("print('cafe\\u0301')", lambda: print("caf\xe9"), ["output"]),
    ],
)
def test_two_spellings_of_an_accent_are_told_apart(body, model, effects):
    hint = hint_of(f"def f(): {body}", model, examples=[()], effects=effects)
    assert "is e followed by COMBINING ACUTE ACCENT (U+0301)" in hint
    assert "LATIN SMALL LETTER E WITH ACUTE (U+00E9)" in hint


@pytest.mark.parametrize("leaving", ["exit()", "__import__('os')._exit(0)"])
def test_only_a_function_with_an_answer_is_told_to_return_it(leaving):
    source = f"def f():\n    print('Bye')\n    {leaving}\n"
    assert "with return" in hint_of(source, lambda: "Bye", examples=[()])
    printing = hint_of(source, lambda: print("Bye"), examples=[()], effects=["output"])
    assert printing.endswith("Let the function get to its end.")


def test_a_program_that_kills_python_is_not_told_to_return():
    hint = hint_of("import os\nos.abort()\n", lambda: print("Bye"), examples=[Input("")])
    assert hint == "Let the program get to its end, or end it with sys.exit()."
