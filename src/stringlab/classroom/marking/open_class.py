"""Hold a class while it is being marked, and keep its results folder up to date.

A marker waits only for the remarks file. All the other files follow from that and the marks file,
and are written by `catch_up`, in a thread of their own.
"""

import threading
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from ...assignment.loaded import LoadedAssignment
from ...core.errors import InputError, own_fault
from ...core.files import read_file
from ...core.text import reason
from ..class_summary import Summary, find_common_mistakes
from ..feedback import feedback_page
from ..final_grades import questions, with_final_grade, with_typed_marks
from ..losses import DROPS_MARKS, MAY_DROP_MARKS, find_losses, keep_earlier_if_needed
from ..marks import Marks
from ..publishing import join_class, render_class
from ..records import Person, Scheme
from ..remarks import Filling, Save, Slot
from ..results_folder import ResultsFolder
from ..results_json import dump_rows
from ..run_inputs import GradeOptions, RunScope, path_to_remember, read_inputs, require_not_emptied
from ..table import SIZE_LIMIT

_SECONDS_BETWEEN_LOOKS = 0.2


class SharedMistake(NamedTuple):
    """A way to fail a problem, or a broken rule, that is in several learners' work."""

    title: str
    places: dict[int, tuple[str, int]]
    """By each person's key, the file and the line that it is on. The line may be 0."""


class OpenClass:
    """A class whose results folder is locked for marking. Raises InputError.

    Hold `lock` to read or to change it while `keep_up_to_date` runs.
    """

    def __init__(self, folder: ResultsFolder, assignment: LoadedAssignment) -> None:
        inputs = read_inputs(folder.path, assignment, RunScope.NOBODY, GradeOptions())
        assert inputs.earlier  # A folder without results has been refused.
        self.lock = threading.RLock()
        self.folder = folder
        self.results = replace(inputs.base, submissions=inputs.earlier.submissions)
        self.remarks = inputs.remarks
        self.marks_file = inputs.marks_file
        self.revision = 0
        """Rises with every change."""
        self.written_revision = -1
        """The one that the folder's files show."""
        self.problems: dict[str, str] = {}
        """Why the marks file is not read, or the results are not written."""
        self.notices: list[str] = []
        """On each copy of earlier results that was kept."""
        self._gradebook = inputs.gradebook
        self._stored = inputs.earlier
        self._rows = dump_rows(self.results)
        self._pages: dict[int, tuple[Person, bytes]] = {}
        self._is_closed = False
        self._has_changed = threading.Event()
        self._marks_seen = self._marks_read = self._marks_content()

        people, self._successors = join_class(self.results, inputs.gradebook, None)
        self.people = {person.key: person for person in people}
        self._use_marks(inputs.marks)

    @property
    def scheme(self) -> Scheme:
        """The assignment's problems and points."""
        return self.results.scheme

    @cached_property
    def shared_mistakes(self) -> list[SharedMistake]:
        """The mistakes that several learners have, with failures before broken rules."""
        mistakes = []
        for common in find_common_mistakes(self.people.values(), most=None).shown:
            places = {}
            for person in common.people:
                assert person.result.report
                failure = person.result.report.problems[common.problem].failure
                assert failure
                places[person.key] = failure.file, failure.line or 0
            mistakes.append(SharedMistake(f"{common.problem} fails in the same way", places))
        by_rule: dict[str, dict[int, tuple[str, int]]] = {}
        for person in self.people.values():
            for finding in person.result.report.rules if person.result.report else ():
                places = by_rule.setdefault(finding.message, {})
                places.setdefault(person.key, (finding.file, finding.line))
        return mistakes + [SharedMistake(*each) for each in by_rule.items() if len(each[1]) > 1]

    def team_of(self, person: Person) -> list[Person]:
        """Return all who handed in this very work, starting with this person."""
        partners = [
            each
            for each in self.people.values()
            if each.submitter and each.result.origin == person.result.origin
            if each.key != person.key and each.work == person.work and any(each.result.origin)
        ]
        return [person, *partners]

    def save(self, fillings: Mapping[Slot, Filling]) -> Save:
        """Add to the remarks file, and work out the grades that this changes."""
        if self._is_closed:
            raise InputError("'stringlab mark' has stopped.")
        save = self.remarks.save(fillings)
        handles = {slot.who for slot in fillings}
        changed = {slot.name for slot in fillings if not slot.who}
        self.work_out(
            person
            for person in list(self.people.values())
            if not handles.isdisjoint(person.handles)
            or (changed and any(each.placement.remark in changed for each in person.mark.remarks))
        )
        return save

    def work_out(self, people: Iterable[Person]) -> None:
        """Bring some people's marks and final grades up to date."""
        for person in people:
            self.people[person.key] = with_final_grade(person, self.results, self.remarks)
        self.revision += 1
        self._has_changed.set()

    def keep_up_to_date(self, stop: threading.Event) -> None:
        """Follow the marks file and write the results, until told to stop."""
        while not stop.is_set():
            self._has_changed.wait(_SECONDS_BETWEEN_LOOKS)
            self._has_changed.clear()
            for job, attempt in ("marks", self._follow_marks), ("results", self.catch_up):
                try:
                    attempt()
                except (InputError, OSError) as error:
                    self.problems[job] = reason(error)
                except Exception as error:  # The page must not go on saying that all is saved.
                    self.problems[job] = own_fault(error)

    def catch_up(self) -> Summary | None:
        """Write the files that have changed, and return the class as they show it, if any have."""
        with self.lock:
            if self.written_revision == self.revision:
                return None
            revision = self.revision
            people = list(self.people.values())
            notices = self._typed_notices + questions(people, self.results, self.remarks)
            results = replace(
                self.results,
                people=people,
                written=self._stored.written,
                marks_path=path_to_remember(self.folder.path, self.marks_file, self.marks),
                last_save=self.remarks.last_save,
            )
        summary, files = render_class(results, people, self._gradebook, notices, self._page_of)
        written = self.folder.draft_changes(results, self._rows, files)
        # A grade that a marker lowers is no loss, and the remarks file has all that they did.
        losses = find_losses(self._stored.people, people, self._successors)
        losses = {kind: losses[kind] for kind in (DROPS_MARKS, MAY_DROP_MARKS) if kind in losses}
        kept = keep_earlier_if_needed(self.folder, self._stored, losses, only_drafted=True)
        self.folder.plan_overwriting()
        # From here the files will be written, if only by the next call or the next run.
        self._stored = replace(results, written=written)
        self._successors = {key: key for key in self.people}
        self.notices += kept
        self.folder.finish_overwriting()
        self.written_revision = revision
        self.problems.pop("results", None)
        return summary

    def close(self) -> None:
        """Write all that has been saved, and refuse any further save."""
        with self.lock:
            self._is_closed = True
        with suppress(InputError):  # The page has said what is wrong with it.
            self.read_marks()
        self.catch_up()

    def read_marks(self) -> None:
        """Apply the marks file as it is now. On InputError, the earlier marks stay."""
        self._marks_seen = self._marks_read = content = self._marks_content()
        marks = None
        if content is not None:
            marks = Marks(content, self.marks_file.name, self.scheme, self.results.deadline)
        require_not_emptied(self.marks_file, marks, list(self.people.values()))
        self._use_marks(marks)
        self.problems.pop("marks", None)

    def _follow_marks(self) -> None:
        # It has to be the same at two looks, since a spreadsheet may be halfway through saving it.
        before, self._marks_seen = self._marks_seen, self._marks_content()
        if self._marks_seen != before:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        elif before != self._marks_read or "marks" in self.problems:
            self.read_marks()

    def _marks_content(self) -> bytes | None:
        return read_file(self.marks_file, SIZE_LIMIT) if self.marks_file.exists() else None

    def _use_marks(self, marks: Marks | None) -> None:
        with self.lock:
            self.marks = marks
            people, self._typed_notices = with_typed_marks(list(self.people.values()), marks)
            is_first = self.written_revision < 0
            self.work_out(e for e in people if is_first or e.typed != self.people[e.key].typed)

    @property
    def doubts(self) -> list[str]:
        """What a marker should know of the marks file and of the copies that were kept."""
        return self._typed_notices + self.notices

    def _page_of(self, person: Person, scheme: Scheme) -> bytes:
        """Make a learner's page, unless nothing of theirs has changed since the last time."""
        if person.key not in self._pages or self._pages[person.key][0] is not person:
            self._pages[person.key] = person, feedback_page(person, scheme)
        return self._pages[person.key][1]
