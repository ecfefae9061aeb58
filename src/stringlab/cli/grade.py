"""`stringlab grade`: its options, and what it prints. classroom/class_run.py does the work."""

from contextlib import AbstractContextManager
from pathlib import Path

import click

from ..classroom.class_run import ClassResult, Listener, Progress, grade_class
from ..classroom.class_summary import Summary
from ..classroom.final_grades import reminders
from ..classroom.records import INDEX, Mark, Person, Reason, SubmissionResult, labels, owners_of
from ..classroom.run_inputs import GradeOptions
from ..classroom.submissions import LAYOUTS, DownloadContents
from ..core.text import counted, printable, shortened
from .finding import source_of
from .options import UserPath, assignment_option, out_option, seed_option
from .terminal import OWN_FAULT, complain, progress_bar

_MOST_WARNINGS = 3
_LONGEST_NOTICE = 800


@click.command()
@click.argument("submissions", type=UserPath(), required=False)
@out_option
@click.option("--roster", type=UserPath(), metavar="FILE", help="A gradebook or a list, to fill.")
@click.option("--column", metavar="TITLE", help="The roster's column for this assignment.")
@click.option("--marks", type=UserPath(), metavar="FILE", help="In place of FOLDER/marks.csv.")
@click.option("--due", metavar="TIME", help='The deadline, such as "2026-10-05 20:00".')
@click.option(
    "--late",
    metavar="RULE",
    help='Such as "10%/day", or "1/hour, grace 15 minutes, cutoff 2 days".',
)
@click.option("--timezone", metavar="ZONE", help="Such as America/New_York, if not this machine's.")
@click.option("--update", is_flag=True, help="Regrade only these submissions, and keep the rest.")
@click.option("--learner", metavar="WHO", help="With --update: whose the submission is.")
@click.option("--remove", metavar="WHO", multiple=True, help="Take this submission's row out.")
@click.option(
    "--layout",
    type=click.Choice(LAYOUTS, case_sensitive=False),
    metavar="NAME",
    help=f"How the submissions name their learners, if that is unclear: {', '.join(LAYOUTS)}.",
)
@click.option("--explain", is_flag=True, help="Put a trace and the line at fault on each page.")
@assignment_option
@click.option("--unconfined", is_flag=True, help="Run the code with your own access.")
@click.option("--confine", is_flag=True, help="Use a sandbox, as is the default.")
@seed_option
def grade(
    submissions: Path | None,
    out: Path,
    roster: Path | None,
    column: str | None,
    marks: Path | None,
    due: str | None,
    late: str | None,
    timezone: str | None,
    update: bool,
    learner: str | None,
    remove: tuple[str, ...],
    layout: str | None,
    explain: bool,
    assignment_file: Path | None,
    unconfined: bool,
    confine: bool,
    seed: int | None,
) -> None:
    """Grade a folder or a zip of SUBMISSIONS, as a learning platform hands it out.

    Writes grades.csv, index.html and a feedback page for each learner. The learners' code runs
    in a sandbox. Without SUBMISSIONS, it applies the marks and the roster to the results in
    FOLDER, and runs nobody's code.

    \b
    Examples:
      stringlab grade examples/class --out results
      stringlab grade submissions.zip --out results --roster grades-export.csv
      stringlab grade --out results
      stringlab grade --out results --due "2026-10-05 20:00" --late "10%/day"
      stringlab grade resubmitted --out results --update
      stringlab grade hw3b.py --out results --update --learner "Learner Five"
      stringlab grade submissions.zip --out results --assignment hw4.py
    """
    options = GradeOptions(
        roster=roster,
        column=column,
        marks=marks,
        due=due,
        late=late,
        timezone=timezone,
        update=update,
        learner=learner,
        remove=remove,
        layout=layout,
        explain=explain,
        unconfined=unconfined and not confine,
        assignment_file=assignment_file,
    )
    result = grade_class(
        submissions, out, source_of(assignment_file, seed), options, _ProgressPrinter()
    )

    if not submissions:
        opening = "No code was run. There are scores for"
    elif update and not result.is_set_aside:
        regraded = owners_of(result.new_results, result.published.summary.people)
        opening = f"Regraded {labels(regraded)}. There are scores for"
    else:
        opening = "Graded"
    _print_results(result, opening)
    _print_held(result.new_results)
    if _nobody_attempted(result.new_results):
        title = result.published.summary.scheme.title
        complain(f"nobody attempted {title}. For another homework, add --assignment")
    if result.faults:
        _print_faults(result)
        raise click.exceptions.Exit(OWN_FAULT)


class _ProgressPrinter(Listener):
    """Prints what happens during a run."""

    def found(self, found: DownloadContents) -> None:
        click.echo(f"Found {found.description}.")
        if found.skipped:
            complain(f"skipped, as nobody's homework: {shortened(', '.join(found.skipped), 200)}")
        # These are said before the grading, since the instructor may want to stop and settle them.
        names_by_warning: dict[str, list[str]] = {}
        for submission in found.submissions:
            learner = submission.learner
            if learner.doubt:
                names_by_warning.setdefault(learner.doubt, []).append(learner.name)
            elif submission.reason is Reason.SEVERAL_LEARNERS:
                names_by_warning.setdefault(submission.note, []).append(learner.name)
        for warning, names in list(names_by_warning.items())[:_MOST_WARNINGS]:
            complain(f"{shortened(', '.join(names), 100)}: {warning}")

    def grading(self) -> AbstractContextManager[Progress]:
        return progress_bar("Grading", after_seconds=0)

    def interrupted(self, learners_done: int, folder: Path) -> None:
        complain(f"interrupted; the results of {counted(learners_done, 'learner')} are in {folder}")

    def interrupted_too_late(self, notices: list[str]) -> None:
        complain("interrupted, but this run's results had already replaced the earlier ones")
        for notice in notices:
            complain(notice)


def _print_results(result: ClassResult, opening: str) -> None:
    """Print how many have scores, the files that were written, and the notices."""
    summary = result.published.summary
    graded = sum(person.score is not None for person in summary.people)
    marked = sum(_is_mark_applied(person) for person in summary.people)
    click.echo(printable(f"{opening} {graded:,} of {counted(len(summary.people), 'learner')}."))
    if graded < len(summary.people):
        click.echo("The note column says why the others have no score.")
    if marked:
        click.echo(f"Applied marks for {counted(marked, 'learner')}.")
    if summary.deadline:
        late = counted(sum(person.is_late for person in summary.people), "learner")
        click.echo(f"{summary.deadline.words} Late: {late}. For another zone, give --timezone.")
    if summary.likenesses:
        click.echo("Some solutions are much alike: the index lists them.")
    for path in result.published.paths:
        line = f"  {path}"
        if result.gradebook and path.name == result.gradebook.file:
            line += f": {result.gradebook.description}"
        click.echo(printable(line))
    print_notices(summary)
    for notice in result.published.notices:
        complain(notice)


def print_notices(summary: Summary) -> None:
    """Print what the index asks the instructor to look at, without the ends of long lists."""
    for notice in [*summary.notices, *reminders(summary.people)]:
        if len(notice) > _LONGEST_NOTICE and (cut := notice.rfind("; ", 0, _LONGEST_NOTICE)) > 0:
            notice = f"{notice[:cut]}; and more. {INDEX} has the whole list."
        complain(notice)


def _print_held(submissions: list[SubmissionResult]) -> None:
    """Name each learner whose work could not be judged fairly here, and why."""
    for submission in submissions:
        if submission.reason in (Reason.NEWER_SYNTAX, Reason.DIFFERING_MODULE):
            complain(f"{submission.learner.label} has no score: {submission.remark}")


def _is_mark_applied(person: Person) -> bool:
    """Tell whether someone has a mark that shows. A deduction needs a score to be taken from."""
    if person.score is not None:
        return person.typed != Mark() or bool(person.mark.judgement or person.mark.remarks)
    return person.mark.override is not None or bool(person.mark.comment or person.mark.remarks)


def _nobody_attempted(submissions: list[SubmissionResult]) -> bool:
    """Tell whether files were graded, and none of them attempts any problem."""
    statuses: set[str] = set()
    for submission in submissions:
        if submission.report:
            statuses.update(result.status for result in submission.report.problems.values())
    return statuses == {"not_attempted"}


def _print_faults(result: ClassResult) -> None:
    first = result.faults[0]
    count = counted(len(result.faults), "file")
    message = f"could not grade {count}, such as {first.file}: {first.remark}"
    if result.is_set_aside:
        message += "; the earlier results are kept"
    complain(message)
