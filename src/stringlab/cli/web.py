"""`stringlab web`."""

import sys
import threading
import webbrowser
from dataclasses import replace
from pathlib import Path

import click

from ..assignment.published import published
from ..authoring.leaks import models_of
from ..authoring.stability import require_stable
from ..core.errors import InputError
from ..core.text import join_words, printable, reason, shortened
from ..web.course import (
    INDEX,
    Course,
    Homework,
    assignments_in,
    require_own_ids,
    without_own_packs,
)
from ..web.server import SiteServer
from ..web.site_folder import SiteFolder, require_no_models_in
from ..web.static_site import site_files
from ..web.toolchain import built_parts
from ..web.trial import shortfall_of
from .assignment_commands import require_publishable, say_what_is_published
from .finding import source_of
from .options import UserPath

# A browser keeps work by address, so the port must be the same from one day to the next.
_PORT = 8112
_PYTHONS = "3.10", "3.11", "3.12", "3.13", "3.14", "3.15"
_COURSE_TITLE = "Assignments"


@click.command()
@click.option(
    "--out", type=UserPath(), metavar="FOLDER", help="Write the site, and do not serve it."
)
@click.option(
    "--assignment",
    "paths",
    type=UserPath(),
    multiple=True,
    metavar="PATH",
    help="An assignment's .py file, its pack, or a folder of them. Repeat it for a course.",
)
@click.option("--title", help="The title of a course's index.")
@click.option(
    "--python",
    type=click.Choice(_PYTHONS),
    metavar="VERSION",
    help="The Python that you grade with, such as 3.12, if it is not this one.",
)
@click.option("--force", is_flag=True, help="Replace another homework's site.")
@click.option("--port", type=click.IntRange(0, 65535), default=_PORT, show_default=True)
def web(
    out: Path | None,
    paths: tuple[Path, ...],
    title: str | None,
    python: str | None,
    force: bool,
    port: int,
) -> None:
    """Do the homework in a browser, or write it as a site to publish.

    This needs Node.js. The site needs nothing.

    \b
    Examples:
      stringlab web
      stringlab web --out site --assignment hw4/assignment.py
      stringlab web --out site --assignment homeworks --title "CS 1"
    """
    folder = SiteFolder(out) if out else None
    homeworks, models = _load(paths)
    # A course stays one, so that links to its pages last.
    title = (title or "").strip() or (folder.course_title if folder else None)
    if len(homeworks) > 1 or any(_holds_a_course(path) for path in paths):
        title = title or _COURSE_TITLE
    python = python or f"{sys.version_info.major}.{sys.version_info.minor}"
    course = Course(homeworks, title, python, is_local=not out)

    # All that may be refused comes before the build, which takes a while.
    require_own_ids(course)
    if out:
        require_no_models_in(out, homeworks, models)
    if folder and not force:
        folder.require_nothing_lost(course)
    for homework in homeworks:
        require_stable(homework.source, homework.assignment)
        require_publishable(homework.assignment)

    parts = built_parts(course.runtime, _say)
    shown = []
    for homework in homeworks:
        public = Homework(homework.source, published(homework.assignment))
        shortfall = shortfall_of(public, homework.assignment, parts, course.runtime, _say)
        shown.append(replace(public, shortfall=shortfall))
    files = site_files(parts, course._replace(homeworks=shown))
    for homework, public in zip(homeworks, shown, strict=True):
        if title:
            _say(f"{homework.page}: {homework.assignment.title}, from {homework.source.name}")
        say_what_is_published(homework.assignment, "site")
        _say_what_is_not_judged(public)
    if course.runtime != python:
        _say(
            f"No Pyodide has Python {python}, so the page runs {course.runtime}, and tells "
            "learners that its scores are provisional."
        )
    if out and folder:
        folder.write(files)
        click.echo(printable(str(out / INDEX)))
        _say_how_to_publish(folder, files, python)
    else:
        _serve(files, port, title or homeworks[0].assignment.title)


def _say(words: str) -> None:
    click.echo(printable(words), err=True)


def _load(paths: tuple[Path, ...]) -> tuple[list[Homework], dict[str, str]]:
    """Load what is named, or else Homework 3b. Also return the `models_of` them all."""
    homeworks: list[Homework] = []
    models: dict[str, str] = {}
    for path in paths or [None]:
        found = []
        for file in assignments_in(path) if path and path.is_dir() else [path]:
            source = source_of(file)
            found.append(Homework(source, source.load()))
            models |= models_of(found[-1].assignment)
        known = {homework.path for homework in homeworks}
        homeworks += [each for each in without_own_packs(found) if each.path not in known]
    return homeworks, models


def _holds_a_course(path: Path) -> bool:
    """Tell a folder of assignments, though it has only one so far, from an assignment's own."""
    return path.is_dir() and not (path / "assignment.py").is_file()


def _say_what_is_not_judged(homework: Homework) -> None:
    unjudged, libraries, _ = homework.shortfall
    if libraries:
        _say(f"A browser cannot import {join_words(list(libraries))}, so the site leaves that out.")
    for name, why in unjudged.items():
        _say(f"{name} cannot be judged on the page, which offers the pack for it. {why}")
    if homework.source.is_pack:
        _say(
            f"{homework.source.name} holds no solution to try in a browser. To find what the page "
            "cannot judge, give the assignment's own file."
        )


def _say_how_to_publish(folder: SiteFolder, files: dict[str, bytes], python: str) -> None:
    earlier = f", where it took {folder.python} before" if folder.python != python else ""
    _say(
        f"The site takes it that you grade with Python {python}"
        f"{earlier if folder.python else ''}. If not, give --python."
    )
    if others := folder.other_names(files):
        names = shortened(join_words(others), 200)
        _say(f"The folder also holds what is no part of the site, and would go with it: {names}.")
    _say("Copy the whole folder to any static host.")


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
