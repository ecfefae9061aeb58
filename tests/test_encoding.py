"""Guessing how a file was encoded."""

import codecs
import random

import pytest

from stringlab.core.text import guess_text

TEXT = "name,note\r\nLearner One,café €5\r\n"


@pytest.mark.parametrize(
    ("bom", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "cp1252"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
    ],
)
def test_each_encoding_is_recognised(bom, encoding):
    assert guess_text(bom + TEXT.encode(encoding)) == (TEXT, encoding, bom, True)


def test_a_guess_is_exact_just_when_it_gives_the_bytes_back():
    rng = random.Random(0)
    for _ in range(2000):
        start = rng.choice([b"", b"a\0", codecs.BOM_UTF8, codecs.BOM_UTF16_BE])
        data = start + rng.randbytes(rng.randint(0, 8))
        guess = guess_text(data)
        assert guess.is_exact == (guess.bom + guess.text.encode(guess.encoding) == data)


def test_mixed_lines_are_each_read_in_their_own_encoding():
    data = codecs.BOM_UTF8 + TEXT.encode() + TEXT.encode("cp1252")
    assert guess_text(data, mixed_lines=True).text == TEXT + TEXT
