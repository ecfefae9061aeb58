"""Trace functions for `sys.settrace`: to limit a call, and to see what it runs."""

from collections.abc import Callable
from types import FrameType
from typing import Any, TypeAlias

from .lines import OFFSETS, line_of
from .meter import Meter, OutOfSteps

TraceFunction: TypeAlias = Callable[[FrameType, str, Any], Any]

_LINES_BETWEEN_LOOKS = 16
_RUNAWAY_SIZE = 30_000
_VISITS_LOOKED_AT = 2
"""A loop's variable has no value until the second."""


class LineLimiter:
    """Stops a mutant after a number of lines, or as soon as one of its values runs away.

    The step meter is too coarse for this: a string that doubles fills the memory within a chunk.
    """

    def __init__(self, most_lines: int, meter: Meter) -> None:
        self.lines = 0
        self.has_stopped = False
        self._most_lines = most_lines
        self._meter = meter

    def on_event(self, frame: FrameType, event: str, arg: object) -> TraceFunction | None:
        """Count a line of the learner's. This is the one for settrace."""
        if event == "call" and OFFSETS[frame.f_code.co_filename] is None:
            return None
        self.lines += 1
        if self.lines % _LINES_BETWEEN_LOOKS == 0:
            largest = max(map(_size, frame.f_locals.values()), default=0)
            if self.lines > self._most_lines or largest > _RUNAWAY_SIZE:
                self.has_stopped = True
                # A bare except can catch this, and Python then stops tracing. The meter goes on.
                self._meter.start_call(0)
                raise OutOfSteps
        return self.on_event


def _size(value: Any) -> int:
    if type(value) is int:
        return value.bit_length()
    return len(value) if type(value) in (str, list, tuple) else 0


class LineCollector:
    """Notes the lines that cases run, and the types that some expressions have on each."""

    def __init__(self, terms: dict[int, list[str]]) -> None:
        self.visits: list[dict[int, int]] = []
        """For each case, how often it came to each line."""
        self.types: dict[int, dict[str, str]] = {}
        self._terms = terms
        texts = {term for of_line in terms.values() for term in of_line}
        self._compiled = {text: compile(text, "<term>", "eval") for text in texts}

    def start_case(self) -> None:
        """Count the lines that follow for the next case."""
        self.visits.append({})

    def on_event(self, frame: FrameType, event: str, arg: object) -> TraceFunction | None:
        """Note a line of the learner's. This is the one for settrace."""
        if OFFSETS[frame.f_code.co_filename] is None:
            return None
        if event == "line":
            visits, line = self.visits[-1], line_of(frame) or 0
            visits[line] = visits.get(line, 0) + 1
            if visits[line] <= _VISITS_LOOKED_AT and line in self._terms:
                self._note_types(frame, line)
        return self.on_event

    def _note_types(self, frame: FrameType, line: int) -> None:
        types = self.types.setdefault(line, {})
        variables = dict(frame.f_locals)
        for term in self._terms[line]:
            if types.get(term, "NoneType") == "NoneType":  # None often stands for "not yet".
                try:
                    value = eval(self._compiled[term], frame.f_globals, variables)
                except Exception:
                    continue  # It has no value here, so no edit should use it.
                types[term] = type(value).__name__
