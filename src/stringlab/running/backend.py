"""What a Runner needs from the place where a learner's code runs."""

import json
import types
import typing
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

from ..core.text import without_addresses
from ..core.values import untagged
from .outcome import CallError, Event
from .protocol import REPLY_PARTS, Reply, Request

AnyReply = TypeVar("AnyReply", bound=Reply)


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


# Read a reply without trusting it: the learner's code could have written it.


_PARTS_BY_NAME = {part.__name__: part for part in REPLY_PARTS}


def read_reply(line: bytes | str, reply_type: type[AnyReply]) -> AnyReply | None:
    """Return the reply on a line of JSON, or None if it is not a sound reply of this type."""
    try:
        reply = json.loads(line, object_hook=_read_tagged)
    except (ValueError, TypeError, OverflowError, RecursionError):
        return None
    return reply if isinstance(reply, reply_type) else None


def _read_tagged(tagged: dict[str, Any]) -> Any:
    """Turn a JSON object into the named tuple, or the plain value, that its one key names."""
    [(tag, fields)] = tagged.items()
    if tag not in _PARTS_BY_NAME:
        return untagged(tagged)
    part = _PARTS_BY_NAME[tag](*fields)
    if not all(map(_has_type, part, _field_types(tag))):
        raise ValueError(f"a field of {tag} has the wrong type")
    if isinstance(part, CallError):
        return part._replace(text=without_addresses(part.text))
    if isinstance(part, Event) and (part.raised or part.caught):
        raised, caught = (text and without_addresses(text) for text in (part.raised, part.caught))
        return part._replace(raised=raised, caught=caught)
    return part


@cache
def _field_types(tag: str) -> list[Any]:
    return list(typing.get_type_hints(_PARTS_BY_NAME[tag]).values())


@cache
def _origin_and_arguments(annotation: Any) -> tuple[Any, tuple[Any, ...]]:
    return typing.get_origin(annotation), typing.get_args(annotation)


def _has_type(value: Any, annotation: Any) -> bool:
    """Check a value against one of the annotations that the replies use."""
    if annotation is Any or type(value) is annotation:
        return True
    origin, inner = _origin_and_arguments(annotation)
    if origin is typing.Literal:
        return value in inner
    if origin in (typing.Union, types.UnionType):
        return any(_has_type(value, choice) for choice in inner)
    if type(value) is not origin:
        return False
    if origin is dict:
        return all(_has_type(k, inner[0]) and _has_type(v, inner[1]) for k, v in value.items())
    if origin is tuple and inner[-1] is not Ellipsis:
        return len(value) == len(inner) and all(map(_has_type, value, inner))
    return inner[0] is Any or all(_has_type(item, inner[0]) for item in value)
