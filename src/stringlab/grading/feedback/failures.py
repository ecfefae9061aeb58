"""Turn the result of a failing case into the Failure that a learner reads."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..._support.case import Case, arguments_of, is_bare_call, kind_of, shown_case
from ..._support.plain import shown
from ..._support.subject import OBJECT
from ..._support.text import shortened
from ...assignment.comparing import differences_of
from ...running.outcome import CallError, Outcome
from ..analysis.outline import Outline
from ..examiner import CaseResult, Examiner
from ..imports import as_python_would_say
from ..report import Failure
from .hangs import loop_of
from .hints import hint_for
from .observed import comparison_of, dialogue_of, expected_output, expected_raise, unexpected_error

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
    examiner: Examiner, failing: CaseResult, results: Sequence[CaseResult], outline: Outline
) -> Failure:
    """Describe a failing case, with a hint that is borne out by the function's other `results`."""
    problem, case = examiner.problem, failing.case
    described = case_failure(examiner.assignment.file_of(problem), examiner.function, case)
    if not is_bare_call(case, problem.effects):
        described, failing = _with_comparisons(described, examiner, failing)
        results = []  # Hints that look for a pattern in the answers are for bare calls.
    line = None
    if isinstance(failing.outcome, CallError):
        error = as_python_would_say(failing.outcome, outline, examiner.assignment)
        if error.kind == "stuck":
            error = error._replace(line=loop_of(error, outline))
        failing = failing._replace(outcome=error)
        line = error.line
    hint = hint_for(examiner, failing, results, outline)
    line = hint.line or line
    outcome = shown_outcome(failing.outcome)
    file = examiner.assignment.file_of(problem)
    earlier = failing.earlier if failing.passes_alone else ()
    return replace(
        described,
        expected=failing.expected,
        hint=hint.text,
        got=outcome.got,
        got_type=outcome.got_type,
        error=outcome.error,
        line=line,
        code=outline.quote(line) if line else None,
        printed="" if described.dialogue else failing.printed,
        mistake=hint.mistake,
        earlier_calls=tuple(shown_case(examiner.function, each, file) for each in earlier),
    )


def case_failure(file: str, function: str, case: Case) -> Failure:
    """Return a Failure that says only which case failed."""
    kind = kind_of(case)
    args = arguments_of(case)[0] if kind == "call" else ()
    text = "" if type(case) is tuple else shown_case(function, case, file)
    if kind == "program":
        for name, content in case["files"].items():
            text += f"\n# with {name} holding {shown(content, 200)}"
    return Failure(args, None, "", kind=kind, case=text)


def _with_comparisons(
    failure: Failure, examiner: Examiner, failing: CaseResult
) -> tuple[Failure, CaseResult]:
    """Add what differs in an observation. Also returns the first such thing, for the hint."""
    effects, case, observation = examiner.problem.effects, failing.case, failing.outcome
    if isinstance(observation, CallError):  # It did not get to its end.
        if failure.kind == "program" and case["input"]:
            failure = replace(failure, dialogue=f"«{shortened(case['input'].rstrip(), 500)}»")
        if failure.kind != "call":
            return failure, failing._replace(expected=None)
        failure = replace(failure, comparisons=expected_raise(failing.expected, effects))
        return failure, failing._replace(expected=failing.expected[0].get("returned"))
    found = differences_of(examiner.problem, examiner.cases, observation, failing.expected, case)
    comparisons = tuple(comparison_of(difference, effects) for difference in found)
    dialogue = dialogue_of(observation, found, effects) if failure.kind == "program" else ""
    _, what, expected, got = found[0]
    has_values = what == "result" and "returned" in expected and "raised" not in got
    if has_values and OBJECT not in shown((expected, got)):
        expected, got = expected["returned"], got["returned"]
    elif what not in ("printed", "output"):
        expected, got = comparisons[0].expected, comparisons[0].got
    outcome = unexpected_error(found[0]) or got
    if failure.kind == "program" and what == "result":  # It crashed, so its output was cut short.
        comparisons = (expected_output(failing.expected, effects),)
    failure = replace(failure, comparisons=comparisons, dialogue=dialogue)
    return failure, failing._replace(expected=expected, outcome=outcome)
