"""Nothing is lost or lowered in silence, and marks work as a course needs them to."""

import errno
import json
import shutil
from pathlib import Path

import pytest

from stringlab.classroom import publishing, results_folder
from tests.classroom.helpers import SMALL, column, snapshot, write_class
from tests.classroom.quick import run_no_code, work
from tests.helpers import on_linux

OUT = Path("out")
MARKS = 'learner,style,override,comment\na,2,,"Tidy, please"\nb,,25,\n'
FINALS = {"a": "18", "b": "25", "d": ""}


def put(files):
    write_class(Path(), files)


@pytest.fixture(autouse=True)
def graded(monkeypatch, grade):
    run_no_code(monkeypatch)
    put({"c/a.py": work(20), "c/b.py": work(10), "list.csv": "name\na\nb\nd\n"})
    put({"out/marks.csv": MARKS})
    grade("c", "--roster", "list.csv")


def results():
    return {path: data for path, data in snapshot(OUT).items() if "interrupted" not in path.parts}


@pytest.mark.parametrize("text", ["", "learner,style\na,\nb,\n"])
def test_emptied_marks_are_refused_unless_named_and_can_be_put_back(grade, text):
    put({"out/marks.csv": text})
    assert "had marks, and now has none" in grade(status=2)
    assert column(OUT, "final") == FINALS
    printed = grade("--marks", "out/marks.csv")
    assert "drops marks of 2 learners: a, style and comment; b, override" in printed
    assert "lowers the final grade of 1 learner: b, from 25 to 10" in printed
    shutil.copy(OUT / "earlier-1/marks.csv", OUT)
    grade()
    assert column(OUT, "final") == FINALS
    assert len((OUT / "marks.csv").read_text("utf-8").splitlines()) == 1 + len(FINALS)
    assert "Tidy, please" in (OUT / "feedback/a.html").read_text("utf-8")


def test_a_copy_of_earlier_results_is_a_results_folder(grade):
    put({"a.py": work(5), "out/marks.csv": ""})
    grade("a.py", "--update", "--marks", "out/marks.csv")
    grade(out="out/earlier-1")
    assert column(OUT / "earlier-1", "final") == FINALS


def test_a_roster_that_lacks_someone_is_told(grade):
    put({"list.csv": "name\nb\nd\n"})
    assert "no longer fills the gradebook's cell of 1 learner: a" in grade("--roster", "list.csv")
    assert "a,18" in (OUT / "earlier-1/gradebook.csv").read_text()


def test_a_list_too_long_to_print_is_kept_whole(grade):
    names = [f"learner{number}" for number in range(100, 140)]
    for points in 2, 1:
        put({f"c/{name}.py": work(points) for name in names})
        grade("c")
    why = (OUT / "earlier-1/why.txt").read_text()
    assert all(f"{name}, from 2 to 1" in why for name in names)


def test_an_override_that_holds_back_a_resubmission_is_told(grade):
    put({"b.py": work(30)})
    assert "b, 25 in place of 30" in grade("b.py", "--update")
    assert "25 in place of 30" in (OUT / "index.html").read_text("utf-8")


def test_a_deduction_with_no_score_does_not_count_as_applied(grade):
    put({"out/marks.csv": MARKS + "d,3,,\n"})
    printed = grade()
    assert "Applied marks for 2 learners" in printed and "No score for the marks" in printed


def test_an_appeal_adds_points_and_the_learner_sees_why(grade):
    put({"out/marks.csv": "learner,style,appeal,comment\na,2,3,Case 4 was unfair\n"})
    grade()
    page = (OUT / "feedback/a.html").read_text("utf-8")
    assert "Final grade: 21" in page and "Case 4 was unfair" in page


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_marks_gain_a_line_for_a_newcomer_and_lose_no_byte(grade, encoding):
    text = "learner;comment\r\na;Très bien, élève"
    put({"out/marks.csv": text.encode(encoding), "list.csv": "name\na\nb\nd\nZoë\n"})
    for _ in range(2):
        grade("--roster", "list.csv")
        assert (OUT / "marks.csv").read_bytes() == f'{text}\r\n"Zoë";""\r\n'.encode(encoding)


def test_a_problem_that_a_person_marks_holds_the_grade_until_it_is_marked(grade):
    text = SMALL.read_text().replace("problems=[", "problems=[HandMarked('Drawing', 5),")
    put({"drawn.py": text.replace("Group, ", "Group, HandMarked, ")})
    put({"list.csv": "name,Small homework\na,7\nb,\nd,\n"})
    printed = grade("c", "--roster", "list.csv", assignment="drawn.py")
    assert "still missing for 1 learner" in printed and "stay as they were: a." in printed
    assert column(OUT, "state") == {"a": "to mark", "b": "final", "d": "missing"}
    assert "a,7" in (OUT / "gradebook.csv").read_text()

    marks = (OUT / "marks.csv").read_text()
    assert marks.startswith(MARKS.replace("comment", 'comment,"Drawing"'))
    put({"out/marks.csv": marks.replace('please"', 'please",6')})
    assert "the mark for Drawing may be at most 5" in grade(assignment=None, status=2)
    for mark, final in ("0", "18"), ("4.5", "22.5"):
        put({"out/marks.csv": marks.replace('please"', f'please",{mark}')})
        assert "still missing" not in grade(assignment=None)
        assert f"a,{final}" in (OUT / "gradebook.csv").read_text()
        assert column(OUT, "Drawing (by hand)")["a"] == mark


@pytest.mark.parametrize(
    ("first", "second", "differs"),
    [
        ("", "compare=any_order", True),
        ("compare=lambda a, b: a == b", "compare=lambda a, b: a == b", False),
        ("compare=lambda a, b: a == b", "compare=lambda a, b: set(a) == set(b)", True),
        ("", "allow_slow=False", True),
        ("", "steps=5000", True),
        ("", "examples=[(3,)]", True),
    ],
)
def test_an_update_that_judges_another_way_says_so(grade, first, second, differs):
    text = SMALL.read_text().replace("Group, ", "any_order, Group, ")
    for name, option in ("first.py", first), ("second.py", second):
        put({name: text.replace("[(2,), (8,)])]", f"[(2,), (8,)])], {option}")})
    grade("c", assignment="first.py")
    assert ("met other cases" in grade("c/a.py", "--update", assignment="second.py")) == differs


@pytest.mark.parametrize("kept", [None, 0, 10, 300, -20])
def test_damaged_results_never_block_a_regrade(grade, kept):
    stored = OUT / "results.json"
    if kept is None:
        stored.unlink()
    else:
        stored.write_bytes(stored.read_bytes()[:kept])
    assert "grade the class again" in grade(status=2)
    put({"c/a.py": work(15)})
    printed = grade("c")
    assert "lowers the final grade of 1 learner: a, from 18 to 13" in printed
    is_roster_saved = kept == -20
    assert ("Lost with it are any --roster" in printed) != is_roster_saved
    assert (OUT / "gradebook.csv").exists() == is_roster_saved
    assert (OUT / "earlier-1/gradebook.csv").exists()


@pytest.mark.parametrize("junk", [7, "text", [[]], {"a": []}])
def test_no_field_that_is_damaged_blocks_a_regrade(grade, junk):
    data = json.loads((OUT / "results.json").read_text())
    for field in data.keys() - {"version", "marks"}:  # These have refusals of their own.
        (OUT / "results.json").write_text(json.dumps(data | {field: junk}))
        grade("c")
        assert column(OUT, "final")["a"] == "18", field


def interrupt(patch, owner, name, after=False):
    """Press Ctrl-C the first time that a function is called, or when that call ends."""
    real = getattr(owner, name)

    def press(*args):
        patch.setattr(owner, name, real)
        if after:
            real(*args)
        raise KeyboardInterrupt

    patch.setattr(owner, name, press)


@pytest.mark.parametrize(
    "moment",
    [
        (publishing, "index_page"),
        (results_folder, "write_plan"),
        (results_folder, "write_plan", True),
    ],
)
def test_ctrl_c_before_the_swap_keeps_both_and_no_later_run_finishes_it(grade, monkeypatch, moment):
    put({"a.py": work(5)})
    before = results()
    interrupt(monkeypatch, *moment)
    assert "the results of 1 learner are in" in grade("a.py", "--update", status=130)
    assert column(OUT / "interrupted", "final") == {"a": "3"}
    assert results() == before
    grade()
    assert column(OUT, "final") == FINALS


def test_ctrl_c_after_the_swap_still_tells_what_was_lowered(grade, monkeypatch):
    put({"a.py": work(5)})
    interrupt(monkeypatch, results_folder, "finish_swap", after=True)
    printed = grade("a.py", "--update", status=130)
    assert "had already replaced" in printed and "a, from 18 to 3" in printed
    assert not (OUT / "interrupted").exists()


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (shutil, "copy2"),
        (Path, "write_bytes"),
        (results_folder, "write_plan"),
        (results_folder, "finish_swap"),
    ],
)
def test_a_full_disk_is_one_line_and_changes_nothing(grade, monkeypatch, owner, name):
    def fail(*args, **options):
        if name != "copy2" or args[0].parent.name == "feedback":
            raise OSError(errno.ENOSPC, "No space left on device")

    put({"a.py": work(5)})
    before = results()
    with monkeypatch.context() as patch:
        patch.setattr(owner, name, fail)
        printed = grade("a.py", "--update", status=2)
    assert printed.endswith("No space left on device\n") and "[" not in printed
    assert results() == before
    grade()
    assert column(OUT, "final") == FINALS


@on_linux
def test_results_are_on_the_disk_before_the_earlier_ones_go(grade, tmp_path, monkeypatch):
    forced = []

    def note(descriptor):
        forced.append(Path(f"/proc/self/fd/{descriptor}").readlink())

    monkeypatch.setattr("os.fsync", note)
    write_class(tmp_path / "fresh", {"one.py": "def halves(n):\n    return 1\n"})
    grade("fresh", out="new")
    in_draft = {path.name for path in forced if ".draft-" in str(path)}
    assert {"grades.csv", "results.json", "one.html"} <= in_draft
    assert any("marks.csv" in path.name for path in forced)
