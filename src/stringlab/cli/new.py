"""`stringlab new`."""

from pathlib import Path

import click

from .._files import make_folder, write_whole
from .._text import printable
from ..handout import hw3b_file


@click.command()
@click.argument("folder", type=click.Path(path_type=Path), default="week3")
@click.option("--solved", is_flag=True, help="Write the model answers, not stubs.")
@click.option("--force", is_flag=True, help="Replace an existing hw3b.py.")
def new(folder: Path, solved: bool, force: bool) -> None:
    """Write a starter hw3b.py into FOLDER (default week3).

    \b
    Examples:
      stringlab new
      stringlab new answers --solved
    """
    path = folder / "hw3b.py"
    if (path.exists() or path.is_symlink()) and not force:
        raise ValueError(
            f"{path} already exists: choose another folder, or replace it with --force"
        )
    make_folder(folder)
    write_whole(path, (hw3b_file.solved() if solved else hw3b_file.starter()).encode())
    click.echo(printable(str(path)))
