"""What a run gave each person, and what a later run takes away from that."""

from typing import NamedTuple

from ...core.text import join_words
from ..mark import Mark
from ..people.person import Person
from ..row import Row


class Outcome(NamedTuple):
    """What one person got from a run. It is stored, so that the next run can tell what it loses."""

    has_submission: bool = False
    score: float | None = None
    final: float | None = None
    is_in_gradebook: bool = False
    """Whether the gradebook has their final grade."""
    mark: Mark | None = Mark()
    """None if they had marks, which a results folder of an earlier version did not record."""

    @classmethod
    def of(cls, row: Row, person: Person) -> "Outcome":
        """Return the outcome of a row that has its marks."""
        return cls(
            has_submission=not row.is_missing,
            score=row.scores.total if row.scores else None,
            final=row.final,
            is_in_gradebook=bool(person.member) and row.final is not None and not row.is_excused,
            mark=row.mark,
        )


def find_losses(
    people: list[Person], before: dict[int, Outcome], after: dict[int, Outcome]
) -> dict[str, list[str]]:
    """Return each kind of loss, with words on each of these people who suffers it.

    Both runs' outcomes are keyed by these people's keys. Someone who is gone has none `after`.
    """
    losses: dict[str, list[str]] = {}
    for person in people:
        old = before.get(person.key, Outcome())
        new = after.get(person.key, Outcome())
        for kind, detail in _losses(old, new):
            losses.setdefault(kind, []).append(person.label + (f", {detail}" if detail else ""))
    return losses


def _losses(old: Outcome, new: Outcome) -> list[tuple[str, str]]:
    """Return the kind and the details of each thing that one person loses."""
    losses = []
    if old.has_submission and not new.has_submission:
        losses.append(("drops the submission of", ""))
    if _is_lower(new.final, old.final):
        losses.append(("lowers the final grade of", _change(old.final, new.final)))
    elif new.has_submission and _is_lower(new.score, old.score):
        losses.append(("lowers the score of", _change(old.score, new.score)))
    if old.mark is None:
        if new.final != old.final:
            losses.append(("may drop marks of", _change(old.final, new.final)))
    elif dropped := _dropped(old.mark, new.mark or Mark()):
        losses.append(("drops marks of", join_words(dropped)))
    if old.is_in_gradebook and not new.is_in_gradebook:
        losses.append(("no longer fills the gradebook's cell of", ""))
    return losses


def _is_lower(new: float | None, old: float | None) -> bool:
    return old is not None and (new is None or new < old)


def _change(old: float | None, new: float | None) -> str:
    return "from " + " to ".join(
        "none" if points is None else f"{points:g}" for points in (old, new)
    )


def _dropped(old: Mark, new: Mark) -> list[str]:
    kept = _given(new)
    return [name for name in _given(old) if name not in kept]


def _given(mark: Mark) -> list[str]:
    """Name each mark that is given."""
    is_given = {
        "style": mark.style is not None,
        "late penalty": mark.has_late_penalty,
        "override": mark.override is not None,
        "appeal": mark.appeal is not None,
        "comment": bool(mark.comment),
    }
    by_hand = [f"'{name}'" for name, _ in mark.by_hand]
    return [name for name in is_given if is_given[name]] + by_hand
