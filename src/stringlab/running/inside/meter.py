"""Count a call's steps, and stop it at its limit. Unlike a clock, this ignores the machine's load.

compiling.py makes every round of a loop, and every call of a learner's function, take one item from
the iterator that `Meter.steps_left` returns.
"""

from collections.abc import Callable, Iterator
from itertools import chain, cycle, repeat
from sys import _getframe
from types import FrameType

from ..._support.plain import length, shown
from ..protocol import FILENAME

CHUNK = 256
"""Steps are handed out this many at a time, so that taking one runs no Python."""
_MOST_WATCHED_STEPS = 20_000
_SCALARS = {bool, int, float, str}


class OutOfSteps(BaseException):
    """Stops a call. It is raised again at every step, so that no `except` keeps a loop alive."""


class Meter:
    """The count of steps, and the limit on the running call."""

    def __init__(self, is_overdue: Callable[[], bool]) -> None:
        """`is_overdue` is asked after each chunk whether a clock says to stop the call."""
        self.spent = 0
        self.allowance = 0
        """How many steps the running call was given."""
        self.overrun: Overrun | None = None
        """Set once the running call has passed its limit."""
        self._stop_at = 0
        self._is_overdue = is_overdue

    def start_call(self, steps: int) -> None:
        """Give the next call this many steps."""
        self.allowance = steps
        self._stop_at = self.spent + steps
        self.overrun = None

    def steps_left(self) -> Iterator[bool]:
        """Return the iterator from which compiled code takes a True at each step.

        It alternates between asking `_next_chunk` for leave, and a chunk of steps that are free.
        A new one starts at the edge of a chunk, so that its count owes nothing to earlier calls.
        """
        asking = map(self._next_chunk, repeat(None))
        return chain.from_iterable(cycle([asking, (True,) * CHUNK]))

    def charge(self, steps: int) -> None:
        """Pay ahead for something that takes as long as these steps, such as a sleep."""
        self.spent += steps
        if self.spent > self._stop_at:
            self.overrun = self.overrun or Overrun(_getframe(1), watched_steps=0)
            raise OutOfSteps

    def _next_chunk(self, _: None) -> bool:
        """Pay for a chunk or, past the limit, hand out single steps while the call is watched."""
        if self.overrun is None and self.spent < self._stop_at and not self._is_overdue():
            self.spent += CHUNK
            raise StopIteration  # This moves the chain on to the chunk.
        learners_frame = _getframe(1)
        if self.overrun is None:
            self.overrun = Overrun(learners_frame, min(self.allowance // 8, _MOST_WATCHED_STEPS))
        if not self.overrun.watch(learners_frame):
            raise OutOfSteps
        return True


class Overrun:
    """Watches a call for a little past its limit. The outermost loop still turning is to blame."""

    def __init__(self, frame: FrameType | None, watched_steps: int) -> None:
        self.stack: list[int] = []
        """The learner's lines that were running when the limit was passed, innermost first."""
        self._steps_to_watch = watched_steps
        self._heights: dict[FrameType, int] = {}
        # A loop is known by minus its frame's height and by its line, so the outermost sorts first.
        self._unchanged: dict[tuple[int, int], dict[str, object]] = {}
        self._turning: set[tuple[int, int]] = set()
        while frame:
            if frame.f_code.co_filename == FILENAME:
                self._heights[frame] = len(self.stack)
                self.stack.append(frame.f_lineno)
            frame = frame.f_back

    def watch(self, frame: FrameType) -> bool:
        """Note one step, and return whether to go on watching."""
        self._steps_to_watch -= 1
        if self._steps_to_watch < 0:
            return False
        if frame in self._heights:
            loop = (-self._heights[frame], frame.f_lineno)
            variables = _small_variables(frame)
            if loop in self._unchanged:
                self._turning.add(loop)
                before = self._unchanged[loop].items()
                variables = {name: value for name, value in before if variables.get(name) == value}
            self._unchanged[loop] = variables
        return True

    def blamed_loop(self) -> tuple[int | None, tuple[tuple[str, str], ...]]:
        """Return the loop's line, and the variables that were the same in each of its rounds."""
        if not self._turning:
            return None, ()
        loop = min(self._turning)
        _, line = loop
        return line, tuple((name, shown(v, 40)) for name, v in self._unchanged[loop].items())


def _small_variables(frame: FrameType) -> dict[str, object]:
    """Take a snapshot of the variables that are cheap to compare and short enough to show."""
    variables: dict[str, object] = {}
    for name, value in frame.f_locals.items():
        if value is None or type(value) in _SCALARS:
            variables[name] = value
        elif _is_short_flat_list(value):
            variables[name] = value[:]
    return variables


def _is_short_flat_list(value: object) -> bool:
    if type(value) is not list or len(value) > 12:
        return False
    return set(map(type, value)) <= _SCALARS and length(value) < 99
