import ast
import re

import pytest

from stringlab.classroom.similarity.fingerprints import Fingerprinter
from stringlab.grading.submission import parse
from stringlab.hw3b import assignment as hw3b
from tests.classroom.helpers import HALF, RIGHT, column, write_class
from tests.classroom.test_platforms import METADATA
from tests.helpers import ROOT, SOLVED

FUNCTIONS = {problem.name: problem.name for problem in hw3b.problems}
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
    prints = [
        each for source in [SOLVED, RIGHT, *SAMPLES] for each in fingerprints(source).values()
    ]
    assert len(prints) == len(set(prints))


def test_a_changed_step_makes_another_solution():
    assert fingerprints(RIGHT) != fingerprints(RIGHT.replace("==", "!=", 1))


def test_short_code_and_the_starters_count_for_nothing():
    assert fingerprints(HALF) == fingerprints(RIGHT, hw3b.replace(starter=RIGHT)) == {}


def test_only_the_instructor_is_told_and_no_score_changes(grade, tmp_path):
    files = {"a.py": RIGHT, "b.py": disguised(RIGHT), "c.py": SOLVED, "d.py": HALF, "e.py": HALF}
    write_class(tmp_path / "class", files)
    grade("class", assignment=None)
    index = (tmp_path / "out/index.html").read_text("utf-8")
    items = re.findall("<li>(.*)</li>", index.partition('id="alike"')[2].partition("</ul>")[0])
    flagged = {tuple(re.findall(r">(\w)</a>", item)): "model answer" in item for item in items}
    assert flagged == {("a", "b"): False, ("c",): True}
    assert list(column(tmp_path / "out", "final").values()) == ["30", "30", "33", "0.5", "0.5"]
    for name in "grades.csv", "feedback/a.html", "feedback/c.html":
        assert not re.search("alike|model answer", (tmp_path / "out" / name).read_text("utf-8"))


def test_a_group_is_not_like_itself(grade, tmp_path):
    metadata = METADATA.partition("submission_4402")[0]
    files = {"submission_4401/hw3b.py": RIGHT, "submission_metadata.yml": metadata}
    write_class(tmp_path / "class", files)
    assert "alike" not in grade("class", assignment=None)
    assert column(tmp_path / "out", "score") == {"Learner One": "30", "Learner Two": "30"}
