"""Choose which edits are worth trying together."""

from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import combinations

from .edits import Edit
from .edits.edit import COMMON
from .mutant_runner import Mutant

_MOST_ALIKE = 5
"""More edits than this that make one change are a habit of the program, and not one mistake."""


def compatible_pairs(pairs: Iterable[tuple[Edit, Edit]]) -> Iterator[Mutant]:
    """Keep the pairs whose edits do not touch the same text."""
    return ((first, second) for first, second in pairs if not first.overlaps(second))


def twin_edits(edits: list[Edit], text: str) -> Iterator[Mutant]:
    """Pair the edits that would mend one mistake made twice, or two things that are swapped."""
    by_change: dict[frozenset[object], list[Edit]] = {}
    for edit in edits:
        old = text[edit.start : edit.end]
        is_likely = edit.rarity == COMMON or edit.is_mutation or old in ("True", "False")
        if old and edit.text and is_likely:
            by_change.setdefault(_change_between(old, edit.text), []).append(edit)
    for alike in by_change.values():
        if len(alike) <= _MOST_ALIKE:
            yield from compatible_pairs(combinations(alike, 2))


def _change_between(old: str, new: str) -> frozenset[object]:
    """Return the pieces that differ. They have no direction, so a change equals its reverse."""
    pieces = set()
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            pieces.add(frozenset([old[old_start:old_end], new[new_start:new_end]]))
    return frozenset(pieces)


def at_most_two_a_line(edits: list[Edit]) -> list[Edit]:
    """Keep the first two edits of each line, so that one line does not crowd out the rest."""
    counts: Counter[int] = Counter()
    kept = []
    for edit in edits:
        counts[edit.line] += 1
        if counts[edit.line] <= 2:
            kept.append(edit)
    return kept
