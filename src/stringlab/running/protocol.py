"""The messages between a Runner and an Executor. The learner's process loads this module too.

Each request has its own kind of reply. A request is marshalled, as it holds compiled code. A reply
comes from beside the learner's code, so it is JSON, which replies.py can read without trusting it.
"""

import os
import signal
from collections.abc import Callable
from contextlib import suppress
from marshal import dumps, loads, version
from operator import attrgetter
from types import CodeType
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from ..core.cases import Case, SuiteTest, case_from_data
from ..core.values import to_json
from .outcome import CallError, Event, Outcome

FILENAME = "homework.py"
"""The file name in code that we run ourselves. Its lines are those of the learner's listing."""
WORKING_FOLDER = "work"
"""Where a child lays the files out, inside its scratch folder."""
PROGRAM = "the program"
"""What a trace calls the top level of a file, in the place of a function's name."""
# The builtins through which compiled code counts its steps. No source can spell these names, so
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
    """A function or class to run cases on."""

    function: str
    longest_expected: int = 0
    """How many characters the longest right answer has, as JSON."""
    name: str = ""
    """What the cases call it, if the learner has it under another name."""
    effects: tuple[str, ...] = ()
    file: str = ""
    """The learner's file that holds it, if that is not the main one."""

    @property
    def longest_answer(self) -> int:
        """How long an answer may be before it is plainly wrong, and not sent back whole."""
        return 2000 + 4 * self.longest_expected


class Suite(NamedTuple):
    """How a course's tests are run."""

    runner: str
    """'pytest', 'unittest', or 'script' for files of bare asserts."""
    files: list[str]
    """The test files, in the order in which they run."""
    wanted_files: list[str]
    """Those that the learner is to write."""
    plugins: list[str] = []
    importable: list[str] = []
    """The top-level modules of the assignment's libraries."""


class LoadRequest(NamedTuple):
    """Lay the folder out afresh, and run a file's top level up to a statement that hangs."""

    course_files: dict[str, bytes]
    own_files: dict[str, bytes]
    compiled: dict[str, tuple[int, CodeType | None]]
    """For each Python file of the learner's: its offset in the listing, and its metered code."""
    listing: bytes
    file: str
    """The one that cases call, or run as a program."""
    statements: list[CodeType] | None
    """Its top level, or None if it is only run by Python: as a program, or by a test's import."""
    steps: int
    """For each statement."""
    stand_ins: list[str]
    """The modules to replace with ones that do nothing."""
    graded_names: list[str]
    open_loops: list[OpenLoop]
    suite: Suite | None = None
    """It is set if any case is a test or a command."""


class LoadReply(NamedTuple):
    """How a top level went."""

    errors: list[CallError | None]
    """For each statement that was run."""
    functions: list[str]
    """The names of all that can now be called."""


class RunRequest(NamedTuple):
    """Run cases in order, up to a fatal error or until the budget of steps is spent."""

    target: Target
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


class SuiteRequest(NamedTuple):
    """Run tests and doctests in one session of their runner, in its own order."""

    files: list[str]
    cases: list[SuiteTest]
    """A backend's progress counts these, then the runner's start, and then the files."""
    steps: list[tuple[int, int]]
    """For each case: its limit, and its lower limit once its problem has hung a few times."""
    problems: list[str]
    """For each case, the name of its problem."""
    hangs: list[str]
    """The problem of each case that hung in an earlier process, and is now left out."""
    wants_footprints: bool = False


class SuiteReply(NamedTuple):
    """How a session went."""

    outcomes: list[list[Any]]
    """Each case's index and outcome, in the order in which they ran."""
    footprints: dict[int, Any]
    """What each case touched, if that was asked for. Under -1 is what loading them touched."""


class ListRequest(NamedTuple):
    """Find the tests in the suite's files or folders, and run none."""

    steps: int


class ListReply(NamedTuple):
    """What a runner has found."""

    tests: list[tuple[str, str, dict[str, Any]]]
    """Each one's file, name and fields."""
    failures: list[list[Any]]
    """Each file that did not load, with the outcome that its tests would have."""
    warnings: list[str]
    doctest_flags: list[str] | None
    """Those of pytest's settings, if they ask for the doctests of modules."""


class TraceRequest(NamedTuple):
    """Run one case, and record it line by line."""

    target: Target
    earlier: list[Case]
    """To run first, unrecorded."""
    case: Case
    steps: int
    most_events: int
    spans: list[Span]


class TraceReply(NamedTuple):
    """A case's outcome, with the first things that it did and printed."""

    outcome: Outcome
    events: list[Event]
    printed: str
    is_whole: bool = False
    """Whether the events go on to the end of the case."""


class LastingRequest(NamedTuple):
    """Look at what the loaded file keeps from one call to the next."""

    case: Case
    """If it is a test, its file is loaded first, and so imports the learner's."""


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

    target: Target
    cases: list[Case]
    steps: int
    terms: dict[int, list[str]]
    """By line, expressions such as `len(s)`, to be worked out just before it runs."""


class CoverageReply(NamedTuple):
    """The lines that each case ran."""

    lines: list[list[int]]
    types: dict[int, dict[str, str]]
    """By line, each term that had a value there, with the name of that value's type."""


CompiledMutant: TypeAlias = tuple[list[tuple[str, CodeType]], dict[str, tuple[bytes, CodeType]]]
"""The top-level statements to run over the loaded ones, each with its file; and the new text and
code of each changed file, if a case may run it afresh."""


class MutantsRequest(NamedTuple):
    """Run a few cases on each of many mutants, which are small variations on the loaded file."""

    target: Target
    mutants: list[CompiledMutant]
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
    LoadRequest
    | RunRequest
    | SuiteRequest
    | ListRequest
    | TraceRequest
    | LastingRequest
    | CoverageRequest
    | MutantsRequest
)
Reply: TypeAlias = (
    ReadyReply
    | LoadReply
    | RunReply
    | SuiteReply
    | ListReply
    | TraceReply
    | LastingReply
    | CoverageReply
    | MutantsReply
)
_REQUEST_TYPES = get_args(Request)

_NAMED_TUPLES: dict[str, Any] = {
    "target": Target,
    "suite": Suite,
    "spans": Span,
    "open_loops": OpenLoop,
}
"""The fields of requests that hold these."""
# Later versions would keep a list that two cases share as one list, for either to change.
_UNSHARING_VERSION = 2
REPLY_PARTS = (*get_args(Reply), LastingValue, CallError, Event)
"""The named tuples that a reply is made of. Each travels as {"its name": [its fields]}."""


def encode_request(request: Request) -> bytes:
    """Turn a request into the bytes that `decode_request` reads. marshal takes only plain data."""
    holds_code = isinstance(request, LoadRequest | MutantsRequest)  # That needs today's version.
    fields = request._asdict()
    for name in fields.keys() & {"case", "cases", "earlier"}:
        fields[name] = _each(fields[name], attrgetter("data"))
    for name in fields.keys() & _NAMED_TUPLES.keys():
        fields[name] = _each(fields[name], tuple)
    encoded = _REQUEST_TYPES.index(type(request)), fields
    return dumps(encoded, version if holds_code else _UNSHARING_VERSION)


def decode_request(data: bytes) -> Request:
    """Read the bytes that `encode_request` wrote."""
    type_index, fields = loads(data)
    for name in fields.keys() & {"case", "cases", "earlier"}:
        fields[name] = _each(fields[name], case_from_data)
    for name in fields.keys() & _NAMED_TUPLES.keys():
        fields[name] = _each(fields[name], _NAMED_TUPLES[name]._make)
    request: Request = _REQUEST_TYPES[type_index](**fields)
    return request


def _each(field: Any, convert: Callable[[Any], Any]) -> Any:
    """Convert a field that holds one thing, a list of them, or None."""
    if type(field) is list:
        return list(map(convert, field))
    return None if field is None else convert(field)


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


# Tie a group of processes to a pipe, so that they end when its other end is closed.


def kill_when_closed(pipe: int, group: int) -> None:
    """Have Linux kill a group when a pipe's other end closes. Elsewhere the child must notice."""
    with suppress(ImportError, AttributeError, OSError):
        import fcntl

        fcntl.fcntl(pipe, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(pipe, fcntl.F_SETOWN, -group)
        fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC)
