"""What a platform's module gives: whose each file is, and how its gradebook is laid out."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...reports.row import Learner
from ..pile import Entry, Pile
from ..table import Line

_LONGEST_NAME = 400


class Claim(NamedTuple):
    """This file or folder is this learner's."""

    entry: Entry
    depth: int
    """Which part of its path names them."""
    learner: Learner


class Columns(NamedTuple):
    """What is particular to a platform's gradebook."""

    key: int
    """The column that says who a line is about."""
    title: Callable[[str], str]
    """The assignment that a column's title stands for; empty if it is no column of grades."""
    id_in: Callable[[str], str] = str
    grade: int | None = None
    """The column to fill, in a file that is about one assignment."""
    maximum: Callable[[int], str] = lambda column: ""
    """What a column's assignment is out of."""
    refuses_more: bool = False
    is_late: Callable[[Line], bool] = lambda line: False


class Platform(NamedTuple):
    name: str
    title: str
    claims: Callable[[Pile], list[Claim]]
    gradebook: Callable[[list[Line]], Columns | None] = lambda lines: None
    """It is given a header and the lines below it."""
    own_file: str = ""
    """A file that its download has beside the learners' work."""
    has_private_ids: bool = False
    """Whether the ids in its download mean nothing anywhere else."""
    exports_its_ids: bool = False
    """Whether its gradebook has the very ids that its download has."""


class Found(NamedTuple):
    entry: Entry
    depth: int
    match: re.Match[str]

    def claim(self, learner: Learner, given_name: str | None = None) -> Claim:
        is_the_file = given_name and self.depth == len(self.entry.parts) - 1
        entry = self.entry._replace(given_name=given_name or "") if is_the_file else self.entry
        return Claim(entry, self.depth, learner)


def named_like(pattern: re.Pattern[str], pile: Pile) -> Iterator[Found]:
    """Each entry with such a name in its path. The outermost counts: the rest are the learner's."""
    for entry in pile.entries:
        for depth, part in enumerate(entry.parts):
            if len(part) <= _LONGEST_NAME and (match := pattern.fullmatch(part)):
                yield Found(entry, depth, match)
                break
