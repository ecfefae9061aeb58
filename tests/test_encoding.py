"""Reading a file, however it was encoded."""

import codecs
import random
import sys

import pytest

from stringlab.core.errors import InputError
from stringlab.core.text import decode_text
from stringlab.source.reading import decode_leniently

WESTERN = [
    "name,note\r\nLearner One,café €5\r\n",
    "name\nZoë Müller\n",
    "Ömer Öz\n",
    "name\n£\n",
    'Student;ID\r\n"O’Brien, Seán";1001;;;\r\n"Žák, Šimon";1002;;;\r\n',
    "José García\tjg1\nSøren Åberg\tsa2\nJürgen Weiß\tjw3\n",
]
OTHERS = [
    "Ann Lee\nИван Петров\nÑandú Peña\n",
    "さくら 田中",
    "name\n✓\n",
    "id,name\n1,Nguyễn Văn Ân",
]
UNICODE = [
    (b"", "utf_8"),
    (b"", "utf_16_le"),
    (b"", "utf_16_be"),
    (codecs.BOM_UTF8, "utf_8"),
    (codecs.BOM_UTF16_LE, "utf_16_le"),
    (codecs.BOM_UTF16_BE, "utf_16_be"),
    (codecs.BOM_UTF32_LE, "utf_32_le"),
]


@pytest.mark.parametrize(("bom", "encoding"), [*UNICODE, (b"", "cp1252")])
def test_each_encoding_is_recognised(bom, encoding):
    for text in WESTERN if encoding == "cp1252" else [*WESTERN, *OTHERS, "a,,,,\n"]:
        assert decode_text(bom + text.encode(encoding)) == (text, encoding, bom)


@pytest.mark.parametrize("text", ["Zoë Müller", "ÉLODIE ÇA\n"])
def test_a_name_that_could_pass_for_utf16_is_never_garbled(text):
    assert decode_text(text.encode("cp1252")) in (None, (text, "cp1252", b""))


def test_every_reading_gives_the_bytes_back():
    rng = random.Random(0)
    for _ in range(2000):
        start = rng.choice([b"", b"a\0", b"+/v8", codecs.BOM_UTF8, codecs.BOM_UTF16_BE])
        data = start + rng.randbytes(rng.randint(0, 8))
        if decoded := decode_text(data):
            assert decoded.bom + decoded.text.encode(decoded.encoding) == data


def test_a_comment_in_another_code_page_does_not_cost_the_code():
    text, _ = decode_leniently("# 関数です。\nx = 1\n".encode("shift_jis"), "a.py")
    assert text.endswith("\nx = 1\n")


@pytest.mark.parametrize("start", [codecs.BOM_UTF8, "a = 'é'\n".encode()])
def test_two_encodings_in_one_file_are_refused_and_not_garbled(start):
    with pytest.raises(
        InputError, match="a.py has an unclear or mixed encoding: byte 0xe9 on line"
    ):
        decode_leniently(start + "b = 'é'\n".encode("cp1252"), "a.py")


def test_without_the_library_utf8_is_still_forgiven(monkeypatch):
    monkeypatch.setitem(sys.modules, "charset_normalizer", None)
    assert decode_leniently("é = 1".encode(), "a.py") == ("é = 1", "")
    text, refusal = decode_leniently("# coding: none\né = 1".encode(), "a.py")
    assert (text, "coding line" in refusal) == ("# coding: none\né = 1", True)
    with pytest.raises(InputError, match="a.py has an unclear or mixed encoding"):
        decode_leniently("é = 1".encode("cp1252"), "a.py")
