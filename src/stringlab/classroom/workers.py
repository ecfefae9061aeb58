"""Grade files on every core. Unlike in a stock pool, a worker that dies costs only its own file.

A worker is another Python, which is sent the WorkerSetup and then one file after another. Its path
leaves out the current folder and the submissions, so that it can never import a submission in the
place of a module.
"""

import pickle
import re
import sys
from collections.abc import Generator, Iterator, Mapping
from concurrent.futures import Future
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from ..assignment.answers import Cases
from ..assignment.loading import Source
from ..core.errors import InputError, own_fault
from ..core.files import sweep
from ..grading.grader import grade_submission
from ..grading.report import Report
from ..grading.submission import Submission, Unreadable, parse_submission
from ..grading.suite import needs_of
from ..grading.work import Work
from ..running.backend import Limits
from ..running.other_python import CallFailedError, OtherPython, wait_for_any
from ..running.process import Launcher, core_count
from ..running.runner import Runner
from ..running.sandboxes import Confinement
from .records import Reason, SubmissionResult, Walkthrough
from .similarity import Fingerprinter

SANDBOX_ADVICE = (
    "Under {}, code has no socket, /tmp, /proc or shared memory. Grade where bubblewrap works, "
    "as it gives each file its own"
)
_REFUSED_BY_THE_SANDBOX = re.compile(r"PermissionError: [^']*('/((tmp|dev/shm)/[^/]*|proc/.*)')?")


class WorkerSetup(NamedTuple):
    """What every worker needs before its first file."""

    source: Source
    cases: Mapping[str, Cases]
    """Made once, so that every learner meets the same."""
    confinement: Confinement
    fingerprinter: Fingerprinter
    explains: bool = False


def grade_all(
    jobs: Iterator[tuple[int, Work]], setup: WorkerSetup
) -> Generator[tuple[int, SubmissionResult], None, None]:
    """Yield each job's number as it ends, with a result that has yet to be given its learner.

    Only the files being graded are in memory.
    """
    pickled_setup = pickle.dumps(setup)
    idle: list[OtherPython] = []
    busy: dict[Future[SubmissionResult | OSError], tuple[OtherPython, int]] = {}
    sweep()  # Remove the scratch folders of runs that were killed.
    with ExitStack() as cleanup:
        cleanup.callback(sweep)  # And those that our workers leave when they are stopped.

        def hand_out_jobs() -> None:
            while len(busy) < core_count() and (job := next(jobs, None)):
                number, work = job
                if idle:
                    worker = idle.pop()
                    call = worker.submit(_grade_in_worker, work)
                else:
                    worker = OtherPython(leave_out=[Path.cwd(), *setup.confinement.hidden])
                    cleanup.enter_context(worker)
                    call = worker.submit(_grade_in_worker, work, pickled_setup)
                busy[call] = worker, number

        hand_out_jobs()
        while busy:
            call = wait_for_any(busy).pop()
            worker, number = busy.pop(call)
            try:
                result = call.result()
                idle.append(worker)
            except CallFailedError as error:
                remark = f"the grader's own process failed on this file: {error}"
                result = SubmissionResult(remark=remark, reason=Reason.OWN_FAULT)
            if isinstance(result, OSError):
                raise result
            hand_out_jobs()
            yield number, result


# The rest runs in a worker.


class _Worker:
    """What a worker keeps from one file to the next."""

    def __init__(self, setup: WorkerSetup) -> None:
        self._setup = setup
        self._assignment = setup.source.load(setup.cases)
        self._needs = needs_of(self._assignment)
        self._launcher = Launcher(setup.confinement)

    def grade(self, work: Work) -> SubmissionResult:
        """Grade one learner's files."""
        with Runner(self._launcher, Limits(), self._needs) as runner:
            parsed = parse_submission(work.name, work.files)
            unreadable = [parsed] if isinstance(parsed, Unreadable) else parsed.errors
            for newer in filter(None, (each.newer_syntax for each in unreadable)):
                major, minor = sys.version_info[:2]
                remark = (
                    f"line {newer.line} has {newer.form.name}, which Python {major}.{minor} cannot "
                    f"read. Grade it with Python {newer.python} or later"
                )
                return SubmissionResult(remark=remark, reason=Reason.NEWER_SYNTAX)
            report = grade_submission(self._assignment, parsed, runner)
        errors = [each.failure.error or "" for each in report.problems.values() if each.failure]
        sandbox = self._setup.confinement.sandbox
        if sandbox in ("Landlock", "sandbox-exec"):
            for error in filter(_REFUSED_BY_THE_SANDBOX.fullmatch, errors):
                return SubmissionResult(remark=f"{error}. {SANDBOX_ADVICE.format(sandbox)}")
        outline = parsed.outline if isinstance(parsed, Submission) else None
        fingerprints = self._setup.fingerprinter.of_file(parsed.text, outline, report)
        return SubmissionResult(
            report=report,
            source=parsed.text,
            fingerprints=fingerprints,
            walkthroughs=dict(self._walkthroughs(work, report)) if self._setup.explains else {},
        )

    def _walkthroughs(self, work: Work, report: Report) -> Iterator[tuple[str, Walkthrough]]:
        """Explain each problem that fails a case which the learner may see."""
        from ..explaining.explanation import explain  # Most classes do without these.
        from ..reports.explanation_text import walkthrough_parts

        for name, result in report.problems.items():
            if not (result.cases and result.failure and result.failure.way):
                continue
            try:
                found = explain(self._assignment, work.name, work.files, self._launcher, name)
            except OSError:
                raise
            except Exception as error:  # The grade is sound, and must not be lost to this.
                words = f"This could not be explained: {own_fault(error)}."
                yield name, Walkthrough([(words, "")], [], "")
                continue
            if found.failure:
                yield name, Walkthrough(*walkthrough_parts(found))


_worker: _Worker


def _grade_in_worker(work: Work, pickled_setup: bytes = b"") -> SubmissionResult | OSError:
    """Grade a file, and turn any error into a result that says whose fault it is.

    The setup comes with the first file. An OSError is the machine's fault, such as a full disk.
    It stops the run, so that no learner pays.
    """
    global _worker
    if pickled_setup:
        _worker = _Worker(pickle.loads(pickled_setup))
    try:
        return _worker.grade(work)
    except InputError as refusal:
        return SubmissionResult(remark=str(refusal))
    except OSError as error:
        return error
    except Exception as error:
        return SubmissionResult(remark=own_fault(error), reason=Reason.OWN_FAULT)
