"""Grade one problem on correctness alone. The rules take their share afterwards."""

from dataclasses import replace

from ..assignment import Assignment, Problem
from ..running.runner import Runner
from .analysis.outline import Outline
from .examiner import CaseResult, Examiner, Run
from .feedback.failures import describe_failure
from .order import check_other_orders
from .report import Failure, ProblemResult
from .schedule import run_problem
from .smallest import smallest_failure
from .top_level import blamed_on_set_up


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
    run = examine(examiner, outline)
    groups = {}
    for group, indexes in zip(problem.groups, examiner.cases.groups, strict=True):
        has_evidence = any(index in run.outcomes for index in indexes)
        groups[group.name] = has_evidence and not run.fails_among(indexes)
    failure = None
    points = problem.points
    if run.failures:
        smallest = smallest_failure(examiner, run, outline)
        failure = failure_of(assignment, examiner, smallest, run, outline)
        points = round(sum(group.points for group in problem.groups if groups[group.name]), 6)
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


def examine(examiner: Examiner, outline: Outline) -> Run:
    """Run all that decides a problem's verdict: its cases, and then those in other orders."""
    run = run_problem(examiner)
    check_other_orders(examiner, run, outline)
    return run


def failure_of(
    assignment: Assignment, examiner: Examiner, smallest: CaseResult, run: Run, outline: Outline
) -> Failure:
    """Describe the smallest failing case of a run, or the set-up that made it fail."""
    problem, function = examiner.problem, examiner.function
    results = examiner.results_of(run)
    failure = describe_failure(assignment, problem, function, smallest, results, outline)
    errors = examiner.runner.top_level_errors
    return blamed_on_set_up(failure, function, errors, outline, assignment)
