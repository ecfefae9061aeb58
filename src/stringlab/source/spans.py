"""Find where in a text the nodes of its syntax tree lie."""

from itertools import accumulate
from typing import Any


class Spans:
    """A text, with the means to turn a node's line and column into an index into it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.split("\n")
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def start(self, node: Any) -> int:
        """Return the index of a node's first character."""
        return self._index(node.lineno, node.col_offset)

    def end(self, node: Any) -> int:
        """Return the index just past a node's last character."""
        return self._index(node.end_lineno, node.end_col_offset)

    def of(self, node: Any) -> str:
        """Return a node's code, exactly as it is written."""
        return self.text[self.start(node) : self.end(node)]

    def line_start(self, line: int) -> int:
        """Return the index at which a line starts. The line after the last is at the text's end."""
        return min(self._line_starts[line - 1], len(self.text))

    def line_end(self, line: int) -> int:
        """Return the index at which a line ends, before its newline."""
        return self.line_start(line) + len(self.lines[line - 1])

    def _index(self, line: int, column: int) -> int:
        code = self.lines[line - 1]
        if not code.isascii():  # The tree counts columns in bytes of UTF-8.
            column = len(code.encode()[:column].decode(errors="ignore"))
        return self._line_starts[line - 1] + column
