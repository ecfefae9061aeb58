"""A call that a learner types is read as Python reads its literals, or refused."""

import ast
import warnings

import pytest
from hypothesis import example
from hypothesis import strategies as st

from stringlab.core.cases import Call
from stringlab.core.errors import InputError
from stringlab.core.showing import shown_call
from stringlab.explaining.explanation import parse_call
from tests.fuzz.strategies import EXPRESSIONS, HUGE, SCALARS, TOKENS, fuzz, mangled, quickly

pytestmark = pytest.mark.varies


def is_plain(value):
    if type(value) is dict:
        return is_plain(list(value.items()))
    if type(value) in (list, tuple, set):
        return all(map(is_plain, value))
    return value is None or type(value) in (bool, int, float, str)


def as_python_reads(text):
    """Return the name and the arguments of a call with plain literals, or None."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            [statement] = ast.parse(text.strip()).body
        call = statement.value
        name = call.func.id
        args = tuple(map(ast.literal_eval, call.args))
    except (SyntaxError, ValueError, TypeError, AttributeError, OverflowError):
        return None
    if isinstance(statement, ast.Expr) and not call.keywords and is_plain(args):
        return name, args
    return None


@fuzz(
    300,
    mangled(["f('a', -1, [2.5, (None,)], {1: {True}})"], TOKENS) | EXPRESSIONS.map("f({})".format),
)
@example("f('\\d')")
@example(f"f({HUGE} + 1j)")
def test_a_typed_call_gives_its_literals_or_is_refused(text):
    expected = as_python_reads(text)
    with quickly(), warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        if expected:
            assert parse_call(text) == (expected[0], Call(*expected[1]))
        else:
            with pytest.raises(InputError, match=r"^cannot read .*literal arguments"):
                parse_call(text)
    assert warned == []


def test_a_very_deep_call_is_refused():
    with pytest.raises(InputError, match="nested too deeply"):
        parse_call("f(" + "1+" * 200_000 + "1)")


PLAIN = st.recursive(
    SCALARS | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(SCALARS, inner),
    max_leaves=5,
)


@fuzz(100, st.lists(PLAIN, max_size=3).map(tuple))
def test_a_call_that_we_show_can_be_typed_back(args):
    assert parse_call(shown_call("f", args)) == ("f", Call(*args))
