"""Count a call's steps, and stop it at its limit. Unlike a clock, this ignores the machine's load.

Every round of a loop and every call of a learner's function draws one item of fuel.
"""

from __future__ import annotations

from itertools import chain, cycle, repeat
from sys import _getframe

from ..._support.plain import length, shown
from .protocol import FILENAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import FrameType

CHUNK = 256
"""Steps are handed out this many at a time, so that drawing one runs no Python."""
_MOST_WATCHED_STEPS = 20_000


class OutOfSteps(BaseException):
    """Not an Exception, and raised again at every step, so that no `except` keeps a loop alive."""


class Meter:
    def __init__(self) -> None:
        self.spent = 0
        self.stop_at = 0
        self.allowance = 0
        self.overrun: Overrun | None = None

    def new_fuel(self) -> Iterator[bool]:
        """It starts at the edge of a chunk, so that the count owes nothing to earlier calls."""
        checkpoints = map(self._checkpoint, repeat(None))
        return chain.from_iterable(cycle([checkpoints, (True,) * CHUNK]))

    def charge(self, steps: int) -> None:
        """Pay ahead for what would take that long, such as a sleep."""
        self.spent += steps
        if self.spent > self.stop_at:
            self.overrun = self.overrun or Overrun(_getframe(1), watched_steps=0)
            raise OutOfSteps

    def _checkpoint(self, _: None) -> bool:
        if self.spent < self.stop_at:
            self.spent += CHUNK
            raise StopIteration  # On to the next chunk.
        if self.overrun is None:
            self.overrun = Overrun(_getframe(1), min(self.allowance // 8, _MOST_WATCHED_STEPS))
        if not self.overrun.watch(_getframe(1)):
            raise OutOfSteps
        return True


class Overrun:
    """Watches a call for a little past its limit. The outermost loop still turning is to blame."""

    def __init__(self, frame: FrameType | None, watched_steps: int) -> None:
        self._left = watched_steps
        self._heights: dict[FrameType, int] = {}
        self._loops: dict[tuple[int, int], dict[str, object]] = {}
        self._seen_twice: set[tuple[int, int]] = set()
        self.stack: list[int] = []
        while frame:
            if frame.f_code.co_filename == FILENAME:
                self._heights[frame] = len(self.stack)
                self.stack.append(frame.f_lineno)
            frame = frame.f_back

    def watch(self, frame: FrameType) -> bool:
        """Note one step; False once enough have been seen."""
        self._left -= 1
        if self._left >= 0 and frame in self._heights:
            loop, now = (-self._heights[frame], frame.f_lineno), _small_variables(frame)
            if loop in self._loops:
                self._seen_twice.add(loop)
                now = {n: value for n, value in self._loops[loop].items() if now.get(n) == value}
            self._loops[loop] = now
        return self._left >= 0

    def culprit(self) -> tuple[int | None, list[list[str]]]:
        """The line of the loop, and the variables that were the same in each of its rounds."""
        if not self._seen_twice:
            return None, []
        loop = min(self._seen_twice)
        return loop[1], [[name, shown(value, 40)] for name, value in self._loops[loop].items()]


def _small_variables(frame: FrameType) -> dict[str, object]:
    variables: dict[str, object] = {}
    for name, value in frame.f_locals.items():
        if type(value) in (bool, int, float, str, type(None)):
            variables[name] = value
        elif type(value) is list and len(value) <= 12 and _is_flat(value) and length(value) < 99:
            variables[name] = value[:]
    return variables


def _is_flat(values: list[object]) -> bool:
    return {*map(type, values)} <= {bool, int, float, str}
