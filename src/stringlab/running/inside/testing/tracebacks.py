"""Turn an exception from a test into a failure that a learner can read."""

import ast
import re
from contextlib import suppress
from functools import lru_cache
from importlib.util import decode_source
from textwrap import dedent
from traceback import walk_tb
from types import FrameType

from ....core.observing import TestFailure
from ..lines import OFFSETS, lines_in
from .assertions import (
    Mismatch,
    is_expected_left,
    message_of,
    mismatch_of,
    operands_in,
    raising_mismatch,
    shown_operand,
    within_limit,
)

_Place = tuple[FrameType, int]
"""A frame, and the line that it was running."""
_SIGNS_OF_NO_INPUT = StopIteration, IndexError, EOFError


def failure_from_error(error: BaseException, test_path: str) -> TestFailure:
    """Describe an exception that came out of a test. Only the test's own file is ever quoted."""
    try:
        stack = list(walk_tb(error.__traceback__))
        in_file = [place for place in stack if place[0].f_code.co_filename == test_path]
        # The test's own line shows the inputs, where a helper's line would not.
        in_test = [place for place in in_file if place[0].f_code.co_name.startswith("test")]
        around = [found for found in map(_statements_at, in_test + in_file) if found]
        # A class's body runs as its file is loaded, and the line within says more than the class.
        statements = min(around, key=lambda found: type(found[-1]) is ast.ClassDef, default=[])
        failure = _described(error, stack, statements, test_path)
        return failure._replace(test_line=statements[-1].lineno if statements else None)
    except BaseException:  # Showing a value runs the learner's code, which may fail or hang.
        return TestFailure(error=type(error).__name__)


def _described(
    error: BaseException, stack: list[_Place], statements: list[ast.stmt], test_path: str
) -> TestFailure:
    """`statements` are those round the test's failing line, the outermost first."""
    if type(error).__module__ in ("doctest", "_pytest.doctest"):  # pytest has run a text of them.
        fields = vars(vars(error).get("failures", [error])[0])
        example = fields["example"]
        got = fields["got"] if "got" in fields else f"raises {shown_operand(fields['exc_info'][1])}"
        source, want, got = (
            within_limit(t.rstrip("\n")) for t in (example.source, example.want, got)
        )
        return TestFailure(source, want, got)
    assertion = _text_of(statements[-1], test_path) if statements else ""
    line = next(iter(lines_in(error)), None)
    name = type(error).__name__
    awaited = _awaited_exception(statements)
    if name == "Failed" and awaited and message_of(error).startswith("DID NOT RAISE"):
        return TestFailure(assertion, awaited, "no exception")
    # An assert of the learner's own is an error like any other.
    if (isinstance(error, AssertionError) or name == "Failed") and line is None:
        return TestFailure(assertion, *_mismatch(error, stack))
    if name == "FixtureLookupError":
        return TestFailure(error=name, error_text=f"fixture {vars(error)['argname']!r} not found")
    if _has_run_out_of_input(error, stack):
        return TestFailure(assertion, error="OutOfInput", line=line)
    got = f"raises {name}" if awaited else None
    return TestFailure(assertion, awaited, got, "", name, message_of(error), line)


def _has_run_out_of_input(error: BaseException, stack: list[_Place]) -> bool:
    """Tell whether the error came out of `input()`, or out of a test's stand-in for it."""
    theirs = [place for place in stack if OFFSETS[place[0].f_code.co_filename] is not None]
    is_no_input = isinstance(error, _SIGNS_OF_NO_INPUT) or "reading from stdin" in message_of(error)
    if not theirs or not is_no_input:
        return False
    is_deeper = theirs[-1] is not stack[-1] or not isinstance(error, IndexError)
    frame, line = theirs[-1]
    lines, _ = _read(frame.f_code.co_filename)
    return is_deeper and bool(re.search(r"\binput\(", "".join(lines[line - 1 : line])))


@lru_cache(maxsize=32)
def _read(path: str) -> tuple[list[str], dict[int, list[ast.stmt]]]:
    """Return a file's lines, and for each line the statements round it, outermost first."""
    around: dict[int, list[ast.stmt]] = {}
    with suppress(OSError, SyntaxError, ValueError), open(path, "rb") as stream:
        text = decode_source(stream.read())
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.stmt):
                for line in range(node.lineno, (node.end_lineno or 0) + 1):
                    around.setdefault(line, []).append(node)
        return text.split("\n"), around
    return [], around


def _statements_at(place: _Place) -> list[ast.stmt]:
    frame, line = place
    return _read(frame.f_code.co_filename)[1].get(line, [])


def _text_of(statement: ast.stmt, path: str) -> str:
    lines = _read(path)[0][statement.lineno - 1 : statement.end_lineno]
    lines[-1] = lines[-1].encode()[: statement.end_col_offset].decode()
    lines[0] = " " * statement.col_offset + lines[0].encode()[statement.col_offset :].decode()
    return within_limit(dedent("\n".join(lines)))


def _awaited_exception(statements: list[ast.stmt]) -> str | None:
    """Say which exception an `assertRaises` or `raises` round the failing line was waiting for."""
    for statement in reversed(statements):
        match statement:
            case ast.With([ast.withitem(ast.Call(function, [kind, *_])), *_]) | ast.Expr(
                ast.Call(function, [kind, *_])
            ):
                name = ast.unparse(function).rpartition(".")[2]
                if name in ("raises", "assertRaises", "assertRaisesRegex"):
                    return within_limit(f"raises {ast.unparse(kind)}")
    return None


def _mismatch(error: BaseException, stack: list[_Place]) -> Mismatch:
    """Find what a failed assertion compared: on the error, or in unittest's frames."""
    callers = list(stack)
    method = None
    while callers and _is_of_assert_method(callers[-1][0]):
        method, _ = callers.pop()
    comparison = vars(error).get("comparison") or (method and operands_in(method))
    statement = next(reversed(_statements_at(callers[-1])), None) if callers else None
    if not comparison:
        return _unmet_raises(stack) or Mismatch(None, None, message_of(error))
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(), [first, second, *_])) if method:
            comparison = comparison._replace(is_expected_left=is_expected_left(first, second))
    return mismatch_of(comparison)


def _is_of_assert_method(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__") in ("unittest.case", f"{__package__}.assertions")


def _unmet_raises(stack: list[_Place]) -> Mismatch | None:
    """Describe the failure of an `assertRaises`, if that is what a stack shows."""
    for frame, _ in stack:
        if frame.f_code.co_name == "__exit__" and _is_of_assert_method(frame):
            context = frame.f_locals.get("self")
            if context and type(context).__name__ == "_AssertRaisesContext":
                raised = frame.f_locals.get("exc_value")
                mismatch = raising_mismatch(context.expected, context.expected_regex, raised)
                return mismatch._replace(message=message_of(context.msg or ""))
    return None
