"""Turn the result of a failing case into the Failure that a learner reads."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ..core.cases import Call, Case, Input, SuiteTest
from ..core.differences import Aspect, Difference, output_of, tidied
from ..core.observing import Raised
from ..core.showing import OBJECT, shown
from ..core.text import first_difference, shortened
from ..core.values import leaves
from ..running.outcome import CallError, Outcome
from ..source.outline import Outline
from .examiner import CaseResult, Examiner
from .hints.choice import hint_for
from .hints.hangs import loop_of
from .imports import as_python_would_say
from .report import NO_ERROR, Cause, Comparison, Diagnosis, Failure

_LONGEST_VALUE = 2000
_LONGEST_OUTPUT = 300
_MOST_DIALOGUE_LINES = 30

_OF_A_MISSING_RETURN = Cause.NO_RETURN, Cause.RETURN_NOT_REACHED, Cause.PRINTS_INSTEAD


class ShownOutcome(NamedTuple):
    """An outcome as the three fields of a Failure that describe it."""

    got: str | None = None
    got_type: str | None = None
    error: str | None = None


def shown_outcome(outcome: Outcome, limit: int = _LONGEST_VALUE) -> ShownOutcome:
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
    file = examiner.assignment.file_of(problem)
    described = case_failure(file, examiner.function, case)
    should_raise = False
    if not case.is_bare(problem.effects):
        should_raise = any("raised" in each for each in failing.expected[-1:])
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
    if should_raise and hint.cause in _OF_A_MISSING_RETURN:
        hint = Diagnosis(Cause.RAISE_NOT_REACHED, "It ended, and no raise was reached.")
    line = hint.line or line
    outcome = shown_outcome(failing.outcome)
    earlier = failing.earlier if failing.passes_alone else ()
    return replace(
        described,
        expected=failing.expected,
        hint=hint.text,
        cause=hint.cause,
        exception=failing.outcome.name if outcome.error else "",
        got=outcome.got,
        got_type=outcome.got_type,
        error=outcome.error,
        line=line,
        code=outline.quote(line) if line else None,
        printed="" if described.dialogue else failing.printed,
        mistake=hint.mistake,
        earlier_calls=tuple(each.shown(examiner.function, file) for each in earlier),
    )


def case_failure(file: str, function: str, case: Case) -> Failure:
    """Return a Failure that says only which case failed."""
    args = case.args if isinstance(case, Call) else ()
    test = (case.file, case.name, 0) if isinstance(case, SuiteTest) else None
    shown_case = case.shown_in_full(function, file)
    return Failure(args, None, "", kind=case.kind, case=shown_case, test=test)


# Cases that observe more than a value: a call's effects, a script, a program or a test.


def _with_comparisons(
    failure: Failure, examiner: Examiner, failing: CaseResult
) -> tuple[Failure, CaseResult]:
    """Add to a failure all that differs from what was expected.

    Also returns the result narrowed to the first difference, from which the hint is chosen.
    """
    effects, case, observation = examiner.problem.effects, failing.case, failing.outcome
    if isinstance(observation, CallError):  # It did not get to its end.
        if isinstance(case, Input) and case.input:
            failure = replace(failure, dialogue=f"«{shortened(case.input.rstrip(), 500)}»")
        if not isinstance(case, Call):
            return failure, failing._replace(expected=None)
        [wanted] = failing.expected
        if "raised" in wanted:
            failure = replace(failure, comparisons=(Comparison("", _result(wanted, effects), ""),))
        return failure, failing._replace(expected=wanted.get("returned"))
    found = examiner.differences(failing)
    comparisons = tuple(_comparison_of(difference, effects) for difference in found)
    aspect, _, expected, got, _ = found[0]
    if aspect is Aspect.TEST and failure.test:
        failure = replace(failure, test=(*failure.test[:2], got.test_line or 0))
    has_values = aspect is Aspect.RESULT and "returned" in expected and "raised" not in got
    if has_values and OBJECT not in leaves([expected, got]):
        expected, got = expected["returned"], got["returned"]
    elif aspect is not Aspect.OUTPUT:
        expected, got = comparisons[0].expected, comparisons[0].got
    if isinstance(case, Input):
        failure = replace(failure, dialogue=_dialogue_of(observation, found, effects))
        if aspect is Aspect.RESULT:  # It crashed, so its output was cut short.
            comparisons = (_expected_output(failing.expected, effects),)
    failure = replace(failure, comparisons=comparisons, aspect=aspect)
    return failure, failing._replace(expected=expected, outcome=_unexpected_error(found[0]) or got)


def _unexpected_error(difference: Difference) -> CallError | None:
    """Return the exception that was raised and should not have been, if that is the fault."""
    if difference.aspect is Aspect.TEST:
        test = difference.got
        return (
            CallError("exception", test.error, test.error_text, test.line) if test.error else None
        )
    if difference.aspect is not Aspect.RESULT or "raised" not in difference.got:
        return None
    error = Raised(*difference.got["raised"])
    wanted = difference.expected.get("raised")
    if wanted and Raised(*wanted).types[0] in error.types:  # Only its message is wrong.
        return None
    return CallError("exception", error.types[0], error.message, error.line)


def _comparison_of(difference: Difference, effects: Collection[str]) -> Comparison:
    """Write a difference as what was looked at, what was expected, and what was got."""
    aspect, label, expected, got, _ = difference
    match aspect:
        case Aspect.RESULT:
            return Comparison(label, _result(expected, effects), _result(got, effects))
        case Aspect.TEST:
            raising = (
                f"raises {got.error}: {got.error_text}".removesuffix(": ") if got.error else ""
            )
            label = "\n".join(filter(None, [got.assertion, got.message]))
            return Comparison(label, got.expected or "", raising if got.got is None else got.got)
        case Aspect.ARGUMENTS:
            return Comparison(label, *(", ".join(map(_value, each)) for each in (expected, got)))
        case Aspect.TEXT if got is None:
            return Comparison(label, _value(expected), "no such file")
        case Aspect.TEXT | Aspect.OUTPUT:
            texts = tidied(expected, effects), tidied(got, effects)
            index, one, other = _differing_lines(*texts)
            has_lines = "\n" in "".join(texts)
            return Comparison(f"line {index + 1} of {label}" if has_lines else label, one, other)
    return Comparison(label, _value(expected), _value(got))


def _expected_output(observation: Any, effects: Collection[str]) -> Comparison:
    """For a program that crashed, say all that it should have printed."""
    output = tidied(output_of(observation[0]["dialogue"], "prompts" in effects), effects)
    return Comparison("the output", shown(output, _LONGEST_OUTPUT) if output else "nothing", "")


def _dialogue_of(observation: Any, differences: list[Difference], effects: Collection[str]) -> str:
    """Write a program's run as its terminal would show it, with the first wrong line marked."""
    outputs = [each for each in differences if each.aspect is Aspect.OUTPUT]
    wrong_at = first_difference(outputs[0].expected, outputs[0].got) if outputs else None
    wrong_line = outputs[0].got.count("\n", 0, wrong_at) if outputs else None
    if outputs and outputs[0].expected[wrong_at:][:1] == "\n" and wrong_at == len(outputs[0].got):
        wrong_line = None  # All that it printed is right, and more should have followed.
    lines = [""]
    output_line = 0
    marked = None
    for who, text in observation[0]["dialogue"]:
        is_counted = who == "printed" or (who == "prompt" and "prompts" in effects)
        for piece in (f"«{text}»\n" if who == "typed" else text).splitlines(keepends=True):
            if is_counted and output_line == wrong_line and marked is None:
                marked = len(lines) - 1
            lines[-1] += piece.removesuffix("\n")
            if piece.endswith("\n"):
                lines.append("")
                output_line += is_counted
    lines = [shortened(line, 200) for line in (lines if lines[-1] else lines[:-1])]
    if marked is not None:
        lines[marked] += "    <- differs here"
    elif outputs:
        lines.append("    <- more output is expected here")
    end = len(lines) if marked is None else min(marked + 3, len(lines))
    start = max(end - _MOST_DIALOGUE_LINES, 0)
    kept = ["..."] * (start > 0) + lines[start:end] + ["..."] * (end < len(lines))
    was_typed = any(who == "typed" for who, _ in observation[0]["dialogue"])
    return "\n".join(kept) if was_typed or lines else ""


def _differing_lines(expected: str, got: str) -> tuple[int, str, str]:
    """Find the first line at which two texts differ. Returns its index, and each side's, shown."""
    sides = [text.split("\n") if text else [] for text in (expected, got)]
    index = first_difference(*sides)
    absent = "nothing more" if index else "nothing"
    one, other = (_value(lines[index]) if index < len(lines) else absent for lines in sides)
    return index, one, other


def _value(value: object) -> str:
    return shown(value, _LONGEST_VALUE)


def _result(seen: dict[str, Any], effects: Collection[str]) -> str:
    """Write what a statement returned or raised."""
    if "raised" not in seen:
        return _value(seen["returned"]) if "returned" in seen else NO_ERROR
    error = Raised(*seen["raised"])
    message = f"({error.message!r})" if "message" in effects else ""
    return f"raises {error.types[0]}{message}"
