"""`stringlab grade`."""

from pathlib import Path

import click

from .._text import counted, printable, shortened
from ..classroom.marking import Marking
from ..classroom.output import FEEDBACK, GRADES, INDEX, Output
from ..classroom.pile import open_pile
from ..classroom.roster import Roster, take_roster
from ..grading.running.confinement import Confinement, require_bubblewrap, why_no_bubblewrap
from .terminal import complain, out_option, progress_bar


@click.command()
@click.argument("submissions", type=click.Path(path_type=Path))
@out_option
@click.option("--confine", is_flag=True, help="Refuse to run without bubblewrap.")
def grade(submissions: Path, out: Path, confine: bool) -> None:
    """Grade a folder or a zip of SUBMISSIONS.

    Writes grades.csv, index.html and a feedback page for each learner. Where bubblewrap works,
    it confines the learners' code.

    \b
    Examples:
      stringlab grade examples/class --out results
      stringlab grade submissions.zip --out results --confine
    """
    if out.resolve() == submissions.resolve():
        raise ValueError("--out must not be the folder of submissions itself")
    with open_pile(submissions, leave_out=out) as entries:
        roster = take_roster(entries)
        if not roster.handins:
            raise ValueError(f"{submissions} holds no submissions")
        confinement = _confinement(confine, hidden=(submissions, out))
        if roster.skipped:
            complain(f"skipped, as nobody's homework: {shortened(', '.join(roster.skipped), 200)}")
        _mark(roster, out, confinement)


def _confinement(is_required: bool, hidden: tuple[Path, ...]) -> Confinement:
    if is_required:
        require_bubblewrap()
    elif why_not := why_no_bubblewrap():
        complain(
            f"warning: {why_not}, so the learners' code runs unconfined, with your own access to "
            "files and the network. --confine refuses to run that way"
        )
        return Confinement()
    return Confinement(bubblewrap=True, hidden=hidden)


def _mark(roster: Roster, out: Path, confinement: Confinement) -> None:
    with Output(out) as output:
        marking = Marking(roster, output)
        try:
            with progress_bar("Grading", after_seconds=0) as progress:
                marking.run(confinement, progress)
        except KeyboardInterrupt:
            if done := len(marking.rows):
                marking.give_up()
                folder = output.publish(marking.rows, roster.skipped, is_complete=False)
                complain(f"interrupted; the results of {counted(done, 'learner')} are in {folder}")
            raise
        output.publish(marking.rows, roster.skipped, is_complete=True)
    graded = sum(row.report is not None for row in marking.rows)
    click.echo(f"Graded {graded} of {counted(len(marking.rows), 'learner')}.")
    if graded < len(marking.rows):
        click.echo("The note column says why the others have no score.")
    for name in INDEX, GRADES, FEEDBACK:
        click.echo(printable(f"  {out / name}"))
