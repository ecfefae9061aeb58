"""Grade files on every core. Unlike in a stock pool, a worker that dies costs only its own file.

A worker is a process that is sent a pickled Setup and then one Job after another, and answers each.
It starts isolated, with a path that leaves out the current folder and the submissions, so that it
can never import a submission in the place of a module.
"""

import os
import pickle
import re
import sys
import threading
from collections.abc import Generator, Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import NamedTuple, TypeAlias

from ..assignment.answers import Cases
from ..assignment.loaded import LoadedAssignment
from ..assignment.loading import Source
from ..core.errors import InputError, own_fault
from ..core.scratch import sweep
from ..grading import Report
from ..grading.grader import grade_submission
from ..grading.submission import Submission, Unreadable, parse_submission
from ..grading.suite import needs_of
from ..grading.work import Work
from ..reports.wording import NotGraded
from ..running.backend import Limits
from ..running.launching import ManagedProcess
from ..running.process import Launcher, core_count
from ..running.runner import Runner
from ..running.sandboxes import PYTHON, Confinement
from .similarity.fingerprints import Fingerprinter

_BOOTSTRAP = f"""\
import sys
sys.path[:] = sys.argv[1:]
from {__name__} import work
work()"""
SANDBOX_ADVICE = (
    "Under {}, code has no socket, /tmp, /proc or shared memory. Grade where bubblewrap works, "
    "as it gives each file its own"
)
_REFUSED_BY_THE_SANDBOX = re.compile(r"PermissionError: [^']*('/((tmp|dev/shm)/[^/]*|proc/.*)')?")
_WAKE_SECONDS = 0.1  # On Windows, Ctrl-C does not end a wait.


class Setup(NamedTuple):
    """What every worker needs before its first file."""

    source: Source
    cases: Mapping[str, Cases]
    """Made once, so that every learner meets the same."""
    confinement: Confinement
    fingerprinter: Fingerprinter


class Job(NamedTuple):
    """One file to grade."""

    position: int
    """The index of its submission."""
    work: Work


class Graded(NamedTuple):
    """The result for a file that could be graded."""

    report: Report
    source: str
    fingerprints: dict[str, str]


class TooNew(NotGraded):
    """The file is in the syntax of a later Python, so this one cannot judge it."""


class OwnFault(NotGraded):
    """The result for a file on which stringlab itself failed."""


Result: TypeAlias = Graded | NotGraded
_Reply: TypeAlias = Result | OSError
"""An OSError is the machine's fault, such as a full disk. It stops the run: no learner pays."""
_Finished: TypeAlias = "SimpleQueue[tuple[_Worker, Job, _Reply]]"


def grade_all(jobs: Iterator[Job], setup: Setup) -> Generator[tuple[Job, Result], None, None]:
    """Yield each job as it ends, with its result. Only the files being graded are in memory."""
    finished: _Finished = SimpleQueue()
    pickled_setup = pickle.dumps(setup)
    idle: list[_Worker] = []
    busy: set[_Worker] = set()
    sweep()  # Remove the scratch folders of runs that were killed.
    with ExitStack() as cleanup:
        cleanup.callback(sweep)  # And those that our workers leave when they are stopped.

        def hand_out_jobs() -> None:
            while len(busy) < core_count() and (job := next(jobs, None)):
                if idle:
                    worker = idle.pop()
                else:
                    worker = _Worker(pickled_setup, setup.confinement.hidden)
                    cleanup.callback(worker.close)
                worker.begin(job, finished)
                busy.add(worker)

        hand_out_jobs()
        while busy:
            try:
                worker, job, reply = finished.get(timeout=_WAKE_SECONDS)
            except Empty:
                continue
            if isinstance(reply, OSError):
                raise reply
            busy.remove(worker)
            if worker.is_alive:
                idle.append(worker)
            hand_out_jobs()
            yield job, reply


class _Worker:
    """Our end of one worker process."""

    def __init__(self, pickled_setup: bytes, hidden: tuple[Path, ...]) -> None:
        self._child = ManagedProcess([PYTHON, "-I", "-S", "-c", _BOOTSTRAP, *_safe_path(hidden)])
        self._unsent_setup = (
            pickled_setup  # It goes with the first job, so that nothing waits here.
        )
        self._thread: threading.Thread | None = None
        self.is_alive = True

    def begin(self, job: Job, finished: _Finished) -> None:
        """Start on a job. A thread waits for the reply, and puts it on the queue."""
        self._thread = threading.Thread(target=lambda: finished.put((self, job, self._ask(job))))
        self._thread.start()

    def close(self) -> None:
        """End the process, and wait for the thread."""
        self._child.close()
        if self._thread:
            self._thread.join()
        for stream in self._child.process.stdin, self._child.process.stdout:
            assert stream
            with suppress(OSError):
                stream.close()

    def _ask(self, job: Job) -> _Reply:
        """Send a job, and wait for the reply."""
        requests = self._child.process.stdin
        replies = self._child.process.stdout
        assert requests and replies
        try:
            requests.write(self._unsent_setup + pickle.dumps(job))
            requests.flush()
            self._unsent_setup = b""
            reply: _Reply = pickle.load(replies)
        except Exception:  # A reply that is cut off can make pickle raise almost anything.
            self.is_alive = False
            return OwnFault("the grader's own process ended while it worked on this file")
        return reply


def _safe_path(hidden: tuple[Path, ...]) -> list[str]:
    """Return the module search path for a worker, without any folder of submissions."""
    unsafe = {folder.resolve() for folder in (Path.cwd(), *hidden)}
    safe = [entry for entry in sys.path if entry and Path(entry).resolve() not in unsafe]
    folder_of_stringlab = Path(__file__).parents[2]
    return [*safe, str(folder_of_stringlab)]


def work() -> None:
    """Be a worker: answer the jobs on standard input until it is closed."""
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    # An assignment's own code must neither read our requests nor write into our replies.
    for descriptor in 0, 1:
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    with suppress(EOFError, BrokenPipeError):
        setup = pickle.load(requests)
        assignment = setup.source.load(setup.cases)
        launcher = Launcher(setup.confinement)
        while True:
            job = pickle.load(requests)
            pickle.dump(_reply_to(job, assignment, setup, launcher), replies)
            replies.flush()


def _reply_to(job: Job, assignment: LoadedAssignment, setup: Setup, launcher: Launcher) -> _Reply:
    """Grade a file, and turn any error into a reply that says whose fault it is."""
    try:
        return _grade_file(job, assignment, setup, launcher)
    except InputError as refusal:
        return NotGraded(str(refusal))
    except OSError as error:
        return error
    except Exception as error:
        return OwnFault(own_fault(error))


def _grade_file(
    job: Job, assignment: LoadedAssignment, setup: Setup, launcher: Launcher
) -> Graded | NotGraded:
    with Runner(launcher, Limits(), needs_of(assignment)) as runner:
        parsed = parse_submission(job.work.name, job.work.files)
        unreadable = [parsed] if isinstance(parsed, Unreadable) else parsed.errors
        for newer in filter(None, (each.newer_syntax for each in unreadable)):
            major, minor = sys.version_info[:2]
            return TooNew(
                f"line {newer.line} has {newer.form.name}, which Python {major}.{minor} cannot "
                f"read. Grade it with Python {newer.python} or later"
            )
        report = grade_submission(assignment, parsed, runner)
    errors = [result.failure.error or "" for result in report.problems.values() if result.failure]
    if setup.confinement.sandbox in ("Landlock", "sandbox-exec"):
        for error in filter(_REFUSED_BY_THE_SANDBOX.fullmatch, errors):
            return NotGraded(f"{error}. {SANDBOX_ADVICE.format(setup.confinement.sandbox)}")
    outline = parsed.outline if isinstance(parsed, Submission) else None
    return Graded(report, parsed.text, setup.fingerprinter.of_file(parsed.text, outline, report))
