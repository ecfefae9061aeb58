"""Find a learner among the rows of an earlier run, and merge new rows into them."""

from dataclasses import replace

from ..._support.errors import InputError
from ..._support.text import join_words
from ..learner import Learner
from ..row import Row
from ..submissions.submission import Submission


class EarlierRows:
    """The rows of an earlier run, which are known by their indexes in `rows`."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self._by_id: dict[tuple[str, str], list[int]] = {}
        self._by_name_or_id: dict[str, list[int]] = {}
        self._without_id_by_file: dict[str, list[int]] = {}
        for index, row in enumerate(rows):
            learner = row.learner
            if learner.id:
                self._by_id.setdefault((learner.platform, learner.id.casefold()), []).append(index)
            elif row.file:
                self._without_id_by_file.setdefault(row.file, []).append(index)
            for text in {learner.name.casefold(), learner.id.casefold()} - {""}:
                self._by_name_or_id.setdefault(text, []).append(index)

    def find(self, learner: Learner, file: str = "") -> list[int]:
        """Return the rows that are this learner's or, if they have no id, that may be."""
        same_file = self._without_id_by_file.get(file, [])
        if learner.id:
            return self._by_id.get((learner.platform, learner.id.casefold())) or same_file

        same_location = []
        fitting_section = []
        for index in self._by_name_or_id.get(learner.name.casefold(), []):
            namesake = self.rows[index].learner
            if namesake.location == learner.location:
                same_location.append(index)
            if not learner.section or namesake.section in ("", learner.section):
                fitting_section.append(index)
        return same_location or fitting_section or same_file

    def lost_in(self, new_rows: list[Row]) -> list[Row]:
        """Return the earlier rows that the new ones drop, or replace with a lower score or none."""
        kept = set()
        for row in new_rows:
            indexes = self.find(row.learner, row.file)
            if indexes and _total(row) >= _total(self.rows[indexes[0]]):
                kept.add(indexes[0])
        return [row for index, row in enumerate(self.rows) if index not in kept]

    def merge(self, new_rows: list[Row]) -> tuple[list[Row], list[str]]:
        """Return all the rows, with the new in the place of their learners' old, and notices."""
        rows = []
        notices = []
        added = []
        replaced: set[int] = set()
        for row in new_rows:
            indexes = self.find(row.learner, row.file)
            if not indexes:
                added.append(row.learner.label)
                rows.append(row)
                continue
            replaced.update(indexes)
            before = self.rows[indexes[0]].learner
            if row.learner.attempt and row.learner.attempt < before.attempt:
                notices.append(f"{row.file} is an earlier attempt than the one that it replaces.")
            rows.append(replace(row, learner=_with_earlier_details(row.learner, before)))
        if added:
            notices.append(f"Added, as they were not in the results: {join_words(added):.300}.")
        rows += [row for index, row in enumerate(self.rows) if index not in replaced]
        return sorted(rows, key=lambda row: row.learner.sort_key), notices

    def require_certain(self, submissions: list[Submission]) -> None:
        """Raise InputError if a submission may replace either of two rows, or two the same row."""
        taken: set[int] = set()
        for submission in submissions:
            learner = submission.learner
            indexes = self.find(learner, submission.file)
            is_ambiguous = len(indexes) > 1 and not learner.id
            if is_ambiguous or taken.intersection(indexes):
                others = join_words([self.rows[index].learner.location for index in indexes], "or")
                raise InputError(
                    f"cannot tell whose {learner.location} is: it may replace {others:.300}. Give "
                    "it the same name and folders as in the submissions that were graded"
                )
            taken.update(indexes)


def _with_earlier_details(learner: Learner, before: Learner) -> Learner:
    """Keep what the whole download said of a learner, and a part of it cannot say."""
    if not learner.id:
        return before
    # A part may lack the receipt that has the name, and shows no sections.
    name = before.name if learner.name == learner.id else learner.name
    return learner._replace(name=name, section=before.section or learner.section)


def _total(row: Row) -> float:
    """Return a row's score, or less than any score if it has none."""
    return row.scores.total if row.scores else -1
