"""Run one function on its problem's cases, and find the smallest input that breaks it."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from .hints import REMEMBERS, Trial, hint_for
from .problems.problem import Args, Problem
from .report import Failure
from .running.outcome import Mishap
from .running.runner import Runner

_SHORT_INPUT = 20
_SHRINK_BATCH = 50
_MOST_SHRINK_BATCHES = 150


class Verdict(NamedTuple):
    cases: int
    failure: Failure | None


def judge(problem: Problem, function: str, runner: Runner, after: Problem | None = None) -> Verdict:
    """`after` is the problem that comes next, whose cases can be made while the child is busy."""
    seconds = runner.limits.problem_seconds
    outcomes = runner.call(
        function, problem.cases, seconds, meanwhile=lambda: (problem.answers, after and after.cases)
    )
    if outcomes == problem.answers:
        return Verdict(len(outcomes), None)
    trials = list(map(Trial, problem.cases, problem.answers, outcomes))
    if len(trials) < len(problem.cases) and not trials[-1].is_fatal:
        sample = _sample_of_rest(problem, len(trials))
        trials += _try(problem, function, runner, sample, seconds / 2)
    if _is_merely_slow(trials[-1]):
        trials.pop()
    first = next((trial for trial in trials if trial.failed), None)
    if first is None:
        return Verdict(len(trials), None)
    if first.is_fatal:
        return Verdict(len(trials), _failure(first, hint_for(problem, first, trials)))
    smallest = _shrink(problem, function, runner, first)
    runner.forget()
    [alone] = _try(problem, function, runner, [smallest.args], seconds)
    if not alone.failed:
        return Verdict(len(trials), _failure(smallest, REMEMBERS))
    return Verdict(len(trials), _failure(alone, hint_for(problem, alone, trials)))


def _try(
    problem: Problem, function: str, runner: Runner, calls: list[Args], seconds: float
) -> list[Trial]:
    outcomes = runner.call(function, calls, seconds)
    return [Trial(a, problem.solve(*a), o) for a, o in zip(calls, outcomes, strict=False)]


def _sample_of_rest(problem: Problem, done: int) -> list[Args]:
    """After a run that stopped early: the handout's examples, and a spread of the other cases."""
    rest = problem.cases[done:]
    examples = [args for args in rest if args in problem.examples]
    return list(dict.fromkeys(examples + rest[:: len(rest) // max(done // 3, 10) + 1]))


def _shrink(problem: Problem, function: str, runner: Runner, failing: Trial) -> Trial:
    """Keep taking the first simpler input that also fails."""
    deadline = time.monotonic() + runner.limits.problem_seconds / 2
    candidates: Iterator[Args] = iter(problem.smaller(*failing.args))
    for _ in range(_MOST_SHRINK_BATCHES):
        batch, seconds = list(islice(candidates, _SHRINK_BATCH)), deadline - time.monotonic()
        if not batch or seconds < 0:
            break
        trials = _try(problem, function, runner, batch, seconds)
        if simpler := next((t for t in trials if t.failed and not t.is_fatal), None):
            failing, candidates = simpler, iter(problem.smaller(*simpler.args))
        if trials[-1].is_fatal:
            break
    return failing


def _is_merely_slow(trial: Trial) -> bool:
    """A function that slows down as inputs grow is not wrong for running out of time."""
    is_slow = isinstance(trial.outcome, Mishap) and trial.outcome.kind == "slow"
    return is_slow and len(trial.args[0]) > _SHORT_INPUT


def _failure(trial: Trial, hint: str) -> Failure:
    args, expected, outcome = trial
    if isinstance(outcome, str):
        return Failure(args, expected, hint, got=outcome, got_type="str")
    if outcome.kind == "value":
        return Failure(args, expected, hint, got=outcome.text, got_type=outcome.name)
    return Failure(args, expected, hint, error=outcome.describe(), line=outcome.line)
