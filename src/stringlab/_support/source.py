"""Decode a source file: as Python does, or as its writer meant it."""

import codecs
import io
import re
import tokenize

from .errors import InputError

UTF16_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def decode_as_python(data: bytes) -> str:
    """The text, with plain newlines; InputError where Python would refuse the bytes."""
    if data.startswith(UTF16_BOMS):
        raise InputError("it is UTF-16, which Python cannot read: save it as UTF-8")
    if b"\0" in data:
        raise InputError("it holds a null byte, so it is not Python source")
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # A bad byte in the first two lines is left for decode(), which can say where it is.
    head = data.decode("utf-8", "replace").encode()
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(head).readline)
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"byte 0x{error.object[error.start : error.start + 1].hex()} on line {line} is not "
            f"{error.encoding}: save the file as UTF-8"
        ) from error
    except (SyntaxError, LookupError, ValueError, Warning) as error:
        raise InputError(f"its coding line cannot be used ({error!s:.80})") from error
    if not encoding.startswith("utf-8") and re.search("[\0\r\ud800-\udfff]", text):
        raise InputError(f"its coding line cannot be used ({encoding} does not give plain text)")
    return text


def decode_leniently(data: bytes, name: str) -> tuple[str, str]:
    """The text, and why Python itself would have refused the bytes, if it would."""
    try:
        return decode_as_python(data), ""
    except InputError as refusal:
        text = _guess_text(data).replace("\r\n", "\n").replace("\r", "\n")
        if "\0" in text:
            raise InputError(f"{name} is not a text file") from refusal
        return text, str(refusal)


def _guess_text(data: bytes) -> str:
    if data.startswith(UTF16_BOMS):
        return data.decode("utf-16", "replace")
    if b"\0" in data[:2] and b"\0\0" not in data[:8]:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", "replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    return "".join(map(_decode_line, data.splitlines(keepends=True)))


def _decode_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")
