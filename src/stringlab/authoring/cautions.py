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
from .leaks import answer_among, models_of
from .solved import solved_submission, solved_work

_SET_OR_DICT = re.compile(r"(?m)^ *(?!>>>|\.\.\.)\S*\{.*,.*\}")
_ADVICE_ON_A_LEAK = (
    "Write the expected values into the tests that learners get, or use this assignment only with "
    "grade and the bundles"
)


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
    """Say why a pack or a site would give an answer away, or why the solution would fail there.

    Returns "" if all is well. Raises AssignmentError if learners could run no test at all.
    """
    shown, models = published(assignment), models_of(assignment)
    if leak := answer_among(shown.course_files, models):
        return f"{leak}, and learners would get it. {_ADVICE_ON_A_LEAK}"
    if not assignment.course and shown.given_files.keys() == assignment.given_files.keys():
        return ""
    report = grade(shown, shown.file, solved_work(assignment), backend)
    failures = [result.failure for result in report.problems.values() if result.failure]
    if not failures and report.score >= report.max_score:
        return ""
    private = sorted(_opened_by_visible_tests(assignment, backend) - shown.course_files.keys())
    if leak := answer_among({file: assignment.course_files[file] for file in private}, models):
        return f"The visible tests need what must stay private: {leak}. {_ADVICE_ON_A_LEAK}"
    if private:
        what = f"{shortened(join_words(private), 500)}, which learners are not given"
    else:
        cause = (failures[0].error or failures[0].case) if failures else "it misses a point"
        others = sorted(assignment.course_files.keys() - shown.course_files.keys())
        what = f"some of what is private, which is {shortened(join_words(others), 300)}"
        what += f" ({shortened(cause, 200)})"
    advice = "add it to files=[...] in assignment.py, or import the tests again with --given"
    if not assignment.course:
        advice = "name it in a problem's statement"  # Or it is taken for the hidden cases' own.
    return f"The visible tests need {what}. If learners may read a file, {advice}"


def _opened_by_visible_tests(assignment: Assignment, backend: StartBackend) -> set[str]:
    opened: set[str] = set()
    with suppress(AssignmentError), Runner(backend, Limits(), needs_of(assignment)) as runner:
        runner.use(program_of(solved_submission(assignment), assignment))
        for notes in runner.suite_run(with_hidden=False, wants_footprints=True).footprints.values():
            opened.update(notes["opened"])
    return opened & assignment.course_files.keys() - assignment.test_sources.keys()
