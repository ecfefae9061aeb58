"""`stringlab check`."""

import gc
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import click

from .. import grading
from .._text import reason
from ..reports.json_report import as_json
from ..reports.text import as_text
from .terminal import complain, format_option, paint, show

_POLL_SECONDS = 0.2


@click.command()
@click.argument("file", type=click.Path(path_type=Path), default="hw3b.py")
@format_option
@click.option("--watch", is_flag=True, help="Check again at every save, until Ctrl-C.")
@click.option("--confine", is_flag=True, help="Run the file under bubblewrap, or not at all.")
def check(file: Path, as_data: bool, watch: bool, confine: bool) -> None:
    """Grade FILE (default hw3b.py) and show what breaks it.

    Exits with 0 if all is well, 1 if there is something to mend, and 2 if it could not grade.

    \b
    Examples:
      stringlab check
      stringlab check week3/hw3b.py --watch
      stringlab check --format json
    """
    if not file.exists():
        raise ValueError(f"{file}: No such file. Name your file, or start one with 'stringlab new'")
    if watch:
        _watch(file, as_data, confine)
    # One short run has no cycles worth collecting, now or at exit.
    gc.disable()
    gc.freeze()
    report = grading.check(file, confine=confine)
    show(as_json(report) if as_data else as_text(report, paint))
    if not report.ok:
        raise click.exceptions.Exit(1)


def _watch(file: Path, as_data: bool, confine: bool) -> None:
    for _ in _saves(file):
        try:
            report = grading.check(file, confine=confine)
        except (ValueError, OSError) as error:
            complain(reason(error))
        else:
            if sys.stdout.isatty() and not as_data:
                click.clear()
            show(as_json(report, indent=None) if as_data else as_text(report, paint))
        click.echo("\nWatching for the next save. Ctrl-C stops.", err=True)


def _saves(file: Path) -> Iterator[None]:
    """Yield now, and whenever the file has changed and then settled."""
    checked = previous = _stamp(file)
    yield
    while True:
        time.sleep(_POLL_SECONDS)
        current = _stamp(file)
        if current and current == previous != checked:
            checked = current
            yield
        previous = current


def _stamp(file: Path) -> tuple[int, int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None  # Some editors save by deleting the file and renaming another.
    return status.st_mtime_ns, status.st_size, status.st_ino
