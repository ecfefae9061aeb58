"""Grade everyone on a roster, writing each page as its result comes in."""

from collections.abc import Callable, Iterator
from contextlib import closing

from .._errors import InputError
from .._source import decode_leniently
from .._text import reason
from ..grading import Report
from ..reports.row import Row
from ..reports.wording import NotGraded
from .output import Output, page_names
from .roster import Roster
from .workers import Fault, Job, Result, Setup, grade_all


class Marking:
    """One run over a roster."""

    def __init__(self, roster: Roster, output: Output) -> None:
        self._roster, self._output = roster, output
        self._pages = list(page_names(handin.learner for handin in roster.handins))
        self._rows: dict[int, Row] = {}
        self.faults: list[Row] = []
        """The rows that have no score through a fault of ours."""

    @property
    def rows(self) -> list[Row]:
        """The rows that are done, in the roster's order."""
        return [row for _, row in sorted(self._rows.items())]

    def run(self, setup: Setup, progress: Callable[[int, int], None]) -> None:
        total = len(self._pages)
        progress(0, total)
        with closing(grade_all(self._jobs(), setup)) as results:
            for job, result in results:
                source = (
                    decode_leniently(job.data, job.file)[0] if isinstance(result, Report) else ""
                )
                self._record(job.position, result, source)
                progress(len(self._rows), total)
        progress(total, total)

    def give_up(self) -> None:
        """Give everyone who is left a row that says so."""
        for position in set(range(len(self._pages))) - set(self._rows):
            self._record(position, NotGraded("the run was interrupted"))

    def _jobs(self) -> Iterator[Job]:
        for position, (_, entry, note) in enumerate(self._roster.handins):
            try:
                if not (entry and entry.read):
                    raise InputError(note)
                data = entry.read()
            except (InputError, OSError) as error:
                self._record(position, NotGraded(reason(error)))
            else:
                yield Job(position, entry.name, data)

    def _record(self, position: int, result: Result, source: str = "") -> None:
        learner, entry, note = self._roster.handins[position]
        report, remark = (result, note) if isinstance(result, Report) else (None, result.why)
        row = Row(learner, entry.path if entry else "", self._pages[position], report, remark)
        self._output.add_page(row, source)
        self._rows[position] = row
        self.faults += [row] if isinstance(result, Fault) else []
