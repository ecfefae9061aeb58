"""`stringlab assignment`."""

import os
from contextlib import suppress
from pathlib import Path

import click

from ..assignment import AssignmentError
from ..assignment.loaded import LoadedAssignment
from ..assignment.loading import PACK_SUFFIX, Source, read_source
from ..assignment.packs import pack as pack_assignment
from ..assignment.published import published
from ..authoring.fitness import Fitness, fitness_of, model_faults, models_report
from ..authoring.leaks import why_not_publishable
from ..authoring.mutation import MutationResult
from ..authoring.proposals import Proposal
from ..authoring.stability import require_stable
from ..authoring.templates import template
from ..core.errors import InputError
from ..core.files import make_folder, write_whole
from ..core.text import counted, join_words, printable, shortened
from ..reports.terminal_report import wrap
from ..running.process import child_processes
from .options import UserPath, seed_option, with_wildcards
from .terminal import complain, paint, progress_bar, show

_FILE = "assignment.py"
_MOST_EDITS_NAMED = 3
_BUILT_IN = "hw3b"


def _only_one(context: object, option: object, paths: tuple[Path, ...]) -> Path | None:
    """Refuse a repeated option, of which click would keep only the last."""
    if len(paths) > 1:
        raise click.BadParameter("give it once. For several files, name their folder")
    return paths[0] if paths else None


@click.group()
def assignment() -> None:
    """Write, test and pack an assignment of your own.

    \b
    Examples:
      stringlab assignment new hw4
      stringlab assignment test hw4/assignment.py
      stringlab assignment pack hw4/assignment.py --out hw4.pack
    """


@assignment.command()
@click.argument("folder", type=UserPath())
@click.option(
    "--from",
    "bases",
    metavar="PATH|hw3b",
    multiple=True,
    help="The solved file or folder that learners write; repeat it for several. Or hw3b.",
)
@click.option(
    "--tests",
    type=UserPath(),
    multiple=True,
    callback=_only_one,
    metavar="PATH",
    help="A file or folder of pytest or unittest tests, doctests, or .in and .out pairs. "
    "Default: the solution's own doctests and asserts.",
)
@click.option(
    "--starter",
    type=UserPath(),
    multiple=True,
    callback=_only_one,
    metavar="PATH",
    help="The file or folder that learners start from. Default: stubs.",
)
@click.option(
    "--given",
    type=UserPath(),
    metavar="PATH",
    multiple=True,
    help="Another file or folder that learners may read. The rest is private.",
)
@click.option(
    "--run",
    "commands",
    metavar="COMMAND",
    multiple=True,
    help="A test that is a command. Its output and exit status must be as for the solution.",
)
@click.option(
    "--leave-out",
    metavar="NAME",
    multiple=True,
    help="A test that is not to count, or a file or folder that is not to be copied.",
)
def new(
    folder: Path,
    bases: tuple[str, ...],
    tests: Path | None,
    starter: Path | None,
    given: tuple[Path, ...],
    commands: tuple[str, ...],
    leave_out: tuple[str, ...],
) -> None:
    """Write a short working FOLDER/assignment.py, to edit.

    With --from, run it in a course's folder. Work then gets full marks when it passes the tests
    that you have, under their own runner.

    \b
    Examples:
      stringlab assignment new hw4
      stringlab assignment new lab5 --from hw3b
      stringlab assignment new leap --from leap.py --tests leap_test.py
      stringlab assignment new shop --from src --tests tests --given data
      stringlab assignment new lab1 --from lab1.py --run "python ok --local"
    """
    path = folder / _FILE
    if os.path.lexists(path):
        raise InputError(f"{path} already exists: choose another folder")
    if bases in ((), (_BUILT_IN,)):
        if tests or starter or given or commands or leave_out:
            raise InputError("those options need --from, with the solution's file or folder")
        make_folder(folder)
        write_whole(path, template(bases[0] if bases else None).encode())
        click.echo(printable(str(path)))
        return

    from ..authoring.importing import Order, import_assignment  # Only here, to keep start-up short.

    solutions = [Path(each) for each in with_wildcards(bases)]
    imported = import_assignment(
        folder, Order(solutions, tests, starter, given, commands, leave_out)
    )
    for line in imported.summary:
        show(wrap(printable(line.strip()), "  - " if line.startswith(" ") else ""))
    for warning in imported.warnings:
        complain(f"warning: {warning}")
    click.echo(printable(str(path)))


@assignment.command()
@click.argument("file", type=UserPath())
@seed_option
def test(file: Path, seed: int | None) -> None:
    """Say whether an assignment is fit, and which mistakes it would miss.

    It proposes cases that would catch them.

    Exits with 0 if it is fit, 1 if it is not, and 2 if it cannot be loaded.

    \b
    Example:
      stringlab assignment test hw4/assignment.py
    """
    source = _authors_source(file, seed)
    with progress_bar("Trying small edits") as progress:
        fitness = fitness_of(source, child_processes(), progress)
    show(_describe_fitness(fitness))
    if fitness.faults:
        raise click.exceptions.Exit(1)


@assignment.command()
@click.argument("file", type=UserPath())
@click.option("--out", type=UserPath(), metavar="PACK", required=True, help="The file to write.")
@seed_option
def pack(file: Path, out: Path, seed: int | None) -> None:
    """Write one file for learners: all of the assignment but its code.

    \b
    Example:
      stringlab assignment pack hw4/assignment.py --out hw4.pack
    """
    if out.suffix.lower() == ".py" or out.is_dir():
        raise InputError(f"--out must name the pack's own file, such as {file.stem}{PACK_SUFFIX}")
    source = _authors_source(file, seed)
    loaded = source.load()
    data = pack_assignment(loaded)
    require_stable(source, loaded)
    require_publishable(loaded)
    warn_if_unfit(loaded)
    make_folder(out.parent)
    write_whole(out, data)
    click.echo(printable(str(out)))
    say_what_is_published(loaded, "pack")


def require_publishable(loaded: LoadedAssignment) -> None:
    """Refuse what would give an answer away, or fail the solution in learners' hands."""
    if obstacle := why_not_publishable(loaded, child_processes()):
        raise InputError(obstacle)


def say_what_is_published(loaded: LoadedAssignment, what: str) -> None:
    """Tell the author which files a pack or a site holds, and that it lacks the hidden cases."""
    public = published(loaded)
    if files := sorted(name for name, data in public.course_files.items() if data):
        listed = shortened(join_words(files), 2000)
        click.echo(printable(f"The {what} lets learners read {listed}."), err=True)
    shown = {problem.name: problem.points for problem in public.problems}
    problems = [
        each for each in loaded.problems if each.hidden or each.points > shown.get(each.name, 0)
    ]
    if problems:
        names = join_words([problem.name for problem in problems])
        points = sum(problem.worth - shown.get(problem.name, 0) for problem in problems)
        worth = "1 point" if points == 1 else f"{points:g} points"
        words = f"The {what} leaves out the hidden cases of {names} ({worth})."
        if loaded.without_hidden().test_sources.keys() - public.test_sources.keys():
            words += " That includes the tests that share a file with a hidden one."
        click.echo(printable(f"{words} Grade with the assignment's own file."), err=True)


def warn_if_unfit(loaded: LoadedAssignment) -> None:
    """Print a warning if `assignment test` would call the assignment unfit.

    It is no error, as a model may rightly use what a learner cannot.
    """
    with suppress(AssignmentError):  # Models that cannot be cut from their file cannot be tried.
        faults = list(model_faults(loaded, models_report(loaded, child_processes())))
        if faults:
            complain(f"warning: 'stringlab assignment test' finds it not fit to set. {faults[0]}")


def _authors_source(file: Path, seed: int | None) -> Source:
    """Read an assignment's .py file, given it or its folder. A pack is refused."""
    path = file / _FILE if (file / _FILE).is_file() else file
    source = read_source(path, seed)
    if source.is_pack:
        raise InputError(f"{file} is not a .py file: this needs the assignment's source")
    return source


def _describe_edits(name: str, result: MutationResult) -> list[str]:
    """Say how many edits the cases catch, and list the others under the text of their lines."""
    cases = counted(result.cases, "case")
    edits = counted(result.edits, "small edit")
    caught = result.edits - len(result.uncaught)
    verb = "catches" if result.cases == 1 else "catch"
    lines = [f"\n{name}: {cases} {verb} {caught:,} of {edits}."]
    if result.untried:
        lines.append(f"  There was no time to try {counted(result.untried, 'other edit')}.")
    last_location = ""
    for edit in result.uncaught:
        if edit.location != last_location:
            lines.append(printable(f"  {edit.code}"))
            last_location = edit.location
        lines.append(printable(f"    {edit.location}: {edit.change}"))
    return lines


def _describe_proposals(name: str, proposals: list[Proposal], has_valid: bool) -> list[str]:
    """List new cases as code for `examples=`, each under comments that say what it catches."""
    if not proposals:
        return []
    needs_tests = proposals[0].needs_a_test
    advice = "test these too, and import again" if needs_tests else f"add to the examples of {name}"
    lines = [f"  To catch more, {advice}:"]
    for proposal in proposals:
        for edit in proposal.catches[:_MOST_EDITS_NAMED]:
            lines.append(printable(f"    # catches {edit.location}: {edit.change}"))
        if others := proposal.catches[_MOST_EDITS_NAMED:]:
            lines.append(f"    # and {len(others):,} more")
        lines.append(printable(f"    {proposal.code}{'' if needs_tests else ','}"))
    if not has_valid:
        lines.append("  It has no valid=, so you must judge whether its statement allows these.")
    return lines


def _describe_fitness(fitness: Fitness) -> str:
    lines = [paint(printable(fitness.title), "title")]
    for name, problem in fitness.problems.items():
        lines += _describe_edits(name, problem)
        has_valid = name not in fitness.without_valid
        lines += _describe_proposals(name, fitness.proposals[name], has_valid)
    if any(problem.uncaught for problem in fitness.problems.values()):
        advice = (
            "A listed edit passes every case. If it would be a wrong answer, add a case for it."
        )
        lines.append("\n" + paint(wrap(advice, ""), "quiet"))
    speed = [f"{name}: {words}" for name, words in fitness.speed.items()]
    for title, tone, items in (
        ("Cases that demand speed", "title", speed),
        ("Worth a look", "warning", fitness.warnings),
        ("Not fit to set", "bad", fitness.faults),
    ):
        if items:
            lines.append("\n" + paint(f"{title}:", tone))
            lines += [wrap(printable(item), "  - ") for item in items]
    if not fitness.faults:
        verdict = "Fit to set: the models pass every case, repeat their answers and keep the rules."
        if fitness.problems.keys() != fitness.speed.keys():  # A model needs a package.
            verdict = "Fit to set, though not every model could be tried as a learner's file."
        lines.append("\n" + paint(verdict, "good"))
    return "\n".join(lines)
