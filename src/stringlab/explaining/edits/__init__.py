"""Small edits to a program, each like a beginner's mistake or the mending of one.

They serve two ends. Made to a right answer, they show what its cases would miss. Made to a wrong
one, they show which line is at fault.

Each kind of edit is a function that takes a `Site` and yields `Edit`s, and is listed below. Those
within one expression yield `Change`s, and are listed in `expressions.py`.
"""

import ast
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice
from typing import cast

from ...source.nodes import Function
from ...source.outline import Outline, Part
from ...source.spans import Spans
from .additions import addition_edits, new_statement_edits
from .conditions import condition_edits
from .edit import Edit, Evidence, edited
from .expressions import expression_edits, formula_edits, missing_term_edits
from .idioms import idiom_edits
from .site import Site
from .statements import move_edits, statement_edits

__all__ = [
    "Edit",
    "Evidence",
    "built_edits_of",
    "edited",
    "edits_of",
    "mutations_of",
    "sites_of",
    "terms_of",
]

_KNOWN_MISTAKES = (
    expression_edits,
    statement_edits,
    idiom_edits,
    move_edits,
    addition_edits,
    missing_term_edits,
)
_BUILT_FROM_TERMS = formula_edits, condition_edits, new_statement_edits
_MOST_BUILT = 50_000
"""They grow with the square of a function's length."""


def sites_of(outline: Outline, parts: Collection[Part], is_program: bool = False) -> list[Site]:
    """Divide these top-level statements into the pieces that are edited one at a time."""
    spans = Spans("\n".join(outline.lines))
    sites = []
    top_level = []
    for part in outline.parts:
        if part not in parts:
            continue
        if isinstance(part.node, ast.ClassDef):
            sites += [Site(Part(member), outline, spans, part.node) for member in part.node.body]
        elif is_program and not isinstance(part.node, Function | ast.Import | ast.ImportFrom):
            top_level.append(part.node)
        else:
            sites.append(Site(part, outline, spans))
    if top_level:  # Its statements share their variables, as those of a function do.
        module = cast(ast.stmt, ast.Module(top_level, []))
        sites.append(Site(Part(module), outline, spans))
    return sites


def terms_of(sites: Iterable[Site]) -> dict[int, list[str]]:
    """Return, for the first line of each statement, the terms whose types the edits would use."""
    terms: dict[int, list[str]] = {}
    for site in sites:
        terms |= dict.fromkeys([node.lineno for node in site.statements], list(site.terms))
    return terms


def edits_of(sites: list[Site], evidence: Evidence) -> list[Edit]:
    """Return the edits that undo a well-known sort of mistake, likeliest first."""
    return _likeliest_first(_made_by(_KNOWN_MISTAKES, sites, evidence), sites)


def built_edits_of(sites: list[Site], evidence: Evidence) -> list[Edit]:
    """Return the edits that build new code from each line's terms. They are many, and unlikely."""
    edits = _made_by(_BUILT_FROM_TERMS, sites, evidence)
    return _likeliest_first(islice(edits, _MOST_BUILT), sites)


def _made_by(
    makers: Iterable[Callable[[Site], Iterable[Edit]]], sites: list[Site], evidence: Evidence
) -> Iterator[Edit]:
    for site in sites:
        site.evidence = evidence
        for make_edits in makers:
            yield from make_edits(site)


def _likeliest_first(edits: Iterable[Edit], sites: list[Site]) -> list[Edit]:
    # Of edits that come to the same thing, the likeliest stays.
    distinct: dict[tuple[int, int, str], Edit] = {}
    for edit in sorted(edits, key=lambda edit: edit.rarity):
        if sites[0].spans.text[edit.start : edit.end] != edit.text:
            distinct.setdefault((edit.start, edit.end, edit.text), edit)
    return list(distinct.values())


def mutations_of(outline: Outline, parts: Collection[Part]) -> list[Edit]:
    """Return the edits that someone could make by mistake, in the order of their lines."""
    edits = edits_of(sites_of(outline, parts), Evidence())
    return sorted((edit for edit in edits if edit.is_mutation), key=lambda edit: edit.start)
