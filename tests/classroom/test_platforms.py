"""Each platform's download, as a folder, as a zip and inside a wrapper."""

import pytest

from stringlab._default import assignment as hw3b
from stringlab.classroom import download
from stringlab.classroom.download import Download, open_entries
from stringlab.classroom.platforms import moodle
from stringlab.classroom.submissions import find_submissions
from stringlab.core.errors import InputError
from tests.classroom.helpers import RIGHT, STARTER, WRONG, write_class, zipped

OTHER = "def longestRun(s):\n    return s\n"
METADATA = """---
submission_4401:
  :submitters:
  - :name: Learner One
    :sid: 001
    :email: One@example.edu
  - :name: Learner Two
    :sid: '002'
    :email: two@example.edu
  :created_at: 2020-09-19 18:01:02.000000000 Z
submission_4402:
  :submitters:
  - {":name": Learner Two, ":email": two@example.edu}
  :created_at: !ruby/object:Time 2020-09-19 15:00:00.0 -04:00
submission_4403:
  :submitters:
  - :name: Learner Three
    :sid:
    :email: three@example.edu
"""
DOWNLOADS = {
    "Canvas": (
        {
            "onelearner_1001_50001_hw3b.py": RIGHT,
            "twolearner_LATE_1002_50002_hw3b-1.py": RIGHT,
            "twolearner_LATE_1002_49999_hw3b.py": WRONG,
            "threelearner_1003_50003_hw3b.py": RIGHT,
            "threelearner_1003_50004_hw3a.py": OTHER,
            "threelearner_1003_50005_Screenshot 1.png": b"\x89PNG\0",
            "fourlearner_1004_50006_week3.zip": zipped({"w/hw3b.py": RIGHT, "w/x.py": OTHER}),
            "fivelearner_1005_text.html": "<p>see the link</p>",
            "sixlearner_1006_50007_cs112_f20_week3_linter.py": OTHER,
            "sevenlearner_1007_50008_hw3a.py": OTHER,
            "de_la_é_2_1008_50009_hw3b.py": WRONG,
            "onelearner_1009_50010_2020_09_work.py": WRONG,
            "testlearner_late_1010_50011_hw3b.py": STARTER,
            "testlearner_late_1010_50012_mine.py": RIGHT,
            "LATE_anon_aB3xZ_50013_hw3b.py": WRONG,
        },
        {"1001": RIGHT, "1002": RIGHT, "1003": RIGHT, "1004": RIGHT, "1005": None, "1006": None}
        | {"1007": None, "1008": WRONG, "1009": WRONG, "1010": RIGHT, "anon_aB3xZ": WRONG},
    ),
    "Moodle": (
        {
            "Learner One_7001_assignsubmission_file/hw3b.py": RIGHT,
            "Learner One_7001_assignsubmission_onlinetext/onlinetext.html": "<p>late</p>",
            "Learner One_7002_assignsubmission_file_/a_1_2_hw3b.py": WRONG,
            "Learner_3_7003_assignsubmission_file_hw3b.py": RIGHT,
            "Learner Four_7004_assignsubmission_onlinetext_onlinetext.html": "",
        },
        {"7001": RIGHT, "7002": WRONG, "7003": RIGHT, "7004": None},
    ),
    "Blackboard": (
        {
            "HW_3b_one_attempt_2020-09-18-10-00-00.txt": "Name: Learner One (one)\r\n",
            "HW_3b_one_attempt_2020-09-18-10-00-00_hw3b.py": WRONG,
            "HW_3b_one_attempt_2020-09-19-19-58-01.txt": "Name: Learner One (one)\r\n",
            "HW_3b_one_attempt_2020-09-19-19-58-01_hw3b.py": RIGHT,
            "HW_3b_two_attempt_2020-09-18-12-30-00_hw3b.py": RIGHT,
            "HW_3b_two_attempt_2020-09-19-12-30-00.txt": "Name: Learner (2) Two (two)\n" + RIGHT,
            "HW_3b_x_one_attempt_2020-09-19-12-30-00_hw3b.py": WRONG,
        },
        {"one": RIGHT, "two": None, "x_one": WRONG},
    ),
    "Brightspace": (
        {
            "index.html": "<p>comments</p>",
            "20001-3456 - Learner One - Sep 19, 2020 930 AM/hw3b.py": STARTER,
            "20001-3456 - Learner One - Sep 19, 2020 1205 PM/hw3b.py": WRONG,
            "20001-3456 - Learner One - Sep 19, 2020 758 PM/hw3b.py": RIGHT,
            "20002-3456 - Learner One - Sep 30, 2020 1159 PM/hw3b.py": RIGHT,
            "20002-3456 - Learner One - Oct 1, 2020 1201 AM/hw3b.py": WRONG,
            "20003-3456 - Learner Three-Four - Oct 1, 2020 1201 AM - hw3b.py": WRONG,
            "20003-3456 - Learner Three-Four - Oct 1, 2020 101 AM - hw3b - Copy.py": RIGHT,
        },
        {"20001": RIGHT, "20002": WRONG, "20003": RIGHT},
    ),
    "Gradescope": (
        {
            "assignment_77_export/submission_4401/hw3b.py": RIGHT,
            "assignment_77_export/submission_4402/hw3b.py": WRONG,
            "assignment_77_export/submission_metadata.yml": METADATA,
        },
        {"one@example.edu": RIGHT, "two@example.edu": WRONG, "three@example.edu": None},
    ),
    "GitHub Classroom": (
        {
            "hw-3b-submissions/hw-3b-one-1/hw3b.py": RIGHT,
            "hw-3b-submissions/hw-3b-one-2/src/hw3b.py": WRONG,
            "hw-3b-submissions/hw-3b-one-2/hw3b.py": STARTER,
            "hw-3b-submissions/hw-3b-three/README.md": "",
        },
        {"one-1": RIGHT, "one-2": WRONG, "three": None},
    ),
    "Classroom 50": (
        {
            "cs1-hw-3b_submissions_2026_10_06_T_09_00_00/scores.csv": "",
            "cs1-hw-3b_submissions_2026_10_06_T_09_00_00/cs1-hw-3b-one/hw3b.py": RIGHT,
            "cs1-hw-3b_submissions_2026_10_06_T_09_00_00/cs1-hw-3b-one/result.json": "{}",
            "cs1-hw-3b_submissions_2026_10_06_T_09_00_00/cs1-hw-3b-l-two/hw3b.py": WRONG,
        },
        {"one": RIGHT, "l-two": WRONG},
    ),
    "Autolab": (
        {
            "9_one@example.edu_hw3b_handin.py": WRONG,
            "10_one@example.edu_hw3b_handin.py": RIGHT,
            "1_t_2@example.edu_hw3b_handin.py": WRONG,
        },
        {"one@example.edu": RIGHT, "t_2@example.edu": WRONG},
    ),
}


@pytest.fixture
def find(tmp_path):
    """Gives what was found, and each learner's chosen text."""

    def find_in(files, layout=None, name="class"):
        if name.endswith(".zip"):
            (tmp_path / name).write_bytes(zipped(files))
        else:
            write_class(tmp_path / name, files)
        with open_entries(tmp_path / name) as entries:
            found = find_submissions(Download(name, entries), hw3b, layout)
            texts = {
                who.id or "/".join(filter(None, [who.section, who.name])): e and e.read().decode()
                for who, e, *_ in found.submissions
            }
        assert len(texts) == len(found.submissions)
        return found, texts

    return find_in


@pytest.mark.varies
@pytest.mark.parametrize(("name", "wrapper"), [("c", ""), ("c.zip", ""), ("c.zip", "My files/x/")])
@pytest.mark.parametrize("platform", DOWNLOADS)
def test_a_download_gives_each_learner_their_last_work(find, platform, name, wrapper):
    files, expected = DOWNLOADS[platform]
    found, texts = find({wrapper + path: text for path, text in files.items()}, name=name)
    assert (found.description, texts) == (f"a download from {platform}", expected)
    assert found.skipped == []
    assert all(submission.entry or submission.note for submission in found.submissions)
    assert not any(h.learner.doubt or h.learner.section for h in found.submissions)


@pytest.mark.parametrize(
    ("path", "id_"),
    [
        ("submissions/learner_2_1001_50001_hw3b.py", "1001"),
        ("learner_1001_50001_3_hw.py", "1001"),
        ("Learner One_7001_assignsubmission_file/hw3b.py", "7001"),
        ("Homework 3b_x_one_attempt_2020-09-19-12-30-00_hw3b.py", "x_one"),
        ("20001-3456 - Learner One - 19 Sep 2020 1930/hw3b.py", "20001"),
        ("12_one@example.edu_1_hw3b.py", "12_one@example.edu"),
    ],
)
def test_a_lone_learner(find, path, id_):
    assert find({path: RIGHT})[1] == {id_: RIGHT}


def test_github_classrooms_own_folder_may_be_the_download(find):
    assert find({"a3-one/hw3b.py": RIGHT}, name="a3-submissions")[1] == {"one": RIGHT}


def test_sections_of_a_platform_and_a_file_added_by_hand(find):
    found, texts = find(
        {
            "all/secA/one_1001_50001_hw3b.py": RIGHT,
            "all/secA/two_LATE_1002_50002_homework.py": WRONG,
            "all/secA/emailed_hw3b.py": WRONG,
            "all/secB.zip": zipped({"three_1003_50003_w.zip": zipped({"hw3b.py": RIGHT})}),
        }
    )
    assert texts == {"1001": RIGHT, "1002": WRONG, "1003": RIGHT, "secA/emailed": WRONG}
    assert [(h.learner.name, h.learner.section, h.learner.late) for h in found.submissions] == [
        ("emailed", "secA", False),
        ("one", "secA", False),
        ("three", "secB", False),
        ("two", "secA", True),
    ]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"one/hw3b.py": STARTER, "one/mastermind.py": RIGHT}
            | {"two/hw3b.py": STARTER + "# mine", "two/week3/hw3b.py": RIGHT},
            {"one": RIGHT, "two": RIGHT},
        ),
        (
            {"secA/one.py": RIGHT, "secA/two/hw3b.py": WRONG, "Section B/one/hw3b.py": WRONG},
            {"secA/one": RIGHT, "secA/two": WRONG, "Section B/one": WRONG},
        ),
        (
            {"Mon/a.py": RIGHT, "Mon/b.py": WRONG, "Tue/c.py": WRONG, "Tue/d.py": RIGHT},
            {"Mon/a": RIGHT, "Mon/b": WRONG, "Tue/c": WRONG, "Tue/d": RIGHT},
        ),
        (
            {"one.zip": zipped({"hw3b.py": RIGHT}), "two.py": WRONG, "two.pdf": ""},
            {"one": RIGHT, "two": WRONG},
        ),
        (
            {"one_lab3/strings.py": RIGHT, "two_lab3/strings.py": WRONG, "IMG_20_12_1.txt": ""},
            {"one_lab3": RIGHT, "two_lab3": WRONG},
        ),
        ({"submissions/one/hw3b.py": RIGHT, "submissions/one/hw3b_old.py": WRONG}, {"one": RIGHT}),
        (
            {"one/hw3b_2020_10_a.py": RIGHT, "two/hw3b_2020_10_b.py": WRONG},
            {"one": RIGHT, "two": WRONG},
        ),
        (
            {"one_2020_10_hw3b.py": RIGHT, "two_2020_10_hw3b.py": WRONG},
            {"one_2020_10": RIGHT, "two_2020_10": WRONG},
        ),
        (
            {"one/hw3b.py": RIGHT, "two/hw3b.py": WRONG, "two/IMG_20200918_1234_1.png": ""},
            {"one": RIGHT, "two": WRONG},
        ),
        (
            {
                "1-2 - Learner One - Sep 19, 2020 930 AM/hw3b.py": RIGHT,
                "1-3 - Learner Two - Sep 19, 2020 931 AM/hw3b.py": WRONG,
            },
            {"Learner One": RIGHT, "Learner Two": WRONG},
        ),
    ],
)
def test_nobody_gets_anothers_work(find, files, expected):
    assert find(files)[1] == expected


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        (None, {"a": RIGHT, "tutor": None}),
        ("sections", {"a": RIGHT, "tutor/b": WRONG, "tutor/c": RIGHT}),
        ("folders", {"a": RIGHT, "tutor": WRONG}),
    ],
)
def test_an_ambiguous_folder_names_the_flag_that_settles_it(find, layout, expected):
    found, texts = find({"a/hw3b.py": RIGHT, "tutor/b_hw3b.py": WRONG, "tutor/c.py": RIGHT}, layout)
    assert texts == expected
    assert ("--layout sections" in found.submissions[1].note) == (layout is None)


@pytest.mark.parametrize("layout", [None, "files"])
def test_files_that_name_nobody_are_said_to(find, layout):
    found, texts = find({"Homework 3b/hw3b.py": RIGHT, "Homework 3b/hw3b(1).py": WRONG}, layout)
    assert texts == {"hw3b": RIGHT, "hw3b(1)": WRONG}
    assert {"--layout files" in h.learner.doubt for h in found.submissions} == {layout is None}


def test_gradescope_without_its_metadata_names_nobody(find):
    found, texts = find({f"assignment_7_export/submission_{n}/hw3b.py": RIGHT for n in (1, 2)})
    assert list(texts) == ["submission_1", "submission_2"]
    assert "submission_metadata.yml" in found.submissions[0].learner.doubt


@pytest.mark.parametrize("text", ["a: [", "[" * 200_000], ids=["open", "deep"])
def test_damaged_metadata_is_refused(find, text):
    with pytest.raises(InputError, match="is damaged"):
        find({"submission_metadata.yml": text, "submission_1/hw3b.py": RIGHT})


def test_a_platform_that_is_named_must_be_there(find):
    with pytest.raises(InputError, match="as Moodle names it"):
        find({"one.py": RIGHT}, "moodle")


@pytest.mark.varies
def test_a_bad_zip_costs_only_its_own_learner(find, monkeypatch):
    monkeypatch.setattr(download, "UNPACKED_LIMIT", 2 * len(RIGHT) - 1)
    good = zipped({"hw3b.py": RIGHT})
    found, texts = find({"a.zip": good, "b.zip": good, "c.zip": good[:-30], "d.py": WRONG})
    assert texts == {"a": RIGHT, "b": None, "c": None, "d": WRONG}
    assert "past their limits" in found.submissions[1].note
    assert "damaged zip" in found.submissions[2].note


@pytest.mark.parametrize(
    "teams",
    [
        {"Group A": "Group A_7001", "Gruppe 2": "Gruppe 2_7002", "Owls": "Owls_7003"},
        {"Owls": "Owls_7001", "Default group": "Default group"},
    ],
)
def test_a_moodle_team_is_no_participant(find, teams):
    files = {f"{prefix}_assignsubmission_file/hw3b.py": RIGHT for prefix in teams.values()}
    files |= {f"{prefix}_assignsubmission_onlinetext/a.html": "" for prefix in teams.values()}
    found, texts = find(files)
    assert texts == dict.fromkeys(teams, RIGHT)
    assert {(who.team, who.id, who.return_as) for who, *_ in found.submissions} == {
        (team, "", f"{prefix}_assignsubmission_file/feedback.html")
        for team, prefix in teams.items()
    }


def test_the_worksheet_shows_a_team_whose_name_could_be_anyones(find):
    folders = "RD owls_7001", "Learner One_7002"
    found, _ = find({f"{folder}_assignsubmission_file/hw3b.py": RIGHT for folder in folders})
    keys = {moodle.team_key("R&D_owls")}
    owners = [moodle.as_team(submission.learner, keys) for submission in found.submissions]
    assert [(owner.team, owner.id) for owner in owners] == [("", "7002"), ("RD owls", "")]


@pytest.mark.parametrize("name", ["class", "class.zip"])
@pytest.mark.parametrize("folder", ["venv/", ".venv/", "my env/", ""])
def test_a_virtual_environment_counts_towards_no_limit(find, monkeypatch, name, folder):
    for module in download, download:
        monkeypatch.setattr(module, "MOST_ENTRIES", 12)
    monkeypatch.setattr(download, "UNPACKED_LIMIT", 50_000)
    files = {f"{folder}lib/python3/module{n}.py": WRONG + "#" * 5000 for n in range(20)}
    files |= {f"{folder}pyvenv.cfg": "", f"{folder}bin/hw3b.py": WRONG, "hw3b.py": RIGHT}
    class_files = {f"one/{path}": text for path, text in files.items()}
    found, texts = find(class_files | {"two.zip": zipped(files), "lib/hw3b.py": WRONG}, name=name)
    assert texts == {"one": RIGHT, "two": RIGHT, "lib": WRONG}
    assert not any(submission.note for submission in found.submissions)


@pytest.mark.parametrize(
    "form", ["{1}_week_{0}_3_hw3b.py", "{1}_cs_1_{0}_my_hw3b.py", "{0}/{1}_hw.py", "{0}_{1}_hw.py"]
)
def test_every_form_of_autolabs_names_gives_the_latest_version(find, form):
    work = [("a_b@x.edu", 9, WRONG), ("a_b@x.edu", 10, RIGHT), ("c@x.edu", 1, WRONG)]
    found, texts = find({form.format(email, version): text for email, version, text in work})
    assert texts == {"a_b@x.edu": RIGHT, "c@x.edu": WRONG}
    assert found.description == "a download from Autolab"


def test_the_homeworks_name_shows_where_a_lone_learners_email_starts(tmp_path):
    write_class(tmp_path, {"2_week_a_b@x.edu_3_hw.py": RIGHT})
    with open_entries(tmp_path) as entries:
        found = find_submissions(Download("c", entries), hw3b.replace(file="week_3_hw.py"))
    assert found.submissions[0].learner.id == "a_b@x.edu"


def test_numbered_parts_in_a_folder_are_no_versions(find):
    _, texts = find(
        {"a@x.edu/1_hw3b.py": RIGHT, "a@x.edu/2_notes.py": OTHER, "b@x.edu/hw3b.py": ""}
    )
    assert texts["a@x.edu"] == RIGHT


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            ["lone Learner One", "AB12 Learner Two"],
            [("Learner One", "lone"), ("Learner Two", "AB12")],
        ),
        (["de Learner", "Learner One"], [("de Learner",), ("Learner One",)]),
    ],
)
def test_brightspace_may_have_a_username_before_the_name(find, names, expected):
    folders = [f"2000{n}-3 - {name} - Sep 19, 2020 930 AM" for n, name in enumerate(names)]
    found, _ = find({f"{folder}/hw3b.py": RIGHT for folder in folders})
    assert [(who.name, *who.aliases) for who, *_ in found.submissions] == expected
    assert [who.return_as for who, *_ in found.submissions] == [
        f"{folder}/feedback.html" for folder in folders
    ]
