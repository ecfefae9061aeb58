"""Catch a function whose answer depends on earlier calls, and find the fewest that show it."""

from collections.abc import Iterator

from ..assignment.shrinking import cuts
from .analysis.outline import Outline
from .examiner import Examiner, Run
from .schedule import run_by_the_rule, spread_out

_CASES_ALONE = 12
"""Each costs a run of the file's top level, so only this many of each sort are run alone."""
_MOST_TRIES = 300
_SMALLEST_SUBSTITUTES = 6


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
    best = examiner.run(indexes)
    if not best.failures:
        return None
    steps_left = examiner.runner.limits.problem_steps // 2
    may_reorder = examiner.problem.check_order
    candidates = _simpler_runs(best.lead_up, may_reorder)
    for _ in range(_MOST_TRIES):
        candidate = next(candidates, None)
        if candidate is None or steps_left < 0:
            break
        run = examiner.run(candidate)
        steps_left -= run.steps
        if run.failures:
            best = run
            candidates = _simpler_runs(run.lead_up, may_reorder)
    return best


def _simpler_runs(indexes: list[int], may_reorder: bool) -> Iterator[list[int]]:
    """Yield runs with fewer calls, and then with smaller cases, which have lower indexes."""
    *earlier, last = indexes
    if may_reorder and len(earlier) > 1:
        yield [last, last]
    for start, end in cuts(len(earlier)):
        yield [*earlier[:start], *earlier[end:], last]
    if not may_reorder:
        return
    for small in range(min(max(indexes), _SMALLEST_SUBSTITUTES)):
        yield [small] * len(indexes)
        for position, index in enumerate(indexes):
            if small < index:
                yield [*indexes[:position], small, *indexes[position + 1 :]]
