"""Turn the result of a failing case into the Failure that a learner reads."""

from collections.abc import Sequence
from typing import NamedTuple

from ..._support.plain import shown
from ...assignment import Assignment, Problem
from ...running.outcome import CallError, Outcome
from ..analysis.outline import Outline
from ..examiner import CaseResult
from ..imports import as_python_would_say
from ..report import Failure
from .hangs import loop_of
from .hints import hint_for

_LONGEST_ANSWER_SHOWN = 2000


class ShownOutcome(NamedTuple):
    """An outcome as the three fields of a Failure that describe it."""

    got: str | None = None
    got_type: str | None = None
    error: str | None = None


def shown_outcome(outcome: Outcome, limit: int = _LONGEST_ANSWER_SHOWN) -> ShownOutcome:
    """Put into words what a call returned, or the error that it met."""
    if type(outcome) is str:
        return ShownOutcome(outcome, "str")
    if not isinstance(outcome, CallError):
        return ShownOutcome(shown(outcome, limit), type(outcome).__name__)
    if outcome.has_returned:
        return ShownOutcome(outcome.text, outcome.name)
    return ShownOutcome(error=outcome.describe())


def describe_failure(
    assignment: Assignment,
    problem: Problem,
    function: str,
    failing: CaseResult,
    results: Sequence[CaseResult],
    outline: Outline,
) -> Failure:
    """Describe a failing case, with a hint that is borne out by the function's other `results`."""
    line = None
    if isinstance(failing.outcome, CallError):
        error = as_python_would_say(failing.outcome, outline, assignment)
        if error.kind == "stuck":
            error = error._replace(line=loop_of(error, outline))
        failing = failing._replace(outcome=error)
        line = error.line
    hint = hint_for(problem, function, failing, results, outline)
    line = hint.line or line
    outcome = shown_outcome(failing.outcome)
    return Failure(
        args=failing.case,
        expected=failing.expected,
        hint=hint.text,
        got=outcome.got,
        got_type=outcome.got_type,
        error=outcome.error,
        line=line,
        code=outline.quote(line) if line else None,
        printed=failing.printed,
        mistake=hint.mistake,
        earlier_calls=failing.earlier,
    )
