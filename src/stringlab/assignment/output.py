"""How an author loosens the comparison of what is printed."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from .validation import AssignmentError, require, require_types

_NUMBER = re.compile(r"(-?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?)")


@dataclass(frozen=True, kw_only=True)
class Output:
    """What may differ in printed text, as in `Problem(..., output=Output(ignore_case=True))`."""

    ignore_case: bool = False
    ignore_spacing: bool = False
    """Any run of spaces and line breaks will do for any other."""
    numbers: bool = False
    """A number may have more or fewer decimals, and be off by the problem's `tolerance`."""
    contains: bool = False
    """It is enough that the model's text is somewhere in the learner's."""
    pattern: str = ""
    """Only what this regular expression finds is compared: its groups, if it has any."""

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
