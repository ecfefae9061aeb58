"""`stringlab grade`."""

from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import click

from .._support.errors import InputError
from .._support.text import counted, printable, shortened
from ..assignment import Assignment
from ..authoring.solved import home_of
from ..classroom.drawing import labels
from ..classroom.fingerprints import Fingerprinter
from ..classroom.handins import LAYOUTS, Handins, find_handins, require_no_homework_in
from ..classroom.marking import Marking
from ..classroom.output import Output, holds_results
from ..classroom.pile import Pile, is_zip, lone_file, open_pile, without
from ..classroom.results import Results, terms_of
from ..classroom.revision import Additions, Published, Revision
from ..classroom.updating import Update
from ..classroom.workers import Setup
from ..reports.row import Mark
from ..reports.summary import Scheme
from ..running.confinement import Confinement, require_bubblewrap, why_no_bubblewrap
from .finding import source_of
from .options import UserPath, assignment_option, confine_option, out_option, seed_option
from .terminal import OWN_FAULT, complain, progress_bar

_MOST_WARNINGS = 3


@click.command()
@click.argument("submissions", type=UserPath(), required=False)
@out_option
@click.option("--roster", type=UserPath(), metavar="FILE", help="A gradebook or a list, to fill.")
@click.option("--column", metavar="TITLE", help="The roster's column for this assignment.")
@click.option("--marks", type=UserPath(), metavar="FILE", help="In place of FOLDER/marks.csv.")
@click.option("--update", is_flag=True, help="Regrade only these submissions, and keep the rest.")
@click.option(
    "--layout",
    type=click.Choice(LAYOUTS, case_sensitive=False),
    metavar="NAME",
    help=f"How the pile names learners, if that is unclear: {', '.join(LAYOUTS)}.",
)
@assignment_option
@confine_option
@seed_option
def grade(
    submissions: Path | None,
    out: Path,
    roster: Path | None,
    column: str | None,
    marks: Path | None,
    update: bool,
    layout: str | None,
    assignment_file: Path | None,
    confine: bool,
    seed: int | None,
) -> None:
    """Grade a folder or a zip of SUBMISSIONS, as a learning platform hands it out.

    Writes grades.csv, index.html and a feedback page for each learner. Where bubblewrap works,
    it confines the learners' code. Without SUBMISSIONS, it applies the marks and the roster to
    the results in FOLDER, and runs nobody's code.

    \b
    Examples:
      stringlab grade examples/class --out results
      stringlab grade submissions.zip --out results --roster grades-export.csv
      stringlab grade --out results
      stringlab grade resubmitted --out results --update
      stringlab grade submissions.zip --out results --assignment hw4.py --confine
    """
    if (update or not submissions) and not holds_results(out):
        raise InputError(f"{out} has no results yet: grade the class's SUBMISSIONS first")
    source = source_of(assignment_file, seed)
    assignment, additions = source.load(), Additions(roster, column, marks)
    if not submissions:
        with Output(out) as output:
            revision = Revision(output, Scheme.of(assignment), additions, "redraw")
            published = revision.publish(replace(revision.base, rows=[]))
            _tell(published, revision, "No code was run. There are scores for")
        return
    require_no_homework_in(out, submissions, assignment)
    with ExitStack() as stack:
        if update and not (submissions.is_dir() or is_zip(submissions)):
            folder, entries = submissions.parent, [lone_file(submissions)]
        else:
            folder, entries = submissions, stack.enter_context(open_pile(submissions, out))
        pile = Pile(folder.resolve().name, without(assignment_file, entries, folder))
        found = None if update else find_handins(pile, assignment, layout)
        if not pile.entries or (found and not found.handins):
            raise InputError(f"{submissions} holds no submissions")
        confinement = _confinement(confine, hidden=(submissions, out))
        output = stack.enter_context(Output(out))
        revision = Revision(output, Scheme.of(assignment), additions, "update" if update else "all")
        if update and seed is None and revision.base.seed is not None and not source.is_pack:
            source = source._replace(seed=revision.base.seed)  # The rest of the class met these.
            assignment = source.load()
        if not found:
            part = Update(assignment, layout, revision.earlier)
            found = part.handins(submissions, folder, pile.entries)
        _announce(found)
        setup = Setup(source, assignment.cases, confinement, Fingerprinter(assignment))
        _mark(found, revision, assignment, setup, update)


def _confinement(is_required: bool, hidden: tuple[Path, ...]) -> Confinement:
    if is_required:
        require_bubblewrap()
    elif why_not := why_no_bubblewrap():
        complain(
            f"warning: {why_not}, so the learners' code runs unconfined, with your own access to "
            "files and the network. --confine refuses to run that way"
        )
        return Confinement(hidden=hidden)
    return Confinement(bubblewrap=True, hidden=hidden)


def _announce(found: Handins) -> None:
    click.echo(f"Found {found.layout}.")
    if found.skipped:
        complain(f"skipped, as nobody's homework: {shortened(', '.join(found.skipped), 200)}")
    warnings: dict[str, list[str]] = {}
    for learner, _, note in found.handins:
        if words := learner.doubt or (note if "--layout" in note else ""):
            warnings.setdefault(words, []).append(learner.name)
    for words, names in list(warnings.items())[:_MOST_WARNINGS]:
        complain(f"{shortened(', '.join(names), 100)}: {words}")


def _mark(
    found: Handins, revision: Revision, assignment: Assignment, setup: Setup, is_update: bool
) -> None:
    marking, models = Marking(found.handins), _model_fingerprints(assignment, setup)

    def results() -> Results:
        known = models or (revision.base.models if is_update else {})
        fresh = replace(revision.base, rows=marking.rows, skipped=found.skipped)
        return replace(fresh, models=known, seed=setup.source.seed, terms=terms_of(assignment))

    try:
        with progress_bar("Grading", after_seconds=0) as progress:
            marking.run(setup, progress)
    except (KeyboardInterrupt, SystemExit):
        if done := len(marking.rows):
            marking.give_up()
            folder = revision.publish_aside(results()).paths[0].parent
            complain(f"interrupted; the results of {counted(done, 'learner')} are in {folder}")
        raise
    is_complete = not (marking.faults and revision.has_earlier_run)
    published = (revision.publish if is_complete else revision.publish_aside)(results())
    regraded = f"Regraded {labels(marking.rows)}. There are scores for"
    _tell(published, revision, regraded if is_update and is_complete else "Graded")
    results_run = (r for row in marking.rows if row.report for r in row.report.problems.values())
    if {result.status for result in results_run} == {"not_attempted"}:
        complain(f"nobody attempted {assignment.title}. For another homework, add --assignment")
    if marking.faults:
        first, kept = marking.faults[0], "" if is_complete else "; the earlier results are kept"
        count = counted(len(marking.faults), "file")
        complain(f"could not grade {count}, such as {first.file}: {first.remark}{kept}")
        raise click.exceptions.Exit(OWN_FAULT)


def _model_fingerprints(assignment: Assignment, setup: Setup) -> dict[str, str]:
    models: dict[str, str] = {}
    for problem in () if setup.source.is_pack else assignment.problems:
        with suppress(InputError):  # A model that is no plain def has no text to be copied.
            home = home_of(problem)
            models |= setup.fingerprinter.of(home.outline, {problem.name: home.function})
    return models


def _tell(published: Published, revision: Revision, opening: str) -> None:
    rows, likenesses = published.summary.rows, published.summary.likenesses
    graded = sum(row.scores is not None for row in rows)
    click.echo(printable(f"{opening} {graded:,} of {counted(len(rows), 'learner')}."))
    if graded < len(rows):
        click.echo("The note column says why the others have no score.")
    if marked := sum(row.mark != Mark() for row in rows):
        click.echo(f"Applied marks for {counted(marked, 'learner')}.")
    if likenesses:
        click.echo("Some solutions are much alike: the index lists them.")
    for path in published.paths:
        book = revision.gradebook
        detail = f": {book.description}" if book and path.name == book.file else ""
        click.echo(printable(f"  {path}{detail}"))
    for notice in published.notices:
        complain(notice)
