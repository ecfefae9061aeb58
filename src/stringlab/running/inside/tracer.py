"""Trace functions for `sys.settrace`: to record a call, to limit it, and to see what it runs."""

from collections.abc import Callable
from sys import settrace
from types import FrameType, ModuleType
from typing import Any, TypeAlias

from ..._support.plain import shown
from ..outcome import Event, EventKind
from ..protocol import FILENAME
from .meter import OutOfSteps

TraceFunction: TypeAlias = Callable[[FrameType, str, Any], Any]

_TOP_LEVEL = "<module>"
_IS_FUNCTION = 1
"""inspect.CO_OPTIMIZED, without the slow import."""
_LONGEST_VALUE = 600
_LINES_BETWEEN_LOOKS = 16
_RUNAWAY_SIZE = 30_000


class Tracer:
    """Records a call line by line, up to a number of events."""

    def __init__(self, take_printed: Callable[[], str], most_events: int) -> None:
        self.events: list[Event] = []
        self.printed = ""
        self._take_printed = take_printed
        self._most_events = most_events
        self._calls: list[_RunningCall] = []

    def on_call(self, frame: FrameType, event: str, arg: object) -> TraceFunction | None:
        """Begin to follow a function, if it is the learner's. This is the one for settrace."""
        code = frame.f_code
        # A comprehension, a lambda or a class's body is a part of its line, as it is to the reader.
        is_def = code.co_flags & _IS_FUNCTION and not code.co_name.startswith("<")
        if code.co_filename != FILENAME or not (is_def or code.co_name == _TOP_LEVEL):
            return None
        self._collect_prints()
        call = _RunningCall(frame)
        self._calls.append(call)
        self._add("call", code.co_firstlineno, call.changed_variables())
        return self._on_event

    def _on_event(self, frame: FrameType, event: str, arg: Any) -> TraceFunction:
        call = self._calls[-1]
        if event == "exception":
            call.is_raising = arg[0] is not StopIteration
            return self._on_event
        # Python reports a line before it runs, so its effects are known only at the next event.
        if call.line_event:
            call.line_event.values.update(call.changed_variables())
        self._collect_prints()
        if event == "line":
            call.line_event = self._add("line", frame.f_lineno, {})
            call.is_raising = False
            return self._on_event
        line = call.line_event.line if call.line_event else frame.f_lineno
        if call.is_raising:
            self._add("raise", line, {})
        else:
            self._add("return", line, {}, shown(arg, _LONGEST_VALUE))
        self._calls.pop()
        return self._on_event

    def _collect_prints(self) -> None:
        text = self._take_printed()
        self.printed += text
        if text and self._calls and self._calls[-1].line_event:
            self._calls[-1].line_event.prints.append(text)

    def _add(
        self, kind: EventKind, line: int, values: dict[str, str], result: str | None = None
    ) -> Event:
        depth = len(self._calls) - 1
        event = Event(kind, depth, line, self._calls[-1].function, values, result, prints=[])
        self.events.append(event)
        if len(self.events) >= self._most_events:
            settrace(None)
        return event


class _RunningCall:
    """One call that has not returned yet."""

    def __init__(self, frame: FrameType) -> None:
        self._is_top_level = frame.f_code.co_name == _TOP_LEVEL
        self.function = "the program" if self._is_top_level else frame.f_code.co_name
        self.line_event: Event | None = None
        """Of the line that is running."""
        self.is_raising = False
        self._frame = frame
        self._values: dict[str, str] = {}

    def changed_variables(self) -> dict[str, str]:
        """Return the variables that look different from when this was last called."""
        before = self._values
        variables = list(self._frame.f_locals.items())
        if self._is_top_level:
            variables = [(name, value) for name, value in variables if _is_variable(name, value)]
        self._values = {name: shown(value, _LONGEST_VALUE) for name, value in variables}
        return {name: value for name, value in self._values.items() if before.get(name) != value}


def _is_variable(name: str, value: object) -> bool:
    """Tell a program's own variables from the rest of what its top level holds."""
    return not (name.startswith(("__", "<")) or callable(value) or type(value) is ModuleType)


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
