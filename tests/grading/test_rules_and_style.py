import ast
import textwrap

import pytest

from stringlab._default import assignment as hw3b
from stringlab.assignment.rules import STYLE_POINTS
from stringlab.grading.course_rules import broken_rules
from stringlab.grading.style import STYLE_CHECKS, estimated_deduction, style_findings
from stringlab.source.outline import Outline
from tests.helpers import decoder_after, graded
from tests.solutions.test_course_rules import BANNED

pytestmark = pytest.mark.varies
TIDY = "# Name: sample\ndef testIt(): pass\n"


def analysed(analysis, source):
    outline = Outline(source, ast.parse(source))
    settings = hw3b.rules if analysis is broken_rules else hw3b
    return analysis(outline, {"playPoker": outline.reached_from(["playPoker"])}, settings)


def in_function(body):
    return "def playPoker(s, n):\n" + textwrap.indent(body, "    ") + "\n"


def rules_of(source):
    return [(f.line, f.rule, bool(f.costs)) for f in analysed(broken_rules, source)]


@pytest.mark.parametrize(
    ("code", "rule"),
    [
        ("x = [1]", "list"),
        ("if s in ['a']: pass", "list"),
        ("return ''.join([c for c in s])", "list"),
        ("a, *b = s", "list"),
        ("x = s.split()", "list"),
        ("x, y = s.split(), 1", "list"),
        ("x = s.split() if n else ''", "list"),
        ("if (x := s.splitlines()): pass", "list"),
        ("return s.rsplit('-')", "list"),
        ("print(s.split()[0])", "list"),
        ("for c in s.split()[1:]: pass", "list"),
        ("print(s.split().pop())", "list"),
        ("x = re.findall('a', s)", "list"),
        ("print(f'{[1]}')", "list"),
        ("return playPoker(s, n - 1)", "recursion"),
        ("again = playPoker", "recursion"),
        ("def inner(): inner()", "recursion"),
        ("print(''.join(playPoker(c, n) for c in s))", "recursion"),
        ("print(f'{sorted(s)}')", "banned-token"),
        ("print(f'{s:{round(n)}}')", "banned-token"),
        ("'{}'.format(n)", "banned-token"),
        ("id = 1", "banned-token"),
        ("print(s, format=1)", "banned-token"),
        ("x = {}", "banned-token"),
        ("x = {c for c in s}", "banned-token"),
        ("x = lambda: 1", "banned-token"),
        ("del s", "banned-token"),
        ("try: pass\nexcept OSError: pass", "banned-token"),
        ("from importlib import util", "banned-token"),
    ],
)
def test_a_costly_violation(code, rule):
    assert rules_of(in_function(code)) == [(2, rule, True)]


def test_every_name_that_the_linter_bans_is_found():
    names = BANNED.split()[5 : BANNED.split().index("except")]
    names.remove("try")
    assert [name for name in names if not rules_of(in_function(f"s.{name}"))] == []


@pytest.mark.parametrize(
    "code",
    [
        "for card in s.split('-'): pass",
        "return ''.join(line for line in s.splitlines())",
        "a, b = s.split('-')",
        "return len(s.split())",
        "return s[0], s[1:]",
        "x = 'list [1] {} sorted'  # lambda [2]",
        "return f'{s} and {n:>3}'",
        "raise ValueError(s)",
        "playPoker = 1\nreturn playPoker",
        "return playPoker.__name__",
        "def inner(playPoker): return playPoker()",
        "def inner(f: Callable[[int], str]): pass",
        "return s\nprint(playPoker(s, n))",
        "if n: return s\nelse: return ''\nplayPoker(s, n)",
        "if False: playPoker(s, n)",
        "while True: return s\nplayPoker(s, n)",
        "listing = s.playPoker()",
    ],
)
def test_no_false_alarm(code):
    assert rules_of(in_function(code)) == []


def test_mutual_recursion_among_helpers_costs_the_problem():
    source = in_function("a()") + "def a(): b()\ndef b(): alias()\nalias = a\n"
    expected = [(3, "recursion", True), (4, "recursion", True), (5, "top-level-code", False)]
    assert rules_of(source) == expected


def test_only_what_a_graded_function_reaches_costs_points():
    source = textwrap.dedent("""\
        RANKS = ['A']
        def playPoker(s, n): return [1]
        def playPoker(s, n): return helper()
        def helper(): return RANKS
        def otherProblem(): return [2]
        def testOtherProblem(): otherProblem([3], examples())
        def examples(): return [4]
        def testMore(): sorted('')
    """)
    assert rules_of(source) == [
        (1, "list", True),
        (1, "top-level-code", False),
        (2, "list", False),
        (5, "list", False),
        (8, "banned-token", False),
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("#" * 80, []),
        ("#" * 81, ["long-line"]),
        ("'''doc'''\nimport os\n@os.x\ndef main(): pass\nif __name__ == '__main__': main()", []),
        ("print(1)", ["top-level-code"]),
        ("if __name__ == '__main__': main()\ndef main(): pass", ["top-level-code"]),
    ],
)
def test_the_linters_rules_for_the_whole_file(source, expected):
    assert [rule for _, rule, _ in rules_of(source)] == expected


def test_a_broken_rule_costs_the_points_but_not_the_status():
    report = graded(decoder_after("unused = []"))
    assert (report.problems["funDecode1"].status, report.score, report.ok) == ("passed", 0, False)


def test_a_right_recursive_answer_is_reported_as_right():
    report = graded(
        decoder_after("if len(msg) > 9: return funDecode1(msg[:9]) + funDecode1(msg[9:])")
    )
    assert report.problems["funDecode1"].is_forfeit


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("\n".join(f"s += '{i}'" for i in range(20)), []),
        ("\n".join(f"s += '{i}'\n\n# why" for i in range(21)), ["long-function", "no-helpers"]),
        ("best_score = 1", ["naming"]),
        ("max = 1", ["naming"]),
        ("bestScore = RANKS = _ = x0 = x1 = 1", []),
        ("foo0 = foo1 = 1", ["numbered-variables"]),
        ("return n % 26", ["magic-number"]),
        ("low, high = -3, 4 * 13\nreturn n * 10 - 2", []),
        ("return s\nn += 1", ["dead-code"]),
        ("print(s)", ["dead-code"]),
        ("if s == 'a': n = 1\nif s == 'b': n = 2", ["missing-elif"]),
        ("if s == 'a': s = 'b'\nif s == 'b': n = 2", []),
        ("if s == 'a': return 1\nif s == 'b': return 2", []),
        ("if s == 'a': n = 1\nif s == 'b': n = 2\nelse: n = 0", []),
        ("global total", ["global-variable"]),
        ("if n:\n\treturn s", ["whitespace"]),
        ("".join(f"s += '{i}'\n" for i in range(6)) * 2, ["duplicate-code"]),
    ],
)
def test_style_of_a_function(body, expected):
    assert [f.rule for f in analysed(style_findings, TIDY + in_function(body))] == expected


@pytest.mark.parametrize(
    ("name", "is_test"),
    [("getGreatest", False), ("shortest", False), ("pokerTest", True), ("my_tests", True)],
)
def test_a_word_that_merely_ends_in_test_is_no_test(name, is_test):
    source = in_function("return s") + f"def {name}(): return [1]\n"
    assert (rules_of(source) == []) == is_test
    assert ("no-tests" not in [f.rule for f in analysed(style_findings, source)]) == is_test


def test_other_problems_are_not_judged_for_style():
    source = TIDY + in_function("return s") + "def other_problem(d1, d2): print(7)\n"
    assert analysed(style_findings, source) == []


@pytest.mark.parametrize(
    ("header", "is_signed"),
    [
        ("", False),
        ("# hw3b.py\n# Your name:\n# Your andrew id:\n", False),
        ("# hw3b.py\n# Your name: sample\n# Your andrew id:\n", True),
        ("# sample (sample1), section A\n", True),
    ],
)
def test_name_at_the_top(header, is_signed):
    findings = analysed(style_findings, header + in_function("return s"))
    assert ("missing-name" not in [finding.rule for finding in findings]) == is_signed


def test_the_estimate_counts_each_rule_once_and_stops_at_10():
    for source, estimate in (TIDY + in_function("n += 3\nn += 4"), 2), (in_function("n += 3"), 10):
        assert estimated_deduction(analysed(style_findings, source), hw3b.rules.style) == estimate


def test_every_style_rule_has_both_a_check_and_points():
    assert STYLE_CHECKS.keys() == STYLE_POINTS.keys()
