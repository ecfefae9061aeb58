"""Turn a source file's bytes into text and a syntax tree, whatever its encoding or its depth."""

import ast
import codecs
import io
import re
import sys
import tokenize
import warnings
from contextlib import suppress
from functools import lru_cache
from typing import Any

from ..core.errors import InputError
from ..core.text import DecodedText, decode_text

UTF16_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def decode_as_python(data: bytes) -> str:
    """Decode source code as Python does, and make every line end with a plain newline.

    Raises InputError where Python would refuse the bytes.
    """
    if data.startswith(UTF16_BOMS):
        raise InputError("it is UTF-16, which Python cannot read: save it as UTF-8")
    if b"\0" in data:
        raise InputError("it holds a null byte, so it is not Python source")
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # A bad byte in the first two lines is left for decode(), which can say where it is.
    without_bad_bytes = data.decode("utf-8", "replace").encode()
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(without_bad_bytes).readline)
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        bad_byte = error.object[error.start : error.start + 1]
        raise InputError(
            f"byte 0x{bad_byte.hex()} on line {line} is not {error.encoding}: "
            "save the file as UTF-8"
        ) from error
    except (SyntaxError, LookupError, ValueError, Warning) as error:
        raise InputError(f"its coding line cannot be used ({error!s:.80})") from error
    # A coding line may name a codec such as unicode_escape, which can make any character.
    if not encoding.startswith("utf-8") and re.search("[\0\r\ud800-\udfff]", text):
        raise InputError(f"its coding line cannot be used ({encoding} does not give plain text)")
    return text


def decode_leniently(data: bytes, name: str) -> tuple[str, str]:
    """Decode source code even where Python would refuse it.

    Returns the text, and Python's reason to refuse it or "". Raises InputError if it is not text.
    """
    try:
        return decode_as_python(data), ""
    except InputError as refusal:
        try:
            decoded = decode_text(data)
        except ImportError:  # The page has no charset-normalizer, and its editor gives UTF-8.
            decoded = None
            if b"\0" not in data:
                with suppress(UnicodeError):
                    decoded = DecodedText(data.decode("utf-8-sig"), "utf_8", b"")
        if decoded:
            return decoded.text.replace("\r\n", "\n").replace("\r", "\n"), str(refusal)
        if b"\0" in data:
            raise InputError(f"{name} is not a text file") from refusal
        raise InputError(f"{name} has an unclear or mixed encoding: {refusal}") from None


def syntax_tree(text: str) -> ast.Module:
    """Parse as ast.parse does, but with no warnings, and with no text able to crash Python."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if sys.version_info < (3, 11):
            import symtable

            # There ast.parse crashes on a very deep tree; this raises RecursionError first.
            symtable.symtable(text, "<source>", "exec")
        return ast.parse(text, "<source>")


def tree_if_python(code: str) -> ast.Module | None:
    """Parse some code, or return None if Python cannot."""
    try:
        return syntax_tree(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@lru_cache(maxsize=8)
def docstrings_in(text: str) -> dict[str, str]:
    """Return the docstrings that doctest would look at, by names such as `Stack.pop`."""
    found: dict[str, str] = {}
    owners: list[tuple[str, Any]] = [("", syntax_tree(text))]
    for name, owner in owners:  # The list grows as classes are opened.
        found[name] = ast.get_docstring(owner, clean=False) or found.get(name, "")
        for node in owner.body if isinstance(owner, ast.Module | ast.ClassDef) else ():
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                owners.append((f"{name}.{node.name}".lstrip("."), node))
    return found
