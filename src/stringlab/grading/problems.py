"""Grade one problem on correctness alone. The rules take their share afterwards."""

from dataclasses import replace

from ..assignment import Assignment, Problem
from ..running.outcome import CallError
from ..running.runner import Runner
from .analysis.outline import Outline
from .examiner import Examiner, Run
from .feedback.failures import describe_failure
from .report import ProblemResult
from .smallest import smallest_failure


def not_attempted(problem: Problem) -> ProblemResult:
    """Return the result of a problem that a file leaves out."""
    return ProblemResult(
        "not_attempted",
        problem.name,
        max_points=float(problem.points),
        bonus=problem.bonus,
        one_of=problem.one_of,
        groups={group.name: False for group in problem.groups},
    )


def grade_problem(
    assignment: Assignment, problem: Problem, function: str, outline: Outline, runner: Runner
) -> ProblemResult:
    """Run a problem's cases on a function of the runner's program, and describe any failure."""
    examiner = Examiner(assignment, problem, function, runner)
    run = examiner.run_all()
    groups = {}
    for group, indexes in zip(problem.groups, examiner.cases.groups, strict=True):
        groups[group.name] = _passes_group(examiner, indexes, run)
    failure = None
    points = problem.points
    if first := run.first_failure:
        smallest = smallest_failure(examiner, first)
        results = examiner.results_of(run)
        failure = describe_failure(assignment, problem, function, smallest, results, outline)
        points = sum(group.points for group in problem.groups if groups[group.name])
    return replace(
        not_attempted(problem),
        status="failed" if failure else "passed",
        function=function,
        points=float(points),
        cases=len(run.outcomes),
        passed=len(run.outcomes) - len(run.failures),
        not_run=len(examiner.cases.calls) - len(run.outcomes),
        failure=failure,
        groups=groups,
    )


def _passes_group(examiner: Examiner, indexes: list[int], run: Run) -> bool:
    """Tell whether a group's cases pass, first adding to the run any that it should have reached.

    A run that stopped early, on another group's case, must not decide this group.
    """
    not_run = [index for index in indexes if index not in run.outcomes]
    has_failed = any(index in run.failures for index in indexes)
    has_stopped = any(isinstance(each.outcome, CallError) for each in run.failures.values())
    if not_run and not has_failed and (has_stopped or not_run == indexes):
        rest = examiner.run_some(not_run)
        run.outcomes.update(rest.outcomes)
        run.failures.update(rest.failures)
    return not any(index in run.failures for index in indexes)
