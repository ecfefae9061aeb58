"""What the test runner says of a failure, and where it goes beyond the original runners."""

from textwrap import dedent, indent

import pytest

from stringlab.core.cases import Doctest, NamedTest
from stringlab.core.observing import TestFailure as Failure
from stringlab.grading.grader import bare_program
from stringlab.grading.submission import parse_submission
from stringlab.running.backend import Needs
from stringlab.running.libraries import installed
from stringlab.running.outcome import CallError
from stringlab.running.process import child_processes
from stringlab.running.protocol import Suite
from stringlab.running.runner import Runner, SuiteCase
from tests.helpers import QUICK

pytestmark = pytest.mark.varies
LEARNER = """\
def same(x):
    return x
def crash():
    return 1 / 0
def insist():
    assert False, "mine"
class Clock:
    def __repr__(self):
        return "Clock(8)"
class LateError(Exception):
    pass
"""


BACKEND = child_processes()
under_both = pytest.mark.parametrize("runner", ["unittest", "pytest"])


def failures_of(cases, files, runner, learner=LEARNER):
    """Run some tests of leap.py. Each gives None, a Failure, or a CallError if it did not end."""
    needs = Needs(("pytest",), has_tests=True)
    test_files = [*dict.fromkeys(case.file for case in cases if case.file)]
    program = bare_program(parse_submission("leap.py", learner.encode()), "leap.py")._replace(
        course_files={name: dedent(text).encode() for name, text in files.items()},
        needs=needs,
        suite=Suite(runner, test_files, ["leap.py"], [], installed(needs.libraries).importable),
        tests=[SuiteCase(case) for case in cases],
    )
    with Runner(BACKEND, QUICK, needs) as engine:
        engine.use(program)
        outcomes = [engine.suite_run().outcomes[case.key] for case in cases]
    return [
        each if isinstance(each, CallError) else Failure(*each[0]["test"]) if each[0] else None
        for each in outcomes
    ]


def run(source, *names, runner="pytest", learner=LEARNER):
    cases = [NamedTest("leap_test.py", name) for name in names]
    return failures_of(cases, {"leap_test.py": source}, runner, learner)


def run_body(body, runner="unittest"):
    start = "import unittest, pytest, math\nfrom leap import *\nclass T(unittest.TestCase):\n"
    return run(f"{start} def test(self):\n{indent(body, '  ')}", "T.test", runner=runner)[0]


def run_doctest(text):
    return failures_of([Doctest(text, "f")], {}, "unittest")[0]


@pytest.mark.parametrize(
    ("assertion", "expected", "got"),
    [
        ("self.assertEqual(same(5), 6)", "6", "5"),
        ("self.assertEqual([6], same([5]))", "[6]", "[5]"),
        ("self.assertEqual(same('a'), same('b'))", "'b'", "'a'"),
        ("self.assertEqual(same({2, 1}), {3})", "{3}", "{1, 2}"),
        ("self.assertEqual([Clock()], same(None))", "None", "[Clock(8)]"),
        ("self.assertTrue(same(0))", "a true value", "0"),
        ("self.assertIs(same(1), True)", "True", "1"),
        ("self.assertIsNone(same(1))", "None", "1"),
        ("self.assertIn('a', same('b'))", "something that contains 'a'", "'b'"),
        ("self.assertIn(same(1), (2,))", "something in (2,)", "1"),
        ("self.assertLess(3, same(2))", "more than 3", "2"),
        ("self.assertAlmostEqual(same(1.5), 1.6)", "about 1.6", "1.5"),
        ("self.assertCountEqual(same([1]), [2])", "[2], in any order", "[1]"),
        ("self.assertIsInstance(same(1), Clock)", "an instance of Clock", "1"),
        ("self.assertRegex(same('a'), 'b')", "text that matches 'b'", "'a'"),
        ("self.assertRaises(KeyError, same, 1)", "raises KeyError", "no exception"),
        ("self.assertRaises(KeyError, crash)", "raises KeyError", "raises ZeroDivisionError"),
        ("with self.assertRaises(KeyError):\n    same(1)", "raises KeyError", "no exception"),
        ("with pytest.raises(KeyError):\n    same(1)", "raises KeyError", "no exception"),
        (
            "self.assertRaisesRegex(Exception, 'x', crash)",
            "raises Exception, with a message that matches 'x'",
            "raises ZeroDivisionError('division by zero')",
        ),
        ("assert same(5) == 6", "6", "5"),
        ("assert 6 == same(5)", "6", "5"),
        ("assert same(1) and same(2) >= 3", "at least 3", "2"),
        ("assert not same([1])", "a false value", "[1]"),
        ("assert same([]) is same([])", "[]", "[] (another object)"),
        ("assert math.isclose(same(1.0), 2)", "about 2", "1.0"),
        ("assert pytest.approx(2) == same(1)", "2 ± 2.0e-06", "1"),
    ],
)
@under_both
def test_a_failure_has_the_assertion_and_both_sides(assertion, expected, got, runner):
    assert run_body(assertion, runner)[:3] == (assertion, expected, got)


@under_both
def test_the_message_has_the_tests_own_and_the_first_failing_subtest(runner):
    body = "for n in range(5):\n with self.subTest('round', n=n):\n  self.assertLess(n, 2, 'small')"
    failure = run_body(body, runner)
    assert failure.message == "small\nIn the subtest round, n=2"


def test_an_own_assert_method_is_shown_by_its_call():
    source = """
        import unittest
        class T(unittest.TestCase):
            def check(self, expected, actual):
                self.assertEqual(expected, actual)
            def test(self):
                self.check(1,
                           2)
        """
    assert run(source, "T.test")[0][:3] == ("self.check(1,\n           2)", "1", "2")


def test_an_error_has_the_learners_line():
    assert run_body("crash()")[4:7] == ("ZeroDivisionError", "division by zero", 4)
    assert run_body("insist()")[4:7] == ("AssertionError", "mine", 6)


def test_huge_values_are_neither_diffed_nor_shown_whole():
    failure = run_body("self.assertEqual(same([*range(10**5), 1]), [*range(10**5), 2])")
    assert failure.message == "They first differ at index 100000: expected 2, got 1."
    failure = run_body("x = []\nfor _ in range(99): x = [x, x]\nassert x == 1, x")
    assert max(len(failure.got), len(failure.message)) < 1500


@pytest.mark.parametrize(
    "start", ["crash()", "def setUpModule(): crash()", "def setUpClass(): crash()"]
)
@under_both
def test_an_error_in_setting_up_fails_each_test(start, runner):
    source = f"""
        import unittest, leap
        crash = leap.crash
        setUpClass = lambda: None
        {start}
        class T(unittest.TestCase):
            setUpClass = staticmethod(setUpClass)
            def test_a(self): pass
            def test_b(self): pass
        """
    failures = run(source, "T.test_a", "T.test_b", runner=runner)
    assert [(each.error, each.line) for each in failures] == [("ZeroDivisionError", 4)] * 2


@under_both
def test_an_error_in_tearing_down_fails_the_last_test(runner):
    source = """
        import unittest, leap
        class T(unittest.TestCase):
            tearDownClass = staticmethod(leap.crash)
            def test_a(self): pass
            def test_b(self): pass
        """
    first, last = run(source, "T.test_a", "T.test_b", runner=runner)
    assert first is None
    assert last.error == "ZeroDivisionError"


@pytest.mark.parametrize(
    "use",
    [
        "def test_b(self): self.assertRaises(Exception, lambda: gone())",
        "def test_b(self): self.assertFalse(gone and False)",
        "def test_b(self): self.assertRaises(Exception, helper)",
        "def test_b(self): self.assertTrue(same or gone)",
        "@unittest.expectedFailure\n            def test_b(self): gone()",
        "def setUp(self): gone\n            def test_b(self): pass",
    ],
)
@under_both
def test_a_missing_name_fails_the_tests_that_need_it(use, runner):
    source = f"""
        import unittest
        try:
            from leap import same, absent as gone
        except ImportError as error:
            raise ImportError("Define it.") from None
        def helper(): return gone
        class A(unittest.TestCase):
            def test_a(self): pass
            def test_c(self):
                gone = 1
                self.assertEqual(same(gone), 1)
        class B(unittest.TestCase):
            {use}
        """
    first, spared, failure = run(source, "A.test_a", "A.test_c", "B.test_b", runner=runner)
    assert (first, spared) == (None, None)
    assert failure.error_text == "cannot import name 'absent' from 'leap'"


def test_the_first_test_that_runs_answers_for_a_name_that_none_needs():
    source = """
        import pytest
        from leap import same, filter
        @pytest.mark.skip
        def test_a(): filter()
        def test_b(): assert same(1)
        def test_c(): assert same(1)
        """
    first, other = run(source, "test_b", "test_c")
    assert (first.error, other) == ("ImportError", None)


def test_a_table_left_half_filled_by_a_missing_name_fails_everything():
    source = "from leap import gone\nALL = []\nALL.append(gone)\ndef test_a(): assert all(ALL)"
    assert run(source, "test_a")[0].error == "ImportError"


def test_an_optional_name_may_be_missing():
    source = "try: from leap import gone\nexcept ImportError: gone = 1\ndef test_a(): assert gone"
    assert run(source, "test_a") == [None]


def test_a_test_that_is_not_there_or_cannot_run_does_not_pass():
    source = "def test_a(): yield\ndef test_b(unknown): pass\nasync def test_c(): assert 0"
    assert all(run(source, "test_a", "test_b", "test_c", "test_d"))


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        ("while True: pass", "stuck"),
        ("while True:\n        try: same(1)\n        except BaseException: pass", "stuck"),
        ("import os; os._exit(0)", "died"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("raise SystemExit(0)", "SystemExit"),
        ("import unittest; raise unittest.SkipTest", "Skipped"),
        ("import pytest; pytest.skip()", "Skipped"),
    ],
)
@under_both
def test_a_hang_a_crash_or_a_skip_costs_its_own_test(fault, kind, runner):
    source = """
        import unittest, leap
        SEEN = []
        class T(unittest.TestCase):
            def test_a(self): SEEN.append(1)
            def test_b(self): leap.fault()
            def test_c(self): self.assertEqual(SEEN, [1])
        """
    learner = f"{LEARNER}def fault():\n    {fault}\n"
    names = "T.test_a", "T.test_b", "T.test_c"
    before, failure, after = run(source, *names, runner=runner, learner=learner)
    assert (before, after) == (None, None)
    assert (failure.kind if isinstance(failure, CallError) else failure.error) == kind


def test_a_file_in_a_folder_has_its_neighbours_and_its_own_source():
    files = {
        "checks/__init__.py": "",
        "checks/data.py": "N = 1",
        "checks/conftest.py": "import pytest\n@pytest.fixture\ndef n(): return 1",
        "checks/test_it.py": """
            import inspect, pathlib
            from .data import N
            def test_a(n):
                assert n == N
                assert (pathlib.Path(__file__).parent / "data.py").exists()
                assert inspect.getsource(test_a).startswith("def test_a")
            """,
    }
    case = NamedTest("checks/test_it.py", "test_a")
    assert failures_of([case], files, "pytest") == [None]


@under_both
def test_one_run_leaves_nothing_for_the_next(runner):
    source = """
        import json, os, pytest, tempfile, unittest
        class T(unittest.TestCase):
            def test(self):
                paths = ["left", os.path.join(tempfile.gettempdir(), "left_too")]
                assert not any(map(os.path.exists, paths)) and "LEFT" not in os.environ
                assert not hasattr(json, "left") and not hasattr(pytest, "left")
                json.left = pytest.left = os.environ["LEFT"] = "1"
                for path in paths:
                    open(path, "w").close()
        """
    assert run(source, "T.test", runner=runner) == run(source, "T.test", runner=runner) == [None]


def test_a_doctest_reports_its_first_failing_example():
    failure = run_doctest(">>> x = same(1)\n>>> print(x)\n2\n>>> x\n3")
    assert failure[:3] == ("print(x)", "2", "1")
    assert run_doctest(">>> crash()\n1")[4:7] == ("ZeroDivisionError", "division by zero", 4)


@pytest.mark.parametrize("name", ["leap.LateError", "LateError"])
def test_a_doctest_knows_the_learners_exception_by_its_real_name(name):
    text = f">>> raise LateError('x')\nTraceback (most recent call last):\n{name}: "
    assert run_doctest(text + "x") is None
    assert run_doctest(text + "y").expected == f"raises {name}: y"
