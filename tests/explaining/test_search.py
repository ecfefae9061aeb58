"""The sorts of real mistake that the search mends, and what counts as a proof."""

import pytest

from stringlab.assignment import Input, Problem, Script
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.explaining.edits import Edit, Evidence, built_edits_of, edits_of, sites_of, terms_of
from stringlab.explaining.explanation import explain
from stringlab.explaining.search.candidates import Version
from stringlab.grading.submission import parse
from stringlab.reports.explanation_text import explanation_text
from stringlab.running.process import child_processes
from tests.explaining.test_explain import (
    DISTINCT,
    LARGEST,
    TOTAL,
    exercise,
    explained,
    function,
    lines_named,
    lists,
)
from tests.explaining.tracing import SMALL
from tests.helpers import graded

POSITIVE = exercise(lambda v: [x for x in v if x > 0])
EVEN_POSITIVE = exercise(lambda v: sum(x > 0 and x % 2 == 0 for x in v))
RUNNING = exercise(lambda v: [sum(v[: i + 1]) for i in range(len(v))])
SPREAD = exercise(lambda v: max(v) - min(v) if v else 0)
RISES = exercise(lambda v: sum(v[i] > v[i - 1] for i in range(1, len(v))))


def assert_proven(found, assignment, lines):
    assert sorted(lines_named(found)) == [(line, True) for line in lines]
    assert graded(found.repaired, assignment=assignment).ok


@pytest.mark.varies
@pytest.mark.parametrize(
    ("assignment", "body", "lines"),
    [
        pytest.param(RUNNING, "r = []|t = 0|for x in v:|    r.append(t)|    t += x|return r", [6],
                     id="wrong order"),
        pytest.param(POSITIVE, "for x in v:|    if x <= 0:|        v.remove(x)|return v", [2],
                     id="changed while looped over"),
        pytest.param(LARGEST, "sorted(v)|if not v:|    return 0|return v[-1]", [2],
                     id="dropped result"),
        pytest.param(EVEN_POSITIVE, "n = 0|for x in v:|    if x % 2 == 0:|        n += 1|return n",
                     [4], id="missing condition"),
        pytest.param(SPREAD, "if not v:|    return 0|low = min(v)|high = max(v)|return high", [6],
                     id="missing term"),
        pytest.param(RISES, "n = 1|for i in range(len(v)):|    if v[i] >= v[i - 1]:|        n += 1"
                     "|return n", [2, 3, 4], id="three slips"),
    ],
)  # fmt: skip
def test_a_real_mistake_is_proven(assignment, body, lines):
    assert_proven(explained(function(body), assignment), assignment, lines)


def test_the_place_of_a_missing_statement_is_named():
    source = function("r = []|t = 0|for x in v:|    r.append(t + x)|return r")
    found = explained(source, RUNNING)
    assert_proven(found, RUNNING, [5])
    assert found.suspects[0].why.startswith("Something is missing just below this line")


class Counter:
    def __init__(self):
        self.count = 0

    def add(self, n):
        if n < 0:
            raise ValueError
        self.count += n


def test_a_class_is_mended():
    script = Script("c = Counter()", "c.add(2)", "c.count", "c.add(-1)", "c.add(3)", "c.count")
    assignment = LoadedAssignment("Sample", "a.py", [Problem(Counter, 1, examples=[script])])
    source = """\
        class Counter:
            def __init__(self):
                self.count = 0
            def add(self, n):
                if n < 0:
                    return ValueError("negative")
                count = self.count + n
    """
    assert_proven(explained(source, assignment), assignment, [6, 7])


def test_a_program_is_mended_across_its_top_level():
    def main():
        print("Total:", sum(int(input()) for _ in range(int(input()))))

    def typed(rng):
        return [Input("".join(f"{n}\n" for n in (len(v), *v))) for [v] in lists(rng)[:12]]

    assignment = LoadedAssignment("Sample", "a.py", [Problem(main, 1, cases=typed)])
    source = """\
        n = int(input())
        for i in range(n):
            total = 0
            total += int(input())
        print("Total:", total)
    """
    assert_proven(explained(source, assignment), assignment, [3])


def with_two_cases(**options):
    problem = Problem(lambda a, b: a * b, 1, name="f", examples=[(2, 2), (3, 3)], **options)
    return LoadedAssignment("Sample", "a.py", [problem])


# With `a + a` changed to `a * a`, it would pass both examples.
LUCKY = "def f(a, b):\n    return a + a\n"


@pytest.mark.parametrize(
    "options",
    [
        {"valid": lambda a, b: a >= 0 and b >= 0},
        {"cases": lambda rng: [(1, 1) if rng.random() > 0.5 else (5, 7)]},
    ],
    ids=["valid", "generator"],
)
def test_a_proof_must_hold_on_further_inputs(options):
    found = explained(LUCKY, with_two_cases(**options))
    names = {}
    exec(found.repaired, names)
    assert names["f"](5, 7) == 35
    assert "further input" in found.suspects[-1].why


def test_with_no_further_inputs_the_cases_are_counted():
    [suspect] = explained(LUCKY, with_two_cases()).suspects
    assert "2 cases; no other input was tried. With so few" in suspect.why


def test_weak_evidence_names_no_line():
    secret = exercise(lambda v: 10**9 + 7919 * sum(v))
    source = function("a = len(v)|b = a * 2|c = b + a|d = c - 1|e = d * d|f = e + 1|return f")
    found = explained(source, secret)
    assert found.suspects == []
    assert "No line stands out." in explanation_text(found, reveals=False)


def test_the_trace_comes_before_the_search_which_tells_its_progress():
    told = []
    found = explained(
        function("t = 1|for x in v:|    t -= x|return t"),
        TOTAL,
        on_traced=told.append,
        on_progress=told.append,
    )
    first, *shares = told
    assert (first.steps, first.failure, first.suspects) == (found.steps, found.failure, [])
    assert shares == sorted(shares) and 0 <= shares[0] < shares[-1] <= 1


def test_a_search_gives_the_same_result_each_time():
    source = function("r = []|for x in v:|    if v.count(x) == 1:|        r.append(x)|print(r)")
    first, second = explained(source, DISTINCT), explained(source, DISTINCT)
    assert first.repaired and (first.suspects, first.repaired) == (second.suspects, second.repaired)


def test_lines_keep_their_numbers_through_edits():
    original = Version.original("a\nb\nc\n")
    added = original.after((Edit(2, 2, "x\ny\n", line=2, rarity=1),))
    assert (added.text, added.origins) == ("a\nx\ny\nb\nc\n", [1, 2, 2, 2, 3, 4])
    swapped = added.after((Edit(6, 9, "  c\nb", line=5, rarity=1),))
    assert (swapped.text, swapped.origins) == ("a\nx\ny\n  c\nb\n", [1, 2, 2, 3, 2, 4])
    assert [edit.line for edit in swapped.edits] == [2, 3]


@pytest.mark.varies
@pytest.mark.parametrize(
    "source",
    [
        "from math import *\nx = floor(2.5)\nprint(x)\n",
        "async def f(v):\n    async for x in v:\n        await x\n",
        "class A:\n    def \N{LATIN SMALL LIGATURE FI}(v):\n        return v.a\n",
        "def f(v):\n\tfor x in v:\n\t\tif x: v.remove(x)\n\t\telse: pass\n",
        'def f(*a, k=1):\n    print(*a, f"{k!r:>{k}} é")\n    return (yield)\n',
    ],
)
def test_unusual_code_gets_edits_that_keep_track_of_its_lines(source):
    outline = parse(source, "a.py").outline
    sites = sites_of(outline, outline.parts, is_program=True)
    types = {line: dict.fromkeys(terms, "int") for line, terms in terms_of(sites).items()}
    assert all(compile(term, "term", "eval") for terms in types.values() for term in terms)
    evidence = Evidence(types=types, simple_answers=["0"])
    edits = edits_of(sites, evidence) + built_edits_of(sites, evidence)
    versions = [Version.original(source).after((edit,)) for edit in edits]
    assert versions and all(len(v.origins) == v.text.count("\n") + 1 for v in versions)


def test_a_loop_whose_except_catches_everything_is_mended():
    body = "t = i = 0|while i < len(v):|    try:|        t += vv[i]|        i += 1"
    source = function(f"{body}|    except:|        pass|return t")
    few = TOTAL.replace(problems=[TOTAL.problems[0].replace(cases=[([],), ([3],), ([4, 5],)])])
    found = explain(few, "a.py", source.encode(), child_processes(), limits=SMALL, seconds=90)
    assert_proven(found, few, [5])
    assert "NameError" in found.suspects[0].why
