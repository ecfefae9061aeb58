"""What a platform's module gives: whose each file is, and how its gradebook is laid out."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ..download import Download, FileEntry, FileMatch
from ..records import Identity
from ..table import Line

_LONGEST_NAME = 400
"""No platform writes a longer name, and the patterns could be slow on one."""


class Columns(NamedTuple):
    """The layout of one gradebook that a platform exported."""

    key: int
    """The column that says who a line is about."""
    assignment_in: Callable[[str], str]
    """Gives the assignment that a column's title names, or "" if it is no column of grades."""
    id_in: Callable[[str], str] = str
    """Gives the learner's id from their cell in the key column."""
    name: int | None = None
    """The column of names, for when its title is in another language."""
    surname: int | None = None
    """Likewise the column of last names, if `name` has only the first."""
    grade: int | None = None
    """The column to fill, in a file that is about one assignment."""
    maximum: Callable[[int], str] = lambda column: ""
    """Gives what a column's assignment is out of, as the file writes it."""
    refuses_more: bool = False
    """Whether the platform refuses a grade above that maximum."""
    above_maximum: str = ""
    """A clause to follow "got more than 30", if the platform may not take such a grade."""
    is_read_only: Callable[[int], bool] = lambda column: False
    """Whether the platform fills a column itself, so that no import can."""
    caution_on_column: Callable[[int], str] = lambda column: ""
    """Gives a sentence on what is surprising about importing points into a column, or ""."""
    cautions_on_line: Callable[[Line], list[str]] = lambda line: []
    """Gives what to say of a learner who is given a grade, as in "handed in only a draft"."""
    import_advice: str = ""
    """What anyone who imports the file has to know."""
    is_late: Callable[[Line], bool] = lambda line: False
    hand_in_time: int | None = None
    """The column that says when each learner handed in."""
    team: int | None = None
    """The column of each learner's team, in the file of an assignment that teams hand in."""


class Platform(NamedTuple):
    """One learning platform."""

    name: str
    """Its name for --layout and in stored results, in lower case."""
    title: str
    """Its name in messages."""
    match_files: Callable[[Download], list[FileMatch]]
    """Matches to its learner each entry that this platform has named. See `named_like`."""
    recognise_gradebook: Callable[[list[Line]], Columns | None] = lambda lines: None
    """Is given a header and the lines below it. Gives None unless this platform exported them."""
    own_file: str = ""
    """A file that its download has beside the learners' work."""
    has_private_ids: bool = False
    """Whether the ids in its download mean nothing anywhere else."""
    exports_its_ids: bool = False
    """Whether its gradebook has the very ids that its download has."""
    without_gradebook: str = ""
    """What to know when its download is graded without its own gradebook."""
    renames_feedback: bool = False
    """Whether a learner gets our feedback under the name of the file that they handed in."""
    hand_in_time: Callable[[Identity], str] = lambda learner: ""
    """Gives the time of a submission, in ISO form or with its month's name, or "" for none."""
    tells_who_is_late: bool = False
    """Whether its download marks late work, though it has no times."""


class NamedEntry(NamedTuple):
    """An entry, and the part of its path that fits a platform's pattern."""

    entry: FileEntry
    depth: int
    match: re.Match[str]

    def owned_by(self, learner: Identity, given_name: str | None = None) -> FileMatch:
        """Match the entry to a learner. `given_name` is what they had called the file."""
        entry = self.entry
        # If the platform named a folder, the files inside it still have their own names.
        if given_name and self.depth == len(entry.parts) - 1:
            entry = entry._replace(given_name=given_name)
        return FileMatch(entry, self.depth, learner)


def named_like(pattern: re.Pattern[str], download: Download) -> list[NamedEntry]:
    """Find the entries whose own name, or the name of a folder above them, fits a pattern."""
    found = []
    for entry in download.entries:
        for depth, part in enumerate(entry.parts):
            if len(part) <= _LONGEST_NAME and (match := pattern.fullmatch(part)):
                found.append(NamedEntry(entry, depth, match))
                break  # The outermost name is the platform's, and the rest are the learner's.
    return found
