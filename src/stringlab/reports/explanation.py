"""An Explanation as text and as JSON."""

import difflib
from collections.abc import Iterator
from typing import Any

from .._support.plain import shown, shown_call
from .._support.text import printable, shortened
from ..explaining.explanation import Explanation
from ..explaining.steps import Step
from ..grading import ProblemResult
from ..running.outcome import CallError
from . import wording
from .json_report import nearest_json
from .text import WIDTH, Paint, as_text, failure_lines, finding_lines, unpainted, wrap

_CODE_WIDTH = 44
_DEEPEST_INDENT = 5


def explanation_data(explanation: Explanation, reveals: bool) -> dict[str, Any]:
    """These fields are a promise to programs: add to them, never change them."""
    failure, outcome = explanation.failure, explanation.outcome
    has_call = explanation.function is not None
    got, got_type, error = _outcome_fields(explanation) if has_call else (None, None, None)
    expected = failure.expected if failure else outcome if explanation.is_right else None
    syntax_error = explanation.report.syntax_error
    data = {
        "problem": explanation.problem,
        "function": explanation.function,
        "call": _call(explanation) if has_call else None,
        "args": nearest_json(explanation.args) if has_call else None,
        "expected": nearest_json(expected),
        "got": got,
        "got_type": got_type,
        "error": syntax_error.message if syntax_error else error,
        "right": False if failure else explanation.is_right or None,
        "hint": failure.hint if failure else "",
        "printed": explanation.printed,
        "steps": [step._asdict() for step in explanation.steps],
        "suspects": [suspect._asdict() for suspect in explanation.suspects],
    }
    return data | ({"repaired": explanation.repaired} if reveals else {})


def _outcome_fields(explanation: Explanation) -> tuple[str | None, str | None, str | None]:
    failure, outcome = explanation.failure, explanation.outcome
    if failure:
        return failure.got, failure.got_type, failure.error
    if not isinstance(outcome, CallError):
        return outcome if type(outcome) is str else shown(outcome), type(outcome).__name__, None
    return (
        (outcome.text, outcome.name, None)
        if outcome.is_answer
        else (None, None, outcome.describe())
    )


def _call(explanation: Explanation) -> str:
    return shown_call(explanation.function or "", explanation.args)


def explanation_text(explanation: Explanation, reveals: bool, paint: Paint = unpainted) -> str:
    if explanation.report.syntax_error:
        return as_text(explanation.report, paint)
    if explanation.function is None:
        return _nothing_fails(explanation)
    sections = [
        list(_heading(explanation, paint)),
        [
            paint("What happened", "title"),
            *(line for s in explanation.steps for line in _step_lines(s, paint)),
        ]
        if explanation.steps
        else [],
        list(_where(explanation, reveals, paint)) if explanation.source else [],
    ]
    return "\n\n".join("\n".join(section) for section in sections if section)


def _nothing_fails(explanation: Explanation) -> str:
    report, name = explanation.report, explanation.problem
    results = [report.problems[name]] if name else list(report.problems.values())
    if any(result.status == "passed" for result in results):
        words = (
            f"{name} passes every case" if name else "Every function that you have written passes"
        )
    else:
        words = f"{name} is not attempted yet" if name else "No problem is attempted yet"
    advice = "To watch any call run, give it with --call."
    notes = [*finding_lines(report.rules), *(wrap(printable(n), "  - ") for n in report.notes)]
    notes = ["", "But check has this to say:", *notes] if notes else []
    return "\n".join([wrap(f"{words}, so there is nothing to explain. {advice}", ""), *notes])


def _heading(explanation: Explanation, paint: Paint) -> Iterator[str]:
    if explanation.failure:
        result = ProblemResult("failed", explanation.function or "", failure=explanation.failure)
        yield from failure_lines(
            result, paint, title="" if explanation.source else "This call is wrong:"
        )
        return
    got, got_type, error = _outcome_fields(explanation)
    yield paint(_call(explanation), "title")
    if error:
        yield paint(wrap(printable(error), "    error     "), "bad")
    else:
        answer = repr(got) if got_type == "str" else printable(got or "")
        yield f"    returned  {answer}" + paint(", which is right", "good") * explanation.is_right
        if not explanation.is_right:
            yield paint("    This is not checked: no right answer is known for this call.", "quiet")


def _step_lines(step: Step, paint: Paint) -> Iterator[str]:
    indent = "| " * min(step.depth, _DEEPEST_INDENT)
    values = printable(", ".join(f"{name} = {value}" for name, value in step.changed.items()))
    margin = f"      {indent}"
    if step.kind == "call":
        yield margin + paint(
            _fitted(f"{step.function}({values.replace(' = ', '=')})", margin), "title"
        )
    elif step.kind == "return":
        yield margin + paint(_fitted(f"{step.function} returns {step.result}", margin), "title")
    elif step.kind == "raise":
        yield margin + paint(f"{step.function} stops with the error", "bad")
    else:
        code = f"... {step.code}" if step.kind == "fold" else step.code
        left = f"{margin}{code}" if step.kind == "fold" else f"{step.line:>4}  {indent}{code}"
        left = shortened(printable(left), WIDTH)
        if values and max(len(left) + 2, _CODE_WIDTH) + len(values) > WIDTH:
            yield left
            left = ""
            values = shortened(values, 2 * WIDTH)
            yield " " * max(min(_CODE_WIDTH, WIDTH - len(values)), len(margin) + 4) + paint(
                values, "warning"
            )
        else:
            yield f"{left + '  ':<{_CODE_WIDTH}}{paint(values, 'warning')}" if values else left
    for line in wording.printed_lines(step.printed):
        yield paint(f"{margin}    prints: {line}", "quiet")


def _fitted(text: str, margin: str) -> str:
    return shortened(printable(text), 2 * WIDTH - len(margin))


def doubt(explanation: Explanation) -> str:
    """What to say before the suspects, unless the first is proven."""
    if not explanation.suspects:
        advice = " In the call's steps, find the first value that surprises you."
        return "No line stands out." + advice * bool(explanation.steps)
    if explanation.suspects[0].proven:
        return ""
    return (
        "No small change was found that makes every case pass. These lines are places to "
        "start looking, and may be right as they are."
    )


def _where(explanation: Explanation, reveals: bool, paint: Paint) -> Iterator[str]:
    yield paint("Where", "title")
    if words := doubt(explanation):
        yield wrap(words, "  ")
    for suspect in explanation.suspects:
        yield f"  Line {suspect.line}:  {paint(printable(suspect.code), 'bad')}"
        yield wrap(suspect.why, "    ")
    if explanation.repaired is not None:
        yield ""
        if reveals:
            yield paint(
                "With this change, every case passes. Your file is as you left it.", "title"
            )
            for sign, number, code in changed_lines(explanation.source, explanation.repaired):
                yield paint(
                    f"{sign}{number:>4}  {printable(code.expandtabs(4))}",
                    "good" if sign == "+" else "bad",
                )
        else:
            yield paint("Try it yourself first; --reveal shows the change.", "quiet")


def changed_lines(before: str, after: str) -> Iterator[tuple[str, int, str]]:
    """Each line that goes (-) or comes (+), with its number in its own version."""
    old, new = before.split("\n"), after.split("\n")
    for tag, a, b, c, d in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag != "equal":
            yield from (("-", index + 1, old[index]) for index in range(a, b))
            yield from (("+", index + 1, new[index]) for index in range(c, d))
