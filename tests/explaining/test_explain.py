import json
import re
import textwrap

import pytest

from stringlab._default import assignment as hw3b
from stringlab.assignment import Problem, Rules
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.explaining.explanation import explain
from stringlab.reports.explanation_text import explanation_text
from stringlab.running.process import child_processes
from tests.helpers import DECODER, QUICK, ROOT, SOLVED, graded, with_bubblewrap

FEEDBACK = ROOT / "tests/samples/feedback"


def lists(rng):
    return [([rng.randint(-9, 9) for _ in range(rng.randint(0, 7))],) for _ in range(200)]


def exercise(model, rules=None):
    return LoadedAssignment(
        "Sample", "a.py", [Problem(model, 1, name="f", cases=lists)], rules=rules or Rules()
    )


TOTAL = exercise(lambda v: sum(v))
LARGEST = exercise(lambda v: max(v, default=0))
DISTINCT = exercise(lambda v: list(dict.fromkeys(v)))
DESCENDING = exercise(lambda v: sorted(v, reverse=True))


def explained(source, assignment=hw3b, **options):
    data = textwrap.dedent(source).encode()
    return explain(
        assignment, "a.py", data, child_processes(), limits=QUICK, **{"seconds": 90} | options
    )


def lines_named(explanation):
    """Return each suspect's line in order, with whether it is proven."""
    return [(suspect.line, suspect.proven) for suspect in explanation.suspects]


def proven_lines(text):
    """Return the numbers of the lines that the command's output gives as proven."""
    found = re.findall(r"Line (\d+):.*\n +A change on this line is enough", text)
    return [int(number) for number in found]


def function(body):
    """Return the source of f(v), from its lines joined by bars."""
    return "def f(v):\n" + "".join(f"    {line}\n" for line in body.split("|"))


@pytest.mark.varies
@pytest.mark.parametrize(
    ("assignment", "body", "lines", "change"),
    [
        (TOTAL, "t = 0|for i in range(1, len(v)):|    t += v[i]|return t", [3], "range(0, len(v))"),
        (TOTAL, "t = 0|for x in v:|    t =+ x|return t", [4], "t += x"),
        (TOTAL, "t = 0|for x in v:|    t += x|    return t", [5], "\n    return t"),
        (TOTAL, "t = 0|for x in v:|    t += x|print(t)", [5], "return t"),
        (TOTAL, "t = i = 0|while i < len(v):|    t += v[i]|return t", [4], "i += 1"),
        (TOTAL, "t = 1|for x in v:|    t -= x|return t", [2, 4], "t = 0"),
        (TOTAL, "return int(math.fsum(v))", [2], "import math"),
        (LARGEST, "best = v[0]|for x in v:|    best = max(best, x)|return best", [2], "if not v:"),
        (DISTINCT, "r = []|for x in v:|    if x not in r:|        r = r.append(x)|return r", [5],
         "  r.append(x)"),
        (DISTINCT, "r = []|for x in v:|    if x not in r:|        r += x|return r", [5],
         "r += [x]"),
        (DESCENDING, "return v.sort(reverse=True)", [2], "return sorted(v, reverse=True)"),
        (DESCENDING, "é = 'é'; v.sort()|return v", [2], "é = 'é'; v.sort(reverse=True)"),
    ],
)  # fmt: skip
def test_a_proven_line_and_its_repair(assignment, body, lines, change):
    found = explained(function(body), assignment)
    assert lines_named(found) == [(line, True) for line in lines]
    assert change in found.repaired
    assert graded(found.repaired, assignment=assignment).ok


@pytest.mark.parametrize(
    ("name", "line"),
    [("deal_bug_gets_ranking_hint", 4), ("infinite_while", 8), ("helper_prints", 6),
     ("missing_f_prefix", 27), ("lookalike_letter", 12), ("leftover_return_42", 42),
     ("wrong_variable_gets_deal_hint", 44), ("debug_print_hidden", 15),
     ("counted_twice", 11)],
)  # fmt: skip
def test_the_line_at_fault_in_the_homework(name, line):
    found = explained((FEEDBACK / f"{name}.py").read_text("utf-8"))
    assert lines_named(found)[0] == (line, True)
    repaired = graded(found.repaired)
    assert (repaired.problems[found.problem].status, repaired.rules) == ("passed", ())


def test_a_function_that_empties_its_argument_is_repaired():
    few = TOTAL.replace(problems=[TOTAL.problems[0].replace(cases=[([3],), ([4, 5],), ([],)])])
    source = "def f(v):\n    t = 0\n    while v:\n        t -= v.pop()\n    return t\n"
    assert explained(source, few).repaired == source.replace("-=", "+=")


def test_a_repair_never_breaks_a_rule():
    # With no ban, the repair of this function is sorted(v, reverse=True).
    banning = DESCENDING.replace(rules=Rules(banned=["sorted"]))
    found = explained(function("return v.sort(reverse=True)"), banning)
    assert found.repaired is None
    assert "sorted" in explained(function("return v.sort(reverse=True)"), DESCENDING).repaired


def test_an_edit_that_fails_one_rare_case_is_no_proof():
    source = function("return int(str(sum(v))[:3]) + 1")
    lucky = function("return int(str(sum(v))[:3])")
    assert explained(source, TOTAL).repaired == lucky
    rare = TOTAL.replace(problems=[TOTAL.problems[0].replace(examples=[([1000] * 8,)])])
    found = explained(source, rare)
    assert found.repaired != lucky
    assert graded(found.repaired, assignment=rare).ok


def test_a_change_that_mends_some_cases_by_breaking_others_is_no_ground_for_a_guess():
    # Its one pass, on lines 19 to 21, is what is wrong. A change to line 22 mends many cases too.
    found = explained((ROOT / "examples/hw3b.py").read_text())
    assert (found.suspects, found.repaired, found.contrast.step.line) == ([], None, 19)


UNPROVABLE = exercise(lambda v: sum(v) if len(v) != 6 else 1234)


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("t = 0|for x in v:|    t += x|    return t|return t", 5, "ends the loop on line 3"),
        ("t = 0|for x in v:|    t + x|return t", 4, "seldom does what"),
        ("t = 0|for x in v:|    t += weights[x]|return t", 4, "NameError"),
        ("t = 7|print(t * t)", 3, "prints the result"),
    ],
)
def test_each_kind_of_guess_says_why_and_that_it_is_one(body, line, words):
    found = explained(function(body), UNPROVABLE)
    assert lines_named(found) == [(line, False)]
    assert re.search(f"^A guess: .*{words}", found.suspects[0].why)
    assert "not proven" in " ".join(explanation_text(found, reveals=True).split())


@pytest.mark.varies
@pytest.mark.parametrize(
    ("accident", "error"),
    [
        ("while True: print('x')", "it did not finish within the time limit"),
        ("input()", "it called input()"),
        ("f(v)", "RecursionError: maximum recursion depth exceeded"),
        ("raise OSError('\\x1b[2J')", "OSError: \x1b[2J"),
        ("__import__('os')._exit(0)", "it ended the whole Python process"),
    ],
)
def test_an_accident_is_blamed_on_its_line_and_repaired(accident, error):
    few = TOTAL.replace(problems=[TOTAL.problems[0].replace(cases=[([],), ([4, 5],)])])
    found = explained(function(f"{accident}|return sum(v)"), few)
    assert found.failure.error.startswith(error)
    assert len(found.steps) <= 125
    assert lines_named(found)[0] == (2, True)
    assert accident not in found.repaired.partition("\n")[2]
    assert graded(found.repaired, assignment=few).ok


def test_the_command(run, tmp_path):
    # The command's search has a deadline. This assignment is so small that a busy machine meets it.
    (tmp_path / "small.py").write_text(
        "from stringlab.assignment import *\n"
        "def f(v): return str(sum(v))\n"
        "problem = Problem(f, 1, cases=[([],), ([4],), ([4, 5],)])\n"
        "assignment = Assignment('Small', 'a.py', [problem])\n"
    )
    source = function("t = 0|for x in v:|    t -= x|print('t is', t)|return str(t)")
    (tmp_path / "a.py").write_text(source)

    def run_explain(*flags):
        return run("explain", "--assignment", "small.py", *flags)

    assert "explain" in run("check", "--assignment", "small.py").stdout
    text = run_explain()
    assert (text.returncode, proven_lines(text.stdout)) == (1, [4])
    assert "\n+" not in text.stdout
    assert re.search(r"\n\+.* t \+= x", run_explain("--reveal").stdout)
    data = json.loads(run_explain("--format", "json").stdout)
    assert (data["problem"], data["args"], data["got"]) == ("f", [[4]], "-4")
    assert (data["printed"], "repaired" in data) == ("t is -4\n", False)
    assert [(each["line"], each["proven"]) for each in data["suspects"]] == [(4, True)]
    repaired = json.loads(run_explain("--format", "json", "--reveal").stdout)["repaired"]
    assert repaired == source.replace("-=", "+=")
    assert (tmp_path / "a.py").read_text() == source


@pytest.mark.parametrize(
    ("args", "status", "words"),
    [
        (["--problem", "playPoker"], 0, "playPoker passes every case"),
        (["--problem", "poker"], 2, "no problem 'poker'"),
        ([], 1, "breaks funDecode1"),
        (["--call", "playPoker('QD-JS-2C', 1)"], 0, "which is right"),
        (["--call", "funDecode1('hello')"], 1, "This call is wrong"),
        (["--call", "playPoker('QD-QD', 1)"], 0, "not checked"),
        (["--call", "getCard('QD-JS', 1)"], 0, "returned  'JS'"),
        (["--call", "playPoker(open('x'))"], 2, "literal arguments"),
        (["--call", "nothing()"], 2, "no function named nothing"),
    ],
)
def test_choosing_what_to_explain(run, tmp_path, args, status, words):
    (tmp_path / "hw3b.py").write_text(
        SOLVED + DECODER.replace("'z'", "'a'").replace("[:-1]", "[1:]")
    )
    result = run("explain", *args)
    assert (result.returncode, words in result.stdout + result.stderr) == (status, True)


@with_bubblewrap
@pytest.mark.varies
def test_it_works_confined_and_from_a_pack(run):
    pack, sample = ROOT / "tests/data/hw4-version-1.pack", ROOT / "examples/hw4/class/slips.py"
    result = run("explain", sample, "--assignment", pack, "--problem", "running_means", "--confine")
    assert proven_lines(result.stdout) == [9]


def test_advice_points_to_no_steps_where_there_are_none():
    explanation = explained("def f(v):\n    yield from v", DISTINCT, seconds=0)
    assert explanation_text(explanation, reveals=False).endswith("No line stands out.")
