"""Find the mistakes that several learners share, and what exactly they share."""

import re
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from ...reports.failure_view import FailureRow, FailureView, view_of_result
from ..row import Row

_MOST_SHOWN = 10


class CommonMistake(NamedTuple):
    """The learners who fail a problem in the same way. It holds only what is true of them all."""

    problem: str
    call: str
    """The smallest failing call, or "" if theirs differ."""
    facts: list[FailureRow]
    rows: list[Row]


class CommonMistakes(NamedTuple):
    """The commonest mistakes of a class, and how much that leaves out."""

    shown: list[CommonMistake]
    more: int
    """How many other mistakes are shared."""
    unshared: int
    """How many failures are in one file only."""


class _Failed(NamedTuple):
    """One learner's failure on one problem."""

    row: Row
    view: FailureView
    mistake: str


def find_common_mistakes(rows: Iterable[Row]) -> CommonMistakes:
    """Group the failures of a class, the commonest first."""
    groups: dict[tuple[str, Hashable], list[_Failed]] = {}
    for row in rows:
        if not row.report or row.report.syntax_error:
            continue
        for problem, result in row.report.problems.items():
            if result.failure and (view := view_of_result(result)):
                failed = _Failed(row, view, result.failure.mistake)
                groups.setdefault((problem, _key(failed)), []).append(failed)

    shared = []
    for (problem, _), group in groups.items():
        # The members of a team have a row each, but only one file.
        if len({(failed.row.file, failed.row.learner.location) for failed in group}) > 1:
            shared.append((problem, group))
    shared.sort(key=lambda mistake: -len(mistake[1]))
    shown = [_what_is_shared(problem, group) for problem, group in shared[:_MOST_SHOWN]]
    return CommonMistakes(shown, more=len(shared) - len(shown), unshared=len(groups) - len(shared))


def _key(failed: _Failed) -> Hashable:
    """Return what equal mistakes share: a known mistake and its error, or one answer to a call."""
    texts = {fact.kind: fact.text for fact in failed.view.rows}
    error = texts.get("error", "")
    if failed.mistake:
        # A mistake may be as broad as "TypeError". The error's words tell which, and its numbers
        # only depend on the case.
        return failed.mistake, re.sub("[0-9]+", "", error)
    return failed.view.call, texts.get("got"), error


def _what_is_shared(problem: str, group: list[_Failed]) -> CommonMistake:
    first = group[0]
    has_one_call = all(failed.view.call == first.view.call for failed in group)
    in_all = set.intersection(
        *({(fact.kind, fact.text) for fact in failed.view.rows} for failed in group)
    )
    facts = []
    for fact in first.view.rows:
        is_about_the_call = fact.kind in ("expected", "got", "printed")
        if (fact.kind, fact.text) in in_all and (has_one_call or not is_about_the_call):
            # The same code lies on another line in each file.
            facts.append(fact._replace(label="code", line=None) if fact.line else fact)
    if first.mistake and not any(fact.kind in ("hint", "error") for fact in facts):
        facts.append(FailureRow("hint", "mistake", first.mistake))
    call = first.view.call if has_one_call else ""
    return CommonMistake(problem, call, facts, [failed.row for failed in group])
