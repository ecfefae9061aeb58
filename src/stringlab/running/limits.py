"""How much a learner's code may do. A step is one round of a loop, or one call of a function."""

from typing import NamedTuple


class Limits(NamedTuple):
    call_steps: int = 20_000_000
    """For one call or top-level statement. A function that slows as inputs grow gets more."""
    problem_steps: int = 60_000_000
    """After these, a slow function gets its examples and a thinning sample of its other cases."""
    call_seconds: float = 8.0
    """The CPU time that `call_steps` may take, for steps that are very slow or never return."""
    file_seconds: float = 600.0
    memory_bytes: int = 512 * 2**20
