"""Small helpers for text that people read."""

import codecs
import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

# Spaces and joiners that real names hold, though Python does not count them as printable.
_HARMLESS = "\u00a0\u202f\u3000\u200c\u200d"


def printable(text: str, keep: str = "") -> str:
    """Spell out control characters, so that users' text cannot steer a terminal."""
    if text.isprintable():
        return text
    keep += _HARMLESS
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)


def counted(count: int, noun: str, plural: str = "") -> str:
    """Return a count with its noun, as in '1 case' or '2,000 cases'."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {plural or noun + 's'}"


def join_words(words: list[str], last: str = "and") -> str:
    """Join words as a sentence does: 'a', 'a and b' or 'a, b and c'."""
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def shortened(text: str, limit: int) -> str:
    """Return the text, cut to `limit` characters that end with '...' if it is longer."""
    return text if len(text) <= limit else text[: limit - 3] + "..."


def first_difference(one: Sequence[object], other: Sequence[object]) -> int:
    """Return the first index at which two texts or lists differ, or else the shorter's length."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))


def on_one_line(text: str, limit: int) -> str:
    """Join some lines of code with semicolons, and cut the result to `limit` characters."""
    return shortened(text.replace("\n", "; "), limit)


def without_addresses(text: str) -> str:
    """Drop the addresses of objects, which differ from run to run, as a report must not."""
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text)


def fenced(lines: Iterable[str], language: str = "text") -> str:
    """Return a block of code in Markdown, in a fence that none of its own lines can close."""
    text = "\n".join(lines)
    fence = max(["``", *re.findall(r"^ *(`{3,})", text, re.MULTILINE)], key=len) + "`"
    return f"{fence}{language}\n{text}\n{fence}"


def reason(error: BaseException) -> str:
    """Return an error's message as a phrase, without Python's '[Errno 2]'."""
    if isinstance(error, OSError) and error.strerror:
        path = error.filename2 or error.filename
        return f"{path}: {error.strerror}" if path else error.strerror
    return str(error)


# Read text that an editor, a shell or a spreadsheet saved in an encoding of its own.

_WITHOUT_BOM = "utf_16_le", "utf_16_be"
_ONE_BYTE = "cp1252", "latin_1"
_ENCODINGS = ["utf_8", "utf_16", "utf_32", *_WITHOUT_BOM, *_ONE_BYTE]


class DecodedText(NamedTuple):
    """A file's text, and how it was encoded: the file is `bom + text.encode(encoding)`."""

    text: str
    encoding: str
    bom: bytes
    """The byte order mark that the file starts with, or b"". It is not part of `text`."""


def decode_text(data: bytes) -> DecodedText | None:
    """Return charset-normalizer's best reading of a file that is not plainly wrong, if any."""
    # Not at the top: it is slow to load, and the page and the learner's process are without it.
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import identify_sig_or_bom

    # With a threshold, it would refuse a short table for being mostly commas and quotes.
    for match in from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    ):
        bom = identify_sig_or_bom(data)[1] if match.bom else b""
        encoding = match.encoding
        if encoding in ("utf_16", "utf_32"):  # Encoding with these would choose a byte order anew.
            encoding += "_le" if bom.startswith(codecs.BOM_LE) else "_be"
        decoded = DecodedText(str(match), encoding, bom)
        if not _is_garbled(decoded, data):
            return decoded
    return None


def _is_garbled(decoded: DecodedText, data: bytes) -> bool:
    """Tell whether a reading would alter a name or a string, as the library's can."""
    if "\0" in decoded.text:
        return True
    if decoded.encoding in _WITHOUT_BOM and not decoded.bom:  # 'Zoë Müller' as five ideographs.
        return not any(map(str.isascii, decoded.text))
    if decoded.encoding in _ONE_BYTE:  # 'Zoë' as 'ZoÃ«'.
        return data.startswith(codecs.BOM_UTF8) or any(map(_has_utf8, data.splitlines()))
    return False


def _has_utf8(line: bytes) -> bool:
    with suppress(UnicodeError):
        return not line.decode().isascii()
    return False
