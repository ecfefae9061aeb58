"""Catch answers that depend on earlier calls, and find the fewest calls that show it.

`check_other_orders` looks within one problem's cases, and `shared_failure` across the problems.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from ..assignment.loaded import LoadedAssignment
from ..core.cases import Case
from ..core.shrinking import shorter, shrunk
from ..running.runner import Runner
from ..source.outline import Outline
from .examiner import CaseResult, Examiner, Run
from .failures import describe_failure
from .report import Failure, ProblemResult
from .schedule import run_by_the_rule, spread_out

_CASES_ALONE = 12
"""How many of the smallest cases, of the examples, and of a spread of all, are each run alone.

Each costs a run of the file's top level.
"""
_MOST_TRIES = 300
_MOST_SHARED_TRIES = 40
_SMALLEST_SUBSTITUTES = 6
"""How many of the smallest cases are tried in the place of each case of a failing run."""


def check_other_orders(examiner: Examiner, run: Run, outline: Outline) -> None:
    """Run the passed cases again in other orders, and add to the run any that then fail.

    This is done only for a function that has somewhere to keep state, so most files pay nothing.
    """
    problem = examiner.problem
    has_partial_credit = problem.groups or problem.each_case
    is_decided = run.failures and not has_partial_credit
    if is_decided or not problem.check_order or not examiner.may_keep_state(outline):
        return
    passed = sorted(run.outcomes.keys() - run.failures.keys())
    if not passed:
        return
    spread = spread_out(passed)
    examples = [index for index in examiner.cases.examples if index in run.outcomes]
    alone = {*passed[:_CASES_ALONE], *examples[:_CASES_ALONE], *spread[:_CASES_ALONE]}
    down_and_up = passed[::-1] + passed
    each_twice = [index for index in spread for _ in range(2)]
    budget = examiner.runner.limits.problem_steps // 4
    for indexes, each_fresh in (sorted(alone), True), (down_and_up, False), (each_twice, False):
        again = run_by_the_rule(examiner, indexes, budget, each_fresh)
        run.add_failures(again)
        if again.failures and not has_partial_credit:
            return


def shortest_failing_run(examiner: Examiner, indexes: list[int]) -> Run | None:
    """Cut a run of calls whose last one fails to as few, and as small, as still fail.

    Returns None if the calls do not fail again from a fresh start.
    """

    def failing_run(candidate: list[int]) -> Run | None:
        run = examiner.run(candidate)
        return run if run.failures else None

    def simpler(run: Run) -> Iterator[list[int]]:
        return _simpler_runs(run.lead_up, may_reorder=examiner.problem.check_order)

    if not (first := failing_run(indexes)):
        return None
    return shrunk(first, simpler, failing_run, _MOST_TRIES, examiner.runner.budget_for_shrinking())


def _simpler_runs(indexes: list[int], may_reorder: bool) -> Iterator[list[int]]:
    """Yield runs with fewer calls, and then with smaller cases, which have lower indexes."""
    *earlier, last = indexes
    if may_reorder and len(earlier) > 1:
        yield [last, last]
    yield from ([*fewer, last] for fewer in shorter(earlier))
    if not may_reorder:
        return
    for small in range(min(max(indexes), _SMALLEST_SUBSTITUTES)):
        yield [small] * len(indexes)
        for position, index in enumerate(indexes):
            if small < index:
                yield [*indexes[:position], small, *indexes[position + 1 :]]


# State that is shared between problems.


class _ProblemCase(NamedTuple):
    """One case of one problem."""

    examiner: Examiner
    case_index: int

    @property
    def case(self) -> Case:
        """The case itself."""
        return self.examiner.cases.calls[self.case_index]

    def shown(self) -> str:
        """Write the case as a learner would type it."""
        return self.case.shown(self.examiner.function, self.examiner.assignment.file)


class SharedFailure(NamedTuple):
    """A case that passes with its own problem's, and fails after another problem's."""

    examiner: Examiner
    run: Run
    failure: Failure
    failing: CaseResult
    earlier: list[tuple[Examiner, Case]]
    """The cases after which it fails, each with the examiner of its problem."""


def shared_failure(
    assignment: LoadedAssignment,
    results: Mapping[str, ProblemResult],
    outline: Outline,
    runner: Runner,
) -> SharedFailure | None:
    """Run the passed problems' cases on one top level, and describe the first that now fails.

    Each problem is graded from a fresh start. That hides what one function leaves behind for
    another, such as a memo that two of them share.
    """
    examiners = []
    for problem in assignment.problems:
        result = results[problem.name]
        if result.status == "passed" and not result.not_run:
            examiners.append(Examiner(assignment, problem, result.function, runner))
    stateful = [each for each in examiners if each.may_keep_state(outline)]
    if assignment.forgiving:  # Only two that can both keep state can share any.
        examiners = stateful = [each for each in stateful if each.problem.check_order]
    if len(examiners) < 2 or not stateful:
        return None
    cases = [_ProblemCase(each, i) for each in examiners for i in range(len(each.cases.calls))]
    # The tests have had one run together already, but without the calls. They keep its order.
    order = list(runner.suite_run(with_hidden=False).outcomes) if runner.program.tests else []
    places = {key: place for place, key in enumerate(order)}
    found = _up_to_failure(sorted(cases, key=lambda each: places.get(each.case.key, -1)))
    if not found and assignment.forgiving:  # No test runner fixes the order, so try another.
        found = _up_to_failure(sorted(cases, key=lambda each: -examiners.index(each.examiner)))
    if not found:
        return None
    (*earlier, last), run = _shortened(*found)
    failing = run.failures[last.case_index]._replace(passes_alone=True)
    failure = describe_failure(last.examiner, failing, [], outline)
    failure = replace(failure, earlier_calls=tuple(each.shown() for each in earlier))
    lead_up = [(each.examiner, each.case) for each in earlier]
    return SharedFailure(last.examiner, run, failure, failing, lead_up)


def _up_to_failure(cases: list[_ProblemCase]) -> tuple[list[_ProblemCase], Run] | None:
    """Run cases from a fresh start. If one fails, return those up to and with it, and its run."""
    cases[0].examiner.runner.reset()
    taken: list[_ProblemCase] = []
    for examiner, its_cases in groupby(cases, key=lambda each: each.examiner):
        indexes = [each.case_index for each in its_cases]
        run = examiner.go_on(indexes, examiner.most_steps)
        taken += [_ProblemCase(examiner, index) for index in run.lead_up or indexes]
        if run.failures:
            return taken, run
    return None


def _shortened(cases: list[_ProblemCase], run: Run) -> tuple[list[_ProblemCase], Run]:
    """Leave out the earlier cases that the last one does not need in order to fail."""
    if run.failures[cases[-1].case_index].is_fatal:  # A hang is too costly to provoke again.
        return cases, run
    last = cases[-1]

    def failing_after(earlier: list[_ProblemCase]) -> tuple[list[_ProblemCase], Run] | None:
        found = _up_to_failure([*earlier, last])
        return found if found and found[0][-1] == last else None

    return shrunk(
        (cases, run), lambda best: shorter(best[0][:-1]), failing_after, _MOST_SHARED_TRIES
    )
