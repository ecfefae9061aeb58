"""Grade a class, from its submissions to its results folder."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from ..assignment.loaded import LoadedAssignment
from ..assignment.loading import Source
from ..authoring.fitness import model_faults, models_report
from ..authoring.stability import require_stable
from ..core.errors import InputError
from ..core.text import join_words, reason
from ..grading.suite import needs_of
from ..grading.work import Work
from ..running.libraries import installed
from ..running.probe import NoSandboxError, with_sandbox
from ..running.process import Launcher
from ..running.sandboxes import Confinement
from .attachments import keep_attachments
from .download import Download, FileEntry, is_zip, lone_file, open_entries, without_file
from .publishing import Published, draft, publish_aside, put_in_place
from .records import Reason, Results, SubmissionResult
from .results_folder import ResultsFolder, holds_results
from .roster import Gradebook
from .run_inputs import GradeOptions, RunInputs, RunScope, read_inputs
from .similarity import Fingerprinter
from .submissions import DownloadContents, FoundSubmission, find_submissions, require_no_homework_in
from .update import UpdateFinder, judging_of, terms_of
from .workers import SANDBOX_ADVICE, WorkerSetup, grade_all

Progress = Callable[[int, int], None]
"""Is told how many submissions are done, and how many there are."""
_DIFFERS = (
    "their own {} differs from the course's private one. If learners are to write it, import the "
    "assignment again with a --from for it. If not, take their copy out, and grade them again"
)

_INTERRUPTED = SubmissionResult(remark="the run was interrupted", reason=Reason.INTERRUPTED)


class Listener:
    """Hears what happens during a run, and does nothing. The command's subclass prints it."""

    def found(self, found: DownloadContents) -> None:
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
    new_results: list[SubmissionResult]
    """Those of the submissions that this run was given."""
    is_set_aside: bool = False
    """Whether it went to interrupted/, so that a fault of ours would replace no earlier grade."""

    @property
    def faults(self) -> list[SubmissionResult]:
        """The submissions that have no score because stringlab itself failed."""
        return [each for each in self.new_results if each.reason is Reason.OWN_FAULT]


def grade_class(
    submissions: Path | None,
    out: Path,
    source: Source,
    options: GradeOptions | None = None,
    listener: Listener | None = None,
) -> ClassResult:
    """Grade a folder or a zip of submissions on an assignment, and write the results to `out`.

    Without submissions, run nobody's code, and apply the roster and the marks to the results that
    are there. Raises InputError for an input that cannot be used, and leaves those results alone.
    """
    options = options or GradeOptions()
    listener = listener or Listener()
    _require_fitting_options(options, has_submissions=bool(submissions))
    if (options.update or not submissions) and not holds_results(out):
        raise InputError(f"{out} has no results yet: grade the class's SUBMISSIONS first")
    assignment = source.load()
    if not submissions:
        with ResultsFolder(out) as folder:
            inputs = read_inputs(out, assignment, RunScope.NOBODY, options)
            if options.remove:
                replacer = inputs.replacer()
                for who in options.remove:
                    replacer.remove(who)
            published = _publish(folder, inputs, inputs.base, listener)
            return ClassResult(published, inputs.gradebook, new_results=[])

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
            scope = RunScope.SOME if options.update else RunScope.EVERYONE
            inputs = read_inputs(out, assignment, scope, options)
            if found is None:  # An update needs the earlier results for its seed and its learners.
                source, assignment = _with_earlier_seed(source, assignment, inputs.base.seed)
                finder = UpdateFinder(submissions, root, entries, assignment, inputs.replacer())
                if options.learner:
                    found = finder.find_for(options.learner)
                else:
                    found = finder.find(options.layout)
            listener.found(found)
            fingerprinter = Fingerprinter(assignment)
            setup = WorkerSetup(
                source, assignment.cases, confinement, fingerprinter, options.explain
            )
            return _grade_and_publish(found, assignment, setup, folder, inputs, listener)


def _require_fitting_options(options: GradeOptions, has_submissions: bool) -> None:
    if options.learner is not None and not (options.update and has_submissions):
        raise InputError("--learner says whose SUBMISSIONS are, so it needs them and --update")
    if options.learner is not None and not options.learner.strip():
        raise InputError("--learner needs a name or an id")
    if options.remove and has_submissions:
        raise InputError("--remove is a run of its own: leave out SUBMISSIONS")


@contextmanager
def _open_submissions(
    path: Path, out: Path, options: GradeOptions
) -> Iterator[tuple[Path, list[FileEntry]]]:
    """Give the folder or zip that holds the submissions, and its entries."""
    opened: AbstractContextManager[list[FileEntry]]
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
    options: GradeOptions, hidden: tuple[Path, ...], assignment: LoadedAssignment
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
) -> tuple[Source, LoadedAssignment]:
    """Draw the cases that the rest of the class met, unless this run has its own seed or a pack."""
    if earlier_seed is None or source.seed is not None or source.is_pack:
        return source, assignment
    source = source._replace(seed=earlier_seed)
    return source, source.load()


def _grade_and_publish(
    found: DownloadContents,
    assignment: LoadedAssignment,
    setup: WorkerSetup,
    folder: ResultsFolder,
    inputs: RunInputs,
    listener: Listener,
) -> ClassResult:
    """Grade the submissions and write the results, to interrupted/ if they are not whole."""
    # A pack has no model answers, but an update with one can use those of the earlier run.
    models = {} if setup.source.is_pack else setup.fingerprinter.of_models(assignment)
    if not models and inputs.scope is RunScope.SOME:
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

    batch = _Batch(found.submissions, folder.path)
    try:
        with listener.grading() as progress:
            batch.grade(setup, progress)
        results = replace(results, submissions=batch.results)
        has_faults = any(each.reason is Reason.OWN_FAULT for each in results.submissions)
        if has_faults and inputs.earlier:
            published = publish_aside(folder, inputs, results)
            return ClassResult(published, inputs.gradebook, results.submissions, is_set_aside=True)
        published = _publish(folder, inputs, results, listener)
    except (KeyboardInterrupt, SystemExit):
        if batch.done and folder.has_draft:
            published = publish_aside(folder, inputs, replace(results, submissions=batch.results))
            listener.interrupted(len(batch.done), published.paths[0].parent)
        raise
    return ClassResult(published, inputs.gradebook, results.submissions)


def _publish(
    folder: ResultsFolder, inputs: RunInputs, results: Results, listener: Listener
) -> Published:
    """Replace the folder's results. `results` has only the submissions that this run graded."""
    drafted = draft(folder, inputs, results)
    try:
        return put_in_place(folder, inputs, drafted)
    except (KeyboardInterrupt, SystemExit):
        if not folder.has_draft:
            listener.interrupted_too_late([*drafted.summary.notices, *drafted.notices])
        raise


class _Batch:
    """The submissions of one run, and their results so far, which outlast an interruption."""

    def __init__(self, submissions: list[FoundSubmission], out: Path) -> None:
        self._submissions = submissions
        self._out = out
        self.done: dict[int, SubmissionResult] = {}
        """By the index of each submission, and without its learner."""

    @property
    def results(self) -> list[SubmissionResult]:
        """A result for each submission. Those that are not done say that the run was stopped."""
        results = []
        for index, submission in enumerate(self._submissions):
            result = self.done.get(index, _INTERRUPTED)
            remark = submission.note if result.report else result.remark
            results.append(
                replace(result, learner=submission.learner, file=submission.file, remark=remark)
            )
        return results

    def grade(self, setup: WorkerSetup, progress: Progress) -> None:
        """Give every submission its result."""
        total = len(self._submissions)
        progress(0, total)
        with closing(grade_all(self._jobs(), setup)) as results:
            for index, result in results:
                self._finish(index, result)
                progress(len(self.done), total)
        progress(total, total)

    def _finish(self, index: int, result: SubmissionResult) -> None:
        submission = self._submissions[index]
        location = submission.learner.location
        kept = keep_attachments(self._out, submission.files, location, result.source)
        self.done[index] = replace(result, attachments=kept + submission.attachments)

    def _jobs(self) -> Iterator[tuple[int, Work]]:
        """Read each file when a worker is free for it. Those with none are done at once."""
        for index, submission in enumerate(self._submissions):
            if submission.read is None:
                self._finish(
                    index, SubmissionResult(remark=submission.note, reason=submission.reason)
                )
                continue
            try:
                work = submission.read()
            except (InputError, OSError) as error:
                self._finish(index, SubmissionResult(remark=reason(error)))
                continue
            if work.differing:
                remark = _DIFFERS.format(join_words(list(work.differing)))
                self._finish(index, SubmissionResult(remark=remark, reason=Reason.DIFFERING_MODULE))
            else:
                yield index, work
