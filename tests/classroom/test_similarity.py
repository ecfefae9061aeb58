import ast
import re

import pytest

from stringlab._default import assignment as hw3b
from stringlab.classroom.records import Identity, SubmissionResult
from stringlab.classroom.similarity import ALL_SOLUTIONS, Fingerprinter, find_likenesses
from stringlab.grading import ProblemResult, Report
from stringlab.grading.submission import parse
from tests.classroom.helpers import HALF, RIGHT, column, people_of, write_class
from tests.classroom.test_platforms import METADATA
from tests.helpers import ROOT, SOLVED

FUNCTIONS = {problem.name: problem.name for problem in hw3b.problems}
FINGERPRINTER = Fingerprinter(hw3b)
SAMPLES = [path.read_text() for path in sorted((ROOT / "tests/samples/correct").glob("*.py"))]


def fingerprints(source, assignment=hw3b):
    return Fingerprinter(assignment).of(parse(source, "").outline, FUNCTIONS)


def disguised(source):
    """Other names, docstrings and layout, and the functions in the opposite order."""
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    own |= {n.name for n in nodes if isinstance(n, ast.FunctionDef)} - set(FUNCTIONS)
    for node in nodes:
        for field in "id", "arg", "name":
            if getattr(node, field, None) in own:
                setattr(node, field, "my_" + getattr(node, field)[::-1])
        if isinstance(node, ast.FunctionDef):
            node.body.insert(0, ast.Expr(ast.Constant("All my own work.")))
    tree.body.reverse()
    return ast.unparse(tree)


@pytest.mark.varies
@pytest.mark.parametrize("source", [SOLVED, *SAMPLES], ids=range(len(SAMPLES) + 1))
def test_a_disguise_changes_nothing(source):
    assert "playPoker" in fingerprints(source)
    assert fingerprints(disguised(source)) == fingerprints(source)


def test_solutions_written_apart_are_not_alike():
    assert alike(SOLVED, RIGHT, *SAMPLES) == {}


def edits_of(source, function):
    """The source with each statement of a function changed, removed, or given a new neighbour."""
    original = next(n for n in ast.parse(source).body if getattr(n, "name", "") == function)
    lines = source.split("\n")
    for node in ast.walk(original):
        calls_helper = any(
            isinstance(part, ast.Name) and f"def {part.id}(" in source for part in ast.walk(node)
        )
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Return) and not calls_helper:
            before, after = lines[: node.lineno - 1], lines[node.end_lineno :]
            old = lines[node.lineno - 1 : node.end_lineno]
            new = " " * node.col_offset + "fresh = len('new') + 1"
            for middle in [new], [new, *old], [" " * node.col_offset + "pass"]:
                yield "\n".join(before + middle + after)


def alike(*sources, fingerprinter=FINGERPRINTER):
    """The groups of alike files, by their positions, each with its Likeness."""
    results = {name: ProblemResult("passed", name, cases=1) for name in FUNCTIONS}
    rows = []
    for index, source in enumerate(sources):
        prints = fingerprinter.of_file(source, parse(source, "").outline, Report("", results))
        rows.append(SubmissionResult(Identity(str(index)), f"{index}.py", fingerprints=prints))
    found = find_likenesses(people_of(rows), models={})
    return {"".join(each.name for each in likeness.people): likeness for likeness in found}


def test_one_changed_statement_hides_no_copy():
    edits = list(edits_of(SAMPLES[0], "mastermindScore"))
    assert len(edits) >= 6
    for edited in edits[::4]:
        assert "mastermindScore" in alike(SAMPLES[0], disguised(edited))["01"].problems


def test_one_huge_statement_is_not_the_one_that_changed():
    tables = [f"def playPoker(d, p):\n    return {list(range(n, n + 200))}\n" for n in (0, 1)]
    assert alike(*tables) == {}


SHORT = "".join(
    f"def {name}(text):\n    total = {n}\n    for letter in text:\n"
    f"        total += ord(letter) % {n + 2} * len(text)\n    return str(total)\n"
    for n, name in enumerate(FUNCTIONS)
)


def test_short_solutions_are_alike_as_a_whole():
    assert list(fingerprints(SHORT)) == [ALL_SOLUTIONS]
    [likeness] = alike(SHORT, RIGHT, disguised(SHORT.replace("= 0", "= 9"))).values()
    assert (len(likeness.people), likeness.problems, likeness.is_same_file) == (2, [], False)


def test_identical_files_are_alike_however_short():
    short = "def funDecode1(msg):\n    backwards = msg[::-1]\n    return backwards\n"
    found = alike(short, short + "\n\n", disguised(short))
    assert list(found) == ["01"] and found["01"].is_same_file


def test_the_same_small_edit_to_the_starter_is_not_alike():
    edited = RIGHT.replace("==", "!=", 1)
    assert (
        alike(
            edited, edited, RIGHT, RIGHT, fingerprinter=Fingerprinter(hw3b.replace(starter=RIGHT))
        )
        == {}
    )


def test_released_fingerprints_are_compared_and_renewed():
    report = Report("", {"playPoker": ProblemResult("passed", "playPoker", cases=1)})
    models = {"playPoker": "f6b3488ad2cf13e5a8d3edb6ffcb3c8b"}
    rows = [SubmissionResult(Identity("a"), "a.py", report, source=SOLVED, fingerprints=models)]
    assert find_likenesses(people_of(rows), models)[0].is_the_model
    rows, models = Fingerprinter(hw3b).renewed(rows, models)
    assert rows[0].fingerprints["playPoker"] == fingerprints(SOLVED)["playPoker"]
    assert find_likenesses(people_of(rows), models)[0].is_the_model


def test_short_code_and_the_starters_count_for_nothing():
    assert fingerprints(HALF) == fingerprints(RIGHT, hw3b.replace(starter=RIGHT)) == {}


def test_only_the_instructor_is_told_and_no_score_changes(grade, tmp_path):
    files = {"a.py": RIGHT, "b.py": disguised(RIGHT), "c.py": SOLVED, "d.py": HALF, "e.py": HALF}
    write_class(tmp_path / "class", files)
    grade("class", assignment=None)
    index = (tmp_path / "out/index.html").read_text("utf-8")
    items = re.findall("<li>(.*)</li>", index.partition('id="alike"')[2].partition("</ul>")[0])
    flagged = {tuple(re.findall(r">(\w)</a>", item)): "model answer" in item for item in items}
    assert flagged == {("a", "b"): False, ("c",): True, ("d", "e"): False}
    assert list(column(tmp_path / "out", "final").values()) == ["30", "30", "33", "0.5", "0.5"]
    for name in "grades.csv", "feedback/a.html", "feedback/c.html":
        assert not re.search("alike|model answer", (tmp_path / "out" / name).read_text("utf-8"))


def test_a_group_is_not_like_itself(grade, tmp_path):
    metadata = METADATA.partition("submission_4402")[0]
    files = {"submission_4401/hw3b.py": RIGHT, "submission_metadata.yml": metadata}
    write_class(tmp_path / "class", files)
    assert "alike" not in grade("class", assignment=None)
    assert column(tmp_path / "out", "score") == {"Learner One": "30", "Learner Two": "30"}
