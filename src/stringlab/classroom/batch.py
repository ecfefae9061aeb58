"""Grade a list of submissions, and turn each result into a row."""

from collections.abc import Callable, Iterator
from contextlib import closing

from ..core.errors import InputError
from ..core.text import join_words, reason
from .row import Reason, Row
from .submissions.submission import Submission
from .workers import Graded, Job, OwnFault, Setup, TooNew, grade_all

Progress = Callable[[int, int], None]
"""Is told how many submissions are done, and how many there are."""
_DIFFERS = (
    "their own {} differs from the course's private one. If learners are to write it, import the "
    "assignment again with a --from for it. If not, take their copy out, and grade them again"
)


class Batch:
    """The submissions of one run, and their rows so far, which outlast an interruption."""

    def __init__(self, submissions: list[Submission]) -> None:
        self._submissions = submissions
        self._rows: dict[int, Row] = {}

    @property
    def rows(self) -> list[Row]:
        """The rows that are done, in the order of the submissions."""
        return [self._rows[index] for index in sorted(self._rows)]

    def grade(self, setup: Setup, progress: Progress) -> None:
        """Give every submission its row."""
        total = len(self._submissions)
        progress(0, total)
        with closing(grade_all(self._jobs(), setup)) as results:
            for job, result in results:
                if isinstance(result, Graded):
                    self._record_graded(job, result)
                elif isinstance(result, TooNew):
                    self._record_not_graded(job.position, result.why, Reason.NEWER_SYNTAX)
                elif isinstance(result, OwnFault):
                    self._record_not_graded(job.position, result.why, Reason.OWN_FAULT)
                else:
                    self._record_not_graded(job.position, result.why)
                progress(len(self._rows), total)
        progress(total, total)

    def record_interruption(self) -> None:
        """Give everyone who is left a row that says that the run was interrupted."""
        for index in range(len(self._submissions)):
            if index not in self._rows:
                self._record_not_graded(index, "the run was interrupted", Reason.INTERRUPTED)

    def _jobs(self) -> Iterator[Job]:
        """Read each file when a worker is free for it. Those with none get their row at once."""
        for index, submission in enumerate(self._submissions):
            if submission.read is None:
                self._record_not_graded(index, submission.note, submission.reason)
                continue
            try:
                work = submission.read()
            except (InputError, OSError) as error:
                self._record_not_graded(index, reason(error))
                continue
            if work.differing:
                remark = _DIFFERS.format(join_words(list(work.differing)))
                self._record_not_graded(index, remark, Reason.DIFFERING_MODULE)
            else:
                yield Job(index, work)

    def _record_graded(self, job: Job, graded: Graded) -> None:
        submission = self._submissions[job.position]
        self._rows[job.position] = Row(
            submission.learner,
            submission.file,
            report=graded.report,
            remark=submission.note,
            source=graded.source,
            fingerprints=graded.fingerprints,
        )

    def _record_not_graded(self, index: int, remark: str, why: Reason | None = None) -> None:
        submission = self._submissions[index]
        self._rows[index] = Row(submission.learner, submission.file, remark=remark, reason=why)
