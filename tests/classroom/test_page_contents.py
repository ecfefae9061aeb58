"""What the index and the learners' pages say, without a browser."""

from dataclasses import replace

from stringlab.classroom.class_summary import Summary, index_page
from stringlab.classroom.feedback import feedback_page
from stringlab.classroom.records import Identity, Mark, Person, RosterLine, Scheme, SubmissionResult
from stringlab.grading import Failure, Finding, ProblemResult, Report
from tests.classroom.helpers import HALF, WRONG, people_of, text_of, write_class

SCHEME = Scheme("Homework", "hw.py", ["f"], 30, 0, 10)
WITH_DRAWING = replace(SCHEME, hand_marked={"Drawing": 5})


def graded(name, failure=None, late=False, mark=None, unmarked=()):
    status, points = ("failed", 0) if failure else ("passed", 30)
    result = ProblemResult(status, "f", points, 3, failure, max_points=30)
    style = (Finding(1, "names", "Rename x.", points=7),)
    report = Report("hw.py", {"f": result}, style=style, style_deduction=7, max_score=30)
    [person] = people_of([SubmissionResult(Identity(name, late=late), f"{name}.py", report)])
    return person.with_mark(mark or Mark(), unmarked)


def missing(name, mark=None, is_excused=False, is_test_student=False):
    line = RosterLine(name, line=1, is_test_student=is_test_student)
    return Person(0, line, is_excused=is_excused).with_mark(mark or Mark(), ())


def index(*rows, scheme=SCHEME):
    return text_of(index_page(Summary(scheme, list(rows))))


def type_error(words, line, code, arg=1):
    error = f"TypeError: {words}"
    return Failure(
        (arg,), 2, f"See {code}.", error=error, line=line, code=code, mistake="TypeError."
    )


def test_a_learner_is_on_every_list_that_applies():
    rows = [
        graded("a", Failure((1,), 2, "", got="3"), late=True),
        graded("b", late=True, mark=Mark(late_percent=10)),
        graded("c", late=True, mark=Mark(override=15)),
        *people_of([SubmissionResult(Identity("d", late=True, doubt="Who?"), remark="a PDF")]),
        graded("e", unmarked=("Drawing",)),
        missing("f", mark=Mark(override=0)),
        missing("g", is_excused=True),
        missing("h", is_test_student=True),
    ]
    concerns = Summary(WITH_DRAWING, rows).concerns()
    assert {
        concern.heading: "".join(row.name for row in listed) for concern, listed in concerns
    } == {
        "Check who this is": "d",
        "Handed in, but not graded": "d",
        "Handed in nothing": "f",
        "Still to be marked by hand": "e",
        "An override holds back a higher grade": "c",
        "No points": "af",
        "Late": "abcd",
        "Excused": "g",
    }
    text = index(*rows, scheme=WITH_DRAWING)
    assert "a (no penalty) · b (penalty of 3) · c (override of 15) · d" in text
    assert text.count("Not graded: handed in nothing") == 1
    for words in "c (15 in place of 30)", "e (Drawing)", "g excused", "h test student", "e to mark":
        assert words in text


def test_a_mark_takes_the_place_of_the_estimate_even_if_it_is_0():
    unmarked = graded("a")
    assert "a 30 30 30 0 -7?" in index(unmarked)
    assert "about 7 points" in text_of(feedback_page(unmarked, SCHEME))
    marked = unmarked.with_mark(Mark(style=0), ())
    assert "a 30 30 30 0 0 Final is" in index(marked)
    page = text_of(feedback_page(marked, SCHEME))
    assert "Style: nothing off" in page and "Rename x." in page
    assert "7" not in page and "estimate" not in page


def test_a_learner_sees_each_mark_and_what_is_still_to_come():
    mark = Mark(style=2, appeal=1.5, by_hand={"Drawing": 4}, comment="You were right.")
    row = graded("a", mark=mark)
    assert (
        "Final grade: 33.5 / 35 Drawing, marked by hand: 4 / 5. "
        "Style: −2. Appeal: +1.5. From your instructor You were right."
    ) in text_of(feedback_page(row, WITH_DRAWING))
    assert "a 33.5 30 30 4 0 -2 1.5" in index(row, scheme=WITH_DRAWING)
    waiting = text_of(feedback_page(graded("a", unmarked=("Drawing",)), WITH_DRAWING))
    assert "No final grade yet Still to be marked by hand: Drawing." in waiting


def test_an_excused_learner_is_not_told_that_they_handed_in_nothing():
    page = text_of(feedback_page(missing("a", is_excused=True), SCHEME))
    assert "excused" in page and "nothing" not in page


def test_a_common_mistake_shows_only_what_all_its_learners_share():
    text = index(
        graded("a", type_error("no len()", 3, "len(x)")),
        graded("b", type_error("no len()", 8, "len(y)", arg=5)),
        graded("c", type_error("not callable", 3, "x()")),
    )
    mistakes = text.partition("Most common mistakes ")[2].partition(" Learners ")[0]
    assert mistakes.startswith(
        "f · 2 learners error TypeError: no len() a · b Not shown: 1 failure"
    )


def test_the_list_of_mistakes_says_that_it_is_cut():
    rows = [graded(f"n{n}", Failure((n // 2,), 2, "", got="3")) for n in range(24)]
    assert "the 10 commonest of 12 shared mistakes" in index(*rows)
    assert "commonest of" not in index(*rows[:20])


def test_an_undecided_folders_page_names_nobody_else(grade, out, tmp_path):
    files = {"a/hw3b.py": HALF, "tutor/first_hw3b.py": WRONG, "tutor/second_hw3b.py": HALF}
    write_class(tmp_path / "class", files)
    for args in ["class"], []:
        grade(*args)
        assert "(first_hw3b.py, second_hw3b.py)" in text_of((out / "index.html").read_bytes())
        page = text_of((out / "feedback/tutor.html").read_bytes())
        assert "Not graded" in page and "first" not in page and "second" not in page
