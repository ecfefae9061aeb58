"""Compare people's names and ids, which different systems spell differently."""

import re
import unicodedata
from itertools import accumulate

from ..table import folded_text

_MOST_WORDS = 8
_NUMBER = re.compile(r"[0-9]+([.,]0+)?|[0-9]{1,3}([,. ][0-9]{3})+")
"""A whole number as a spreadsheet may write it: 1002, 1002.00 or 1,002."""


def name_words(name: str) -> tuple[str, ...]:
    """Return the words that 'Learner One', 'learner_one' and 'One, Learner' have in common."""
    family_name, _, given_name = name.partition(",")
    return tuple(_words_of(given_name) + _words_of(family_name))


def rotations(name: str) -> list[tuple[str, ...]]:
    """Return a name's words in each order that puts some of the last ones first."""
    words = name_words(name)
    return [words[start:] + words[:start] for start in range(min(len(words), _MOST_WORDS))]


def break_alike(words: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Tell whether two cuts of the same letters differ only in that one runs words together.

    'onelearner' may be 'One Learner', but 'Ab Cde' is never 'Abc De'.
    """
    breaks = set(accumulate(map(len, words)))
    other_breaks = set(accumulate(map(len, other)))
    return breaks <= other_breaks or other_breaks <= breaks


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


def mailbox(id_: str) -> str:
    """Return the part of an email before the @, which is often its owner's login, or else ""."""
    login, at_sign, _ = exact_id(id_).partition("@")
    return login if at_sign and not login.isdigit() else ""


def _words_of(name: str) -> list[str]:
    pieces = re.split(r"[\s,._-]+", unicodedata.normalize("NFC", name))
    words = [folded_text(piece) for piece in pieces]
    return [word for word in words if word]
