"""Read and fill a table that is a sheet of an .xlsx workbook, through openpyxl."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime, time
from typing import Any

from ..core.errors import InputError
from ..core.text import join_words
from .table import (
    MOST_CELLS,
    Line,
    Table,
    escape_formula,
    number_in,
    split_at_header,
    tidy_cell,
    unescape_formula,
)


def is_workbook(data: bytes) -> bool:
    """Tell whether a file is a zip, as an .xlsx workbook is."""
    return data.startswith(b"PK\x03\x04")


def read_table(data: bytes, name: str, is_header: Callable[[list[Line]], bool]) -> Table:
    """Read a table of text or a workbook, as its content shows it to be. Raises InputError."""
    kind = WorkbookTable if is_workbook(data) else Table
    return kind(data, name, is_header)


class WorkbookTable(Table):
    """The one sheet that has a header, or else the one that has anything. A line is a row."""

    def __init__(self, data: bytes, name: str, is_header: Callable[[list[Line]], bool]) -> None:
        self.name = name
        self._data = data
        try:
            sheets = {
                title: split_at_header(lines, is_header) for title, lines in self._sheets() if lines
            }
        except InputError:
            raise
        except Exception as error:  # openpyxl has no error of its own for a damaged file.
            words = f"{name} cannot be read as .xlsx ({error!s:.80}): save it as .xlsx or CSV"
            raise InputError(words) from None
        titles = [title for title, (header, _) in sheets.items() if header] or list(sheets)
        if len(titles) > 1:
            raise InputError(
                f"{name} has several sheets that may be meant: {join_words(titles)}. Hide the "
                "others, or save the one as CSV"
            )
        self._sheet = titles[0] if titles else ""
        self.header, self.body = sheets.get(self._sheet, (None, []))

    @property
    def decimal_sign(self) -> str:
        """A workbook stores numbers the same way in every language."""
        return "."

    def filled(self, column: int, values: Mapping[int, str]) -> bytes:
        """Return the workbook with new values in one column. `values` is keyed by row."""
        book = self._open()
        for row, text in values.items():
            cell = book[self._sheet].cell(row, column + 1)
            is_title = self.header and row == self.header.number
            cell.value = unescape_formula(text) if is_title else number_in(text)
            if is_title:
                cell.data_type = "s"  # Never a formula.
            elif cell.is_date or "%" in cell.number_format:
                cell.number_format = "General"
        book.save(content := io.BytesIO())
        return content.getvalue()

    def filled_as_csv(self, column: int, values: Mapping[int, str]) -> bytes:
        """Return the same as `filled`, but only this sheet's text, and as CSV."""
        writer = csv.writer(text := io.StringIO())
        for line in self.lines:
            cells = [line.cell(each) for each in range(max(len(self.titles), column + 1))]
            cells[column] = values.get(line.number, cells[column])
            # Moodle writes a dash for no time, and wants it back so.
            is_plain = [cell == "-" or number_in(cell) is not None for cell in cells]
            writer.writerow(
                cell if plain else escape_formula(cell, keep="\r\n")
                for cell, plain in zip(cells, is_plain, strict=True)
            )
        return text.getvalue().encode("utf-8-sig")

    def extended(self, titles: list[str], lines: list[list[str]]) -> bytes:
        """Refuse, since saving a workbook loses the values of its formulas."""
        raise InputError(f"{self.name} is a workbook, which is only read: save it as CSV")

    def _open(self, **options: bool) -> Any:
        import openpyxl  # It is slow to load.

        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are about styles and drawings.
            return openpyxl.load_workbook(io.BytesIO(self._data), **options)

    def _sheets(self) -> Iterator[tuple[str, list[Line]]]:
        """Yield the title of each sheet that is not hidden, and its rows that are not empty."""
        as_typed = self._open(read_only=True)
        for sheet in self._open(read_only=True, data_only=True).worksheets:
            if sheet.sheet_state == "visible":
                yield sheet.title, list(self._rows(sheet, as_typed[sheet.title]))

    def _rows(self, sheet: Any, as_typed: Any) -> Iterator[Line]:
        for each in sheet, as_typed:
            each.reset_dimensions()  # Some programs record a wrong size.
        cells_read = 0
        for number, (row, typed_row) in enumerate(zip(sheet, as_typed, strict=True), start=1):
            cells_read += len(row)
            if cells_read > MOST_CELLS:
                raise InputError(f"{self.name} has more than the limit of {MOST_CELLS:,} cells")
            line = Line(number, [tidy_cell(_text_of(cell)) for cell in row], [])
            for cell, typed in zip(row, typed_row, strict=True):
                # A formula that gives "" has the type of text. One never worked out has none.
                if typed.data_type == "f" and cell.value is None and cell.data_type == "n":
                    raise self.error(line, "a formula has no value: open the file, and save it")
            while line.cells and not line.cells[-1]:
                line.cells.pop()
            if line.cells:
                yield line


def _text_of(cell: Any) -> str:
    """Return a cell's value as it would be typed."""
    value = cell.value
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d}" if value.time() == time() else f"{value:%Y-%m-%d %H:%M}"
    if type(value) not in (int, float):
        return "" if value is None else str(value)
    # A sign in quotes or after a backslash is only shown. A bare one also multiplies by 100.
    if "%" in cell.number_format:
        is_scaled = "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format)
        return f"{value * (100 if is_scaled else 1):.12g}%"
    digits = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
    return f"{value:.15g}".zfill(digits)
