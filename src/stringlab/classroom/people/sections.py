"""Compare the names of sections, which a roster and the submissions' folders spell differently."""

import re
from collections.abc import Iterable

from ..table import folded_text

_LABELLED = re.compile(
    r"(?i)(?:^|[\W_])(?:section|sect|sec|recitation|rec|tutorial|period|lab|group)"
    r"[\W_]*([a-z]?[0-9]+[a-z]?|[a-z]{1,2})$"
)
_LAST_WORD = re.compile(r"[^\W_]*$")
_BETWEEN_SECTIONS = re.compile(r",? and |, ")
"""Canvas lists a learner's sections in one cell."""
_LONGEST = 200


class Sections:
    """The sections of a class: those that the roster lists, and those that folders name."""

    def __init__(self, on_roster: Iterable[str], of_folders: Iterable[str]) -> None:
        self._on_roster: set[str] = set()
        self._by_short_name: dict[str, set[str]] = {}
        for cell in set(on_roster):
            for section in _parts(cell):
                self._on_roster.add(folded_text(section))
                self._add(_short_name(section), section)
                self._add(_last_word(section), section)  # As in "CS 101-A".
        for section in set(of_folders):
            self._add(_short_name(section), section)

    def meant_by(self, text: str) -> set[str]:
        """Return the keys of the sections that a name may mean. None, if it is no known one."""
        if not folded_text(text):
            return set()
        return (keys_of(text) & self._on_roster) or self._by_short_name.get(
            _short_name(text), set()
        )

    def _add(self, short_name: str, section: str) -> None:
        self._by_short_name.setdefault(short_name, set()).add(folded_text(section))


def keys_of(*cells: str) -> set[str]:
    """Return a key for each section that these cells name."""
    return {folded_text(section) for cell in cells for section in _parts(cell)} - {""}


def _parts(cell: str) -> list[str]:
    return [cell, *_BETWEEN_SECTIONS.split(cell)]


def _short_name(section: str) -> str:
    """Return what 'A', 'secA' and '15-112 Section A' have in common."""
    labelled = _LABELLED.search(section[-_LONGEST:])
    return folded_text(labelled[1] if labelled else section).lstrip("0")


def _last_word(section: str) -> str:
    word = _LAST_WORD.search(section[-_LONGEST:])
    return folded_text(word[0] if word else "").lstrip("0")
