"""Read and write tables as platforms and spreadsheets do. Filling a cell changes no other byte."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ..core.errors import InputError
from ..core.text import DecodedText, decode_text, printable

SIZE_LIMIT = 20_000_000
MOST_CELLS = 2_000_000
_DELIMITERS = "\t;,|"
_SAMPLE_LINES = 50
"""How many lines are looked at to find the delimiter and the header."""
_OLD_WORKBOOK_SIGNATURE = b"\xd0\xcf\x11\xe0"
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\x1a"))
_DECLARED_DELIMITER = re.compile(r'"?sep=([^\r\n"])"?[\r\n]')
"""Excel's first line, as in sep=;"""
_DECIMAL = re.compile(r"[0-9]+([.,])[0-9]{1,2}(?:0{3})?")
_NUMBER = re.compile(r"[+-]?([0-9]{1,9}([.,][0-9]*)?|[.,][0-9]+)([eE][+-]?0?[0-3])?")
_AMBIGUOUS_NUMBER = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")


class Line(NamedTuple):
    """One line of a table."""

    number: int
    cells: list[str]
    """Without quotes, or spaces at their ends."""
    spans: list[tuple[int, int]]
    """Where each cell lies in the text."""

    def cell(self, column: int | None) -> str:
        """Return the cell in a column, or "" if the line has no such column."""
        if column is None or column >= len(self.cells):
            return ""
        return self.cells[column]


class Table:
    """A table of text, with its delimiter, encoding and header worked out.

    `is_header` is given a line and those below it. Lines above the header, such as a title, are
    passed over. A bare list has no header.
    """

    def __init__(self, data: bytes, name: str, is_header: Callable[[list[Line]], bool]) -> None:
        self.name = name
        self._text, self._encoding, self._bom = _decode(data, name)
        declared = _DECLARED_DELIMITER.match(self._text)
        self._delimiter = declared[1] if declared else max(_DELIMITERS, key=self._fit)
        lines = [line for line in self._lines(self._delimiter) if any(line.cells)]
        if declared:
            lines = lines[1:]
        self.header, self.body = split_at_header(lines, is_header)
        if self.header:
            for line in self.body:
                if any(line.cells[len(self.titles) :]):
                    raise self.error(line, "it has more cells than the header: is a quote missing?")

    @property
    def titles(self) -> list[str]:
        """The cells of the header, if there is one."""
        return self.header.cells if self.header else []

    @property
    def lines(self) -> list[Line]:
        """The header, if there is one, and the body."""
        return [self.header, *self.body] if self.header else self.body

    @property
    def decimal_sign(self) -> str:
        """The point or comma that the table's numbers use."""
        signs: Counter[str] = Counter()
        for line in self.body:
            for cell in line.cells:
                if decimal := _DECIMAL.fullmatch(cell):
                    signs[decimal[1]] += 1
        if signs:
            return signs.most_common(1)[0][0]
        # Spreadsheets use semicolons where the comma is the decimal sign.
        return "," if self._delimiter == ";" else "."

    def error(self, line: Line, words: str) -> InputError:
        """Return an error that names this file and line."""
        return InputError(f"{self.name}, line {line.number}: {words}")

    def filled(self, column: int, values: Mapping[int, str]) -> bytes:
        """Return the same file with new values in one column. `values` is keyed by line number."""
        pieces = []
        copied_to = 0
        for line in self.lines:
            if line.number in values:
                start, end, text = self._replacement(line, column, values[line.number])
                pieces += [self._text[copied_to:start], text]
                copied_to = end
        pieces.append(self._text[copied_to:])
        return self._bom + "".join(pieces).encode(self._encoding, "replace")

    def extended(self, titles: list[str], lines: list[list[str]]) -> bytes:
        """Return the same file with more titles in its header, and more lines at its end."""
        assert self.header
        _, end_of_header = self.header.spans[-1]
        added_titles = "".join(self._delimiter + _quoted(title) for title in titles)
        text = self._text[:end_of_header] + added_titles + self._text[end_of_header:]
        newline = "\r\n" if "\r\n" in text else "\n"
        if lines and not text.endswith(("\r", "\n")):
            text += newline
        text += "".join(self._delimiter.join(map(_quoted, cells)) + newline for cells in lines)
        return self._bom + text.encode(self._encoding, "replace")

    def _replacement(self, line: Line, column: int, value: str) -> tuple[int, int, str]:
        """Return the start and end of the text to replace, and what to write there."""
        last_column = len(line.spans) - 1
        start, end = line.spans[min(column, last_column)]
        was_quoted = self._text[start:end].startswith('"')
        if was_quoted or self._delimiter in value or '"' in value:
            value = _quoted(value)
        if column > last_column:
            return end, end, self._delimiter * (column - last_column) + value
        return start, end, value

    def _fit(self, delimiter: str) -> tuple[int, int, bool]:
        """Rank a delimiter. The right one cuts the most lines into the same number of cells."""
        lines_by_width: Counter[int] = Counter()
        with suppress(InputError):  # The wrong delimiter may make a quote seem unclosed.
            for line in islice(self._lines(delimiter), _SAMPLE_LINES):
                if len(line.cells) > 1:
                    lines_by_width[len(line.cells)] += 1
        if not lines_by_width:
            return 0, 0, delimiter == ","  # A table of one column gains a second after a comma.
        count, width = max((count, width) for width, count in lines_by_width.items())
        return count, width, False

    def _lines(self, delimiter: str) -> Iterator[Line]:
        """Cut the text into lines and cells."""
        # The csv module cannot say where a cell lies, nor whether it was quoted.
        sign = re.escape(delimiter)
        quoted_cell = r' *"([^"]*(?:""[^"]*)*)" *'
        bare_cell = rf"[^{sign}\r\n]*"
        pattern = re.compile(rf"({quoted_cell}|{bare_cell})({sign}|\r\n?|\n|\Z)")
        number = 1
        line = Line(number, [], [])
        for count, match in enumerate(pattern.finditer(self._text)):
            raw, within_quotes, ending = match.groups()
            if count > MOST_CELLS:
                raise InputError(f"{self.name} has more than the limit of {MOST_CELLS:,} cells")
            if within_quotes is not None:
                cell = within_quotes.replace('""', '"')
            elif raw.startswith('"') and raw.count('"') % 2:
                raise self.error(line, "a quote is never closed")
            else:
                cell = raw
            line.cells.append(tidy_cell(cell))
            line.spans.append(match.span(1))
            number += raw.count("\n")
            if ending != delimiter:
                yield line
                number += 1
                line = Line(number, [], [])


def folded_text(text: str) -> str:
    """Return a title or a name without case, accents, spaces and punctuation."""
    # Only accents go: in other scripts a combining mark may be a vowel.
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    kept = [character for character in unaccented if unicodedata.category(character)[0] in "LMN"]
    return "".join(kept).casefold()


def column_of(titles: list[str], *names: str) -> int | None:
    """Return the column of the first of these names that is among the titles, however spelt."""
    folded_titles = [folded_text(title) for title in titles]
    for name in map(folded_text, names):
        if name in folded_titles:
            return folded_titles.index(name)
    return None


def number_in(cell: str) -> float | None:
    """Return the number in a cell, which may have a decimal point or comma, or else None."""
    text = unicodedata.normalize("NFKC", cell).lstrip("'")
    text = re.sub("^[−–]", "-", text).replace(" ", "")
    # 1,000 may be one or a thousand, so it is neither.
    if not _NUMBER.fullmatch(text) or _AMBIGUOUS_NUMBER.fullmatch(text):
        return None
    return float(text.replace(",", "."))


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def split_at_header(
    lines: list[Line], is_header: Callable[[list[Line]], bool]
) -> tuple[Line | None, list[Line]]:
    """Return the header and the lines below it, or None and all the lines."""
    for index, line in enumerate(lines[:_SAMPLE_LINES]):
        if is_header(lines[index : index + _SAMPLE_LINES]):
            return line, lines[index + 1 :]
    return None, lines


def tidy_cell(cell: str) -> str:
    """Remove what a spreadsheet may have added around a cell's text."""
    if not cell.isascii() or "\x1a" in cell:
        cell = unicodedata.normalize("NFC", cell).translate(_INVISIBLE)
    cell = cell.strip()
    # ="007" is how a spreadsheet is made to keep leading zeros.
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell


def _decode(data: bytes, name: str) -> DecodedText:
    """Decode a table, unless it is no text or some of its names would be garbled."""
    if data.startswith(_OLD_WORKBOOK_SIGNATURE):
        raise InputError(f"{name} is an old or a locked workbook: save it as .xlsx or CSV")
    if decoded := decode_text(data):
        return decoded
    if b"\0" in data:
        raise InputError(f"{name} is not a text file: save it as CSV")
    raise InputError(f"{name} has an unclear or mixed encoding: save it as CSV in UTF-8")


# Write CSV that a spreadsheet opens safely.

Cell = str | float | None
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def as_csv(header: Sequence[str], lines: Iterable[Sequence[Cell]], keep: str = "") -> bytes:
    """Return a CSV file in which text is quoted, numbers are not, and None is an empty cell.

    `keep` is as for `escape_formula`.
    """
    text = io.StringIO()
    csv.writer(text).writerow(header)
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for line in lines:
        writer.writerow([_formatted(cell, keep) for cell in line])
    # Without a BOM, Excel garbles accents.
    return text.getvalue().encode("utf-8-sig")


def escape_formula(text: str, keep: str = "") -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula.

    Control characters are spelt out, but for those in `keep`.
    """
    text = printable(text, keep)
    return "'" + text if _looks_like_formula(text) else text


def unescape_formula(cell: str) -> str:
    """Remove the apostrophe that `escape_formula` added."""
    if cell.startswith("'") and _looks_like_formula(cell[1:]):
        return cell[1:]
    return cell


def _looks_like_formula(text: str) -> bool:
    return text.lstrip().startswith(_FORMULA_SIGNS)


def _formatted(cell: Cell, keep: str) -> str | float:
    """Return what to write for a cell: safe text, and 30 for 30.0."""
    if cell is None:
        return ""
    if isinstance(cell, str):
        return escape_formula(cell, keep)
    return int(cell) if cell == int(cell) else cell
