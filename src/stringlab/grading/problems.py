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
    failures = run.failures
    failure = None
    points = problem.points
    if failures:
        smallest = smallest_failure(examiner, failures[0])
        results = list(run.results.values())
        failure = describe_failure(assignment, problem, function, smallest, results, outline)
        points = sum(group.points for group in problem.groups if groups[group.name])
    return replace(
        not_attempted(problem),
        status="failed" if failure else "passed",
        function=function,
        points=float(points),
        cases=len(run.results),
        passed=len(run.results) - len(failures),
        not_run=len(examiner.cases.calls) - len(run.results),
        failure=failure,
        groups=groups,
    )


def _passes_group(examiner: Examiner, indexes: list[int], run: Run) -> bool:
    """Tell whether a group's cases pass, first adding to the run any that it should have reached.

    A run that stopped early, on another group's case, must not decide this group.
    """

    def has_failed() -> bool:
        return any(run.results[index].failed for index in indexes if index in run.results)

    not_run = [index for index in indexes if index not in run.results]
    has_stopped = any(isinstance(failure.outcome, CallError) for failure in run.failures)
    if not_run and (has_stopped or not_run == indexes) and not has_failed():
        run.results.update(examiner.run_some(not_run).results)
    return not has_failed()
