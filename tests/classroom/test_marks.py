from dataclasses import replace

import pytest

from stringlab.classroom.final_grades import apply_marks, reminders
from stringlab.classroom.marks import Marks, marks_csv
from stringlab.classroom.records import Mark, Results
from stringlab.core.errors import InputError
from tests.classroom.helpers import NO_REMARKS, people_of
from tests.classroom.test_gradebook import SCHEME, row

ROWS = [
    row("Learner One", "007"),
    row("Learner One", "1002", section="B"),
    row("=Learner Twö", score=0.5),
]


def with_marks(data, rows=ROWS, name="marks.csv", scheme=SCHEME):
    people, notices = apply_marks(
        people_of(rows), Results(scheme), Marks(data, name, scheme), NO_REMARKS
    )
    return people, notices + reminders(people)


def applied(text):
    rows, notices = with_marks(text.encode())
    return [each.final for each in rows], notices


@pytest.mark.parametrize(
    ("text", "finals"),
    [
        ("", [30, 30, 0.5]),
        (marks_csv(people_of(ROWS), SCHEME).decode(), [30, 30, 0.5]),
        ("id,style,late_penalty\n007,2,10%\n1002,-2,1.5", [25, 26.5, 0.5]),
        ("ID;Style Deduction;Late\n7;2,5;10 %", [24.5, 30, 0.5]),
        ("learner,section,override,style\nLearner One,B,30,3", [30, 30, 0.5]),
        ("learner,section,style\nLearner One,secB,3", [30, 27, 0.5]),
        ("id,style,late,appeal\n007,4,100%,1.5\n1002,3,,2", [1.5, 29, 0.5]),
        ("id,style\n007,2.5E+00", [27.5, 30, 0.5]),
        ("name,style\n'=Learner Twö,10", [30, 30, 0]),
        ('learner,override\n"Two, Learner",31', [30, 30, 31]),
        ("learner,style,late\n1002,1,\n1002,,2", [30, 27, 0.5]),
    ],
)
def test_marks_give_the_final_grade(text, finals):
    assert applied(text) == (finals, [])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "learner,style\nLearner One,2",
            "line 2: 'Learner One' may be Learner One (007) or Learner One (1002)",
        ),
        ("learner,style\nNobody,2", "matches no learner"),
        ("learner,id,style\nLearner One,1003,2", "matches no learner"),
        ("learner,id,style\nLearner Two,1002,2", "one learner's name and another's id"),
        ("id,styel,comment\n007,2,", "'styel' was not read"),
        ("id,style\n007,0\n007,2", "line 3: '007' has a different style"),
    ],
)
def test_a_mark_that_is_not_applied_is_reported(text, words):
    finals, [notice] = applied(text)
    assert finals == [30, 30, 0.5]
    assert words in notice


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,style\n007,11", "line 2: the style may be at most 10"),
        ("id,style\n007,nan", "must be a number"),
        ("id,late\n007,101%", "at most 100"),
        ("id,override\n007,-1", "0 or more"),
        ('id,override\n007,"1,000"', "must be a number"),
        ("id,style\n007,1,5", "more cells than the header"),
        ("007,2", "needs a header"),
        ("id,override\n007,250", "at most 66, not 250. Full marks are 30"),
        ("id,late\n007,100", "at most 33"),
        ("id,style\n007,+2", "is taken off.*under appeal"),
        ("id,late\n007,+10%", "is taken off"),
        ("id,appeal\n007,-2", "0 or more"),
        ("id,appeal\n007,40", "at most 33"),
    ],
)
def test_a_value_that_cannot_be_used_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        applied(text)


@pytest.mark.parametrize(
    ("text", "finals", "words"),
    [
        ("id,override\n007,40", [40, 30, 0.5], "Above the 33 points that can be earned"),
        ("id,appeal\n007,4", [34, 30, 0.5], "Above the 33 points that can be earned"),
        ("id,override\n007,15", [15, 30, 0.5], "Learner One (007), 15 in place of 30"),
        ("id,override\n007,0", [0, 30, 0.5], "0 in place of 30"),
        ("learner,override,appeal\nLearner Two,5,2", [30, 30, 5], "the appeal adds nothing"),
        ("learner,override\nTwo Learner,5", [30, 30, 5], "was taken for =Learner Twö"),
    ],
)
def test_a_doubtful_mark_is_applied_and_questioned(text, finals, words):
    actual, [notice] = applied(text)
    assert actual == finals
    assert words in notice


def test_a_mark_of_nothing_is_a_mark():
    [first, second, _], _ = with_marks(b"id,style,late\n007,0,0")
    assert (first.mark.style, first.mark.has_late_penalty) == (0, True)
    assert (second.mark.style, second.mark.has_late_penalty) == (None, False)


def test_every_mark_that_is_written_is_read_again():
    scheme = replace(SCHEME, hand_marked={"Q1.1": 2, "Q11": 3, "Style": 4})
    by_hand = {"Q1.1": 0, "Q11": 2.5, "Style": 4}
    marks = [
        Mark(1, 2, 12.5, None, '=Say "why",\nplease', 1, by_hand, "2"),
        Mark(override=31),
        Mark(),
    ]
    people = [replace(each, typed=mark) for each, mark in zip(people_of(ROWS), marks, strict=True)]
    data = marks_csv(people, scheme)
    rows, _ = with_marks(data, scheme=scheme)
    assert [each.mark for each in rows] == marks
