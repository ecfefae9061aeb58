"""Group the learners whose solutions have the same fingerprint."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..row import Row


class Likeness(NamedTuple):
    """Learners whose solutions to some problems differ only in names, comments and layout."""

    problems: list[str]
    rows: list[Row]
    is_the_model: bool
    """Whether the solutions are also like the model answers."""


def find_likenesses(rows: Sequence[Row], models: Mapping[str, str]) -> list[Likeness]:
    """Find the groups of alike solutions, those that share the most problems first.

    `models` has the fingerprint of each problem's model answer.
    """
    # Equal fingerprints meet in a dict, so no two files are ever compared.
    rows_by_solution: dict[tuple[str, str], list[int]] = {}
    for index, row in enumerate(rows):
        for problem, fingerprint in row.fingerprints.items():
            rows_by_solution.setdefault((problem, fingerprint), []).append(index)

    problems_by_group: dict[tuple[tuple[int, ...], bool], list[str]] = {}
    for (problem, fingerprint), indexes in rows_by_solution.items():
        is_the_model = fingerprint == models.get(problem)
        # The members of a team have a row each, but only one file.
        files = {(rows[index].file, rows[index].learner.location) for index in indexes}
        if is_the_model or len(files) > 1:
            problems_by_group.setdefault((tuple(indexes), is_the_model), []).append(problem)

    likenesses = [
        Likeness(problems, [rows[index] for index in group], is_the_model)
        for (group, is_the_model), problems in problems_by_group.items()
    ]
    return sorted(likenesses, key=lambda likeness: -len(likeness.problems))
