"""What the commands share: colour, messages on standard error, and reading input."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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


def show(text: str = "") -> None:
    """Print styled text: in colour on a terminal, and plain when piped or under NO_COLOR."""
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    click.echo(text, color=False if is_plain else None)


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[], None]]:
    """A bar on standard error, if that is a terminal. Gives the function that moves it a step."""
    hidden = not sys.stderr.isatty()
    with click.progressbar(
        range(total), label=label, file=sys.stderr, hidden=hidden, show_pos=True
    ) as bar:
        yield lambda: bar.update(1)


def read_input(file: str, limit: int = INPUT_LIMIT) -> bytes:
    """The bytes of a file, or of standard input for '-'."""
    if file != "-":
        with Path(file).open("rb") as stream:
            return read_at_most(stream, limit, file)
    if sys.stdin is None:
        raise ValueError("standard input is closed")
    return read_at_most(sys.stdin.buffer, limit, input_name(file))


def input_name(file: str) -> str:
    return "standard input" if file == "-" else file
