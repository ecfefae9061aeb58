"""Grade a class, from its submissions to its results folder."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from stringlab.assignment import Assignment
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.assignment.loading import Source
from stringlab.authoring.fitness import model_faults, models_report
from stringlab.authoring.stability import require_stable
from stringlab.classroom.batch import Batch, Progress
from stringlab.classroom.people.gradebook import Gradebook
from stringlab.classroom.results.folder import ResultsFolder, holds_results
from stringlab.classroom.results.inputs import RunInputs, Scope, read_inputs
from stringlab.classroom.results.model import Results
from stringlab.classroom.results.publishing import Published, draft, publish_aside, put_in_place
from stringlab.classroom.results.replacing import Replacer
from stringlab.classroom.results.terms import judging_of, terms_of
from stringlab.classroom.results.update import UpdateFinder
from stringlab.classroom.row import Reason, Row
from stringlab.classroom.scheme import Scheme
from stringlab.classroom.similarity.fingerprints import Fingerprinter
from stringlab.classroom.submissions.download import lone_file, open_entries, without_file
from stringlab.classroom.submissions.entry import Download, Entry
from stringlab.classroom.submissions.finding import (
    FoundSubmissions,
    find_submissions,
    require_no_homework_in,
)
from stringlab.classroom.submissions.zips import is_zip
from stringlab.classroom.workers import SANDBOX_ADVICE, Setup
from stringlab.core.errors import InputError
from stringlab.grading.suite import needs_of
from stringlab.running.libraries import installed
from stringlab.running.probe import NoSandboxError, with_sandbox
from stringlab.running.process import Launcher
from stringlab.running.sandboxes import Confinement


@dataclass(frozen=True)
class Options:
    """The options of `stringlab grade`. A roster, a column or marks are remembered once given."""

    roster: Path | None = None
    column: str | None = None
    marks: Path | None = None
    update: bool = False
    learner: str | None = None
    """With `update`, whose all the submissions are."""
    remove: tuple[str, ...] = ()
    """Whose rows to take out, in a run without submissions."""
    layout: str | None = None
    unconfined: bool = False
    assignment_file: Path | None = None
    """Where the assignment was read from, since it may lie among the submissions."""


class Listener:
    """Hears what happens during a run, and does nothing. The command's subclass prints it."""

    def found(self, found: FoundSubmissions) -> None:
        """Hear what is about to be graded."""

    def grading(self) -> AbstractContextManager[Progress]:
        """Return a context that lasts for the grading, and gives a function to call as it goes."""
        return nullcontext(lambda done, total: None)

    def interrupted(self, learners_done: int, folder: Path) -> None:
        """Hear where the results so far were put, after Ctrl-C."""

    def interrupted_too_late(self, notices: list[str]) -> None:
        """Hear that Ctrl-C came when the new results were already in place."""


@dataclass(frozen=True)
class ClassResult:
    """What a run did."""

    published: Published
    gradebook: Gradebook | None
    new_rows: list[Row]
    """The rows of the submissions that this run was given."""
    is_set_aside: bool = False
    """Whether it went to interrupted/, so that a fault of ours would replace no earlier grade."""

    @property
    def faults(self) -> list[Row]:
        """The rows that have no score because stringlab itself failed."""
        return [row for row in self.new_rows if row.reason is Reason.OWN_FAULT]


def grade_class(
    submissions: Path | None,
    out: Path,
    source: Source,
    options: Options | None = None,
    listener: Listener | None = None,
) -> ClassResult:
    """Grade a folder or a zip of submissions on an assignment, and write the results to `out`.

    Without submissions, run nobody's code, and apply the roster and the marks to the results that
    are there. Raises InputError for an input that cannot be used, and leaves those results alone.
    """
    options = options or Options()
    listener = listener or Listener()
    _require_fitting_options(options, has_submissions=bool(submissions))
    if (options.update or not submissions) and not holds_results(out):
        raise InputError(f"{out} has no results yet: grade the class's SUBMISSIONS first")
    assignment = source.load()
    if not submissions:
        with ResultsFolder(out) as folder:
            inputs = _read_inputs(out, assignment, Scope.NOBODY, options)
            if options.remove:
                replacer = _replacer(inputs)
                for who in options.remove:
                    replacer.remove(who)
                inputs = replace(inputs, changes=replacer.changes)
            published = _publish(folder, inputs, inputs.base, listener)
            return ClassResult(published, inputs.gradebook, new_rows=[])

    require_no_homework_in(out, submissions, assignment)
    installed(needs_of(assignment).libraries)  # If one is missing, nobody is graded.
    require_stable(source, assignment)
    with _open_submissions(submissions, out, options) as (root, entries):
        # What can be refused is refused before the results folder is made.
        found = None
        if not options.update:
            download = Download(root.resolve().name, entries)
            found = find_submissions(download, assignment, options.layout)
        if not entries or (found and not found.submissions):
            raise InputError(f"{submissions} holds no submissions")
        confinement = _choose_confinement(options, (submissions, out), assignment)

        with ResultsFolder(out) as folder:
            scope = Scope.SOME if options.update else Scope.EVERYONE
            inputs = _read_inputs(out, assignment, scope, options)
            if found is None:  # An update needs the earlier results for its seed and its learners.
                source, assignment = _with_earlier_seed(source, assignment, inputs.base.seed)
                replacer = _replacer(inputs)
                finder = UpdateFinder(assignment, options.layout, replacer)
                if options.learner:
                    found = finder.find_for(options.learner, root, entries)
                else:
                    found = finder.find(submissions, root, entries)
                inputs = replace(inputs, changes=replacer.changes)
            listener.found(found)
            setup = Setup(source, assignment.cases, confinement, Fingerprinter(assignment))
            return _grade_and_publish(found, assignment, setup, folder, inputs, listener)


def _require_fitting_options(options: Options, has_submissions: bool) -> None:
    if options.learner is not None and not (options.update and has_submissions):
        raise InputError("--learner says whose SUBMISSIONS are, so it needs them and --update")
    if options.learner is not None and not options.learner.strip():
        raise InputError("--learner needs a name or an id")
    if options.remove and has_submissions:
        raise InputError("--remove is a run of its own: leave out SUBMISSIONS")


def _replacer(inputs: RunInputs) -> Replacer:
    assert inputs.earlier  # A folder without results has been refused.
    return Replacer(inputs.earlier, inputs.roster)


def _read_inputs(
    out: Path, assignment: LoadedAssignment, scope: Scope, options: Options
) -> RunInputs:
    scheme = Scheme.of(assignment)
    # An update compares new files with stored ones, whose fingerprints may be of an earlier kind.
    fingerprinter = Fingerprinter(assignment) if scope is Scope.SOME else None
    return read_inputs(
        out,
        scheme,
        scope,
        roster=options.roster,
        column=options.column,
        marks=options.marks,
        fingerprinter=fingerprinter,
    )


@contextmanager
def _open_submissions(
    path: Path, out: Path, options: Options
) -> Iterator[tuple[Path, list[Entry]]]:
    """Give the folder or zip that holds the submissions, and its entries."""
    opened: AbstractContextManager[list[Entry]]
    if options.update and not path.is_dir() and not is_zip(path):
        root = path.parent
        opened = nullcontext([lone_file(path)])
    else:
        root = path
        opened = open_entries(path, leave_out=out)
    with opened as entries:
        if options.assignment_file:
            entries = without_file(entries, root, options.assignment_file)
        yield root, entries


def _choose_confinement(
    options: Options, hidden: tuple[Path, ...], assignment: LoadedAssignment
) -> Confinement:
    """Find a sandbox that holds, unless the instructor has chosen to do without."""
    if options.unconfined:
        return Confinement(hidden=hidden)
    try:
        confinement = with_sandbox(Confinement(hidden=hidden))
    except NoSandboxError as error:
        raise InputError(
            f"{error}, so nobody's code was run. Grade on Linux or in WSL, or on a platform (see "
            "'stringlab bundle'). Or add --unconfined, to run the class's code with your own "
            "access to files and the network"
        ) from None
    if confinement.sandbox != "bubblewrap" and assignment.solution and assignment.course:
        report = models_report(assignment, Launcher(confinement))
        if report.score < report.max_score:  # The import may have been proved under bubblewrap.
            fault = next(model_faults(assignment, report), "")
            raise InputError(
                f"nobody was graded. {fault} {SANDBOX_ADVICE.format(confinement.sandbox)}"
            )
    return confinement


def _with_earlier_seed(
    source: Source, assignment: LoadedAssignment, earlier_seed: int | None
) -> tuple[Source, Assignment]:
    """Draw the cases that the rest of the class met, unless this run has its own seed or a pack."""
    if earlier_seed is None or source.seed is not None or source.is_pack:
        return source, assignment
    source = source._replace(seed=earlier_seed)
    return source, source.load()


def _grade_and_publish(
    found: FoundSubmissions,
    assignment: LoadedAssignment,
    setup: Setup,
    folder: ResultsFolder,
    inputs: RunInputs,
    listener: Listener,
) -> ClassResult:
    """Grade the submissions and write the results, to interrupted/ if they are not whole."""
    # A pack has no model answers, but an update with one can use those of the earlier run.
    models = {} if setup.source.is_pack else setup.fingerprinter.of_models(assignment)
    if not models and inputs.scope is Scope.SOME:
        models = inputs.base.model_fingerprints
    results = replace(
        inputs.base,
        skipped=found.skipped,
        model_fingerprints=models,
        seed=setup.source.seed,
        is_confined=bool(setup.confinement.sandbox),
        terms=terms_of(assignment),
        judging=judging_of(assignment),
    )

    batch = Batch(found.submissions)
    try:
        with listener.grading() as progress:
            batch.grade(setup, progress)
        results = replace(results, rows=batch.rows)
        has_faults = any(row.reason is Reason.OWN_FAULT for row in results.rows)
        if has_faults and inputs.earlier:
            published = publish_aside(folder, inputs, results)
            return ClassResult(published, inputs.gradebook, results.rows, is_set_aside=True)
        published = _publish(folder, inputs, results, listener)
    except (KeyboardInterrupt, SystemExit):
        learners_done = len(batch.rows)
        if learners_done and folder.has_draft:
            batch.record_interruption()
            published = publish_aside(folder, inputs, replace(results, rows=batch.rows))
            listener.interrupted(learners_done, published.paths[0].parent)
        raise
    return ClassResult(published, inputs.gradebook, results.rows)


def _publish(
    folder: ResultsFolder, inputs: RunInputs, results: Results, listener: Listener
) -> Published:
    """Replace the folder's results. `results` has only the rows that this run graded."""
    drafted = draft(folder, inputs, results)
    try:
        return put_in_place(folder, inputs, drafted)
    except (KeyboardInterrupt, SystemExit):
        if not folder.has_draft:
            listener.interrupted_too_late(drafted.notices)
        raise
