"""Courses that lean on their runner, on `import` or on their folder are graded as at home."""

import os
from textwrap import dedent

import pytest

from stringlab.core.errors import InputError
from stringlab.reports.terminal_report import as_text
from tests.authoring.courses import imported, write
from tests.classroom.helpers import column
from tests.helpers import graded

pytestmark = pytest.mark.varies
RIGHT = "def f(n):\n    return 2 * n\n"
WRONG = "def f(n):\n    return n * n\n"  # It is right for 0 and 2.
START = "import os, sys, unittest, pytest, hw\n"
CLASS = "import sys, unittest, hw\nclass T(unittest.TestCase):\n"
WEIGHTED = "from gradescope_utils.autograder_utils.decorators import *\n" + CLASS
SCRIPT = "print(2 * int(input()))\n"
on_posix = pytest.mark.skipif(os.name != "posix", reason="needs python3 and /tmp")


def shape(name, tests, scores, files=None, *, right=RIGHT, wrong=WRONG, marks=()):
    """A course, with what its solution and a wrong answer earn."""
    files = {"hw.py": right, "tests/test_hw.py": tests} | (files or {})
    return pytest.param(files, wrong, scores, id=name, marks=marks)


SHAPES = [
    shape(
        "raises with a check",
        START + "def test():\n with pytest.raises(KeyError, check=lambda e: e.args[0]): hw.f(1)",
        (1, 0),
        right="def f(n): raise KeyError(n)",
        wrong="def f(n): raise KeyError(0)",
    ),
    shape(
        "settings that deselect",
        START + "def test_a(): assert hw.f(3) == 6\n@pytest.mark.slow\ndef test_b(): assert 0",
        (1, 0),
        {"pytest.ini": "[pytest]\naddopts = -m 'not slow'\nmarkers = slow"},
    ),
    shape(
        "settings that add doctests",
        START + "def test(): assert hw.f(2) == 4",
        (2, 1),
        {"pytest.ini": "[pytest]\naddopts = --doctest-modules"},
        right='def f(n):\n    """\n    >>> f(3)\n    6\n    """\n    return 2 * n\n',
    ),
    shape(
        "a text of doctests under pytest",
        START + "def test(): assert hw.f(2) == 4",
        (2, 1),
        {
            "pytest.ini": "[pytest]\naddopts = --doctest-glob=*.md",
            "tests/spec.md": "# Spec\n>>> import hw\n>>> hw.f(3)\n6\n",
        },
    ),
    shape(
        "a test that falls back on the solution",
        "try: import hw\nexcept ImportError: import hw_key as hw\ndef test(): assert hw.f(3) == 6",
        (1, 0),
        {"hw_key.py": RIGHT},
        wrong="import absent\n" + RIGHT,
    ),
    shape(
        "a plugin's mark",
        START + "@pytest.mark.timeout(0.3)\ndef test(): assert hw.f(3) == 6",
        (1, 0),
        wrong="import time\ndef f(n):\n    time.sleep(0.6)\n    return 2 * n\n",
        marks=on_posix,
    ),
    shape(
        "a plugin's fixture",
        START + "def test(mocker): s = mocker.spy(hw, 'f'); hw.f(3); assert s.spy_return == 6",
        (1, 0),
    ),
    shape(
        "pytest's fixtures",
        START + "def test(caplog, tmpdir, capsys):\n sys.stdout.reconfigure(errors='strict')\n"
        " print(hw.f(3)); assert capsys.readouterr().out == '6\\n' and tmpdir.isdir()",
        (1, 0),
    ),
    shape(
        "a hook in conftest.py",
        START + "def test(n): assert hw.f(n) == n + n",
        (1, 0),
        {"conftest.py": "def pytest_generate_tests(metafunc): metafunc.parametrize('n', [2, 3])"},
    ),
    shape(
        "both kinds of test in a file",
        CLASS + " def test_a(self): assert hw.f(2) == 4\ndef test_b(): assert hw.f(3) == 6",
        (2, 1),
    ),
    shape(
        "a hidden test after a visible one",
        WEIGHTED + " @weight(1)\n def test_a(self): self.assertEqual(hw.Pile().add(1), [1])\n"
        " @weight(9)\n @visibility('hidden')\n"
        " def test_b(self): self.assertEqual(hw.Pile().add(2), [2])",
        (10, 1),
        right="class Pile:\n    def add(self, n): return [n]",
        wrong="class Pile:\n    all = []\n    def add(self, n): self.all += [n]; return self.all",
    ),
    shape(
        "a file that an earlier test writes",
        START + "def test_a(): open('x', 'x').write(str(hw.f(3)))\n"
        "def test_b(): assert hw.f(0) == 0 and open('x').read() == '6'",
        (2, 1),
    ),
    shape(
        "a script that each test imports",
        "import runpy\ndef test(monkeypatch, capsys):\n"
        " monkeypatch.setattr('builtins.input', lambda: '3'); runpy.run_module('hw')\n"
        " assert capsys.readouterr().out == '6\\n'",
        (1, 0),
        right=SCRIPT,
        wrong="print(int(input()) ** 2)",
    ),
    shape(
        "a module like any other",
        START + "import importlib\ndef test():\n assert importlib.reload(hw).f(1)\n"
        " assert [name for name in vars(hw) if name[:2] != '__'] == ['f']\n"
        " assert os.path.basename(hw.__file__) == 'hw.py' and 'def f' in open(hw.__file__).read()",
        (1, 0),
        wrong="kept = 1\n" + RIGHT,
    ),
    shape(
        "rows from files",
        START + "import glob\n@pytest.mark.parametrize('path', glob.glob('rows/*'))\n"
        "def test(path): assert hw.f(3) == int(open(os.path.join('.', path)).read())",
        (1, 0),
        {"rows/a.txt": "6"},
    ),
    shape(
        "a library",
        "import hw\nfrom hypothesis import given, settings, strategies\n"
        "@settings(derandomize=True, max_examples=10, deadline=None)\n"
        "@given(strategies.integers())\ndef test(n): assert hw.f(n) == n + n",
        (1, 0),
    ),
    shape(
        "a library that a test may do without",
        START + "def test():\n pytest.importorskip('sortedcontainers'); assert hw.f(3) == 6",
        (1, 0),
    ),
    shape(
        "a test that skips what is not written",
        WEIGHTED + " @weight(10)\n @unittest.skipUnless(hasattr(hw, 'f'), 'no')\n"
        " def test(self): self.assertEqual(hw.f(3), 6)",
        (10, 0),
        wrong="# Nothing yet.\n",
    ),
    shape(
        "partial credit",
        WEIGHTED + " @partial_credit(10)\n"
        " def test(self, set_score): set_score(sum(hw.f(n) == n + n for n in range(10)))",
        (10, 2),
    ),
    shape(
        "a test that starts Python",
        "import subprocess\ndef test():\n"
        " assert subprocess.check_output(['python3', 'hw.py'], input=b'3') == b'6\\n'",
        (1, 0),
        right=SCRIPT,
        wrong="print(9)",
        marks=on_posix,
    ),
    shape(
        "a test that writes in /tmp",
        START + "import tempfile\ndef test():\n"
        " with tempfile.TemporaryFile(dir='/tmp') as file: assert file.write(bytes(hw.f(3))) == 6",
        (1, 0),
        marks=on_posix,
    ),
    shape(
        "buffered output, and a main() with no guard",
        CLASS + " def test(self): print(hw.f(3)); self.assertEqual(sys.stdout.getvalue(), '6\\n')\n"
        "unittest.main(buffer=True)",
        (1, 0),
    ),
    shape(
        "a helper that is named like a test",
        START + "def test_one(n): assert hw.f(n) == n + n\ndef test_all(): test_one(3)",
        (1, 0),
    ),
]


@pytest.mark.parametrize(("files", "wrong", "scores"), SHAPES)
def test_right_and_wrong_work_get_their_scores(tmp_path, files, wrong, scores):
    assignment, _ = imported(tmp_path, files, tests="tests")
    answers = files["hw.py"], wrong
    assert tuple(graded(each, assignment=assignment).score for each in answers) == scores


@pytest.mark.parametrize(("solution", "oracle"), [("key/hw.py", "key.hw"), ("hw_sol.py", "hw_sol")])
def test_tests_may_compare_with_the_solution_itself(tmp_path, solution, oracle):
    tests = (
        f"import hw, {oracle} as key\ndef test():\n student = hw.f(3)\n assert key.f(3) == student"
    )
    files = {solution: RIGHT, "tests/test_hw.py": tests}
    assignment, said = imported(tmp_path, files, solution, tests="tests")
    failure = graded(WRONG, assignment=assignment).problems["f"].failure
    assert (assignment.file, failure.expected, failure.got) == ("hw.py", "6", "9")
    assert solution not in assignment.given_files


def test_a_project_has_its_src_on_the_path(tmp_path):
    files = {"src/hw.py": "from more.own import f", "src/more/own.py": RIGHT, "setup.py": ""}
    files["tests/test_hw.py"] = "from src.hw import f\ndef test(): assert f(3) == 6"
    assert imported(tmp_path, files, "src", tests="tests")[0].most_points(bonus=False) == 1


@on_posix
@pytest.mark.parametrize("command", ["pytest", "PYTHONPATH=. python -m pytest"])
def test_a_librarys_command_is_the_same_in_grade(run, tmp_path, command):
    tests = "from hw import f\ndef test(): assert f(3) == 6"
    imported(tmp_path, {"hw.py": RIGHT, "test_hw.py": tests}, commands=[command])
    write(tmp_path / "class", {"right.py": RIGHT, "wrong.py": WRONG})
    run("grade", "class", "--out", "results", "--assignment", "out/assignment.py")
    assert column(tmp_path / "results", "score") == {"right": "1", "wrong": "0"}


def test_a_homework_may_be_named_as_one_of_pythons_modules(tmp_path):
    tests = "from statistics import mean\ndef test(): assert mean([1, 3]) == 2"
    files = {"statistics.py": "def mean(ns): return sum(ns) / len(ns)", "test_it.py": tests}
    assignment, _ = imported(tmp_path, files, "statistics.py", tests="test_it.py")
    assert graded("def mean(ns): return 1", assignment=assignment).score == 0


@pytest.mark.parametrize(
    ("files", "tests"),
    [
        ({"hw.py": RIGHT, "tries.txt": ">>> from hw import f\n>>> f(3)\n6\n"}, "tries.txt"),
        (
            {
                "hw.py": RIGHT,
                "tries.txt": ">>> [f(3)] * 9\n[6, ...]\n",
                "pytest.ini": "[pytest]\ndoctest_optionflags = ELLIPSIS",
            },
            "tries.txt",
        ),
        (
            {
                "hw.py": 'def f(n):\n    """\n    >>> [f(3)] * 9\n    [6, ...]\n    """\n'
                "    return 2 * n\nif __name__ == '__main__':\n    import doctest\n"
                "    doctest.testmod(optionflags=doctest.ELLIPSIS)\n"
            },
            "",
        ),
    ],
)
def test_doctests_lie_in_a_text_or_have_flags(tmp_path, files, tests):
    assignment, _ = imported(tmp_path, files, tests=tests)
    assert [graded(each, assignment=assignment).score for each in (RIGHT, WRONG)] == [1, 0]


def test_a_doctest_of_a_set_gets_a_warning_and_a_hint(tmp_path):
    solution = 'def f():\n    """\n    >>> f()\n    {0, 8}\n    """\n    return set([0, 8])\n'
    assignment, said = imported(tmp_path, {"hw.py": solution})
    assert "shows a set or a dict" in said
    report = graded("def f(): return set([8, 0])", assignment=assignment)
    assert "order" in report.problems["f"].failure.hint


def test_mocked_input_that_runs_out_is_explained(tmp_path):
    tests = """
        import hw
        from unittest import mock
        def test():
            with mock.patch("builtins.input", side_effect=["a"]):
                assert hw.ask() == "a"
        """
    files = {"hw.py": "def ask(): return input()", "test_hw.py": dedent(tests)}
    assignment, _ = imported(tmp_path, files, tests="test_hw.py")
    report = graded("def ask(): input(); return input()", assignment=assignment)
    assert "asks for more input than this test gives" in " ".join(as_text(report).split())


def test_the_author_hears_of_all_that_does_not_count(tmp_path):
    tests = """
        def test_a(): assert hw.f(3) == 6
        def test_free(): assert hw.f(0) is not False
        @pytest.mark.parametrize("n", [])
        def test_rowless(n): pass
        @pytest.mark.skip
        def test_later(): pass
        def test_flaky(): assert 0
        class TestLost:
            def __init__(self): pass
            def test_lost(self): pass
        """
    files = {"hw.py": RIGHT, "test_hw.py": START + dedent(tests), "tests/q1.py": "test = {}"}
    assignment, said = imported(tmp_path, files, tests="test_hw.py", leave_out=["test_flaky"])
    assert assignment.most_points(bonus=False) == 2
    for words in "no rows: test_rowless", "skip: test_later", "test_lost", "used: tests/q1.py":
        assert words in said
    assert "The starter earns 1." in said


def test_the_starter_has_a_stub_for_a_function_that_is_only_passed_on(tmp_path):
    solution = "def twice(n):\n    return 2 * n\ndef apply(g, n):\n    return g(n)\n"
    tests = "from hw import *\ndef test(): assert apply(twice, 1) == 2"
    _, said = imported(tmp_path, {"hw.py": solution, "test_hw.py": tests}, tests="test_hw.py")
    assert "def twice(n):" in (tmp_path / "out/starter.py").read_text("utf-8")
    assert "--starter" in said


def test_a_test_of_another_solved_file_alone_is_refused(tmp_path):
    tests = "import hw, other\ndef test_a(): assert hw.g(3) == 6\ndef test_b(): assert other.f(1)"
    files = {"hw.py": "from other import f as g", "other.py": RIGHT, "test_hw.py": tests}
    with pytest.raises(InputError, match="test_b in test_hw.py tests only other.py.*--from"):
        imported(tmp_path, files, tests="test_hw.py")


def test_what_is_no_part_of_a_course_stays_behind(tmp_path):
    clutter = [".git/HEAD", "__pycache__/x.pyc", "env/pyvenv.cfg", ".pytest_cache/x", "old.pack"]
    files = {"hw.py": RIGHT, "test_hw.py": START + "def test(): assert hw.f(1)", "data/a.csv": "1"}
    assignment, _ = imported(tmp_path, files | dict.fromkeys(clutter, "x"), tests="test_hw.py")
    assert sorted(assignment.course_files) == ["data/a.csv", "test_hw.py"]


def test_a_folder_that_is_too_large_is_refused_with_the_remedy(tmp_path):
    files = {"hw.py": RIGHT + "assert f(1)", "videos/week1.mp4": "x" * 60_000_000}
    with pytest.raises(InputError, match="--leave-out videos"):
        imported(tmp_path, files)
    assert imported(tmp_path, {}, leave_out=["videos"])[0].most_points(bonus=False) == 1


def test_a_large_data_file_is_there_for_the_tests(tmp_path):
    tests = START + "def test(): assert hw.f(os.path.getsize('data.csv')) == 60_000_000"
    files = {"hw.py": RIGHT, "test_hw.py": tests, "data.csv": "x" * 30_000_000}
    assert graded(RIGHT, assignment=imported(tmp_path, files, tests="test_hw.py")[0]).score == 1


def test_a_command_must_print_and_end_as_for_the_solution(tmp_path):
    tester = "import hw\nprint('ok' if hw.f(3) == 6 else 'wrong')\nraise SystemExit(hw.f(1) - 2)"
    files = {"hw.py": RIGHT, "tester.py": tester}
    assignment, _ = imported(tmp_path, files, commands=["python tester.py"])
    answers = RIGHT, "def f(n): return 2", "def f(n): return 6"
    reports = [graded(each, assignment=assignment) for each in answers]
    assert [report.score for report in reports] == [1, 0, 0]
    assert "wrong" in as_text(reports[1])
    assert "exit status" in as_text(reports[2])


@pytest.mark.parametrize(
    ("tester", "words"),
    [
        ("import hw, os\nprint(hw.f(1), os.urandom(9))", "two runs differ"),
        ("import hw, absent_package", "pip install absent_package"),
        ("raise SystemExit('no licence')", "no licence"),
    ],
)
def test_a_command_that_cannot_judge_is_refused(tmp_path, tester, words):
    with pytest.raises(InputError, match=words):
        imported(tmp_path, {"hw.py": RIGHT, "tester.py": tester}, commands=["python tester.py"])
