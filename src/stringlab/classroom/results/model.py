"""The results of a class: all that the files of a results folder are made from."""

import hashlib
from dataclasses import dataclass, field
from typing import NamedTuple

from ...assignment import Args, Assignment
from ...assignment.cases import case_key
from ...assignment.rules import COSTLY_RULES
from ..row import Row
from ..scheme import Scheme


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
    is_confined: bool | None = None
    """Whether all the learners' code ran inside bubblewrap. None if that was not recorded."""
    roster: RosterFile | None = None
    marks_path: str = ""
    """The path from the results folder to the marks file, if any marks are in use."""
    written: dict[str, str] = field(default_factory=dict)
    """A digest of each file that was written from this, to tell whether someone has edited it."""


def terms_of(assignment: Assignment) -> str:
    """Return a digest of the cases, points and rules, which is the same for a file and its pack.

    An update compares it with the stored one, so it must not change from release to release.
    """
    rules = assignment.rules
    costs = [float(rules.cost_of(rule)) for rule in COSTLY_RULES]
    terms: list[Args] = [(rules.allow_lists, rules.allow_recursion, sorted(rules.bans), costs)]
    for problem in assignment.problems:
        cases = assignment.cases[problem.name]
        group_points = [float(group.points) for group in problem.groups]
        terms.append((float(problem.points), *group_points, cases.groups, problem.tolerance))
        terms += zip(cases.calls, cases.answers, strict=True)
    return hashlib.sha256(b"".join(map(case_key, terms))).hexdigest()
