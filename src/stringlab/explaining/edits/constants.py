"""Changes to a constant or a name."""

import ast
import builtins
import re
from collections.abc import Iterator
from difflib import get_close_matches

from .edit import (
    COMMON,
    EVIDENT,
    FAR_FETCHED,
    RARE,
    USUAL,
    Change,
    copy_with,
    is_literal,
    parse_expression,
)
from .site import Site
from .terms import NUMBER

# Functions and methods that are taken for each other.
_FAMILIES = """min max, any all, find rfind index, index rindex, index count, strip lstrip rstrip,
    islower isalpha isupper, isalnum isalpha isdigit, startswith endswith, lower upper, ord chr,
    ascii_lowercase ascii_letters ascii_uppercase, append extend, append add, append remove,
    remove pop, keys values items, int float round, list tuple set sorted, floor ceil, sum len,
    sort reverse, get setdefault, pop popleft, sorted reversed, split splitlines"""
_ALL_ATTRIBUTES = {*dir(str), *dir(list), *dir(dict), *dir(set)}
_METHODS = sorted(name for name in _ALL_ATTRIBUTES if not name.startswith("_"))
_FROM_OTHER_LANGUAGES = {"push": "append", "length": "len", "size": "len", "contains": "count"}
_EMPTY_VALUES = "0", "1", "-1", "''", "[]", "()", "{}", "None", "False", "True"
_LONGEST_SHORT_STRING = 3
_F_STRING_FIELD = r"\{[\w .+\-\[\]()]+\}"


def _siblings_by_name() -> dict[str, list[str]]:
    """Return, for each name of a family, the names that it is taken for, likeliest first."""
    siblings: dict[str, list[str]] = {}
    for family in _FAMILIES.split(","):
        names = family.split()
        for name in names:
            siblings.setdefault(name, []).extend(other for other in names if other != name)
    return siblings


_SIBLINGS = _siblings_by_name()


def constant_changes(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield what may replace a constant, or an empty list, tuple or dict."""
    parent = site.parent(node)
    match node:
        case ast.Constant(bool(truth)):
            yield Change(ast.Constant(not truth), COMMON, is_mutation=True)
        case ast.Constant(int() | float() as number):
            # `n += 0` is a slip that one could make, but never the mending of one.
            is_update = isinstance(parent, ast.AugAssign) and bool(site.evidence.lines_run)
            yield from _number_changes(number, site, is_update or isinstance(parent, ast.BinOp))
        case ast.Constant(str(text)):
            yield from _string_changes(text, site)
            if not isinstance(parent, ast.JoinedStr):  # Not a mere piece of an f-string.
                yield from _whole_string_changes(text, site)
    if isinstance(parent, ast.Assign | ast.Return) and node is parent.value and is_literal(node):
        yield from _other_start_values(site, is_assigned=isinstance(parent, ast.Assign))


def _number_changes(number: float, site: Site, is_operand: bool) -> Iterator[Change]:
    # An operand never becomes 0, as the edit that drops it reads better.
    for other in number + 1, number - 1:
        if other != 0 or not is_operand:
            rarity = COMMON if number in (0, 1) and other >= 0 else USUAL
            yield Change(parse_expression(repr(other)), rarity, is_mutation=True)
    for other in 0, 1, 2, -number, number + 2:
        if other != 0 or not is_operand:
            yield Change(parse_expression(repr(other)), RARE)
    if number > 2:  # The size of one example may have been taken for every input's.
        for name in site.parameters:
            yield Change(parse_expression(f"len({name})"), RARE)


def _string_changes(text: str, site: Site) -> Iterator[Change]:
    """Yield a string reworded, with a typo, or with its spacing, case or order changed."""
    for old, new in site.evidence.rewordings:
        for found in re.finditer(re.escape(old), text):
            yield Change(ast.Constant(text[: found.start()] + new + text[found.end() :]), COMMON)
    last_two_swapped = text[:-2] + text[-2:][::-1]
    rarity = RARE if len(text) <= _LONGEST_SHORT_STRING else FAR_FETCHED
    for typo in text[1:], text[:-1], text + "a", last_two_swapped:
        yield Change(ast.Constant(typo), rarity, is_mutation=True)
    rotated = text[-1:] + text[:-1]
    for other in text + " ", " " + text, text.lower(), text.upper(), text[::-1], rotated:
        yield Change(ast.Constant(other), RARE)


def _whole_string_changes(text: str, site: Site) -> Iterator[Change]:
    """Yield the empty string, and what a string is with a missing f or without its quotes."""
    yield Change(ast.Constant(""), RARE)
    if re.search(_F_STRING_FIELD, text):
        yield Change(parse_expression(f"f{text!r}"), EVIDENT)
    if text in ("True", "False", "None") or text.isdigit() or text in site.variables:
        yield Change(parse_expression(text.lstrip("0") or "0"), COMMON)  # 007 is no number.


def _other_start_values(site: Site, is_assigned: bool) -> Iterator[Change]:
    """Yield what may replace a literal that is assigned or returned."""
    for value in _EMPTY_VALUES:
        yield Change(parse_expression(value), USUAL)
    for name in site.variables:
        yield Change(parse_expression(name), RARE)
    for name in site.parameters:
        for value in f"{name}[0]", f"len({name})", f"len({name}) - 1":
            yield Change(parse_expression(value), USUAL)
    if is_assigned:  # The start of a search for the least or the greatest.
        for value in "float('inf')", "float('-inf')":
            yield Change(parse_expression(value), USUAL)


def name_changes(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield what may replace the name of a variable, a function or an attribute."""
    if isinstance(node, ast.Attribute):
        yield from _attribute_changes(node, site)
    if not isinstance(node, ast.Name):
        return
    if node.id in site.variables:
        yield from _variable_changes(node, site)
        return
    functions = site.functions
    if not site.outline.knows(node.id):
        yield from _unknown_name_changes(node, functions, site)
    elif isinstance(site.parent(node), ast.Call) and node.id in functions:
        for other in functions:
            yield Change(copy_with(node, id=other), RARE)
    for index, sibling in enumerate(_SIBLINGS.get(node.id, ())):
        yield Change(copy_with(node, id=sibling), USUAL, is_mutation=index == 0)


def _variable_changes(node: ast.Name, site: Site) -> Iterator[Change]:
    """Yield each other variable, and a mended spelling for one that is set but never read."""
    is_assigned = isinstance(node.ctx, ast.Store)
    if is_assigned and node.id not in site.names_read:
        for meant in get_close_matches(node.id, sorted(site.names_read)):
            yield Change(copy_with(node, id=meant), EVIDENT)
    # One wrong variable is enough as a mutation, so the alphabet picks it.
    previous = site.variables[site.variables.index(node.id) - 1]
    kinds = {term.code: term.kind for term in site.terms_at(node)}
    if kinds.get(node.id) == NUMBER and not is_assigned:
        for number in 0, 1:
            yield Change(ast.Constant(number), RARE)
    for other in site.variables:
        if other == node.id:
            continue
        if is_assigned:
            yield Change(copy_with(node, id=other), RARE)
        elif other in kinds or not kinds:  # Otherwise it has no value yet.
            is_alike = node.id not in kinds or kinds[other] == kinds[node.id]
            rarity = USUAL if is_alike else RARE
            yield Change(copy_with(node, id=other), rarity, is_mutation=other == previous)


def _unknown_name_changes(node: ast.Name, functions: list[str], site: Site) -> Iterator[Change]:
    """Yield what may be meant by a name that nothing defines."""
    own_names = site.variables + functions
    for meant in get_close_matches(node.id, own_names + dir(builtins)):
        # If that variable is never read, the misspelling is more likely where it is set.
        is_unread = meant in site.variables and meant not in site.names_read
        yield Change(copy_with(node, id=meant), COMMON if is_unread else EVIDENT)
    for other in own_names:
        yield Change(copy_with(node, id=other), COMMON if other in site.parameters else USUAL)
    yield Change(ast.Constant(node.id), RARE)  # Its quotes may be missing.


def _attribute_changes(node: ast.Attribute, site: Site) -> Iterator[Change]:
    """Yield a related method, a mended spelling, or the call of a method that is not called."""
    for index, sibling in enumerate(_SIBLINGS.get(node.attr, ())):
        yield Change(copy_with(node, attr=sibling), USUAL, is_mutation=index == 0)
    if node.attr not in _METHODS:
        for meant in get_close_matches(node.attr.lower(), _METHODS, n=2):
            yield Change(copy_with(node, attr=meant), COMMON)
        if node.attr in _FROM_OTHER_LANGUAGES:
            yield Change(copy_with(node, attr=_FROM_OTHER_LANGUAGES[node.attr]), COMMON)
    if not site.is_called(node):
        yield Change(ast.Call(node, [], []), EVIDENT if node.attr in _METHODS else USUAL)
