"""Small edits to a program, each like a beginner's slip or the mending of one.

They serve two ends. Made to a right answer, they show what its cases would miss. Made to a wrong
one, they show which line is at fault.
"""

from collections.abc import Collection, Iterable, Iterator

from ...grading.analysis.outline import Outline, Part
from ..spans import Spans
from .additions import additions
from .edit import Edit, Site, edited
from .expressions import expression_edits
from .moves import moves
from .statements import statement_edits

__all__ = ["Edit", "edited", "edits_of", "mutations_of"]


def edits_of(
    outline: Outline, parts: Collection[Part], rewordings: Iterable[tuple[str, str]] = ()
) -> list[Edit]:
    """Every edit of these statements, likeliest first.

    `rewordings` are pieces of text, each with what it may have to be in a string of the program.
    """
    spans, rewordings = Spans("\n".join(outline.lines)), list(rewordings)
    distinct: dict[tuple[int, int, str], Edit] = {}
    sites = (Site(part, outline, spans, rewordings) for part in outline.parts if part in parts)
    for edit in sorted(
        (edit for site in sites for edit in _edits_at(site)), key=lambda e: e.rarity
    ):
        if spans.text[edit.start : edit.end] != edit.text:
            distinct.setdefault((edit.start, edit.end, edit.text), edit)
    return list(distinct.values())


def mutations_of(outline: Outline, parts: Collection[Part]) -> list[Edit]:
    """The edits that someone could make by mistake, in the order of their lines."""
    return sorted(
        (edit for edit in edits_of(outline, parts) if edit.is_mutation), key=lambda e: e.start
    )


def _edits_at(site: Site) -> Iterator[Edit]:
    for kind in expression_edits, statement_edits, moves, additions:
        yield from kind(site)
