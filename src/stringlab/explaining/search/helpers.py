"""Share a search's tasks with other Pythons, one for each spare core."""

from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path

from ...assignment.answers import Cases, dump_cases, load_cases
from ...assignment.loaded import LoadedAssignment
from ...assignment.loading import Source
from ...core.files import sweep
from ...grading.submission import Submission, parse_submission
from ...grading.suite import needs_of
from ...running.backend import Limits, StartBackend
from ...running.other_python import CallFailedError, OtherPython, wait_for_any
from ...running.process import child_processes
from ...running.runner import Runner
from .searching import MOST_TASKS, Attempt, Brief, Searcher, Task


class Helpers:
    """The other Pythons of one search. Use it in a `with`."""

    def __init__(self, source: Source, confine: bool, cores: int) -> None:
        self.tasks_done = 0
        """How many they have carried out."""
        self._source = source
        self._confine = confine
        self._count = min(cores, MOST_TASKS) - 1
        self._pythons: list[OtherPython] = []
        self._cleanup = ExitStack()

    def __enter__(self) -> "Helpers":
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def start(
        self, cases: Mapping[str, Cases], file: str, data: bytes | Mapping[str, bytes]
    ) -> None:
        """Have each load the assignment and the learner's work, and do not wait for that."""
        self._cleanup.callback(sweep)  # A helper is stopped before it can remove its folder.
        for _ in range(self._count):
            python = self._cleanup.enter_context(OtherPython(leave_out=[Path.cwd()]))
            python.submit(_load, self._source, self._confine, dump_cases(cases), file, data)
            self._pythons.append(python)

    def attempt_all(self, searcher: Searcher, tasks: list[Task]) -> list[Attempt]:
        """Deal the tasks out, to our own `searcher` first, and return what came of each."""
        limits = searcher.original.examiner.runner.limits
        calls: dict[int, Future[Attempt]] = {}
        for (index, task), python in zip(enumerate(tasks), cycle([None, *self._pythons])):
            if python:
                calls[index] = python.submit(_attempt, searcher.brief, limits, task)
        attempts = {i: searcher.attempt(task) for i, task in enumerate(tasks) if i not in calls}
        for index, call in calls.items():
            try:
                attempts[index] = wait_for_any([call]).pop().result()
                self.tasks_done += 1
            except CallFailedError:  # Not every assignment can be loaded a second time.
                attempts[index] = searcher.attempt(tasks[index])
        return [attempts[index] for index in range(len(tasks))]


# The rest runs in a helper.

_loaded: tuple[LoadedAssignment, Submission, StartBackend]
_searcher: Searcher | None = None


def _load(
    source: Source, confine: bool, cases: bytes, file: str, data: bytes | Mapping[str, bytes]
) -> None:
    global _loaded
    submission = parse_submission(file, data)
    assert isinstance(submission, Submission)
    _loaded = source.load(load_cases(cases)).without_hidden(), submission, child_processes(confine)


def _attempt(brief: Brief, limits: Limits, task: Task) -> Attempt:
    global _searcher
    if not _searcher:
        assignment, submission, backend = _loaded
        runner = Runner(backend, limits, needs_of(assignment))
        _searcher = Searcher(assignment, submission, brief, runner)
    return _searcher.attempt(task)
