"""Small edits to a program, each like a beginner's mistake or the mending of one.

They serve two ends. Made to a right answer, they show what its cases would miss. Made to a wrong
one, they show which line is at fault.

Each kind of edit is a function that takes a `Site` and yields `Edit`s, listed in `_EDIT_MAKERS`.
Those within one expression yield `Change`s, and are listed in `expressions.py`.
"""

from collections.abc import Collection, Iterable

from ...grading.analysis.outline import Outline, Part
from ..spans import Spans
from .additions import addition_edits
from .edit import Edit, edited
from .expressions import expression_edits
from .moves import move_edits
from .site import Site
from .statements import statement_edits

__all__ = ["Edit", "edited", "edits_of", "mutations_of"]

_EDIT_MAKERS = expression_edits, statement_edits, move_edits, addition_edits


def edits_of(
    outline: Outline, parts: Collection[Part], rewordings: Iterable[tuple[str, str]] = ()
) -> list[Edit]:
    """Return every edit of these statements, likeliest first.

    `rewordings` are pairs of texts: where a string of the program holds the first, an edit puts
    the second in its place.
    """
    spans = Spans("\n".join(outline.lines))
    rewordings = list(rewordings)
    edits: list[Edit] = []
    for part in outline.parts:
        if part in parts:
            site = Site(part, outline, spans, rewordings)
            for make_edits in _EDIT_MAKERS:
                edits += make_edits(site)
    edits.sort(key=lambda edit: edit.rarity)

    # Of edits that come to the same thing, the likeliest stays.
    distinct: dict[tuple[int, int, str], Edit] = {}
    for edit in edits:
        if spans.text[edit.start : edit.end] != edit.text:
            distinct.setdefault((edit.start, edit.end, edit.text), edit)
    return list(distinct.values())


def mutations_of(outline: Outline, parts: Collection[Part]) -> list[Edit]:
    """Return the edits that someone could make by mistake, in the order of their lines."""
    mutations = [edit for edit in edits_of(outline, parts) if edit.is_mutation]
    return sorted(mutations, key=lambda edit: edit.start)
