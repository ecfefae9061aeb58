"""The notes of a report: things that a learner should know, and that cost no points."""

from collections.abc import Iterator

from .._support.plain import shown
from .._support.text import counted, shortened
from ..assignment import Assignment, Problem
from ..running.runner import Runner
from .analysis.attempts import find_attempt, overlooked_work, replaced_definitions
from .analysis.outline import Outline, Part
from .imports import import_notes
from .problems import grade_problem
from .report import Failure, ProblemResult


def notes_on_file(
    assignment: Assignment,
    outline: Outline,
    reach: dict[str, set[Part]],
    results: dict[str, ProblemResult],
) -> Iterator[str]:
    """Note imports that cannot work, and functions that are defined twice.

    `reach` has, for each attempted problem, the statements that its function depends on.
    """
    used: set[Part] = set()
    failing: set[Part] = set()
    for problem, parts in reach.items():
        used |= parts
        if results[problem].failure:
            failing |= parts
    yield from import_notes(outline, assignment, failing)
    for file in outline.files.values():
        yield from replaced_definitions(file, used)


def notes_on_problem(
    assignment: Assignment,
    problem: Problem,
    result: ProblemResult,
    outline: Outline,
    runner: Runner,
) -> Iterator[str]:
    """Note what is unusual in how a problem was graded. This may try its suggested helpers."""
    if result.function != problem.name:
        yield f"{result.function} is another name for {problem.name}, and was graded as that."
    if result.status == "passed" and result.not_run:
        yield _slow_note(result)
    elif result.not_run and result.first_unfinished:
        cases = counted(result.not_run, "case")
        yield f"{cases} of {result.function} did not run. {result.first_unfinished}"
    if problem.points_left_out:
        yield (
            f"{problem.name} also has hidden cases, which are not run here. They are worth "
            f"{problem.points_left_out:g} more when your file is graded."
        )
    if result.status == "not_attempted" and problem.is_one_definition:
        yield from overlooked_work(
            problem, assignment, outline.of_file(assignment.file_of(problem))
        )
        for helper in problem.helpers:
            if function := find_attempt(helper, outline, ()):
                failure = grade_problem(assignment, helper, function, outline, runner).failure
                yield _helper_note(function, failure)


def _slow_note(result: ProblemResult) -> str:
    note = (
        f"{result.function} is slow, so {counted(result.not_run, 'case')} of "
        f"{result.cases + result.not_run:,} could not be run to the end. It passes on the "
        "rest, which include all that must finish."
    )
    return f"{note} {result.first_unfinished}".strip()


def _helper_note(function: str, failure: Failure | None) -> str:
    if not failure:
        return f"{function} does what the statement suggests. It earns no points by itself."
    got = repr(failure.got) if failure.got_type == "str" else failure.got
    return (
        f"{function} earns no points, and may work your own way. But as the statement "
        f"suggests it, {failure.shown_case(function)} gives "
        f"{shown(failure.expected)}; yours: {shortened(failure.error or got or '', 120)}."
    )
