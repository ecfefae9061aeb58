import tarfile
import zipfile

import pytest

from stringlab._default import assignment as hw3b
from stringlab.classroom import download
from stringlab.classroom.download import Download, open_entries
from stringlab.classroom.feedback import page_paths
from stringlab.classroom.records import Identity, Person, Reason
from stringlab.classroom.submissions import find_submissions

LINTER = "cs112_f20_week3_linter.py"


def content(name):
    is_homework = "hw3" in name.lower() and "hw3a" not in name or name.endswith("mine.py")
    return f"def playPoker(): return {name!r}" if is_homework else "x = 1"


@pytest.fixture(params=["folder", "zip"])
def found_in(request, tmp_path):
    def make(names):
        source = tmp_path / "class"
        if request.param == "zip":
            with zipfile.ZipFile(source, "w") as archive:
                for name in names:
                    archive.writestr(name, "" if name.endswith("/") else content(name))
        for name in names if request.param == "folder" else ():
            (source / (name + "x")).parent.mkdir(parents=True, exist_ok=True)
            if not name.endswith("/"):
                (source / name).write_text(content(name))
        with open_entries(source) as entries:
            return find_submissions(Download("class", entries), hw3b)

    return make


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            ["a.py", "b_hw3b.py", "HW3B.PY", "hw3b (1).py", LINTER, "__MACOSX/._a.py", ".DS_Store"],
            {"a": "a.py", "b": "b_hw3b.py", "HW3B": "HW3B.PY", "hw3b (1)": "hw3b (1).py"},
        ),
        (
            ["a/hw3b (1).py", f"a/{LINTER}", "b/w/HW3B.PY", "b/w/hw3a.py", "c/mine.py", "c/x.py"],
            {"a": "a/hw3b (1).py", "b": "b/w/HW3B.PY", "c": "c/mine.py"},
        ),
        (
            ["a_1@x.edu_9_hw3b.py", "A_1@x.edu_10_hw3b.py", "splinter@x.edu_1_hw3b.py"],
            {"a_1@x.edu": "A_1@x.edu_10_hw3b.py", "splinter@x.edu": "splinter@x.edu_1_hw3b.py"},
        ),
        (
            ["on/a@x.edu_1_hw3b.py", "on/b@x.edu_1_hw3b.py", "late/a@x.edu_2_hw3b.py"],
            {"a@x.edu": "late/a@x.edu_2_hw3b.py", "b@x.edu": "on/b@x.edu_1_hw3b.py"},
        ),
        (["a/hw3b.py", "a/old/hw3b.py", "b.py"], {"a": "a/hw3b.py", "b": "b.py"}),
        (["s_1_hw3b.py", "s_2_hw3b.py"], {"s_1": "s_1_hw3b.py", "s_2": "s_2_hw3b.py"}),
        (["all/a/hw3b.py", "all/b/hw3b.py"], {"a": "all/a/hw3b.py", "b": "all/b/hw3b.py"}),
        (["all/mine.py", "all/b.py"], {"mine": "all/mine.py", "b": "all/b.py"}),
        (["all/a.py", "all/b.py"], {"a": "all/a.py", "b": "all/b.py"}),
        (["a/week3/hw3b.py", "a/week3/helper.py"], {"a": "a/week3/hw3b.py"}),
        (["a/hw3b.py", "a/hw3b_old.py", "b/hw3b.py.txt"], {"a": "a/hw3b.py", "b": "b/hw3b.py.txt"}),
        (["Jose\u0301/hw3b.py"], {"José": "José/hw3b.py"}),
    ],
)
def test_who_handed_in_what(found_in, names, expected):
    assert {h.learner.name: h.entry.path for h in found_in(names).submissions} == expected


def test_a_choice_between_two_homeworks_is_noted(found_in):
    [submission] = found_in(["a/hw3b.py", "a/hw3b_old.py", "a/helper.py", "b/"]).submissions[:1]
    assert submission.note == "Chosen over a/hw3b_old.py."


def test_a_section_is_not_given_one_of_its_learners_scores(found_in):
    section = found_in(["a/hw3b.py", "tutor/c/hw3b.py", "tutor/d/hw3.py"]).submissions[1]
    assert section.entry is None
    assert section.reason is Reason.SEVERAL_LEARNERS and "(c, d)" in section.note


@pytest.mark.varies
def test_a_tar_is_not_taken_for_a_zip_inside_it(tmp_path):
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        archive.writestr("hw3b.py", "")
    with tarfile.open(tmp_path / "class.tar", "w") as tar:
        tar.add(tmp_path / "c.zip", "c.zip")
    with pytest.raises(ValueError, match="nor a zip"), open_entries(tmp_path / "class.tar"):
        pass


def test_nobody_is_dropped_silently(found_in):
    found = found_in(["a/hw3b.py", "a/hw3b (1).py", "b/", f"c/{LINTER}", "d.pdf", "list.csv"])
    assert [(submission.learner.name, submission.entry) for submission in found.submissions] == [
        (learner, None) for learner in "abcd"
    ]
    assert "cannot tell which file is meant: a/hw3b (1).py, a/hw3b.py" in found.submissions[0].note
    assert found.skipped == ["list.csv"]


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("MOST_ENTRIES", "files and folders"),
        ("MOST_LISTED", "those that are ignored"),
        ("ZIP_LIMIT", "larger"),
        ("UNPACKED_LIMIT", "unpacks"),
    ],
)
def test_a_zip_past_a_limit_is_refused(tmp_path, monkeypatch, limit, words):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for name in "abc":
            archive.writestr(name, "text")
    monkeypatch.setattr(download, limit, 2)
    with pytest.raises(ValueError, match=words), open_entries(tmp_path / "class.zip"):
        pass


def test_page_names_are_safe_and_distinct():
    names = ["../../x", "X", "x", "José", "CON", "<>", "a" * 300]
    names = list(page_paths(Person(k, submitter=Identity(n)) for k, n in enumerate(names)).values())
    expected = ["x", "X-2", "x-3", "Jose", "_CON", "learner", "a" * 50]
    assert list(names) == [f"feedback/{name}.html" for name in expected]


@pytest.mark.parametrize("ending", ["tar.gz", "TAR.BZ2", "tar.xz", "tgz", "tar", "7z", "py.gz"])
def test_another_kind_of_archive_is_its_learners_and_says_why_it_has_no_score(found_in, ending):
    found = found_in([f"learner_one.{ending}", "learner.two.py", "three.tar.py", "four.ipynb.pdf"])
    by_name = {submission.learner.name: submission for submission in found.submissions}
    assert set(by_name) == {"learner_one", "learner.two", "three.tar", "four"}
    assert "has to be unpacked" in by_name["learner_one"].note
