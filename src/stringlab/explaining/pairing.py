"""Choose the edits that are tried together, though neither may help by itself."""

from collections.abc import Iterator
from itertools import combinations, islice, product

from .edits import Edit
from .edits.edit import COMMON, EVIDENT, RARE, USUAL
from .mutant_runner import Mutant

_MOST_PAIRS = 600
_MOST_ALIKE = 4
"""More edits than this that make one change are a habit of the program, and not one mistake."""


def repeated_edits(edits: list[Edit], text: str) -> Iterator[Mutant]:
    """Yield each two, and all, of the edits that make the same change or its reverse."""
    by_change: dict[frozenset[str], list[Edit]] = {}
    for edit in edits:
        if edit.rarity <= RARE and not edit.manner:
            old = text[edit.start : edit.end]
            by_change.setdefault(_change_between(old, edit.text), []).append(edit)
    for alike in by_change.values():
        if len(alike) > _MOST_ALIKE:
            continue
        groups = [*combinations(alike, 2), *([tuple(alike)] if len(alike) > 2 else [])]
        for group in groups:
            if not any(one.overlaps(other) for one, other in combinations(group, 2)):
                # To need a change again is no less likely than to need it once.
                yield group[0], *(edit._replace(rarity=EVIDENT) for edit in group[1:])


def likely_pairs(edits: list[Edit]) -> list[Mutant]:
    """Pair the likeliest edits, for two mistakes of which each hides the mending of the other."""
    likely = [edit for edit in edits if edit.rarity <= COMMON]
    pairs: list[Mutant] = [*islice(combinations(likely, 2), _MOST_PAIRS)]
    usual = [edit for edit in edits if edit.rarity == USUAL]
    if len(pairs) + len(likely) * len(usual) <= _MOST_PAIRS:  # A short program can afford more.
        pairs += product(likely, usual)
    return [pair for pair in pairs if not pair[0].overlaps(pair[1])]


def _change_between(old: str, new: str) -> frozenset[str]:
    """Return the pieces that differ. They have no direction, so a change equals its reverse."""
    if old and old in new and not old.isdigit():  # It is put inside something.
        return frozenset([new.replace(old, "...", 1)])
    while old and old[:1] == new[:1]:
        old, new = old[1:], new[1:]
    while old and old[-1:] == new[-1:]:
        old, new = old[:-1], new[:-1]
    return frozenset([old, new])
