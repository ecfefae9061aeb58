"""Say where a run is first seen to go wrong, by its steps alone. Nothing here is a guess."""

import re
from collections.abc import Sequence

from .._support.text import shortened
from ..grading import Failure
from .moments import LONGEST_VALUE, Moment, moments_of, values_read
from .step import Step
from .wrong_answer import last_call_of_test, wrong_answer, wrong_arguments, wrong_yield
from .wrong_output import output_in_test, wrong_output

_OUTPUT = re.compile(r"(?:line (\d+) of )?(?:the output|what it prints)")
_CALLS_SHOWN = 4


def first_wrong_step(steps: Sequence[Step], failure: Failure) -> str:
    """Say which step raises the error, prints the wrong line or makes the wrong answer.

    Returns '' if the steps do not show that.
    """
    moments = _of_failing_case(moments_of(steps))
    if not moments:
        return ""
    if failure.error:
        return _error(moments, failure)
    what, expected, got = failure.comparisons[0] if failure.comparisons else ("", "", "")
    if failure.kind != "program" and (yielded := wrong_yield(moments, got)):
        return yielded
    if failure.kind in ("test", "doctest"):
        return last_call_of_test(moments, got) or output_in_test(moments, expected, got)
    if output := _OUTPUT.fullmatch(what):
        return wrong_output(moments, int(output[1] or 1), got)
    if what == "the arguments afterwards":
        return wrong_arguments(moments)
    if what == "the exit status" or failure.kind == "program":
        return _end_of_program(moments) if what == "the exit status" else ""
    return "" if what else wrong_answer(moments, failure)


def _of_failing_case(moments: list[Moment]) -> list[Moment]:
    """Leave out the earlier cases, and a script's earlier statements. Each ends with its `case`."""
    ends = [index for index, moment in enumerate(moments[:-1]) if moment.step.kind == "case"]
    return moments[ends[-1] + 1 :] if ends else moments


def _error(moments: list[Moment], failure: Failure) -> str:
    name = (failure.error or "").partition(":")[0]
    is_ours = name.startswith("it called")  # As for exit() and input().
    origin = _origin_of_error(moments)
    if origin and (is_ours or str(origin.step.raised).partition(":")[0] == name):
        verb = "ends the run" if is_ours else "raises the error"
        return f"Line {origin.step.place} {verb}{values_read(origin, with_origins=True)}."
    calls = [moment.step for moment in moments if moment.step.kind == "call"]
    if name == "RecursionError" and len(calls) >= _CALLS_SHOWN:
        deepest = max(calls, key=lambda call: call.depth)
        latest = {call.depth: call for call in calls[: calls.index(deepest) + 1]}
        chain = [shortened(call.words, LONGEST_VALUE) for call in latest.values()]
        return f"The calls go ever deeper: {', '.join(chain[:_CALLS_SHOWN])}, and so on."
    return ""


def _origin_of_error(moments: list[Moment]) -> Moment | None:
    """Follow the error that ends a run back through the calls, to the line that raised it."""
    moments = [moment for moment in moments if moment.step.kind != "case"]
    if not moments or moments[-1].step.kind != "raise":
        return None
    error, depth = moments[-1].step.raised, moments[-1].step.depth
    for index in reversed(range(1, len(moments))):
        step, before = moments[index].step, moments[index - 1].step
        if step.depth == depth and step.kind in ("call", "resume", "fold"):
            return None  # The line was not recorded.
        if step.depth == depth and step.kind == "line" and step.raised == error:
            if (before.kind, before.depth, before.raised) != ("raise", depth + 1, error):
                return moments[index] if before.depth <= depth or before.kind != "fold" else None
            depth += 1
    return None


def _end_of_program(moments: list[Moment]) -> str:
    exits = [each.step for each in moments if str(each.step.raised).startswith("SystemExit")]
    if moments[-1].step.kind == "end":
        return "The program gets to the end of its file, and so its exit status is 0."
    return f"The program exits on line {exits[0].place}." if exits else ""
