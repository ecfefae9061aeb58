"""Grade one file: `check("hw3b.py")` returns a Report."""

import os
from pathlib import Path

from ..assignment import Assignment
from ..assignment.loading import read_source
from ..assignment.screening import load_screened
from ..running.backend import Limits
from ..running.process import child_processes
from ..running.runner import Runner
from .grader import grade_work
from .report import Failure, Finding, ProblemResult, Report
from .suite import needs_of
from .work import read_work

__all__ = ["Failure", "Finding", "ProblemResult", "Report", "check"]


def check(
    path: str | os.PathLike[str] | None = None,
    *,
    confine: bool = False,
    assignment: Assignment | str | os.PathLike[str] | None = None,
) -> Report:
    """Grade a file, with the others that belong to it; in a sandbox if `confine` is set.

    `assignment` is an Assignment, or the path of its file or its pack; without it, the built-in
    one is graded. `path` defaults to the assignment's own file name.
    Raises OSError or ValueError if it cannot be graded: missing, too large or too deeply nested.
    """
    if assignment is None:
        from .. import _default  # Not above, since importing it loads the cases.

        assignment = _default.assignment
    elif not isinstance(assignment, Assignment):
        assignment = load_screened(read_source(Path(assignment)))
    file = Path(assignment.file if path is None else path)
    assignment = assignment.without_hidden()
    with Runner(child_processes(confine), Limits(), needs_of(assignment)) as runner:
        return grade_work(assignment, read_work(assignment, file), runner)
