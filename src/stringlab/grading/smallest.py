"""Find the smallest case that breaks a function, and trace it for the hint."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from ..assignment import Problem
from ..assignment.answers import errors_in, simpler_inputs
from ..assignment.model import Model, in_authors_folder
from ..core.cases import Case, SuiteTest, Way
from ..core.shrinking import shrunk
from ..core.values import copied
from ..running.outcome import CallError
from ..source.outline import Outline
from .examiner import CaseResult, Examiner, Run
from .order import shortest_failing_run
from .suite import as_shown, traced_test

STEPS_OF_A_HANG = 600
"""How many steps of a call that hangs are traced, which is enough to show how it begins."""
_SHRINK_BATCH = 50
_MOST_SHRINK_BATCHES = 150
_BATCHES_FOR_A_DEEP_CALL = 8
"""The limit after a RecursionError, whose input is slow to try and cannot get much shorter."""
_EVENTS_FOR_A_HINT = 1000


def smallest_failure(examiner: Examiner, run: Run, outline: Outline) -> CaseResult:
    """Find the smallest failure that a learner can reproduce from a fresh start, and trace it.

    That is one shrunk case or, for a function that remembers, a short run of cases.
    """
    first = run.first_failure
    assert first
    if first.case.way is Way.SHELL:
        return first
    if isinstance(first.case, SuiteTest):
        first = as_shown(examiner, first)
        return (
            _with_first_prints(examiner, first) if first.is_fatal else traced_test(examiner, first)
        )
    keeps_state = examiner.may_keep_state(outline)
    if first.is_fatal:  # A hang or a crash is too costly to provoke many times.
        brief = examiner.runner.limits.call_steps // 20
        if not keeps_state or examiner.run([min(run.failures)], brief).failures:
            return _with_first_prints(examiner, first)
    elif again := _traced(examiner, _shrink(examiner, first)) or _traced(examiner, first):
        return again
    shortest = shortest_failing_run(examiner, run.lead_up) if run.lead_up else None
    if not shortest:  # What it remembers outlasts its top level, as a file or the clock does.
        return first._replace(passes_alone=True)
    *earlier, last = shortest.lead_up
    failing = _up_to_wrong_statement(examiner, shortest.failures[last])._replace(
        passes_alone=bool(earlier), earlier=tuple(examiner.cases.calls[index] for index in earlier)
    )
    return _traced(examiner, failing) or failing


def _shrink(examiner: Examiner, failing: CaseResult) -> CaseResult:
    """Keep taking the first simpler case that also fails. They are tried a batch at a time."""
    runner, assignment = examiner.runner, examiner.assignment
    runner.reset()
    has_steps_left, has_hung = runner.budget_for_shrinking(), False

    def batches(best: CaseResult) -> Iterator[list[tuple[Case, Any]]]:
        candidates = _simpler_cases(examiner.problem, model, best)
        while True:
            with in_authors_folder(assignment.folder):
                batch = list(islice(candidates, _SHRINK_BATCH))
            if not batch:
                return
            yield batch

    def first_failure(batch: list[tuple[Case, Any]]) -> CaseResult | None:
        nonlocal has_hung
        failures = examiner.failures_among(batch)
        has_hung = any(failure.is_fatal for failure in failures)
        is_usable = failures and not failures[0].is_fatal
        return _up_to_wrong_statement(examiner, failures[0]) if is_usable else None

    is_too_deep = getattr(failing.outcome, "name", "") == "RecursionError"
    tries = _BATCHES_FOR_A_DEEP_CALL if is_too_deep else _MOST_SHRINK_BATCHES
    with assignment.model_of(examiner.problem) as model:
        start = _up_to_wrong_statement(examiner, failing)
        return shrunk(
            start, batches, first_failure, tries, lambda: has_steps_left() and not has_hung
        )


def _up_to_wrong_statement(examiner: Examiner, failing: CaseResult) -> CaseResult:
    """Cut a script off after its first statement that goes wrong. This needs no model."""
    case, expected, outcome = failing.case, failing.expected, failing.outcome
    if not case.statements or isinstance(outcome, CallError):
        return failing
    last = examiner.differences(failing)[0].statement
    return CaseResult(case.up_to(last), expected[: last + 1], outcome[: last + 1], True)


def _simpler_cases(
    problem: Problem, model: Model, failing: CaseResult
) -> Iterator[tuple[Case, Any]]:
    """Yield cases that are a step simpler than this one, each with the model's answer."""
    allowed_errors = errors_in(failing.case, failing.expected)
    # Shrinking is a courtesy: an author's function that fails here costs only a smaller input.
    with suppress(Exception):
        for simpler in simpler_inputs(problem, failing.case):
            with suppress(Exception):
                answer = copied(model.answer(simpler))
                # A new error from the model is a sign that the statement does not allow the case.
                if errors_in(simpler, answer) <= allowed_errors:
                    yield simpler, answer


def _with_first_prints(examiner: Examiner, failing: CaseResult) -> CaseResult:
    """Start an endless loop again for a moment, to see what it does and prints."""
    is_stopped_by_meter = failing.outcome.kind == "stuck" and failing.outcome.line
    if not is_stopped_by_meter:
        return failing
    trace = examiner.runner.trace(
        examiner.target, failing.case, _EVENTS_FOR_A_HINT, STEPS_OF_A_HANG
    )
    return failing._replace(printed=trace.printed, events=trace.events)


def _traced(examiner: Examiner, failing: CaseResult) -> CaseResult | None:
    """Run a failing case again from a fresh start, and trace it. Returns None if it now passes."""
    trace = examiner.runner.trace(
        examiner.target, failing.case, _EVENTS_FOR_A_HINT, earlier=failing.earlier
    )
    again = examiner.judge(failing.case, failing.expected, trace.outcome)
    if not again.failed:
        return None
    if again.is_fatal and again.outcome.kind != "exception":
        return failing  # It did finish before, with more steps than a trace gets.
    return failing._replace(outcome=trace.outcome, printed=trace.printed, events=trace.events)
