"""Verdicts and advice for the mistakes that beginners make with classes and programs."""

import pytest

from stringlab.assignment import Problem, Script
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.grading import check
from stringlab.grading.report import Cause
from stringlab.running.backend import Limits
from tests.grading.helpers import mentions
from tests.helpers import graded

pytestmark = pytest.mark.varies
SMALL = Limits(call_steps=200_000, problem_steps=600_000, call_seconds=5)
ACCOUNT = """\
class Account:
    def __init__(self, balance):
        self.balance = balance
        self.log = []
    def withdraw(self, n):
        if n > self.balance: raise ValueError('funds')
        self.balance -= n
    def history(self):
        return list(self.log)
    def __str__(self):
        return str(self.balance)
"""
CHECK = "if n > self.balance: raise ValueError('funds')"


def result_of(old, new):
    model = {"__name__": "model"}
    exec(ACCOUNT, model)
    steps = ["a.withdraw(3)", "a.balance", "a.history()", "str(a)", "a.withdraw(10**9)"]
    problem = Problem(
        model["Account"],
        5,
        examples=[Script("a = Account(1)")],
        cases=[Script("a = Account(9)", *steps)],
    )
    assignment = LoadedAssignment("Sample", "a.py", [problem])
    source = ACCOUNT.replace(old, new)
    return graded(source, assignment=assignment, limits=SMALL).problems["Account"]


@pytest.mark.parametrize("body", ["pass", "print('no')", "self.balance = self.balance * 2 % 7"])
def test_an_endless_loop_on_attributes_is_not_taken_for_slow(body):
    result = result_of(CHECK, f"while n > self.balance: {body}")
    assert (result.points, result.failure.line) == (0, 6)


def test_a_loop_that_moves_an_attribute_along_is_only_slow():
    slow = f"self.i = 0\n        while self.i < n: self.i += 1\n        {CHECK}"
    result = result_of(CHECK, slow)
    assert (result.points, result.not_run) == (5, 1)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause", "name"),
    [
        ("return list", "list", 9, Cause.NO_RETURN, "history"),
        ("return str", "print", 11, Cause.PRINTS_INSTEAD, "__str__"),
        ("self.balance -= n", "self.balance = None", None, Cause.NONE, "None"),
        ("__init__", "_init_", None, Cause.NO_INIT, "Account"),
        ("(self, n)", "(n)", None, Cause.NO_SELF, "withdraw"),
        ("ValueError", "valueError", 6, Cause.MISSPELT_NAME, "ValueError"),
    ],
)
def test_a_hint_is_about_the_method_at_fault(old, new, line, cause, name):
    failure = result_of(old, new).failure
    assert (failure.line, failure.cause) == (line, cause)
    assert mentions(failure.hint, name)


def test_a_learners_own_raise_is_not_explained_as_a_failed_lookup():
    raising = "if n > self.balance:\n            raise KeyError('funds')"
    failure = result_of(CHECK, raising).failure
    assert (failure.line, failure.error, failure.hint) == (7, "KeyError: 'funds'", "")


def test_a_call_that_hangs_where_it_should_raise_says_so():
    def positive(n):
        raise ValueError

    problem = Problem(positive, 1, examples=[(0,)], effects=["exception"])
    assignment = LoadedAssignment("Sample", "a.py", [problem])
    report = graded("def positive(n):\n    while True: pass", assignment=assignment, limits=SMALL)
    assert report.problems["positive"].failure.comparisons[0].expected == "raises ValueError"


def test_a_program_that_never_calls_main_is_told_so(tmp_path):
    (tmp_path / "model.py").write_text("print(input())")
    (tmp_path / "a.py").write_text("def main():\n    print(input())")
    (tmp_path / "assignment.py").write_text(
        "from stringlab.assignment import *\n"
        "assignment = Assignment('A', 'a.py', [Problem('model.py', 1, examples=[Input('a')])])"
    )
    report = check(tmp_path / "a.py", assignment=tmp_path / "assignment.py")
    [result] = report.problems.values()
    assert result.failure.cause is Cause.MAIN_NOT_CALLED


def test_a_function_may_start_a_hundred_threads():
    source = (
        "import threading\ndef f():\n    meeting = threading.Barrier(101)\n"
        "    for _ in range(100): threading.Thread(target=meeting.wait).start()\n"
        "    meeting.wait()\n    return 1\n"
    )
    assignment = LoadedAssignment(
        "Sample", "a.py", [Problem(lambda: 1, 1, name="f", examples=[()])]
    )
    assert graded(source, assignment=assignment).problems["f"].failure is None
