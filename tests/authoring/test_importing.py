"""`assignment new --from SOLUTION.py`: our verdict is the original runner's."""

import csv
import os
import subprocess
import sys

import pytest

from stringlab.assignment.packs import pack
from stringlab.authoring.importing.embedded import EmbeddedTests
from stringlab.core.errors import InputError
from stringlab.explaining.explanation import explain
from stringlab.running.process import child_processes
from stringlab.running.runner import Runner
from stringlab.source.outline import outline_of
from tests.authoring.courses import COURSES, imported, write
from tests.helpers import ROOT, graded

DOUBLE = "def f(n):\n    return 2 * n\n"


def imported_course(folder, course):
    options = {"tests": course.tests, "starter": course.starter, "given": course.given}
    return imported(folder, course.files, course.solution, **options)


def run_original(folder, arguments):
    """Run a course's own runner, without the installed plugins, which are slow to load."""
    command = [sys.executable, "-B", *arguments]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(command, cwd=folder / "course", env=environment, capture_output=True)


def small(folder, solution, tests=""):
    files = {"hw.py": solution} | ({"hw_test.py": tests} if tests else {})
    return imported(folder, files, tests=tests and "hw_test.py")


@pytest.mark.parametrize("form", COURSES)
def test_a_file_gets_full_marks_when_the_original_tests_pass(tmp_path, form):
    course = COURSES[form]
    assignment, _ = imported_course(tmp_path, course)
    assert (assignment.file, assignment.most_points(bonus=False)) == (course.file, course.points)
    assert graded((tmp_path / "out/starter.py").read_text(), assignment=assignment).score <= 1
    # The courses have this word in their answers and their hidden tests.
    assert b"secret" not in pack(assignment)
    for old, new, points in course.edits:
        answer = course.files[course.solution].replace(old, new)
        assert graded(answer, assignment=assignment).score == points, new
        if course.runner:
            write(tmp_path / "course", {course.file: answer})
            original = run_original(tmp_path, course.runner)
            assert (original.returncode == 0) == (points == course.points), new


def test_it_says_what_it_took_and_what_it_left(tmp_path):
    _, said = imported_course(tmp_path / "a", COURSES["unittest"])
    assert "area: 3 tests" in said
    assert "They may read pile_test.py, shapes_data.py, shapes_test.py and words.txt." in said
    assert "as they skip: ShapesTest.test_extra" in said
    assert "its output: io/5.in" in imported_course(tmp_path / "b", COURSES["pairs"])[1]


def parsed(text):
    return outline_of("file.py", text)


@pytest.mark.parametrize(
    "tests",
    [
        "def testRoundTrip():\n    assert decode(encode('a')) == 'a'",
        "def testEncode():\n    code = encode('a')\n    assert decode(code) == 'a'",
        "def testDecode():\n    for s in 'ab':\n        assert decode(encode(s)) == s",
        "code = encode('a')\nassert decode(code) == 'a'",
    ],
)
def test_no_answer_is_taken_for_a_helper_of_the_tests(tests):
    answers = (
        "def encode(s):\n    return s + 'secret'\ndef decode(s):\n    return s[:-len('secret')]\n"
    )
    text = EmbeddedTests(parsed(answers + tests), None).test_file("hw")
    assert "from hw import encode, decode" in text
    assert "secret" not in text


def test_neither_a_class_nor_a_name_like_check_makes_a_helper():
    answers = (
        DOUBLE + "class Board:\n    size = 'secret'\ndef checkWin(board):\n    return 'secret'\n"
    )
    tests = "def testF():\n    assert f(1) == 2\n    assert checkWin(Board())\n"
    assert "secret" not in EmbeddedTests(parsed(answers + tests), None).test_file("hw")


def test_a_missing_linter_is_stood_in_for(tmp_path):
    solution = "import week1_linter\n" + DOUBLE + "assert f(1) == 2\n"
    assignment, said = small(tmp_path, solution)
    assert "grading does without it" in said
    assert graded(solution, assignment=assignment).score == 1


def test_a_call_that_is_repeated_still_finds_state(tmp_path):
    tests = "from hw import f\ndef test_f():\n    assert f(1) == 2\n    assert f(1) == 2\n"
    assignment, _ = small(tmp_path, DOUBLE, tests)
    stateful = "def f(n, seen=[]):\n    seen.append(n)\n    return 2 * sum(seen)\n"
    assert graded(stateful, assignment=assignment).score == 0


def test_tests_that_lean_on_each_other_keep_their_order(tmp_path):
    solution = "seen = []\ndef size():\n    return len(seen)\ndef add(n):\n    seen.append(n)\n"
    tests = "from hw import *\ndef test_a():\n    assert add(1) == None\n"
    tests += "def test_b():\n    assert size() == 1\n"
    assignment, _ = small(tmp_path, solution, tests)
    assert graded(solution, assignment=assignment).score == 2


def test_the_starter_is_scored_without_tracing_its_failures(tmp_path, monkeypatch):
    monkeypatch.setattr(Runner, "trace", lambda *args, **kwargs: pytest.fail("a test was traced"))
    solution = "".join(DOUBLE.replace("f(", f"f{n}(") for n in range(3))
    tests = "".join(f"def test_{n}(): assert hw.f{n}(1) == 2\n" for n in range(3))
    assert "The starter earns nothing." in small(tmp_path, solution, "import hw\n" + tests)[1]


def test_a_costly_test_gets_more_steps(tmp_path):
    solution = "def f(n):\n    for i in range(n):\n        pass\n    return n\n"
    tests = "from hw import f\ndef test_f():\n    assert f(3 * 10**6)\n"
    assert small(tmp_path, solution, tests)[0]["f"].steps >= 150_000_000


def test_it_warns_of_a_seed(tmp_path):
    tests = "import random\nfrom hw import f\ndef test_f():\n    random.seed(1)\n    assert f(1)\n"
    assert "`random` is seeded or mocked" in small(tmp_path, DOUBLE, tests)[1]


@pytest.mark.parametrize(
    ("tests", "words"),
    [
        ("from hw import f\ndef test_f():\n    assert f(1) == 3\n", "test_f in hw_test.py"),
        ("import absent_package\nfrom hw import f\n", "pip install absent_package"),
        ("from hw import f\n", "found no test"),
        ("def test_f():\n    assert 1\n", "an empty hw.py gets full marks"),
        ("from hw import f\ndef test_f():\n    print(f(1))\n", "no test can fail"),
        ("def test(:\n", "hw_test.py, line 1"),
        ("", "Name the tests with --tests"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(tmp_path, tests, words):
    with pytest.raises(InputError, match=words):
        small(tmp_path, DOUBLE, tests)
    assert not (tmp_path / "out").exists()


def test_pairs_may_be_secret_or_saved_by_powershell(tmp_path):
    write(tmp_path / "course", {"io/1.in": "1", "io/secret/2.in": "77", "io/secret/2.ans": "154"})
    (tmp_path / "course/io/1.ans").write_text("2\r\n", "utf-16")
    assignment, _ = imported(tmp_path, {"hw.py": "print(2 * int(input()))"}, tests="io")
    assert assignment.most_points(bonus=False) == 2
    assert b"154" not in pack(assignment)


def test_nothing_is_overwritten(tmp_path):
    write(tmp_path / "out", {"starter.py": "mine"})
    with pytest.raises(InputError, match="starter.py already exists"):
        small(tmp_path, DOUBLE + "assert f(1) == 2\n")
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["mine"]


def test_the_walk_through_ends_in_a_graded_class(run, tmp_path):
    example = ROOT / "examples/existing_tests"
    options = "--from", example / "grades.py", "--tests", example / "grades_test.py"
    assert run("assignment", "new", "hw2", *options).returncode == 0
    written = (tmp_path / "hw2/assignment.py").read_text("utf-8")
    assert written in (ROOT / "docs/importing.md").read_text("utf-8")
    for command in [
        "assignment pack hw2/assignment.py --out hw2.pack",
        "new trial --assignment hw2.pack",
        "bundle gradescope --out gradescope --assignment hw2/assignment.py",
    ]:
        assert run(*command.split()).returncode == 0, command
    assert run("check", "trial").returncode == 1
    assert "\n    letter(80)\n" in run("assignment", "test", "hw2/assignment.py").stdout
    run("grade", example / "class", "--out", "results", "--assignment", "hw2/assignment.py")
    with (tmp_path / "results/grades.csv").open(encoding="utf-8-sig") as table:
        assert sorted(float(row["score"]) for row in csv.DictReader(table)) == [2, 3, 4]


SEQUENCES = """\
def fib(n, memo={}):
    if n not in memo:
        memo[n] = n if n < 2 else fib(n - 1) + fib(n - 2)
    return memo[n]

def total(items):
    return sum(items)

def fact(n, memo={}):
    if n not in memo:
        memo[n] = 1 if n < 2 else n * fact(n - 1)
    return memo[n]

def biggest(items):
    return max(items)
"""
SEQUENCE_TESTS = """\
from hw import *
DATA = [3, 9]
def test_fib(): assert fib(10) == 55
def test_fact(): assert fact(5) == 120
def test_biggest(): assert biggest(DATA) == 9
def test_total(): assert total(DATA) == 12
"""


@pytest.mark.parametrize(
    ("old", "new", "failed", "earlier"),
    [
        (", memo={}", "", "fact", ("hw_test.py: test_fib",)),
        ("max(items)", "items.pop()", "total", ("hw_test.py: test_biggest",)),
        # Its test comes last, so pytest never sees what it does to the data.
        ("sum(items)", "items.pop() + items.pop()", None, ()),
    ],
)
def test_what_one_function_leaves_for_another_counts_as_under_pytest(
    tmp_path, old, new, failed, earlier
):
    assignment, _ = small(tmp_path, SEQUENCES, SEQUENCE_TESTS)
    answer = "memo = {}\n" + SEQUENCES.replace(old, new)
    write(tmp_path / "course", {"hw.py": answer})
    original = run_original(tmp_path, ["-m", "pytest", "-q", "hw_test.py"])
    report = graded(answer, assignment=assignment)
    assert (original.returncode, report.score) == ((1, 3) if failed else (0, 4))
    if failed:
        assert report.problems[failed].failure.earlier_calls == earlier
        explanation = explain(assignment, "hw.py", answer.encode(), child_processes())
        assert explanation.failure == report.problems[failed].failure
