"""What `encode` and `decode` share: their options, and text that passes through byte for byte."""

import os
import sys
from collections.abc import Callable

import click

from ..core.errors import InputError
from ..core.text import printable
from ..source.reading import UTF16_BOMS
from .terminal import input_name, read_input


def cipher_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the TEXT argument, --cipher and --file to a command."""
    command = click.option("--file", metavar="FILE", help="Read the text from this file.")(command)
    command = click.option(
        "--cipher", type=click.Choice(["1", "2", "3"]), required=True, help="Which cipher."
    )(command)
    return click.argument("text", required=False)(command)


def read_text(text: str | None, file: str | None, limit: int) -> str:
    """Return the UTF-8 text of TEXT, else of --file, else of standard input."""
    if text is not None and file is not None:
        raise click.UsageError("give TEXT or --file, not both")
    if text is not None:
        name = "TEXT"
        data = os.fsencode(text)
    else:
        file = "-" if file is None else file
        name = input_name(file)
        data = read_input(file, limit)
    if data.startswith(UTF16_BOMS):
        raise InputError(f"{name} is UTF-16: save it as UTF-8")
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        raise InputError(
            f"{name} is not UTF-8: byte 0x{data[error.start]:02x} at position {error.start + 1}"
        ) from error


def write_text(text: str) -> None:
    """Write the exact bytes, except on a terminal, where the text is made fit to read."""
    if sys.stdout.isatty():
        click.echo(printable(text.replace("\r\n", "\n").removesuffix("\n"), keep="\n\t"))
        return
    try:
        data = memoryview(text.encode())
    except UnicodeEncodeError as error:
        raise InputError(
            f"position {error.start + 1} decodes to U+{ord(text[error.start]):04X}, "
            "a surrogate, which UTF-8 cannot hold"
        ) from error
    while data:  # An unbuffered stream may take only a part.
        written = sys.stdout.buffer.write(data)
        data = data[written:]
