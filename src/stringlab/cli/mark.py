"""`stringlab mark`. classroom/marking/ does the work."""

import html
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

import click

from ..classroom.marking.marking_server import serving
from ..classroom.marking.merging import merge
from ..classroom.marking.open_class import OpenClass
from ..classroom.results_folder import ResultsFolder, holds_results
from ..core.errors import InputError
from ..core.files import scratch_folder
from ..core.text import printable
from .finding import source_of
from .grade import print_notices
from .options import UserPath, assignment_option
from .terminal import complain

_SECONDS_PER_TURN = 0.0005
"""A request waits this long for the thread that writes the results, whenever it needs Python."""


@click.command()
@click.argument("results", type=UserPath())
@click.option(
    "--merge",
    "copies",
    type=UserPath(),
    multiple=True,
    metavar="COPY",
    help="Add the marks in another marker's copy of RESULTS, and open no page.",
)
@assignment_option
def mark(results: Path, copies: tuple[Path, ...], assignment_file: Path | None) -> None:
    """Mark the class in RESULTS, a folder that `grade` wrote, on a page in your browser.

    Each change goes straight into the grades, the gradebook and the learner's page. Nobody's code
    is run. --assignment is needed only for statements that the results lack.

    \b
    Examples:
      stringlab mark results
      stringlab mark results --merge results-section-2 --merge results-section-3
    """
    if not holds_results(results):
        raise InputError(f"{results} has no results: write them with 'stringlab grade' first")
    with ResultsFolder(results) as folder:
        open_class = OpenClass(folder, source_of(assignment_file, None).load())
        if not any(person.submitter for person in open_class.people.values()):
            raise InputError(f"{results} has no work to mark")
        for sentence in merge(open_class, list(copies)) if copies else ():
            click.echo(printable(sentence))
        if summary := open_class.catch_up():
            print_notices(summary)
        for notice in open_class.notices:
            complain(notice)
        if not copies:
            _serve(open_class)
            click.echo(printable(f"Stopped. {results} is up to date."))


def _serve(open_class: OpenClass) -> None:
    """Open the page in a browser, and serve it until Ctrl-C."""
    sys.setswitchinterval(_SECONDS_PER_TURN)
    with serving(open_class) as address, scratch_folder() as private:
        # Other users can read a browser's command line, so the secret address goes by a file.
        door = private / "mark.html"
        door.write_text(f'<meta http-equiv="refresh" content="0; url={html.escape(address)}">')
        with suppress(KeyboardInterrupt):
            click.echo(printable(f"Mark {open_class.scheme.title} at {address}  Ctrl-C stops."))
            # Some browsers keep whoever opens them waiting.
            threading.Thread(target=webbrowser.open, args=[door.as_uri()], daemon=True).start()
            while True:
                time.sleep(1)
    for problem in open_class.problems.values():
        complain(f"the marks file's last change was not applied: {problem}")
