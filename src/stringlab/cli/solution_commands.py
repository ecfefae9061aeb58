"""The commands that print a solution's answer: mastermind score, functions, encode and decode."""

import os
import sys
from collections.abc import Callable

import click

from .. import (
    bonusEncode1,
    bonusEncode2,
    bonusEncode3,
    funDecode1,
    funDecode2,
    funDecode3,
    mastermindScore,
    topLevelFunctionNames,
)
from ..core.errors import InputError
from ..core.text import printable, reason
from ..solutions.inputs import BOM
from ..source.reading import UTF16_BOMS, decode_as_python
from .options import with_wildcards
from .terminal import INPUT_LIMIT, complain, input_name, read_input

_ENCODERS = {"1": bonusEncode1, "2": bonusEncode2, "3": bonusEncode3}
_DECODERS = {"1": funDecode1, "2": funDecode2, "3": funDecode3}
# Cipher 3 writes a byte as about five at most, and whatever `encode` takes must come back.
_CIPHER_3_LIMIT = 6 * INPUT_LIMIT


@click.command()
@click.argument("target")
@click.argument("guess")
def score(target: str, guess: str) -> None:
    """Count the exact and partial matches of GUESS against TARGET.

    \b
    Example:
      stringlab mastermind score ccba ddbc
    """
    click.echo(mastermindScore(target, guess))


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
def functions(files: tuple[str, ...]) -> None:
    """List the top-level functions of Python files.

    A FILE of - is standard input. With several files, each line starts with its file.

    \b
    Examples:
      stringlab functions hw3b.py
      echo "def f(): pass" | stringlab functions -
    """
    paths = with_wildcards(files)
    failed = False
    for file in paths:
        try:
            names = topLevelFunctionNames(_read_code(file))
        except (InputError, OSError) as error:
            complain(reason(error))  # One bad file does not stop the others.
            failed = True
        else:
            click.echo(printable(f"{file}: {names}" if len(paths) > 1 else names))
    if failed:
        raise click.exceptions.Exit(2)


def _read_code(file: str) -> str:
    data = read_input(file)
    try:
        return decode_as_python(data)
    except InputError as error:
        raise InputError(f"{input_name(file)}: {error}") from error


# The ciphers, whose text passes through byte for byte.


def _cipher_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the TEXT argument, --cipher and --file to a command."""
    command = click.option("--file", metavar="FILE", help="Read the text from this file.")(command)
    command = click.option(
        "--cipher", type=click.Choice(["1", "2", "3"]), required=True, help="Which cipher."
    )(command)
    return click.argument("text", required=False)(command)


def _read_text(text: str | None, file: str | None, limit: int) -> str:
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


def _write_text(text: str) -> None:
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


@click.command()
@_cipher_options
def encode(text: str | None, cipher: str, file: str | None) -> None:
    """Encode text with one of the three ciphers.

    Reads TEXT, else --file, else standard input. No newline is added or translated.

    \b
    Examples:
      stringlab encode --cipher 2 "Hello, world"
      stringlab encode --cipher 3 --file notes.txt > secret.txt
    """
    _write_text(_ENCODERS[cipher](_read_text(text, file, INPUT_LIMIT)))


@click.command()
@_cipher_options
@click.option("--normalize", is_flag=True, help="First drop a BOM and turn CRLF into LF.")
def decode(text: str | None, cipher: str, file: str | None, normalize: bool) -> None:
    """Decode text that a cipher encoded.

    Reads TEXT, else --file, else standard input. No newline is added or translated.

    \b
    Examples:
      stringlab decode --cipher 1 "Hfmmp, xpsme"
      stringlab decode --cipher 2 --normalize --file saved-in-notepad.txt
    """
    text = _read_text(text, file, _CIPHER_3_LIMIT if cipher == "3" else INPUT_LIMIT)
    if normalize:
        text = text.removeprefix(BOM).replace("\r\n", "\n")
    elif cipher == "2" and (text.startswith(BOM) or "\r\n" in text):
        found = "a BOM" if text.startswith(BOM) else "CRLF line ends"
        complain(
            f"warning: the input has {found}, and cipher 2 counts positions. "
            "If the result is garbled, an editor added that: use --normalize"
        )
    _write_text(_DECODERS[cipher](text))
