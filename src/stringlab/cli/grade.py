"""`stringlab grade`."""

from pathlib import Path

import click

from .._errors import InputError
from .._text import counted, printable, shortened
from ..assignment import Assignment
from ..classroom.marking import Marking
from ..classroom.output import FEEDBACK, GRADES, INDEX, Output
from ..classroom.pile import open_pile
from ..classroom.roster import Roster, require_no_homework_in, take_roster
from ..classroom.workers import Setup
from ..grading.running.confinement import Confinement, require_bubblewrap, why_no_bubblewrap
from .finding import source_of
from .options import UserPath, assignment_option, confine_option, out_option, seed_option
from .terminal import OWN_FAULT, complain, progress_bar


@click.command()
@click.argument("submissions", type=UserPath())
@out_option
@assignment_option
@confine_option
@seed_option
def grade(
    submissions: Path, out: Path, assignment_file: Path | None, confine: bool, seed: int | None
) -> None:
    """Grade a folder or a zip of SUBMISSIONS.

    Writes grades.csv, index.html and a feedback page for each learner. Where bubblewrap works,
    it confines the learners' code.

    \b
    Examples:
      stringlab grade examples/class --out results
      stringlab grade submissions.zip --out results --assignment hw4.py --confine
    """
    source = source_of(assignment_file, seed)
    assignment = source.load()
    require_no_homework_in(out, submissions, assignment)
    with open_pile(submissions, leave_out=out) as entries:
        # The assignment's own file may lie among the submissions, and is nobody's.
        own = assignment_file and assignment_file.resolve()
        entries = [e for e in entries if not own or submissions.resolve() / e.path != own]
        roster = take_roster(entries, assignment)
        if not roster.handins:
            raise InputError(f"{submissions} holds no submissions")
        confinement = _confinement(confine, hidden=(submissions, out))
        if roster.skipped:
            complain(f"skipped, as nobody's homework: {shortened(', '.join(roster.skipped), 200)}")
        _mark(roster, out, assignment, Setup(source, assignment.cases, confinement))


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


def _mark(roster: Roster, out: Path, assignment: Assignment, setup: Setup) -> None:
    with Output(out, assignment) as output:
        marking = Marking(roster, output)
        try:
            with progress_bar("Grading", after_seconds=0) as progress:
                marking.run(setup, progress)
        except (KeyboardInterrupt, SystemExit):
            if done := len(marking.rows):
                marking.give_up()
                folder = output.publish(marking.rows, roster.skipped, is_complete=False)
                complain(f"interrupted; the results of {counted(done, 'learner')} are in {folder}")
            raise
        is_complete = not (marking.faults and output.has_earlier_run)
        folder = output.publish(marking.rows, roster.skipped, is_complete)
    graded = sum(row.report is not None for row in marking.rows)
    click.echo(f"Graded {graded:,} of {counted(len(marking.rows), 'learner')}.")
    if graded < len(marking.rows):
        click.echo("The note column says why the others have no score.")
    for name in INDEX, GRADES, FEEDBACK:
        click.echo(printable(f"  {folder / name}"))
    if marking.faults:
        first, kept = marking.faults[0], "" if is_complete else f"; {out} keeps its earlier results"
        count = counted(len(marking.faults), "file")
        complain(f"could not grade {count}, such as {first.file}: {first.remark}{kept}")
        raise click.exceptions.Exit(OWN_FAULT)
