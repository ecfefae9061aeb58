"""Run one function on its problem's cases, and find the smallest input that breaks it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from .._support.plain import copied
from ..assignment import Problem
from ..assignment.cases import call_on_copy
from ..assignment.problem import Args
from ..assignment.shrinking import simpler_inputs
from ..running.outcome import CallError, Kind
from .events import Event, read_events
from .trials import Examiner, Run, Trial

STEPS_OF_A_HANG = 600
"""Enough to show how one begins."""
_SHRINK_BATCH = 50
_MOST_SHRINK_BATCHES = 150
_EVENTS_FOR_A_HINT = 1000


class Counterexample(NamedTuple):
    trial: Trial
    printed: str = ""
    events: tuple[Event, ...] = ()
    is_repeatable: bool = True
    """False if the call is right when it is made alone."""


class Verdict(NamedTuple):
    run: Run
    groups: dict[str, bool]
    counterexample: Counterexample | None


def judge(examiner: Examiner, run: Run) -> Verdict:
    """`run` is the examiner's run on all its cases."""
    groups = {
        group.name: _passes_group(examiner, places, run)
        for group, places in zip(examiner.problem.groups, examiner.cases.groups, strict=True)
    }
    if (first := run.first_failure) is None:
        return Verdict(run, groups, None)
    if first.is_fatal:
        return Verdict(run, groups, _start_of_hang(examiner, first))
    return Verdict(run, groups, _alone(examiner, _shrink(examiner, first)))


def _passes_group(examiner: Examiner, places: list[int], run: Run) -> bool:
    """A run that stopped early, on another group's case, must not decide this one."""
    rest = [place for place in places if place not in run.outcomes]
    has_stopped = any(isinstance(trial.outcome, CallError) for trial in run.failures.values())
    if rest and (has_stopped or rest == places) and run.failures.keys().isdisjoint(places):
        examiner.runner.forget()
        more = examiner.run_cases(rest)
        run.outcomes.update(more.outcomes)
        run.failures.update(more.failures)
    return run.failures.keys().isdisjoint(places)


def _start_of_hang(examiner: Examiner, failing: Trial) -> Counterexample:
    """A loop that the meter stopped is cheap to start again, for what it prints."""
    if failing.outcome.kind is not Kind.STUCK or not failing.outcome.line:
        return Counterexample(failing)
    reply = examiner.runner.trace(examiner.target, failing.args, 1, STEPS_OF_A_HANG)
    return Counterexample(failing, reply.printed)


def _shrink(examiner: Examiner, failing: Trial) -> Trial:
    """Keep taking the first simpler input that also fails, within a budget of steps."""
    examiner.runner.forget()
    budget = examiner.runner.limits.problem_steps // 2
    candidates = _simpler_cases(examiner.problem, failing.args)
    for _ in range(_MOST_SHRINK_BATCHES):
        if budget < 0 or not (batch := list(islice(candidates, _SHRINK_BATCH))):
            break
        trials = examiner.run(batch)
        budget -= examiner.steps
        if simpler := next((t for t in trials if t.failed and not t.is_fatal), None):
            failing, candidates = simpler, _simpler_cases(examiner.problem, simpler.args)
        if trials[-1].is_fatal:
            break
    return failing


def _simpler_cases(problem: Problem, args: Args) -> Iterator[tuple[Args, Any]]:
    # Shrinking is a courtesy: an author's function that fails here costs only a smaller input.
    with suppress(Exception):
        for simpler in simpler_inputs(problem, args):
            with suppress(Exception):
                yield simpler, copied(call_on_copy(problem.model, simpler))


def _alone(examiner: Examiner, failing: Trial) -> Counterexample:
    """Make the call again on a fresh top level, as the learner would, and watch it."""
    reply = examiner.runner.trace(examiner.target, failing.args, _EVENTS_FOR_A_HINT)
    again = examiner.trial(failing.args, failing.expected, reply.outcomes[0])
    if not again.failed:
        return Counterexample(failing, is_repeatable=False)
    if again.is_fatal and again.outcome.kind is not Kind.ERROR:
        return Counterexample(failing)  # It did finish, with the steps that its pace had earned.
    return Counterexample(again, reply.printed, tuple(read_events(reply.details)))
