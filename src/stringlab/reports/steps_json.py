"""Write a trace's steps as JSON. The fields are a promise to programs: add, and never change."""

from typing import Any

from ..explaining.step import Step


def step_data(step: Step) -> dict[str, Any]:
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
