"""The starter, the statement, the solved file and `assignment test`, for every kind of case."""

import re
import subprocess

import pytest

from stringlab.assignment import AssignmentError
from stringlab.assignment.loading import read_source
from stringlab.assignment.packs import pack, unpack
from stringlab.assignment.starter import starter
from stringlab.assignment.statement import statement
from stringlab.authoring.fitness import fitness_of
from stringlab.authoring.proposals import cases_in_tests
from stringlab.authoring.solved import home_of, solved
from stringlab.core.cases import Call
from stringlab.running.process import child_processes
from tests.helpers import COMMAND, ROOT, graded

KINDS = ROOT / "examples/kinds/assignment.py"
SOLUTION = '''\
from dataclasses import dataclass

def is_adult(age: int):
    """Tell whether the age is 18 or more."""
    return age >= 18

@dataclass
class Tank:
    """Holds up to 10."""
    level: int = 0

    def fill(self, amount):
        if self._fits(amount):
            self.level += amount

    def _fits(self, amount):
        return self.level + amount <= 10

    @property
    def is_empty(self):
        return self.level == 0

def drained(tank):
    return Tank()

if __name__ == "__main__":
    print("big" if int(input("Size? ")) > 5 else "small")
'''
TESTS = """\
import unittest
import work

class Test(unittest.TestCase):
    def setUp(self):
        self.tank = work.Tank()

    def test_age(self):
        self.assertTrue(work.is_adult(30))
        self.assertFalse(work.is_adult(3))

    def test_tank(self):
        self.tank.fill(4)
        self.tank.fill(40)
        self.assertEqual(self.tank.level, 4)
"""


@pytest.fixture(autouse=True)
def brief_searches(monkeypatch):
    """Draw few cases, with time for them on a busy machine. test_fairness.py tests stability."""
    monkeypatch.setattr("stringlab.authoring.proposals._DRAWS", 90)
    monkeypatch.setattr("stringlab.authoring.proposals._SECONDS", 600)
    monkeypatch.setattr("stringlab.authoring.fitness.why_unstable", lambda source, loaded: None)


def write(folder, problems, options="", models=""):
    (folder / "solution.py").write_text(SOLUTION)
    (folder / "work_test.py").write_text(TESTS)
    (folder / "assignment.py").write_text(
        f"import solution\nfrom stringlab.assignment import *\n{models}\n"
        f"assignment = Assignment('Work', 'work.py', [{problems}], {options})\n"
    )
    return read_source(folder / "assignment.py")


def fitness(source):
    return fitness_of(source, child_processes(), lambda done, count: None)


def check_starter_and_solved(assignment):
    report = graded(starter(assignment), assignment=assignment)
    assert {result.status for result in report.problems.values()} == {"not_attempted"}
    report = graded(solved(assignment), assignment=assignment)
    assert report.ok
    assert report.score == report.max_score


def test_the_example_of_each_kind():
    assignment = read_source(KINDS).load()
    check_starter_and_solved(assignment)
    text = statement(assignment)
    for words in ">>> s.pop()\n1\n", "How many? 2\n", "test_a_whole_line", "Use recursion":
        assert words in text
    assert "`digit_sum(n)` (3 points)" in text
    assert "99999" not in text
    packed = unpack(pack(assignment), "kinds.pack")
    assert statement(packed) == text
    assert starter(packed) == starter(assignment)
    with pytest.raises(AssignmentError, match="pack"):
        home_of(packed.problems[0])


@pytest.mark.parametrize(
    "problems",
    [
        "Problem(solution.Tank, 1, examples=[Script('drained(Tank(3)).is_empty')])",
        "Problem('solution.py', 1, examples=[Input('7')])",
        "Problem('solution.py', 1, examples=Tests('work_test.py', 'Test.test_tank'))",
        "Problem('solution.py', 1, examples=[Input('7')]),"
        "Problem(solution.is_adult, 1, examples=[Call(age=3)])",
    ],
)
def test_other_models(tmp_path, problems):
    assignment = write(tmp_path, problems).load()
    check_starter_and_solved(assignment)
    assert not re.search("_fits|big|>=", starter(assignment))


def test_a_pack_says_that_it_lacks_hidden_cases(tmp_path):
    command = [*COMMAND, "assignment", "pack", KINDS, "--out", tmp_path / "kinds.pack"]
    said = subprocess.run(command, capture_output=True, check=True, text=True).stderr
    assert "The pack leaves out the hidden cases of digit_sum (1 point)." in said
    assert "warning" not in said


@pytest.mark.parametrize(
    ("body", "effect"),
    [
        ("print(xs)", "output"),
        ("xs.append(0)", "arguments"),
        ("'Do not change xs.'", "arguments"),
    ],
)
def test_an_effect_that_is_not_graded(tmp_path, body, effect):
    model = f"def f(xs):\n    {body}\n    return len(xs)"
    for effects, count in ([], 1), ([effect], 0):
        problem = f"Problem(f, 1, examples=[([1],)], effects={effects})"
        warnings = fitness(write(tmp_path, problem, models=model)).warnings
        assert sum(f'effects=["{effect}"]' in warning for warning in warnings) == count


def test_a_model_that_raises(tmp_path):
    with pytest.raises(AssignmentError, match=r'effects=\["exception"\]'):
        write(tmp_path, "Problem(solution.is_adult, 1, examples=[('x',)])").load()


@pytest.mark.parametrize(
    ("model", "cases", "form"),
    [
        ("solution.is_adult", "*Tests('work_test.py', 'Test.test_age')", "(18,)"),
        ("solution.Tank", "*Tests('work_test.py', 'Test.test_tank')", "Script("),
        ("'solution.py'", "Input('1'), Input('9')", "Input('5\\n')"),
    ],
)
def test_pasted_proposals_catch_what_they_claim(tmp_path, model, cases, form):
    def tested(cases):
        problem = f"Problem({model}, 1, examples=[{cases}], check_order=False)"
        found = fitness(write(tmp_path, problem, "solution='solution.py', forgiving=False"))
        assert not found.faults
        [(name, result)] = found.problems.items()
        return set(result.uncaught), found.proposals[name]

    missed, proposals = tested(cases)
    assert any(proposal.code.startswith(form) for proposal in proposals)
    claimed = {edit for proposal in proposals for edit in proposal.catches}
    still_missed, _ = tested(", ".join([cases, *(proposal.code for proposal in proposals)]))
    assert claimed <= missed - still_missed


def test_proposals_are_valid_and_repeat_and_survive_a_hang(tmp_path):
    model = "def f(n):\n    while n == 11:\n        pass\n    return n > 10"
    problem = "Problem(f, 1, examples=[(2,), (30,)], valid=lambda n: n != 10)"
    source = write(tmp_path, problem, models=model)
    proposals = fitness(source).proposals["f"]
    assert proposals
    assert not {"(10,)", "(11,)"} & {proposal.code for proposal in proposals}
    assert fitness(source).proposals["f"] == proposals


def test_parametrized_tests_give_calls_to_vary(tmp_path):
    source = write(tmp_path, "Problem(solution.is_adult, 1, examples=Tests('rows.py', 'test_a'))")
    (tmp_path / "rows.py").write_text(
        "import pytest, work\n@pytest.mark.parametrize('n,r', [(3, False), (30, True)])\n"
        "def test_a(n, r):\n    assert work.is_adult(n) == r\n"
    )
    assert cases_in_tests(source.load().cases["is_adult"], "is_adult", "work") == [
        Call(3),
        Call(30),
    ]


def test_a_proposed_input_keeps_its_count(tmp_path):
    model = "def main():\n    input()\n    print(max(map(int, input().split()[:3])) > 4)"
    problem = r"Problem(main, 1, examples=[Input('3\n1 9 2\n')])"
    proposals = fitness(write(tmp_path, problem, models=model)).proposals["main"]
    assert proposals
    for proposal in proposals:
        count, *numbers = re.findall(r"-?\d+", proposal.code)
        assert int(count) == len(numbers)


def test_a_docstrings_examples_are_shown_as_code(tmp_path):
    model = "def f(n):\n    '''Twice.\n\n    >>> f(1)\n    2\n    '''\n    return 2 * n"
    text = statement(write(tmp_path, "Problem(f, 1, examples=[Doctest(f)])", models=model).load())
    assert "```python\n>>> f(1)\n2\n```" in text
    assert text.count(">>> f(1)") == 1
