"""`stringlab check`."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NoReturn

import click

from .. import grading
from ..assignment.loaded import LoadedAssignment
from ..core.errors import InputError
from ..core.text import reason
from ..grading.grader import grade_work
from ..grading.suite import needs_of
from ..reports.json_report import as_json
from ..reports.terminal_report import as_text
from ..running.backend import Limits, StartBackend
from ..running.process import child_processes
from ..running.runner import Runner
from .finding import DEFAULT_FILE, learners_work, work_at
from .options import UserPath, assignment_option, confine_option, format_option, seed_option
from .terminal import clear_screen, complain, paint, show

_POLL_SECONDS = 0.015
_WATCHING = "Watching for the next save. Ctrl-C stops."


@click.command()
@click.argument("file", type=UserPath(), required=False)
@assignment_option
@format_option
@click.option("--watch", is_flag=True, help="Check again at every save, until Ctrl-C.")
@click.option("--style", "shows_style", is_flag=True, help="List style notes even while one fails.")
@confine_option
@seed_option
def check(
    file: Path | None,
    assignment_file: Path | None,
    as_data: bool,
    watch: bool,
    shows_style: bool,
    confine: bool,
    seed: int | None,
) -> None:
    """Grade FILE and show what breaks it.

    FILE may be a folder or a zip of several files, or be left out if it is where 'new' put it.
    Exits with 0 if all is well, 1 if there is something to mend, and 2 if it could not grade.

    \b
    Examples:
      stringlab check
      stringlab check week3/hw3b.py --watch
      stringlab check hw4.py --assignment hw4.pack --format json
    """
    if watch:
        assignment, path = learners_work(file, assignment_file, seed)

        def describe(report: grading.Report) -> str:
            return as_json(report, None) if as_data else _text(report, assignment, shows_style)

        is_screen = sys.stdout.isatty() and not as_data
        _watch(assignment, path, child_processes(confine), describe, is_screen)
    # The runner comes first, so that its Python starts up while the assignment loads.
    with Runner(child_processes(confine), Limits()) as runner:
        assignment, path = learners_work(file, assignment_file, seed)
        report = grade_work(assignment, work_at(assignment, path), runner)
    show(as_json(report) if as_data else _text(report, assignment, shows_style))
    if not report.ok:
        raise click.exceptions.Exit(1)


def _text(report: grading.Report, assignment: LoadedAssignment, shows_style: bool) -> str:
    brief_style = report.has_failure and not shows_style
    return as_text(report, paint, brief_style, _next_step(report, assignment))


def _next_step(report: grading.Report, assignment: LoadedAssignment) -> str:
    """Suggest the command that would help most now, or return ''."""
    if report.has_failure:
        return "Next: 'stringlab explain' steps through this and looks for the line at fault."
    is_begun = any(result.status != "not_attempted" for result in report.problems.values())
    if is_begun:
        return ""
    if assignment.file == DEFAULT_FILE and report.file != DEFAULT_FILE:
        return f"Next: if this file is not for {report.title}, name its homework with --assignment."
    return "Next: 'stringlab show' prints the problems."


def _watch(
    assignment: LoadedAssignment,
    path: Path,
    backend: StartBackend,
    describe: Callable[[grading.Report], str],
    is_screen: bool,
) -> NoReturn:
    """Show a new report at every save, for ever."""
    files = [path]
    saves = _saves(files)
    while True:
        # Its Python starts up while the learner is still typing.
        with Runner(backend, Limits(), needs_of(assignment)) as runner:
            next(saves)
            del files[1:]
            try:
                text = describe(grade_work(assignment, work_at(assignment, path, files), runner))
            except (InputError, OSError) as error:
                complain(reason(error))
            else:
                if is_screen:
                    clear_screen()
                show(_within_the_screen(text) if is_screen else text)
            click.echo(f"\n{_WATCHING}", err=True)


def _within_the_screen(text: str) -> str:
    """Cut a report to the terminal's height, as its start matters most and must not scroll away."""
    columns, rows = shutil.get_terminal_size()
    lines = text.split("\n")
    free_rows = rows - 3  # The rest are for the words on watching.
    heights = [max(len(click.unstyle(line)) - 1, 0) // columns + 1 for line in lines]
    if sum(heights) <= free_rows:
        return text
    while len(lines) > 1 and sum(heights[: len(lines)]) >= free_rows:
        lines.pop()
    return "\n".join([*lines, paint("... There is more: run check without --watch.", "quiet")])


def _saves(files: list[Path]) -> Iterator[None]:
    """Yield now, and whenever a file has changed and then settled. A check may add to the files."""
    checked = previous = {files[0]: _stamp(files[0])}
    yield
    while True:
        checked = {file: checked[file] if file in checked else _stamp(file) for file in files}
        time.sleep(_POLL_SECONDS)
        current = {file: _stamp(file) for file in files}
        if current[files[0]] and current == previous != checked:
            checked = current
            yield
        previous = current


def _stamp(file: Path) -> tuple[int, int, int] | None:
    """Return what changes when a file is saved, or None while it is missing."""
    try:
        status = file.stat()
    except OSError:
        return None  # Some editors save by deleting the file and renaming another.
    return status.st_mtime_ns, status.st_size, status.st_ino
