"""People's names and ids, as different systems spell them."""

import re
import unicodedata

from .table import folded_text

_MOST_WORDS = 8


def words_of(name: str) -> list[str]:
    words = re.split(r"[\s,._-]+", unicodedata.normalize("NFC", name))
    return list(filter(None, map(folded_text, words)))


def spellings(name: str) -> set[str]:
    """The same for 'Learner One', 'One, Learner' and 'onelearner'."""
    words = words_of(name)
    return {"".join(words[n:] + words[:n]) for n in range(min(len(words), _MOST_WORDS))}


def is_part_of(name: str, other: str) -> bool:
    """As a name is of the same with a middle name."""
    return all(word in folded_text(other) for word in words_of(name))


def exact_id(text: str) -> str:
    return text.lstrip("#'").strip().casefold()


def loose_id(text: str) -> str:
    """What is left of an id once a spreadsheet has taken it for a number."""
    text = exact_id(text)
    if re.fullmatch(r"[0-9]+([.,]0+)?|[0-9]{1,3}([,. ][0-9]{3})+", text):
        digits = re.sub(r"[,. ]", "", re.sub(r"[.,]0{1,2}$", "", text))
        return digits.lstrip("0") or "0"
    return text
