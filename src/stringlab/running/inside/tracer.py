"""Record a call line by line."""

from __future__ import annotations

from sys import settrace

from ..._support.plain import shown
from .meter import OutOfSteps
from .protocol import ENTER, FILENAME, LEAVE, LINE, RAISE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

_LONGEST_VALUE = 600
_LINES_BETWEEN_LOOKS = 16
_RUNAWAY_SIZE = 30_000


class Tracer:
    """Each event is [kind, depth, line, function, [[name, value], ...], printed]."""

    def __init__(self, printed: Callable[[], str], most_events: int) -> None:
        self.events: list[list[Any]] = []
        self.all_printed = ""
        self._printed, self._most_events = printed, most_events
        self._frames: list[_Running] = []

    def enter(self, frame: FrameType, event: str, arg: object) -> Any:
        code = frame.f_code
        # A comprehension or a lambda is a part of its line, as it is to the reader.
        if code.co_filename != FILENAME or code.co_name.startswith("<"):
            return None
        self._collect_prints()
        self._frames.append(running := _Running(frame))
        self._add(ENTER, code.co_firstlineno, running.changes())
        return self._step

    def _step(self, frame: FrameType, event: str, arg: Any) -> Any:
        running = self._frames[-1]
        if event == "exception":
            running.is_raising = arg[0] is not StopIteration
            return self._step
        if running.line:
            running.line[4] += running.changes()
        self._collect_prints()
        if event == "line":
            running.line, running.is_raising = self._add(LINE, frame.f_lineno, []), False
        else:
            line = running.line[2] if running.line else frame.f_lineno
            result = [] if running.is_raising else [["", shown(arg, _LONGEST_VALUE)]]
            self._add(RAISE if running.is_raising else LEAVE, line, result)
            self._frames.pop()
        return self._step

    def _collect_prints(self) -> None:
        if (text := self._printed()) and self._frames and (line := self._frames[-1].line):
            line[5] += text
        self.all_printed += text

    def _add(self, kind: int, line: int, values: list[list[str]]) -> list[Any]:
        event = [kind, len(self._frames) - 1, line, self._frames[-1].name, values, ""]
        self.events.append(event)
        if len(self.events) >= self._most_events:
            settrace(None)
        return event


class _Running:
    """One call that has not returned yet."""

    def __init__(self, frame: FrameType) -> None:
        self._frame, self.name = frame, frame.f_code.co_name
        self._values: dict[str, str] = {}
        self.line: list[Any] | None = None
        self.is_raising = False

    def changes(self) -> list[list[str]]:
        before, variables = self._values, self._frame.f_locals.items()
        self._values = {name: shown(value, _LONGEST_VALUE) for name, value in variables}
        return [[name, value] for name, value in self._values.items() if before.get(name) != value]


class LineCounter:
    """Stops code that has no meter compiled in: after so many lines, or if a value runs away."""

    def __init__(self, most_lines: int) -> None:
        self.lines, self.is_over, self._most_lines = 0, False, most_lines

    def count(self, frame: FrameType, event: str, arg: object) -> Any:
        if event == "call" and frame.f_code.co_filename != FILENAME:
            return None
        self.lines += 1
        if self.lines % _LINES_BETWEEN_LOOKS == 0:
            sizes = map(_size, frame.f_locals.values())
            if self.lines > self._most_lines or max(sizes, default=0) > _RUNAWAY_SIZE:
                self.is_over = True
                raise OutOfSteps
        return self.count


def _size(value: Any) -> int:
    if type(value) is int:
        return value.bit_length()
    return len(value) if type(value) in (str, list, tuple) else 0


def line_collector(lines: set[int]) -> Any:
    """A trace function that adds each of the learner's lines to a set as it runs."""

    def collect(frame: FrameType, event: str, arg: object) -> Any:
        if frame.f_code.co_filename != FILENAME:
            return None
        if event == "line":
            lines.add(frame.f_lineno)
        return collect

    return collect
