"""Grade one file: `check("hw3b.py")` returns a Report. Uses only the standard library."""

import os
from contextlib import ExitStack
from pathlib import Path

from ..assignment import Assignment
from .report import Failure, Finding, ProblemResult, Report

__all__ = ["Failure", "Finding", "ProblemResult", "Report", "check"]
_MOST_LANES = 2


def check(
    path: str | os.PathLike[str] | None = None,
    *,
    confine: bool = False,
    assignment: Assignment | str | os.PathLike[str] | None = None,
) -> Report:
    """Grade a file, under bubblewrap if `confine` is set.

    `assignment` is an Assignment, or the path of its file or its pack; without it, the built-in
    one is graded. `path` defaults to the assignment's own file name.
    Raises OSError or ValueError if it cannot be graded: missing, too large or too deeply nested.
    """
    from ..running.limits import Limits
    from ..running.process import child_processes, core_count
    from ..running.runner import Runner
    from .submission import read

    if path is None:
        assignment = _loaded(assignment)
        path = assignment.file
    file = Path(path)
    data, back = read(file), child_processes(confine)
    lanes = max(min(core_count(), _MOST_LANES, data.count(b"def ")), 1)
    with ExitStack() as stack:
        runners = [stack.enter_context(Runner(back, Limits())) for _ in range(lanes)]
        # Python takes about as long to start in them as the rest of the grader takes to load.
        from .grader import Grading

        return Grading(_loaded(assignment), file.name, data, runners).report


def _loaded(assignment: Assignment | str | os.PathLike[str] | None) -> Assignment:
    if isinstance(assignment, Assignment):
        return assignment
    if assignment is None:
        from .. import _default

        return _default.assignment
    from ..assignment.loading import read_source

    return read_source(Path(assignment)).load()
