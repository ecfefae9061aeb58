"""Find the step that prints the first wrong line of the output."""

import re

from .._support.plain import shown
from .._support.text import join_words, shared_start
from .moments import Moment, literal, values_read
from .step import Step


def wrong_output(moments: list[Moment], number: int, got: str) -> str:
    """Name what prints this line of the output, which is shown as `got`, or say that none does."""
    if any(moment.step.kind == "fold" for moment in moments):  # Some of the run is missing.
        return ""
    if got.startswith("nothing"):
        return _missing_output([moment.step for moment in moments])
    for with_prompts in False, True:
        lines = _printed_lines(moments, with_prompts)
        text, printers = lines[number - 1] if number <= len(lines) else ("", [])
        numbers = list(dict.fromkeys(each.step.place for each in printers))
        if numbers and "0" not in numbers and got in (shown(text), shown(text.rstrip())):
            first = "The first wrong line of the output is printed by"
            if len(numbers) > 1:
                return f"{first} lines {join_words(numbers)}."
            where = values_read(printers[0], with_origins=True) if len(printers) == 1 else ""
            return f"{first} line {numbers[0]}{where}."
    return ""


def output_in_test(moments: list[Moment], expected: str, got: str) -> str:
    """Name the line that prints the first wrong line, if what a test compares is the output."""
    printed = "".join(moment.step.printed for moment in moments).rstrip()
    # A doctest gives the two texts as they are, and a test as Python would write them.
    for right, wrong in (expected, got), (literal(expected), literal(got)):
        if printed and type(right) is str and type(wrong) is str and wrong.rstrip() == printed:
            index = wrong.count("\n", 0, shared_start(right, wrong))
            line = wrong.split("\n")[index]
            if line and line != right.split("\n")[index]:
                return wrong_output(moments, index + 1, shown(line))
    return ""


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


def _missing_output(steps: list[Step]) -> str:
    printers = [step for step in steps if step.output]
    if not printers:
        return "No line that runs prints anything."
    if printers[-1].kind != "line":
        return ""
    return f"The last line to print is line {printers[-1].place}, and more should follow."
