"""Slips that show in the code, and that the failing call bears out."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..._support.plain import leaves, shown
from ...assignment.problem import PLACEHOLDER
from ...running.outcome import CallError
from ..analysis.attempts import is_placeholder_return
from ..analysis.outline import Function, Outline, Part
from ..correctness import Counterexample
from ..events import Event, Happening


class Hint(NamedTuple):
    text: str
    line: int | None = None
    mistake: str = ""
    """Words that are the same for all who make this mistake."""


def slips(function: str, example: Counterexample, outline: Outline) -> Iterator[Hint]:
    yield from _leftover_placeholder(example, outline)
    yield from _missing_results(function, example, outline)
    yield from _missing_f_prefix(example, outline)


def _leftover_placeholder(example: Counterexample, outline: Outline) -> Iterator[Hint]:
    for event in _returns(example):
        part = outline.part_at(event.line)
        if not (part and isinstance(part.node, Function) and event.values[""] == str(PLACEHOLDER)):
            continue
        for index, node in enumerate(part.node.body):
            if node.lineno == event.line and is_placeholder_return(node):
                own = f"the starter's `return {PLACEHOLDER}`"
                text = f"Delete {own} on line {node.lineno}: the lines below it never run."
                if index == len(part.node.body) - 1:
                    text = f"This call gets to {own}, as no return of your own comes before it."
                yield Hint(
                    text, node.lineno, f"The starter's `return {PLACEHOLDER}` is still there."
                )


def _missing_results(function: str, example: Counterexample, outline: Outline) -> Iterator[Hint]:
    """A function that ended without a value where one was wanted, innermost first."""
    outcome = example.trial.outcome
    seen = outcome.text if isinstance(outcome, CallError) else shown(outcome)
    shows = "None" in seen and "None" not in shown(example.trial.expected)
    running: dict[int, Event] = {}
    for event in example.events:
        if event.kind is Happening.LINE:
            running[event.depth] = event
        part = outline.part_at(event.line)
        if event.kind is not Happening.RETURN or event.values[""] != "None" or not part:
            continue
        if part.all(ast.Yield, ast.YieldFrom) or _returns_a_value_on(event.line, part):
            continue
        never_returns = not any(node.value for node in part.all(ast.Return))
        is_wanted = not event.depth or _uses_result(running.get(event.depth - 1), event, outline)
        if is_wanted and (shows or (never_returns and event.depth)):
            yield _no_result(event, running.get(event.depth), never_returns, function)


def _no_result(end: Event, last: Event | None, never_returns: bool, graded: str) -> Hint:
    name = end.function if end.depth else graded
    why = "it has no return with a value" if never_returns else "no return with a value was reached"
    text = f"{name} returned None: {why}."
    text += " Printing is not returning." if last and last.printed else ""
    return Hint(
        text, end.line, "A function returns None." if not end.depth else "A helper returns None."
    )


def _returns_a_value_on(line: int, part: Part) -> bool:
    """`if x: return y` is one line, so there a None may have come either way."""
    returns = (node for node in part.all(ast.Return) if node.value)
    return any(node.lineno <= line <= (node.end_lineno or 0) for node in returns)


def _uses_result(caller: Event | None, callee: Event, outline: Outline) -> bool:
    if not (caller and (part := outline.part_at(caller.line))):
        return False
    return any(
        isinstance(call.func, ast.Name)
        and call.func.id == callee.function
        and call.lineno <= caller.line <= (call.end_lineno or 0)
        and not isinstance(part.parents[call], ast.Expr)
        for call in part.all(ast.Call)
    )


def _missing_f_prefix(example: Counterexample, outline: Outline) -> Iterator[Hint]:
    if isinstance(example.trial.outcome, CallError):
        return
    answer = " ".join(leaf for leaf in leaves(example.trial.outcome) if type(leaf) is str)
    given = shown((example.trial.args, example.trial.expected))
    ran = {event.line for event in example.events}
    for part in outline.parts:
        for node in part.all(ast.Constant):
            fields = (
                re.findall(r"\{[A-Za-z_][^{}]*\}", node.value) if type(node.value) is str else []
            )
            if node.lineno in ran and any(f in answer and f not in given for f in fields):
                text = f"The string on line {node.lineno} has no f before its quote, so {fields[0]}"
                yield Hint(f"{text} is not filled in.", node.lineno, "An f-string lacks its f.")


def _returns(example: Counterexample) -> Iterator[Event]:
    return (event for event in example.events if event.kind is Happening.RETURN)
