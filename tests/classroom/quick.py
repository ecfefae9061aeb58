"""Grade without running anything, for tests that are about who gets which score."""

import re

from stringlab import cli
from stringlab.classroom import class_run
from stringlab.classroom.records import SubmissionResult
from stringlab.grading import ProblemResult, Report


def work(points, owner=""):
    """Return a homework file that `grade_at_once` gives these points."""
    return f"def halves(n):\n    return {points}  # {owner}\n"


def grade_at_once(jobs, setup):
    for number, handed_in in jobs:
        points = float(re.search(rb"return ([0-9.]+)", handed_in.files)[1])
        problems = {
            "halves": ProblemResult("passed", "halves", points, 1, max_points=points),
            "funDecode1": ProblemResult("not_attempted", "funDecode1", bonus=True),
        }
        report = Report(handed_in.name, problems, max_score=30.0)
        yield number, SubmissionResult(report=report, source=handed_in.files.decode())


def run_no_code(patch):
    """Take out of `grade` the processes that check the assignment and run the submissions."""
    patch.setattr(class_run, "grade_all", grade_at_once)
    patch.setattr(class_run, "require_stable", lambda *args: None)
    patch.setattr(class_run, "with_sandbox", lambda bare: bare._replace(sandbox="bubblewrap"))
    patch.setattr(cli, "_drop_unwritten_output", lambda: None)
