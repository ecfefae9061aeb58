"""Write a trace's steps as JSON. The fields are a promise to programs: add, and never change."""

from typing import Any

from ..explaining.steps import Step


def step_data(step: Step) -> dict[str, Any]:
    """Return a step as the dicts and lists of its JSON."""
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
