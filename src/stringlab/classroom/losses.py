"""Tell what a run takes away from what the earlier one gave, and keep a copy of that one."""

from collections.abc import Mapping

from ..core.text import counted, join_words, printable, shortened
from .marks import marks_csv
from .records import MARKS, WHY_KEPT, Mark, Person, Results
from .results_folder import ResultsFolder

DROPS_MARKS = "drops marks of"
MAY_DROP_MARKS = "may drop marks of"
_LONGEST_LIST = 400


def keep_earlier_if_needed(
    folder: ResultsFolder,
    earlier: Results,
    losses: dict[str, list[str]],
    only_drafted: bool = False,
) -> list[str]:
    """Add a copy of the earlier results to the draft if this run loses anything, and say what.

    `only_drafted` says that files which the draft lacks will stay.
    """
    notices = []
    whole_lists = []
    for kind, who in losses.items():
        opening = f"This run {kind} {counted(len(who), 'learner')}"
        notices.append(f"{opening}: {shortened('; '.join(who), _LONGEST_LIST)}.")
        whole_lists += [f"{opening}:", *(f"  {printable(each)}" for each in who)]

    if not earlier.written:
        notices.append("The earlier results do not record whether anyone has edited them.")
        whole_lists.append(notices[-1])
    elif edited := folder.edited_files(earlier.written, only_drafted):
        words = "Someone has edited {}, which this run replaces."
        notices.append(words.format(shortened(join_words(edited), _LONGEST_LIST)))
        whole_lists.append(words.format(join_words(edited)))
    if not notices:
        return []

    why = "\n".join(["These results were replaced by a later run.", *whole_lists, ""])
    files = {WHY_KEPT: why.encode(errors="replace")}
    if has_marks := any(person.typed != Mark() for person in earlier.people):
        in_order = sorted(earlier.people, key=lambda person: person.identity.sort_key)
        files[MARKS] = marks_csv(in_order, earlier.scheme)
    copy = folder.keep_earlier_results(files)
    what = "The earlier results and marks" if has_marks else "The earlier results"
    return [*notices, f"{what} are kept in {copy}, where {WHY_KEPT} has the whole list."]


def find_losses(
    earlier: list[Person], people: list[Person], successors: Mapping[int, int]
) -> dict[str, list[str]]:
    """Return each kind of loss, with words on each of the earlier people who suffers it.

    `successors` is as `join` gives it.
    """
    by_key = {person.key: person for person in people}
    losses: dict[str, list[str]] = {}
    for old in earlier:
        new = by_key[successors[old.key]] if old.key in successors else Person(old.key)
        for kind, detail in _losses(old, new):
            losses.setdefault(kind, []).append(old.label + (f", {detail}" if detail else ""))
    return losses


def _losses(old: Person, new: Person) -> list[tuple[str, str]]:
    """Return the kind and the details of each thing that one person loses."""
    losses = []
    if old.submitter and not new.submitter:
        losses.append(("drops the submission of", ""))
    if _is_lower(new.final, old.final):
        losses.append(("lowers the final grade of", _change(old.final, new.final)))
    elif new.submitter and _is_lower(new.score, old.score):
        losses.append(("lowers the score of", _change(old.score, new.score)))
    if old.has_unknown_marks:
        if new.final != old.final:
            losses.append((MAY_DROP_MARKS, _change(old.final, new.final)))
    elif dropped := [name for name in _given(old.typed) if name not in _given(new.typed)]:
        losses.append((DROPS_MARKS, join_words(dropped)))
    had, has = (each.result.attachments or () for each in (old, new))
    if new.submitter and len(has) < len(had):
        gone = [each.name for each in had if each not in has]
        losses.append(("drops attachments of", join_words(gone)))
    if old.is_in_gradebook and not new.is_in_gradebook:
        losses.append(("no longer fills the gradebook's cell of", ""))
    return losses


def _is_lower(new: float | None, old: float | None) -> bool:
    return old is not None and (new is None or new < old)


def _change(old: float | None, new: float | None) -> str:
    return "from " + " to ".join(
        "none" if points is None else f"{points:g}" for points in (old, new)
    )


def _given(mark: Mark) -> list[str]:
    """Name each mark that is given."""
    is_given = {
        "style": mark.style is not None,
        "late penalty": mark.has_late_penalty,
        "override": mark.override is not None,
        "appeal": mark.appeal is not None,
        "comment": bool(mark.comment),
        "extension": bool(mark.extension),
    }
    by_hand = [f"'{name}'" for name in mark.by_hand]
    return [name for name in is_given if is_given[name]] + by_hand
