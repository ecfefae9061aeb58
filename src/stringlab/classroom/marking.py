"""Grade everything that was handed in."""

from collections.abc import Callable, Iterator
from contextlib import closing

from .._support.errors import InputError
from .._support.source import decode_leniently
from .._support.text import reason
from ..reports.row import Row
from ..reports.wording import NotGraded
from .handins import Handin
from .workers import Fault, Graded, Job, Result, Setup, grade_all


class Marking:
    """One run over the handins."""

    def __init__(self, handins: list[Handin]) -> None:
        self._handins = handins
        self._rows: dict[int, Row] = {}
        self.faults: list[Row] = []
        """The rows that have no score through a fault of ours."""

    @property
    def rows(self) -> list[Row]:
        """The rows that are done, in the handins' order."""
        return [row for _, row in sorted(self._rows.items())]

    def run(self, setup: Setup, progress: Callable[[int, int], None]) -> None:
        total = len(self._handins)
        progress(0, total)
        with closing(grade_all(self._jobs(), setup)) as results:
            for job, result in results:
                self._record(job.position, result, job)
                progress(len(self._rows), total)
        progress(total, total)

    def give_up(self) -> None:
        """Give everyone who is left a row that says so."""
        for position in set(range(len(self._handins))) - set(self._rows):
            self._record(position, NotGraded("the run was interrupted"))

    def _jobs(self) -> Iterator[Job]:
        for position, (_, entry, note) in enumerate(self._handins):
            try:
                if not (entry and entry.read):
                    raise InputError(note)
                data = entry.read()
            except (InputError, OSError) as error:
                self._record(position, NotGraded(reason(error)))
            else:
                yield Job(position, entry.name, data)

    def _record(self, position: int, result: Result, job: Job | None = None) -> None:
        learner, entry, note = self._handins[position]
        file = entry.path if entry else ""
        if not isinstance(result, Graded):
            self._rows[position] = row = Row(learner, file, remark=result.why)
            self.faults += [row] if isinstance(result, Fault) else []
            return
        assert job
        source = decode_leniently(job.data, job.file)[0]
        self._rows[position] = Row(learner, file, result.report, note, source, result.fingerprints)
