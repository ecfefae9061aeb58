"""Say where a run is first seen to go wrong, by its steps alone. Nothing here is a guess."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from ...assignment.comparing import same
from ...core.cases import Way
from ...core.differences import Aspect
from ...core.showing import shown
from ...core.text import first_difference, join_words, shortened
from ...grading import Failure
from .step import TraceStep, as_they_end, unfolded

# Replay a trace's steps, to know each variable's value at a step and which line gave it.

LONGEST_VALUE = 50
UNKNOWN = object()
_MOST_VARIABLES = 3
_CLAUSE = re.compile(r"^(el(?=if\b)|(try|else|finally|except\b[^:]*)\s*:\s*)")
"""What Python reads only as a part of a longer statement."""


class Value(NamedTuple):
    """What a variable holds, since when, and what it held before."""

    text: str
    set_by: "StepState | None"
    """None for an argument, or for a value that the call found."""
    before: "Value | None"


class StepState(NamedTuple):
    """A step that has had its effects."""

    step: TraceStep
    variables: dict[str, Value]
    """Those of its call, and the shared ones."""


def states_of(steps: Iterable[TraceStep]) -> list[StepState]:
    """List the steps in the order in which they end, each with the variables as they then stand."""
    states = []
    calls: dict[int, dict[str, Value]] = {}  # By depth.
    paused: dict[str, list[dict[str, Value]]] = {}
    shared: dict[str, Value] = {}
    for step, has_ended in as_they_end(unfolded(steps)):
        if not has_ended:
            if step.kind == "resume":
                # Of two paused generators of one function, the steps do not say which goes on.
                waiting = paused.pop(step.function, [])
                calls[step.depth] = waiting[0] if len(waiting) == 1 else {}
                paused[step.function] = waiting[1:] + [{}] * (len(waiting) > 1)
            continue
        if step.kind == "call":
            calls[step.depth] = {}
        own = calls.setdefault(step.depth, {})
        state = StepState(step, {})
        has_effects = step.kind in ("call", "line", "resume", "fold")
        for name, text in (step.changed | step.shared).items() if has_effects else ():
            is_shared = name in step.shared
            holder = shared if is_shared else own
            if step.kind == "call":
                holder[name] = Value(text, None, None)
            else:
                holder[name] = Value(text, state, holder.get(name))
        if step.kind == "yield":
            paused.setdefault(step.function, []).append(own)
        state.variables.update(shared | own)
        states.append(state)
    return states


def statement_of(step: TraceStep) -> ast.stmt | None:
    """Parse a step's code, even if it is only the head of a statement."""
    code = _CLAUSE.sub("", step.code)
    for text in code, f"{code}\n pass":
        try:
            return ast.parse(text).body[0]
        except (SyntaxError, ValueError, IndexError, RecursionError):
            continue
    return None


def _variables_read(state: StepState) -> dict[str, Value]:
    """Return the variables that a step's code reads, in the order in which it names them."""
    statement = statement_of(state.step)
    nodes = list(ast.walk(statement)) if statement else []
    inner: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.Lambda):
            inner |= {each.arg for each in node.args.args}
        if isinstance(node, ast.comprehension):
            inner |= {each.id for each in ast.walk(node.target) if isinstance(each, ast.Name)}
    reads = [node for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Load]
    names = [node.id for node in sorted(reads, key=lambda node: (node.lineno, node.col_offset))]
    known = state.variables
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    names += [name for name in known if name.partition(".")[2] in attributes]  # A class's own.
    return {name: known[name] for name in names if name in known and name not in inner}


def values_read(state: StepState, skipped: str = "", with_origins: bool = False) -> str:
    """Write ', where x = 1 and y = 2' for the variables that a step reads, if it reads any."""
    phrases = []
    for name, value in _variables_read(state).items():
        if name != skipped and not value.text.startswith("<"):
            phrase = f"{name} = {shortened(value.text, LONGEST_VALUE)}"
            line = _line_of(value)
            phrases.append(f"{phrase} (from line {line})" if with_origins and line else phrase)
    return f", where {join_words(phrases[:_MOST_VARIABLES])}" if phrases else ""


def _line_of(value: Value) -> str | None:
    """Return the line that last changed a variable, if that was recorded."""
    step = value.set_by.step if value.set_by else None
    return step.place if step and step.line and step.kind != "fold" else None


def read_back(text: str) -> Any:
    """Read a value back from its text, or return UNKNOWN."""
    try:
        return ast.literal_eval(text)
    except (SyntaxError, ValueError, TypeError, RecursionError):
        return UNKNOWN


# Say where a run is first seen to go wrong, by its steps alone. Nothing here is a guess.

_CALLS_SHOWN = 4


def first_wrong_step(steps: Sequence[TraceStep], failure: Failure) -> str:
    """Say which step raises the error, prints the wrong line or makes the wrong answer.

    Returns '' if the steps do not show that.
    """
    states = _of_failing_case(states_of(steps))
    if not states:
        return ""
    if failure.error:
        return _error(states, failure)
    _, expected, got = failure.comparisons[0] if failure.comparisons else ("", "", "")
    if failure.way is not Way.PROGRAM and (yielded := wrong_yield(states, got)):
        return yielded
    match failure.aspect:
        case Aspect.TEST:
            return last_call_of_test(states, got) or output_in_test(states, expected, got)
        case Aspect.OUTPUT:
            return wrong_output(states, failure.output_line, got)
        case Aspect.ARGUMENTS:
            return wrong_arguments(states)
        case Aspect.EXIT_STATUS:
            return _end_of_program(states)
        case None | Aspect.RESULT if failure.way is Way.LOADED:
            return wrong_answer(states, failure)
    return ""


def _of_failing_case(states: list[StepState]) -> list[StepState]:
    """Leave out the earlier cases, and a script's earlier statements. Each ends with its `case`."""
    ends = [index for index, state in enumerate(states[:-1]) if state.step.kind == "case"]
    return states[ends[-1] + 1 :] if ends else states


def _error(states: list[StepState], failure: Failure) -> str:
    name = failure.exception
    is_ours = name in ("SystemExit", "AskedForInput", "Breakpoint")
    origin = _origin_of_error(states)
    if origin and (is_ours or str(origin.step.raised).partition(":")[0] == name):
        verb = "ends the run" if is_ours else "raises the error"
        return f"Line {origin.step.place} {verb}{values_read(origin, with_origins=True)}."
    calls = [state.step for state in states if state.step.kind == "call"]
    if name == "RecursionError" and len(calls) >= _CALLS_SHOWN:
        deepest = max(calls, key=lambda call: call.depth)
        latest = {call.depth: call for call in calls[: calls.index(deepest) + 1]}
        chain = [shortened(call.words, LONGEST_VALUE) for call in latest.values()]
        return f"The calls go ever deeper: {', '.join(chain[:_CALLS_SHOWN])}, and so on."
    return ""


def _origin_of_error(states: list[StepState]) -> StepState | None:
    """Follow the error that ends a run back through the calls, to the line that raised it."""
    states = [state for state in states if state.step.kind != "case"]
    if not states or states[-1].step.kind != "raise":
        return None
    error, depth = states[-1].step.raised, states[-1].step.depth
    for index in reversed(range(1, len(states))):
        step, before = states[index].step, states[index - 1].step
        if step.depth == depth and step.kind in ("call", "resume", "fold"):
            return None  # The line was not recorded.
        if step.depth == depth and step.kind == "line" and step.raised == error:
            if (before.kind, before.depth, before.raised) != ("raise", depth + 1, error):
                return states[index] if before.depth <= depth or before.kind != "fold" else None
            depth += 1
    return None


def _end_of_program(states: list[StepState]) -> str:
    exits = [each.step for each in states if str(each.step.raised).startswith("SystemExit")]
    if states[-1].step.kind == "end":
        return "The program gets to the end of its file, and so its exit status is 0."
    return f"The program exits on line {exits[0].place}." if exits else ""


# Find the step that makes a wrong value, or its first wrong part.

_Part: TypeAlias = tuple[Any, Any]
"""An index or a key, with what is there."""


def wrong_answer(states: list[StepState], failure: Failure) -> str:
    """Say where the value that a call or a script's last statement gives comes from."""
    index = _last_return(states, len(states), depth=0)
    if index is None:
        return ""
    result = states[index].step.result
    if states[-1].step.kind == "case" and result != (states[-1].step.result or "None"):
        return ""  # The statement has made something else of what the call returned.
    is_value = not failure.comparisons or failure.comparisons[0].expected == shown(failure.expected)
    got = failure.got if failure.got_type == "str" else read_back(failure.got or "")
    wrong = next(_wrong_parts(got, failure.expected), None) if is_value else None
    return _returned(states, index, "The answer", wrong)


def wrong_arguments(states: list[StepState]) -> str:
    """Say which line changes the caller's values, or that none does."""
    index = _last_return(states, len(states), depth=0)
    if index is None:
        return ""
    end, call = states[index], states[0].step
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


def wrong_yield(states: list[StepState], got: str) -> str:
    """Name the yield whose value a script or a test got, as by `next`."""
    last = next((each for each in reversed(states) if each.step.kind != "case"), None)
    if not (last and last.step.kind == "yield" and last.step.result == got):
        return ""
    return f"Line {last.step.place} yields that value{values_read(last, with_origins=True)}."


def last_call_of_test(states: list[StepState], got: str) -> str:
    """Say where a test's wrong value comes from, if it is what the last call returned."""
    index = _last_return(states, len(states), depth=0)
    if index is None or states[index].step.result != got:
        return ""
    return _returned(states, index, f"The last call's {shortened(got, LONGEST_VALUE)}", None)


def _last_return(states: list[StepState], before: int, depth: int) -> int | None:
    """Find the last call at a depth to end before a state, if it ended by returning."""
    for index in reversed(range(before)):
        step = states[index].step
        if step.depth == depth and step.kind != "case" and step.function not in ("__repr__", ""):
            return index if step.kind == "return" else None
    return None


def _returned(states: list[StepState], index: int, subject: str, wrong: _Part | None) -> str:
    """Say where the value of a return comes from, following it into the helper that made it."""
    end = states[index]
    statement = statement_of(end.step)
    returns = [each for each in ast.walk(statement or ast.Pass()) if isinstance(each, ast.Return)]
    if statement and not returns and end.step.result == "None":
        return f"{end.step.function} gets to its end after line {end.step.place}, with no return."
    value = returns[0].value if returns and returns[0] is statement else None
    inner = index - 2  # The line with the return lies between the two.
    if isinstance(value, ast.Call) and inner >= 0:
        helper = states[inner].step
        is_called = ast.unparse(value.func).rpartition(".")[2] == helper.function
        is_passed_on = helper.kind == "return" and helper.result == end.step.result
        if is_called and is_passed_on and helper.depth == end.step.depth + 1:
            return _returned(states, inner, subject, wrong)
    is_variable = isinstance(value, ast.Name) and value.id in end.variables
    if value and is_variable and (words := _of_variable(ast.unparse(value), end, subject, wrong)):
        return words
    if where := values_read(end, with_origins=True):
        return f"{subject} is returned on line {end.step.place}{where}."
    test = states[inner] if inner >= 0 else end
    if test.step.depth == end.step.depth and test.step.caught:
        after = f"after line {test.step.place} has caught {test.step.caught}"
        return f"{subject} is returned on line {end.step.place}, {after}."
    if test.step.depth == end.step.depth and isinstance(statement_of(test.step), ast.If):
        after = f", after the test on line {test.step.place}{values_read(test, with_origins=True)}"
        return f"{subject} is returned on line {end.step.place}{after}."
    return f"{subject} is returned on line {end.step.place}."


def _of_variable(name: str, end: StepState, subject: str, wrong: _Part | None) -> str:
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
    if not (line := _line_of(value)):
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


def _setter_of_part(name: str, value: Value, part: _Part) -> StepState | None:
    """Find the step since which a variable has held a part, or None if that cannot be told."""
    place, item = part
    while value.before and value.set_by:
        if details := value.set_by.step.details.get(name):  # The value is too long to read whole.
            if f"{name}[{place!r}] = {item!r}" in details:
                break
            others = (re.match(rf"{name}\[(.*?)\] = ", detail) for detail in details)
            if not all(other and other[1] != repr(place) for other in others):
                return None
        elif (earlier := read_back(value.before.text)) is UNKNOWN:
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


# Find the step that prints the first wrong line of the output.


def wrong_output(states: list[StepState], number: int, got: str) -> str:
    """Name what prints this line of the output, which is shown as `got`, or say that none does."""
    if any(state.step.kind == "fold" for state in states):  # Some of the run is missing.
        return ""
    if got.startswith("nothing"):
        return _missing_output([state.step for state in states])
    for with_prompts in False, True:
        lines = _printed_lines(states, with_prompts)
        text, printers = lines[number - 1] if number <= len(lines) else ("", [])
        numbers = list(dict.fromkeys(each.step.place for each in printers))
        if numbers and "0" not in numbers and got in (shown(text), shown(text.rstrip())):
            first = "The first wrong line of the output is printed by"
            if len(numbers) > 1:
                return f"{first} lines {join_words(numbers)}."
            where = values_read(printers[0], with_origins=True) if len(printers) == 1 else ""
            return f"{first} line {numbers[0]}{where}."
    return ""


def output_in_test(states: list[StepState], expected: str, got: str) -> str:
    """Name the line that prints the first wrong line, if what a test compares is the output."""
    printed = "".join(state.step.printed for state in states).rstrip()
    # A doctest gives the two texts as they are, and a test as Python would write them.
    for right, wrong in (expected, got), (read_back(expected), read_back(got)):
        if printed and type(right) is str and type(wrong) is str and wrong.rstrip() == printed:
            index = wrong.count("\n", 0, first_difference(right, wrong))
            line = wrong.split("\n")[index]
            if line and line != right.split("\n")[index]:
                return wrong_output(states, index + 1, shown(line))
    return ""


def _printed_lines(
    states: list[StepState], with_prompts: bool
) -> list[tuple[str, list[StepState]]]:
    """List the lines of the output, each with the steps that printed a piece of it."""
    lines: list[tuple[str, list[StepState]]] = [("", [])]
    for state in states:
        printed = state.step.printed if with_prompts else state.step.output
        for piece in re.findall(r".*\n|.+", printed):
            text, printers = lines.pop()
            lines.append((text + piece.removesuffix("\n"), [*printers, state]))
            lines += [("", [])] * piece.endswith("\n")
    return lines if lines[-1][1] else lines[:-1]


def _missing_output(steps: list[TraceStep]) -> str:
    printers = [step for step in steps if step.output]
    if not printers:
        return "No line that runs prints anything."
    if printers[-1].kind != "line":
        return ""
    return f"The last line to print is line {printers[-1].place}, and more should follow."
