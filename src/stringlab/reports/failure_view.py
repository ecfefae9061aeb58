"""Lay a failure out as rows. The terminal, the class's pages and the browser loop over these."""

import sys
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Literal, NamedTuple

from ..core.cases import KINDS, TESTS, Script, Way
from ..core.showing import shown, shown_call
from ..core.text import first_difference, printable, shortened
from ..grading import Failure, ProblemResult
from ..grading.report import NO_ERROR
from ..source.listing import place

_MOST_PRINTED_LINES = 6
_MOST_REPEATS_SPELT_OUT = 5
_LONGEST_LINE = 200
_SHORTEST_MARKED_ANSWER = 12
_LONGEST_WHOLE = 2000
"""A call or a value that is longer than this is shortened."""
_EXCERPT = 200
_BEFORE_DIFFERENCE = 40
"""How many right characters an excerpt shows before the first wrong one."""


class FailureRow(NamedTuple):
    """One labelled fact about a failure. Its text is safe to print."""

    kind: Literal[
        "dialogue", "what", "expected", "got", "error", "code", "printed", "hint", "groups"
    ]
    """A renderer styles a row by this, and needs to know nothing else about cases."""
    label: str
    text: str
    differs_at: int | None = None
    """For what was got, the first character that is not as expected, if that is hard to see."""
    line: int | None = None
    """For code, its line in the learner's file."""
    file: str = ""
    """That file's name, if the learner has several."""


class FailureView(NamedTuple):
    """A failure as people see it."""

    title: str
    label: str
    """The word that a page shows beside the failing case: "call" for a call, else "case"."""
    call: str
    """The failing case, ready to paste unless it says that it is shortened. It may have lines."""
    rows: list[FailureRow]


def view_of_result(result: ProblemResult) -> FailureView | None:
    """Lay out a problem's failure, if it has one, with how its groups of cases went."""
    if not result.failure:
        return None
    groups = result.groups if result.cases else {}  # After a syntax error, none was tried.
    return view_of_failure(result.function, result.failure, groups)


def view_of_failure(
    function: str, failure: Failure, groups: Mapping[str, bool] | None = None
) -> FailureView:
    """Lay out a failure: what was expected and got, then where, what it printed, and the hint."""
    rows = []
    if failure.dialogue:
        rows.append(FailureRow("dialogue", "run", printable(failure.dialogue, keep="\n")))
    rows += _compared_rows(failure)
    if failure.line and failure.code:
        label = printable(f"line {place(failure.file, failure.line)}")
        code = printable(failure.code)
        rows.append(FailureRow("code", label, code, line=failure.line, file=failure.file))
    if failure.printed:
        rows.append(FailureRow("printed", "printed", "\n".join(printed_lines(failure.printed))))
    if failure.hint:
        rows.append(FailureRow("hint", "hint", printable(failure.hint)))
    if groups:
        outcomes = [f"{name} {'passed' if ok else 'failed'}" for name, ok in groups.items()]
        rows.append(FailureRow("groups", "groups", printable("; ".join(outcomes))))
    return FailureView(
        title=_title(function, failure),
        label="call" if failure.kind == "call" else "case",
        call=_calls_to_paste(function, failure),
        rows=rows,
    )


def printed_lines(printed: str) -> list[str]:
    """Return the first few lines that a call printed, each cut short and safe to print."""
    lines = printed.splitlines()
    kept = [
        shortened(printable(line.expandtabs()), _LONGEST_LINE)
        for line in lines[:_MOST_PRINTED_LINES]
    ]
    if len(lines) > _MOST_PRINTED_LINES:
        kept.append("...")
    return kept


def _calls_to_paste(function: str, failure: Failure) -> str:
    """Write the calls that it takes to fail, one a line, with a loop for a call made many times."""
    lines = []
    for call, repeats in groupby(shortened(case, _LONGEST_WHOLE) for case in failure.earlier_calls):
        count = len(list(repeats))
        if count > _MOST_REPEATS_SPELT_OUT and failure.kind == "call":
            lines.append(f"_ = [{call} for _ in range({count})]")
        else:
            lines += [call] * count
    lines.append(shortened(failure.case, 5 * _LONGEST_WHOLE) or _brief_call(function, failure.args))
    return printable("\n".join(lines), keep="\n")


def _brief_call(function: str, args: tuple[object, ...]) -> str:
    """Show a call. If it is very long, show the start of each argument, and say so."""
    call = shown_call(function, args)
    if len(call) <= _LONGEST_WHOLE:
        return call
    starts = shortened(", ".join(shown(arg, _EXCERPT) for arg in args), _LONGEST_WHOLE)
    return f"{function}({starts})  # shortened"


def _title(function: str, failure: Failure) -> str:
    if failure.kind not in KINDS:
        return f"A hidden case breaks {function}"
    if failure.earlier_calls and failure.way is Way.SUITE:
        return f"{function} fails the last of these tests, when they run in this order"
    is_like_a_script = failure.earlier_calls and failure.way not in TESTS
    return (Script if is_like_a_script else KINDS[failure.kind]).heading.format(function)


def _compared_rows(failure: Failure) -> Iterator[FailureRow]:
    """Yield the rows for each thing that was compared: what it is, expected, and got."""
    if not failure.comparisons and failure.kind == "call":
        yield from _answer_rows(failure)
        return
    for what, expected, got in failure.comparisons:
        what, expected, got = (printable(text, keep="\n") for text in (what, expected, got))
        if what:
            yield FailureRow("what", "test" if failure.way is Way.SUITE else "in", what)
        if expected and not (failure.error and expected == NO_ERROR):
            yield FailureRow("expected", "expected", expected)
        if got and not failure.error:
            is_one_line = "\n" not in got + expected
            yield FailureRow(
                "got", "got", got, _place_to_mark(got, expected) if is_one_line else None
            )
    if failure.error:
        yield FailureRow("error", "error", printable(failure.error))


def _answer_rows(failure: Failure) -> Iterator[FailureRow]:
    """Set a call's value against the one that was expected."""
    expected = shown(failure.expected, sys.maxsize)
    if failure.error is not None:
        yield FailureRow("expected", "expected", _excerpt(expected, 0))
        yield FailureRow("error", "error", printable(failure.error))
        return
    got = failure.got or ""
    spell = repr if failure.got_type == "str" else printable
    if len(expected) > _LONGEST_WHOLE:
        yield from _long_answer_rows(spell(got), expected)
        return
    kept = shortened(got, max(_LONGEST_LINE, len(expected) + 20))
    text = spell(kept) if kept == got else f"{spell(kept)}  (shortened)"
    yield FailureRow("expected", "expected", expected)
    yield FailureRow("got", "got", text, _place_to_mark(text, expected))


def _long_answer_rows(got: str, expected: str) -> Iterator[FailureRow]:
    """Show the stretch of a very long answer where it first goes wrong."""
    alike = first_difference(got, expected)
    # A Failure holds only the start of a long answer, and the difference may lie beyond that.
    if got.endswith("...") and alike >= len(got) - len("..."):
        note = f"shortened; the first {alike:,} characters are right"
        yield FailureRow("expected", "expected", _excerpt(expected, 0))
        yield FailureRow("got", "got", f"{shortened(got, _EXCERPT)}  ({note})")
        return
    start = alike - _BEFORE_DIFFERENCE if alike > _EXCERPT - _BEFORE_DIFFERENCE else 0
    yield FailureRow("expected", "expected", _excerpt(expected, start))
    yield FailureRow("got", "got", _excerpt(got, start, longest_whole=_EXCERPT))


def _excerpt(text: str, start: int, longest_whole: int = _LONGEST_WHOLE) -> str:
    """Return a short text whole. Of a long one, return a stretch, and say that it is shortened."""
    if not start and len(text) <= longest_whole:
        return text
    stretch = shortened(text[start:], _EXCERPT)
    if start:
        return f"...{stretch}  (shortened; from character {start + 1:,})"
    return f"{stretch}  (shortened)"


def _place_to_mark(got: str, expected: str) -> int | None:
    """Find where two texts part, if they are long and look alike."""
    if got == expected or len(expected) < _SHORTEST_MARKED_ANSWER:
        return None
    same_at_start = first_difference(got, expected)
    same_at_end = first_difference(got[same_at_start:][::-1], expected[same_at_start:][::-1])
    differing = max(len(got), len(expected)) - same_at_start - same_at_end
    return same_at_start if differing <= len(expected) // 4 else None
