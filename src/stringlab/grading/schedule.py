"""Decide which of a problem's cases are run, and what a call that does not finish means.

The rule for slow code is this. The examples and the groups' cases always run, and must finish. Any
other case that runs out of steps is set aside, if it was nearing its end or the function's cost is
seen to grow towards it. Once a function has used up the problem's steps, it gets only a sample of
the cases that are left.
"""

import math
import re
from collections.abc import Sequence

from ..core.cases import Call, Case, Way
from ..core.values import leaves, length
from ..running.outcome import CallError
from .examiner import Examiner, Run

_MOST_FULL_HANGS = 3
"""Each takes seconds, so after these the cases of a function that fails get fewer steps."""
_SAMPLE_CALL_SHARE = 4
"""A case of the sample gets this fraction of a call's steps, so that one cannot use them all."""
_COSTLY = 20_000
"""A case that takes this many steps shows that the function is slow."""
_CASES_MEASURED = 6
"""How many of the cases just before an unfinished one are run to see what they cost."""
_REPEATS = 128
"""Steps are counted in chunks, so a case is run this often to learn its average cost."""


def run_problem(examiner: Examiner) -> Run:
    """Run a problem's cases, smallest first, until each group has passed or failed."""
    every = range(len(examiner.cases.calls))
    run = run_by_the_rule(examiner, every, budget=examiner.runner.limits.problem_steps)
    if examiner.problem.each_case:
        _finish_each(examiner, run, every)
    elif len(run.outcomes) < len(every):
        _finish(examiner, run, every)
        if run.failures:
            # The run may have stopped on another group's case, which must not decide this group.
            for indexes in examiner.cases.groups:
                _finish(examiner, run, indexes)
    return run


def run_by_the_rule(
    examiner: Examiner, indexes: Sequence[int], budget: float = math.inf, each_fresh: bool = False
) -> Run:
    """Run cases up to the first that does not finish, and apply the rule for slow code to it."""
    first_try = min(examiner.runner.limits.call_steps, examiner.most_steps)
    if Way.SHELL in examiner.cases.ways:  # Only a clock can stop one, and it gives no second try.
        first_try = examiner.most_steps
    run = examiner.run(indexes, first_try, budget, each_fresh)
    index = _unfinished(run)
    if index is None:
        return run
    error = run.failures[index].outcome
    if index not in examiner.required and _may_be_only_slow(examiner, error, index):
        run.set_aside(index)
    elif first_try < examiner.most_steps:
        # The first try is short so that an endless loop is reported soon.
        second_try = examiner.run([index], examiner.most_steps)
        run.set_aside(index)
        run.add(second_try)
    return run


def spread_out(indexes: Sequence[int]) -> list[int]:
    """Reorder cases so that any first few are spread over all sizes. The largest comes first."""
    descending = indexes[::-1]
    # Counting with the bits reversed goes 0, 1/2, 1/4, 3/4, 1/8 of the way along.
    positions = sorted(range(len(indexes)), key=lambda position: f"{position:020b}"[::-1])
    return [descending[position] for position in positions]


def _finish_each(examiner: Examiner, run: Run, indexes: Sequence[int]) -> None:
    """Add to a run all the cases that it stopped short of, as each has points of its own."""
    while waiting := run.not_tried(indexes):
        hangs = len(run.unfinished) + sum(failure.is_fatal for failure in run.failures.values())
        if hangs < _MOST_FULL_HANGS or not run.failures or Way.SHELL in examiner.cases.ways:
            run.add(run_by_the_rule(examiner, waiting))
        else:
            run.add(examiner.run(waiting, examiner.runner.limits.call_steps // 20))


def _finish(examiner: Examiner, run: Run, indexes: Sequence[int]) -> None:
    """Add to a run the required cases among these, and then a sample, until one of them fails."""
    required = [index for index in indexes if index in examiner.required]
    while not run.fails_among(indexes) and (waiting := run.not_tried(required)):
        run.add(run_by_the_rule(examiner, waiting))
    limits = examiner.runner.limits
    steps = limits.call_steps // _SAMPLE_CALL_SHARE
    budget = limits.problem_steps // 2
    sample = spread_out(run.not_tried(indexes))
    while budget > 0 and not run.fails_among(indexes) and (waiting := run.not_tried(sample)):
        more = examiner.run(waiting, steps, budget)
        budget -= more.steps
        if (index := _unfinished(more)) is not None:
            more.set_aside(index)
        run.add(more)


def _unfinished(run: Run) -> int | None:
    """Find the case at which a run stopped for want of steps, unless it is seen to be endless."""
    for index, failure in run.failures.items():
        error = failure.outcome
        if isinstance(error, CallError) and error.kind == "stuck" and error.hang_kind != "endless":
            return index
    return None


def _may_be_only_slow(examiner: Examiner, error: CallError, index: int) -> bool:
    """Tell whether a call was nearing its end, or the cost of smaller cases grows towards it."""
    if error.hang_kind == "slow":
        return True
    calls = examiner.cases.calls
    costs = {}
    for smaller in {0, *range(max(index - _CASES_MEASURED, 0), index)} - {index}:
        examiner.runner.reset()
        run = examiner.runner.run(examiner.target, [calls[smaller]] * _REPEATS, _COSTLY, _COSTLY)
        costs[smaller] = run.steps / len(run.by_index)
    if not costs:
        return False
    nearest = max(costs, key=lambda smaller: (costs[smaller], smaller))
    for size in _length, _largest_number:
        least, near, own = (math.log(min(size(calls[i]), 1e300) + 1) for i in (0, nearest, index))
        if error.line is None and own - near >= math.log(2):
            return True  # The work is inside a builtin, where steps show no growth.
        if costs[nearest] > costs[0] and near > least:
            # The cost is taken to go on growing as a power of the size, one higher than so far.
            power = math.log(costs[nearest] / max(costs[0], 1)) / (near - least) + 1
            if math.log(costs[nearest]) + power * (own - near) >= math.log(_COSTLY):
                return True
    return costs[nearest] >= _COSTLY


def _length(case: Case) -> float:
    return length(case.data)


def _largest_number(case: Case) -> float:
    """Find the largest number in a case, be it an argument, or in a script or typed input."""
    numbers = [abs(leaf) for leaf in leaves(case.data) if type(leaf) in (int, float)]
    if not isinstance(case, Call):
        numbers += map(float, re.findall(r"\d+", str(case.arguments)))
    return max(numbers, default=0)
