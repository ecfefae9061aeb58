"""What an author must hear before learners meet an assignment."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from .._support.case import Case, kind_of
from .._support.text import join_words, shortened
from ..assignment import Assignment, AssignmentError
from ..assignment.published import published
from ..grading.grader import grade, program_of
from ..grading.suite import needs_of
from ..running.backend import StartBackend
from ..running.limits import Limits
from ..running.runner import Runner
from .solved import solved_submission, solved_work

_SET_OR_DICT = re.compile(r"(?m)^ *(?!>>>|\.\.\.)\S*\{.*,.*\}")


def unordered_doctests(cases: Iterable[Case]) -> Iterator[str]:
    """Warn of the doctests that show a set or a dict, whose order a right answer may change."""
    doctests = [case for case in cases if kind_of(case) == "doctest"]
    names = [case["name"] or "the file" for case in doctests if _SET_OR_DICT.search(case["text"])]
    if names:
        yield (
            f"The doctest of {join_words(names)} shows a set or a dict. doctest compares text, so "
            "an equal value in another order fails. Show sorted(...), or compare with ==."
        )


def why_not_publishable(assignment: Assignment, backend: StartBackend) -> str:
    """Say why the solution would fail in a pack or on a site, which lack the private files.

    Returns "" if it would pass. Raises AssignmentError if learners could run no test at all.
    """
    if not assignment.course:
        return ""
    shown = published(assignment)
    report = grade(shown, shown.file, solved_work(assignment), backend)
    failures = [result.failure for result in report.problems.values() if result.failure]
    if not failures and report.score >= report.max_score:
        return ""
    private = sorted(_opened_by_visible_tests(assignment, backend) - shown.course_files.keys())
    if private:
        what = f"{shortened(join_words(private), 500)}, which learners are not given"
    else:
        cause = (failures[0].error or failures[0].case) if failures else "it misses a point"
        others = sorted(assignment.course_files.keys() - shown.course_files.keys())
        what = f"some of what is private, which is {shortened(join_words(others), 300)}"
        what += f" ({shortened(cause, 200)})"
    return (
        f"The visible tests need {what}. If learners may read a file, add it to files=[...] in "
        "assignment.py, or import the tests again with --given"
    )


def _opened_by_visible_tests(assignment: Assignment, backend: StartBackend) -> set[str]:
    opened: set[str] = set()
    with suppress(AssignmentError), Runner(backend, Limits(), needs_of(assignment)) as runner:
        runner.use(program_of(solved_submission(assignment), assignment))
        for notes in runner.suite_run(with_hidden=False, wants_footprints=True).footprints.values():
            opened.update(notes["opened"])
    return opened & assignment.course_files.keys() - assignment.test_sources.keys()
