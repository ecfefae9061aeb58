"""`stringlab bundle`."""

from collections.abc import Iterable
from pathlib import Path

import click

from ..authoring.stability import require_stable
from ..bundles.building import Bundled, autolab_bundle, gradescope_bundle, load_for_bundle
from ..core.errors import InputError
from ..core.files import make_folder, write_whole
from ..core.text import printable
from ..grading.suite import needs_of
from ..running.libraries import to_install
from .assignment_commands import warn_if_unfit
from .finding import source_of
from .options import assignment_option, out_option, seed_option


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
@assignment_option
@seed_option
@click.option(
    "--name",
    "renamings",
    metavar="PROBLEM=NAME",
    multiple=True,
    help="A problem's name in Autolab. PROBLEM is one of those that this command lists.",
)
def autolab(
    out: Path, assignment_file: Path | None, seed: int | None, renamings: tuple[str, ...]
) -> None:
    """Write autograde.tar and autograde-Makefile.

    \b
    Example:
      stringlab bundle autolab --out autolab --name "standard=Main problem"
    """
    bundled = _load_and_warn(assignment_file, seed)
    assignment = bundled.assignment
    choices = assignment.choices
    names = _autolab_names(choices, renamings)
    _write(out, autolab_bundle(bundled, names))
    click.echo("\nAdd these problems to the assessment, with exactly these names:")
    width = max(map(len, names.values()))
    for key, choice in choices.items():
        points = max(problem.worth for problem in choice)
        click.echo(printable(f"  {names[key]:<{width}}  {points:>4g} points"))
    click.echo("The autograding image needs python3, version 3.10 or later.")
    if libraries := to_install(needs_of(assignment).libraries):
        click.echo(f"It also needs: python3 -m pip install {' '.join(libraries)}")
    if len(assignment.wanted_files) > 1:
        click.echo("Learners hand in a zip of their files, so end the handin filename in .zip.")
    click.echo("If the grader ever fails, Autolab records a 0: mend the cause, and regrade.")


@bundle.command()
@out_option
@assignment_option
@seed_option
def gradescope(out: Path, assignment_file: Path | None, seed: int | None) -> None:
    """Write autograder.zip.

    \b
    Example:
      stringlab bundle gradescope --out gradescope
    """
    bundled = _load_and_warn(assignment_file, seed)
    assignment = bundled.assignment
    _write(out, gradescope_bundle(bundled))
    most = assignment.most_points(bonus=False)
    bonus = assignment.most_points(bonus=True)
    above = f"; the bonus takes scores up to {most + bonus:g}" if bonus else ""
    click.echo(f"\nUpload it to a programming assignment worth {most:g} points{above}.")


def _load_and_warn(file: Path | None, seed: int | None) -> Bundled:
    """Load the assignment. An instructor's file is refused if unstable, and warned of if unfit."""
    bundled = load_for_bundle(source_of(file, seed))
    if file and not bundled.source.is_pack:
        require_stable(bundled.source, bundled.assignment)
        warn_if_unfit(bundled.assignment)
    return bundled


def _autolab_names(keys: Iterable[str], renamings: tuple[str, ...]) -> dict[str, str]:
    """Return each problem's name in Autolab: its key, unless a --name gives another."""
    names = {key: key for key in keys}
    for renaming in renamings:
        key, _, name = map(str.strip, renaming.partition("="))
        if key not in names or not name or not name.isprintable():
            raise InputError(
                f"--name {renaming!r} should be PROBLEM=NAME, for a PROBLEM of {', '.join(names)}"
            )
        names[key] = name
    if len(set(names.values())) < len(names):
        raise InputError("two problems have the same --name, so one's points would be lost")
    return names


def _write(folder: Path, files: dict[str, bytes]) -> None:
    make_folder(folder)
    for name, data in files.items():
        write_whole(folder / name, data)
        click.echo(printable(f"Wrote {folder / name}"))
