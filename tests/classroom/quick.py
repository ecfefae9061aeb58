"""Grade without running anything, for tests that are about who gets which score."""

import re

from stringlab import cli
from stringlab.classroom import batch, run
from stringlab.classroom.workers import Graded
from stringlab.grading import ProblemResult, Report


def work(points, owner=""):
    """Return a homework file that `grade_at_once` gives these points."""
    return f"def halves(n):\n    return {points}  # {owner}\n"


def grade_at_once(jobs, setup):
    for job in jobs:
        points = float(re.search(rb"return ([0-9.]+)", job.work.files)[1])
        problems = {
            "halves": ProblemResult("passed", "halves", points, 1, max_points=points),
            "funDecode1": ProblemResult("not_attempted", "funDecode1", bonus=True),
        }
        yield (
            job,
            Graded(Report(job.work.name, problems, max_score=30.0), job.work.files.decode(), {}),
        )


def run_no_code(patch):
    """Take out of `grade` the processes that check the assignment and run the submissions."""
    patch.setattr(batch, "grade_all", grade_at_once)
    patch.setattr(run, "require_stable", lambda *args: None)
    patch.setattr(run, "with_sandbox", lambda bare: bare._replace(sandbox="bubblewrap"))
    patch.setattr(cli, "_drop_unwritten_output", lambda: None)
