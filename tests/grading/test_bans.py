"""A ban holds however the code is spelt, and costs nothing to code that keeps it."""

import ast
import sys

import pytest

from stringlab.assignment import Problem, Rules
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.grading.course_rules import broken_rules
from stringlab.grading.report import Cause
from stringlab.grading.style import style_findings
from stringlab.source.outline import Outline
from tests.grading.helpers import mentions
from tests.grading.test_rules_and_style import TIDY, analysed, in_function
from tests.helpers import graded

RULES = Rules(allow_recursion=False, allow_lists=False, banned=["itertools", "sorted", "numpy"])


def charged(source, rules=RULES):
    outline = Outline(source, ast.parse(source))
    findings = broken_rules(outline, {"f": outline.reached_from(["f"])}, rules)
    return {finding.rule for finding in findings if finding.costs}


def with_class(*lines):
    return "def f(n): return A().m(n)\nclass A(Base):\n" + "".join(f" {x}\n" for x in lines)


@pytest.mark.parametrize(
    "source",
    [
        "f = lambda n: n and f(n - 1)",
        "f: object = lambda n: n and f(n - 1)",
        "f = lambda n: g(n)\ng = lambda n: f(n)",
        "f, g = (lambda n: g(n)), (lambda n: f(n))",
        "f = lambda n: g(n)\ndef g(n): return f(n)",
        "f = lambda n: h(n)\nh = f",
        "f = lru_cache(None)(lambda n: f(n - 1))",
        "def f(n): return f(n - 1)\nf = memoized(f)",
        "def f(n): return f.__call__(n - 1)",
        "def f(n):\n go = lambda k: go(k - 1)\n return go(n)",
        "def f(n):\n go = cache(lambda k: go(k - 1))\n return go(n)",
        "def f(n): return (go := lambda k: go(k - 1))(n)",
        "def f(n):\n def a(): return c()\n def b(): return a()\n c = b\n return a()",
        "def f(n): return max(n, key=lambda k: f(k))",
        with_class("def m(self, n): return self.m(n - 1)"),
        with_class("def m(me, n): return me.k(n)", "def k(me, n): return me.m(n)"),
        with_class("@classmethod", "def m(cls, n): return cls.m(n)"),
        with_class("@staticmethod", "def m(n): return A.m(n)"),
        with_class("def m(self, n): return type(self).m(self, n)"),
        with_class("def m(self, n):", " again = self.m", " return again(n)"),
        with_class("def m(self, n): return f(n)"),
        with_class("m = lambda self, n: self.m(n)"),
        with_class("def __init__(self, n=0): self.rest = A(n - 1)"),
        "class Base:\n def k(self): return f(1)\n" + with_class("def m(self, n): self.k()"),
    ],
)
def test_recursion_costs_the_points(source):
    assert charged(source) == {"recursion"}


@pytest.mark.parametrize(
    "source",
    [
        "f = lambda f: f(1)",
        "f = lambda n: n\nold = f\nf = lambda n: old(n)",
        "f = lambda n: n\nf = lambda n, old=f: old(n)",
        "def f(n):\n g = lambda: 1\n old = g\n g = lambda: old()\n return g()",
        "def f(n):\n best = max(n, key=lambda k: best)",
        "a = b\nb = a\ndef f(n): return a(n)",
        with_class("def append(self, n): self.items.append(n)"),
        with_class("def m(self, n): return super().m(n)"),
        with_class("def m(self, n): return self.delegate.m(n)"),
        with_class("def m(self, other): return other.m(1)"),
        with_class("def m(self, n): return m(n)") + "def m(n): return n",
        with_class("def m(self, n): return A()"),
        with_class("def m(self, n):", " self.m = n", " return self.m"),
        with_class("@staticmethod", "def m(text): return text.m()"),
        with_class("@property", "def m(self): return 1", "@m.setter", "def m(self, n): self.m"),
        "class Base:\n def m(self): pass\n" + with_class("def m(self, n): Base.m(self)"),
        with_class("def split(self): return 1", "def m(self, n): return self.split()"),
        "from os.path import split as cut\ndef f(s): return cut(s)",
        "from os import path\ndef f(s): return path.split(s)",
        "cut = str.split\ndef f(s): return len(cut(s))",
        "cut = str.split\ndef f(s, cut): return cut(s)",
        "import itertools, math\ndef f(n): return math.sqrt(n)",
        "from itertools import *\nfrom math import *\ndef f(n): return sqrt(n)",
        "from numpy import *\nfrom math import *\ndef f(n): return sqrt(len(n))",
        "from itertools import *\ndef count(n): return n\ndef f(n): return count(n)",
        "from itertools import *\nfrom operator import *\ndef f(count): return count",
    ],
)
def test_code_that_keeps_the_rules_is_not_charged(source):
    assert charged(source) == set()


@pytest.mark.parametrize(
    "source",
    [
        "order = sorted\nagain = order\ndef f(s): return again(s)",
        "from builtins import sorted as order\ndef f(s): return order(s)",
        "import math, itertools as it\ndef f(s): return it.chain(s)",
        "from itertools import chain as f, count",
        "from math import *\nfrom itertools import *\nfrom re import *\ndef f(s): return chain(s)",
        "from numpy import *\nfrom math import *\ndef f(s): return cumsum(s)",
        "def count(n): return n\ndef f(n): return count(n)\nfrom itertools import *",
        "def f(s): return getattr(__builtins__, 'sorted')(s)",
        "def f(s): return __import__('itertools').chain(s)",
    ],
)
def test_a_banned_name_costs_the_points_under_any_name(source):
    assert charged(source) == {"banned-token"}


@pytest.mark.parametrize(
    "source",
    [
        "cut = str.split\ndef f(s): return cut(s)",
        "def f(s):\n cut = s.split\n return cut()[0]",
        "from re import split as cut\ndef f(s): return cut(' ', s)",
        "from re import *\nfrom math import *\ndef f(s): return findall(' ', s)",
        "def f(s): return getattr(s, 'split')()",
    ],
)
def test_split_is_found_under_another_name(source):
    assert charged(source) == {"list"}


def test_a_module_with_side_effects_is_not_imported_to_list_its_names():
    source = "from this import *\nfrom math import *\ndef f(n): return d"
    assert charged(source, Rules(banned=["this"])) == {"banned-token"}
    assert "this" not in sys.modules


def test_a_very_long_chain_of_aliases_or_calls_is_no_fault():
    chain = "".join(f"a{n + 1} = a{n}\n" for n in range(1500))
    assert charged(chain + "def f(s): return a1500(s)" + ".strip()" * 300) == set()


def is_tidy(s):
    """Is s free of outer spaces?"""
    return s == s.strip()


def is_loud(s):
    """Is s in upper case?"""
    return s.isupper()


def gcd(a, b):
    """Return the greatest common divisor."""
    return max(n for n in range(1, a + 1) if a % n == b % n == 0)


def homework(*functions, cases=(("a",), (" B",), ("B",)), **settings):
    problems = [Problem(each, 5, examples=cases[:1], cases=cases) for each in functions]
    return LoadedAssignment("Names", "hw.py", problems, **settings)


def test_a_right_recursive_lambda_gets_no_points():
    assignment = homework(gcd, cases=[(4, 6), (9, 3)], rules=Rules(allow_recursion=False))
    report = graded("gcd = lambda a, b: gcd(b, a % b) if b else a", assignment=assignment)
    assert (report.problems["gcd"].status, report.score) == ("passed", 0)
    assert report.rules[0].rule == "recursion"
    assert mentions(report.rules[0].message, "gcd")


def test_a_misnamed_function_gets_a_note():
    source = "def is_tidy_string(s): return s == s.strip()\ndef isloud(s): return s.isupper()"
    tidy, loud = graded(source, assignment=homework(is_tidy, is_loud)).notes
    assert tidy.cause is loud.cause is Cause.MISNAMED
    assert mentions(tidy, "is_tidy_string", "is_tidy")
    assert mentions(loud, "isloud", "is_loud")


@pytest.mark.parametrize(
    "source",
    [
        "def is_tidy_helper(s): return s",
        "def is_tidy_between(s, start, end): return s",
        "def is_tidy_word(s): return s\ndef is_loud(s): return is_tidy_word(s)",
        "def is_tidy_word(s): return s\ndef is_tidy(s): pass",
        "def is_tidy_number(n): return n\ndef test_is_tidy_number(): is_tidy_number(1)",
    ],
)
def test_a_helper_or_another_problem_is_not_misnamed(source):
    assert graded(source, assignment=homework(is_tidy, is_loud)).notes == ()


def test_a_star_import_that_replaces_a_def_gets_a_note():
    assignment = homework(gcd, cases=[(4, 6), (9, 3)])
    definition = "def gcd(a, b): return a\n"
    [note] = graded(definition, "from math import *\n", assignment=assignment).notes
    assert note.cause is Cause.REPLACED_BY_IMPORT
    assert mentions(note, "math", 2, "gcd", 1)
    harmless = "from math import *\n" + definition + "from string import *\n"
    assert graded(harmless, assignment=assignment).notes == ()


@pytest.mark.parametrize(
    ("code", "is_magic"),
    [
        ("return n ** 0.5", False),
        ("return n ** -0.5", False),
        ("n **= 0.5", False),
        ("return math.pow(n, .5)", False),
        ("return 0.5 ** n", True),
        ("return n * 0.5", True),
        ("return n ** 0.7", True),
    ],
)
def test_a_square_root_is_no_magic_number(code, is_magic):
    findings = analysed(style_findings, TIDY + in_function(code))
    assert ("magic-number" in [finding.rule for finding in findings]) == is_magic
