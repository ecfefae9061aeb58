"""What a Runner needs from the place where a learner's code runs."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeAlias

from .outcome import CallError
from .protocol import Request
from .replies import AnyReply

# How much a learner's code may do.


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
    traces_tests: bool = True
    """Whether a failing test is run again, to explain it. A score does not depend on that."""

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


class Needs(NamedTuple):
    """What an assignment asks of the place where it is graded, beyond Python."""

    libraries: tuple[str, ...] = ()
    """By the names that pip knows."""
    has_tests: bool = False
    """Whether there are tests or commands, which may start other programs and write in /tmp."""


class BackendLostError(Exception):
    """The backend ended, or had to be ended, while it worked on a request."""

    def __init__(self, index: int, cause: CallError) -> None:
        self.index = index
        """Of the statement, case or mutant that was running."""
        self.cause = cause


class Backend(Protocol):
    """Somewhere that an Executor runs: a child process, or a browser's worker."""

    def ask(
        self, request: Request, reply_type: type[AnyReply], is_late: Callable[[], bool]
    ) -> AnyReply:
        """Send a request, and wait for its reply or until `is_late` says to give up.

        Raises BackendLostError, after which this backend is closed and not used again.
        """

    def close(self) -> None:
        """End all that the backend started, and remove what it left."""


StartBackend: TypeAlias = Callable[[Limits, Needs], Backend]
