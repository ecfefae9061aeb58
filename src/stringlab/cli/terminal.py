"""What the commands share: colour, progress, errors and reading input."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

import click

from ..core.files import read_at_most, read_file
from ..core.text import printable
from .options import with_home

INPUT_LIMIT = 10_000_000
OWN_FAULT = 70
"""The exit status for a fault in stringlab itself."""
_COLORS = {"good": "green", "bad": "red", "warning": "yellow"}
_WINDOWS_ANSI_MODE = 0x4  # ENABLE_VIRTUAL_TERMINAL_PROCESSING
_CLEAR_AND_GO_HOME = "\x1b[2J\x1b[1;1H"


def paint(text: str, tone: str) -> str:
    """Style text in a tone: "good", "bad", "warning", "title" or "quiet"."""
    if tone in _COLORS:
        return click.style(text, fg=_COLORS[tone])
    return click.style(text, bold=True) if tone == "title" else click.style(text, dim=True)


def complain(message: str) -> None:
    """Print one line on standard error, after the program's name."""
    with suppress(OSError):  # The terminal may be gone, as after a hang-up.
        click.echo(f"stringlab: {printable(message)}", err=True)


def is_colorful() -> bool:
    """Return whether standard output is a terminal that wants colour and can show it."""
    is_refused = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return sys.stdout.isatty() and not is_refused and _reads_ansi()


@cache
def _reads_ansi() -> bool:
    """Return whether the terminal obeys ANSI codes. A Windows console must first be asked to."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        kernel = ctypes.WinDLL("kernel32")
        mode = ctypes.c_ulong()
        console = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdout.fileno()))
        is_console = kernel.GetConsoleMode(console, ctypes.byref(mode))
        return bool(is_console and kernel.SetConsoleMode(console, mode.value | _WINDOWS_ANSI_MODE))
    return True


def clear_screen() -> None:
    """Clear the terminal, if it obeys ANSI codes."""
    if _reads_ansi():
        click.echo(_CLEAR_AND_GO_HOME, nl=False, color=True)


def show(text: str) -> None:
    """Print styled text: in colour on a terminal, and plain when piped or under NO_COLOR."""
    click.echo(text, color=is_colorful())


@contextmanager
def progress_bar(label: str, after_seconds: float = 0.7) -> Iterator[Callable[[int, int], None]]:
    """Give a function to call with (done, total), which draws a bar on a terminal.

    Work that ends within `after_seconds` gets no bar.
    """
    can_draw = sys.stderr.isatty() and _reads_ansi()
    shows_at = time.monotonic() + after_seconds
    with ExitStack() as stack:
        bar = None

        def update(done: int, total: int) -> None:
            nonlocal bar
            if bar is None:
                if not can_draw or time.monotonic() < shows_at:
                    return
                bar = click.progressbar(range(100), label=label, file=sys.stderr)
                stack.enter_context(bar)
            step = 100 * done // total - bar.pos
            if step:
                bar.finished = False  # Work in several rounds starts the bar again.
                bar.update(step)

        yield update


def read_input(file: str, limit: int = INPUT_LIMIT) -> bytes:
    """Return the bytes of a file, or of standard input for '-'."""
    if file != "-":
        return read_file(Path(with_home(file)), limit)
    return read_at_most(sys.stdin.buffer, limit, input_name(file))


def input_name(file: str) -> str:
    """Return what a message calls this input."""
    return "standard input" if file == "-" else file
