"""Changes to a constant or a name."""

import ast
import builtins
import re
from collections.abc import Iterator
from difflib import get_close_matches

from .edit import (
    COMMON,
    FAR_FETCHED,
    RARE,
    USUAL,
    Change,
    Site,
    changed,
    expression,
    is_literal,
)

_FAMILIES = """min max, any all, find rfind index, index rindex, index count, strip lstrip rstrip,
    islower isalpha isupper, isalnum isalpha isdigit, startswith endswith, lower upper, ord chr,
    ascii_lowercase ascii_letters ascii_uppercase, append extend, append add, append remove,
    remove pop, keys values items, int float round, list tuple set sorted, floor ceil, sum len,
    sort reverse, sorted reversed, split splitlines"""
_SIBLINGS: dict[str, list[str]] = {}
for _family in map(str.split, _FAMILIES.split(",")):
    for _name in _family:
        _SIBLINGS.setdefault(_name, []).extend(other for other in _family if other != _name)
_METHODS = sorted({name for kind in (str, list, dict, set) for name in dir(kind) if name[0] != "_"})
_FOREIGN_METHODS = {"push": "append", "length": "len", "size": "len", "contains": "count"}
_EMPTY_VALUES = "0", "1", "-1", "''", "[]", "()", "{{}}", "None", "False", "True"


def constant_changes(node: ast.expr, site: Site) -> Iterator[Change]:
    parent = site.parent(node)
    if isinstance(node, ast.Constant):
        value = node.value
        if isinstance(value, bool):
            yield Change(ast.Constant(not value), COMMON, True)
        elif isinstance(value, int | float):
            is_term = isinstance(parent, ast.BinOp)  # There, dropping it reads better than a 0.
            yield from (
                Change(expression(repr(n)), COMMON, True)
                for n in (value + 1, value - 1)
                if n or not is_term
            )
            yield from (
                Change(expression(repr(other)), RARE)
                for other in (0, 1, 2, -value, value + 2)
                if other or not is_term
            )
            if value > 2:  # The size of one example has been taken for every input's.
                yield from (Change(expression(f"len({name})"), RARE) for name in site.parameters)
        elif isinstance(value, str):
            yield from _string_changes(value, site, is_whole=not isinstance(parent, ast.JoinedStr))
    is_given = isinstance(parent, ast.Assign | ast.Return) and node is parent.value
    if is_given and is_literal(node):
        yield from (Change(expression(empty), USUAL) for empty in _EMPTY_VALUES)
        yield from (Change(expression(name), RARE) for name in site.variables)
        for name in site.parameters:
            for start in "{}[0]", "len({})", "len({}) - 1":
                yield Change(expression(start.format(name)), USUAL)
        if isinstance(parent, ast.Assign):
            yield from (Change(expression(f"float('{sign}inf')"), USUAL) for sign in ("", "-"))


def _string_changes(value: str, site: Site, is_whole: bool) -> Iterator[Change]:
    for old, new in site.rewordings:
        for found in re.finditer(re.escape(old), value):
            yield Change(ast.Constant(value[: found.start()] + new + value[found.end() :]), COMMON)
    for slipped in value[1:], value[:-1], value + "a", value[:-2] + value[:-3:-1]:
        yield Change(ast.Constant(slipped), RARE if len(value) < 4 else FAR_FETCHED, True)
    for other in (
        value + " ",
        " " + value,
        value.lower(),
        value.upper(),
        value[::-1],
        value[-1:] + value[:-1],
    ):
        yield Change(ast.Constant(other), RARE)
    if is_whole:
        yield Change(ast.Constant(""), RARE)
        if re.search(r"\{[\w .+\-\[\]()]+\}", value):
            yield Change(ast.parse(f"f{value!r}", mode="eval").body, COMMON)
        if value in ("True", "False", "None") or value.isdigit() or value in site.variables:
            yield Change(ast.parse(value.lstrip("0") or "0", mode="eval").body, COMMON)


def name_changes(node: ast.expr, site: Site) -> Iterator[Change]:
    if isinstance(node, ast.Attribute):
        yield from _attribute_changes(node, site)
    if not isinstance(node, ast.Name):
        return
    name, parent = node.id, site.parent(node)
    functions = [part.name for part in site.outline.parts if part.name]
    if name in site.variables:
        others = [other for other in site.variables if other != name]
        is_stored = isinstance(node.ctx, ast.Store)
        previous = site.variables[site.variables.index(name) - 1]
        if is_stored and name not in site.names_read:  # The misspelling may be here.
            meant = get_close_matches(name, sorted(site.names_read))
            yield from (Change(changed(node, id=other), COMMON) for other in meant)
        for other in others:
            is_mutation = other == previous and not is_stored
            yield Change(changed(node, id=other), RARE if is_stored else USUAL, is_mutation)
    elif not site.outline.knows(name):
        known = [*site.variables, *functions, *dir(builtins)]
        for close in get_close_matches(name, known):
            is_unread = close in site.variables and close not in site.names_read
            yield Change(changed(node, id=close), USUAL if is_unread else COMMON)
        yield from (Change(changed(node, id=n), USUAL) for n in site.variables + functions)
        yield Change(ast.Constant(name), RARE)
    elif isinstance(parent, ast.Call) and name in functions:
        yield from (Change(changed(node, id=other), RARE) for other in functions)
    for index, sibling in enumerate(_SIBLINGS.get(name, ()) if name not in site.variables else ()):
        yield Change(changed(node, id=sibling), USUAL, index == 0)


def _attribute_changes(node: ast.Attribute, site: Site) -> Iterator[Change]:
    for index, sibling in enumerate(_SIBLINGS.get(node.attr, ())):
        yield Change(changed(node, attr=sibling), USUAL, index == 0)
    if node.attr not in _METHODS:
        meant = get_close_matches(node.attr.lower(), _METHODS, n=2) + [
            _FOREIGN_METHODS.get(node.attr)
        ]
        yield from (Change(changed(node, attr=name), COMMON) for name in meant if name)
    if getattr(site.parent(node), "func", None) is not node:
        yield Change(ast.Call(node, [], []), COMMON)
