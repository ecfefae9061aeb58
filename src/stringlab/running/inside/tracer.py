"""Trace functions for `sys.settrace`: to limit a call, and to see what it runs."""

from collections.abc import Callable
from types import FrameType
from typing import Any, TypeAlias

from ..protocol import FILENAME
from .meter import OutOfSteps

TraceFunction: TypeAlias = Callable[[FrameType, str, Any], Any]

_LINES_BETWEEN_LOOKS = 16
_RUNAWAY_SIZE = 30_000


class LineLimiter:
    """Stops a mutant after a number of lines, or as soon as one of its values runs away.

    The step meter is too coarse for this: a string that doubles fills the memory within a chunk.
    """

    def __init__(self, most_lines: int) -> None:
        self.lines = 0
        self.has_stopped = False
        self._most_lines = most_lines

    def on_event(self, frame: FrameType, event: str, arg: object) -> TraceFunction | None:
        """Count a line of the learner's. This is the one for settrace."""
        if event == "call" and frame.f_code.co_filename != FILENAME:
            return None
        self.lines += 1
        if self.lines % _LINES_BETWEEN_LOOKS == 0:
            largest = max(map(_size, frame.f_locals.values()), default=0)
            if self.lines > self._most_lines or largest > _RUNAWAY_SIZE:
                self.has_stopped = True
                raise OutOfSteps
        return self.on_event


def _size(value: Any) -> int:
    if type(value) is int:
        return value.bit_length()
    return len(value) if type(value) in (str, list, tuple) else 0


def line_collector(lines: set[int]) -> TraceFunction:
    """Return a trace function that adds each of the learner's lines to a set as it runs."""

    def collect(frame: FrameType, event: str, arg: object) -> TraceFunction | None:
        if frame.f_code.co_filename != FILENAME:
            return None
        if event == "line":
            lines.add(frame.f_lineno)
        return collect

    return collect
