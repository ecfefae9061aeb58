"""Read text that an editor, a shell or a spreadsheet saved in an encoding of its own."""

import codecs
from contextlib import suppress
from typing import NamedTuple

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
