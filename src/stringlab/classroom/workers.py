"""Grade files on every core. Unlike a stock pool, a worker that dies costs only its own file.

A worker starts isolated, with a path that leaves out the current folder and the pile, so that it
can never import a submission in the place of a module.
"""

import gc
import os
import pickle
import sys
import threading
from collections.abc import Generator, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import NamedTuple, TypeAlias

from .._support.errors import InputError, own_fault
from ..assignment import Assignment
from ..assignment.cases import Cases
from ..assignment.loading import Source
from ..grading import Report
from ..grading.grader import grade_submission
from ..grading.submission import Submission, parse_submission
from ..reports.wording import NotGraded
from ..running.confinement import PYTHON, Confinement
from ..running.limits import Limits
from ..running.managed_process import ManagedProcess
from ..running.process import ChildProcess, core_count
from ..running.runner import Runner
from ..running.scratch import sweep
from .fingerprints import Fingerprinter

_BOOTSTRAP = f"""\
import gc, sys
gc.set_threshold({gc.get_threshold()[0]})
sys.path[:] = sys.argv[1:]
from {__name__} import work; work()"""
_WAKE_SECONDS = 0.1  # On Windows, Ctrl-C does not end a wait.


class Setup(NamedTuple):
    source: Source
    cases: dict[str, Cases]
    """Made once, so that every learner meets the same."""
    confinement: Confinement
    fingerprinter: Fingerprinter


class Job(NamedTuple):
    position: int
    file: str
    data: bytes


class Graded(NamedTuple):
    report: Report
    fingerprints: dict[str, str]


class Fault(NotGraded):
    """Not graded, through no fault of the submission's that we can name."""


Result: TypeAlias = Graded | NotGraded
_Done: TypeAlias = "SimpleQueue[tuple[_Worker, Job, Result | OSError]]"


def grade_all(jobs: Iterator[Job], setup: Setup) -> Generator[tuple[Job, Result], None, None]:
    """Yield each job as it ends, with its result. Only the files being graded are in memory."""
    done: _Done = SimpleQueue()
    idle: list[_Worker] = []
    busy, greeting = 0, pickle.dumps(setup)
    sweep()
    with ExitStack() as cleanup:
        cleanup.callback(sweep)  # What the workers leave when they are stopped.

        def hand_out() -> None:
            nonlocal busy
            while busy < core_count() and (job := next(jobs, None)):
                if not idle:
                    idle.append(_Worker(greeting, setup.confinement.hidden))
                    cleanup.callback(idle[-1].close)
                idle.pop().begin(job, done)
                busy += 1

        hand_out()
        while busy:
            with suppress(Empty):
                worker, job, result = done.get(timeout=_WAKE_SECONDS)
                if isinstance(result, OSError):
                    raise result
                idle += [worker] if worker.is_alive else []
                busy -= 1
                hand_out()
                yield job, result


class _Worker:
    def __init__(self, greeting: bytes, hidden: tuple[Path, ...]) -> None:
        self._child = ManagedProcess([PYTHON, "-I", "-S", "-c", _BOOTSTRAP, *_safe_path(hidden)])
        self._unsent, self.is_alive = greeting, True
        self._thread: threading.Thread | None = None

    def begin(self, job: Job, done: _Done) -> None:
        self._thread = threading.Thread(target=lambda: done.put((self, job, self._result(job))))
        self._thread.start()

    def close(self) -> None:
        self._child.close()
        if self._thread:
            self._thread.join()
        for stream in self._child.process.stdin, self._child.process.stdout:
            with suppress(OSError):
                assert stream
                stream.close()

    def _result(self, job: Job) -> Result | OSError:
        requests, replies = self._child.process.stdin, self._child.process.stdout
        assert requests and replies
        try:
            requests.write(self._unsent + pickle.dumps(job))
            requests.flush()
            self._unsent = b""
            result: Result | OSError = pickle.load(replies)
        except Exception:
            self.is_alive = False
            return Fault("the grader's own process ended while it worked on this file")
        return result


def _safe_path(hidden: tuple[Path, ...]) -> list[str]:
    unsafe = {Path.cwd().resolve(), *(folder.resolve() for folder in hidden)}
    entries = [entry for entry in sys.path if entry and Path(entry).resolve() not in unsafe]
    return [*entries, str(Path(__file__).parents[2])]


def work() -> None:
    """A worker's program."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # An assignment's own code must neither read our requests nor write into our replies.
    for descriptor in 0, 1:
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    with suppress(EOFError, BrokenPipeError):
        setup = pickle.load(requests)
        assignment = setup.source.load(setup.cases)
        while job := pickle.load(requests):
            try:
                result: Result | OSError = _graded(job, assignment, setup)
            except InputError as refusal:
                result = NotGraded(str(refusal))
            except OSError as error:
                result = error  # The machine's fault, such as a full disk: no learner pays for it.
            except Exception as error:
                result = Fault(own_fault(error))
            pickle.dump(result, replies)
            replies.flush()


def _graded(job: Job, assignment: Assignment, setup: Setup) -> Graded:
    with Runner(partial(ChildProcess, setup.confinement), Limits()) as runner:
        parsed = parse_submission(job.file, job.data)
        report = grade_submission(assignment, parsed, runner)
    if not isinstance(parsed, Submission):
        return Graded(report, {})
    ran = {name: each.function for name, each in report.problems.items() if each.cases}
    return Graded(report, setup.fingerprinter.of(parsed.outline, ran))
