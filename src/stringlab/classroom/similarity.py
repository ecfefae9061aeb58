"""Solutions that are alike. Equal fingerprints meet in a dict, so no two files are compared."""

from collections.abc import Mapping, Sequence

from ..reports.row import Row
from ..reports.summary import Likeness


def likenesses(rows: Sequence[Row], models: Mapping[str, str]) -> list[Likeness]:
    """`models` has the fingerprint of each problem's model answer."""
    sharing: dict[tuple[str, str], list[int]] = {}
    for place, row in enumerate(rows):
        for key in row.fingerprints.items():
            sharing.setdefault(key, []).append(place)
    groups: dict[tuple[tuple[int, ...], bool], list[str]] = {}
    for (problem, fingerprint), places in sharing.items():
        is_the_model = fingerprint == models.get(problem)
        # The members of a group hand in one file.
        if is_the_model or len({(rows[n].file, rows[n].learner.place) for n in places}) > 1:
            groups.setdefault((tuple(places), is_the_model), []).append(problem)
    found = [
        Likeness(problems, [rows[place] for place in places], is_the_model)
        for (places, is_the_model), problems in groups.items()
    ]
    return sorted(found, key=lambda likeness: -len(likeness.problems))
