"""Small courses in each form that tests take, with right and wrong answers as edits."""

import os
from pathlib import Path
from typing import NamedTuple

from stringlab.assignment.loading import read_source
from stringlab.authoring.importing import Order, import_assignment


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def imported(folder, files, *solutions, tests="", starter="", given=(), **options):
    """Import a course from within its folder. Returns the assignment, and what was said."""
    write(folder / "course", files)
    paths = [Path(name) if name else None for name in (tests, starter)]
    order = Order([*map(Path, solutions or ["hw.py"])], *paths, [*map(Path, given)], **options)
    before = Path.cwd()
    os.chdir(folder / "course")
    try:
        said = import_assignment(folder / "out", order)
    finally:
        os.chdir(before)
    return read_source(folder / "out/assignment.py").load(), " ".join(said.summary + said.warnings)


class Course(NamedTuple):
    files: dict
    solution: str
    file: str
    """The learner's."""
    runner: list
    """Python's arguments for the original runner."""
    points: float
    edits: list
    """Each is (old, new, the points that the edited solution earns)."""
    tests: str = ""
    starter: str = ""
    given: tuple = ()


EXERCISE = Course(
    {
        ".meta/example.py": '''
import math

SMALL, LARGE = "small secret", "large secret"
UNUSED = 3

class TooFew(Exception):
    def __init__(self, message):
        self.message = message

def _square(n):
    return n * n

def area(side: float, scale=1):
    """Return a square's area."""
    if side < 0:
        raise TooFew("negative")
    return _square(side) * scale

def is_even(n):
    return n % 2 == 0

def size(n):
    return SMALL if n < math.pi else LARGE

class Pile:
    def __init__(self):
        self._items = []
    def push(self, item):
        self._items.append(item)
    @property
    def top(self):
        return self._items[-1]
''',
        "shapes.py": "def area(side, scale=1):\n    pass\n",
        "shapes_data.py": "def words():\n    return open('words.txt').read().split()\n",
        "words.txt": "a b\n",
        "pile_test.py": """
import unittest
from shapes import Pile
from shapes_data import words

class PileTest(unittest.TestCase):
    def setUp(self):
        self.pile = Pile()
    def test_top(self):
        for word in words():
            self.pile.push(word)
        self.assertEqual(self.pile.top, "b")
""",
        "shapes_test.py": """
import unittest
import pytest
from shapes import LARGE, SMALL, UNUSED, TooFew, area, is_even, size

class ShapesTest(unittest.TestCase):
    @pytest.mark.task(taskno=1)
    def test_two(self):
        self.assertEqual(area(2), 4)
    def test_scaled(self):
        self.assertEqual(18, area(3, scale=2))
    def test_negative(self):
        with self.assertRaises(TooFew) as caught:
            area(-1)
        self.assertEqual(caught.exception.message, "negative")
    def test_four(self):
        self.assertIs(is_even(4), True)
    def test_five(self):
        self.assertFalse(is_even(5))
    def test_sizes(self):
        self.assertEqual([size(1), size(9)], [SMALL, LARGE])
    @unittest.skip("extra credit")
    def test_extra(self):
        self.fail()
""",
    },
    ".meta/example.py",
    "shapes.py",
    ["-m", "pytest", "-q", "-p", "no:cacheprovider", "-p", "no:xdist"],
    7,
    [
        ("* scale", "* scale * 1.0", 7),
        ("n % 2 == 0", "True if n % 2 == 0 else None", 7),
        ("n % 2 == 0", "1 - n % 2", 6),
        ("def size", "def other", 6),
        ("UNUSED = 3", "", 6),
        ("* scale", "", 6),
        ("[-1]", "[0]", 6),
    ],
    tests=".",
    given=("shapes_data.py", "words.txt"),
)

_DOCTESTS = '''
from operator import add

SOURCE = __file__

def square(x):
    """
    >>> square(3)
    9
    """
    return x * x

def total(n, term):
    """Add up the terms from 1 to n.

    >>> total(3, square)
    14
    >>> from construct import uses
    >>> uses(SOURCE, "While")
    False
    """
    %s

def total_is_short():
    """
    >>> import inspect
    >>> inspect.getsource(total).count("return")
    1
    """

class Counter:
    """
    >>> c = Counter()
    >>> c.tick()
    tick 1
    >>> c.tick()
    tick 2
    """
    count = 0

    def tick(self):
        %s

    def reset(self):
        """
        >>> Counter().reset()
        Traceback (most recent call last):
        ValueError: no
        """
        raise ValueError("no")
'''
DOCTESTS = Course(
    {
        "hw01_sol.py": _DOCTESTS
        % (
            "return 0 if n == 0 else add(term(n), total(n - 1, term))",
            "self.count += 1; print('tick', self.count)",
        ),
        "hw01.py": _DOCTESTS % ('"*** YOUR CODE HERE ***"', '"*** YOUR CODE HERE ***"'),
        "construct.py": """
import ast
def uses(file, kind):
    return any(type(node).__name__ == kind for node in ast.walk(ast.parse(open(file).read())))
""",
    },
    "hw01_sol.py",
    "hw01.py",
    ["-m", "doctest", "hw01.py"],
    4,
    [
        ("return 0 if n == 0", "return 0 if n < 1", 4),
        ("return 0 if", "return 0.0 if", 3),
        ("return 0 if", "while False: pass\n    return 0 if", 3),
        ("return 0 if", "if n < 0: return\n    return 0 if", 3),
        ('ValueError("no")', 'KeyError("no")', 3),
        ("+= 1", "= 1", 3),
    ],
    starter="hw01.py",
    given=("construct.py",),
)

ASSERTS = Course(
    {
        "cs112_linter.py": "def lint():\n    print('linted')\n",
        "hw1.py": """
import cs112_linter
import copy, math

def almostEqual(d1, d2, epsilon=10**-7):
    return abs(d2 - d1) < epsilon

def hasFactor(n):
    return any(n % secret == 0 for secret in range(2, n))

def isPrime(n):
    return n > 1 and not hasFactor(n)

def distance(x, y):
    return math.sqrt(x * x + y * y)

def evens(L):
    return [secret for secret in L if secret % 2 == 0]

def testIsPrime():
    print('Testing isPrime()...', end='')
    assert(isPrime(1) == False)
    assert(isPrime(7) == True)
    assert(isPrime(9) == False)
    print('Passed!')

def testDistance():
    assert(almostEqual(distance(1, 1), 2 ** 0.5))

def _verifyEvensIsNondestructive():
    a = [1, 2]
    b = copy.copy(a)
    evens(a)
    return a == b

def testEvens():
    assert(_verifyEvensIsNondestructive())
    assert(evens([1, 2]) == [2])

def testAll():
    testIsPrime()
    testDistance()
    testEvens()

def main():
    cs112_linter.lint()
    testAll()

if __name__ == '__main__':
    main()
""",
    },
    "hw1.py",
    "hw1.py",
    ["hw1.py"],
    3,
    [
        ("return n > 1 and not hasFactor(n)", "return int(n > 1 and not hasFactor(n))", 3),
        ("n > 1 and", "", 2),
        ("y * y)", "y * y) + 1e-6", 2),
        ("    return [secret", "    L.remove(1)\n    return [secret", 2),
    ],
)

PYTEST = Course(
    {
        "money.py": """
def split(total, people):
    if people < 1:
        raise ValueError("nobody")
    return total / people

def initials(names):
    return list({name[0] for name in names})

class Wallet:
    def __init__(self, cents=0):
        self.cents = cents
    def spend(self, cents):
        secret = cents
        self.cents -= secret
""",
        "tests/conftest.py": """
import pytest
import money

@pytest.fixture
def wallet():
    return money.Wallet(10)
""",
        "tests/amounts.txt": "3\n",
        "tests/test_money.py": """
from pathlib import Path
import pytest
import money as m

@pytest.mark.parametrize("total, people, share", [(1, 3, 0.3333333), (4, 2, 2)])
def test_split(total, people, share):
    assert m.split(total, people) == pytest.approx(share)

def test_nobody():
    with pytest.raises(ValueError, match="nobody"):
        m.split(1, 0)

def test_initials():
    assert sorted(m.initials(["ab", "cd", "ef", "ax"])) == ["a", "c", "e"]

def test_spending(wallet):
    wallet.spend(int((Path(__file__).parent / "amounts.txt").read_text()))
    assert wallet.cents == 7
""",
    },
    "money.py",
    "money.py",
    ["-m", "pytest", "-q", "-p", "no:cacheprovider", "-p", "no:xdist"],
    4,
    [("total / people", "total // people", 3), ("def split", "def share", 2), ("-=", "+=", 3)],
    tests="tests",
    given=("tests",),
)

GRADESCOPE = Course(
    {
        "calc.py": """
def double(n):
    return 2 * n

def halve(n):
    return n / 2
""",
        "tests/test_open.py": """
import unittest, calc

class Open(unittest.TestCase):
    def test_zero(self):
        self.assertEqual(calc.double(0), 0)
""",
        "tests/test_calc.py": '''
import unittest
from gradescope_utils.autograder_utils.decorators import hide_errors, visibility, weight
from calc import double, halve

def reference(secret):
    return secret + secret

class Doubling(unittest.TestCase):
    @weight(2.5)
    def test_small(self):
        """Doubles a small number"""
        self.assertEqual(double(2), 4)

    # The secret is that some are negative.
    @weight(4)
    @visibility("after_due_date")
    def test_many(self):
        for n in range(-5, 5):
            self.assertEqual(double(n), reference(n))

class Halving(unittest.TestCase):
    @weight(1)
    @hide_errors("No.")
    def test_odd(self):
        self.assertEqual(halve(3), 1.5, "secret")
''',
    },
    "calc.py",
    "calc.py",
    ["-m", "unittest", "tests/test_calc.py"],
    7.5,
    [
        ("2 * n", "2 * abs(n)", 3.5),
        ("n / 2", "n // 2", 6.5),
        ("2 * n", "n", 1),
        ("def halve", "def half", 6.5),
    ],
    tests="tests",
)

PAIRS = Course(
    {
        "greet.py": """
def main():
    name = input("Name? ")
    if not name:
        exit()
    print("Hello,", name)

main()
""",
        "io/1.in": "Ada",
        "io/1.out": "Hello, Ada\n",
        "io/2.in": "\n",
        "io/2.ans": "",
        "io/input3.txt": "Bo\r\n",
        "io/output3.txt": "Name? Hello, Bo\r\n",
        "io/more/input/4.txt": "Cy" * 50 + "\n",
        "io/more/output/4.txt": f"Name? {'Cy' * 50}\nHello, {'Cy' * 50}\n",
        "io/5.in": "alone\n",
    },
    "greet.py",
    "greet.py",
    [],
    4,
    [('"Name? "', "", 4), ("exit()", "pass", 3), ("Hello,", "Hi,", 1), ("exit()", "1 / 0", 3)],
    tests="io",
)

COURSES = {
    "unittest": EXERCISE,
    "doctests": DOCTESTS,
    "asserts": ASSERTS,
    "pytest": PYTEST,
    "gradescope": GRADESCOPE,
    "pairs": PAIRS,
}
