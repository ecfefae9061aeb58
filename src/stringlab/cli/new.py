"""`stringlab new`."""

import os
import sys
from pathlib import Path

import click

from .._support.errors import InputError
from .._support.files import make_folder, write_whole
from .._support.text import printable
from ..assignment.loading import PACK_SUFFIX
from ..assignment.starter import starter, statement_file
from ..assignment.statement import statement
from ..authoring.solved import solved as solved_file
from .finding import source_of, start_folder
from .options import UserPath, assignment_option


@click.command()
@click.argument("folder", type=UserPath(), required=False)
@assignment_option
@click.option("--solved", is_flag=True, help="Write the model answers, not stubs.")
@click.option("--force", is_flag=True, help="Replace an existing file.")
def new(folder: Path | None, assignment_file: Path | None, solved: bool, force: bool) -> None:
    """Write a starter file, its statement and any files that it needs into FOLDER.

    The default is week3 or, for another assignment, a folder named after its file.

    \b
    Examples:
      stringlab new
      stringlab new answers --solved
      stringlab new --assignment hw4.pack
    """
    source = source_of(assignment_file)
    if solved and source.is_pack:
        raise InputError(f"{source.name} is a pack, which holds no model answers")
    assignment = source.load()
    if folder is None:
        folder = start_folder(assignment)
        if (folder / "assignment.py").exists() and not solved:
            raise InputError(f"{folder} holds an assignment with its answers: name another folder")
    path = folder / assignment.file
    statement_path = folder / statement_file(assignment)
    if assignment_file and path.exists() and path.samefile(assignment_file):
        raise InputError(f"{path} is the assignment itself: choose another folder")
    if os.path.lexists(path) and not force:
        raise InputError(
            f"{path} already exists: choose another folder, or replace it with --force"
        )
    code = solved_file(assignment) if solved else starter(assignment)
    make_folder(folder)
    if source.is_pack:  # So that later commands find it without being told.
        write_whole(path.with_suffix(PACK_SUFFIX), source.data)
    if force or not os.path.lexists(statement_path):
        write_whole(statement_path, (statement(assignment) + "\n").encode())
    for name, content in assignment.given_files.items():
        if not os.path.lexists(folder / name):
            make_folder((folder / name).parent)
            write_whole(folder / name, content)
    write_whole(path, code.encode())
    click.echo(printable(str(path)))
    # Standard output holds only the path, so that a script can use it.
    if sys.stderr.isatty():
        click.echo(printable(f"The problems and rules are in {statement_path}."), err=True)
