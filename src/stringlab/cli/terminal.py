"""What the commands share: options, colour, progress, errors and reading input."""

import math
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from .._files import read_at_most
from .._text import printable

INPUT_LIMIT = 10_000_000
_COLORS = {"good": "green", "bad": "red", "warning": "yellow"}

format_option = click.option(
    "--format",
    "as_data",
    type=click.Choice(["text", "json"]),
    default="text",
    callback=lambda context, option, value: value == "json",
    help="Text for people (the default), or JSON for programs.",
)
out_option = click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    required=True,
    help="Where to write.",
)


def paint(text: str, tone: str) -> str:
    if tone in _COLORS:
        return click.style(text, fg=_COLORS[tone])
    return click.style(text, bold=True) if tone == "title" else click.style(text, dim=True)


def complain(message: str) -> None:
    click.echo(f"stringlab: {printable(message)}", err=True)


def is_colorful() -> bool:
    is_refused = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return sys.stdout.isatty() and not is_refused


def show(text: str) -> None:
    """Print styled text: in colour on a terminal, and plain when piped or under NO_COLOR."""
    click.echo(text, color=is_colorful())


@contextmanager
def progress_bar(label: str, after_seconds: float = 0.7) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with (done, total). Work that lasts gets a bar on a terminal."""
    shows_at = time.monotonic() + after_seconds if sys.stderr.isatty() else math.inf
    with ExitStack() as stack:
        bar = None

        def update(done: int, total: int) -> None:
            nonlocal bar
            if bar is None and time.monotonic() >= shows_at:
                bar = stack.enter_context(
                    click.progressbar(range(100), label=label, file=sys.stderr)
                )
            if bar is not None and (step := 100 * done // total - bar.pos):
                bar.finished = False  # Work in several rounds starts the bar again.
                bar.update(step)

        yield update


def read_input(file: str, limit: int = INPUT_LIMIT) -> bytes:
    """The bytes of a file, or of standard input for '-'."""
    if file != "-":
        with Path(file).open("rb") as stream:
            return read_at_most(stream, limit, file)
    return read_at_most(sys.stdin.buffer, limit, input_name(file))


def input_name(file: str) -> str:
    return "standard input" if file == "-" else file
