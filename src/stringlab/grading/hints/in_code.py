"""Find mistakes that show in the code, and that the failing call's trace bears out."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...core.cases import Call, Way
from ...core.showing import shown
from ...core.values import leaves
from ...running.outcome import CallError, Event, Outcome
from ...source.nodes import Function, holds_line
from ...source.outline import Outline, Part
from ...source.stubs import PLACEHOLDER, is_placeholder_return
from ..examiner import CaseResult
from ..report import Cause, Diagnosis
from .on_errors import error_hint

_FORMAT_FIELD = r"\{[A-Za-z_][^{}]*\}"
_NEVER_MEANT = "NameError", "UnboundLocalError"
"""Errors that a beginner never means to catch."""
_FEWEST_ROUNDS = 3
"""An error must be caught in this many rounds running to be blamed for a hang."""


def hint_from_code(
    function: str, failing: CaseResult, outline: Outline, may_be_none: bool
) -> Diagnosis | None:
    """Return a hint for the first of the mistakes known here that the failing call shows.

    With `may_be_none`, None is sometimes the right answer, and so is no sign of a missing return.
    """
    return (
        _leftover_placeholder(failing, outline)
        or _missing_result(function, failing, outline, may_be_none)
        or _missing_f_prefix(failing, outline)
        or _main_never_called(failing, outline)
    )


def _leftover_placeholder(failing: CaseResult, outline: Outline) -> Diagnosis | None:
    """Find the starter's `return 42`, if the call got to it."""
    placeholder = f"starter's `return {PLACEHOLDER}`"
    for event in failing.events:
        part = outline.part_at(event.line) if event.result == str(PLACEHOLDER) else None
        if not (part and isinstance(part.node, Function)):
            continue
        for node in part.node.body:
            if node.lineno != event.line or not is_placeholder_return(node):
                continue
            place = outline.place(node.lineno)
            cause = Cause.PLACEHOLDER_FIRST
            text = f"Delete the {placeholder} on line {place}: the lines below it never run."
            if node is part.node.body[-1]:
                cause = Cause.PLACEHOLDER_REACHED
                text = f"This call gets to the {placeholder}, "
                text += "as no return of your own comes before it."
            return Diagnosis(cause, text, node.lineno, f"The {placeholder} is still there.")
    return None


def _missing_result(
    function: str, failing: CaseResult, outline: Outline, may_be_none: bool
) -> Diagnosis | None:
    """Find the innermost function that ended without a value where one was wanted."""
    outcome = failing.outcome
    # The None may have gone into a string, or into an error's message as NoneType.
    seen = outcome.text if isinstance(outcome, CallError) else shown(outcome)
    is_none_in_outcome = "None" in seen and "None" not in shown(failing.expected)
    last_line_at_depth: dict[int, Event] = {}
    for event in failing.events:
        if event.kind == "line":
            last_line_at_depth[event.depth] = event
        is_none = event.kind == "return" and event.result == "None"
        part = outline.part_at(event.line) if is_none else None
        if not part or _returns_a_value_on(event.line, part):
            continue
        body = _nodes_of_function(event, part)
        if any(isinstance(node, ast.Yield | ast.YieldFrom) for node in body):
            continue
        is_helper = event.depth > 0
        if is_helper and not _uses_result(last_line_at_depth.get(event.depth - 1), event, outline):
            continue
        if not is_helper and not _is_result_wanted(function, event, failing):
            continue
        never_returns = not any(isinstance(node, ast.Return) and node.value for node in body)
        if may_be_none and outcome is None and not never_returns:
            continue
        if is_none_in_outcome or (never_returns and is_helper):
            name = function if isinstance(failing.case, Call) and not is_helper else event.function
            return _no_result_hint(name, event, last_line_at_depth.get(event.depth), never_returns)
    return None


def _nodes_of_function(event: Event, part: Part) -> list[ast.AST]:
    """Return the nodes of the method in which an event happened, or else all those of its part."""
    if isinstance(part.node, ast.ClassDef):
        for method in part.node.body:
            if holds_line(method, event.line):
                return list(ast.walk(method))
    return list(ast.walk(part.node))


def _is_result_wanted(function: str, end: Event, failing: CaseResult) -> bool:
    """Tell whether the case needed a value from this call of its own. A script makes many."""
    if isinstance(failing.case, Call):
        return True
    error = failing.outcome.text if isinstance(failing.outcome, CallError) else ""
    if re.search(rf"{re.escape(end.function)}(\(\))? ", error):
        return end.function != "__init__"  # As in "__str__ returned non-string".
    if failing.case.statements:
        return bool(re.search(rf"\b{re.escape(end.function)}\(", failing.case.statements[-1]))
    return end.function == function


def _no_result_hint(
    name: str, end: Event, last_line: Event | None, never_returns: bool
) -> Diagnosis:
    cause, why = Cause.RETURN_NOT_REACHED, "no return with a value was reached"
    if never_returns:
        cause, why = Cause.NO_RETURN, "it has no return with a value"
    text = f"{name} returned None: {why}."
    if last_line and last_line.printed:
        cause, text = Cause.PRINTS_INSTEAD, f"{text} Printing is not returning."
    mistake = "A helper returns None." if end.depth else "A function returns None."
    return Diagnosis(cause, text, end.line, mistake)


def _returns_a_value_on(line: int, part: Part) -> bool:
    """Tell whether a line holds `return x`. On `if x: return y`, a None may come either way."""
    returns = (node for node in part.all(ast.Return) if node.value)
    return any(holds_line(node, line) for node in returns)


def _uses_result(caller: Event | None, callee: Event, outline: Outline) -> bool:
    """Tell whether the caller's line does something with what the callee returns."""
    part = outline.part_at(caller.line) if caller else None
    if not (caller and part):
        return False
    for call in part.all(ast.Call):
        is_of_callee = isinstance(call.func, ast.Name) and call.func.id == callee.function
        is_on_line = holds_line(call, caller.line)
        if is_of_callee and is_on_line and not isinstance(part.parents[call], ast.Expr):
            return True
    return False


def _missing_f_prefix(failing: CaseResult, outline: Outline) -> Diagnosis | None:
    """Find a string whose {field} turns up, unfilled, in the answer."""
    if isinstance(failing.outcome, CallError):
        return None
    answer = " ".join(leaf for leaf in leaves(failing.outcome) if type(leaf) is str)
    given = shown((failing.case.data, failing.expected))
    lines_run = {event.line for event in failing.events}
    for part in outline.parts:
        for node in part.all(ast.Constant):
            if type(node.value) is not str or node.lineno not in lines_run:
                continue
            fields = re.findall(_FORMAT_FIELD, node.value)
            if any(field in answer and field not in given for field in fields):
                place = outline.place(node.lineno)
                text = f"The string on line {place} has no f before its quote, so {fields[0]}"
                return Diagnosis(
                    Cause.MISSING_F_PREFIX,
                    f"{text} is not filled in.",
                    node.lineno,
                    "An f-string lacks its f.",
                )
    return None


def _main_never_called(failing: CaseResult, outline: Outline) -> Diagnosis | None:
    """Find a program that defines main, and has no line that names it."""
    main = outline.definition("main")
    if failing.case.way is not Way.PROGRAM or not main:
        return None
    if any(name.id == "main" for part in outline.parts for name in part.all(ast.Name)):
        return None
    text = "Nothing calls main, so its lines never run. End the file with main()."
    return Diagnosis(Cause.MAIN_NOT_CALLED, text, main.lineno, text)


# Errors that an `except` hides, and that are behind a hang or a wrong answer.


class _Catch(NamedTuple):
    """An error that was raised and then caught."""

    error: str
    """As a traceback ends: its name, and then its message."""
    line: int
    handler: int
    """The line of the `except`."""

    @property
    def name(self) -> str:
        return self.error.partition(":")[0]


def swallowed_error(
    outcome: Outcome, events: Sequence[Event], outline: Outline
) -> Diagnosis | None:
    """Return a hint about the line whose error is hidden, if the events show that it matters."""
    is_error = isinstance(outcome, CallError) and not outcome.has_returned
    is_stuck = is_error and outcome.kind == "stuck" and outcome.hang_kind != "slow"
    if is_error and not is_stuck:
        return None
    for catch in _catches(events):
        if catch.name in _NEVER_MEANT and _catches_everything(catch.handler, outline):
            is_repeated = is_stuck and catch in _in_every_round(events, outcome.line)
            return _catch_hint(catch, outline, outcome.line if is_repeated else None)
    if is_stuck:
        for catch in _in_every_round(events, outcome.line):
            # A slow loop may well catch an error in every round, but input never comes back.
            if outcome.hang_kind == "endless" or catch.name in ("EOFError", "AskedForInput"):
                return _catch_hint(catch, outline, outcome.line)
    return None


def _catches_everything(line: int, outline: Outline) -> bool:
    """Tell whether a line holds an `except` that names no error in particular."""
    part = outline.part_at(line)
    for handler in part.all(ast.ExceptHandler) if part else ():
        if handler.lineno == line:
            return handler.type is None or ast.unparse(handler.type).endswith("Exception")
    return False


def _catches(events: Sequence[Event]) -> Iterator[_Catch]:
    raised_on: dict[str, int] = {}  # A helper's line comes after its caller's, and so wins.
    for event in events:
        if event.caught in raised_on:
            yield _Catch(event.caught, raised_on[event.caught], event.line)
        if event.raised and event.kind == "line":
            raised_on[event.raised] = event.line


def _in_every_round(events: Sequence[Event], loop: int | None) -> list[_Catch]:
    """List what was caught in each of the last few rounds of a loop."""
    starts = [i for i, event in enumerate(events) if event.kind == "line" and event.line == loop]
    rounds = [list(_catches(events[start:end])) for start, end in pairwise(starts)]
    if len(rounds) < _FEWEST_ROUNDS:
        return []
    last_rounds = rounds[-_FEWEST_ROUNDS:]
    return [catch for catch in rounds[-1] if all(catch in each for each in last_rounds)]


def _catch_hint(catch: _Catch, outline: Outline, loop: int | None) -> Diagnosis:
    """Word the hint on a hidden error. `loop` is the line of a loop that it keeps from ending."""
    error = CallError("exception", catch.name, catch.error.partition(": ")[2], catch.line)
    what = "calls input()" if catch.name == "AskedForInput" else f"raises {catch.error}"
    text = f"Line {outline.place(catch.line)} {what}. "
    text += f"The except on line {outline.place(catch.handler)} hides that"
    if loop:
        text += f" round after round, so the loop on line {outline.place(loop)} gets no further"
    text = f"{text}. {error_hint(error, outline).text}".strip()
    return Diagnosis(
        Cause.SWALLOWED_ERROR, text, catch.line, f"An except hides the error {catch.name}."
    )
