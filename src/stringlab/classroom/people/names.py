"""Compare people's names and ids, which different systems spell differently."""

import re
import unicodedata

from ..table import folded_text

_MOST_WORDS = 8
_NUMBER = re.compile(r"[0-9]+([.,]0+)?|[0-9]{1,3}([,. ][0-9]{3})+")
"""A whole number as a spreadsheet may write it: 1002, 1002.00 or 1,002."""


def spellings(name: str) -> set[str]:
    """Return keys that 'Learner One', 'One, Learner' and 'onelearner' have in common."""
    words = _words_of(name)
    starts = range(min(len(words), _MOST_WORDS))
    return {"".join(words[start:] + words[:start]) for start in starts}


def is_part_of(name: str, other: str) -> bool:
    """Tell whether each word of a name is in the other, which may add a middle name."""
    return all(word in folded_text(other) for word in _words_of(name))


def exact_id(text: str) -> str:
    """Return an id without its case, or the sign that keeps it text in a spreadsheet."""
    return text.lstrip("#'").strip().casefold()


def loose_id(text: str) -> str:
    """Return what is left of an id once a spreadsheet has taken it for a number: 7 for 007."""
    text = exact_id(text)
    if not _NUMBER.fullmatch(text):
        return text
    whole_part = re.sub(r"[.,]0{1,2}$", "", text)
    digits = re.sub(r"[,. ]", "", whole_part)
    return digits.lstrip("0") or "0"


def _words_of(name: str) -> list[str]:
    pieces = re.split(r"[\s,._-]+", unicodedata.normalize("NFC", name))
    words = [folded_text(piece) for piece in pieces]
    return [word for word in words if word]
