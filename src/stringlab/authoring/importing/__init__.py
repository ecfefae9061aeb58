"""Make an assignment from a course's folder: its solution, and the tests that it already has.

layouts.py lays the solution over the course, discovery.py looks for tests, test_runs.py runs them,
and judging.py sorts them into problems. What writing.py makes of that is graded, and saved.
"""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...assignment import AssignmentError
from ...assignment.loading import read_source
from ...core.errors import InputError
from ...core.files import scratch_folder
from ...core.text import counted, join_words, shortened
from ...running.backend import StartBackend
from ...running.probe import NoSandboxError
from ...running.process import child_processes
from ..fitness import model_faults, models_report, starters_report
from ..leaks import why_not_publishable
from ..stability import why_unstable
from .discovery import find_tests
from .draft import Draft, Order, RefusalError
from .judging import require_tests_of_learners, settle
from .layouts import drafts
from .test_runs import try_solution
from .writing import ASSIGNMENT, by_problem, files_of, save

__all__ = ["Imported", "Order", "import_assignment"]


class Imported(NamedTuple):
    """What the author is told."""

    summary: list[str]
    """A line that starts with a space is an item of a list."""
    warnings: list[str]


def import_assignment(folder: Path, order: Order) -> Imported:
    """Write an assignment into a folder, or raise InputError and write nothing."""
    order = replace(
        order,
        solutions=[_existing(path) for path in order.solutions],
        tests=order.tests and _existing(order.tests),
        starter=order.starter and _existing(order.starter),
        given=[_existing(path) for path in order.given],
    )
    try:
        backend = child_processes(confine=True)  # As `grade` will.
    except NoSandboxError:  # Only the author's own code is run here.
        backend = child_processes()
    draft = _first_that_works(order, Path(os.path.abspath(folder)), backend)  # noqa: PTH100
    for name in order.leave_out:
        if name not in draft.names_seen and not Path(name).exists():
            raise InputError(f"--leave-out {name} is neither a file nor the name of a test")
    settle(draft, order, backend)
    contents = files_of(draft)
    summary = _proved(draft, contents, backend)
    save(folder, contents)
    return Imported(summary, draft.warnings)


def _existing(path: Path) -> Path:
    path.stat()  # It raises the error that names the path as it was typed.
    return Path(os.path.abspath(path))  # noqa: PTH100 (a link keeps its own name)


def _first_that_works(order: Order, out: Path, backend: StartBackend) -> Draft:
    """Try each layout, until the solution passes the tests and empty files do not."""
    refusals = []
    for draft in drafts(order, out):
        try:
            if isinstance(draft, RefusalError):
                raise draft
            find_tests(draft, order)
            try_solution(draft, order, backend)
            require_tests_of_learners(draft, backend)
        except RefusalError as refusal:
            refusals.append(refusal)
        else:
            return draft
    raise InputError(f"{max(refusals, key=lambda refusal: refusal.progress)}. Nothing was written")


def _proved(draft: Draft, contents: dict[str, bytes], backend: StartBackend) -> list[str]:
    """Grade the solution and the starter with the new assignment, and sum it up."""
    with scratch_folder() as scratch:
        save(scratch, contents)
        source = read_source(scratch / ASSIGNMENT)
        assignment = source.load()
        report = models_report(assignment, backend)
        fault = why_unstable(source, assignment) or next(model_faults(assignment, report), "")
        if fault or report.score < report.max_score:
            cause = fault or f"It gets {report.score:g} of {report.max_score:g}."
            raise InputError(
                f"the solution passed its tests once, but not when it was graded. "
                f"{cause.rstrip('.')}. A test that depends on the time or on chance can be "
                "named with --leave-out"
            )
        earned = starters_report(assignment, backend).score
        try:
            obstacle = why_not_publishable(assignment, backend)
        except AssignmentError as error:
            obstacle = str(error)[0].upper() + str(error)[1:]
    if earned >= report.max_score:
        raise InputError(
            "the starter gets full marks, so the tests cannot tell it from the solution. Give a "
            "starter that leaves the work to learners. Nothing was written"
        )
    tests = counted(len(draft.tests), "test")
    summary = [f"Took {tests}, and full marks are {report.max_score:g}. The solution gets them."]
    for (_, name), own in by_problem(draft).items():
        summary.append(f" {name}: {counted(len(own), 'test')}")
    summary.append(f"The starter earns {earned:g}." if earned else "The starter earns nothing.")
    summary.append(f"Learners hand in {join_words(list(draft.solution))}.")
    given = sorted(name for name in draft.given if draft.course[name])
    private = len([name for name in draft.course if name not in draft.given])
    if given:
        summary.append(f"They may read {shortened(join_words(given), 1000)}.")
    if private:
        summary.append(f"Private: {counted(private, 'other file')} of {draft.root}.")
    if libraries := assignment.libraries:
        summary.append(f"It needs {join_words(list(libraries))}.")
    if obstacle:
        summary.append(f"It can be graded, but not yet packed for learners. {obstacle}.")
    return summary + draft.words_on_left_out + draft.notes
