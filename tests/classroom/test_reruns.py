"""From the download to the gradebook, and all that happens to a results folder after that."""

import json
import zipfile
from pathlib import Path

import pytest

from stringlab import cli
from stringlab.classroom import class_run
from stringlab.classroom.records import Reason
from tests.classroom.helpers import (
    HALF,
    HALVES,
    SMALL,
    WRONG,
    column,
    read_grades,
    reasons,
    snapshot,
    write_class,
)
from tests.classroom.test_gradebook import CANVAS, filled

ONE, TWO = "onelearner_1001_50001_hw3b.py", "2_learner_LATE_1002_50002_hw3b.py"


def test_from_canvas_and_back(grade, out, tmp_path, monkeypatch):
    write_class(tmp_path, {f"c/{ONE}": HALVES, f"c/{TWO}": WRONG, "export.csv": filled(CANVAS)})
    assert "Canvas" in grade("c", "--roster", "export.csv", "--column", "Homework 3b")
    assert (
        list(read_grades(out, "id")["1002"])[-7:] == "note id section late page final state".split()
    )
    assert column(out, "late", "id") == {"1001": "", "1002": "yes", "1003": ""}
    assert "funDecode1 fails" in column(out, "note", "id")["1002"]
    first = snapshot(out)
    (tmp_path / "export.csv").unlink()
    with monkeypatch.context() as patch:
        patch.delattr(class_run, "grade_all")
        grade()
        assert snapshot(out) == first
        marks = "id,style,override,comment\n1001,2.5,,<b>Tidy</b>\n1003,,7,\n"
        (out / "marks.csv").write_text(marks)
        grade()
    for _ in "drawn again", "graded again":
        assert column(out, "score", "id") == {"1001": "30", "1002": "0", "1003": ""}
        assert column(out, "final", "id") == {"1001": "27.5", "1002": "0", "1003": "7"}
        expected = filled(CANVAS, "27.5", "0").replace("EX,12", "EX,7")
        assert (out / "gradebook.csv").read_bytes() == expected.encode()
        pages = {id_: (out / page).read_bytes() for id_, page in column(out, "page", "id").items()}
        assert b"27.5 / 30" in pages["1001"] and b"&lt;b&gt;Tidy" in pages["1001"]
        with zipfile.ZipFile(out / "feedback.zip") as archive:
            one, two = "onelearner_1001_50001_feedback.py", "n2_learner_1002_50002_feedback.py"
            assert set(archive.namelist()) == {one, two}
            assert b"27.5 / 30" in archive.read(one) and b"funDecode1(" in archive.read(two)
        grade("c")
    assert (out / "marks.csv").read_text() == marks
    assert [path.name for path in out.glob("earlier-*")] == ["earlier-1"]  # For the style mark.


@pytest.mark.parametrize(
    ("path", "folder"),
    [
        ("L Öne_7001_assignsubmission_file_/hw3b.py", "L Öne_7001_assignsubmission_file_"),
        ("L One_7001_assignsubmission_onlinetext/a.html", "L One_7001_assignsubmission_file"),
        ("1-2 - L One - Sep 9, 2020 930 AM - hw3b.py", "1-2 - L One - Sep 9, 2020 930 AM"),
    ],
)
def test_feedback_goes_into_the_learners_own_folder(grade, out, tmp_path, path, folder):
    write_class(tmp_path / "c/wrapper", {path: HALF})
    grade("c")
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        assert archive.namelist() == [f"{folder}/feedback.html"]


def test_a_run_that_drops_learners_keeps_the_earlier_one_and_no_stale_upload(grade, out, tmp_path):
    write_class(tmp_path, {f"c/{ONE}": HALF, "d/other.py": HALF})
    grade("c")
    before = {path.relative_to(out): data for path, data in snapshot(out).items()}
    assert "onelearner (1001)" in grade("d")
    kept = {
        path.relative_to(out / "earlier-1"): d for path, d in snapshot(out / "earlier-1").items()
    }
    assert "drops the submission of 1 learner" in kept.pop(Path("why.txt")).decode()
    assert kept == {
        p: d for p, d in before.items() if p.name not in ("marks.csv", ".stringlab-lock")
    }
    assert not (out / "feedback.zip").exists()


@pytest.mark.parametrize("name", ["grades.csv", "feedback/a.html"])
def test_an_update_keeps_the_rest_and_someones_edits(grade, out, tmp_path, name):
    write_class(tmp_path, {"c/a.py": HALF, "c/b.py": WRONG, "b.py": HALF})
    grade("c")
    edited = (out / name).read_bytes().replace(b",", b";") + b"a TA's words"
    (out / name).write_bytes(edited)
    (tmp_path / "c/a.py").unlink()
    assert f"edited {name}" in grade("b.py", "--update")
    assert column(out, "score") == {"a": "0.5", "b": "0.5"}
    assert (out / "earlier-1" / name).read_bytes() == edited


@pytest.mark.parametrize(
    ("given", "file", "scores"),
    [
        ("c/secB/one/hw3b.py", "c/secB/one/hw3b.py", ["0", "0.5", "0"]),
        ("c/secA/one", "c/secA/one/hw3b.py", ["0.5", "0", "0"]),
        ("fix", "fix/secB/one/hw3b.py", ["0", "0.5", "0"]),
        ("two/hw3b.py", "two/hw3b.py", ["0", "0", "0.5"]),
        ("secC/two.py", "secC/two.py", ["0", "0", "0", "0.5"]),
        ("two", "two/strings.py", ["0", "0", "0.5"]),
        ("two/zed.py", "two/zed.py", ["0", "0", "0", "0.5"]),
        ("one.py", "one.py", None),
        ("fix/hw3b.py", "fix/hw3b.py", None),
    ],
)
def test_an_update_replaces_the_right_row_or_none(grade, out, tmp_path, given, file, scores):
    folders = "secA/one", "secB/one", "secB/two"
    write_class(tmp_path / "c", {f"{folder}/hw3b.py": WRONG for folder in folders})
    grade("c")
    write_class(tmp_path, {file: HALF})
    printed = grade(given, "--update", status=0 if scores else 2)
    assert list(column(out, "score", "page").values()) == (scores or ["0"] * 3)
    assert scores or "whose" in printed


def test_an_update_takes_one_learners_folder_from_a_platform(grade, out, tmp_path):
    write_class(tmp_path / "c", {f"L_{n}_assignsubmission_file/hw3b.py": WRONG for n in (1, 2)})
    grade("c")
    write_class(tmp_path, {"L_2_assignsubmission_file_/strings.py": HALF})
    grade("L_2_assignsubmission_file_", "--update")
    assert column(out, "score", "id") == {"1": "0", "2": "0.5"}


def test_an_update_tells_of_an_earlier_attempt(grade, tmp_path):
    write_class(tmp_path, {"c/a@x.edu_1_hw3b.py": HALF, "c/a@x.edu_2_hw3b.py": WRONG})
    grade("c")
    assert "is an earlier attempt" in grade("c/a@x.edu_1_hw3b.py", "--update")


def test_a_marks_file_elsewhere_is_remembered_and_missed(grade, out, tmp_path):
    write_class(tmp_path, {"c/a.py": HALF, "mine.csv": "learner,override\na,9"})
    grade("c", "--marks", "mine.csv")
    grade("c")
    assert column(out, "final") == {"a": "9"}
    (tmp_path / "mine.csv").unlink()
    assert "mine.csv, which is gone" in grade("c", status=2)
    assert "replaced by every run" in grade("--marks", "out/grades.csv", status=2)


def test_another_assignment_opens_without_its_file_and_is_not_mixed(grade, out, tmp_path):
    write_class(tmp_path, {"c/a.py": HALVES, "c/b.py": WRONG})
    grade("c", "--seed", "5")
    before = snapshot(out)
    grade(assignment=None)
    grade("c/b.py", "--update")
    assert snapshot(out) == before
    assert "give the same --assignment" in grade("c", "--update", assignment=None, status=2)
    assert "or choose another --out" in grade("c", assignment=None, status=2)
    assert snapshot(out) == before


def test_a_run_that_forgot_its_assignment_can_be_made_again_unless_it_has_marks(grade, out):
    write_class(Path("c"), {"a.py": HALVES})
    assert "add --assignment" in grade("c", assignment=None)
    (out / "marks.csv").write_text("learner,override\na,1")
    assert "has marks for" in grade("c", status=2)
    (out / "marks.csv").unlink()
    grade("c")
    assert column(out, "score") == {"a": "30"}


def test_an_update_from_an_undecided_folder_is_not_the_whole_folders(grade, out, tmp_path):
    write_class(tmp_path / "c", {"a/hw3b.py": HALF, "tutor/b.py": HALF, "tutor/d.py": WRONG})
    assert "tutor: tutor" in grade("c")
    assert reasons(out)["tutor"] is Reason.SEVERAL_LEARNERS
    grade("c/tutor/b.py", "--update")
    assert column(out, "score") == {"a": "0.5", "b": "0.5", "tutor": ""}


def test_a_file_named_like_a_flag_does_not_make_its_folder_undecided(grade, out, tmp_path):
    write_class(tmp_path / "c", {"a/hw3b.py": WRONG, "b/--layout.pdf": ""})
    assert "--layout" not in grade("c")
    write_class(tmp_path / "c", {"b/strings.py": HALF})
    grade("c/b", "--update")
    assert column(out, "score") == {"a": "0", "b": "0.5"}


def test_a_regrade_that_a_later_run_undoes_is_kept(grade, out, tmp_path):
    write_class(tmp_path, {"c/a.py": WRONG, "c/b.py": WRONG, "again/a.py": HALVES})
    grade("c")
    assert "earlier-1" not in grade("again", "--update")
    regraded = column(out, "score")
    assert "lowers the final grade of 1 learner: a, from 30 to 0" in grade("c")
    assert column(out / "earlier-1", "score") == regraded != column(out, "score")


@pytest.mark.parametrize(
    ("first", "second", "differs"),
    [
        (["a.py"], ["a.pack"], False),
        (["a.py", "--seed", "7"], ["a.py"], False),
        (["a.py", "--seed", "7"], ["a.pack"], True),
        (["a.py", "--seed", "7"], ["a.py", "--seed", "8"], True),
        (["a.py"], ["stricter.py"], True),
    ],
)
def test_an_update_on_other_terms_says_so(grade, tmp_path, first, second, differs):
    text = SMALL.read_text().replace("[(3,), (4,), (7,)]", "lambda rng: [(rng.randrange(999),)]")
    stricter = text.replace('["sorted"]', '["sorted", "lambda"]')
    write_class(tmp_path, {"a.py": text, "stricter.py": stricter, "c/b.py": HALF, "c/d.py": HALF})
    assert cli._run(["assignment", "pack", "a.py", "--out", "a.pack"]) == 0
    grade("c", *first[1:], assignment=first[0])
    printed = grade("c/b.py", "--update", *second[1:], assignment=second[0])
    assert ("met other cases" in printed) == differs
    assert "met other cases" not in grade("c/b.py", "--update", assignment=first[0])


def test_results_that_cannot_be_read_are_never_lost(grade, out, tmp_path):
    write_class(tmp_path / "c", {"a.py": HALF})
    assert "no results yet" in grade("c", "--update", status=2)
    grade("c")
    stored = (out / "results.json").read_text()
    (out / "results.json").write_text(json.dumps(json.loads(stored) | {"version": 5}))
    assert "newer stringlab" in grade("c", status=2)
    (out / "results.json").write_text(stored[:300])
    assert "is damaged" in grade(status=2)
    grade("c")
    assert (out / "earlier-1/results.json").read_text() == stored[:300]
