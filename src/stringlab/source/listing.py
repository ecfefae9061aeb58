"""Hold a learner's several files as one text, so that one number names any of their lines.

In a listing, each file follows a line that holds a null character and the file's name. No source
can hold a null. The text of a lone file is a listing too, in which the file has no name.
"""

from bisect import bisect_left
from collections.abc import Mapping
from typing import NamedTuple

MARK = "\0"


class ListedFile(NamedTuple):
    """One file of a listing."""

    name: str
    offset: int
    """How many lines of the listing come before its first."""
    text: str


class Listing:
    """A listing's files, and where each of its lines comes from."""

    def __init__(self, text: str) -> None:
        self.files = [ListedFile("", 0, text)]
        if text.startswith(MARK):
            self.files = []
            offset = 1
            for section in f"\n{text}".split(f"\n{MARK}")[1:]:
                name, _, content = section.partition("\n")
                self.files.append(ListedFile(name, offset, content))
                offset += content.count("\n") + 2

    def file_at(self, line: int) -> ListedFile:
        """Return the file that holds a line of the listing."""
        return self.files[max(bisect_left(self.files, line, key=lambda file: file.offset) - 1, 0)]

    def locate(self, line: int) -> tuple[str, int]:
        """Return the name of a line's file, and its number there."""
        file = self.file_at(line)
        return file.name, max(line - file.offset, 1)


def listing_of(texts: Mapping[str, str]) -> str:
    """Join the texts of files, given by their names."""
    return "\n".join(f"{MARK}{name}\n{text}" for name, text in texts.items())


def place(file: str, line: int | str) -> str:
    """Write what follows the word "line": "3", or "3 of shapes.py" if there are several files."""
    return f"{line} of {file}" if file else str(line)
