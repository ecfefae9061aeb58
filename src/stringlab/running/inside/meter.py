"""Count a call's steps, and stop it at its limit. Unlike a clock, this ignores the machine's load.

compiling.py makes every round of a loop, and every call of a learner's function, take one item from
the iterator that `Meter.steps_left` returns.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, cycle, repeat
from sys import _getframe
from types import FrameType

from ..protocol import OpenLoop
from .overrun import LoopProgress, Overrun

CHUNK = 256
"""Steps are handed out this many at a time, so that taking one runs no Python."""
_MOST_WATCHED_STEPS = 20_000
_LOOKS = 4
"""How often a call that uses all its steps is looked at, to see whether it makes progress."""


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
        self.open_loops: list[OpenLoop] = []
        self._stop_at = 0
        self._look_at = 0
        self._progress: LoopProgress | None = None
        self._is_overdue = is_overdue

    def start_call(self, steps: int) -> None:
        """Give the next call this many steps."""
        self.allowance = steps
        self._stop_at = self.spent + steps
        self._look_at = self.spent + steps // _LOOKS
        self.overrun = self._progress = None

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
            self.overrun = self.overrun or Overrun(_getframe(1), 0, self.open_loops, is_asleep=True)
            raise OutOfSteps

    def _next_chunk(self, _: None) -> bool:
        """Pay for a chunk or, past the limit, hand out single steps while the call is watched."""
        if self.overrun is None and self.spent < self._stop_at and not self._is_overdue():
            self.spent += CHUNK
            if self.spent >= self._look_at and self.open_loops:
                self._look(_getframe(1))
            raise StopIteration  # This moves the chain on to the chunk.
        learners_frame = _getframe(1)
        if self.overrun is None:
            watched_steps = min(self.allowance // 8, _MOST_WATCHED_STEPS)
            nearing = self._progress.nearing_their_ends() if self._progress else ()
            self.overrun = Overrun(learners_frame, watched_steps, self.open_loops, False, nearing)
        if not self.overrun.watch(learners_frame):
            raise OutOfSteps
        return True

    def _look(self, frame: FrameType) -> None:
        self._look_at = self.spent + self.allowance // _LOOKS - CHUNK
        with suppress(RecursionError):  # The learner's own calls have left no room.
            self._progress = self._progress or LoopProgress(self.open_loops)
            self._progress.look(frame)
