"""What a Runner needs from the place where a learner's code runs."""

from collections.abc import Callable
from typing import Protocol, TypeAlias

from .limits import Limits
from .outcome import CallError
from .protocol import Request
from .replies import AnyReply


class BackendLostError(Exception):
    """The backend ended, or had to be ended, while it worked on a request."""

    def __init__(self, index: int, cause: CallError) -> None:
        self.index = index
        """Of the statement, case or mutant that was running."""
        self.cause = cause


class Backend(Protocol):
    """Somewhere that an Executor runs: a child process, or a browser's worker."""

    def keep_source(self, text: str) -> None:
        """Put the learner's file where its own code can open it."""

    def ask(
        self, request: Request, reply_type: type[AnyReply], is_late: Callable[[], bool]
    ) -> AnyReply:
        """Send a request, and wait for its reply or until `is_late` says to give up.

        Raises BackendLostError, after which this backend is closed and not used again.
        """

    def close(self) -> None:
        """End all that the backend started, and remove what it left."""


StartBackend: TypeAlias = Callable[[Limits], Backend]
