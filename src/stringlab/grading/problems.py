"""Grade one problem on correctness alone. The rules take their share afterwards."""

import math
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from ..assignment import Problem
from ..assignment.loaded import LoadedAssignment
from ..core.cases import Input, SuiteTest, Way
from ..core.text import shortened
from ..running.runner import Runner
from ..source.outline import Outline
from .examiner import CaseResult, Examiner, Run
from .failures import describe_failure
from .hints.hangs import where_steps_go
from .order import SharedFailure, check_other_orders
from .report import Cause, Failure, ProblemResult, TestResult, hidden_label
from .schedule import run_problem
from .smallest import smallest_failure
from .suite import as_shown
from .top_level import blamed_on_set_up

_HIDDEN_FAILURE = Failure(
    args=(),
    expected=None,
    hint="It passes every case that you can see. Read the statement again for what they leave out.",
    error="it fails a hidden case",
    kind="hidden",
    cause=Cause.HIDDEN_CASE,
    case="# a hidden case",
    mistake="It fails only hidden cases.",
)


def not_attempted(problem: Problem) -> ProblemResult:
    """Return the result of a problem that a file leaves out."""
    names = [group.name for group in problem.groups]
    names += [hidden_label(group.name) for group in problem.hidden]
    return ProblemResult(
        "not_attempted",
        problem.name,
        max_points=float(problem.worth),
        bonus=problem.bonus,
        one_of=problem.one_of,
        groups=dict.fromkeys(names, False),
    )


def grade_problem(
    assignment: LoadedAssignment,
    problem: Problem,
    function: str,
    outline: Outline,
    runner: Runner,
    shared: SharedFailure | None = None,
) -> ProblemResult:
    """Run a problem's cases on a function of the runner's program, and describe any failure.

    `shared` is a failure of this problem that shows only after another problem's cases.
    """
    examiner = Examiner(assignment, problem, function, runner)
    run = examine(examiner, outline)
    if shared:
        run.add_failures(shared.run)
    visible = list(_group_results(examiner, run))
    hidden = _hidden_results(examiner, outline)
    failure = None
    passed = len(run.outcomes) - len(run.failures)
    points = sum(each.points for each in visible)
    if run.failures:
        if shared:
            failure = shared.failure
        else:
            failure = failure_of(examiner, smallest_failure(examiner, run, outline), run, outline)
        failure = replace(failure, hint=f"{failure.hint} {_why_group_fails(examiner, run)}".strip())
        if problem.each_case:
            points = problem.points * passed / len(examiner.cases.calls)
    else:  # A test may have given more than its weight.
        points = problem.points + sum(each.points - each.group.points for each in visible)
    if not all(each.has_passed for each in hidden):
        failure = failure or _HIDDEN_FAILURE
    points += sum(each.points for each in hidden)
    groups = {each.group.name: each.has_passed for each in visible}
    groups |= {hidden_label(each.group.name): each.has_passed for each in hidden}
    is_full = math.isclose(points, problem.worth)  # Shares such as thirds do not add up exactly.
    return replace(
        not_attempted(problem),
        status="failed" if failure else "passed",
        function=function,
        points=float(problem.worth if is_full else round(points, 6)),
        cases=len(run.outcomes),
        passed=passed,
        not_run=len(examiner.cases.calls) - len(run.outcomes),
        failure=failure,
        groups=groups,
        first_unfinished=_first_unfinished(examiner, run, outline),
        tests=_weighted_tests(examiner, run, visible, hidden, outline),
    )


def examine(examiner: Examiner, outline: Outline) -> Run:
    """Run all that decides a problem's verdict: its cases, and then those in other orders."""
    run = run_problem(examiner)
    check_other_orders(examiner, run, outline)
    return run


def failure_of(examiner: Examiner, smallest: CaseResult, run: Run, outline: Outline) -> Failure:
    """Describe the smallest failing case of a run, or the set-up that made it fail."""
    failure = describe_failure(examiner, smallest, examiner.results_of(run), outline)
    if failure.way in (Way.PROGRAM, Way.SHELL):  # It runs all of the file for itself.
        return failure
    errors = examiner.runner.top_level_errors
    return blamed_on_set_up(failure, examiner.function, errors, outline, examiner.assignment)


# Groups of cases, which earn partial credit.


def _group_results(examiner: Examiner, run: Run) -> Iterator[TestResult]:
    """Yield what each group has earned: all or nothing, unless its test has set a score."""
    for group, indexes in zip(examiner.problem.groups, examiner.cases.groups, strict=True):
        has_evidence = any(index in run.outcomes for index in indexes)
        has_passed = has_evidence and not run.fails_among(indexes)
        points = group.points * has_passed
        value: Any = None
        for index in indexes if examiner.cases.test_sources else ():
            match run.outcomes.get(index):
                case [{"score": (float(score), float(weight))}] if math.isfinite(score):
                    if not run.fails_among(set(indexes) - {index}):
                        points = score * group.points / weight if weight > 0 else score
            match run.outcomes.get(index):
                case [{"leaderboard": int() | float() | str() as seen}]:
                    value = seen
        yield TestResult(group, points, has_passed, None, value)


def _hidden_results(examiner: Examiner, outline: Outline) -> list[TestResult]:
    """Run a problem's hidden groups, apart from every run that a learner is told of."""
    assignment, problem, runner = examiner.assignment, examiner.problem, examiner.runner
    ways = {way for cases in assignment.all_cases(problem)[1:] for way in cases.ways}
    results = []
    with nullcontext() if ways <= {Way.SUITE} else runner.hidden():
        for group, (key, own) in zip(problem.hidden, problem.hidden_problems.items(), strict=True):
            of_group = Examiner(assignment, own, examiner.function, runner, key)
            [result] = _group_results(of_group, examine(of_group, outline))
            results.append(result._replace(group=group))
    return results


def _weighted_tests(
    examiner: Examiner,
    run: Run,
    visible: list[TestResult],
    hidden: list[TestResult],
    outline: Outline,
) -> tuple[TestResult, ...]:
    """Return the groups that Gradescope lists one by one.

    Those are all of them if they are tests and share all the points, and otherwise only the hidden
    ones that it holds back.
    """
    problem, cases = examiner.problem, examiner.cases
    has_all_points = problem.groups_take_all_points or not problem.points
    if not (has_all_points and examiner.assignment.test_sources and cases.ways <= {Way.SUITE}):
        return tuple(each for each in hidden if each.is_held_back)
    tests = []
    for result, indexes in zip(visible, cases.groups, strict=True):
        failing = next((run.failures[index] for index in indexes if index in run.failures), None)
        if failing:
            failure = describe_failure(examiner, as_shown(examiner, failing), [], outline)
            result = result._replace(failure=failure)
        tests.append(result)
    return (*tests, *hidden)


def _why_group_fails(examiner: Examiner, run: Run) -> str:
    """Say so if the last group fails only on cases that no group names, which it also takes."""
    if len(examiner.problem.groups) < 2:
        return ""
    failed = run.failures.keys() & examiner.cases.groups[-1]
    if not failed or failed & examiner.required:
        return ""
    return (
        f"The group '{examiner.problem.groups[-1].name}' also has every case that no group names."
    )


# Words on the cases that did not run, for the notes.


def _first_unfinished(examiner: Examiner, run: Run, outline: Outline) -> str:
    """Name the smallest case that was set aside, and say where its steps went."""
    if not run.unfinished:
        return _stopped_by(examiner, run, outline)
    case = examiner.cases.calls[min(run.unfinished)]
    shown = case.shown(examiner.function, examiner.assignment.file).replace("\n", "; ")
    if isinstance(case, Input):
        shown += f" with the input {case.input!r}"
    error = run.unfinished[min(run.unfinished)]
    lead = "It is too slow for" if error.hang_kind == "slow" else "It may be too slow, or stuck, on"
    return f"{lead} {shortened(shown, 200)}. {where_steps_go(error, outline)}".strip()


def _stopped_by(examiner: Examiner, run: Run, outline: Outline) -> str:
    """Name the hang at which the run stopped, if a smaller case is the one that is shown."""
    hangs = [
        each
        for each in run.failures.values()
        if each.is_fatal and not isinstance(each.case, SuiteTest)
    ]
    if not hangs or hangs[0] is run.first_failure:
        return ""
    error = hangs[0].outcome
    shown = hangs[0].case.shown(examiner.function, examiner.assignment.file)
    loop = f", in the loop on line {outline.place(error.line)}" if error.line else ""
    return f"The run stopped at {shortened(shown, 200)}, where {error.describe()}{loop}."
