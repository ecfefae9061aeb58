"""How much a learner's code may do."""

from typing import NamedTuple


class Limits(NamedTuple):
    """The limits on one file. A step is one round of a loop, or one call of a function."""

    call_steps: int = 20_000_000
    """For one call or top-level statement. A function that slows as inputs grow gets more."""
    problem_steps: int = 60_000_000
    """After these, a slow function gets its examples and a thinning sample of its other cases."""
    call_seconds: float = 8.0
    """The CPU time that `call_steps` may take, for steps that are very slow or never return."""
    file_seconds: float = 600.0
    memory_bytes: int = 512 * 2**20

    @property
    def seconds_per_step(self) -> float:
        """The CPU time that a step may take, on average."""
        return self.call_seconds / self.call_steps

    @property
    def frozen_seconds(self) -> float:
        """The CPU time that one call into C may take, during which no step is counted."""
        return self.call_seconds / 2
