"""`stringlab decode`."""

import click

from .. import funDecode1, funDecode2, funDecode3
from ..solutions.inputs import BOM
from .cipher_io import cipher_options, read_text, write_text
from .terminal import INPUT_LIMIT, complain

_DECODERS = {"1": funDecode1, "2": funDecode2, "3": funDecode3}
# Cipher 3 writes a byte as about five at most, and whatever `encode` takes must come back.
_CIPHER_3_LIMIT = 6 * INPUT_LIMIT


@click.command()
@cipher_options
@click.option("--normalize", is_flag=True, help="First drop a BOM and turn CRLF into LF.")
def decode(text: str | None, cipher: str, file: str | None, normalize: bool) -> None:
    """Decode text that a cipher encoded.

    Reads TEXT, else --file, else standard input. No newline is added or translated.

    \b
    Examples:
      stringlab decode --cipher 1 "Hfmmp, xpsme"
      stringlab decode --cipher 2 --normalize --file saved-in-notepad.txt
    """
    text = read_text(text, file, _CIPHER_3_LIMIT if cipher == "3" else INPUT_LIMIT)
    if normalize:
        text = text.removeprefix(BOM).replace("\r\n", "\n")
    elif cipher == "2" and (text.startswith(BOM) or "\r\n" in text):
        found = "a BOM" if text.startswith(BOM) else "CRLF line ends"
        complain(
            f"warning: the input has {found}, and cipher 2 counts positions. "
            "If the result is garbled, an editor added that: use --normalize"
        )
    write_text(_DECODERS[cipher](text))
