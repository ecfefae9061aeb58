"""What a case is done with, and what is seen of it. The learner's process loads this module too."""

import sys
from collections.abc import Callable, Collection, Mapping
from io import RawIOBase, TextIOWrapper
from typing import Any, NamedTuple, TypeAlias

from .showing import OBJECT
from .values import NotPlainError, copied, plain_type

Observation: TypeAlias = list[dict[str, Any]]
"""What a case did: for each of its statements, plain values by what they are, such as "printed"."""

SKIPPED = "Skipped"
"""Takes the place of an exception's name, for a test that was skipped."""
_LONGEST_TEXT = 1000


class Subject(NamedTuple):
    """The model, or a learner's file."""

    function: Any
    namespace: Mapping[str, Any]
    """The top level that a script sees."""
    run_as_program: Callable[[Any], object]
    """Is given the module that is __main__ for the run."""
    effects: Collection[str]
    """What counts besides a call's value, as in `Problem(effects=...)`."""
    file: str
    """The name of the learner's file, which a program finds in sys.argv."""
    given_files: Mapping[str, bytes]
    """All that lies in the working folder when a case begins."""
    lines_in: Callable[[BaseException], list[int]] = lambda error: []
    """Lists the learner's lines that an error has passed through, innermost first."""
    on_output: Callable[[Any], object] = len
    """Given the bytes that are printed."""
    folder: str = ""
    """The scratch folder in which a program runs. Whatever else is in it gets removed."""


class Raised(NamedTuple):
    """An exception that was seen. In an observation it is a plain tuple of these fields."""

    types: list[str]
    """The names of its class, and of all that this inherits from."""
    message: str
    line: int | None


class TestFailure(NamedTuple):
    """Why a test failed. Every text is short. In an observation it is a plain tuple too."""

    assertion: str = ""
    """The source of the assertion or doctest example that failed."""
    expected: str | None = None
    got: str | None = None
    message: str = ""
    """The test's own message, and the subTest or parameters, if any."""
    error: str = ""
    """The name of an exception that is not a failed assertion, or SKIPPED."""
    error_text: str = ""
    line: int | None = None
    """The innermost line of the learner's in that exception's traceback."""
    test_line: int | None = None
    """The line of the test's own file at which it failed."""


def as_raised(error: BaseException, subject: Subject) -> tuple[Any, ...]:
    """Describe an exception as plain data, with the innermost line of the learner's."""
    line = next(iter(subject.lines_in(error)), None)
    types = [each.__name__ for each in type(error).__mro__]
    return tuple(Raised(types, _text(str, error) or "", line))


def as_observed(value: Any) -> Any:
    """Copy a value as plain data, with a description in the place of whatever is not plain."""
    try:
        return copied(value)
    except NotPlainError:
        container = plain_type(value)
    if container is dict:
        return {as_observed(key): as_observed(item) for key, item in value.items()}
    if container:
        return container(map(as_observed, value))
    # A lambda is as good as a def, and an iterator as a generator.
    if hasattr(value, "__next__"):
        return OBJECT, "iterator", None
    if type(value).__name__ in ("function", "method", "partial", "builtin_function_or_method"):
        return OBJECT, "function", None
    text = _text(repr, value)
    return OBJECT, type(value).__name__, None if text is None or " at 0x" in text else text


def _text(write: Callable[[Any], str], value: object) -> str | None:
    try:
        return str(write(value)[:_LONGEST_TEXT])
    except Exception:  # The learner's own __str__ or __repr__ has failed.
        return None


# Catch what some code prints.


class _Sink(RawIOBase):
    def __init__(self, on_output: Callable[[Any], object]) -> None:
        self.kept = bytearray()
        self._on_output = on_output

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.kept += data
        self._on_output(data)
        return len(data)


class Capture(TextIOWrapper):
    """Takes the place of standard output during a `with` block."""

    def __init__(self, on_output: Callable[[Any], object]) -> None:
        """`on_output` is given the bytes as they come, so that endless printing can be stopped."""
        self._sink = _Sink(on_output)
        super().__init__(self._sink, "utf-8", "replace", "\n", write_through=True)  # type: ignore[arg-type]

    def __enter__(self) -> "Capture":
        self._replaced = sys.stdout
        sys.stdout = self
        return self

    def __exit__(self, *exception: object) -> None:
        sys.stdout = self._replaced

    def close(self) -> None:
        """Stay open, even after `sys.stdout.close()`."""

    def take(self) -> str:
        """Return what was printed since this was last called."""
        text = self._sink.kept.decode("utf-8", "replace")
        self._sink.kept.clear()
        return text
