"""`stringlab bundle`."""

from pathlib import Path

import click

from .._files import make_folder, write_whole
from .._text import printable
from ..classroom.bundles import autolab_bundle, gradescope_bundle
from ..handout.points import MAX_SCORE, POINTS, STANDARD
from ..reports.autolab import AUTOLAB_POINTS
from .terminal import out_option


@click.group()
def bundle() -> None:
    """Build an autograder for Autolab or Gradescope.

    \b
    Examples:
      stringlab bundle autolab --out autolab
      stringlab bundle gradescope --out gradescope
    """


@bundle.command()
@out_option
@click.option(
    "--name",
    "renamings",
    metavar="PROBLEM=NAME",
    multiple=True,
    help=f"A problem's name in Autolab. PROBLEM is one of {', '.join(AUTOLAB_POINTS)}.",
)
def autolab(out: Path, renamings: tuple[str, ...]) -> None:
    """Write autograde.tar and autograde-Makefile.

    \b
    Example:
      stringlab bundle autolab --out autolab --name "standard=Main problem"
    """
    names = _names(renamings)
    _write(out, autolab_bundle(names))
    click.echo("\nAdd these problems to the assessment, with exactly these names:")
    width = max(map(len, names.values()))
    for key, points in AUTOLAB_POINTS.items():
        click.echo(f"  {names[key]:<{width}}  {points:>4g} points")
    click.echo("The autograding image needs python3, version 3.10 or later.")


@bundle.command()
@out_option
def gradescope(out: Path) -> None:
    """Write autograder.zip.

    \b
    Example:
      stringlab bundle gradescope --out gradescope
    """
    _write(out, gradescope_bundle())
    click.echo(
        f"\nUpload it to a programming assignment worth {POINTS[STANDARD[0]]:g} points; "
        f"the bonus takes scores up to {MAX_SCORE:g}."
    )


def _names(renamings: tuple[str, ...]) -> dict[str, str]:
    names = {key: key for key in AUTOLAB_POINTS}
    for renaming in renamings:
        key, _, name = map(str.strip, renaming.partition("="))
        if key not in names or not name or not name.isprintable():
            raise ValueError(
                f"--name {renaming!r} should be PROBLEM=NAME, for a PROBLEM of {', '.join(names)}"
            )
        names[key] = name
    if len(set(names.values())) < len(names):
        raise ValueError("two problems have the same --name, so one's points would be lost")
    return names


def _write(folder: Path, files: dict[str, bytes]) -> None:
    make_folder(folder)
    for name, data in files.items():
        write_whole(folder / name, data)
        click.echo(printable(f"Wrote {folder / name}"))
