"""Decode a source file as Python does."""

import codecs
import io
import tokenize

UTF16_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def decode_as_python(data: bytes) -> str:
    """The text, with plain newlines; ValueError where Python would refuse the bytes."""
    if data.startswith(UTF16_BOMS):
        raise ValueError("it is UTF-16, which Python cannot read: save it as UTF-8")
    if b"\0" in data:
        raise ValueError("it holds a null byte, so it is not Python source")
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # A bad byte in the first two lines is left for decode(), which can say where it is.
    head = data.decode("utf-8", "replace").encode()
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(head).readline)
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(
            f"byte 0x{error.object[error.start]:02x} on line {line} is not {error.encoding}: "
            "save the file as UTF-8"
        ) from error
    except (SyntaxError, LookupError) as error:
        raise ValueError(f"its coding line cannot be used ({error})") from error
