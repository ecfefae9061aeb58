"""Where in a text the nodes of its syntax tree lie."""

from itertools import accumulate
from typing import Any


class Spans:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.split("\n")
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def start(self, node: Any) -> int:
        return self._offset(node.lineno, node.col_offset)

    def end(self, node: Any) -> int:
        return self._offset(node.end_lineno, node.end_col_offset)

    def of(self, node: Any) -> str:
        return self.text[self.start(node) : self.end(node)]

    def line_start(self, line: int) -> int:
        return min(self._line_starts[line - 1], len(self.text))

    def _offset(self, line: int, column: int) -> int:
        """The tree counts columns in bytes of UTF-8."""
        code = self.lines[line - 1]
        if not code.isascii():
            column = len(code.encode()[:column].decode(errors="ignore"))
        return self._line_starts[line - 1] + column
