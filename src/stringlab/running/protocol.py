"""The messages between a Runner and an Executor. The learner's process loads this module too.

Each request has its own kind of reply. A request is marshalled, as it holds compiled code. A reply
comes from beside the learner's code, so it is JSON, which replies.py can read without trusting it.
"""

from marshal import dumps, loads, version
from types import CodeType
from typing import Any, Literal, NamedTuple, TypeAlias

from .._support.case import Case
from .._support.plain import to_json
from .outcome import CallError, Event, Outcome

# What the learner's compiled code says that its file is called.
FILENAME = "homework.py"
MODULE = "homework"
"""The learner's module is in sys.modules under this name, as well as under its own."""
PROGRAM = "the program"
"""What a trace calls the top level of a file, in the place of a function's name."""
# The globals through which compiled code counts its steps. No source can spell these names, so
# they never clash with a learner's.
STEPS_LEFT = "<steps left>"
NEXT = "<next>"
COMPRESS = "<compress>"
BLOCKED = "The call is waiting for something that does not come."
"""What a child writes to its stderr before it ends for that reason."""
PROGRESS_BYTES = 8
"""A child keeps the index of what it is running in this many bytes, at the start of its stderr."""


class ReadyReply(NamedTuple):
    """A child process's first message, which answers no request."""

    thread: int
    """The system's id for the thread that runs the learner's code."""


class OpenLoop(NamedTuple):
    """A loop that might never end, as loops.py describes it."""

    line: int
    last_line: int
    deciding: list[str] | None
    """The names on which its end depends, or None if that cannot be told."""
    sides: CodeType | None
    """Works out the two sides of its test, if that is a comparison and the only way out."""
    ways_out: tuple[CodeType, ...] = ()
    """The same for each comparison that can end it."""
    can_turn_back: bool = False
    """Whether it takes items out of something, so that its growth may not last."""


SpanKind: TypeAlias = Literal["", "loop", "except", "with", "definition"]


class Span(NamedTuple):
    """The lines of one statement. Of one with a block, `last` is the end of what comes before."""

    first: int
    last: int
    end: int
    """The last line of all, with its blocks."""
    kind: SpanKind


class Target(NamedTuple):
    """A function or class to run cases on. A request holds its fields as a plain tuple."""

    function: str
    longest_expected: int = 0
    """How many characters the longest right answer has, as JSON."""
    name: str = ""
    """What the cases call it, if the learner has it under another name."""
    effects: tuple[str, ...] = ()
    test_sources: dict[str, str] | None = None

    @property
    def longest_answer(self) -> int:
        """How long an answer may be before it is plainly wrong, and not sent back whole."""
        return 2000 + 4 * self.longest_expected


class LoadRequest(NamedTuple):
    """Run a file's top level afresh, up to a statement that does not finish."""

    statements: list[CodeType]
    whole: CodeType | None
    """All of the file, to run as a program."""
    file: str
    """The name that the file should have."""
    given_files: dict[str, bytes]
    steps: int
    """For each statement."""
    stand_ins: list[str]
    """The modules to replace with ones that do nothing."""
    graded_names: list[str]
    open_loops: list[tuple[Any, ...]]
    """The fields of each OpenLoop, as marshal takes only plain tuples."""
    suite_modules: list[tuple[str, CodeType]]
    """The test runner's code, if any case is a test."""


class LoadReply(NamedTuple):
    """How a top level went."""

    errors: list[CallError | None]
    """For each statement that was run."""
    functions: list[str]
    """The names of all that can now be called."""


class RunRequest(NamedTuple):
    """Run cases in order, up to a fatal error or until the budget of steps is spent."""

    target: tuple[Any, ...]
    cases: list[Case]
    call_steps: int
    budget: float
    each_fresh: bool
    """Whether to run the top level again before each case but the first."""


class RunReply(NamedTuple):
    """How a run of cases went."""

    outcomes: list[Outcome]
    """Of the cases that were run, in order."""
    steps: int


class TraceRequest(NamedTuple):
    """Run one case, and record it line by line."""

    target: tuple[Any, ...]
    earlier: list[Case]
    """To run first, unrecorded."""
    case: Case
    steps: int
    most_events: int
    spans: list[tuple[Any, ...]]
    """The fields of each Span."""


class TraceReply(NamedTuple):
    """A case's outcome, with the first things that it did and printed."""

    outcome: Outcome
    events: list[Event]
    printed: str
    is_whole: bool = False
    """Whether the events go on to the end of the case."""


class LastingRequest(NamedTuple):
    """Look at what the loaded file keeps from one call to the next."""


class LastingValue(NamedTuple):
    """One such value, as it now is."""

    kind: Literal["global", "attribute", "default", "cache"]
    owner: str
    """The class or the function that it belongs to, as in `Bag.add`."""
    name: str
    value: str = ""
    digest: int = 0
    """This changes with the value, even where its text is cut short."""


class LastingReply(NamedTuple):
    """All that was found."""

    values: list[LastingValue]


class CoverageRequest(NamedTuple):
    """Find which lines each of these cases runs, and what can be used on each line."""

    target: tuple[Any, ...]
    cases: list[Case]
    steps: int
    terms: dict[int, list[str]]
    """By line, expressions such as `len(s)`, to be worked out just before it runs."""


class CoverageReply(NamedTuple):
    """The lines that each case ran."""

    lines: list[list[int]]
    types: dict[int, dict[str, str]]
    """By line, each term that had a value there, with the name of that value's type."""


class MutantsRequest(NamedTuple):
    """Run a few cases on each of many mutants, which are small variations on the loaded file."""

    target: tuple[Any, ...]
    mutants: list[list[CodeType]]
    """For each, the top-level statements to run over the loaded ones; or a whole program."""
    cases: list[Case]
    most_lines: int
    """How many lines one case may run."""


class MutantsReply(NamedTuple):
    """How each mutant did."""

    outcomes: list[list[Outcome]]
    """A mutant's list ends early at a fatal error, and is empty if its statements fail."""
    most_lines: int
    """The most that any finished case ran."""
    all_lines: int = 0
    """How many were run in all, as a measure of the work done."""


Request: TypeAlias = (
    LoadRequest | RunRequest | TraceRequest | LastingRequest | CoverageRequest | MutantsRequest
)
Reply: TypeAlias = (
    ReadyReply | LoadReply | RunReply | TraceReply | LastingReply | CoverageReply | MutantsReply
)

_REQUEST_TYPES = (
    LoadRequest,
    RunRequest,
    TraceRequest,
    LastingRequest,
    CoverageRequest,
    MutantsRequest,
)
# Later versions would keep a list that two cases share as one list, for either to change.
_UNSHARING_VERSION = 2
REPLY_PARTS = (
    *(ReadyReply, LoadReply, RunReply, TraceReply, CoverageReply, MutantsReply),
    *(LastingReply, LastingValue, CallError, Event),
)
"""The named tuples that a reply is made of. Each travels as {"its name": [its fields]}."""


def encode_request(request: Request) -> bytes:
    """Turn a request into the bytes that `decode_request` reads."""
    holds_code = isinstance(request, LoadRequest | MutantsRequest)  # That needs today's version.
    fields = _REQUEST_TYPES.index(type(request)), tuple(request)
    return dumps(fields, version if holds_code else _UNSHARING_VERSION)


def decode_request(data: bytes) -> Request:
    """Read the bytes that `encode_request` wrote."""
    type_index, fields = loads(data)
    request: Request = _REQUEST_TYPES[type_index](*fields)
    return request


class EncodedAnswer(str):
    """An answer that was turned into JSON at once, before the learner's code could change it."""


def encode_reply(part: object) -> str:
    """Turn a reply, or any part of one, into one line of JSON."""
    if type(part) is str:
        return to_json(part)
    if type(part) is EncodedAnswer:
        return part
    if type(part) is list:
        return f"[{','.join(map(encode_reply, part))}]"
    if isinstance(part, REPLY_PARTS):
        return f'{{"{type(part).__name__}":{encode_reply(list(part))}}}'
    return to_json(part)
