"""A trace shows what happened, for all that a first course teaches."""

import json

import pytest

from stringlab.assignment import Doctest, Input, Script
from stringlab.explaining.trace.step import unfolded
from stringlab.reports.explanation_json import step_data
from stringlab.running.process import child_processes
from stringlab.running.runner import Runner
from tests.explaining.tracing import SMALL, exercise, explained, text_of, traced
from tests.helpers import ROOT

pytestmark = pytest.mark.varies


@pytest.fixture(scope="module")
def trace():
    with Runner(child_processes(), SMALL._replace(call_steps=2_000_000)) as runner:
        yield lambda source, *args: traced(runner, source, *args)


def function(body):
    return "def f(*v):\n" + "".join(f"    {line}\n" for line in body.split("|"))


def test_the_steps_of_a_call(trace):
    source = """\
        def twice(n):
            print('in', n)
            return 2 * n
        def f(v):
            t = twice(v[0])
            return t
    """
    steps = trace(source, [4])
    assert [(s.kind, s.depth, s.line, s.changed, s.result, s.printed) for s in steps] == [
        ("call", 0, 4, {"v": "[4]"}, None, ""),
        ("line", 0, 5, {"t": "8"}, None, ""),
        ("call", 1, 1, {"n": "4"}, None, ""),
        ("line", 1, 2, {}, None, "in 4\n"),
        ("line", 1, 3, {}, None, ""),
        ("return", 1, 3, {}, "8", ""),
        ("line", 0, 6, {}, None, ""),
        ("return", 0, 6, {}, "8", ""),
    ]


def test_the_manuals_trace_and_its_list_of_fields(trace):
    source = """\
        def at(xs, i):
            return xs[i]


        def second(xs):
            try:
                return at(xs, 1)
            except IndexError:
                return 0
        f = second
    """
    steps = trace(source, [0])
    manual = (ROOT / "docs/trace.md").read_text("utf-8")
    assert f"```text\n{text_of(steps)}```" in manual
    assert [field for field in step_data(steps[0]) if f"`{field}`" not in manual] == []


@pytest.mark.parametrize(
    ("handling", "caught_inside"),
    [("finally:|    pass", []), ("except IndexError:|    raise", [5]),
     ("except KeyError: pass", []), ("except KeyError:|    pass|finally:|    pass", [])],
)  # fmt: skip
def test_an_error_that_leaves_a_helper_is_no_return(trace, handling, caught_inside):
    helper = function(f"pass|try:|    return v[0]|{handling}").replace("f(", "g(", 1)
    steps = trace(helper + function("try: g()|except LookupError: return 0"))
    [end] = [step for step in steps if step.depth == 1 and step.kind not in ("call", "line")]
    assert (end.kind, end.result, end.raised) == (
        "raise",
        None,
        "IndexError: tuple index out of range",
    )
    assert [step.line for step in steps if step.caught and step.depth] == caught_inside
    assert (steps[-2].caught, steps[-1].result) == (end.raised, "0")


def test_a_with_can_catch_and_the_end_of_a_loop_is_no_error(trace):
    body = "from contextlib import suppress|with suppress(StopIteration):|    next(g())"
    body += "|for x in g(): pass"
    steps = trace("def g():\n    return\n    yield\n" + function(body))
    assert [(s.line, s.raised, s.caught) for s in steps if s.raised or s.caught] == [
        (7, "StopIteration", None),
        (6, None, "StopIteration"),
    ]


def test_a_yield_yields_and_a_generator_keeps_its_variables(trace):
    source = """\
        def pick(n):
            yield n
            yield
            yield from [None]
        def f():
            for x in pick(9):
                break
            return list(pick(1))
    """
    steps = trace(source)
    assert [step.words for step in steps if step.depth == 1 and step.words] == [
        *("pick(n=9)", "pick yields 9", "pick(n=1)", "pick yields 1"),
        *("pick goes on after line 2", "pick yields None"),
        *("pick goes on after line 3", "pick yields None"),
        *("pick goes on after line 4", "pick ends"),
    ]
    assert [step.kind for step in steps if "n" in step.changed] == ["call", "call"]


def test_a_generator_that_is_dropped_runs_its_finally_and_raises_nothing(trace):
    generator = function("try:|    yield 1|finally:|    print('bye')").replace("f(", "g(", 1)
    steps = trace(generator + function("next(g())"))
    inner = [step.words or step.printed for step in steps if step.depth == 1][-3:]
    assert inner == ["g is closed, as no more is wanted from it", "bye\n", "g ends"]
    assert not any(step.raised for step in steps)


CLASSES = """\
import collections, dataclasses, datetime, decimal, enum, fractions, queue, re
class Loud:
    def __init__(self, n): self.n = n
    def __repr__(self): raise SystemExit
    __str__ = __len__ = __iter__ = __hash__ = __repr__
    def __eq__(self, other): raise SystemExit
    def __getattr__(self, name): raise SystemExit
    twice = property(__repr__)
class Slots:
    __slots__ = 'a', 'b'
class Pile(list):
    __iter__ = __len__ = __repr__ = Loud.__repr__
class Oops(Exception):
    __str__ = Loud.__repr__
class Color(enum.Enum):
    RED = 1
@dataclasses.dataclass
class Point:
    x: int = 0
Pair = collections.namedtuple('Pair', 'a b')
"""


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("x = Loud([Loud(1)])", "Loud(n=[Loud(n=1)])"),
        ("x = Loud(0)|x.n = x", "Loud(n=Loud(...))"),
        ("x = [Loud(0)] * 2", "[Loud(n=0), Loud(n=0)]"),
        ("x = Slots()|x.b = 2", "Slots(b=2)"),
        ("x = Pile([1])|x.top = 5", "Pile([1], top=5)"),
        ("try: raise Oops('no')|except Oops as x: pass; y = x|x = y", "Oops('no')"),
        ("x = Color.RED, Point(), Pair(1, 2)", "(Color.RED, Point(x=0), Pair(a=1, b=2))"),
        ("x = collections.deque([1, 2])|x.rotate()", "deque([2, 1])"),
        ("x = collections.Counter('aa')", "Counter({'a': 2})"),
        ("x = collections.OrderedDict(a=1, b=2)|x.move_to_end('a')",
         "OrderedDict({'b': 2, 'a': 1})"),
        ("x = queue.Queue()|x.put(1)", "Queue([1])"),
        ("x = fractions.Fraction(2, 6), decimal.Decimal('1.10')",
         "(Fraction(1, 3), Decimal('1.10'))"),
        ("x = datetime.date(2020, 2, 28)|x += datetime.timedelta(1)", "datetime.date(2020, 2, 29)"),
        ("x = re.match('a', 'ab')", "<re.Match object; span=(0, 1), match='a'>"),
        ("x = {'b', 'a'}, set(), frozenset([1]), (1,)",
         "({'a', 'b'}, set(), frozenset({1}), (1,))"),
        ("x = iter([]), (c for c in ''), len, Loud",
         "(<list iterator>, <generator>, <function len>, <class Loud>)"),
        ("x = {1: 2}.items()", "dict_items([(1, 2)])"),
        ("x = open('out.txt', 'w')|x.close()", "<closed file 'out.txt'>"),
        ("x = [1]|x[0] = True", "[True]"),
        ("x = []|x += [x, x]", "[[...], [...]]"),
    ],
)  # fmt: skip
def test_a_value_is_shown_without_running_the_learners_code(trace, body, shown):
    steps = trace(CLASSES + function(f"{body}|return 'done'"))
    values = [step.changed["x"] for step in steps if step.depth == 0 and "x" in step.changed]
    assert (values[-1], steps[-1].result) == (shown, "'done'")


@pytest.mark.parametrize(
    ("start", "change", "details"),
    [
        ("[0] * 60", "x[50] = 1", ["x[50] = 1"]),
        ("[0] * 60", "x[50] = 0.0", ["x[50] = 0.0"]),
        ("[0] * 200_000", "x[-2] = 1", ["x[199998] = 1"]),
        ("[[0] * 9 for _ in range(9)]", "x[8][3] = 5", ["x[8][3] = 5"]),
        ("list(range(60))", "x.append('a')", ["x gains 'a' at its end"]),
        ("list(range(60))", "del x[55:57]", ["x loses 55, 56 at index 55"]),
        ("'ab' * 99", "x = x[:150] + 'c' + x[151:]", ["x has 'c' for 'a' from index 150"]),
        ("dict.fromkeys(range(50))", "x[49] = 1; del x[48]", ["x[49] = 1", "x[48] is removed"]),
        ("set(range(60))", "x.add(99)", ["x gains 99"]),
        ("Loud(list(range(60)))", "x.n[59] = 0", ["x.n[59] = 0"]),
        ("collections.deque(range(60))", "x.pop()", ["x loses 59 at its end"]),
        ("10**300", "x += 10**150", ["x = ...0000000000100000000000000000000000000..."]),
    ],
)
def test_a_change_in_a_long_value_is_spelt_out(trace, start, change, details):
    steps = trace(CLASSES + function(f"x = {start}|{change}"))
    assert (steps[-2].details, len(steps[-2].changed["x"]) <= 120) == ({"x": details}, True)
    assert all(detail in text_of(steps) for detail in details)


def test_globals_class_attributes_and_changed_arguments(trace):
    source = """\
        total, unused = 0, 1
        class Bag:
            items = []
        def add(x):
            global total
            total += x
            Bag().items.append(x)
        def f(v):
            add(v.pop())
    """
    assert text_of(trace(source, [1, 2])) == (
        "      f(v=[1, 2])\n"
        "   9  add(v.pop())\n"
        "      | add(x=2)                            finds total = 0, Bag.items = []\n"
        "   6  | total += x                          total = 2 (global)\n"
        "   7  | Bag().items.append(x)               Bag.items = [2]\n"
        "      | add returns None\n"
        "      back on line 9                        v = [1]\n"
        "      f returns None                        leaves v as [1]\n"
    )


def test_a_statement_of_several_lines_is_one_step_and_indentation_is_kept(trace):
    source = """\
        def f(n):
            if (n > 0 and
                    n < 5):
                return 0
            else:
                out = [
                    i for i in range(2)
                ]
            return out
    """
    steps = trace(source, 7)
    assert [(step.line, step.last_line) for step in steps[1:-1]] == [(2, 3), (6, 8), (9, 9)]
    assert text_of(steps[1:-2]) == (
        "   2  if (n > 0 and\n"
        "   3          n < 5):                       its condition is false\n"
        "   5  else:\n"
        "   6      out = [\n"
        "   7          i for i in range(2)\n"
        "   8      ]                                 out = [0, 1]\n"
    )


def test_long_loops_fold_and_keep_their_effect_and_their_steps(trace):
    body = "t = 0|for i in range(30):|    for j in range(30):|        t += 1|return t"
    steps = trace(function(body))
    assert (len(steps) <= 60, steps[-1].result) == (True, "900")
    assert {"27 more rounds"} == {step.code for step in steps if step.kind == "fold"}
    [outer] = [step for step in steps if step.kind == "fold" and step.line == 3]
    assert outer.changed["t"] == "870"
    totals = [step.changed["t"] for step in unfolded(steps) if "t" in step.changed]
    assert totals == [str(total) for total in range(901)]
    assert json.loads(json.dumps(step_data(outer)))["inside"][0]["changed"] == {"i": "2"}


def test_a_folded_helper_keeps_its_steps_its_prints_and_its_change_to_a_global(trace):
    helper = "def h():\n    global n\n" + "    n += 1\n" * 50 + "    print('hi')\n"
    steps = trace(f"n = 0\n{helper}def g(): h()\ndef f(): g()\n")
    [fold] = [step for step in steps if step.kind == "fold"]
    assert (len(fold.inside), fold.printed, fold.shared) == (51, "hi\n", {"n": "50"})
    assert "| | h() ... returns None" in text_of(steps)


def test_a_deep_recursion_shows_its_start_and_its_base_case(trace):
    source = "def f(n):\n    if n == 0:\n        return 0\n    return n * f(n - 1)\n"
    steps = trace(source, 30)
    assert [step.changed["n"] for step in steps if step.kind == "call"] == "30 29 28 1 0".split()
    assert "   3  | | | | 30|     return 0\n" in text_of(steps)
    assert sum(step.kind == "return" for step in unfolded(steps)) == 31


def test_a_run_too_long_to_record_still_shows_its_end(trace):
    steps = trace(function("t = 0|for i in range(9000):|    t += 2|t -= 1|return t"))
    gap, last_change, _, end = steps[-4:]
    assert (gap.kind, gap.inside, gap.changed["t"]) == ("fold", (), "18000")
    assert (last_change.changed, end.result) == ({"t": "17999"}, "17999")


def test_a_value_too_large_to_picture_stops_the_recording_but_not_the_run():
    source = function("x = [0]|for i in range(60):|    x = [x, x]|return 7")
    found = explained(source, exercise(lambda v: 0))
    assert (found.failure.got, found.steps[-1].code) == (
        "7",
        "and so on: the rest was not recorded",
    )


def test_a_program_shows_its_input_and_output_and_returns_nothing():
    def main():
        print(int(input()) + int(input()))

    source = """\
        import sys
        def twice(n):
            return 2 * n
        a = twice(int(input('First? ')))
        b = sys.stdin.readline()
        print(a, input('More? '))
    """
    steps = explained(source, exercise(main, examples=[Input("3\n4\nno\n")])).steps
    assert text_of(steps) == (
        "      the program starts\n"
        "   4  a = twice(int(input('First? ')))\n"
        "          input: First? «3»\n"
        "      | twice(n=3)\n"
        "   3  | return 2 * n\n"
        "      | twice returns 6\n"
        "      back on line 4                        a = 6\n"
        "   5  b = sys.stdin.readline()              b = '4\\n'\n"
        "          input: «4»\n"
        "   6  print(a, input('More? '))\n"
        "          input: More? «no»\n"
        "          prints: 6 no\n"
        "      the program ends\n"
    )


class Till:
    """
    >>> t = Till()
    >>> t.add(2)
    2
    """

    def add(self, x):
        return x


@pytest.mark.parametrize("case", [Script("t = Till()", "t.add(2)"), Doctest(Till)])
def test_the_statements_of_a_script_or_a_doctest_are_steps(case):
    source = "class Till:\n    def add(self, x):\n        self.amount = x\n        return -x\n"
    steps = explained(source, exercise(Till, name="Till", examples=[case])).steps
    assert [(step.code, step.changed) for step in steps if step.kind == "case"] == [
        ("t = Till()", {"t": "Till()"}),
        ("t.add(2)", {"t": "Till(amount=2)"}),
    ]
    assert (steps[2].words, steps[-1].words) == (
        "Till.add(self=Till(), x=2)",
        "Till.add returns -2",
    )
