"""Write CSV that a spreadsheet opens safely. table.py reads it."""

import csv
import io
from collections.abc import Iterable, Sequence

from ..core.text import printable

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
