"""What a platform will do with our upload is said beforehand."""

import ast
import zipfile

import pytest

from stringlab._support.errors import InputError
from stringlab.classroom.people.gradebook import Gradebook
from stringlab.classroom.people.roster import Roster
from stringlab.classroom.scheme import Scheme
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
