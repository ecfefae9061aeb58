"""Edits that put another term in an expression's place, or work one more term into it."""

import ast
from collections.abc import Iterator

from .edit import FAR_FETCHED, LAST_RESORT, RARE, Edit, is_literal
from .site import Site
from .terms import NUMBER, SEQUENCES, Term

_VALUES = ast.Name | ast.Subscript | ast.Attribute | ast.Call | ast.BinOp | ast.Constant
_LARGEST_OFFSET = 2
"""Adding a larger number than this is no edit of its own."""


def formula_edits(site: Site) -> Iterator[Edit]:
    """Yield the edits that build a value from the terms that its line can use."""
    for node in site.expressions():
        terms = site.terms_at(node)
        if not terms or not isinstance(node, _VALUES) or not _is_used_as_a_value(node, site):
            continue
        kind = site.kind_of(node)
        yield from _replacements(node, kind, terms, site)
        alike = [term.code for term in terms if term.kind == kind and term.is_written]
        if kind == NUMBER and not is_literal(node):
            yield from _longer_sums(node, alike, site)
        elif kind in SEQUENCES and isinstance(site.parent(node), ast.stmt):
            for template in "{e} + {t}", "{t} + {e}":
                yield from site.replace_with_each(node, template, alike, FAR_FETCHED)


def missing_term_edits(site: Site) -> Iterator[Edit]:
    """Yield a number that is stored, passed or returned, plus and minus each variable."""
    for node in site.expressions():
        is_whole = isinstance(site.parent(node), ast.Assign | ast.Return | ast.Call)
        if is_whole and isinstance(node, ast.Name) and _is_used_as_a_value(node, site):
            numbers = [term.code for term in site.terms_at(node) if term.kind == NUMBER]
            others = [code for code in numbers if code in site.variables and code != node.id]
            for template in ("{e} - {t}", "{e} + {t}") if node.id in numbers else ():
                yield from site.replace_with_each(node, template, others, RARE)


def _is_used_as_a_value(node: ast.expr, site: Site) -> bool:
    """Tell a value that is worked with from a name that is set, called or only looked into."""
    parent = site.parent(node)
    if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        return False
    if isinstance(parent, ast.Expr | ast.JoinedStr | ast.Attribute):
        return False
    return getattr(parent, "func", None) is not node


def _replacements(node: ast.expr, kind: str, terms: list[Term], site: Site) -> Iterator[Edit]:
    """Yield each term of an expression's own kind in its place, and each number of the program."""
    if isinstance(node, ast.Constant) and kind != NUMBER:
        return
    alike = [term for term in terms if term.kind == kind or not kind]
    written = [term.code for term in alike if term.is_written]
    derived = [term.code for term in alike if not term.is_written]
    # To throw a whole calculation away is seldom what is needed.
    is_whole = isinstance(node, ast.BinOp | ast.Call) or not kind
    yield from site.replace_with_each(node, "{t}", written, FAR_FETCHED if is_whole else RARE)
    yield from site.replace_with_each(
        node, "{t}", derived, LAST_RESORT if is_whole else FAR_FETCHED
    )
    if kind == NUMBER and isinstance(node, ast.Constant):
        yield from site.replace_with_each(node, "{t}", site.numbers, FAR_FETCHED)


def _longer_sums(node: ast.expr, variables: list[str], site: Site) -> Iterator[Edit]:
    """Yield a number with one more operation."""
    is_whole = not isinstance(site.parent(node), ast.BinOp)
    numbers = [number for number in site.numbers if abs(float(number)) > _LARGEST_OFFSET]
    rarity = FAR_FETCHED if is_whole else LAST_RESORT
    if is_whole:  # The number of the hours in a day, say, shows first in a wrong answer.
        yield from site.replace_with_each(node, "{e} % {t}", site.evidence.wrong_numbers, rarity)
    for template in "{e} + {t}", "{e} - {t}", "{e} % {t}":
        yield from site.replace_with_each(node, template, [*variables, *numbers], rarity)
    for template in "{e} * {t}", "{e} // {t}", "{e} / {t}", "{t} - {e}", "min({e}, {t})":
        yield from site.replace_with_each(node, template, variables, LAST_RESORT)
    for template in "{e} / 100", "max({e}, 0)", "-{e}", "{e} * 2", "{e} // 2", "{e} % 10":
        yield from site.replace_with_each(node, template, [""], FAR_FETCHED)
