"""How what a learner's code did may differ from what the model did."""

import math
import operator
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from .observing import Raised
from .showing import OBJECT
from .validation import AssignmentError, require, require_types

# How an author loosens the comparison of what is printed.

_NUMBER = re.compile(r"(-?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?)")


@dataclass(frozen=True, kw_only=True)
class Output:
    """What may differ in printed text, as in `Problem(..., output=Output(ignore_case=True))`.

    Args:
        ignore_case: Either case will do.
        ignore_spacing: Any run of spaces and line breaks will do for any other.
        numbers: A number may have more or fewer decimals, and be off by the problem's `tolerance`.
        contains: It is enough that the model's text is somewhere in the learner's.
        pattern: Only what this regular expression finds is compared: its groups, if it has any.

    >>> Output(ignore_case=True, numbers=True).accepts("TOTAL: 2.50", "Total: 2.5", tolerance=0)
    True
    """

    ignore_case: bool = False
    ignore_spacing: bool = False
    numbers: bool = False
    contains: bool = False
    pattern: str = ""

    def __post_init__(self) -> None:
        require_types(self, bool, "ignore_case", "ignore_spacing", "numbers", "contains")
        require_types(self, str, "pattern")
        try:
            re.compile(self.pattern)
        except re.error as error:
            raise AssignmentError(f"pattern is not a regular expression: {error}") from None
        require(not (self.contains and self.pattern), "give contains or pattern, not both")

    def parts_of(self, text: str) -> str:
        """Return what counts of a text: all of it, or each match of the pattern on its own line."""
        if not self.pattern:
            return text
        found = re.finditer(self.pattern, text, re.MULTILINE | re.IGNORECASE * self.ignore_case)
        return "\n".join(" ".join(each.groups("")) or each[0] for each in found)

    def accepts(self, got: str, expected: str, tolerance: float) -> bool:
        """Tell whether the parts of a learner's text will do for those of the model's."""
        if self.ignore_case:
            got, expected = got.casefold(), expected.casefold()
        if self.ignore_spacing:
            got, expected = " ".join(got.split()), " ".join(expected.split())
        if not (self.numbers or self.contains):
            return got == expected
        # Words and numbers take turns in these. A number is taken whole, so 120 holds no 12.
        pieces, wanted = _NUMBER.split(got), _NUMBER.split(expected)
        if not self.contains:
            return self._match(pieces, wanted, tolerance)
        if len(wanted) == 1:
            return bool(re.search(_whole_words(expected), got))
        for start in range(0, len(pieces) - len(wanted) + 1, 2):
            first, *middle, last = pieces[start : start + len(wanted)]
            has_start = re.search(rf"{_whole_words(wanted[0])}\Z", first)
            has_ends = has_start and re.match(_whole_words(wanted[-1]), last)
            if has_ends and self._match([wanted[0], *middle, wanted[-1]], wanted, tolerance):
                return True
        return False

    def sentences(self, tolerance: float) -> Iterator[str]:
        """Tell learners what may differ."""
        if self.ignore_case:
            yield "Upper and lower case in what it prints do not count."
        if self.ignore_spacing:
            yield "Any run of spaces and line breaks will do for any other."
        if self.numbers:
            yield f"A printed number may have more or fewer decimals, and be off by {tolerance:g}."
        if self.contains:
            yield "It may print more before and after what is shown."
        if self.pattern:
            yield f"Of what it prints, only what the pattern `{self.pattern}` finds counts."

    def _match(self, pieces: list[str], wanted: list[str], tolerance: float) -> bool:
        if not self.numbers or pieces[::2] != wanted[::2]:
            return pieces == wanted
        pairs = zip(pieces[1::2], wanted[1::2], strict=True)
        return all(_is_near(got, expected, tolerance) for got, expected in pairs)


def _whole_words(text: str) -> str:
    """Return a pattern for a text that is not part of a longer word, as 'valid' is of 'invalid'."""
    before = r"(?<![^\W\d])" if text[:1].isalpha() else ""
    after = r"(?![^\W\d])" if text[-1:].isalpha() else ""
    return before + re.escape(text) + after


def _is_near(got: str, expected: str, tolerance: float) -> bool:
    from decimal import Decimal  # It is slow to load. A float would blur long whole numbers.

    if not (math.isfinite(float(got)) and math.isfinite(float(expected))):
        return got == expected
    return abs(Decimal(got) - Decimal(expected)) <= Decimal(str(tolerance))


_ABSENT = object()


class Aspect(Enum):
    """What a Difference is about. It decides how the two sides are shown."""

    RESULT = auto()
    """What a statement returned or raised. Each side is its whole dict of an observation."""
    TEST = auto()
    """What was got is a TestFailure."""
    ARGUMENTS = auto()
    EXIT_STATUS = auto()
    OUTPUT = auto()
    """What was printed. The first line that differs is shown."""
    TEXT = auto()
    """Any other text that is shown so, such as a file's."""
    VALUE = auto()
    """Anything else. Both sides are shown whole."""


class Difference(NamedTuple):
    """One way in which a case went wrong."""

    aspect: Aspect
    label: str
    """What a learner is told was looked at, such as 'the exit status'."""
    expected: Any
    got: Any
    statement: int = 0
    """The index in the observation, which is more than 0 only for a script."""


class TextComparison(NamedTuple):
    """How a problem compares what is printed."""

    output: Output = Output()
    tolerance: float = 0
    compare: Callable[[str, str], bool] | None = None
    """The author's, which may accept more."""
    takes_any_order: bool = False

    def differences(self, label: str, expected: str, got: str) -> Iterator[Difference]:
        """Yield the difference between two outputs, unless the learner's will do."""
        output, aspect = self.output, Aspect.OUTPUT
        if output.pattern:
            aspect, label = Aspect.TEXT, "the parts of the output that count"
            expected, got = output.parts_of(expected), output.parts_of(got)
        if got == expected or (self.compare and self.compare(got, expected)):
            return
        if self.takes_any_order and not output.accepts(got, expected, self.tolerance):
            expected = self._in_the_order_of(got, expected)
        if output.accepts(got, expected, self.tolerance):
            return
        if output.contains:
            label = "the output, which must contain what is expected"
            yield Difference(Aspect.VALUE, label, expected, got)
            return
        # A line that differs only in what does not count must not be shown as the fault.
        lines = expected.split("\n")
        for index, (line, own) in enumerate(zip(lines, got.split("\n"), strict=False)):
            lines[index] = own if output.accepts(own, line, self.tolerance) else line
        if (shown := "\n".join(lines)) != got:
            yield Difference(aspect, label, shown, got)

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


def output_of(dialogue: list[tuple[str, str]], with_prompts: bool) -> str:
    """Return what a program wrote."""
    counted = ("printed", "prompt") if with_prompts else ("printed",)
    return "".join(text for who, text in dialogue if who in counted)


def tidied(text: str, effects: Collection[str]) -> str:
    """Drop the spaces at the ends of lines, and blank lines at the end, unless they count."""
    if "whitespace" in effects:
        return text
    return "\n".join(line.rstrip() for line in text.split("\n")).rstrip("\n")


class Standard(NamedTuple):
    """What a problem counts as the same as the model's."""

    effects: Collection[str] = ()
    is_right_value: Callable[[Any, Any], bool] = operator.eq
    """Takes the learner's value, and the model's."""
    texts: TextComparison = TextComparison()

    def tidied(self, text: str) -> str:
        """Return what counts of a text's spaces."""
        return tidied(text, self.effects)

    def is_right_result(self, seen: dict[str, Any], wanted: dict[str, Any]) -> bool:
        """Tell whether a statement has returned, or raised, what it should."""
        if "raised" in wanted and "raised" in seen:
            error, wanted_error = Raised(*seen["raised"]), Raised(*wanted["raised"])
            is_right_message = (
                "message" not in self.effects or error.message == wanted_error.message
            )
            return wanted_error.types[0] in error.types and is_right_message
        if "raised" in wanted or "raised" in seen:
            return False
        if "returned" not in wanted:
            return True
        value = _without_extra_reprs(seen["returned"], wanted["returned"])
        return self.is_right_value(value, wanted["returned"])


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
