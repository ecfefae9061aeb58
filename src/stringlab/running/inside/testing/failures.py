"""Turn an exception from a test into a failure that a learner can read."""

import ast
import linecache
from collections.abc import Callable
from functools import lru_cache
from os.path import basename
from sys import modules
from textwrap import dedent
from traceback import walk_tb
from types import FrameType
from typing import NamedTuple
from unittest import SkipTest

from ...protocol import FILENAME, MODULE
from ..meter import OutOfSteps
from .comparisons import Mismatch, comparison_in, is_expected_left, mismatch_of, raising_mismatch
from .rewriting import FAILED_ASSERTION
from .values import as_text, shortened

_Stack = list[tuple[FrameType, int]]
"""Frames with their lines, outermost first."""
_LONGEST_MESSAGE = 1400


class TestFailure(NamedTuple):
    """Why a test failed. Every text is short."""

    assertion: str = ""
    """The source of the assertion or doctest example that failed."""
    expected: str | None = None
    got: str | None = None
    message: str = ""
    """The test's own message, and the subTest or parameters, if any."""
    error: str = ""
    """The name of an exception that is not a failed assertion."""
    error_text: str = ""
    line: int | None = None
    """The innermost line of the learner's file in that exception's traceback."""


class Failed(BaseException):
    """Fails a test outright. As under pytest, a test's `except Exception` does not catch it."""

    def __init__(self, message: str = "", mismatch: Mismatch | None = None) -> None:
        super().__init__(message)
        self.mismatch = mismatch or Mismatch(None, None, as_text(message))


class Skipped(BaseException):
    """Ends a test without failing it."""


class Fault(NamedTuple):
    """An exception from a test, with its description, made before any clean-up altered things."""

    error: BaseException
    failure: TestFailure

    @property
    def is_skip(self) -> bool:
        """Whether the exception only asks for the test to be skipped."""
        return isinstance(self.error, Skipped | SkipTest)

    def within(self, context: str) -> "Fault":
        """Return the same fault, saying under which subTest or parameters it came."""
        message = f"{self.failure.message}\n{shortened(context, 300)}".strip()
        failure = self.failure._replace(message=shortened(message, _LONGEST_MESSAGE))
        return Fault(self.error, failure)


def attempt(function: Callable[[], object]) -> Fault | None:
    """Call a function, and return its fault if it has one."""
    try:
        function()
    except OutOfSteps:
        raise
    except BaseException as error:
        return fault_of(error)
    return None


def fault_of(error: BaseException) -> Fault:
    """Describe an exception that came out of a test."""
    stack = list(walk_tb(error.__traceback__))
    source, statements = _statements_at(_place_in_test(stack))
    assertion = ""
    if statements:
        segment = ast.get_source_segment(source, statements[-1], padded=True)
        assertion = shortened(dedent(segment or ""))
    line = learners_line(error)
    # An assert of the learner's own is an error like any other.
    if isinstance(error, Failed) or (isinstance(error, AssertionError) and line is None):
        return Fault(error, TestFailure(assertion, *_mismatch(error, stack)))
    expected = _awaited_exception(statements)
    name = type(error).__name__
    got = f"raises {name}" if expected else None
    return Fault(error, TestFailure(assertion, expected, got, "", name, as_text(error), line))


def learners_names() -> list[str]:
    """Return the names under which the learner's file can be imported."""
    learner = modules.get(MODULE)
    return [name for name, module in list(modules.items()) if learner and module is learner]


def learners_line(error: BaseException) -> int | None:
    """Return the innermost line of the learner's file in a traceback."""
    # A test may have run the file afresh, by its real name.
    files = {FILENAME, *(f"{name}.py" for name in learners_names())}
    for frame, line in reversed(list(walk_tb(error.__traceback__))):
        if FAILED_ASSERTION in frame.f_globals:  # Tests may be in a file of that name too.
            continue
        if basename(frame.f_code.co_filename) in files:  # noqa: PTH119 (pathlib is slow to load)
            return line
    return None


def _place_in_test(stack: _Stack) -> tuple[FrameType, int] | None:
    """Find the test's own line, which shows the inputs where a helper's line would not."""
    in_file = [place for place in stack if FAILED_ASSERTION in place[0].f_globals]
    in_test = [place for place in in_file if place[0].f_code.co_name.startswith("test")]
    return next(iter(in_test + in_file), None)


def _statements_at(place: tuple[FrameType, int] | None) -> tuple[str, list[ast.stmt]]:
    """Return a frame's source file, and the statements round its line, outermost first."""
    if place is None:
        return "", []
    frame, line = place
    source = "".join(linecache.getlines(frame.f_code.co_filename))
    statements = _statements_of(source)
    return source, [node for node in statements if node.lineno <= line <= (node.end_lineno or 0)]


@lru_cache(maxsize=8)
def _statements_of(source: str) -> list[ast.stmt]:
    return [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt)]


def _awaited_exception(statements: list[ast.stmt]) -> str | None:
    """Say which exception an `assertRaises` or `raises` round the failing line was waiting for."""
    for statement in reversed(statements):
        match statement:
            case ast.With([ast.withitem(ast.Call(function, [kind, *_])), *_]) | ast.Expr(
                ast.Call(function, [kind, *_])
            ):
                name = ast.unparse(function).rpartition(".")[2]
                if name in ("raises", "assertRaises", "assertRaisesRegex"):
                    return shortened(f"raises {ast.unparse(kind)}")
    return None


def _mismatch(error: BaseException, stack: _Stack) -> Mismatch:
    """Find what a failed assertion compared, on the error or in unittest's frames."""
    if isinstance(error, Failed):
        return error.mismatch
    callers = list(stack)
    method = None
    while callers and _is_of_assert_method(callers[-1][0]):
        method, _ = callers.pop()
    comparison = vars(error).get("comparison")
    if comparison is None and method:
        comparison = comparison_in(method)
    if comparison is None:
        return _unmet_raises(stack) or Mismatch(None, None, as_text(error))
    if comparison.is_expected_left is None and callers:
        comparison = comparison._replace(is_expected_left=_passes_expected_first(callers[-1]))
    return mismatch_of(comparison)


def _is_of_assert_method(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__") in ("unittest.case", f"{__package__}.unittests")


def _passes_expected_first(caller: tuple[FrameType, int]) -> bool:
    _, statements = _statements_at(caller)
    match statements:
        case [*_, ast.Expr(ast.Call(ast.Attribute(), [first, second, *_]))]:
            return is_expected_left(first, second)
    return False


def _unmet_raises(stack: _Stack) -> Mismatch | None:
    """Describe the failure of an `assertRaises`, if that is what a stack shows."""
    for frame, _ in stack:
        if frame.f_code.co_name == "__exit__" and _is_of_assert_method(frame):
            context = frame.f_locals.get("self")
            if context and type(context).__name__ == "_AssertRaisesContext":
                raised = frame.f_locals.get("exc_value")
                mismatch = raising_mismatch(context.expected, context.expected_regex, raised)
                return mismatch._replace(message=as_text(context.msg or ""))
    return None
