"""Find the smallest case that breaks a function, and watch it fail."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from .._support.case import Case, observe_copy
from .._support.plain import copied
from ..assignment import Problem
from ..assignment.shrinking import simpler_inputs
from .examiner import CaseResult, Examiner

STEPS_OF_A_HANG = 600
"""Enough to show how one begins."""
_SHRINK_BATCH = 50
_MOST_SHRINK_BATCHES = 150
_EVENTS_FOR_A_HINT = 1000


def smallest_failure(examiner: Examiner, first: CaseResult) -> CaseResult:
    """Shrink a failing case as far as it goes, and return its result with a trace.

    A hang or a crash is too costly to provoke many times, so it is not shrunk.
    """
    if first.is_fatal:
        return _with_first_prints(examiner, first)
    return _run_alone(examiner, _shrink(examiner, first))


def _with_first_prints(examiner: Examiner, failing: CaseResult) -> CaseResult:
    """Start an endless loop again for a moment, to see what it prints."""
    is_stopped_by_meter = failing.outcome.kind == "stuck" and failing.outcome.line
    if not is_stopped_by_meter:
        return failing
    trace = examiner.runner.trace(examiner.target, failing.case, 1, STEPS_OF_A_HANG)
    return failing._replace(printed=trace.printed)


def _shrink(examiner: Examiner, failing: CaseResult) -> CaseResult:
    """Keep taking the first simpler case that also fails, within a budget of steps."""
    examiner.runner.reset()
    steps_left = examiner.runner.limits.problem_steps // 2
    candidates = _simpler_cases(examiner.problem, failing.case)
    for _ in range(_MOST_SHRINK_BATCHES):
        batch = list(islice(candidates, _SHRINK_BATCH))
        if not batch or steps_left < 0:
            break
        failures, steps = examiner.failures_among(batch)
        steps_left -= steps
        if failures and not failures[0].is_fatal:
            failing = failures[0]
            candidates = _simpler_cases(examiner.problem, failing.case)
        if any(failure.is_fatal for failure in failures):
            break
    return failing


def _simpler_cases(problem: Problem, case: Case) -> Iterator[tuple[Case, Any]]:
    """Yield cases that are a step simpler than this one, each with the model's answer."""
    # Shrinking is a courtesy: an author's function that fails here costs only a smaller input.
    with suppress(Exception):
        for simpler in simpler_inputs(problem, case):
            with suppress(Exception):
                yield simpler, copied(observe_copy(problem.model, simpler))


def _run_alone(examiner: Examiner, failing: CaseResult) -> CaseResult:
    """Run a failing case again on a fresh top level, as the learner would, and trace it."""
    trace = examiner.runner.trace(examiner.target, failing.case, _EVENTS_FOR_A_HINT)
    again = examiner.judge(failing.case, failing.expected, trace.outcome)
    if not again.failed:
        return failing._replace(is_repeatable=False)
    if again.is_fatal and again.outcome.kind != "exception":
        # It finished the first time, when a slow function had earned more steps than a trace gets.
        return failing
    return again._replace(printed=trace.printed, events=trace.events)
