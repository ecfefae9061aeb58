"""A table as a platform or a spreadsheet saved it. Filling a cell changes no other byte."""

import codecs
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from .._support.errors import InputError

SIZE_LIMIT = 20_000_000
_MOST_CELLS = 2_000_000
_DELIMITERS = "\t;,|"
_SAMPLE_LINES = 50
_BOMS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_WORKBOOKS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\x1a"))


class Line(NamedTuple):
    number: int
    cells: list[str]
    """Without quotes, or spaces at their ends."""
    spans: list[tuple[int, int]]
    """Where each cell lies in the text."""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Table:
    """`is_header` finds the header, above which there may be a title. A bare list has none."""

    def __init__(self, data: bytes, name: str, is_header: Callable[[list[Line]], object]) -> None:
        self.name = name
        self._bom, self._encoding, self._text = _decoded(data, name)
        declared = re.match(r'"?sep=([^\r\n"])"?[\r\n]', self._text)
        self._delimiter = declared[1] if declared else max(_DELIMITERS, key=self._fit)
        lines = [line for line in self._lines(self._delimiter) if any(line.cells)]
        lines = lines[bool(declared) :]
        starts = range(min(len(lines), _SAMPLE_LINES))
        top = next((n for n in starts if is_header(lines[n : n + _SAMPLE_LINES])), None)
        self.header = None if top is None else lines[top]
        self.body = lines if top is None else lines[top + 1 :]
        for line in self.body if self.header else ():
            if any(line.cells[len(self.titles) :]):
                raise self.error(line, "it has more cells than the header: is a quote missing?")

    @property
    def titles(self) -> list[str]:
        return self.header.cells if self.header else []

    def error(self, line: Line, words: str) -> InputError:
        return InputError(f"{self.name}, line {line.number}: {words}")

    @property
    def decimal_sign(self) -> str:
        cells = (cell for line in self.body for cell in line.cells)
        matches = filter(None, map(re.compile(r"[0-9]+([.,])[0-9]{1,2}(?:0{3})?").fullmatch, cells))
        signs = Counter(match[1] for match in matches)
        return max(signs, key=signs.__getitem__, default="," if self._delimiter == ";" else ".")

    def filled(self, column: int, values: Mapping[int, str]) -> bytes:
        """The same file, with these values in one column. They are keyed by line number."""
        pieces, done = [], 0
        for line in filter(None, [self.header, *self.body]):
            if (value := values.get(line.number)) is None:
                continue
            start, end = line.spans[min(column, len(line.spans) - 1)]
            is_quoted = self._text[start:end].startswith('"')
            if is_quoted or self._delimiter in value or '"' in value:
                value = '"' + value.replace('"', '""') + '"'
            if column >= len(line.spans):
                start, value = end, self._delimiter * (column - len(line.spans) + 1) + value
            pieces += [self._text[done:start], value]
            done = end
        return self._bom + "".join([*pieces, self._text[done:]]).encode(self._encoding, "replace")

    def _fit(self, delimiter: str) -> tuple[int, int, bool]:
        """The right delimiter cuts most lines into as many cells."""
        widths: Counter[int] = Counter()
        with suppress(InputError):
            for line in islice(self._lines(delimiter), _SAMPLE_LINES):
                widths[len(line.cells)] += len(line.cells) > 1
        count, width = max(((n, width) for width, n in widths.items() if n), default=(0, 0))
        return count, width, not count and delimiter == ","

    def _lines(self, delimiter: str) -> Iterator[Line]:
        # The csv module cannot say where a cell lies, nor whether it was quoted.
        sign = re.escape(delimiter)
        pattern = re.compile(rf'( *"([^"]*(?:""[^"]*)*)" *|[^{sign}\r\n]*)({sign}|\r\n?|\n|\Z)')
        line, number = Line(1, [], []), 1
        for count, match in enumerate(pattern.finditer(self._text)):
            raw, quoted, ending = match.groups()
            if count > _MOST_CELLS:
                raise InputError(f"{self.name} has more than the limit of {_MOST_CELLS:,} cells")
            if quoted is None and raw.startswith('"') and raw.count('"') % 2:
                raise self.error(line, "a quote is never closed")
            line.cells.append(_tidy(raw if quoted is None else quoted.replace('""', '"')))
            line.spans.append(match.span(1))
            number += raw.count("\n")
            if ending != delimiter:
                yield line
                line = Line(number := number + 1, [], [])


def folded_text(title: str) -> str:
    """A title without what varies between its spellings."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", title))
    # Only accents go: in other scripts a mark may be a vowel.
    return "".join(c for c in bare if unicodedata.category(c)[0] in "LMN").casefold()


def column_of(titles: list[str], *names: str) -> int | None:
    """The column of the first of these names that is there."""
    keys = list(map(folded_text, titles))
    return next((keys.index(key) for key in map(folded_text, names) if key in keys), None)


def number_in(cell: str) -> float | None:
    """With a decimal point or comma. 1,000 may be one or a thousand, so it is neither."""
    text = re.sub("^[−–]", "-", unicodedata.normalize("NFKC", cell).lstrip("'")).replace(" ", "")
    is_number = re.fullmatch(r"[+-]?([0-9]{1,9}([.,][0-9]*)?|[.,][0-9]+)([eE][+-]?0?[0-3])?", text)
    if not is_number or re.fullmatch(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}", text):
        return None
    return float(text.replace(",", "."))


def _tidy(cell: str) -> str:
    if not cell.isascii() or "\x1a" in cell:
        cell = unicodedata.normalize("NFC", cell).translate(_INVISIBLE)
    cell = cell.strip()
    # This is how a spreadsheet is made to keep leading zeros.
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def _decoded(data: bytes, name: str) -> tuple[bytes, str, str]:
    """Its BOM, an encoding that gives the same bytes back, and its text."""
    if data.startswith(_WORKBOOKS):
        raise InputError(f"{name} is a workbook or a zip: save it as CSV")
    bom = next((bom for bom in _BOMS if data.startswith(bom)), b"")
    encodings = [_BOMS[bom]] if bom else ["utf-8", "cp1252", "latin-1"]
    if not bom and b"\0" in data[:2]:
        encodings = ["utf-16-le" if data[0] else "utf-16-be"]
    for encoding in encodings:
        with suppress(UnicodeError):
            if "\0" not in (text := data[len(bom) :].decode(encoding)):
                return bom, encoding, text
    raise InputError(f"{name} is not a text file: save it as CSV")
