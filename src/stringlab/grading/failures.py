"""Turn the result of a failing case into the Failure that a learner reads."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ..assignment.comparing import differences_of
from ..core.cases import Case, arguments_of, is_bare_call, kind_of, shown_case
from ..core.differences import WHOLE, Difference, output_of, tidied
from ..core.observing import OBJECT, Raised
from ..core.text import shared_start, shortened
from ..core.values import shown
from ..running.outcome import CallError, Outcome
from ..source.outline import Outline
from .examiner import CaseResult, Examiner
from .hints.choice import hint_for
from .hints.hangs import loop_of
from .imports import as_python_would_say
from .report import Comparison, Failure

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


# Put into words how a call's effects, a script, a program or a test went wrong.

_LONGEST_VALUE = 2000
_LONGEST_OUTPUT = 300
_MOST_DIALOGUE_LINES = 30
_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_DESCRIBED_OBJECT = re.compile(rf"\('{OBJECT}', '(\w+)', (None|{_STRING})\)")


def unexpected_error(difference: Difference) -> CallError | None:
    """Return the exception that was raised and should not have been, if that is the fault."""
    if difference.what == "test":
        _, _, _, _, name, text, line = difference.got
        return CallError("exception", name, text, line) if name else None
    if difference.what != "result" or "raised" not in difference.got:
        return None
    error = Raised(*difference.got["raised"])
    wanted = difference.expected.get("raised")
    if wanted and Raised(*wanted).types[0] in error.types:  # Only its message is wrong.
        return None
    return CallError("exception", error.types[0], error.message, error.line)


def comparison_of(difference: Difference, effects: Collection[str]) -> Comparison:
    """Write a difference as what was looked at, what was expected, and what was got."""
    _, what, expected, got = difference
    if what == "result":
        return Comparison("", _result(expected, effects), _result(got, effects))
    if what == "test":
        assertion, expected, got, message, name, text, _ = got
        if name and got is None:
            got = f"raises {name}: {text}".removesuffix(": ")
        return Comparison("\n".join(filter(None, [assertion, message])), expected or "", got or "")
    if what == "arguments":
        values = [", ".join(map(_value, each)) for each in (expected, got)]
        return Comparison("the arguments afterwards", values[0], values[1])
    if what == "exit status":
        return Comparison("the exit status", str(expected), str(got))
    label = {"printed": "what it prints", "output": "the output"}.get(what, f"the {what}")
    if what == WHOLE:
        return Comparison(label, shown(expected, _LONGEST_VALUE), shown(got, _LONGEST_VALUE))
    if got is None:
        return Comparison(label, shown(expected, _LONGEST_VALUE), "no such file")
    return _first_differing_line(label, tidied(expected, effects), tidied(got, effects))


def expected_raise(observation: Any, effects: Collection[str]) -> tuple[Comparison, ...]:
    """For a call that did not get to its end, say what it should have raised, if anything."""
    [step] = observation
    return (Comparison("", _result(step, effects), ""),) if "raised" in step else ()


def expected_output(observation: Any, effects: Collection[str]) -> Comparison:
    """For a program that crashed, say all that it should have printed."""
    output = tidied(output_of(observation[0]["dialogue"], "prompts" in effects), effects)
    return Comparison("the output", shown(output, _LONGEST_OUTPUT) if output else "nothing", "")


def dialogue_of(observation: Any, differences: list[Difference], effects: Collection[str]) -> str:
    """Write a program's run as its terminal would show it, with the first wrong line marked."""
    outputs = [each for each in differences if each.what == "output"]
    wrong_at = shared_start(outputs[0].expected, outputs[0].got) if outputs else None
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


def _first_differing_line(label: str, expected: str, got: str) -> Comparison:
    expected_lines = expected.split("\n") if expected else []
    got_lines = got.split("\n") if got else []
    index = 0
    while index < min(len(expected_lines), len(got_lines)):
        if expected_lines[index] != got_lines[index]:
            break
        index += 1
    one, other = (
        shown(lines[index], _LONGEST_VALUE)
        if index < len(lines)
        else "nothing more"
        if index
        else "nothing"
        for lines in (expected_lines, got_lines)
    )
    if max(len(expected_lines), len(got_lines)) > 1:
        label = f"line {index + 1} of {label}"
    return Comparison(label, one, other)


def _result(step: dict[str, Any], effects: Collection[str]) -> str:
    if "raised" not in step:
        return _value(step["returned"]) if "returned" in step else "no error"
    error = Raised(*step["raised"])
    message = f"({error.message!r})" if "message" in effects else ""
    return f"raises {error.types[0]}{message}"


def _value(value: Any) -> str:
    """Show a value, in which each described object looks as Python would show it."""

    def as_object(found: re.Match[str]) -> str:
        return f"<{found[1]} object>" if found[2] == "None" else found[2][1:-1]

    return _DESCRIBED_OBJECT.sub(as_object, shown(value, _LONGEST_VALUE))
