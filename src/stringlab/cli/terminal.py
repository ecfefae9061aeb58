"""What the commands share: messages on standard error, and reading input."""

import sys
from pathlib import Path

import click

from .._files import read_at_most
from .._text import printable

INPUT_LIMIT = 10_000_000


def complain(message: str) -> None:
    click.echo(f"stringlab: {printable(message)}", err=True)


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
