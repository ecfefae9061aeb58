"""The results of a class: all that the files of a results folder are made from."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..people.person import Person
from ..row import Row
from ..scheme import Scheme
from .outcome import Outcome


class RosterFile(NamedTuple):
    """The roster as it was given, kept so that later runs can fill it again."""

    name: str
    data: bytes
    column: str | None = None
    """The title that was given with --column."""


@dataclass(frozen=True)
class Results:
    """The results of a class, as results.json stores them."""

    scheme: Scheme
    rows: list[Row] = field(default_factory=list)
    """As they were graded, without the roster or the marks."""
    skipped: list[str] = field(default_factory=list)
    """The files among the submissions that were nobody's homework."""
    model_fingerprints: dict[str, str] = field(default_factory=dict)
    seed: int | None = None
    terms: str = ""
    """What the class was graded on, by `terms_of`. Empty if that is not known."""
    judging: str = ""
    """The same, by `judging_of`."""
    is_confined: bool | None = None
    """Whether all the learners' code ran in a sandbox. None if that was not recorded."""
    roster: RosterFile | None = None
    marks_path: str = ""
    """The path from the results folder to the marks file, if any marks are in use."""
    people: list[Person] = field(default_factory=list)
    """The class list."""
    outcomes: dict[int, Outcome] = field(default_factory=dict)
    """What each person got, by their key."""
    written: dict[str, str] = field(default_factory=dict)
    """A digest of each file that was written from this, to tell whether someone has edited it."""
