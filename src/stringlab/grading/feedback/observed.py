"""Put into words how a call's effects, a script, a program or a test went wrong."""

import re
from collections.abc import Collection
from typing import Any

from ..._support.plain import shown
from ..._support.subject import OBJECT, Raised
from ..._support.text import shared_start, shortened
from ...assignment.differences import WHOLE, Difference, output_of, tidied
from ...running.outcome import CallError
from ..report import Comparison

_LONGEST_VALUE = 2000
_LONGEST_OUTPUT = 300
_MOST_DIALOGUE_LINES = 30
_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_DESCRIBED_OBJECT = re.compile(rf"\('{OBJECT}', '(\w+)', (None|{_STRING})\)")


def unexpected_error(difference: Difference) -> CallError | None:
    """Return the exception that was raised and should not have been, if that is the fault."""
    if difference.what == "test":
        _, _, _, _, name, text, line = difference.got
        return CallError("exception", name, text, line) if name else None
    if difference.what != "result" or "raised" not in difference.got:
        return None
    error = Raised(*difference.got["raised"])
    wanted = difference.expected.get("raised")
    if wanted and Raised(*wanted).types[0] in error.types:  # Only its message is wrong.
        return None
    return CallError("exception", error.types[0], error.message, error.line)


def comparison_of(difference: Difference, effects: Collection[str]) -> Comparison:
    """Write a difference as what was looked at, what was expected, and what was got."""
    _, what, expected, got = difference
    if what == "result":
        return Comparison("", _result(expected, effects), _result(got, effects))
    if what == "test":
        assertion, expected, got, message, name, text, _ = got
        if name and got is None:
            got = f"raises {name}: {text}".removesuffix(": ")
        return Comparison("\n".join(filter(None, [assertion, message])), expected or "", got or "")
    if what == "arguments":
        values = [", ".join(map(_value, each)) for each in (expected, got)]
        return Comparison("the arguments afterwards", values[0], values[1])
    if what == "exit status":
        return Comparison("the exit status", str(expected), str(got))
    label = {"printed": "what it prints", "output": "the output"}.get(what, f"the {what}")
    if what == WHOLE:
        return Comparison(label, shown(expected, _LONGEST_VALUE), shown(got, _LONGEST_VALUE))
    if got is None:
        return Comparison(label, shown(expected, _LONGEST_VALUE), "no such file")
    return _first_differing_line(label, tidied(expected, effects), tidied(got, effects))


def expected_raise(observation: Any, effects: Collection[str]) -> tuple[Comparison, ...]:
    """For a call that did not get to its end, say what it should have raised, if anything."""
    [step] = observation
    return (Comparison("", _result(step, effects), ""),) if "raised" in step else ()


def expected_output(observation: Any, effects: Collection[str]) -> Comparison:
    """For a program that crashed, say all that it should have printed."""
    output = tidied(output_of(observation[0]["dialogue"], "prompts" in effects), effects)
    return Comparison("the output", shown(output, _LONGEST_OUTPUT) if output else "nothing", "")


def dialogue_of(observation: Any, differences: list[Difference], effects: Collection[str]) -> str:
    """Write a program's run as its terminal would show it, with the first wrong line marked."""
    outputs = [each for each in differences if each.what == "output"]
    wrong_at = shared_start(outputs[0].expected, outputs[0].got) if outputs else None
    wrong_line = outputs[0].got.count("\n", 0, wrong_at) if outputs else None
    if outputs and outputs[0].expected[wrong_at:][:1] == "\n" and wrong_at == len(outputs[0].got):
        wrong_line = None  # All that it printed is right, and more should have followed.
    lines = [""]
    output_line = 0
    marked = None
    for who, text in observation[0]["dialogue"]:
        is_counted = who == "printed" or (who == "prompt" and "prompts" in effects)
        for piece in (f"«{text}»\n" if who == "typed" else text).splitlines(keepends=True):
            if is_counted and output_line == wrong_line and marked is None:
                marked = len(lines) - 1
            lines[-1] += piece.removesuffix("\n")
            if piece.endswith("\n"):
                lines.append("")
                output_line += is_counted
    lines = [shortened(line, 200) for line in (lines if lines[-1] else lines[:-1])]
    if marked is not None:
        lines[marked] += "    <- differs here"
    elif outputs:
        lines.append("    <- more output is expected here")
    end = len(lines) if marked is None else min(marked + 3, len(lines))
    start = max(end - _MOST_DIALOGUE_LINES, 0)
    kept = ["..."] * (start > 0) + lines[start:end] + ["..."] * (end < len(lines))
    was_typed = any(who == "typed" for who, _ in observation[0]["dialogue"])
    return "\n".join(kept) if was_typed or lines else ""


def _first_differing_line(label: str, expected: str, got: str) -> Comparison:
    expected_lines = expected.split("\n") if expected else []
    got_lines = got.split("\n") if got else []
    index = 0
    while index < min(len(expected_lines), len(got_lines)):
        if expected_lines[index] != got_lines[index]:
            break
        index += 1
    one, other = (
        shown(lines[index], _LONGEST_VALUE)
        if index < len(lines)
        else "nothing more"
        if index
        else "nothing"
        for lines in (expected_lines, got_lines)
    )
    if max(len(expected_lines), len(got_lines)) > 1:
        label = f"line {index + 1} of {label}"
    return Comparison(label, one, other)


def _result(step: dict[str, Any], effects: Collection[str]) -> str:
    if "raised" not in step:
        return _value(step["returned"]) if "returned" in step else "no error"
    error = Raised(*step["raised"])
    message = f"({error.message!r})" if "message" in effects else ""
    return f"raises {error.types[0]}{message}"


def _value(value: Any) -> str:
    """Show a value, in which each described object looks as Python would show it."""

    def as_object(found: re.Match[str]) -> str:
        return f"<{found[1]} object>" if found[2] == "None" else found[2][1:-1]

    return _DESCRIBED_OBJECT.sub(as_object, shown(value, _LONGEST_VALUE))
