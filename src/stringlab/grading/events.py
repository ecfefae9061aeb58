"""What a traced call did."""

from enum import Enum
from typing import Any, NamedTuple

from ..running.inside import protocol


class Happening(Enum):
    CALL = protocol.ENTER
    LINE = protocol.LINE
    RETURN = protocol.LEAVE
    RAISE = protocol.RAISE


class Event(NamedTuple):
    kind: Happening
    depth: int
    line: int
    function: str
    values: dict[str, str]
    """A call's arguments, the variables that a line changed, or a result under the name ''."""
    printed: str


def read_events(details: Any) -> list[Event]:
    """No events at all, if the learner's code has garbled them."""
    try:
        return [
            Event(Happening(kind), int(depth), int(line), str(name), _texts(values), str(printed))
            for kind, depth, line, name, values, printed in details
        ]
    except (TypeError, ValueError, OverflowError):
        return []


def _texts(pairs: Any) -> dict[str, str]:
    return {str(name): str(value) for name, value in pairs}
