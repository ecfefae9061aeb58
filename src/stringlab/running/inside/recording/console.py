"""See what the learner's code prints and reads, wherever a case or a test has sent the streams."""

import sys
from collections.abc import Callable
from io import StringIO, TextIOWrapper
from typing import Any

from ..surroundings import KEPT_PRINT_BYTES


class Console:
    """Tells what has been printed and typed since it was last asked."""

    def __init__(self, take_printed: Callable[[], str]) -> None:
        self.printed = ""
        """The start of all that reached the real output."""
        self._take_printed = take_printed
        self._output = _Bookmark()
        self._input = _Bookmark()

    def take_printed(self) -> str:
        """Return what was printed, even if a test has put a StringIO in the place of the output."""
        text = self._take_printed()
        self.printed += text[: max(KEPT_PRINT_BYTES - len(self.printed), 0)]
        return text + self._output.passed(sys.stdout)

    def take_typed(self) -> list[str]:
        """Return the lines that were read, by `input` or from `sys.stdin`."""
        text = self._input.passed(sys.stdin)
        return text.removesuffix("\n").split("\n") if text else []


class _Bookmark:
    """A place in a stream that can be read back, such as one that a test runner has set."""

    def __init__(self) -> None:
        self._stream: object = None
        self._place: int | None = None

    def passed(self, stream: Any) -> str:
        """Return the text that a stream has moved over since this was last called with it."""
        before = self._place if stream is self._stream else None
        self._stream, self._place = stream, _place_in(stream)
        if before is None or self._place is None or self._place <= before:
            return ""
        end = min(self._place, before + KEPT_PRINT_BYTES)
        if issubclass(type(stream), StringIO):
            return StringIO.getvalue(stream)[before:end]
        buffer = stream.buffer
        resting_place = buffer.tell()
        buffer.seek(before)
        data = buffer.read(end - before)
        buffer.seek(resting_place)
        return str(data, "utf-8", "replace")


def _place_in(stream: Any) -> int | None:
    try:
        if issubclass(type(stream), StringIO):
            return StringIO.tell(stream)
        if issubclass(type(stream), TextIOWrapper) and stream.buffer.readable():
            return TextIOWrapper.tell(stream)
    except (OSError, ValueError):  # It is closed, or a `for` is reading it.
        pass
    return None
