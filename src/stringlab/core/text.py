"""Small helpers for text that people read."""

import codecs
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

# UTF-32's mark starts with UTF-16's, so it is tried first.
_ENCODING_OF_BOM = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class GuessedText(NamedTuple):
    """A file's text, and how it was encoded."""

    text: str
    encoding: str
    bom: bytes
    """The byte order mark that the file starts with, or b"". It is not part of `text`."""
    is_exact: bool
    """Whether `bom + text.encode(encoding)` is sure to give the same bytes back."""


def guess_text(data: bytes, *, mixed_lines: bool = False) -> GuessedText:
    """Decode a file by its byte order mark or, without one, by the first encoding that fits.

    It never raises: bytes that fit no encoding become U+FFFD, and the result is not exact.
    With `mixed_lines`, each line may be UTF-8 or Windows' cp1252, as after pasting between files.
    """
    bom = next((bom for bom in _ENCODING_OF_BOM if data.startswith(bom)), b"")
    body = data.removeprefix(bom)
    if bom:
        encodings = [_ENCODING_OF_BOM[bom]]
    elif b"\0" in data[:2]:  # In UTF-16, one byte of every ASCII character is null.
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    else:
        encodings = ["utf-8", "cp1252", "latin-1"]

    if mixed_lines and not encodings[0].startswith("utf-16"):
        text = "".join(_decode_line(line) for line in body.splitlines(keepends=True))
        return GuessedText(text, "utf-8", bom, is_exact=False)
    for encoding in encodings:
        with suppress(UnicodeError):
            return GuessedText(body.decode(encoding), encoding, bom, is_exact=True)
    return GuessedText(body.decode(encodings[0], "replace"), encodings[0], bom, is_exact=False)


def _decode_line(line: bytes) -> str:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")
