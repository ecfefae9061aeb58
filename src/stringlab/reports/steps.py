"""Write the steps of a trace as text."""

from collections.abc import Iterator

from .._support.text import printable, shortened
from ..explaining.steps import Step
from .failure_view import printed_lines
from .text import WIDTH, Paint

_VALUES_COLUMN = 44
_DEEPEST_INDENT = 5


def what_happened(steps: list[Step], paint: Paint) -> list[str]:
    """Write the section that shows a trace."""
    rows = [row for step in steps for row in _step_lines(step, paint)]
    return [paint("What happened", "title"), *rows]


def _step_lines(step: Step, paint: Paint) -> Iterator[str]:
    indent = "| " * min(step.depth, _DEEPEST_INDENT)
    margin = f"      {indent}"
    if step.kind == "call":
        arguments = ", ".join(f"{name}={value}" for name, value in step.changed.items())
        yield margin + paint(_fitted(f"{step.function}({arguments})", margin), "title")
    elif step.kind == "return":
        yield margin + paint(_fitted(f"{step.function} returns {step.result}", margin), "title")
    elif step.kind == "raise":
        yield margin + paint(f"{step.function} stops with the error", "bad")
    elif step.kind == "fold":
        yield from _with_values(f"{margin}... {step.code}", step, margin, paint)
    else:
        yield from _with_values(f"{step.line:>4}  {indent}{step.code}", step, margin, paint)
    for line in printed_lines(step.printed):
        yield paint(f"{margin}    prints: {line}", "quiet")


def _with_values(code: str, step: Step, margin: str, paint: Paint) -> list[str]:
    """Put the variables that a step changed beside its code or, if they do not fit, below it."""
    code = shortened(printable(code), WIDTH)
    values = printable(", ".join(f"{name} = {value}" for name, value in step.changed.items()))
    if not values:
        return [code]
    beside = f"{code}  ".ljust(_VALUES_COLUMN)
    if len(beside) + len(values) <= WIDTH:
        return [beside + paint(values, "warning")]
    values = shortened(values, 2 * WIDTH)
    column = max(min(_VALUES_COLUMN, WIDTH - len(values)), len(margin) + 4)
    return [code, " " * column + paint(values, "warning")]


def _fitted(text: str, margin: str) -> str:
    return shortened(printable(text), 2 * WIDTH - len(margin))
