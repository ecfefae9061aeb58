import pytest

from stringlab._support.errors import InputError
from stringlab.classroom.people.marks import Marks, blank_marks
from tests.classroom.test_gradebook import SCHEME, row

ROWS = [
    row("Learner One", "007"),
    row("Learner One", "1002", section="B"),
    row("=Learner Twö", score=0.5),
]


def applied(text):
    rows, notices = Marks(text.encode(), "marks.csv", SCHEME).apply(ROWS)
    return [each.final for each in rows], notices


@pytest.mark.parametrize(
    ("text", "finals"),
    [
        ("", [30, 30, 0.5]),
        (blank_marks(ROWS).decode(), [30, 30, 0.5]),
        ("id,style,late_penalty\n007,2,10%\n1002,-2,1.5", [25, 26.5, 0.5]),
        ("ID;Style Deduction;Late\n7;2,5;10 %", [24.5, 30, 0.5]),
        ("learner,section,override,style\nLearner One,B,0,3", [30, 0, 0.5]),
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
        ("learner,style\nLearner One,2", "line 2: 'Learner One' may be any of 2"),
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
    ],
)
def test_a_value_that_cannot_be_used_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        applied(text)
