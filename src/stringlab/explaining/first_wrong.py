"""Say where a run is first seen to go wrong, by its steps alone. Nothing here is a guess."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from .._support.plain import shown
from .._support.text import join_words, shared_start, shortened
from ..assignment.comparing import same
from ..grading import Failure
from .moments import Moment, Value, moments_of, statement_of, variables_read
from .step import Step

_OUTPUT = re.compile(r"(?:line (\d+) of )?(?:the output|what it prints)")
_LONGEST_VALUE = 50
_MOST_VARIABLES = 3
_UNKNOWN = object()
_Part: TypeAlias = tuple[Any, Any]
"""An index or a key, with what is there."""


def first_wrong_step(steps: Sequence[Step], failure: Failure) -> str:
    """Say which step raises the error, prints the wrong line or makes the wrong answer.

    Returns '' if the steps do not show that.
    """
    moments = _of_failing_case(moments_of(steps), failure)
    if not moments:
        return ""
    if failure.error:
        return _error(moments, failure)
    what, expected, got = failure.comparisons[0] if failure.comparisons else ("", "", "")
    if failure.kind != "program" and (yielded := _wrong_yield(moments, got)):
        return yielded
    if failure.kind in ("test", "doctest"):
        return _last_call_of_test(moments, got) or _output_in_test(moments, expected, got)
    if output := _OUTPUT.fullmatch(what):
        return _wrong_output(moments, int(output[1] or 1), got)
    if what == "the arguments afterwards":
        return _wrong_arguments(moments)
    if what == "the exit status" or failure.kind == "program":
        return _end_of_program(moments) if what == "the exit status" else ""
    return "" if what else _wrong_answer(moments, failure)


def _of_failing_case(moments: list[Moment], failure: Failure) -> list[Moment]:
    """Leave out the earlier cases, and a script's earlier statements. Each ends with its `case`."""
    ends = [index for index, moment in enumerate(moments[:-1]) if moment.step.kind == "case"]
    return moments[ends[-1] + 1 :] if ends else moments


def _where(moment: Moment, skipped: str = "", with_origins: bool = False) -> str:
    """Write ', where x = 1 and y = 2' for the variables that a step reads, if it reads any."""
    phrases = []
    for name, value in variables_read(moment).items():
        if name != skipped and not value.text.startswith("<"):
            phrase = f"{name} = {shortened(value.text, _LONGEST_VALUE)}"
            line = _line_of(value)
            phrases.append(f"{phrase} (from line {line})" if with_origins and line else phrase)
    return f", where {join_words(phrases[:_MOST_VARIABLES])}" if phrases else ""


def _line_of(value: Value) -> int | None:
    """Return the line that last changed a variable, if that was recorded."""
    step = value.set_by.step if value.set_by else None
    return step.line if step and step.kind != "fold" else None


def _error(moments: list[Moment], failure: Failure) -> str:
    name = (failure.error or "").partition(":")[0]
    for moment in reversed(moments):
        step = moment.step
        is_same_error = step.raised and (
            step.raised.startswith(name) or name.startswith("it called")
        )
        is_same_line = step.line <= (failure.line or 0) <= step.last_line
        if step.kind == "line" and is_same_error and is_same_line:
            # In a recursion, the same line passes the error on in every call.
            origin = _origin_of_error(moments, moment)
            verb = "ends the run" if name.startswith("it called") else "raises the error"
            return f"Line {step.line} {verb}{_where(origin, with_origins=True)}."
    calls = [moment.step for moment in moments if moment.step.kind == "call"]
    if name == "RecursionError" and len(calls) > _MOST_VARIABLES:
        deepest = max(calls, key=lambda call: call.depth)
        latest = {call.depth: call for call in calls[: calls.index(deepest) + 1]}
        chain = [shortened(call.words, _LONGEST_VALUE) for call in latest.values()]
        return f"The calls go ever deeper: {', '.join(chain[:4])}, and so on."
    return ""


def _origin_of_error(moments: list[Moment], last: Moment) -> Moment:
    """Go back from a line that raised to the deepest on the same line that the error came from."""
    origin = last
    index = next(index for index, moment in enumerate(moments) if moment is last)
    for moment in reversed(moments[:index]):
        step = moment.step
        if step.depth <= last.step.depth or step.kind not in ("line", "raise"):
            break
        is_same = (step.kind, step.line, step.raised) == ("line", last.step.line, last.step.raised)
        if is_same and step.depth > origin.step.depth:
            origin = moment
    return origin


def _printed_lines(moments: list[Moment], with_prompts: bool) -> list[tuple[str, list[Moment]]]:
    """List the lines of the output, each with the steps that printed a piece of it."""
    lines: list[tuple[str, list[Moment]]] = [("", [])]
    for moment in moments:
        printed = moment.step.printed if with_prompts else moment.step.output
        for piece in re.findall(r".*\n|.+", printed):
            text, printers = lines.pop()
            lines.append((text + piece.removesuffix("\n"), [*printers, moment]))
            lines += [("", [])] * piece.endswith("\n")
    return lines if lines[-1][1] else lines[:-1]


def _wrong_output(moments: list[Moment], number: int, got: str) -> str:
    if any(moment.step.kind == "fold" for moment in moments):  # Some of the run is missing.
        return ""
    if got.startswith("nothing"):
        return _missing_output([moment.step for moment in moments])
    for with_prompts in False, True:
        lines = _printed_lines(moments, with_prompts)
        text, printers = lines[number - 1] if number <= len(lines) else ("", [])
        numbers = list(dict.fromkeys(str(each.step.line) for each in printers))
        if numbers and "0" not in numbers and got in (shown(text), shown(text.rstrip())):
            first = "The first wrong line of the output is printed by"
            if len(numbers) > 1:
                return f"{first} lines {join_words(numbers)}."
            where = _where(printers[0], with_origins=True) if len(printers) == 1 else ""
            return f"{first} line {numbers[0]}{where}."
    return ""


def _missing_output(steps: list[Step]) -> str:
    printers = [step for step in steps if step.output]
    if not printers:
        return "No line that runs prints anything."
    if printers[-1].kind != "line":
        return ""
    return f"The last line to print is line {printers[-1].line}, and more should follow."


def _end_of_program(moments: list[Moment]) -> str:
    exits = [each.step for each in moments if str(each.step.raised).startswith("SystemExit")]
    if moments[-1].step.kind == "end":
        return "The program gets to the end of its file, and so its exit status is 0."
    return f"The program exits on line {exits[0].line}." if exits else ""


def _last_return(moments: list[Moment], before: int, depth: int) -> int | None:
    """Find the last call at a depth to end before a moment, if it ended by returning."""
    for index in reversed(range(before)):
        step = moments[index].step
        if step.depth == depth and step.kind != "case" and step.function not in ("__repr__", ""):
            return index if step.kind == "return" else None
    return None


def _wrong_arguments(moments: list[Moment]) -> str:
    index = _last_return(moments, len(moments), depth=0)
    if index is None:
        return ""
    end, call = moments[index], moments[0].step
    for name in end.step.changed:
        value = end.variables.get(name)
        if value and value.text == end.step.changed[name] and (line := _line_of(value)):
            return f"The call changes {name} for its caller too, last on line {line}."
    if end.step.changed:
        return ""
    text = "The call leaves its arguments as they were."
    for name in call.changed:
        if line := _line_of(end.variables[name]):
            return f"{text} Line {line} changes only what the name {name} means in {call.function}."
    return text


def _wrong_yield(moments: list[Moment], got: str) -> str:
    """Name the yield whose value a script or a test got, as by `next`."""
    last = next((each for each in reversed(moments) if each.step.kind != "case"), None)
    if not (last and last.step.kind == "yield" and last.step.result == got):
        return ""
    return f"Line {last.step.line} yields that value{_where(last, with_origins=True)}."


def _last_call_of_test(moments: list[Moment], got: str) -> str:
    index = _last_return(moments, len(moments), depth=0)
    if index is None or moments[index].step.result != got:
        return ""
    return _returned(moments, index, f"The last call's {shortened(got, _LONGEST_VALUE)}", None)


def _output_in_test(moments: list[Moment], expected: str, got: str) -> str:
    """Name the line that prints the first wrong line, if what a test compares is the output."""
    printed = "".join(moment.step.printed for moment in moments).rstrip()
    # A doctest gives the two texts as they are, and a test as Python would write them.
    for right, wrong in (expected, got), (_literal(expected), _literal(got)):
        if printed and type(right) is str and type(wrong) is str and wrong.rstrip() == printed:
            index = wrong.count("\n", 0, shared_start(right, wrong))
            line = wrong.split("\n")[index]
            if line and line != right.split("\n")[index]:
                return _wrong_output(moments, index + 1, shown(line))
    return ""


def _wrong_answer(moments: list[Moment], failure: Failure) -> str:
    index = _last_return(moments, len(moments), depth=0)
    if index is None:
        return ""
    result = moments[index].step.result
    if failure.kind == "script" and result != (moments[-1].step.result or "None"):
        return ""  # The statement has made something else of what the call returned.
    is_value = not failure.comparisons or failure.comparisons[0].expected == shown(failure.expected)
    got = failure.got if failure.got_type == "str" else _literal(failure.got or "")
    wrong = next(_wrong_parts(got, failure.expected), None) if is_value else None
    return _returned(moments, index, "The answer", wrong)


def _returned(moments: list[Moment], index: int, subject: str, wrong: _Part | None) -> str:
    """Say where the value of a return comes from, following it into the helper that made it."""
    end = moments[index]
    statement = statement_of(end.step)
    returns = [each for each in ast.walk(statement or ast.Pass()) if isinstance(each, ast.Return)]
    if statement and not returns and end.step.result == "None":
        return f"{end.step.function} gets to its end after line {end.step.line}, with no return."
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
    if where := _where(end, with_origins=True):
        return f"{subject} is returned on line {end.step.line}{where}."
    test = moments[inner] if inner >= 0 else end
    if test.step.depth == end.step.depth and test.step.caught:
        after = f"after line {test.step.line} has caught {test.step.caught}"
        return f"{subject} is returned on line {end.step.line}, {after}."
    if test.step.depth == end.step.depth and isinstance(statement_of(test.step), ast.If):
        after = f", after the test on line {test.step.line}{_where(test, with_origins=True)}"
        return f"{subject} is returned on line {end.step.line}{after}."
    return f"{subject} is returned on line {end.step.line}."


def _of_variable(name: str, end: Moment, subject: str, wrong: _Part | None) -> str:
    """Say which line gave a returned variable its first wrong part, or else its value."""
    value = end.variables[name]
    if wrong and (setter := _setter_of_part(name, value, wrong)):
        place, part = wrong
        return (
            f"{subject} differs from the expected one at {name}[{place!r}], which is "
            f"{shown(part, _LONGEST_VALUE)}. Line {setter.step.line} puts that there"
            f"{_where(setter, skipped=name)}."
        )
    start = f"{subject} is the value of {name}, which"
    if not value.set_by:
        return f"{start} no line of {end.step.function} changes."
    if not (line := _line_of(value)):
        return ""
    where = _where(value.set_by, skipped=name)
    if value.before is None:
        return f"{start} line {line} sets{where}. No later line changes it."
    return f"{start} line {line} last changes{where}."


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (SyntaxError, ValueError, TypeError, RecursionError):
        return _UNKNOWN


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
        elif (earlier := _literal(value.before.text)) is _UNKNOWN:
            return None
        elif not _holds(earlier, part):
            break
        value = value.before
    return value.set_by if _line_of(value) else None


def _holds(value: Any, part: _Part) -> bool:
    place, item = part
    try:
        return same(value[place], item)
    except (LookupError, TypeError):
        return False
