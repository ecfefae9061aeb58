"""Replay a trace, to know each variable's value at a step and which line gave it that."""

import ast
import re
from collections.abc import Iterable
from typing import NamedTuple

from ...core.text import join_words, shortened
from ...grading import Failure
from .step import TraceStep, as_they_end, unfolded

_LONGEST_VALUE = 50
_MOST_VARIABLES = 4
_CLAUSE = re.compile(r"^(el(?=if\b)|(try|else|finally|except\b[^:]*)\s*:\s*)")
"""What Python reads only as a part of a longer statement."""
_CALLS_SHOWN = 4


class Value(NamedTuple):
    """What a variable holds, since when, and what it held before."""

    text: str
    set_by: "StepState | None"
    """None for an argument, or for a value that the call found."""
    before: "Value | None"


class StepState(NamedTuple):
    """A step that has had its effects."""

    step: TraceStep
    variables: dict[str, Value]
    """Those of its call, and the shared ones."""


def states_of(steps: Iterable[TraceStep]) -> list[StepState]:
    """List the steps in the order in which they end, each with the variables as they then stand."""
    states = []
    calls: dict[int, dict[str, Value]] = {}  # By depth.
    paused: dict[str, list[dict[str, Value]]] = {}
    shared: dict[str, Value] = {}
    for step, has_ended in as_they_end(unfolded(steps)):
        if not has_ended:
            if step.kind == "resume":
                # Of two paused generators of one function, the steps do not say which goes on.
                waiting = paused.pop(step.function, [])
                calls[step.depth] = waiting[0] if len(waiting) == 1 else {}
                paused[step.function] = waiting[1:] + [{}] * (len(waiting) > 1)
            continue
        if step.kind == "call":
            calls[step.depth] = {}
        own = calls.setdefault(step.depth, {})
        state = StepState(step, {})
        has_effects = step.kind in ("call", "line", "resume", "fold")
        for name, text in (step.changed | step.shared).items() if has_effects else ():
            is_shared = name in step.shared
            holder = shared if is_shared else own
            if step.kind == "call":
                holder[name] = Value(text, None, None)
            else:
                holder[name] = Value(text, state, holder.get(name))
        if step.kind == "yield":
            paused.setdefault(step.function, []).append(own)
        state.variables.update(shared | own)
        states.append(state)
    return states


def _statement_of(step: TraceStep) -> ast.stmt | None:
    """Parse a step's code, even if it is only the head of a statement."""
    code = _CLAUSE.sub("", step.code)
    for text in code, f"{code}\n pass":
        try:
            return ast.parse(text).body[0]
        except (SyntaxError, ValueError, IndexError, RecursionError):
            continue
    return None


def _variables_read(state: StepState) -> dict[str, Value]:
    """Return the variables that a step's code reads, in the order in which it names them."""
    statement = _statement_of(state.step)
    nodes = list(ast.walk(statement)) if statement else []
    inner: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.Lambda):
            inner |= {each.arg for each in node.args.args}
        if isinstance(node, ast.comprehension):
            inner |= {each.id for each in ast.walk(node.target) if isinstance(each, ast.Name)}
    reads = [node for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Load]
    names = [node.id for node in sorted(reads, key=lambda node: (node.lineno, node.col_offset))]
    known = state.variables
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    names += [name for name in known if name.partition(".")[2] in attributes]  # A class's own.
    return {name: known[name] for name in names if name in known and name not in inner}


def values_read(state: StepState, with_origins: bool = False) -> list[str]:
    """Write 'x = 1' for each of the first few variables that a step reads."""
    phrases = []
    for name, value in _variables_read(state).items():
        if not value.text.startswith("<"):
            phrase = f"{name} = {shortened(value.text, _LONGEST_VALUE)}"
            line = _line_of(value)
            phrases.append(f"{phrase} (from line {line})" if with_origins and line else phrase)
    return phrases[:_MOST_VARIABLES]


def _line_of(value: Value) -> str | None:
    """Return the line that last changed a variable, if that was recorded."""
    step = value.set_by.step if value.set_by else None
    return step.place if step and step.line and step.kind != "fold" else None


def where_error_starts(steps: Iterable[TraceStep], failure: Failure) -> str:
    """Say which line raises a failure's error, and with which values. Returns '' if none does."""
    states = states_of(steps) if failure.error else []
    name = failure.exception
    is_ours = name in ("SystemExit", "AskedForInput", "Breakpoint")
    origin = _origin_of_error(states)
    if origin and (is_ours or str(origin.step.raised).partition(":")[0] == name):
        verb = "ends the run" if is_ours else "raises the error"
        values = values_read(origin, with_origins=True)
        where = f", where {join_words(values)}" if values else ""
        return f"Line {origin.step.place} {verb}{where}."
    calls = [state.step for state in states if state.step.kind == "call"]
    if name == "RecursionError" and len(calls) >= _CALLS_SHOWN:
        deepest = max(calls, key=lambda call: call.depth)
        latest = {call.depth: call for call in calls[: calls.index(deepest) + 1]}
        chain = [shortened(call.words, _LONGEST_VALUE) for call in latest.values()]
        return f"The calls go ever deeper: {', '.join(chain[:_CALLS_SHOWN])}, and so on."
    return ""


def _origin_of_error(states: list[StepState]) -> StepState | None:
    """Follow the error that ends a run back through the calls, to the line that raised it."""
    states = [state for state in states if state.step.kind != "case"]
    if not states or states[-1].step.kind != "raise":
        return None
    error, depth = states[-1].step.raised, states[-1].step.depth
    for index in reversed(range(1, len(states))):
        step, before = states[index].step, states[index - 1].step
        if step.depth == depth and step.kind in ("call", "resume", "fold"):
            return None  # The line was not recorded.
        if step.depth == depth and step.kind == "line" and step.raised == error:
            if (before.kind, before.depth, before.raised) != ("raise", depth + 1, error):
                return states[index] if before.depth <= depth or before.kind != "fold" else None
            depth += 1
    return None
