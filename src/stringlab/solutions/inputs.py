"""Turn what people type into the exact forms that the solutions expect, or say what is wrong."""

import re
import string
import sys

from ..core.errors import InputError

RANKS = "A23456789TJQK"
SUITS = "CDHS"
CARDS = tuple(rank + suit for rank in RANKS for suit in SUITS)
"""Every card, from lowest to highest."""
_CARD_SET = frozenset(CARDS)
BOM = "\ufeff"

# Unicode's dash punctuation, with the minus sign and the soft hyphen.
_DASHES = (
    "\\-\u00ad\u058a\u05be\u1400\u1806\u2010-\u2015\u2212\u2e17\u2e1a\u2e3a\u2e3b\u2e40\u2e5d"
    "\u301c\u3030\u30a0\ufe31\ufe32\ufe58\ufe63\uff0d\U00010d6e\U00010ead"
)
# Phones put a variation selector after a suit symbol.
_CARD_SPELLING = str.maketrans(
    string.ascii_lowercase + "♣♧♦♢♥♡♠♤", string.ascii_uppercase + "CCDDHHSS", "\ufe0e\ufe0f"
)
_NOT_IN_A_CODE = re.compile("[^A-Za-z0-9]")
_LONGEST_QUOTE = 30
# int() strips every kind of space but \x1c to \x1f, and refuses very many digits.
_CIPHER_3_NUMBER = r"[^\S\x1c-\x1f]*[-+]?[0-9]{1,100}[^\S\x1c-\x1f]*"
_PADDING = "0" * 90
"""A number that has too many digits, and yet stays within Unicode, starts with these."""


def quoted(value: object) -> str:
    """Return a value as an error message shows it: escaped, and short enough for one line."""
    if isinstance(value, str) and len(value) > _LONGEST_QUOTE:
        return repr(value[:_LONGEST_QUOTE]) + "..."
    # Python refuses to print the longest ints at all.
    if isinstance(value, int) and abs(value) >= 10**_LONGEST_QUOTE:
        kind = "negative number" if value < 0 else "number"
        return f"a {kind} of over {_LONGEST_QUOTE} digits"
    return repr(value)


def text(value: object, name: str) -> str:
    """Return the value if it is a str, or raise a TypeError that calls it `name`."""
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    return value


def whole_number(value: object, name: str, least: int) -> int:
    """Return the value as an int of at least `least`. NumPy's ints will do, and a bool will not."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an int, not {type(value).__name__}")
    number: int = value.__index__()
    if number < least:
        raise InputError(f"{name} must be at least {least}, not {quoted(number)}")
    return number


def code(value: object, name: str) -> str:
    """Return a Mastermind code in lowercase, after checking that it is letters and digits."""
    typed = text(value, name).strip()
    if culprit := _NOT_IN_A_CODE.search(typed):
        raise InputError(
            f"{name} has {culprit[0]!r} at position {culprit.end()}: "
            "a code holds only letters a-z and digits"
        )
    return typed.lower()


def code_pair(target: object, guess: object) -> tuple[str, str]:
    """Return a Mastermind target and guess, after checking that they are of one length."""
    target = code(target, "target")
    guess = code(guess, "guess")
    if len(target) != len(guess):
        raise InputError(
            f"the codes differ in length: target {quoted(target)} has length {len(target)} "
            f"and guess {quoted(guess)} has length {len(guess)}"
        )
    return target, guess


def cards(value: object, name: str, exactly: int | None = None) -> str:
    """Return typed cards in the handout's form, such as '2S-AD-TC'. No card may repeat."""
    typed = text(value, name)
    found = typed.split("-", len(CARDS))
    if len(_CARD_SET.intersection(found)) < len(found):  # It is not yet in the handout's form.
        found = _read_cards(typed)
    if exactly is not None and len(found) != exactly:
        wanted = "1 card" if exactly == 1 else f"{exactly} cards"
        raise InputError(f"{name} must be {wanted}, but {quoted(value)} has {len(found)}")
    return "-".join(found)


def _read_cards(typed: str) -> list[str]:
    """Return cards however they are spelt and separated, or name the first that is wrong."""
    positions: dict[str, int] = {}
    words = re.finditer(f"[^\\s,{BOM}{_DASHES}]+", typed)
    for position, word in enumerate(words, start=1):
        card = word[0].translate(_CARD_SPELLING).replace("10", "T")
        if card not in _CARD_SET:
            raise InputError(
                f"unknown card {quoted(word[0])} at position {position}: "
                f"a card is a rank ({RANKS}) and then a suit ({SUITS})"
            )
        if card in positions:
            raise InputError(
                f"repeated card {card} at position {position}: "
                f"it is also at position {positions[card]}"
            )
        positions[card] = position
    return list(positions)


def cipher3_text(value: object) -> str:
    """Return cipher 3 text that either is right, or makes `int` or `chr` fail as it is decoded."""
    typed = text(value, "msg").removeprefix(BOM).strip()
    # Only with one of these can int() accept a field that is no number by our rule.
    if not typed.isascii() or "_" in typed or _PADDING in typed:
        check_cipher3_fields(typed)
    return typed


def check_cipher3_fields(typed: str) -> None:
    """Raise an error that names the first field which is no number, or which leaves Unicode."""
    total = 0
    is_number = re.compile(_CIPHER_3_NUMBER).fullmatch
    # Unlike split(), this does not hold every field of a long text at once.
    for position, field in enumerate(re.finditer("([^,]*),", typed + ","), start=1):
        if not is_number(field[1]):
            raise InputError(
                f"{quoted(field[1].strip())} at position {position} is not a number: "
                "cipher 3 text is whole numbers with commas between them"
            ) from None
        total += int(field[1])
        if not 0 <= total <= sys.maxunicode:
            raise InputError(
                f"{quoted(field[1].strip())} at position {position} leaves Unicode: "
                f"the running total must stay between 0 and {sys.maxunicode}"
            ) from None
