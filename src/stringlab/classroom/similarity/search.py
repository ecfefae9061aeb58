"""Group the learners whose solutions have the same statements, or all but one."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from ..row import Row
from .fingerprints import ALL_SOLUTIONS, SMALLEST, WHOLE_TEXT, statements_in

_MODEL = -1
"""Stands for the model answer among the indexes of rows."""


class Likeness(NamedTuple):
    """Learners whose solutions differ only in names, comments, layout and a statement."""

    problems: list[str]
    """Empty if no solution is long enough alone, and the files are alike as a whole."""
    rows: list[Row]
    is_the_model: bool
    """Whether the solutions are also like the model answers."""
    is_same_file: bool = False
    """Whether the files have the very same text."""


def find_likenesses(rows: Sequence[Row], models: Mapping[str, str]) -> list[Likeness]:
    """Find the groups of alike solutions: the same files first, then by the problems they share.

    `models` has the fingerprint of each problem's model answer.
    """
    fingerprints_by_part: dict[str, dict[int, str]] = {}
    for index, row in enumerate(rows):
        for part, fingerprint in row.fingerprints.items():
            fingerprints_by_part.setdefault(part, {})[index] = fingerprint

    parts_by_group: dict[tuple[int, ...], list[str]] = {}
    for part, fingerprints in fingerprints_by_part.items():
        if part in models:
            fingerprints[_MODEL] = models[part]
        for group in _alike_groups(fingerprints):
            parts_by_group.setdefault(group, []).append(part)

    likenesses = []
    for group, parts in parts_by_group.items():
        members = [rows[index] for index in group if index != _MODEL]
        is_the_model = _MODEL in group
        # The members of a team have a row each, but only one file.
        files = {(row.file, row.learner.location) for row in members}
        if not is_the_model and len(files) == 1:
            continue
        problems = [part for part in parts if part not in (ALL_SOLUTIONS, WHOLE_TEXT)]
        is_same_file = WHOLE_TEXT in parts
        is_listed_with_model = (_MODEL, *group) in parts_by_group
        if problems or is_same_file or not is_listed_with_model:
            likenesses.append(Likeness(problems, members, is_the_model, is_same_file))
    return sorted(likenesses, key=lambda found: (not found.is_same_file, -len(found.problems)))


def _alike_groups(fingerprints: Mapping[int, str]) -> list[tuple[int, ...]]:
    """Return each group of several indexes whose fingerprints are linked by shared keys."""
    # Equal keys meet in a dict, so no two files are ever compared.
    leaders = {index: index for index in fingerprints}
    first_with_key: dict[Hashable, int] = {}

    def leader_of(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]  # This keeps the paths short.
            index = leaders[index]
        return index

    for index, fingerprint in fingerprints.items():
        for key in _keys(fingerprint):
            first = first_with_key.setdefault(key, index)
            if first != index:
                leaders[leader_of(index)] = leader_of(first)

    groups: dict[int, list[int]] = {}
    for index in sorted(fingerprints):
        groups.setdefault(leader_of(index), []).append(index)
    return [tuple(group) for group in groups.values() if len(group) > 1]


def _keys(fingerprint: str) -> list[Hashable]:
    """Return a key for all of a solution's statements, and one for all but each in turn.

    Two solutions share a key if one statement was changed, added or removed between them.
    """
    statements = statements_in(fingerprint)
    if not statements:
        return [fingerprint]
    digest_sum = sum(statement.digest for statement in statements)
    whole_size = sum(statement.size for statement in statements)
    keys: list[Hashable] = [(digest_sum, whole_size)]
    for digest, size in statements:
        if whole_size - size >= SMALLEST:
            keys.append((digest_sum - digest, whole_size - size))
    return keys
