"""Fold a long trace until it can be read. A fold keeps the steps that it hides."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from ...core.text import counted, shortened
from ...source.outline import Outline
from .step import ENTERING, LEAVING, TraceStep, as_they_end, unfolded

_COMFORTABLE_STEPS = 45
_BRIEF_STEPS = 15
_MOST_STEPS = 120
_LONGEST_PRINTED = 400
_MOST_DETAILS = 4
_FEWEST_HIDDEN_LEVELS = 3
_OUTER_LEVELS = 3
_INNER_LEVELS = 2
"""Of a deep recursion, this many of the first and of the last calls are shown."""


class _Call(NamedTuple):
    """The indexes of a call's first step and of its last, which is None if it never ends."""

    start: int
    end: int | None


def folded(steps: list[TraceStep], outline: Outline, is_brief: bool = False) -> list[TraceStep]:
    """Fold ever more rounds of loops, then calls, and at last the middle of what is left.

    A trace that only leads up to the failing one `is_brief`, and is folded sooner.
    """
    most_rows = _BRIEF_STEPS if is_brief else _COMFORTABLE_STEPS
    last_line_of_loop = {}
    for part in outline.parts:
        loops: list[ast.For | ast.While] = [*part.all(ast.For), *part.all(ast.While)]
        for loop in loops:
            last_line_of_loop[loop.lineno] = loop.body[-1].end_lineno or 0
    shorter = steps
    for head, tail in (3, 2), (2, 1), (1, 1):
        if _rows(shorter) > most_rows:
            shorter = _fold_loops(steps, last_line_of_loop, head, tail)
            shorter = _fold_repeated_calls(shorter, head, tail)
    if _rows(shorter) > most_rows:
        shorter = _fold_recursion(shorter)
    if _rows(shorter) > most_rows:
        shorter = _fold_earlier_calls(shorter, most_rows)
    for deepest in 3, 2, 1:
        if _rows(shorter) > most_rows:
            shorter = _fold_helpers(shorter, deepest)
    if len(shorter) > _MOST_STEPS:
        shorter = _fold_helpers(shorter, deepest=0)
    if len(shorter) > _MOST_STEPS:
        half = _MOST_STEPS // 2
        middle = shorter[half:-half]
        shorter = [*shorter[:half], _fold(middle, _more_steps(middle)), *shorter[-half:]]
    return shorter


def is_folded_call(steps: Sequence[TraceStep]) -> bool:
    """Tell whether these steps are a call, a fold of all that it did, and its end."""
    if len(steps) != 3:
        return False
    start, fold, end = steps
    is_level = start.depth == fold.depth == end.depth
    return is_level and start.kind in ENTERING and bool(fold.inside) and end.kind in LEAVING


def _rows(steps: list[TraceStep]) -> int:
    """Count a trace's rows, in which a folded call takes one."""
    return len(steps) - 2 * sum(is_folded_call(steps[i : i + 3]) for i in range(len(steps)))


def _more_steps(steps: list[TraceStep]) -> str:
    return counted(sum(1 for _ in unfolded(steps)), "more step")


def _fold(steps: list[TraceStep], words: str) -> TraceStep:
    """Make one step of many. It keeps their net changes, and all that was printed and typed."""
    first = steps[0]
    changed: dict[str, str] = {}
    shared: dict[str, str] = {}
    details: dict[str, list[str]] = {}
    printed = ""
    typed: list[str] = []
    prompts: list[str] = []
    is_in_first_call = first.kind not in (*ENTERING, *LEAVING, "case")
    for step, has_ended in as_they_end(steps):
        if step.depth <= first.depth and step.kind in ("call", "case", "return", "raise", "end"):
            is_in_first_call = False
        if not has_ended or step.kind in ("call", *LEAVING):
            continue
        own = step.changed if is_in_first_call and step.depth == first.depth else {}
        for name, value in (own | step.shared).items():
            changed[name] = value
            details[name] = (
                details.get(name, []) + step.details[name] if name in step.details else []
            )
        shared |= step.shared
        printed += step.printed
        typed += step.typed
        prompts += step.prompts
    return TraceStep(
        "fold",
        first.depth,
        first.line,
        first.function,
        words,
        changed,
        printed=shortened(printed, _LONGEST_PRINTED),
        words=words,
        last_line=first.line,
        indent=first.indent,
        details={name: _last_few(each) for name, each in details.items() if each},
        shared=shared,
        typed=tuple(typed),
        prompts=tuple(prompts),
        inside=tuple(steps),
    )


def _last_few(details: list[str]) -> list[str]:
    if len(details) <= _MOST_DETAILS:
        return details
    last = next(detail for detail in reversed(details) if not detail.startswith("more of "))
    return [f"last of many changes: {last.removeprefix('last of many changes: ')}"]


def _fold_loops(
    steps: list[TraceStep], last_line_of_loop: dict[int, int], head: int, tail: int
) -> list[TraceStep]:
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
            # The last rounds that were recorded are not the last of a loop that went on.
            is_cut_short = end < len(steps) and _is_gap(steps[end])
            kept_tail = 0 if is_cut_short else tail
            if starts[-1] == end - 1 or is_cut_short:  # The header runs once more, at the end.
                end = starts.pop()
            hidden = len(starts) - head - kept_tail
            if hidden > 1:
                rounds = slice(starts[head], starts[-kept_tail] if kept_tail else end)
                steps[rounds] = [_fold(steps[rounds], counted(hidden, "more round"))]
        index += 1
    return steps


def _is_gap(step: TraceStep) -> bool:
    return step.kind == "fold" and not step.inside


def _rounds(steps: list[TraceStep], first: int, last_line: int) -> tuple[list[int], int]:
    """Find where each round of the loop that begins at `first` starts, and where the loop ends."""
    header = steps[first]
    starts: list[int] = []
    for index in range(first, len(steps)):
        step = steps[index]
        if step.depth > header.depth and not (_is_gap(step) and index == len(steps) - 1):
            continue
        is_inside = step.kind in ("line", "fold") and header.line <= step.line <= last_line
        if _is_gap(step) or not is_inside:
            return starts, index
        if step.line == header.line and step.kind == "line":
            starts.append(index)
    return starts, len(steps)


def _calls(steps: list[TraceStep]) -> list[_Call]:
    """List the calls in the order in which they begin."""
    ends: dict[int, int | None] = {}
    running: dict[int, int] = {}  # By depth, as a fold may hide the start of a call or its end.
    for index, step in enumerate(steps):
        if step.kind in ENTERING:
            running[step.depth] = index
            ends[index] = None
        elif step.kind in LEAVING and step.depth in running:
            ends[running.pop(step.depth)] = index
    return [_Call(start, end) for start, end in ends.items()]


def _fold_repeated_calls(steps: list[TraceStep], head: int, tail: int) -> list[TraceStep]:
    """Of the calls that one line makes of one function, keep the first and the last few."""
    end_of_call = {start: end for start, end in _calls(steps) if end is not None}
    kept: list[TraceStep] = []
    hidden_until: dict[int, tuple[int, int]] = {}
    seen: set[int] = set()
    index = 0
    while index < len(steps):
        if index in hidden_until:
            end, count = hidden_until[index]
            noun = "more item from" if steps[index].kind == "resume" else "more call of"
            words = counted(count, noun, noun.replace(" from", "s from").replace(" of", "s of"))
            kept.append(_fold(steps[index:end], f"{words} {steps[index].function}"))
            index = end
            continue
        if index not in seen:
            starts, start = [], index
            while start in end_of_call and steps[start].function == steps[index].function:
                starts.append(start)
                start = end_of_call[start] + 1
            seen.update(starts)
            if (count := len(starts) - head - tail) > 1:
                hidden_until[starts[head]] = starts[-tail], count
        kept.append(steps[index])
        index += 1
    return kept


def _way_down(steps: list[TraceStep]) -> list[_Call]:
    """Find the calls that lead to the first of the deepest, if a function is among them twice."""
    calls = _calls(steps)
    if not calls:
        return []
    deepest = max(calls, key=lambda call: steps[call.start].depth)
    way = []
    for call in calls:
        if call.start <= deepest.start and (call.end is None or call.end > deepest.start):
            way.append(call)
    is_recursive = len({steps[call.start].line for call in way}) < len(way)
    return way if is_recursive else []


def _fold_recursion(steps: list[TraceStep]) -> list[TraceStep]:
    """Fold the middle levels of a deep recursion, so that its start and its base case both show."""
    way = _way_down(steps)
    hidden = len(way) - _OUTER_LEVELS - _INNER_LEVELS
    if hidden < _FEWEST_HIDDEN_LEVELS:
        return steps
    outer, inner = way[_OUTER_LEVELS], way[-_INNER_LEVELS]
    steps = list(steps)
    # If the recording stops first, its last step says so, and stays.
    way_up = slice(
        (inner.end or len(steps)) + 1, len(steps) - 1 if outer.end is None else outer.end + 1
    )
    if steps[way_up]:
        share = "more" if outer.end is None else "the rest"
        fold = _fold(steps[way_up], f"{share} of those {hidden:,} calls")
        depth = steps[outer.start].depth
        steps[way_up] = [fold._replace(depth=depth, indent=0, changed=fold.shared)]
    way_down = slice(outer.start, inner.start)
    steps[way_down] = [_fold(steps[way_down], f"{hidden:,} more calls, each inside the last")]
    return steps


def _fold_earlier_calls(steps: list[TraceStep], most_rows: int) -> list[TraceStep]:
    """Fold the calls that a script or a test makes before its last, in order, while it is long."""
    outermost = [call for call in _calls(steps) if steps[call.start].depth == 0]
    excess = _rows(steps) - most_rows
    chosen = []
    for call in outermost[:-1]:
        if call.end is not None and excess > 0:
            chosen.append(call)
            excess -= call.end - call.start
    return _with_bodies_folded(steps, chosen)


def _fold_helpers(steps: list[TraceStep], deepest: int) -> list[TraceStep]:
    """Fold each call below the `deepest`, but for those on the way to a base case or an error."""
    way_down = _way_down(steps)
    last_raises = set()
    for index in reversed(range(len(steps))):
        if steps[index].caught:
            break
        if steps[index].kind == "raise":
            last_raises.add(index)
    chosen = []
    for call in _calls(steps):
        stays_open = call.end is None or call.end in last_raises or call in way_down
        if steps[call.start].depth > deepest and not stays_open:
            chosen.append(call)
    return _with_bodies_folded(steps, chosen)


def _with_bodies_folded(steps: list[TraceStep], calls: list[_Call]) -> list[TraceStep]:
    """Put a fold between the first step and the last of each of these calls."""
    kept: list[TraceStep] = []
    index = 0
    for start, end in calls:
        if start < index or end is None:  # It is inside one that is folded.
            continue
        body = steps[start + 1 : end]
        if body and not (len(body) == 1 and body[0].kind == "fold"):
            words = counted(sum(1 for _ in unfolded(body)), "step")
            fold = _fold(body, f"{words} in {steps[start].function}")
            body = [fold._replace(depth=steps[start].depth, indent=0)]
        kept += [*steps[index : start + 1], *body]
        index = end
    return kept + steps[index:]
