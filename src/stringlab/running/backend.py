"""What a Runner needs from the place where a learner's code runs."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeAlias

from .limits import Limits
from .outcome import CallError
from .protocol import Request
from .replies import AnyReply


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
