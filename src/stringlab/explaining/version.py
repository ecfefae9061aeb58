"""A program that a search has reached: the learner's own, or that after a few edits."""

import math
from typing import NamedTuple

from ..grading.examiner import CaseResult
from .edits import Edit, edited
from .mutant_runner import Mutant

_COST_OF_A_FURTHER_EDIT = 0.5


class Version(NamedTuple):
    """A program's text, how it was made, and how it does on the search's sample."""

    text: str
    origins: list[int]
    """For each of its lines, the line of the learner's file that it came from."""
    edits: tuple[Edit, ...] = ()
    """Those that made it, in order. Their lines are those of the learner's file."""
    cost: float = 0
    """How unlikely they are to be needed, all told."""
    results: tuple[CaseResult, ...] = ()
    gain: float = 0
    """How much of the way it has come from the learner's program (0) to a right one (1)."""

    @classmethod
    def original(cls, text: str) -> "Version":
        """Return the learner's own program."""
        return cls(text, list(range(1, text.count("\n") + 2)))

    @property
    def lines(self) -> frozenset[int]:
        """The lines of the learner's file that its edits are on."""
        return frozenset(edit.line for edit in self.edits)

    @property
    def promise(self) -> float:
        """How likely it is, against other versions, that its edits are on faulty lines."""
        return math.exp(5 * self.gain - 0.7 * self.cost)

    def cost_with(self, mutant: Mutant) -> float:
        """Return the cost after some more edits."""
        return self.cost + cost_of(mutant) + _COST_OF_A_FURTHER_EDIT * bool(self.edits)

    def after(self, mutant: Mutant) -> "Version":
        """Return the version that some more edits make, with no results yet."""
        origins = self.origins
        for edit in sorted(mutant, reverse=True):
            origins = _origins_after(edit, self.text, origins, self.origins[edit.line - 1])
        made = tuple(edit._replace(line=self.origins[edit.line - 1]) for edit in mutant)
        return Version(
            edited(self.text, mutant), origins, self.edits + made, self.cost_with(mutant)
        )


def cost_of(mutant: Mutant) -> float:
    """Return how unlikely it is that all of these edits are needed."""
    return sum(edit.rarity for edit in mutant) + _COST_OF_A_FURTHER_EDIT * (len(mutant) - 1)


def _origins_after(edit: Edit, text: str, origins: list[int], own_origin: int) -> list[int]:
    """Follow each line through an edit. A line that it adds or changes comes from its own."""
    start = text.rfind("\n", 0, edit.start) + 1
    rest_of_line = text[edit.end :].partition("\n")[0]
    old_lines = (text[start : edit.end] + rest_of_line).split("\n")
    new_lines = (text[start : edit.start] + edit.text + rest_of_line).split("\n")
    first = text.count("\n", 0, start)
    end = first + len(old_lines)
    origin_of = dict(zip(map(str.strip, old_lines), origins[first:end], strict=True))
    new_origins = [origin_of.get(line.strip(), own_origin) for line in new_lines]
    return origins[:first] + new_origins + origins[end:]
