"""How long a learner's code may take."""

import time
from typing import NamedTuple


class Limits(NamedTuple):
    step_seconds: float = 2.5
    """CPU time for one call or one top-level statement."""
    problem_seconds: float = 12.0
    """After this, a slow function gets a sample of its remaining cases, for half as long again."""
    file_seconds: float = 600.0


class StepTimer:
    """Tells a stuck step from a slow one, also on a busy machine, by counting CPU time."""

    def __init__(self, step_seconds: float) -> None:
        self._base = step_seconds
        self._step = -1
        self._looked_at = time.monotonic()
        self._cpu_at_start: float | None = None
        self._cpu = self._wall = self._slowest = 0.0

    def restart(self) -> None:
        """Begin a new run of steps, remembering how slow the earlier ones were."""
        self._step = -1

    @property
    def saw_slow_step(self) -> bool:
        """Whether an earlier step took noticeable CPU time, and did finish."""
        return self._slowest > 0.02

    def is_stuck(self, step: int, cpu_seconds: float | None) -> bool:
        """Call this every tick, with the child's total CPU time if it has just reported it."""
        now = time.monotonic()
        # A long gap is our own pause, such as a laptop asleep, and no fault of the step's.
        self._wall += min(now - self._looked_at, 0.25)
        self._looked_at = now
        if step != self._step:
            self._slowest = max(self._slowest, self._cpu)
            self._step, self._cpu_at_start, self._cpu, self._wall = step, None, 0.0, 0.0
        if cpu_seconds is not None:
            if self._cpu_at_start is None:
                self._cpu_at_start = cpu_seconds
            self._cpu = cpu_seconds - self._cpu_at_start
        # Inputs grow, so a function that was slow but did finish earns more time for the next.
        allowed = min(self._base + 20 * self._slowest, 8 * self._base)
        is_idle = self._cpu < 0.04 * self._wall
        is_stuck = self._cpu > allowed or self._wall > (1.5 if is_idle else 20) * allowed
        if is_stuck:
            self._cpu = 0.0  # It never finished, so it earns later steps no time.
        return is_stuck
