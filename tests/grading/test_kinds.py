"""Cases that are more than a call's value: effects, scripts, programs, tests and hidden cases."""

import json
import textwrap

import pytest

from stringlab.assignment import AssignmentError, Call, Doctest, Input, Problem, Script, equal
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.assignment.loading import read_source
from stringlab.assignment.packs import pack, unpack
from stringlab.grading import check
from stringlab.grading.report import Cause
from stringlab.reports.terminal_report import as_text
from stringlab.running.outcome import CallError
from tests.classroom.helpers import column
from tests.helpers import ROOT, graded

pytestmark = pytest.mark.varies
KINDS = ROOT / "examples/kinds"


def result_of(source, model, forgiving=True, **options):
    problem = Problem(model, 6, **{"name": "f"} | options)
    assignment = LoadedAssignment("Sample", "a.py", [problem], forgiving=forgiving)
    return graded(source, assignment=assignment).problems[problem.name]


def halve(items, *, loud=False):
    if not items:
        raise ValueError("empty")
    if loud:
        print("halving")
    del items[1::2]
    return len(items)


HALVE = """
class Empty(ValueError): pass
def f(items, *, loud=False):
    if not items: raise Empty('empty')
    if loud: print('halving  ')
    items[:] = items[::2]
    return len(items)
"""
ALL_EFFECTS = ["message", "output", "arguments"]


@pytest.mark.parametrize(
    ("old", "new", "effects", "comparison"),
    [
        ("", "", ALL_EFFECTS, None),
        ("'empty'", "'none'", ["exception"], None),
        (
            "'empty'",
            "'none'",
            ALL_EFFECTS,
            ("", "raises ValueError('empty')", "raises Empty('none')"),
        ),
        ("(ValueError)", "(KeyError)", ["exception"], ("", "raises ValueError", "raises Empty")),
        ("raise Empty('empty')", "return 0", ["exception"], ("", "raises ValueError", "0")),
        ("items[:] =", "items =", ["exception"], None),
        ("items[:] =", "items =", ALL_EFFECTS, ("the arguments afterwards", "[1]", "[1, 2]")),
        ("if loud:", "if 1:", ["exception"], None),
        ("if loud:", "if 1:", ALL_EFFECTS, ("what it prints", "nothing", "'halving'")),
        (
            "",
            "",
            [*ALL_EFFECTS, "whitespace"],
            ("line 1 of what it prints", "'halving'", "'halving  '"),
        ),
    ],
)
def test_an_effect_counts_only_if_it_is_asked_for(old, new, effects, comparison):
    examples = [([],), ([1, 2],), Call([1, 2, 3], loud=True)]
    result = result_of(HALVE.replace(old, new), halve, effects=effects, examples=examples)
    assert (result.failure and result.failure.comparisons[0]) == comparison


class Counter:
    def __init__(self):
        self.count = 0

    def add(self, n):
        self.count += n
        return self

    def upto(self):
        yield from range(self.count)


COUNTER = """
class Counter:
    def __init__(self): self.count = 0
    def __repr__(self): return 'mine'
    def add(self, n):
        print('debugging')
        self.count += n
        return self
    def upto(self): return iter(range(self.count))
"""
STEPS = "c = Counter()", "c.add(1)", "c.upto()", "c.add(2)", "print(c.count)", "list(c.upto())"


def test_a_script_lets_a_learner_differ_in_all_that_it_does_not_look_at():
    assert result_of(COUNTER, Counter, name="Counter", examples=[Script(*STEPS)]).points == 6


def test_a_failing_script_is_cut_to_its_fewest_steps():
    source = COUNTER.replace("range(self.count)", "range(min(self.count, 1))")
    failure = result_of(source, Counter, name="Counter", examples=[Script(*STEPS)]).failure
    assert (failure.case, failure.expected, failure.got) == (
        "c = Counter()\nc.add(2)\nlist(c.upto())",
        [0, 1],
        "[0]",
    )


def test_an_error_in_a_script_has_its_line_and_a_shared_attribute_is_caught():
    crashing = COUNTER.replace("+= n", "+= m")
    failure = result_of(crashing, Counter, name="Counter", examples=[Script(*STEPS)]).failure
    assert (failure.line, failure.error) == (7, "NameError: name 'm' is not defined")
    shared = COUNTER.replace("def __init__(self): self.count", "count").replace(
        "self.count +", "Counter.count +"
    )
    failure = result_of(shared, Counter, name="Counter", examples=[Script(*STEPS)]).failure
    assert len(failure.earlier_calls) == 1


def test_a_script_with_a_wrong_name_is_refused():
    with pytest.raises(AssignmentError, match="NameError: name 'd'"):
        result_of("", Counter, name="Counter", examples=[Script("c = Counter()", "d.add(1)")])


def greet():
    name = input("Name? ")
    if not name:
        raise SystemExit(2)
    print("Hello,", name)


@pytest.mark.parametrize(
    ("source", "got"),
    [
        ("n = input()\nif not n: exit(2)\nprint('Hello,', n, '\\n')", None),
        (
            "import sys\nn = sys.stdin.read().strip()\nprint('Hello, ' + n) if n else sys.exit(2)",
            None,
        ),
        (
            "print(end='Name? ')\nn = open(0).read().strip()\n"
            "if not n: quit(2)\nprint('Hello,', n)",
            None,
        ),
        (
            "def main():\n    n = input('Who: ')\n    if not n: exit(2)\n    print('Hello,', n)\n"
            "if __name__ == '__main__':\n    main()",
            None,
        ),
        ("n = input()\nif n: print('Hello,', n)", "0"),
        ("n = input()\nif not n: exit(2)\nprint('Hello', n)", "Hello Al"),
        ("n = input()\nif not n: exit(2)\nprint('Hello,', n)\ninput()", "EOFError"),
        ("while True: print('Hello')", CallError("stuck").describe()),
    ],
)
def test_a_program_is_judged_by_its_output_and_its_exit_status(source, got):
    result = result_of(source, greet, examples=[Input("\n"), Input("Al")])
    if got is None:
        assert (result.points, result.cases) == (6, 2)
    else:
        assert got in (result.failure.error or result.failure.got)


def add_up():
    import sys
    from pathlib import Path

    numbers = Path(sys.argv[1]).read_text().split()
    Path("sum.txt").write_text(str(sum(map(int, numbers))))


@pytest.mark.parametrize(("name", "got"), [("sum.txt", None), ("total.txt", "no such file")])
def test_a_program_gets_its_arguments_and_files_and_leaves_nothing_for_the_next(name, got):
    source = f"""
        import sys
        print(sum(map(int, open(sys.argv[1]))), file=open({name!r}, 'a'), flush=True)
    """
    examples = [Input(args=["in.txt"], files={"in.txt": text}) for text in ("1\n2\n", "5\n")]
    failure = result_of(source, add_up, examples=examples).failure
    assert (failure and failure.comparisons[0].got) == got


def test_each_case_earns_its_share_even_after_a_hang():
    source = "def f(n):\n    while n == 1: pass\n    return n"
    result = result_of(source, lambda n: n, examples=[(0,), (1,), (2,)], each_case=True)
    assert (result.points, result.passed) == (4, 2)


def test_equal_compares_an_object_as_python_would():
    source = "from fractions import Fraction\ndef f(n): return Fraction(n, 2)"
    result = result_of(source, lambda n: n // 2, examples=[(4,), (3,)], compare=equal)
    assert (result.passed, result.failure.args) == (1, (3,))


@pytest.mark.parametrize(("top_level", "points"), [("", 6), ("assert f(1) == 2", 0)])
def test_without_forgiveness_a_file_must_import_and_a_stub_is_run(top_level, points):
    source = f"def f(n): pass\n{top_level}"
    result = result_of(source, lambda n: None, forgiving=False, examples=[Doctest(">>> f(1)")])
    assert result.points == points


def test_a_pack_grades_every_kind_as_its_source_does_and_holds_nothing_hidden():
    assignment = read_source(KINDS / "assignment.py").load()
    data = pack(assignment)
    assert b"99999999" not in data
    assert b"_items" not in data
    for name, score in ("right.py", 9), ("answer.py", 0):
        report = check(KINDS / name, assignment=unpack(data, "kinds.pack"))
        assert (report.score, report.max_score) == (score, 9)
        assert report.notes[0].cause is Cause.HIDDEN_LEFT_OUT


def test_a_hidden_case_counts_in_a_class_and_shows_nothing_of_itself(run, tmp_path):
    right = (KINDS / "right.py").read_text()
    (tmp_path / "class").mkdir()
    (tmp_path / "class/one.py").write_text(right)
    (tmp_path / "class/two.py").write_text(right.replace("n == 0", "not 0 < n < 10**9"))
    run("grade", "class", "--out", "results", "--assignment", KINDS / "assignment.py")
    assert column(tmp_path / "results", "score") == {"one": "10", "two": "9"}
    page = (tmp_path / "results/feedback/two.html").read_text("utf-8")
    assert "large numbers (hidden) failed" in page
    assert "99999999" not in page


def test_a_helper_serves_the_model_and_the_learner_and_the_solution_stays_private(run, tmp_path):
    files = {
        "tools.py": "def twice(n): return 2 * n",
        "solution.py": "import tools\nprint('loaded')\ndef f(n): return tools.twice(n)",
        "assignment.py": """
            import solution
            from stringlab.assignment import Assignment, Problem
            problem = Problem(solution.f, 1, examples=[(2,)])
            assignment = Assignment("Sample", "a.py", [problem], files=["tools.py"])
        """,
    }
    (tmp_path / "hw").mkdir()
    for name, text in files.items():
        (tmp_path / "hw" / name).write_text(textwrap.dedent(text))
    for module, function, score in ("tools", "twice", 1), ("solution", "f", 0):
        (tmp_path / "a.py").write_text(f"import {module}\ndef f(n): return {module}.{function}(n)")
        output = run("check", "--assignment", "hw/assignment.py", "--format", "json").stdout
        assert json.loads(output)["score"] == score


def test_a_failing_program_reads_as_a_dialogue():
    problem = Problem(greet, 1, examples=[Input("Al\n")])
    source = "print('Hello', input('Who: '))"
    report = graded(source, assignment=LoadedAssignment("Sample", "a.py", [problem]))
    assert "Who: «Al»\n              Hello Al    <- differs here" in as_text(report)


def test_a_learner_with_a_pack_gets_the_given_files_and_keeps_their_own(run, tmp_path):
    assignment = read_source(KINDS / "assignment.py").load()
    (tmp_path / "a.pack").write_bytes(pack(assignment))
    name, content = next(iter(assignment.given_files.items()))
    run("new", "work", "--assignment", "a.pack")
    assert (tmp_path / "work" / name).read_bytes() == content
    (tmp_path / "work" / name).write_text("mine")
    assert run("new", "work", "--assignment", "a.pack", "--force").returncode == 0
    assert (tmp_path / "work" / name).read_text() == "mine"


def test_a_program_that_crashes_is_shown_the_output_that_was_wanted():
    def main():
        print(f"{input()} marks")

    failure = result_of("print(1 / int(input()))\n", main, examples=[Input("0\n")]).failure
    assert failure.error.startswith("ZeroDivisionError")
    assert [(each.what, each.expected) for each in failure.comparisons] == [
        ("the output", "'0 marks'")
    ]
