"""Replay a trace's steps, to know each variable's value at a step and which line gave it."""

import ast
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from .._support.text import join_words, shortened
from .step import Step, as_they_end, unfolded

LONGEST_VALUE = 50
UNKNOWN = object()
_MOST_VARIABLES = 3
_CLAUSE = re.compile(r"^(el(?=if\b)|(try|else|finally|except\b[^:]*)\s*:\s*)")
"""What Python reads only as a part of a longer statement."""


class Value(NamedTuple):
    """What a variable holds, since when, and what it held before."""

    text: str
    set_by: "Moment | None"
    """None for an argument, or for a value that the call found."""
    before: "Value | None"


class Moment(NamedTuple):
    """A step that has had its effects."""

    step: Step
    variables: dict[str, Value]
    """Those of its call, and the shared ones."""


def moments_of(steps: Iterable[Step]) -> list[Moment]:
    """List the steps in the order in which they end, each with the variables as they then stand."""
    moments = []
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
        moment = Moment(step, {})
        has_effects = step.kind in ("call", "line", "resume", "fold")
        for name, text in (step.changed | step.shared).items() if has_effects else ():
            is_shared = name in step.shared
            holder = shared if is_shared else own
            if step.kind == "call":
                holder[name] = Value(text, None, None)
            else:
                holder[name] = Value(text, moment, holder.get(name))
        if step.kind == "yield":
            paused.setdefault(step.function, []).append(own)
        moment.variables.update(shared | own)
        moments.append(moment)
    return moments


def statement_of(step: Step) -> ast.stmt | None:
    """Parse a step's code, even if it is only the head of a statement."""
    code = _CLAUSE.sub("", step.code)
    for text in code, f"{code}\n pass":
        try:
            return ast.parse(text).body[0]
        except (SyntaxError, ValueError, IndexError, RecursionError):
            continue
    return None


def _variables_read(moment: Moment) -> dict[str, Value]:
    """Return the variables that a step's code reads, in the order in which it names them."""
    statement = statement_of(moment.step)
    nodes = list(ast.walk(statement)) if statement else []
    inner: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.Lambda):
            inner |= {each.arg for each in node.args.args}
        if isinstance(node, ast.comprehension):
            inner |= {each.id for each in ast.walk(node.target) if isinstance(each, ast.Name)}
    reads = [node for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Load]
    names = [node.id for node in sorted(reads, key=lambda node: (node.lineno, node.col_offset))]
    known = moment.variables
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    names += [name for name in known if name.partition(".")[2] in attributes]  # A class's own.
    return {name: known[name] for name in names if name in known and name not in inner}


def values_read(moment: Moment, skipped: str = "", with_origins: bool = False) -> str:
    """Write ', where x = 1 and y = 2' for the variables that a step reads, if it reads any."""
    phrases = []
    for name, value in _variables_read(moment).items():
        if name != skipped and not value.text.startswith("<"):
            phrase = f"{name} = {shortened(value.text, LONGEST_VALUE)}"
            line = line_of(value)
            phrases.append(f"{phrase} (from line {line})" if with_origins and line else phrase)
    return f", where {join_words(phrases[:_MOST_VARIABLES])}" if phrases else ""


def line_of(value: Value) -> str | None:
    """Return the line that last changed a variable, if that was recorded."""
    step = value.set_by.step if value.set_by else None
    return step.place if step and step.line and step.kind != "fold" else None


def literal(text: str) -> Any:
    """Read a value back from its text, or return UNKNOWN."""
    try:
        return ast.literal_eval(text)
    except (SyntaxError, ValueError, TypeError, RecursionError):
        return UNKNOWN
