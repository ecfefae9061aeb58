"""Grade files on every core. Unlike a stock pool, a worker that dies costs only its own file."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import NamedTuple

from ..grading import Report
from ..grading.grader import grade
from ..grading.running.confinement import Confinement
from ..grading.running.limits import Limits


class Job(NamedTuple):
    position: int
    file: str
    data: bytes


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def deaf_to_ctrl_c() -> Iterator[None]:
    previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def grade_all(
    jobs: Iterator[Job], confinement: Confinement
) -> Generator[tuple[Job, Report | str], None, None]:
    """Yield each job as it ends, with its report or the reason that it has none.

    Jobs are drawn one at a time, so only the files being graded are in memory.
    """
    processes: list[BaseProcess] = []
    idle: list[Connection] = []
    busy: dict[Connection, Job] = {}
    cores = core_count()
    try:
        while True:
            while len(busy) < cores and (job := next(jobs, None)):
                worker = idle.pop() if idle else _start_worker(confinement, processes)
                busy[worker] = job
                with suppress(ConnectionError):  # It is noticed below, as an end of file.
                    worker.send(job)
            if not busy:
                return
            ready = wait(list(busy))
            for worker in [worker for worker in busy if worker in ready]:
                try:
                    result = worker.recv()
                    idle.append(worker)
                except (EOFError, ConnectionError):
                    result = "the grader's own process ended while it worked on this file"
                if isinstance(result, OSError):
                    raise result
                yield busy.pop(worker), result
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.join()


def _start_worker(confinement: Confinement, processes: list[BaseProcess]) -> Connection:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_work, args=(theirs, confinement), daemon=True)
    with deaf_to_ctrl_c():  # Workers inherit this; we stop them ourselves, and quietly.
        process.start()
        processes.append(process)
    theirs.close()
    return ours


def _work(connection: Connection, confinement: Confinement) -> None:
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit())
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):
        while job := connection.recv():
            try:
                result: object = grade(job.file, job.data, confinement, Limits())
            except ValueError as refusal:
                result = str(refusal)
            except OSError as error:
                result = error  # The machine's fault, such as a full disk: no learner pays for it.
            connection.send(result)
