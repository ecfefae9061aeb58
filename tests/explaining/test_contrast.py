"""Without a proof, a failing run is set beside the nearest that passes."""

import pytest

import stringlab
from stringlab.assignment import Input, Script, Tests
from stringlab.explaining.search.searching import Findings
from stringlab.reports.explanation_json import explanation_data
from stringlab.reports.explanation_text import explanation_text
from tests.explaining.test_explain import explained, function
from tests.explaining.tracing import exercise
from tests.helpers import ROOT


@pytest.fixture(autouse=True)
def no_proof(monkeypatch):
    monkeypatch.setattr("stringlab.explaining.explanation.search", lambda *_: Findings(None, [], 0))


NUMBERS = [(n,) for n in range(12)]


def contrast(body, model, **options):
    source = function(body).replace("f(v)", "f(n)")
    return explained(source, exercise(model, cases=NUMBERS, **options)).contrast


def test_the_runs_part_at_a_condition():
    wrong, right, step, has_parted, _ = contrast(
        "m = n|if m > 4:|    return 0|return 1", lambda n: 1
    )
    assert (step.line, has_parted) == (3, True)
    assert wrong == ("f(5)", "0", "1", "", "its condition is true\ngoes on to line 4", ["m = 5"])
    assert right == ("f(0)", "1", "1", "", "its condition is false\ngoes on to line 5", ["m = 0"])


def test_the_runs_part_where_one_raises_even_inside_a_helper():
    found = contrast("def g(k):|    return 0 // (k - 3)|return g(n)", lambda n: 0)
    assert (found.step.line, found.right.does) == (3, "then g returns 0")
    assert found.wrong.does.startswith("raises ZeroDivisionError")


def test_the_runs_part_at_the_line_that_waited_for_a_helper():
    body = "def big(k):|    return k > 4|if big(n):|    return 0|return 1"
    assert contrast(body, lambda n: 1).step.line == 4


def test_the_runs_part_at_a_loop():
    found = contrast("t = 0|for i in range(n):|    t = 5|return t", lambda n: 0)
    assert (found.step.line, found.wrong.does, found.right.does) == (
        3,
        "goes on to line 4",
        "goes on to line 5",
    )


def test_runs_that_never_part_are_compared_at_their_end():
    found = contrast("m = n * n|return m", lambda n: 2 * n)
    assert (found.has_parted, found.step.line, found.wrong.values) == (False, 3, ["m = 1"])


def test_there_is_none_if_nothing_passes():
    assert contrast("return -1", lambda n: n) is None


def test_a_nearer_input_than_the_cases_is_found_only_if_the_author_allows_it():
    cases = [("abcxefg",), ("q",)]
    source = "def f(s):\n    if 'x' in s and len(s) > 6:\n        return 1\n    return 0"
    assert explained(source, exercise(lambda s: 0, cases=cases)).contrast.right.case == "f('q')"
    assignment = exercise(lambda s: 0, cases=cases, valid=lambda s: s[:3] in ("abc", "q"))
    found = explained(source, assignment).contrast
    assert found.right.case.startswith("f('abc")
    assert abs(len(found.right.case) - len(found.wrong.case)) <= 1


def test_a_program_is_told_apart_by_its_input():
    assignment = exercise(lambda: print(abs(int(input()))), cases=[Input("4\n"), Input("-4\n")])
    found = explained("n = int(input())\nif n < 0:\n    n = 0\nprint(n)", assignment).contrast
    assert found.wrong.case.endswith("'-4\\n'") and found.right.case.endswith("'4\\n'")
    assert found.step.line == 2


def test_a_script_is_compared_by_its_last_call():
    assignment = exercise(lambda n: n, cases=[Script("f(1); f(9)"), Script("f(2)")])
    found = explained(
        "def f(n):\n    if n > 5:\n        return 0\n    return n", assignment
    ).contrast
    assert (found.wrong.call, found.step.line) == ("f(n=9)", 2)


def test_a_test_is_compared_with_the_passing_one_that_runs_the_same_lines(tmp_path, monkeypatch):
    checks = {"a": "f(-1) == 1", "b": "f(3) == 3", "c": "f(9) == 9"}
    tests = "".join(f"def test_{name}(): assert {check}\n" for name, check in checks.items())
    (tmp_path / "test_a.py").write_text("from a import f\n" + tests)
    monkeypatch.chdir(tmp_path)
    assignment = exercise(
        lambda n: abs(n), examples=Tests("test_a.py", "test_a", "test_b", "test_c")
    )
    body = "if n < 0:|    return -n|m = n|k = m|if k > 5:|    k = 0|return k"
    found = explained(function(body).replace("f(v)", "f(n)"), assignment).contrast
    assert (found.right.case, found.right.call) == ("test_a.py: test_b", "f(n=3)")
    assert (found.wrong.call, found.step.line) == ("f(n=9)", 6)


def test_the_round_of_a_loop_is_counted():
    found = contrast("t = 0|for i in range(n):|    if i == 7:|        t = 1|return t", lambda n: 0)
    assert (found.right.case, found.step.line, found.visits) == ("f(0)", 3, 1)
    source = function("t = 0|for i in range(v):|    t += i // 7|return t")
    found = explained(source, exercise(lambda n: 0, cases=[(7,), (8,)])).contrast
    assert (found.step.line, found.visits) == (3, 8)


def test_a_generator_is_followed_through_its_yields():
    def model(text):
        yield text[0]

    cases = [Script("list(f('aa'))"), Script("list(f('a'))")]
    found = explained(function("for c in v:|    yield c"), exercise(model, cases=cases)).contrast
    assert (found.has_parted, found.wrong.call, found.visits) == (True, "f(v='aa')", 2)


BOX = """\
class f:
    def __init__(self, n):
        if n < 5:
            n = 0
        self.n = n
    def get(self):
        return self.n
    def other(self):
        return 1
"""


class Box:
    def __init__(self, n):
        self.n = n

    def get(self):
        return self.n


def test_a_script_is_compared_at_the_call_that_takes_another_path():
    cases = [Script(f"b = f({n}); b.get()") for n in (1, 9)]
    found = explained(BOX, exercise(Box, cases=cases)).contrast
    assert (found.step.line, found.has_parted) == (3, True)


def test_of_several_calls_that_take_the_same_path_none_is_called_the_wrong_one():
    cases = [Script("x = f(3); y = f(2); x + y"), Script("f(2)")]
    found = explained(function("return v * v"), exercise(lambda n: 2 * n, cases=cases)).contrast
    assert (found.wrong.call, found.step) == ("", None)


def test_the_readmes_sample_in_the_terminal_and_the_json():
    source = (ROOT / "examples/hw3b.py").read_text()
    found = explained(source)
    data = explanation_data(found, reveals=False)["contrast"]
    assert (data["line"], data["parted"], data["code"]) == (19, True, "elif guess[i] in unused:")
    learners = {}
    exec(source.partition("def test")[0], learners)
    right = data["right"]["case"]
    assert repr(eval(right, learners)) == repr(eval(right, vars(stringlab))) == data["right"]["got"]
    rows = [row.split() for row in explanation_text(found, reveals=False).split("\n")]
    assert ["with", "guess", "=", "'bb'", "guess", "=", "'bb'"] in rows
