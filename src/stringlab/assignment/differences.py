"""Compare two observations: of a call's effects, a script, a program or a test."""

from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

from .._support.subject import OBJECT, Observation, Raised
from .output import Output

PARTS = "parts of the output that count"
"""What differs, where only the matches of a pattern are compared."""
WHOLE = "output, which must contain what is expected"
"""What differs, where the expected text may be anywhere in the output."""
_ABSENT = object()


class Difference(NamedTuple):
    """One way in which a step of a case went wrong."""

    step: int
    what: str
    """'result', 'printed', 'arguments', 'output', 'exit status', 'test' or 'file NAME'.

    Where output is compared loosely, it may also be PARTS or WHOLE.
    """
    expected: Any
    got: Any
    """For 'result', each of these is a step's whole dict, as it may have returned or raised."""


class TextComparison(NamedTuple):
    """How a problem compares what is printed."""

    output: Output = Output()
    tolerance: float = 0
    compare: Callable[[str, str], bool] | None = None
    """The author's, which may accept more."""
    takes_any_order: bool = False

    def differences(self, what: str, expected: str, got: str) -> Iterator[tuple[str, str, str]]:
        """Yield `what` differs and both texts, unless the learner's will do."""
        output = self.output
        if output.pattern:
            what, expected, got = PARTS, output.parts_of(expected), output.parts_of(got)
        if got == expected or (self.compare and self.compare(got, expected)):
            return
        if self.takes_any_order and not output.accepts(got, expected, self.tolerance):
            expected = self._in_the_order_of(got, expected)
        if output.accepts(got, expected, self.tolerance):
            return
        if output.contains:
            yield WHOLE, expected, got
            return
        # A line that differs only in what does not count must not be shown as the fault.
        lines = expected.split("\n")
        for index, (line, own) in enumerate(zip(lines, got.split("\n"), strict=False)):
            lines[index] = own if output.accepts(own, line, self.tolerance) else line
        if (shown := "\n".join(lines)) != got:
            yield what, shown, got

    def _in_the_order_of(self, got: str, expected: str) -> str:
        """Move each expected line to where the learner has it. The others fill the gaps."""
        unused = sorted(expected.split("\n"))
        own_lines = got.split("\n")
        placed = {}
        for index in sorted(range(len(own_lines)), key=own_lines.__getitem__):
            fits = (n for n in unused if self.output.accepts(own_lines[index], n, self.tolerance))
            if (line := next(fits, None)) is not None:
                placed[index] = line
                unused.remove(line)
        gaps = [index for index in range(len(own_lines)) if index not in placed]
        placed |= dict(zip(gaps, unused, strict=False))
        return "\n".join([*(placed[index] for index in sorted(placed)), *unused[len(gaps) :]])


def differences(
    got: Observation,
    expected: Observation,
    is_right_value: Callable[[Any, Any], bool],
    effects: Collection[str],
    texts: TextComparison,
) -> list[Difference]:
    """List how the first step that goes wrong differs from the model's. It is empty if none."""
    for step, (seen, wanted) in enumerate(zip(got, expected, strict=True)):
        found = _step_differences(seen, wanted, is_right_value, effects, texts)
        if listed := [Difference(step, *each) for each in found]:
            return listed
    return []


def output_of(dialogue: list[tuple[str, str]], with_prompts: bool) -> str:
    """Return what a program wrote."""
    counted = ("printed", "prompt") if with_prompts else ("printed",)
    return "".join(text for who, text in dialogue if who in counted)


def tidied(text: str, effects: Collection[str]) -> str:
    """Drop the spaces at the ends of lines, and blank lines at the end, unless they count."""
    if "whitespace" in effects:
        return text
    return "\n".join(line.rstrip() for line in text.split("\n")).rstrip("\n")


def _step_differences(
    seen: dict[str, Any],
    wanted: dict[str, Any],
    is_right_value: Callable[[Any, Any], bool],
    effects: Collection[str],
    texts: TextComparison,
) -> Iterator[tuple[str, Any, Any]]:
    if "test" in seen:
        yield "test", None, seen["test"]
    if not _is_right_result(seen, wanted, is_right_value, effects):
        yield "result", wanted, seen
        if "raised" in seen:  # It was cut short, so the rest can only be wrong too.
            return
    printed = [tidied(each.get("printed", ""), effects) for each in (wanted, seen)]
    if any(printed):
        yield from texts.differences("printed", *printed)
    if seen.get("arguments") != wanted.get("arguments"):
        yield "arguments", wanted["arguments"], seen["arguments"]
    errors, wanted_errors = seen.get("standard error", ""), wanted.get("standard error")
    if wanted_errors and tidied(errors, effects) != tidied(wanted_errors, effects):
        yield "standard error", wanted_errors, errors
    if "exit status" in wanted and "dialogue" not in wanted:  # It is a command.
        if seen["exit status"] != wanted["exit status"]:
            yield "exit status", wanted["exit status"], seen["exit status"]
    elif "dialogue" in wanted:
        yield from _program_differences(seen, wanted, effects, texts)


def _is_right_result(
    seen: dict[str, Any],
    wanted: dict[str, Any],
    is_right_value: Callable[[Any, Any], bool],
    effects: Collection[str],
) -> bool:
    if "raised" in wanted and "raised" in seen:
        error, wanted_error = Raised(*seen["raised"]), Raised(*wanted["raised"])
        is_right_message = "message" not in effects or error.message == wanted_error.message
        return wanted_error.types[0] in error.types and is_right_message
    if "raised" in wanted or "raised" in seen:
        return False
    if "returned" not in wanted:
        return True
    value = _without_extra_reprs(seen["returned"], wanted["returned"])
    return is_right_value(value, wanted["returned"])


def _without_extra_reprs(got: Any, expected: Any) -> Any:
    """Forget an object's repr where the model's has none: a learner is free to add one."""
    if type(got) is not type(expected):
        return got
    if type(got) is tuple and got[:1] == expected[:1] == (OBJECT,):
        return (*got[:2], None) if expected[-1] is None else got
    if type(got) in (list, tuple) and len(got) == len(expected):
        return type(got)(map(_without_extra_reprs, got, expected))
    if type(got) is dict:
        return {key: _without_extra_reprs(got[key], expected.get(key, _ABSENT)) for key in got}
    return got


def _program_differences(
    seen: dict[str, Any], wanted: dict[str, Any], effects: Collection[str], texts: TextComparison
) -> Iterator[tuple[str, Any, Any]]:
    # Where prompts do not count, it is right too to print() the very text that the model prompts.
    ways = [True] if "prompts" in effects else [False, True]
    outputs = [
        [tidied(output_of(each["dialogue"], with_prompts), effects) for each in (wanted, seen)]
        for with_prompts in ways
    ]
    found = [list(texts.differences("output", *pair)) for pair in outputs]
    if all(found):
        yield from found[0]
    if seen["exit status"] != wanted["exit status"]:
        yield "exit status", wanted["exit status"], seen["exit status"]
    for name, text in wanted["files"].items():
        written = seen["files"].get(name)
        if written is None or tidied(written, effects) != tidied(text, effects):
            yield f"file {name}", text, written
