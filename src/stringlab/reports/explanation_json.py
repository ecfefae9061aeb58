"""Write an Explanation as JSON. The fields are a promise to programs: add, and never change."""

from typing import Any

from .._support.plain import shown_call
from ..explaining.explanation import Explanation
from ..explaining.steps import Step
from ..explaining.suspects import Suspect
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
        "steps": [_step(step) for step in explanation.steps],
        "suspects": [_suspect(suspect) for suspect in explanation.suspects],
    }
    if reveals:
        data["repaired"] = explanation.repaired
    return data


def _step(step: Step) -> dict[str, Any]:
    return {
        "kind": step.kind,
        "depth": step.depth,
        "line": step.line,
        "function": step.function,
        "code": step.code,
        "changed": step.changed,
        "result": step.result,
        "printed": step.printed,
    }


def _suspect(suspect: Suspect) -> dict[str, Any]:
    return {
        "line": suspect.line,
        "proven": suspect.proven,
        "why": suspect.why,
        "code": suspect.code,
    }
