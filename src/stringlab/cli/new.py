"""`stringlab new`."""

import os
import sys
from pathlib import Path

import click

from ..assignment.loading import PACK_SUFFIX
from ..assignment.published import published
from ..assignment.starter import starter_work, statement_file
from ..assignment.statement import statement
from ..authoring.leaks import answer_among, models_of
from ..authoring.solved import solved_work
from ..core.errors import InputError
from ..core.files import make_folder, write_whole
from ..core.folders import EMPTY_FOLDER
from ..core.text import join_words, printable, shortened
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
    if not solved:  # What it writes may be handed out.
        shown = published(assignment)
        if leak := answer_among(shown.given_files, models_of(assignment)):
            raise InputError(f"{leak}, and learners would get it: take it out of files=")
        assignment = shown
    work = solved_work(assignment) if solved else starter_work(assignment)
    own_files = {assignment.file: work} if isinstance(work, bytes) else work
    for name in own_files:
        if os.path.lexists(folder / name) and not force:
            raise InputError(
                f"{folder / name} already exists: choose another folder, or replace it with --force"
            )
    make_folder(folder)
    if source.is_pack:  # So that later commands find it without being told.
        write_whole(folder / (path.stem + PACK_SUFFIX), source.data)
    if force or not os.path.lexists(statement_path):
        write_whole(statement_path, (statement(assignment) + "\n").encode())
    given = {
        n: data for n, data in assignment.given_files.items() if not os.path.lexists(folder / n)
    }
    for name, content in (given | own_files).items():
        make_folder((folder / name).parent)
        if Path(name).name != EMPTY_FOLDER:
            write_whole(folder / name, content)
    click.echo(printable(str(path)))
    # Standard output holds only the path, so that a script can use it.
    if beside := [name for name, data in given.items() if data]:
        click.echo(printable(f"With it come {shortened(join_words(beside), 1000)}."), err=True)
    if sys.stderr.isatty():
        click.echo(printable(f"The problems and rules are in {statement_path}."), err=True)
