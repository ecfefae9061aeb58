"""A trace as steps to read, with its long loops and long helpers folded."""

import ast
from typing import Literal, NamedTuple

from .._support.text import counted, shortened
from ..grading.analysis.outline import Outline
from ..grading.events import Event, Happening

_COMFORTABLE, _MOST = 45, 120
_LONGEST_VALUE = 120


class Step(NamedTuple):
    kind: Literal["call", "line", "return", "raise", "fold"]
    depth: int
    line: int
    function: str
    code: str
    """The line's text or, for a fold, what is left out."""
    changed: dict[str, str]
    """A call's arguments, or the variables to which a line gave a new value."""
    result: str | None = None
    printed: str = ""


def steps_of(events: list[Event], outline: Outline, is_cut_short: bool) -> list[Step]:
    steps = [_step(event, outline) for event in events]
    loops = {n.lineno: n.end_lineno or 0 for p in outline.parts for n in p.all(ast.For, ast.While)}
    # Fold no more than it takes: first keep several rounds of each loop, then fewer.
    folded = steps
    for head, tail in (3, 2), (2, 1), (1, 1):
        if len(folded) > _COMFORTABLE:
            folded = _fold_loops(steps, loops, head, 0 if is_cut_short else tail)
    for deepest in 3, 2, 1, 0:
        if len(folded) > (_MOST if deepest == 0 else _COMFORTABLE):
            folded = _fold_helpers(folded, deepest)
    if len(folded) > _MOST:
        middle = folded[_MOST // 2 : -_MOST // 2]
        folded[_MOST // 2 : -_MOST // 2] = [_fold(middle, counted(len(middle), "more step"))]
    if is_cut_short and folded:
        folded.append(
            _fold(
                [folded[-1]._replace(changed={}, printed="")],
                "and so on: the rest was not recorded",
            )
        )
    return folded


def _step(event: Event, outline: Outline) -> Step:
    values = {name: shortened(value, _LONGEST_VALUE) for name, value in event.values.items()}
    result = values.pop("", None)
    kinds: dict[Happening, Literal["call", "line", "return", "raise"]] = {
        Happening.CALL: "call",
        Happening.LINE: "line",
        Happening.RETURN: "return",
        Happening.RAISE: "raise",
    }
    code = outline.quote(event.line)
    return Step(
        kinds[event.kind],
        event.depth,
        event.line,
        event.function,
        code,
        values,
        result,
        event.printed,
    )


def _fold(steps: list[Step], words: str) -> Step:
    """It keeps the net change of its own function's variables, and all that was printed."""
    first, changed = steps[0], dict[str, str]()
    for step in steps:
        if step.depth == first.depth and step.kind in ("line", "fold"):
            changed |= step.changed
    printed = shortened("".join(step.printed for step in steps), 400)
    return Step("fold", first.depth, first.line, first.function, words, changed, None, printed)


def _fold_loops(steps: list[Step], loops: dict[int, int], head: int, tail: int) -> list[Step]:
    """Outermost first, so that what is folded away costs nothing more."""
    steps, index = list(steps), 0
    done: set[int] = set()
    while index < len(steps):
        if (
            steps[index].kind == "line"
            and steps[index].line in loops
            and id(steps[index]) not in done
        ):
            starts, end = _rounds(steps, index, loops[steps[index].line])
            done.update(id(steps[start]) for start in starts)
            # The header runs once more than the body, to find that the loop is over.
            rounds = starts[:-1] if starts[-1] == end - 1 else starts
            if (hidden := len(rounds) - head - tail) > 1:
                stop = rounds[-tail] if tail else end
                steps[rounds[head] : stop] = [
                    _fold(steps[rounds[head] : stop], counted(hidden, "more round"))
                ]
        index += 1
    return steps


def _rounds(steps: list[Step], first: int, last_line: int) -> tuple[list[int], int]:
    """Where each round of the loop that begins at this step starts, and where the loop ends."""
    header, starts = steps[first], list[int]()
    for index in range(first, len(steps)):
        step = steps[index]
        if step.depth <= header.depth:
            if step.kind not in ("line", "fold") or not header.line <= step.line <= last_line:
                return starts, index
            if step.line == header.line and step.kind == "line":
                starts.append(index)
    return starts, len(steps)


def _fold_helpers(steps: list[Step], deepest: int) -> list[Step]:
    """Of a deeper call, keep only the arguments and the result."""
    kept: list[Step] = []
    raised = {(step.depth, step.function) for step in steps if step.kind == "raise"}
    for step in steps:
        is_edge = step.depth == deepest + 1 and step.kind in ("call", "return", "raise")
        if step.depth <= deepest or is_edge or (step.depth, step.function) in raised:
            kept.append(step)
        elif step.printed:
            kept[-1] = kept[-1]._replace(printed=kept[-1].printed + step.printed)
    return kept
