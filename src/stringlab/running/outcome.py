"""What can come of running a case. The learner's process loads this module too."""

from typing import Any, Literal, NamedTuple, TypeAlias

from ..core.observing import SKIPPED

ErrorKind: TypeAlias = Literal[
    "not_plain",  # It returned something that is not plain data.
    "too_long",  # It returned something far longer than any right answer.
    "exception",
    "stuck",  # It ran out of steps, or the clock stopped it.
    "died",  # The process that ran it ended.
    "late",  # The time for the whole file ran out.
]

HangKind: TypeAlias = Literal[
    "endless",  # It was seen to go round in circles, or to move away from its end.
    "slow",  # It was seen to be on its way to an end.
    "unknown",
]

# By kind, or by the name of the exception.
_PLAIN_WORDS = {
    "stuck": "it did not finish within the time limit",
    "late": "the time for the whole file ran out",
    "died": "it ended the whole Python process",
    "AskedForInput": "it called input()",
    "OutOfInput": "it asks for more input than this test gives",
    "Breakpoint": "it called breakpoint()",
    "SystemExit": "it called exit()",
    "MemoryError": "MemoryError: it used up its memory",
}


class CallError(NamedTuple):
    """Why a call, or a top-level statement, gave no answer that can be compared."""

    kind: ErrorKind
    name: str = ""
    """The type of the exception, or of the value that was returned."""
    text: str = ""
    """The exception's message, or the start of the value."""
    line: int | None = None
    stack: tuple[int, ...] = ()
    """The learner's lines that were running, innermost first."""
    unchanged: tuple[tuple[str, str], ...] = ()
    """For a loop that is stuck, the names and values that were the same in every round."""
    hang_kind: HangKind = "unknown"
    """For a call that is stuck, whether it would finish if it were left to run."""
    busiest: int | None = None
    """For a call that is stuck, the line that was taking most of the steps, if one was."""

    @property
    def is_fatal(self) -> bool:
        """Whether it is too costly to provoke again."""
        return self.kind in ("stuck", "died", "late") or self.name == "MemoryError"

    @property
    def has_returned(self) -> bool:
        """Whether the call did return, but with a value that cannot be compared."""
        return self.kind in ("not_plain", "too_long")

    def describe(self) -> str:
        """Say what went wrong, as Python would or in plainer words."""
        if self.kind in _PLAIN_WORDS:
            return (self.kind == "died" and self.text) or _PLAIN_WORDS[self.kind]
        if self.name == SKIPPED:
            return f"the test was skipped: {self.text}".removesuffix(": ")
        return _PLAIN_WORDS.get(self.name) or f"{self.name}: {self.text}".removesuffix(": ")


Outcome: TypeAlias = Any
"""What came of one case: its answer as plain data, or a CallError."""


def is_fatal(outcome: Outcome) -> bool:
    """Tell whether an outcome is an error that is too costly to provoke again."""
    return isinstance(outcome, CallError) and outcome.is_fatal


def error_line(outcome: Outcome) -> int:
    """Return the learner's line on which a case met its first error or hung, or else 0."""
    if isinstance(outcome, CallError):
        return outcome.line or 0
    for step in outcome if type(outcome) is list else ():  # It may be an observation.
        match step:
            case {"raised": (_, _, int(line))} | {"test": (*_, int(line), _)}:
                return line
    return 0


EventKind: TypeAlias = Literal[
    "case",  # A statement of a script or of a doctest begins.
    "call",
    "line",
    "return",
    "yield",
    "resume",  # A generator goes on from its yield.
    "raise",  # An error ends a call.
    "end",  # A program or a generator ends.
    "gap",  # Lines ran that were not recorded one by one.
]


class Event(NamedTuple):
    """One thing that happened during a traced case. Its values are text, as they are shown."""

    kind: EventKind
    depth: int
    """How many of the learner's functions were waiting for this one."""
    line: int
    """The first line of the statement."""
    function: str
    values: dict[str, str] = {}
    """A call's arguments, what a line changed, or the arguments that a return leaves changed."""
    result: str | None = None
    printed: str = ""
    typed: tuple[str, ...] = ()
    details: dict[str, list[str]] = {}
    """For each value that is too long to show whole, what has changed in it."""
    shared: dict[str, str] = {}
    """The values from outside its function that a call finds, or that a line changed."""
    raised: str | None = None
    caught: str | None = None
    code: str = ""
    """For a case, its text."""
    prompts: tuple[str, ...] = ()
    """What each call of `input` printed."""
