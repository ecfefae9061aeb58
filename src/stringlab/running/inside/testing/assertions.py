"""Say what a failed assertion expected, and what it got."""

import ast
import builtins
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from types import FrameType
from typing import Any, NamedTuple
from unittest import TestCase

from ....core.showing import shown
from ....core.text import first_difference, shortened

LONGEST_TEXT = 1000

# How to word the expected value if it stands on the right of the operator, and if on the left.
_WORDINGS = {
    "Eq": ("{}", "{}"),
    "NotEq": ("anything but {}", "anything but {}"),
    "Is": ("{}", "{}"),
    "IsNot": ("anything but {}", "anything but {}"),
    "Lt": ("less than {}", "more than {}"),
    "LtE": ("at most {}", "at least {}"),
    "Gt": ("more than {}", "less than {}"),
    "GtE": ("at least {}", "at most {}"),
    "In": ("something in {}", "something that contains {}"),
    "NotIn": ("something that is not in {}", "something that does not contain {}"),
    "Near": ("about {}", "about {}"),
    "NotNear": ("something far from {}", "something far from {}"),
    "SameItems": ("{}, in any order", "{}, in any order"),
}
# Here the first operand is always the one that was got.
_ONE_WAY_WORDINGS = {
    "True": "a true value",
    "False": "a false value",
    "IsNone": "None",
    "IsNotNone": "anything but None",
    "IsInstance": "an instance of {}",
    "NotIsInstance": "anything but an instance of {}",
    "Regex": "text that matches {}",
    "NotRegex": "text that does not match {}",
}
# By what follows "assert" in the name of a unittest method.
_UNITTEST_OPERATORS = {
    **{name: name for name in (*_ONE_WAY_WORDINGS, "Is", "IsNot", "In", "NotIn")},
    **{f"{kind}Equal": "Eq" for kind in ("", *"List Tuple Dict Set Sequence MultiLine".split())},
    "NotEqual": "NotEq",
    "Less": "Lt",
    "LessEqual": "LtE",
    "Greater": "Gt",
    "GreaterEqual": "GtE",
    "AlmostEqual": "Near",
    "NotAlmostEqual": "NotNear",
    "CountEqual": "SameItems",
}
_METHODS_THAT_DIFF = {
    "assertListEqual": list,
    "assertTupleEqual": tuple,
    "assertDictEqual": dict,
    "assertMultiLineEqual": str,
}
_WORDS_FOR_EXPECTED = re.compile(r"(?i)expect|want|approx\b|correct|reference|oracle")
_WORDS_FOR_GOT = re.compile(r"(?i)actual|submi|student|learner")


def within_limit(text: str, limit: int = LONGEST_TEXT) -> str:
    """Cut one of a failure's texts to its limit."""
    return shortened(text, limit)


def shown_operand(value: object, limit: int = LONGEST_TEXT) -> str:
    """Show a value that a test has compared. A class goes by its bare name."""
    return value.__name__ if isinstance(value, type) else shown(value, limit, own_reprs=True)


def message_of(value: object) -> str:
    """Show a message or an exception as str would, within the limit."""
    if isinstance(value, BaseException) and type(value).__str__ is BaseException.__str__:
        if not value.args:
            return ""
        value = value.args[0] if len(value.args) == 1 else value.args
    if not isinstance(value, str | BaseException):
        return shown_operand(value)
    try:
        return within_limit(str(value))
    except Exception:  # The learner's own __str__ has failed.
        return ""


class Operands(NamedTuple):
    """What a failed assertion compared."""

    operator: str
    """A key of one of the tables of wordings."""
    left: Any
    right: Any = None
    message: Any = None
    is_expected_left: bool = False


class Mismatch(NamedTuple):
    """A failed assertion, in words."""

    expected: str | None
    got: str | None
    message: str


def failed_assertion(*fields: Any) -> AssertionError:
    """Make the error that `assert` would raise, carrying the Operands of these fields."""
    comparison = Operands(*fields)
    error = AssertionError() if comparison.message is None else AssertionError(comparison.message)
    vars(error)["comparison"] = comparison
    return error


def fail_without_diffs(case: TestCase) -> None:
    """Make a test's assert methods fail at once. Their diffs of long values can take minutes."""

    def without_diff(method: Callable[..., None], kind: type) -> Callable[..., None]:
        def check(*args: Any, **kwargs: Any) -> None:
            if len(args) < 2 or not (type(args[0]) is type(args[1]) is kind):
                method(*args, **kwargs)
            elif args[0] != args[1]:
                message = args[2] if len(args) > 2 else kwargs.get("msg")
                raise failed_assertion("Eq", args[0], args[1], message)

        return check

    for name, kind in _METHODS_THAT_DIFF.items():
        is_unittests_own = getattr(type(case), name) is getattr(TestCase, name)
        if is_unittests_own and case.failureException is AssertionError:
            setattr(case, name, without_diff(getattr(case, name), kind))


def is_expected_left(left: ast.expr, right: ast.expr) -> bool:
    """Tell whether the left operand is the expected one: by being literal, or by its name."""
    return _likeness_to_expected(left) > _likeness_to_expected(right)


def _likeness_to_expected(operand: ast.expr) -> int:
    names = [node.id for node in ast.walk(operand) if isinstance(node, ast.Name)]
    if not names:
        return 2
    outermost = operand.func if isinstance(operand, ast.Call) else operand
    text = ast.unparse(outermost)
    return bool(_WORDS_FOR_EXPECTED.search(text)) - bool(_WORDS_FOR_GOT.search(text))


def operands_in(frame: FrameType) -> Operands | None:
    """Read the operands from the frame of one of unittest's assert methods, if it is known."""
    code = frame.f_code
    operator = _UNITTEST_OPERATORS.get(code.co_name.removeprefix("assert"))
    if operator is None:
        return None
    variables = frame.f_locals
    left, right = (variables.get(name) for name in code.co_varnames[1:3])
    if operator == "SameItems":  # That method has rebound its arguments to counts.
        left, right = variables.get("first_seq"), variables.get("second_seq")
    if isinstance(right, re.Pattern):
        right = right.pattern
    message = variables.get("msg")
    if operator in ("True", "False", "Regex", "NotRegex"):  # These put their own words before it.
        message = str(message).partition(" : ")[2] or None
    return Operands(operator, left, right, message)


def mismatch_of(comparison: Operands) -> Mismatch:
    """Put a comparison into words."""
    operator, got, expected, own_message, is_left = comparison
    message = "" if own_message is None else message_of(own_message)
    if operator in _ONE_WAY_WORDINGS:
        wording = _ONE_WAY_WORDINGS[operator]
        return Mismatch(wording.format(shown_operand(expected)), shown_operand(got), message)
    if is_left:
        got, expected = expected, got
    expected_text = shown_operand(expected)
    got_text = shown_operand(got)
    wording = _WORDINGS[operator][is_left]
    if operator == "Is" and expected_text == got_text:
        got_text += " (another object)"
    if operator == "Eq" and max(len(expected_text), len(got_text)) >= LONGEST_TEXT:
        message = f"{message}\n{_where_they_part(expected, got)}".strip()
    return Mismatch(wording.format(expected_text), got_text, message)


def _where_they_part(expected: Any, got: Any) -> str:
    """Say where two sequences part, for when they are too long to be shown whole."""
    if type(expected) is not type(got) or type(got) not in (str, list, tuple):
        return ""
    try:
        index = first_difference(expected, got)
    except Exception:  # The learner's own __eq__ has failed.
        return ""
    if index == min(len(expected), len(got)):
        return f"Expected a length of {len(expected)}, got {len(got)}."
    items = f"expected {shown_operand(expected[index], 80)}, got {shown_operand(got[index], 80)}"
    return f"They first differ at index {index}: {items}."


def raising_mismatch(kinds: Any, pattern: Any, raised: BaseException | None) -> Mismatch:
    """Say that an exception was expected, and that none came or it had the wrong message."""
    if not isinstance(kinds, tuple):
        kinds = (kinds,)
    expected = "raises " + " or ".join(map(shown_operand, kinds))
    if pattern is not None:
        expected += (
            f", with a message that matches {shown_operand(getattr(pattern, 'pattern', pattern))}"
        )
    got = "no exception" if raised is None else f"raises {shown_operand(raised)}"
    return Mismatch(expected, got, "")


# Make a test's bare `assert` say what it compared.

_FAILED_ASSERTION = "<failed assertion>"
"""The builtin through which rewritten code reaches `failed_assertion`. No source can spell it."""
_LEFT = "<left>"
_RIGHT = "<right>"
_NEARNESS_HELPER = re.compile(r"(?i)almost_?equals?|is_?close")


@contextmanager
def asserts_rewritten(*test_paths: str) -> Iterator[None]:
    """Rewrite the asserts of these files, and of any conftest.py, as they are imported."""
    compile_source = SourceFileLoader.source_to_code

    def rewriting(loader: Any, data: Any, path: Any, *args: Any, **options: Any) -> Any:
        is_of_tests = path in test_paths or str(path).endswith("conftest.py")
        if is_of_tests and re.search(rb"\bassert[ (]", data):
            data = _AssertRewriter().visit(ast.parse(data, path))
        return compile_source(loader, data, path, *args, **options)

    vars(builtins)[_FAILED_ASSERTION] = failed_assertion
    SourceFileLoader.source_to_code = rewriting  # type: ignore[method-assign, assignment]
    try:
        yield
    finally:
        SourceFileLoader.source_to_code = compile_source  # type: ignore[method-assign]


class _AssertRewriter(ast.NodeTransformer):
    """SearchQueue `assert a == b` into an `if` that keeps both sides, evaluating each just once."""

    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        """Return the statements that replace one assert."""
        conditions = [node.test]
        if isinstance(node.test, ast.BoolOp) and isinstance(node.test.op, ast.And):
            conditions = node.test.values
        statements: list[ast.stmt] = [_check(condition, node.msg) for condition in conditions]
        # The operands are let go, as a test may watch for an object's end.
        kept: list[ast.expr] = [ast.Name(name, ast.Store()) for name in (_LEFT, _RIGHT)]
        statements.append(ast.Assign(kept, ast.Constant(None)))
        return [ast.fix_missing_locations(ast.copy_location(new, node)) for new in statements]


def _check(condition: ast.expr, message: ast.expr | None) -> ast.If:
    """Make the statement that raises if a condition is false."""
    right: ast.expr = ast.Name(_RIGHT, ast.Load())
    is_left = False
    match condition:
        case ast.Compare(first, [comparer], [second]):
            operator = type(comparer).__name__
            is_left = is_expected_left(first, second)
            condition = ast.Compare(_kept(_LEFT, first), [comparer], [_kept(_RIGHT, second)])
        case ast.Call(function, [first, second], keywords) if _compares_nearness(condition):
            operator = "Near"
            is_left = is_expected_left(first, second)
            condition = ast.Call(function, [_kept(_LEFT, first), _kept(_RIGHT, second)], keywords)
        case ast.UnaryOp(ast.Not(), operand):
            operator = "False"
            right = ast.Constant(None)
            condition = ast.UnaryOp(ast.Not(), _kept(_LEFT, operand))
        case _:
            operator = "True"
            right = ast.Constant(None)
            condition = _kept(_LEFT, condition)
    fields = [
        ast.Constant(operator),
        ast.Name(_LEFT, ast.Load()),
        right,
        message or ast.Constant(None),
        ast.Constant(is_left),
    ]
    error = ast.Call(ast.Name(_FAILED_ASSERTION, ast.Load()), fields, [])
    return ast.If(ast.UnaryOp(ast.Not(), condition), [ast.Raise(error, None)], [])


def _kept(name: str, operand: ast.expr) -> ast.expr:
    return ast.NamedExpr(ast.Name(name, ast.Store()), operand)


def _compares_nearness(call: ast.Call) -> bool:
    """Tell whether a call is one such as `almostEqual(a, b)` or `math.isclose(a, b)`."""
    name = ast.unparse(call.func).rpartition(".")[2]
    is_starred = any(isinstance(argument, ast.Starred) for argument in call.args)
    return bool(_NEARNESS_HELPER.fullmatch(name)) and not is_starred
