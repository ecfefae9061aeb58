"""A problem that a person marks is shown everywhere, and counts in no automatic score."""

import json

import pytest

from stringlab.assignment import AssignmentError, HandMarked
from stringlab.assignment.loaded import loaded
from stringlab.assignment.packs import pack, unpack
from stringlab.assignment.statement import statement
from stringlab.grading.grader import grade
from stringlab.reports.autolab_report import autolab_output
from stringlab.reports.gradescope_report import gradescope_results
from stringlab.reports.json_report import as_data
from stringlab.reports.terminal_report import as_text
from stringlab.running.process import Launcher
from stringlab.running.sandboxes import Confinement
from tests.classroom.helpers import HALVES
from tests.classroom.small_assignment import assignment as small

DRAWING = HandMarked("Drawing", 5, "Draw a flag.")
MIXED = loaded(small.replace(problems=[DRAWING, *small.problems]))


def test_it_is_kept_apart_and_survives_replace_and_a_pack():
    assert MIXED.problems == small.problems
    for copy in MIXED.replace(problems=small.problems[:1]), unpack(pack(MIXED), "a.pack"):
        assert copy.hand_marked == (DRAWING,)
    dearer = HandMarked("Drawing", 8)
    assert MIXED.replace(problems=[*small.problems, dearer]).hand_marked == (dearer,)


def test_the_statement_has_it():
    text = statement(MIXED)
    assert "Full marks are 35, with 5 of them marked by hand" in text
    assert "## Drawing (5 points, marked by hand)\n\nDraw a flag." in text


def test_every_report_tells_of_it_and_the_score_is_the_same():
    report = grade(MIXED, "hw3b.py", HALVES.encode(), Launcher(Confinement()))
    assert (report.ok, report.score, report.max_score) == (True, 30, 30)
    assert as_data(report)["hand_marked"] == {"Drawing": 5}
    *_, stages, scores = autolab_output(report, {key: key for key in MIXED.choices}).splitlines()
    for text in as_text(report), gradescope_results(report), stages:
        assert "Drawing is marked by hand" in text
    assert "Drawing" not in json.loads(scores)["scores"]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: HandMarked("", 5), "starts with a letter"),
        (lambda: HandMarked("a\nb", 5), "one line"),
        (lambda: HandMarked("a", -1), "0 or more"),
        (lambda: small.replace(problems=[DRAWING]), "at least one problem"),
        (lambda: small.replace(problems=[*small.problems, DRAWING, DRAWING]), "two problems"),
        (lambda: MIXED["Drawing"], "marked by hand"),
    ],
)
def test_what_cannot_be_is_refused(make, words):
    with pytest.raises(AssignmentError, match=words):
        make()
