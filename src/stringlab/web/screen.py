"""A screen and a keyboard for code that runs at the page's prompt.

A worker cannot wait for a person. So a read that finds nothing typed stops the code, and the page
runs it again from the start once there is another line.
"""

import builtins
import sys
from codecs import getincrementaldecoder
from collections.abc import Iterable
from io import BufferedReader, RawIOBase, TextIOWrapper
from typing import Any, Literal, NamedTuple, TypeAlias

from ..core.text import counted
from ..running.inside.meter import Meter
from ..running.inside.recorder import Console

PieceKind: TypeAlias = Literal[
    "source", "printed", "typed", "value", "where", "error", "note", "right", "wrong"
]
_MOST_SHOWN = 20_000
_MOST_PRINTED = 200_000
"""Both count characters. Code that prints more than this is stopped."""
_ALL_STEPS = 10**12
_real_input, _real_open = builtins.input, builtins.open


class Piece(NamedTuple):
    """A stretch of the screen."""

    kind: PieceKind
    text: str
    line: int | None = None
    """For a `where`, the line of the learner's listing."""


class Terminal:
    """Takes the place of the standard streams, and keeps what a terminal would show."""

    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self.begin([])

    def begin(self, typed: Iterable[str | None]) -> None:
        """Clear the screen, and have these lines ready to be read. None is the end of input."""
        self.pieces: list[Piece] = []
        self.is_waiting = False
        """Whether the code was stopped because it wants another line."""
        self.has_flooded = False
        """Whether it was stopped because it prints too much."""
        self._typed = list(typed)
        self._unsettled: list[str] = []
        self._printed = 0
        self._cut = 0
        self.console = _News()

    def connect(self) -> None:
        """Become the standard streams."""
        sys.stdout = sys.stderr = TextIOWrapper(
            _Screen(self), "utf-8", "replace", "\n", write_through=True
        )
        keyboard = sys.stdin = TextIOWrapper(BufferedReader(_Keyboard(self)), "utf-8")

        def open_or_keyboard(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
            if file == 0:  # As in open(0).read().
                return keyboard.buffer if "b" in mode else keyboard
            return _real_open(file, mode, *args, **options)

        vars(builtins).update(input=_input, open=open_or_keyboard)

    def add(self, kind: PieceKind, text: str, line: int | None = None) -> None:
        """Put something other than printed text on the screen."""
        self.settle()
        if not self.is_waiting:
            self.pieces.append(Piece(kind, text, line))

    def settle(self) -> None:
        """Turn what has been printed into a piece, and say how much of it is left out."""
        if text := "".join(self._unsettled):
            self.pieces.append(Piece("printed", text))
        if self._cut:
            words = f"The output is cut here: {counted(self._cut, 'more character')}."
            self.pieces.append(Piece("note", words))
        self._unsettled.clear()
        self._cut = 0

    def print(self, text: str) -> None:
        """Show printed text, as far as there is room."""
        if self.is_waiting or self.has_flooded:  # A bare `except` has caught our exception.
            self._stop()
        shown = text[: max(_MOST_SHOWN - self._printed, 0)]
        self._unsettled.append(shown)
        self.console.printed_lately.append(shown)
        self._cut += len(text) - len(shown)
        self._printed += len(text)
        if self._printed > _MOST_PRINTED:
            self.has_flooded = True
            self._stop()

    def read_line(self) -> str:
        """Return the next typed line with its newline, or '' at the end of input."""
        if not self._typed:
            self.settle()
            self.is_waiting = True
            self._stop()
        line = self._typed[0]
        if line is None:
            return ""
        self.add("typed", f"{self._typed.pop(0)}\n")
        self.console.typed_lately.append(line)
        self._printed = 0  # A long game goes on being shown.
        return f"{line}\n"

    def _stop(self) -> None:
        """Use up the steps, which raises now and in every later round of a loop."""
        self._meter.charge(_ALL_STEPS)


def _input(prompt: object = "", /) -> str:
    """Read a line. The recorder of steps knows this function by its name, and notes the prompt."""
    return _real_input(prompt)


class _News(Console):
    """Tells the recorder of steps what has been printed and typed since it last asked."""

    def __init__(self) -> None:
        self.printed_lately: list[str] = []
        self.typed_lately: list[str] = []

    def take_printed(self) -> str:
        pieces, self.printed_lately = self.printed_lately, []
        return "".join(pieces)

    def take_typed(self) -> list[str]:
        lines, self.typed_lately = self.typed_lately, []
        return lines


class _Screen(RawIOBase):
    name = "<stdout>"

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._decoder = getincrementaldecoder("utf-8")("replace")

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._terminal.print(self._decoder.decode(bytes(data)))
        return len(data)


class _Keyboard(RawIOBase):
    name = "<stdin>"

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._unread = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        line = self._unread or self._terminal.read_line().encode(errors="replace")
        size = min(len(line), len(buffer))
        buffer[:size], self._unread = line[:size], line[size:]
        return size
