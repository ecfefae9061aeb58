"""Find the step that makes a wrong value, or its first wrong part."""

import ast
import re
from collections.abc import Iterator
from typing import Any, TypeAlias

from .._support.plain import shown
from .._support.text import shortened
from ..assignment.comparing import same
from ..grading import Failure
from .moments import (
    LONGEST_VALUE,
    UNKNOWN,
    Moment,
    Value,
    line_of,
    literal,
    statement_of,
    values_read,
)

_Part: TypeAlias = tuple[Any, Any]
"""An index or a key, with what is there."""


def wrong_answer(moments: list[Moment], failure: Failure) -> str:
    """Say where the value that a call or a script's last statement gives comes from."""
    index = _last_return(moments, len(moments), depth=0)
    if index is None:
        return ""
    result = moments[index].step.result
    if failure.kind == "script" and result != (moments[-1].step.result or "None"):
        return ""  # The statement has made something else of what the call returned.
    is_value = not failure.comparisons or failure.comparisons[0].expected == shown(failure.expected)
    got = failure.got if failure.got_type == "str" else literal(failure.got or "")
    wrong = next(_wrong_parts(got, failure.expected), None) if is_value else None
    return _returned(moments, index, "The answer", wrong)


def wrong_arguments(moments: list[Moment]) -> str:
    """Say which line changes the caller's values, or that none does."""
    index = _last_return(moments, len(moments), depth=0)
    if index is None:
        return ""
    end, call = moments[index], moments[0].step
    for name in end.step.changed:
        value = end.variables.get(name)
        if value and value.text == end.step.changed[name] and (line := line_of(value)):
            return f"The call changes {name} for its caller too, last on line {line}."
    if end.step.changed:
        return ""
    text = "The call leaves its arguments as they were."
    for name in call.changed:
        if line := line_of(end.variables[name]):
            return f"{text} Line {line} changes only what the name {name} means in {call.function}."
    return text


def wrong_yield(moments: list[Moment], got: str) -> str:
    """Name the yield whose value a script or a test got, as by `next`."""
    last = next((each for each in reversed(moments) if each.step.kind != "case"), None)
    if not (last and last.step.kind == "yield" and last.step.result == got):
        return ""
    return f"Line {last.step.place} yields that value{values_read(last, with_origins=True)}."


def last_call_of_test(moments: list[Moment], got: str) -> str:
    """Say where a test's wrong value comes from, if it is what the last call returned."""
    index = _last_return(moments, len(moments), depth=0)
    if index is None or moments[index].step.result != got:
        return ""
    return _returned(moments, index, f"The last call's {shortened(got, LONGEST_VALUE)}", None)


def _last_return(moments: list[Moment], before: int, depth: int) -> int | None:
    """Find the last call at a depth to end before a moment, if it ended by returning."""
    for index in reversed(range(before)):
        step = moments[index].step
        if step.depth == depth and step.kind != "case" and step.function not in ("__repr__", ""):
            return index if step.kind == "return" else None
    return None


def _returned(moments: list[Moment], index: int, subject: str, wrong: _Part | None) -> str:
    """Say where the value of a return comes from, following it into the helper that made it."""
    end = moments[index]
    statement = statement_of(end.step)
    returns = [each for each in ast.walk(statement or ast.Pass()) if isinstance(each, ast.Return)]
    if statement and not returns and end.step.result == "None":
        return f"{end.step.function} gets to its end after line {end.step.place}, with no return."
    value = returns[0].value if returns and returns[0] is statement else None
    inner = index - 2  # The line with the return lies between the two.
    if isinstance(value, ast.Call) and inner >= 0:
        helper = moments[inner].step
        is_called = ast.unparse(value.func).rpartition(".")[2] == helper.function
        is_passed_on = helper.kind == "return" and helper.result == end.step.result
        if is_called and is_passed_on and helper.depth == end.step.depth + 1:
            return _returned(moments, inner, subject, wrong)
    is_variable = isinstance(value, ast.Name) and value.id in end.variables
    if value and is_variable and (words := _of_variable(ast.unparse(value), end, subject, wrong)):
        return words
    if where := values_read(end, with_origins=True):
        return f"{subject} is returned on line {end.step.place}{where}."
    test = moments[inner] if inner >= 0 else end
    if test.step.depth == end.step.depth and test.step.caught:
        after = f"after line {test.step.place} has caught {test.step.caught}"
        return f"{subject} is returned on line {end.step.place}, {after}."
    if test.step.depth == end.step.depth and isinstance(statement_of(test.step), ast.If):
        after = f", after the test on line {test.step.place}{values_read(test, with_origins=True)}"
        return f"{subject} is returned on line {end.step.place}{after}."
    return f"{subject} is returned on line {end.step.place}."


def _of_variable(name: str, end: Moment, subject: str, wrong: _Part | None) -> str:
    """Say which line gave a returned variable its first wrong part, or else its value."""
    value = end.variables[name]
    if wrong and (setter := _setter_of_part(name, value, wrong)):
        place, part = wrong
        return (
            f"{subject} differs from the expected one at {name}[{place!r}], which is "
            f"{shown(part, LONGEST_VALUE)}. Line {setter.step.place} puts that there"
            f"{values_read(setter, skipped=name)}."
        )
    start = f"{subject} is the value of {name}, which"
    if not value.set_by:
        return f"{start} no line of {end.step.function} changes."
    if not (line := line_of(value)):
        return ""
    where = values_read(value.set_by, skipped=name)
    if value.before is None:
        return f"{start} line {line} sets{where}. No later line changes it."
    return f"{start} line {line} last changes{where}."


def _wrong_parts(got: Any, expected: Any) -> Iterator[_Part]:
    """Yield the places at which an answer holds something wrong, each with what it holds."""
    if type(got) is not type(expected):
        return
    if type(got) is dict:
        for key, item in got.items():
            if key not in expected or not same(item, expected[key]):
                yield key, item
    elif type(got) in (list, tuple, str):
        wrong = [
            (index, item)
            for index, item in enumerate(got)
            if index >= len(expected) or not same(item, expected[index])
        ]
        if type(got) is str:
            yield from wrong
            return
        # An item that should not be there at all is wrong even where order does not count.
        yield from ((i, item) for i, item in wrong if got.count(item) > expected.count(item))
        if len(got) >= len(expected):  # Otherwise one that is missing has only moved the rest.
            yield from wrong


def _setter_of_part(name: str, value: Value, part: _Part) -> Moment | None:
    """Find the step since which a variable has held a part, or None if that cannot be told."""
    place, item = part
    while value.before and value.set_by:
        if details := value.set_by.step.details.get(name):  # The value is too long to read whole.
            if f"{name}[{place!r}] = {item!r}" in details:
                break
            others = (re.match(rf"{name}\[(.*?)\] = ", detail) for detail in details)
            if not all(other and other[1] != repr(place) for other in others):
                return None
        elif (earlier := literal(value.before.text)) is UNKNOWN:
            return None
        elif not _holds(earlier, part):
            break
        value = value.before
    return value.set_by if line_of(value) else None


def _holds(value: Any, part: _Part) -> bool:
    place, item = part
    try:
        return same(value[place], item)
    except (LookupError, TypeError):
        return False
