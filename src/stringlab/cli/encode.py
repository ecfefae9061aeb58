"""`stringlab encode`."""

import click

from .. import bonusEncode1, bonusEncode2, bonusEncode3
from .cipher_io import cipher_options, read_text, write_text
from .terminal import INPUT_LIMIT

_ENCODERS = {"1": bonusEncode1, "2": bonusEncode2, "3": bonusEncode3}


@click.command()
@cipher_options
def encode(text: str | None, cipher: str, file: str | None) -> None:
    """Encode text with one of the three ciphers.

    Reads TEXT, else --file, else standard input. No newline is added or translated.

    \b
    Examples:
      stringlab encode --cipher 2 "Hello, world"
      stringlab encode --cipher 3 --file notes.txt > secret.txt
    """
    write_text(_ENCODERS[cipher](read_text(text, file, INPUT_LIMIT)))
