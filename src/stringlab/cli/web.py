"""`stringlab web`."""

import threading
import webbrowser
from pathlib import Path

import click

from .._support.errors import InputError
from .._support.text import printable, reason
from ..assignment.loading import Source
from ..assignment.stability import require_stable
from ..web.server import SiteServer
from ..web.site import INDEX, refuse_other_site, site_files, write_site
from ..web.toolchain import built_parts
from .assignment import say_if_hidden_left_out
from .finding import source_of
from .options import UserPath, assignment_option

_HOMEWORK_3B = Source("assignment.py", b"from stringlab.hw3b import assignment\n")
# A browser keeps work by address, so the port must be the same from one day to the next.
_PORT = 8112


@click.command()
@click.option(
    "--out", type=UserPath(), metavar="FOLDER", help="Write the site, and do not serve it."
)
@assignment_option
@click.option("--port", type=click.IntRange(0, 65535), default=_PORT, show_default=True)
def web(out: Path | None, assignment_file: Path | None, port: int) -> None:
    """Do the homework in a browser, or write it as a site to publish.

    The first run needs Node.js. The site needs nothing.

    \b
    Examples:
      stringlab web
      stringlab web --out site --assignment hw4/assignment.py
    """
    source = source_of(assignment_file)
    assignment = source.load()
    require_stable(source, assignment)
    if out:
        refuse_other_site(out)  # Before the build, which takes a while.
    parts = built_parts(lambda step: click.echo(step, err=True))
    files = site_files(parts, assignment, built_in=None if assignment_file else _HOMEWORK_3B)
    say_if_hidden_left_out(assignment, "site")
    if out:
        write_site(out, files)
        click.echo(printable(str(out / INDEX)))
        click.echo("Copy the whole folder to any static host.", err=True)
    else:
        _serve(files, port, assignment.title)


def _serve(files: dict[str, bytes], port: int, title: str) -> None:
    """Open the site in a browser, and serve it until Ctrl-C."""
    try:
        server = SiteServer(files, port)
    except OSError as error:
        raise InputError(
            f"cannot serve on port {port} ({reason(error)}). If 'stringlab web' is running "
            "already, use that. Or give another --port; a browser keeps work apart by port"
        ) from None
    with server:
        click.echo(printable(f"{title} is at {server.address}  Ctrl-C stops."))
        # Some browsers keep whoever opens them waiting.
        threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve_forever()
