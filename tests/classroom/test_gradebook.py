"""The right grade goes into the right cell, and nothing else changes."""

import codecs

import pytest

from stringlab._default import assignment as hw3b
from stringlab.classroom.publishing import render_results
from stringlab.classroom.records import Identity, Results, Scheme, SubmissionResult
from stringlab.classroom.roster import Gradebook, Roster
from stringlab.core.errors import InputError
from stringlab.grading import ProblemResult, Report
from tests.classroom.helpers import NO_REMARKS

SCHEME = Scheme.of(hw3b)
# In each, <1> and <2> stand for the two cells to fill.
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Homework 3a (76),Homework 3b (77),Final Score\r\n"
    "    Points Possible,,,,,70.00,30.00,(read only)\r\n"
    '"One, Learner",1001,001002,one,A,=1+1,<1>,\r\n'
    '"One, Learner",1002,001001,one2,B,"61.50",<2>,\r\n'
    '"Thrée, Learner",1003,003,three,B,EX,12,\r\n'
)
MOODLE = (
    'Identifier,"Full name",Status,Grade,"Maximum Grade","Last modified (grade)"\n'
    '"Participant 7001","Learner One",Submitted,<1>,33.00,-\n'
    '"Participant 7002","Learner Two","Submitted - 2 hours late",<2>,33.00,-'
)
GERMAN_MOODLE = (
    'ID,"Vollständiger Name",Status,Bewertung,Bestwertung,"Zuletzt geändert (Bewertung)"\n'
    'Teilnehmer/in7001,"Learner One",Abgegeben,<1>,33.00,-\n'
    'Teilnehmer/in7002,"Learner Two",Abgegeben,<2>,33.00,-\n'
)
BLACKBOARD = (
    '"Last Name"\t"First Name"\t"Username"\t"HW 3B [Total Pts: 30 Score] |881"\n'
    '"One"\t"Learner"\t"one"\t"<1>"\n"Two"\t"Learner"\t"42"\t"<2>"\n'
)
BRIGHTSPACE = (
    "OrgDefinedId,Last Name,First Name,Homework 3b Points Grade <Numeric MaxPoints:30>,"
    "End-of-Line Indicator\n#20002,One,Learner,<1>,#\n#0077,Twö,Learner,<2>,#\n"
)


def row(name, id_="", platform="", score=30.0, **details):
    problems = {name: ProblemResult("not_attempted", name) for name in SCHEME.problems}
    problems[SCHEME.problems[0]] = ProblemResult("passed", "f", score, 1, max_points=score)
    return SubmissionResult(Identity(name, id_, platform, **details), report=Report("", problems))


def fill(data, rows, column=None):
    book = Gradebook(
        Roster(data.encode() if isinstance(data, str) else data, "r.csv"), SCHEME, column
    )
    summary, files, *_ = render_results(Results(SCHEME, rows), book, None, NO_REMARKS)
    return dict(files)["gradebook.csv"], summary


def filled(text, first="", second=""):
    return text.replace("<1>", first).replace("<2>", second)


@pytest.mark.parametrize(
    ("bom", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (b"", "cp1252"),
    ],
)
@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        (CANVAS, ("onelearner", "1001", "canvas"), ("onelearner", "1002", "canvas")),
        (CANVAS, ("one@example.edu", "one@example.edu", "autolab"), ("one2",)),
        (MOODLE, ("Learner One", "7001", "moodle"), ("Another Name", "7002", "moodle")),
        (GERMAN_MOODLE, ("Learner One", "7001", "moodle"), ("Learner Two", "7002", "moodle")),
        (BLACKBOARD, ("Learner One", "One", "blackboard"), ("Learner Two", "0042", "blackboard")),
        (
            BRIGHTSPACE,
            ("Learner One", "20001", "brightspace"),
            ("Learner Two", "20002", "brightspace"),
        ),
        (
            "Class list\n\nname,homework 3b\nLearner One,<1>\nLearner Two,<2>\n",
            ("learner_one",),
            ("Learner Two",),
        ),
    ],
)
def test_one_column_is_filled_and_no_other_byte_changes(text, first, second, bom, encoding):
    book, summary = fill(
        bom + filled(text).encode(encoding), [row(*first), row(*second, score=0.5)]
    )
    assert book == bom + filled(text, "30", "0.5").encode(encoding)
    assert summary.notices == []


def test_canvas_columns_may_have_been_moved():
    text = "Homework 3b (77),Section,ID,Student\n30.00,,,Points Possible\n<1>,A,1001,L One\n"
    book, summary = fill(filled(text), [row("onel", "1001", "canvas")])
    assert (book.decode(), len(summary.people)) == (filled(text, "30"), 1)


def test_a_file_from_a_german_spreadsheet_gets_decimal_commas():
    text = "Student;ID;Section;Quiz (1);Homework 3b (77)\nOne, Learner;1001;A;1,5;<1>\n"
    book, _ = fill(filled(text), [row("onelearner", "1001", "canvas", 30.5)])
    assert book.decode() == filled(text, "30,5")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("one\ntwo", "one,30\ntwo,"),
        (
            "Email,Name\ntwo@x.edu\none@x.edu,L O\n",
            "Email,Name,Homework 3b\ntwo@x.edu,,\none@x.edu,L O,30\n",
        ),
    ],
)
def test_a_plain_list_gains_a_column(text, expected):
    assert fill(text, [row("one")])[0].decode() == expected


def test_the_missing_get_a_row_and_strangers_a_notice():
    rows = [row("onelearner", "1001", "canvas"), row("threelearner", "9999", "canvas")]
    book, summary = fill(filled(CANVAS), rows)
    assert book.decode() == filled(CANVAS, "30")
    assert {r.id: (r.section, r.final, r.note[:25]) for r in summary.people} == {
        "1001": ("A", 30, ""),
        "1002": ("B", None, "Not graded: handed in not"),
        "1003": ("B", None, "Not graded: handed in not"),
        "9999": ("", 30, "Matches nobody on the ros"),
    }
    assert "threelearner (9999)" in summary.notices[0]


@pytest.mark.parametrize(
    "rows",
    [
        [row("Learner One")],
        [row("Learner One", "1001", "moodle")],
        [row("one", location="A/one"), row("one", location="B/one")],
    ],
)
def test_where_it_is_unsure_who_someone_is_nothing_is_filled(rows):
    book, summary = fill(filled(CANVAS), rows)
    assert book.decode() == filled(CANVAS)
    assert "could not be matched" in summary.notices[0]
    assert (
        "handed in nothing"
        not in next(r for r in summary.people if r.id == "1001" and not r.submitter).note
    )


def test_a_namesake_with_another_email_is_someone_else():
    text = "name,email,Homework 3b\nLearner One,one@x.edu,\n"
    assert fill(text, [row("Learner One", "one2@x.edu", "gradescope")])[0].decode() == text


def test_a_number_that_agrees_by_chance_matches_nobody():
    book, _ = fill(filled(BRIGHTSPACE), [row("Learner Nine", "20002", "brightspace")])
    assert book.decode() == filled(BRIGHTSPACE)


def test_the_missing_join_their_sections_folder():
    _, summary = fill(filled(CANVAS), [row("a", "1002", "canvas", section="secB")])
    assert [each.section for each in summary.people] == ["A", "secB", "secB"]


def test_an_excused_learner_stays_excused_and_a_changed_grade_is_told():
    rows = [row("a", "1001", "canvas"), row("b", "1002", "canvas")]
    book, summary = fill(filled(CANVAS, "EX", "12"), rows)
    assert book.decode() == filled(CANVAS, "EX", "30")
    assert ["excused" in summary.notices[0], "(1002)" in summary.notices[1]] == [True, True]


@pytest.mark.parametrize("text", [MOODLE, GERMAN_MOODLE])
@pytest.mark.parametrize(
    ("most", "cell", "words"), [("30", "30", "cut to 30"), ("10", "", "out of 10")]
)
def test_moodle_takes_no_more_than_its_maximum(text, most, cell, words):
    text = text.replace("33.00", most)
    book, summary = fill(filled(text), [row("Learner One", "7001", "moodle", 33)])
    assert (book.decode(), summary.people[0].final) == (filled(text, cell), 33)
    assert words in summary.notices[0]


def test_a_line_of_totals_is_no_learner():
    assert len(fill(filled(MOODLE) + "\nTotal,,,0\n", [])[1].people) == 2


def test_names_that_differ_in_a_vowel_sign_are_two():
    assert fill("name,HW 3b\nराम,\n", [row("रमा")])[0].decode() == "name,HW 3b\nराम,\n"


def test_moodles_worksheet_says_who_was_late():
    _, summary = fill(filled(MOODLE), [row("a", "7001", "moodle"), row("b", "7002", "moodle")])
    assert [r.is_late for r in summary.people] == [False, True]


@pytest.mark.parametrize(
    ("title", "words"), [("Homework 3b redo (77)", "no column"), ("Homework 3b (77)", "several")]
)
def test_a_column_is_never_guessed(title, words):
    text = CANVAS.replace("Homework 3b (77)", title)
    text = text.replace("3a", "3b") if words == "several" else text
    with pytest.raises(InputError, match=f"{words}.*--column"):
        fill(filled(text), [])
    assert fill(filled(text), [row("a", "1001", "canvas")], title)[0].decode() == filled(text, "30")


@pytest.mark.parametrize(
    ("data", "column", "words"),
    [
        (b"", None, "lists nobody"),
        (b"PK\x03\x04", None, "cannot be read as .xlsx"),
        (b"\xd0\xcf\x11\xe0", None, "save it as .xlsx or CSV"),
        (b'name,id\n"One,1\n', None, "line 2: a quote"),
        (b"name,id\nOne, Learner,1\n", None, "line 2: it has more cells"),
        (filled(CANVAS), "ID", "no column"),
    ],
)
def test_what_cannot_be_used_is_refused(data, column, words):
    with pytest.raises(InputError, match=words):
        fill(data, [], column)
