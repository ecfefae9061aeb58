"""Grade one file: `check("hw3b.py")` returns a Report."""

import os
from pathlib import Path

from ..assignment import Assignment
from ..assignment.loaded import loaded
from ..assignment.loading import read_source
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
    """Grade a learner's file, with the others that belong to it. Hidden cases are not run.

    Args:
        path: The file. The default is the assignment's own file name, in the working folder.
        confine: Run the code in a sandbox, or not at all.
        assignment: An Assignment, or the path of its file or its pack. The default is the built-in
            one.

    Returns:
        The Report. A wrong answer or a syntax error is told there, and is not raised.

    Raises:
        OSError: The file is missing, or no sandbox works here.
        ValueError: It is too large or too deeply nested, or the assignment cannot be used.

    >>> from pathlib import Path
    >>> from stringlab.assignment import Assignment, Problem
    >>> problem = Problem(lambda n: 2 * n, 5, name="double", cases=[(0,), (2,), (3,)])
    >>> homework = Assignment("Homework 1", "hw1.py", [problem])
    >>> _ = Path("hw1.py").write_text("def double(n): return n + n")
    >>> check("hw1.py", assignment=homework).score
    5.0
    """
    if assignment is None:
        from .. import _default  # Not above, since importing it loads the cases.

        assignment = _default.assignment
    elif not isinstance(assignment, Assignment):
        assignment = read_source(Path(assignment)).load()
    visible = loaded(assignment).without_hidden()
    file = Path(visible.file if path is None else path)
    with Runner(child_processes(confine), Limits(), needs_of(visible)) as runner:
        return grade_work(visible, read_work(visible, file), runner)
