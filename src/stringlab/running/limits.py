"""How much a learner's code may do."""

from typing import NamedTuple


class Limits(NamedTuple):
    """The limits on one file. A step is one round of a loop, or one call of a function."""

    call_steps: int = 20_000_000
    """For a top-level statement, and for the first try of a call."""
    problem_steps: int = 60_000_000
    """After these, a slow function gets its required cases and a sample of the others."""
    call_seconds: float = 8.0
    """The CPU time that `call_steps` may take, for steps that are very slow or never return."""
    file_seconds: float = 600.0
    memory_bytes: int = 512 * 2**20

    @property
    def required_steps(self) -> int:
        """The steps that a call which must finish may take, unless its problem sets others."""
        return 3 * self.call_steps

    @property
    def seconds_per_step(self) -> float:
        """The CPU time that a step may take, on average."""
        return self.call_seconds / self.call_steps

    @property
    def frozen_seconds(self) -> float:
        """The CPU time that one call into C may take, during which no step is counted."""
        return self.call_seconds / 2
