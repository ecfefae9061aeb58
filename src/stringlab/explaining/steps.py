"""Turn a trace into steps to read, with its long loops and long helpers folded."""

import ast
from typing import Literal, NamedTuple

from .._support.text import counted, shortened
from ..grading.analysis.outline import Outline
from ..running.outcome import Event, EventKind, is_fatal
from ..running.protocol import TraceReply

MOST_EVENTS = 6000
_COMFORTABLE_STEPS = 45
_MOST_STEPS = 120
_LONGEST_VALUE = 120
_LONGEST_PRINTED = 400


class Step(NamedTuple):
    """One row of a trace."""

    kind: EventKind | Literal["fold"]
    depth: int
    line: int
    function: str
    code: str
    """The line's text or, for a fold, what is left out."""
    changed: dict[str, str]
    """A call's arguments, or the variables to which a line gave a new value."""
    result: str | None = None
    printed: str = ""


def steps_of(trace: TraceReply, outline: Outline) -> list[Step]:
    """Return the steps of a trace, folded no more than it takes to make them readable."""
    events = list(trace.events)
    is_stuck = is_fatal(trace.outcome)
    while is_stuck and events and events[-1].kind == "raise":
        events.pop()  # That error is only our own stopping of the call.
    is_cut_short = is_stuck or len(events) >= MOST_EVENTS
    steps = _folded([_step(event, outline) for event in events], outline, is_cut_short)
    if is_cut_short and steps:
        last = steps[-1]
        words = "and so on: the rest was not recorded"
        steps.append(Step("fold", last.depth, last.line, last.function, words, changed={}))
    return steps


def _step(event: Event, outline: Outline) -> Step:
    return Step(
        event.kind,
        event.depth,
        event.line,
        event.function,
        code=outline.quote(event.line),
        changed={name: shortened(value, _LONGEST_VALUE) for name, value in event.values.items()},
        result=None if event.result is None else shortened(event.result, _LONGEST_VALUE),
        printed=event.printed,
    )


def _folded(steps: list[Step], outline: Outline, is_cut_short: bool) -> list[Step]:
    """Fold ever more rounds of loops, then helpers, and at last the middle of what is left."""
    last_line_of_loop = {}
    for part in outline.parts:
        for loop in part.all(ast.For, ast.While):
            last_line_of_loop[loop.lineno] = loop.end_lineno or 0
    folded = steps
    for head, tail in (3, 2), (2, 1), (1, 1):
        if len(folded) > _COMFORTABLE_STEPS:
            # The last rounds that were recorded are not the last of a loop that went on.
            folded = _fold_loops(steps, last_line_of_loop, head, 0 if is_cut_short else tail)
    for deepest in 3, 2, 1:
        if len(folded) > _COMFORTABLE_STEPS:
            folded = _fold_helpers(folded, deepest)
    if len(folded) > _MOST_STEPS:
        folded = _fold_helpers(folded, deepest=0)
    if len(folded) > _MOST_STEPS:
        half = _MOST_STEPS // 2
        middle = folded[half:-half]
        folded[half:-half] = [_fold(middle, counted(len(middle), "more step"))]
    return folded


def _fold(steps: list[Step], words: str) -> Step:
    """Make one step of many. It keeps its own function's net changes, and all that was printed."""
    first = steps[0]
    changed: dict[str, str] = {}
    for step in steps:
        if step.depth == first.depth and step.kind in ("line", "fold"):
            changed |= step.changed
    printed = shortened("".join(step.printed for step in steps), _LONGEST_PRINTED)
    return Step("fold", first.depth, first.line, first.function, words, changed, None, printed)


def _fold_loops(
    steps: list[Step], last_line_of_loop: dict[int, int], head: int, tail: int
) -> list[Step]:
    """Keep only the first `head` and the last `tail` rounds of each loop."""
    steps = list(steps)
    seen_headers: set[int] = set()  # By identity, since equal steps can be different rounds.
    index = 0
    # Outer loops come first, so that what they fold away costs nothing more.
    while index < len(steps):
        step = steps[index]
        if step.kind == "line" and step.line in last_line_of_loop and id(step) not in seen_headers:
            starts, end = _rounds(steps, index, last_line_of_loop[step.line])
            seen_headers.update(id(steps[start]) for start in starts)
            if starts[-1] == end - 1:  # The header runs once more, to find that the loop is over.
                starts.pop()
            hidden = len(starts) - head - tail
            if hidden > 1:
                rounds = slice(starts[head], starts[-tail] if tail else end)
                steps[rounds] = [_fold(steps[rounds], counted(hidden, "more round"))]
        index += 1
    return steps


def _rounds(steps: list[Step], first: int, last_line: int) -> tuple[list[int], int]:
    """Find where each round of the loop that begins at `first` starts, and where the loop ends."""
    header = steps[first]
    starts: list[int] = []
    for index in range(first, len(steps)):
        step = steps[index]
        if step.depth > header.depth:
            continue
        if step.kind not in ("line", "fold") or not header.line <= step.line <= last_line:
            return starts, index
        if step.line == header.line and step.kind == "line":
            starts.append(index)
    return starts, len(steps)


def _fold_helpers(steps: list[Step], deepest: int) -> list[Step]:
    """Of a call below the `deepest`, keep only the arguments and the result, unless it raises."""
    kept: list[Step] = []
    raised = {(step.depth, step.function) for step in steps if step.kind == "raise"}
    for step in steps:
        is_edge = step.depth == deepest + 1 and step.kind in ("call", "return", "raise")
        if step.depth <= deepest or is_edge or (step.depth, step.function) in raised:
            kept.append(step)
        elif step.printed:
            kept[-1] = kept[-1]._replace(printed=kept[-1].printed + step.printed)
    return kept
