"""Write an Explanation as JSON. The fields are a promise to programs: add, and never change."""

from typing import Any

from ..core.showing import shown_call
from ..explaining.contrast import Contrast
from ..explaining.explanation import Explanation
from ..explaining.suspects import Suspect
from ..explaining.trace.step import TraceStep
from ..source.listing import Listing
from .json_report import nearest_json


def explanation_data(explanation: Explanation, reveals: bool) -> dict[str, Any]:
    """Return an explanation as the dicts and lists of its JSON, with the repair if it `reveals`."""
    function, failure, outcome = (
        explanation.function,
        explanation.failure,
        explanation.shown_outcome,
    )
    expected = right = None
    if failure:
        expected, right = failure.expected, False
    elif explanation.is_right:
        expected, right = explanation.outcome, True
    call = args = None
    if function:
        call = failure.shown_case(function) if failure else shown_call(function, explanation.args)
        args = nearest_json(failure.args if failure else explanation.args)
    data = {
        "problem": explanation.problem,
        "function": function,
        "call": call,
        "args": args,
        "expected": nearest_json(expected),
        "got": outcome.got,
        "got_type": outcome.got_type,
        "error": outcome.error,
        "right": right,
        "hint": failure.hint if failure else "",
        "printed": explanation.printed,
        "steps": [step_data(step) for step in explanation.steps],
        "suspects": [_suspect(suspect) for suspect in explanation.suspects],
        "contrast": explanation.contrast and _contrast(explanation.contrast),
    }
    if reveals:
        files = Listing(explanation.repaired).files if explanation.repaired is not None else []
        before = {file.name: file.text for file in Listing(explanation.source).files}
        data["repaired"] = next((file.text for file in files if not file.name), None)
        data["repaired_files"] = {n: text for n, _, text in files if n and text != before[n]}
    return data


def _suspect(suspect: Suspect) -> dict[str, Any]:
    return {
        "line": suspect.line,
        "file": suspect.file,
        "proven": suspect.proven,
        "why": suspect.why,
        "code": suspect.code,
    }


def _contrast(contrast: Contrast) -> dict[str, Any]:
    wrong, right, step, has_parted, visits = contrast
    return {
        "wrong": wrong._asdict() | {"values": list(wrong.values)},
        "right": right._asdict() | {"values": list(right.values)},
        "parted": has_parted,
        "visits": visits,
        "line": step and step.line,
        "file": step.file if step else "",
        "code": step and step.code,
    }


def step_data(step: TraceStep) -> dict[str, Any]:
    """Return a step as the dicts and lists of its JSON."""
    return {
        "kind": step.kind,
        "depth": step.depth,
        "line": step.line,
        "file": step.file,
        "function": step.function,
        "code": step.code,
        "changed": step.changed,
        "result": step.result,
        "printed": step.printed,
        "words": step.words,
        "last_line": step.last_line,
        "indent": step.indent,
        "under": step.under._asdict() if step.under else None,
        "details": step.details,
        "shared": step.shared,
        "typed": list(step.typed),
        "prompts": list(step.prompts),
        "raised": step.raised,
        "caught": step.caught,
        "inside": [step_data(hidden) for hidden in step.inside],
    }
