"""What a platform will do with our upload is said beforehand."""

import ast
import zipfile

import pytest

from stringlab.classroom.records import Scheme
from stringlab.classroom.roster import Gradebook, Roster
from stringlab.core.errors import InputError
from tests.classroom.helpers import HALF, HALVES, WRONG, write_class, zipped

CANVAS = (
    "Student,ID,Section,Small homework (77),Total of mine,Final Score\n"
    'Points Possible,,,30,(read only),(read only)\n"One, Learner",1001,A,{},,\n'
)
BLACKBOARD = (
    "Last Name,First Name,Username,Last Access,Total [Total Pts: up to 30 Score] |880,"
    "Small homework [Total Pts: 30 {}] |881\nOne,Learner,one,,,{}\n"
)
BRIGHTSPACE = (
    "Username,Last Name,First Name,Small homework Points Grade <Numeric MaxPoints:30>,"
    "Calculated Final Grade Numerator,End-of-Line Indicator\n#one,One,Learner,,,#\n"
)
MOODLE = (
    "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade)\n"
    "Participant 7001,Learner One,{},,31,{},-\n"
)
GERMAN_MOODLE = (
    "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,"
    "Zuletzt geändert (Bewertung)\nTeilnehmer/in7001,Learner One,{},,31,{},-\n"
)


@pytest.fixture
def grade_into(grade, tmp_path):
    """Grade Learner One, who has 30.5 points, with a roster."""

    def run(roster, *flags, status=0):
        write_class(tmp_path, {"c/Learner One.py": HALVES + HALF, "export.csv": roster})
        return grade("c", "--roster", "export.csv", *flags, status=status)

    return run


@pytest.mark.parametrize(
    ("roster", "words"),
    [
        (BRIGHTSPACE, "got more than 30, which Brightspace takes only if"),
        (BLACKBOARD.format("Percentage", ""), "shows that column as 'Percentage'"),
        (BLACKBOARD.format("Letter", ""), "shows that column as 'Letter'"),
        (CANVAS.format("").replace(" (77)", ""), "offer to make a new one"),
        (MOODLE.format("Draft (not submitted)", "Yes"), "draft that they never submitted"),
        (GERMAN_MOODLE.format("Entwurf (nicht abgegeben)", "Ja"), "draft that they never"),
        (MOODLE.format("Submitted", "No"), "their grade is locked"),
        (GERMAN_MOODLE.format("Abgegeben", "Nein"), "their grade is locked"),
        (MOODLE.format("Submitted", "Yes").replace("Maximum Grade", "Scale"), "on a scale"),
        ("Identifier,Grade can be changed,Full name,Grade\nUser 7,No,Learner One,", "is locked"),
    ],
    ids=range(10),
)
def test_a_surprise_is_said_and_the_grade_is_entered(grade_into, out, roster, words):
    assert words in grade_into(roster)
    assert "30.5" in (out / "gradebook.csv").read_text("utf-8")


def test_moodles_uploads_have_an_order(grade_into):
    printed = grade_into(MOODLE.format("Submitted for grading", "Yes"))
    assert "Upload it before feedback.zip" in printed and "an earlier upload" in printed
    assert "draft" not in printed and "locked" not in printed


@pytest.mark.parametrize(
    ("roster", "had_grade"),
    [
        (CANVAS.format("N/A"), False),
        (BLACKBOARD.format("Score", "Needs Grading"), False),
        (BLACKBOARD.format("Score", "Needs Grading(12.00)"), True),
    ],
    ids=range(3),
)
def test_words_for_no_grade_are_no_earlier_grade(grade_into, roster, had_grade):
    printed = grade_into(roster)
    assert ("other than the one they had" in printed) == had_grade
    assert "shows that column" not in printed


@pytest.mark.parametrize(
    ("roster", "title"),
    [
        (CANVAS.format(""), "Final Score"),
        (CANVAS.format(""), "Total of mine"),
        (BLACKBOARD.format("Score", ""), "Total"),
        (BLACKBOARD.format("Score", ""), "Last Access"),
        (BRIGHTSPACE, "Calculated Final Grade Numerator"),
        (MOODLE.format("Submitted", "Yes"), "Maximum Grade"),
    ],
    ids=range(6),
)
def test_a_column_that_the_platform_fills_is_refused_and_not_offered(roster, title):
    class_list = Roster(roster.encode(), "export.csv")
    with pytest.raises(InputError, match="takes no grades in") as raised:
        Gradebook(class_list, Scheme("Small homework", "a.py", [], 30, 0, None), title)
    assert f"'{title}" not in str(raised.value).partition("--column")[2]


def test_canvas_feedback_opens_under_the_name_of_the_learners_own_file(grade, out, tmp_path):
    files = {
        "c/one_1001_50001_hw3b.py": HALVES + "x = 'one\\rimport os'; x  ;\n" + WRONG,
        "c/two_1002_50002_work.zip": zipped({"hw3b.py": HALVES}),
        "c/three_1003_50003_work.pdf": "",
        "marks.csv": 'id,style,comment\n1001,0,"Good.\rraise SystemExit\nSee me."\n',
    }
    write_class(tmp_path, files)
    assert "no text or zip to answer: three (1003)" in grade("c", "--marks", "marks.csv")
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        one, two = "one_1001_50001_feedback.py", "two_1002_50002_feedback.zip"
        assert archive.namelist() == [one, two]
        text = archive.read(one).decode()
        page = zipfile.ZipFile(archive.open(two)).read("feedback.html")
    assert page == (out / "feedback/two.html").read_bytes()
    assert ast.parse(text).body == []
    for words in "Final grade: 30 / 30", "Style: nothing off", "See me.", "breaks funDecode1":
        assert words in text
    assert "may cost" not in text


def cells(out):
    """The last cell of each learner's line of the gradebook."""
    lines = (out / "gradebook.csv").read_text("utf-8").splitlines()
    return [line.rpartition(",")[2] for line in lines[1:]]


def test_a_moodle_groups_number_is_no_participants(grade, out, tmp_path):
    worksheet = (
        "Identifier,Full name,Group,Grade\nParticipant 1,Learner One,Larks,\n"
        "Participant 2,Learner Two,Owls,\nParticipant 3,Learner Three,Owls,\n"
    )
    files = {"Owls_1": HALVES, "Larks_2": HALF}
    write_class(tmp_path / "c", {f"{k}_assignsubmission_file/hw3b.py": v for k, v in files.items()})
    assert "which work is a draft" in grade("c")
    write_class(tmp_path, {"sheet.csv": worksheet})
    assert "which work is a draft" not in grade("--roster", "sheet.csv")
    assert cells(out) == ["0.5", "30", "30"]


@pytest.mark.parametrize(("second", "expected"), [("two", ["", ""]), ("one-1", ["0", "30"])])
def test_a_second_repository_holds_back_the_first_ones_grade(
    grade, out, tmp_path, second, expected
):
    files = {"a-submissions/a-one/hw3b.py": WRONG, "a-submissions/a-one-1/hw3b.py": HALVES}
    write_class(tmp_path, files | {"list.csv": f"github_username\none\n{second}\n"})
    assert "a second repository of one" in grade("a-submissions", "--roster", "list.csv")
    assert cells(out) == expected


def test_brightspaces_usernames_tell_namesakes_apart(grade, out, tmp_path):
    files = {
        "c/1-9 - one2 Learner One - Sep 9, 2020 930 AM/hw3b.py": HALVES,
        "c/2-9 - one Learner One - Sep 9, 2020 930 AM/hw3b.py": HALF,
        "export.csv": "OrgDefinedId,Username,Last Name,First Name,Small homework Points Grade\n"
        "#71,#one,One,Learner,\n#72,#one2,One,Learner,\n",
    }
    write_class(tmp_path, files)
    grade("c", "--roster", "export.csv")
    assert cells(out) == ["0.5", "30"]
