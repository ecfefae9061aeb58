"""Grade everyone on a roster, writing each page as its result comes in."""

from collections.abc import Callable, Iterator
from contextlib import closing

from .._text import reason
from ..grading import Report
from ..grading.running.confinement import Confinement
from ..grading.submission import decode
from ..reports.row import Row
from .output import Output, page_names
from .roster import Roster
from .workers import Job, grade_all


class Marking:
    def __init__(self, roster: Roster, output: Output) -> None:
        self._roster, self._output = roster, output
        self._pages = list(page_names(handin.learner for handin in roster.handins))
        self._rows: dict[int, Row] = {}

    @property
    def rows(self) -> list[Row]:
        """The rows that are done, in the roster's order."""
        return [row for _, row in sorted(self._rows.items())]

    def run(self, confinement: Confinement, progress: Callable[[int, int], None]) -> None:
        total = len(self._pages)
        progress(0, total)
        with closing(grade_all(self._jobs(), confinement)) as results:
            for job, result in results:
                source = decode(job.data, job.file)[0] if isinstance(result, Report) else ""
                self._record(job.position, result, source)
                progress(len(self._rows), total)
        progress(total, total)

    def give_up(self) -> None:
        """Give everyone who is left a row that says so."""
        for position in set(range(len(self._pages))) - set(self._rows):
            self._record(position, "the run was interrupted")

    def _jobs(self) -> Iterator[Job]:
        for position, (_, entry, note) in enumerate(self._roster.handins):
            try:
                if not (entry and entry.read):
                    raise ValueError(note)
                data = entry.read()
            except (ValueError, OSError) as error:
                self._record(position, reason(error))
            else:
                yield Job(position, entry.name, data)

    def _record(self, position: int, result: Report | str, source: str = "") -> None:
        learner, entry, note = self._roster.handins[position]
        report, remark = (result, note) if isinstance(result, Report) else (None, result)
        row = Row(learner, entry.path if entry else "", self._pages[position], report, remark)
        self._output.add_page(row, source)
        self._rows[position] = row
