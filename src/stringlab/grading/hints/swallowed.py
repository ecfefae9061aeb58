"""Find an error that an `except` hides, and that is the cause of a hang or of a wrong answer."""

import ast
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...running.outcome import CallError, Event, Outcome
from ...source.outline import Outline
from .in_code import Hint
from .on_errors import error_hint

_NEVER_MEANT = "NameError", "UnboundLocalError"
"""A beginner's `except` is never there for these."""
_FEWEST_ROUNDS = 3


class _Catch(NamedTuple):
    """An error that was raised and then caught."""

    error: str
    line: int
    handler: int

    @property
    def name(self) -> str:
        return self.error.partition(":")[0]


def swallowed_error(outcome: Outcome, events: Sequence[Event], outline: Outline) -> Hint | None:
    """Return a hint about the line whose error is hidden, if the events show that it matters."""
    is_error = isinstance(outcome, CallError) and not outcome.has_returned
    is_stuck = is_error and outcome.kind == "stuck" and outcome.prospect != "slow"
    if is_error and not is_stuck:
        return None
    for catch in _catches(events):
        if catch.name in _NEVER_MEANT and catches_everything(catch.handler, outline):
            is_repeated = is_stuck and catch in _in_every_round(events, outcome.line)
            return _hint(catch, outline, outcome.line if is_repeated else None)
    if is_stuck:
        for catch in _in_every_round(events, outcome.line):
            # A slow loop may well catch an error in every round, but input never comes back.
            if outcome.prospect == "endless" or catch.name in ("EOFError", "AskedForInput"):
                return _hint(catch, outline, outcome.line)
    return None


def catches_everything(line: int, outline: Outline) -> bool:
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


def _hint(catch: _Catch, outline: Outline, loop: int | None) -> Hint:
    error = CallError("exception", catch.name, catch.error.partition(": ")[2], catch.line)
    what = "calls input()" if catch.name == "AskedForInput" else f"raises {catch.error}"
    text = f"Line {outline.place(catch.line)} {what}. "
    text += f"The except on line {outline.place(catch.handler)} hides that"
    if loop:
        text += f" round after round, so the loop on line {outline.place(loop)} gets no further"
    text = f"{text}. {error_hint(error, outline)}".strip()
    return Hint(text, catch.line, f"An except hides the error {catch.name}.")
