"""Any bytes are read as Python reads them, or Python too would have refused them."""

import re
import warnings
from importlib.util import decode_source

import pytest
from hypothesis import strategies as st

from stringlab.core.errors import InputError
from stringlab.source.reading import decode_as_python, decode_leniently
from tests.fuzz.strategies import BYTES, fuzz, quickly

pytestmark = pytest.mark.varies
CODECS = """utf-8 utf8 latin-1 ascii cp1252 utf-16 utf-32 utf-7 utf-8-sig shift_jis cp037 idna hex
    punycode rot13 zlib unicode_escape raw_unicode_escape undefined charmap mbcs nothing""".split()
ENCODED = st.builds(
    lambda start, codec, pieces: start + codec + b"".join(pieces),
    st.sampled_from([b"", b"", b"\xef\xbb\xbf", b"\n", b"#\xe9\n", b"\xff\xfe"]),
    st.sampled_from([b"", *(f"# coding: {codec}\n".encode() for codec in CODECS)]),
    st.lists(BYTES),
)


def as_python_reads(data):
    """Return the text that Python's own decoder gives, or None if that is not source code."""
    if b"\0" in data:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            text = decode_source(re.sub(b"\r\n?", b"\n", data))
            text.encode()
    except (SyntaxError, ValueError, LookupError, Warning):
        return None
    return None if "\0" in text else text


@fuzz(300, ENCODED)
def test_source_bytes_are_decoded_as_python_does_or_refused(data):
    expected = as_python_reads(data)
    try:
        with quickly():
            text, refusal = decode_leniently(data, "a.py")
    except InputError as error:
        assert expected is None
        assert (
            "is not a text file" if b"\0" in data else "has an unclear or mixed encoding"
        ) in str(error)
        return
    assert not {"\0", "\r"} & set(text.encode().decode())
    if not refusal:
        assert text == decode_as_python(data)
        # Python refuses a few bytes in a coding line that a file as a whole may hold.
        assert text == expected or (expected is None and not data.isascii())
        return
    assert expected is None
    with pytest.raises(InputError, match=re.escape(refusal)):
        decode_as_python(data)


@fuzz(100, st.text(st.characters(codec="utf-8", exclude_characters="\0\r")), st.data())
def test_a_file_is_read_back_however_it_was_saved(text, data):
    codec = data.draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
    newline = data.draw(st.sampled_from(["\n", "\r\n", "\r"]))
    text = "x\ny\n" + text
    assert decode_leniently(text.replace("\n", newline).encode(codec), "a.py")[0] == text
