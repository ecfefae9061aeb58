"""What came of one call: its answer, as plain data, or a CallError."""

import json
import re
from enum import Enum
from typing import Any, NamedTuple, TypeAlias

from .._support.plain import untagged
from .inside import protocol


class Kind(Enum):
    ODD_VALUE = protocol.ODD_VALUE
    """An answer that is not plain data."""
    TOO_LONG = protocol.TOO_LONG
    ERROR = protocol.ERROR
    STUCK = protocol.STUCK
    SKIPPED = protocol.SKIPPED
    """The call was not made, because the function is slow."""
    DIED = "died"
    LATE = "late"
    """The time for the whole file ran out."""


class CallError(NamedTuple):
    kind: Kind
    name: str = ""
    """The type of the value or of the exception."""
    text: str = ""
    line: int | None = None
    stack: tuple[int, ...] = ()
    """The lines that were running, innermost first."""
    unchanged: tuple[tuple[str, str], ...] = ()
    """For a loop that is stuck, the variables that were the same in every round."""

    @property
    def is_fatal(self) -> bool:
        """Whether it is too costly to provoke again."""
        return self.kind in (Kind.STUCK, Kind.DIED, Kind.LATE) or self.name == "MemoryError"

    @property
    def is_answer(self) -> bool:
        return self.kind in (Kind.ODD_VALUE, Kind.TOO_LONG)

    def describe(self) -> str:
        words = _PLAIN_WORDS.get(self.kind) or _PLAIN_WORDS.get(self.name)
        return words or f"{self.name}: {self.text}".removesuffix(": ")


Outcome: TypeAlias = Any

_PLAIN_WORDS: dict[Kind | str, str] = {
    Kind.STUCK: "it did not finish within the time limit",
    Kind.LATE: "the time for the whole file ran out",
    Kind.DIED: "it ended the whole Python process",
    "AskedForInput": "it called input()",
    "Breakpoint": "it called breakpoint()",
    "SystemExit": "it called exit()",
    "MemoryError": "MemoryError: it used up its memory",
}


class Reply(NamedTuple):
    outcomes: list[Outcome]
    steps: int = 0
    printed: str = ""
    details: Any = None


class LostError(Exception):
    """What ran the learner's code has ended, during the statement or call of this index."""

    def __init__(self, index: int, mishap: CallError) -> None:
        self.index, self.mishap = index, mishap


def read_reply(line: bytes | str) -> Reply | None:
    """None if the learner's code has garbled it."""
    try:
        outcomes, steps, printed, details = json.loads(line, object_hook=_untagged)
        return Reply(list(outcomes), int(steps), str(printed), details)
    except (ValueError, TypeError, OverflowError, RecursionError):
        return None


def _untagged(tagged: dict[str, Any]) -> Any:
    if "mishap" not in tagged:
        return untagged(tagged)
    kind, name, text, line, stack, unchanged = tagged["mishap"]
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", text)  # Addresses differ from run to run.
    pairs = tuple((str(variable), str(value)) for variable, value in unchanged)
    return CallError(Kind(kind), str(name), text, line and int(line), tuple(map(int, stack)), pairs)
