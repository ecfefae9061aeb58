"""What the test runner says of a failure, and where it goes beyond the original runners."""

import builtins
import itertools
import sys
from decimal import Decimal
from pathlib import Path
from textwrap import dedent, indent
from types import ModuleType

import pytest

from stringlab.running.inside.suites import Suites, list_tests
from stringlab.running.inside.testing.approx import Approx
from stringlab.running.protocol import FILENAME, MODULE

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


@pytest.fixture(autouse=True)
def learner(tmp_path, monkeypatch):
    """Load a learner's file, and afterwards take away the stand-ins and the test files."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(builtins, "_", None, raising=False)
    monkeypatch.setitem(sys.modules, "pytest", pytest)
    module = ModuleType(MODULE)
    exec(compile(LEARNER, FILENAME, "exec"), vars(module))
    Path("leap.py").write_text(LEARNER, "utf-8")
    for name in MODULE, "leap":
        monkeypatch.setitem(sys.modules, name, module)
    before = set(sys.modules)
    yield module
    for name in sys.modules.keys() - before:
        if name.startswith(("gradescope_", "timeout_", "leap_test", "checks", "conftest")):
            del sys.modules[name]


def run(source, *names, file="leap_test.py"):
    suites = Suites({file: dedent(source)}, sys.modules["leap"])
    return [suites.run({"kind": "test", "file": file, "name": name}) for name in names]


def run_body(body):
    start = "import unittest, pytest, math\nfrom leap import *\nclass T(unittest.TestCase):\n"
    return run(f"{start} def test(self):\n{indent(body, '  ')}", "T.test")[0]


def run_doctest(text):
    return Suites({}, sys.modules["leap"]).run({"kind": "doctest", "name": "f", "text": text})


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
        ("assert pytest.approx(2) == same(1)", "about 2", "1"),
    ],
)
def test_a_failure_has_the_assertion_and_both_sides(assertion, expected, got):
    assert run_body(assertion)[:3] == (assertion, expected, got)


def test_the_message_has_the_tests_own_and_the_first_failing_subtest():
    failure = run_body(
        "for n in range(5):\n with self.subTest('round', n=n):\n  self.assertLess(n, 2, 'small')"
    )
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
    assert run_body("crash()")[4:] == ("ZeroDivisionError", "division by zero", 4)
    assert run_body("insist()")[4:] == ("AssertionError", "mine", 6)


def test_huge_values_are_neither_diffed_nor_shown_whole():
    failure = run_body("self.assertEqual(same([*range(10**5), 1]), [*range(10**5), 2])")
    assert failure.message == "They first differ at index 100000: expected 2, got 1."
    failure = run_body("x = []\nfor _ in range(99): x = [x, x]\nassert x == 1, x")
    assert max(len(failure.got), len(failure.message)) < 1500


@pytest.mark.parametrize(
    "start", ["crash()", "def setUpModule(): crash()", "def setUpClass(): crash()"]
)
def test_an_error_in_setting_up_comes_once_and_fails_each_test(start, capsys):
    source = f"""
        import unittest, leap
        def crash(): print("tried"); leap.crash()
        setUpClass = lambda: None
        {start}
        class T(unittest.TestCase):
            setUpClass = staticmethod(setUpClass)
            def test_a(self): pass
            def test_b(self): pass
        """
    failures = run(source, "T.test_a", "T.test_b")
    assert [(each.error, each.line) for each in failures] == [("ZeroDivisionError", 4)] * 2
    assert capsys.readouterr().out == "tried\n"


def test_an_error_in_tearing_down_fails_the_last_test():
    source = """
        import unittest, leap
        class T(unittest.TestCase):
            tearDownClass = staticmethod(leap.crash)
            def test_a(self): pass
            def test_b(self): pass
        """
    first, last = run(source, "T.test_a", "T.test_b")
    assert first is None
    assert last.error == "ZeroDivisionError"


@pytest.mark.parametrize(
    "use",
    [
        "def test_b(self): self.assertRaises(Exception, lambda: gone())",
        "def test_b(self): self.assertFalse(gone and False)",
        "def test_b(self): self.assertRaises(Exception, helper)",
        "def test_b(self): self.assertRaises(Exception, eval, 'gone', globals())",
        "def test_b(self): self.assertRaises(Exception, lambda: TABLE)",
        "def test_b(self): self.assertTrue(same or gone)",
        "@unittest.expectedFailure\n            def test_b(self): gone()",
        "def setUp(self): gone\n            def test_b(self): pass",
        "KNOWN = [gone]\n            def test_b(self): pass",
    ],
)
def test_a_missing_name_fails_the_tests_that_need_it(use):
    source = f"""
        import unittest
        try:
            from leap import same, absent as gone
        except ImportError as error:
            raise ImportError("Define it.") from None
        TABLE = [gone]
        def helper(): return gone
        class A(unittest.TestCase):
            def test_a(self): pass
            def test_c(self):
                gone = 1
                self.assertEqual(same(gone), 1)
        class B(unittest.TestCase):
            {use}
        """
    first, spared, failure = run(source, "A.test_a", "A.test_c", "B.test_b")
    assert spared is None
    assert failure.error_text == "cannot import name 'absent' from 'leap'"
    # A use inside a string cannot be foreseen, so the first test answers for it too.
    assert (first is None) == ("eval" not in use)


def test_the_first_test_that_runs_answers_for_a_name_that_none_needs():
    source = """
        import pytest
        from leap import same, filter
        @pytest.mark.skip
        def test_a(): filter()
        def test_b(): assert same(1)
        def test_c(): assert same(1)
        """
    skipped, first, other = run(source, "test_a", "test_b", "test_c")
    assert (skipped, first.error, other) == (None, "ImportError", None)


def test_a_table_left_half_filled_by_a_missing_name_fails_everything():
    source = "from leap import gone\nALL = []\nALL.append(gone)\ndef test_a(): assert all(ALL)"
    assert run(source, "test_a")[0].error == "ImportError"


def test_an_optional_name_may_be_missing():
    source = "try: from leap import gone\nexcept ImportError: gone = 1\ndef test_a(): assert gone"
    assert run(source, "test_a") == [None]


def test_a_test_that_is_not_there_or_cannot_run_does_not_pass():
    source = "def test_a(): yield\ndef test_b(unknown): pass\nasync def test_c(): assert 0"
    assert all(run(source, "test_a", "test_b", "test_c", "test_d"))


GRADESCOPE = '''
import unittest, pytest, timeout_decorator
from gradescope_utils.autograder_utils.decorators import *
from gradescope_utils.autograder_utils.files import check_submitted_files
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
SCORES = [1, None, 2]
class T(unittest.TestCase):
    @weight(1.5)
    @number(1.1)
    @tags("a")
    @visibility("hidden")
    @timeout_decorator.timeout(5)
    def test_files(self):
        """Files are there

        And more."""
        self.assertEqual(check_submitted_files(["leap.py", "no.py"]), ["no.py"])
    @partial_credit(2)
    def test_credit(self, set_score=None):
        if score := SCORES.pop(0):
            set_score(score)
    @hide_errors("Try again")
    @pytest.mark.task(taskno=3)
    def test_secret(self):
        self.assertEqual(1, 42)
    @unittest.skip("")
    @leaderboard("speed")
    def test_board(self, set_leaderboard_value=None): pass
'''


def test_gradescopes_decorators_are_listed():
    assert list_tests("leap_test.py", GRADESCOPE) == [
        ("T.test_board", "", None, None, True, None),
        ("T.test_credit", "", 2, None, False, None),
        ("T.test_files", "Files are there", 1.5, "hidden", False, None),
        ("T.test_secret", "", None, None, False, 3),
    ]


def test_gradescopes_decorators_are_obeyed():
    secret, part, *rest = run(GRADESCOPE, "T.test_secret", *["T.test_credit"] * 3, "T.test_files")
    assert secret[:4] == ("", None, None, "Try again")
    assert part[1:3] == ("a score of 2", "a score of 1")
    assert rest == [None] * 3


def test_a_file_whose_tests_cannot_be_listed_is_refused():
    with pytest.raises(ValueError, match="load_tests"):
        list_tests("leap_test.py", "def load_tests(loader, tests, pattern): return tests")


def test_a_file_in_a_folder_has_its_neighbours_and_its_own_source():
    Path("checks").mkdir()
    Path("checks/data.py").write_text("N = 1", "utf-8")
    Path("checks/conftest.py").write_text("import pytest\n@pytest.fixture\ndef n(): return 1")
    source = """
        import inspect, pathlib
        from .data import N
        def test_a(n):
            assert n == N
            assert (pathlib.Path(__file__).parent / "data.py").exists()
            assert inspect.getsource(test_a).startswith("def test_a")
        """
    assert run(source, "test_a", file="checks/test_it.py") == [None]


def test_replaced_streams_last_for_later_tests_only():
    source = """
        import io, sys
        def test_a(): sys.stdin, sys.stdout = io.StringIO("x"), io.StringIO()
        def test_b(): assert input("? ") + sys.stdout.getvalue() == "x? "
        """
    before = sys.stdin, sys.stdout, builtins.input
    assert run(source, "test_a", "test_b") == [None, None]
    assert (sys.stdin, sys.stdout, builtins.input) == before


def test_a_doctest_reports_its_first_failing_example(learner):
    failure = run_doctest(">>> x = same(1)\n>>> print(x)\n2\n>>> x\n3")
    assert failure[:3] == ("print(x)", "2", "1")
    assert not hasattr(learner, "x")
    assert run_doctest(">>> crash()\n1")[4:] == ("ZeroDivisionError", "division by zero", 4)


@pytest.mark.parametrize("name", ["leap.LateError", "LateError"])
def test_a_doctest_knows_the_learners_exception_by_its_real_name(name):
    text = f">>> raise LateError('x')\nTraceback (most recent call last):\n{name}: "
    assert run_doctest(text + "x") is None
    assert run_doctest(text + "y").expected == f"raises {name}: y"


def test_a_doctest_can_be_traced():
    called = []
    before = sys.gettrace()
    sys.settrace(lambda frame, event, arg: called.append(frame.f_code.co_name))
    try:
        run_doctest(">>> same(1)\n1\n>>> same(2)\n2")
    finally:
        sys.settrace(before)
    assert called.count("same") == 2


def test_approx_agrees_with_pytests():
    numbers = [0, 1, 1 + 9e-7, 1 + 2e-6, 1.05, 1e-13, 1j, float("inf"), float("nan")]
    values = [*numbers, None, "a", [1, 0], (1 + 9e-7, 0), [1], {"a": 1}, {"a": 1.05}, {"b": 1}]
    tolerances = [{}, {"rel": 0.1}, {"abs": 1e-9}, {"rel": 0, "abs": 0.1}, {"nan_ok": True}]
    for got, expected, options in itertools.product(values, values, tolerances):
        if not (options and expected in (None, "a")):  # pytest refuses a tolerance for these.
            theirs = got == pytest.approx(expected, **options)
            assert (got == Approx(expected, **options)) == theirs, (got, expected, options)
    assert Decimal("1.0000001") == Approx(Decimal(1)) != Decimal("1.1")
