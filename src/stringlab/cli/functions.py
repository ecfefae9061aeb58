"""`stringlab functions`."""

import click

from .. import topLevelFunctionNames
from ..core.errors import InputError
from ..core.text import printable, reason
from ..source.reading import decode_as_python
from .options import with_wildcards
from .terminal import complain, input_name, read_input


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
