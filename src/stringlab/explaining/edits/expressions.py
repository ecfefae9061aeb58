"""Edits within one expression."""

import ast
import builtins
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import product
from typing import NamedTuple

from .edit import COMMON, FAR_FETCHED, RARE, USUAL, Edit, Site, changed, expression

# Each operator's nearest neighbours, then those further off.
OPERATORS: dict[type, tuple[list[type], list[type]]] = {
    ast.Eq: ([ast.NotEq, ast.GtE, ast.LtE], [ast.Gt, ast.Lt, ast.In]),
    ast.NotEq: ([ast.Eq, ast.Gt, ast.Lt], [ast.NotIn, ast.GtE, ast.LtE]),
    ast.Lt: ([ast.LtE, ast.Gt, ast.NotEq], [ast.GtE, ast.Eq]),
    ast.LtE: ([ast.Lt, ast.Eq], [ast.GtE, ast.Gt]),
    ast.Gt: ([ast.GtE, ast.Lt, ast.NotEq], [ast.LtE, ast.Eq]),
    ast.GtE: ([ast.Gt, ast.Eq], [ast.LtE, ast.Lt, ast.NotEq]),
    ast.In: ([ast.NotIn, ast.Eq], []),
    ast.NotIn: ([ast.In, ast.NotEq], []),
    ast.Is: ([ast.IsNot], [ast.Eq, ast.In]),
    ast.IsNot: ([ast.Is], [ast.NotEq, ast.NotIn]),
    ast.Add: ([ast.Sub], [ast.Mult]),
    ast.Sub: ([ast.Add], []),
    ast.Mult: ([ast.Add], [ast.Pow, ast.FloorDiv, ast.Div]),
    ast.Div: ([ast.FloorDiv], [ast.Mod, ast.Mult]),
    ast.FloorDiv: ([ast.Mod, ast.Div], []),
    ast.Mod: ([ast.FloorDiv], []),
    ast.Pow: ([ast.Mult], []),
    ast.BitXor: ([], [ast.Pow]),
    ast.And: ([ast.Or], []),
    ast.Or: ([ast.And], []),
}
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
_RESULT_WRAPS = "list({e})", "tuple({e})", "{e}[::-1]", "not {e}", "sorted({e})", "''.join({e})"
_OPERAND_WRAPS = "str({e})", "int({e})", "[{e}]", "({e},)", "len({e})", "abs({e})"
_COPIES = (
    "{e}[:]",
    "range(len({e}))",
    "range({e})",
    "{e}[::-1]",
    "{e}[1:]",
    "str({e})",
)


class Change(NamedTuple):
    new: ast.expr
    rarity: int
    is_slip: bool = False


def expression_edits(site: Site) -> Iterator[Edit]:
    for node in site.expressions():
        if isinstance(node, ast.FormattedValue | ast.Starred):
            continue
        for kind in (
            _operators,
            _constants,
            _names,
            _calls,
            _subscripts,
            _nudges,
            _wraps,
            _conditions,
        ):
            try:
                changes = list(kind(node, site))
            except (SyntaxError, ValueError):
                continue  # Some part of it cannot stand alone, such as a slice or a starred value.
            yield from (site.swap(node, *change) for change in changes)


def _operators(node: ast.expr, site: Site) -> Iterator[Change]:
    if isinstance(node, ast.Compare):
        for i, op in enumerate(node.ops):
            for other, rarity, is_slip in other_operators(op):
                yield Change(
                    changed(node, ops=[*node.ops[:i], other, *node.ops[i + 1 :]]), rarity, is_slip
                )
        if isinstance(node.ops[0], ast.In | ast.NotIn) and len(node.ops) == 1:
            yield Change(changed(node, left=node.comparators[0], comparators=[node.left]), RARE)
        match node:
            case ast.Compare(comparators=[ast.Constant(int(bound))]):
                for op, step in product([ast.Eq(), ast.NotEq(), ast.Lt(), ast.Gt()], [1, -1]):
                    moved = [expression(repr(bound + step))]
                    yield Change(changed(node, ops=[op], comparators=moved), RARE)
    if isinstance(node, ast.BinOp | ast.BoolOp):
        for other, rarity, is_slip in other_operators(node.op):
            yield Change(changed(node, op=other), rarity, is_slip)
    if isinstance(node, ast.BoolOp):
        yield from _boolean_changes(node)
    elif isinstance(node, ast.BinOp):
        yield from _arithmetic_changes(node)
    elif isinstance(node, ast.UnaryOp):
        yield Change(node.operand, USUAL, True)
        if isinstance(node.op, ast.Not):
            yield Change(expression("{e} is None", e=node.operand), USUAL)
    elif isinstance(node, ast.NamedExpr):
        yield Change(ast.Compare(node.target, [ast.Eq()], [node.value]), USUAL)
    elif isinstance(node, ast.IfExp):
        yield from (Change(branch, USUAL, True) for branch in (node.body, node.orelse))
        yield Change(changed(node, body=node.orelse, orelse=node.body), USUAL)
    elif isinstance(node, ast.Tuple | ast.List) and isinstance(node.ctx, ast.Load):
        if len(node.elts) == 2:
            yield Change(changed(node, elts=node.elts[::-1]), USUAL)
        if len(node.elts) == 1:
            yield Change(node.elts[0], RARE)
        other_kind = ast.List if isinstance(node, ast.Tuple) else ast.Tuple
        yield Change(other_kind(node.elts, ast.Load()), USUAL)


def other_operators(op: ast.AST) -> Iterator[tuple[ast.AST, int, bool]]:
    """Each with its rarity, and whether it is a slip."""
    near, far = OPERATORS.get(type(op), ([], []))
    yield from ((other(), COMMON, True) for other in near)
    yield from ((other(), USUAL, False) for other in far)


def _boolean_changes(node: ast.BoolOp) -> Iterator[Change]:
    values = node.values
    for i in range(len(values)):
        rest = values[:i] + values[i + 1 :]
        yield Change(rest[0] if len(rest) == 1 else changed(node, values=rest), USUAL, True)
    yield Change(changed(node, values=values[::-1]), USUAL)
    # x == 1 or 2, and x or y == 1
    for comparison in (v for v in (values[0], values[-1]) if isinstance(v, ast.Compare)):
        spelt_out = [
            value
            if isinstance(value, ast.Compare)
            else changed(comparison, comparators=[value])
            if comparison is values[0]
            else changed(comparison, left=value)
            for value in values
        ]
        yield Change(changed(node, values=spelt_out), COMMON)
    for i, inner in enumerate(values if len(values) == 2 else ()):
        if isinstance(inner, ast.BoolOp) and len(inner.values) == 2:  # a or b and c
            near, far = inner.values if i else inner.values[::-1]
            yield Change(
                changed(inner, values=[changed(node, values=[values[1 - i], near]), far]), USUAL
            )


def _arithmetic_changes(node: ast.BinOp) -> Iterator[Change]:
    left, right = node.left, node.right
    yield Change(left, COMMON if _is_literal(right) else USUAL, True)
    yield Change(right, USUAL, True)
    yield Change(changed(node, left=right, right=left), USUAL)
    if isinstance(right, ast.BinOp):  # Parentheses are missing, or in the wrong place.
        yield Change(changed(right, left=changed(node, right=right.left)), USUAL)
    if isinstance(left, ast.BinOp):
        yield Change(changed(left, right=changed(node, left=left.right)), USUAL)


def _constants(node: ast.expr, site: Site) -> Iterator[Change]:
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
    if is_given and _is_literal(node):
        yield from (Change(expression(empty), USUAL) for empty in _EMPTY_VALUES)
        yield from (Change(expression(name), RARE) for name in site.variables)
        for name in site.parameters:
            for start in "{}[0]", "len({})", "len({}) - 1":
                yield Change(expression(start.format(name)), USUAL)
        if isinstance(parent, ast.Assign):
            yield from (Change(expression(f"float('{sign}inf')"), USUAL) for sign in ("", "-"))


def _is_literal(node: ast.expr) -> bool:
    if isinstance(node, ast.UnaryOp):
        return isinstance(node.operand, ast.Constant)
    is_empty = isinstance(node, ast.List | ast.Tuple | ast.Dict) and len(ast.unparse(node)) == 2
    return is_empty or isinstance(node, ast.Constant)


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


def _names(node: ast.expr, site: Site) -> Iterator[Change]:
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
            is_slip = other == previous and not is_stored
            yield Change(changed(node, id=other), RARE if is_stored else USUAL, is_slip)
    elif not (hasattr(builtins, name) or site.outline.definers(name)):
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


def _calls(node: ast.expr, site: Site) -> Iterator[Change]:
    if not isinstance(node, ast.Call):
        return
    args, keywords = node.args, node.keywords
    name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
    if args:
        yield Change(changed(node, args=args[:-1]), USUAL, len(args) > 1)
    if len(args) > 1:
        yield Change(changed(node, args=[args[1], args[0], *args[2:]]), USUAL)
        yield Change(changed(node, args=args[1:]), RARE)
        yield Change(changed(node, args=[ast.Tuple(args, ast.Load())]), RARE)
    if len(args) == 1:
        yield Change(args[0], USUAL, name == "abs")
        yield Change(expression("{f}[{e}]", f=node.func, e=args[0]), RARE)
    for i in range(len(keywords)):
        yield Change(changed(node, keywords=keywords[:i] + keywords[i + 1 :]), USUAL, True)
    if name in ("sort", "sorted"):
        for added in "reverse=True", "key=lambda item: item[1]":
            [keyword] = ast.parse(f"f({added})").body[0].value.keywords  # type: ignore[attr-defined]
            yield Change(changed(node, keywords=[*keywords, keyword]), USUAL)
    if name in ("replace", "range", "get", "pop", "enumerate", "round", "split"):
        for extra in "1", "-1", "0", "2":
            yield Change(
                changed(node, args=[*args, expression(extra)]), USUAL if extra == "1" else RARE
            )
    if name == "range" and len(args) == 1:
        starts = ["1", "2", *(f"{v} + 1" for v in site.variables), *site.variables]
        yield from (Change(changed(node, args=[expression(s), *args]), RARE) for s in starts)
        for sequence in site.variables:
            yield Change(expression(f"range(min({{e}}, len({sequence})))", e=args[0]), RARE)
        yield Change(expression("range(1, {e} + 1)", e=args[0]), USUAL)
        yield Change(expression("range({e} - 1, -1, -1)", e=args[0]), RARE)
    if name == "range" and len(args) == 1 and isinstance(args[0], ast.Call) and args[0].args:
        yield Change(args[0].args[0], USUAL)
    if isinstance(node.func, ast.Attribute):
        yield from _method_changes(node, node.func, site)
    elif name == "set" and isinstance(site.parent(node), ast.Call) and len(args) == 1:
        yield Change(expression("dict.fromkeys({e})", e=args[0]), RARE)


def _method_changes(node: ast.Call, method: ast.Attribute, site: Site) -> Iterator[Change]:
    """Mostly for a method that changes a list and gives None, where its result is used."""
    receiver = method.value
    yield Change(receiver, USUAL)
    if len(node.args) == 1:
        yield Change(changed(node, func=changed(method, value=node.args[0]), args=[receiver]), RARE)
    if isinstance(site.parent(node), ast.Expr):
        return
    if method.attr in ("sort", "sorted"):
        yield Change(ast.Call(ast.Name("sorted"), [receiver], node.keywords), COMMON)
    elif method.attr == "reverse":
        yield Change(expression("{e}[::-1]", e=receiver), COMMON)
    elif method.attr == "append" and len(node.args) == 1:
        yield Change(expression("{e} + [{item}]", e=receiver, item=node.args[0]), USUAL)
    elif method.attr in ("len", "length", "size"):
        yield Change(expression("len({e})", e=receiver), COMMON)
    elif method.attr in ("index", "find"):
        yield from (Change(expression(name), RARE) for name in site.variables)


def _subscripts(node: ast.expr, site: Site) -> Iterator[Change]:
    if not isinstance(node, ast.Subscript) or not isinstance(node.ctx, ast.Load):
        return
    index = node.slice
    yield Change(node.value, RARE)
    if not isinstance(index, ast.Slice):
        yield Change(index, USUAL)
        yield from (
            Change(changed(node, slice=part), RARE)
            for part in (ast.Slice(index), ast.Slice(None, index))
        )
        yield Change(expression("{e}[{i} % len({e})]", e=node.value, i=index), RARE)
        yield Change(expression("{e}.get({i}, 0)", e=node.value, i=index), RARE)
        return
    lower, upper = index.lower, index.upper
    bounds = [(None, upper), (lower, None), (upper, lower), (lower or ast.Constant(1), upper)]
    bounds.append((lower, upper or expression("-1")))
    yield from (
        Change(changed(node, slice=changed(index, lower=a, upper=b)), USUAL) for a, b in bounds
    )
    if lower and upper:
        end = ast.BinOp(lower, ast.Add(), upper)
        yield Change(changed(node, slice=changed(index, upper=end)), RARE)


def _nudges(node: ast.expr, site: Site) -> Iterator[Change]:
    """Off by one, where a number is likely."""
    parent = site.parent(node)
    if not isinstance(node, ast.Name | ast.Call | ast.BinOp | ast.Subscript) or not _is_read(node):
        return
    if (
        isinstance(node, ast.BinOp)
        and isinstance(node.op, ast.Add | ast.Sub)
        and _is_literal(node.right)
    ):
        return  # Its constant is nudged instead.
    is_bound = isinstance(parent, ast.Slice) or getattr(parent, "slice", None) is node
    is_bound |= isinstance(parent, ast.Call) and getattr(parent.func, "id", "") == "range"
    is_value = isinstance(parent, ast.Return | ast.Assign | ast.Compare | ast.FormattedValue)
    is_argument = isinstance(parent, ast.Call | ast.BinOp | ast.Tuple | ast.AugAssign)
    if (is_bound or is_value or is_argument) and getattr(parent, "func", None) is not node:
        for op in ast.Add(), ast.Sub():
            rarity = COMMON if is_bound else USUAL if is_value else RARE
            yield Change(ast.BinOp(node, op, ast.Constant(1)), rarity, is_bound)


def _is_read(node: ast.expr) -> bool:
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def _wraps(node: ast.expr, site: Site) -> Iterator[Change]:
    """A conversion, a copy or an index that is missing."""
    parent = site.parent(node)
    if not _is_read(node) or isinstance(node, ast.Constant | ast.Slice | ast.JoinedStr):
        return
    templates: tuple[str, ...] = ()
    if isinstance(parent, ast.For | ast.comprehension) and node is parent.iter:
        templates = (*_COPIES, "{e}.items()", "{e}.values()", "{e}.split()", "{e}.lower()")
    elif isinstance(parent, ast.Return):
        templates = _RESULT_WRAPS + _OPERAND_WRAPS + ("{e}[:-1]", "{e}[0]", "{e}.strip()")
    elif isinstance(parent, ast.Assign):
        templates = (*_OPERAND_WRAPS, "{e}[:]", "list({e})", "{e}.lower()", "{e}[0]", "{e}[1]")
    elif isinstance(parent, ast.BinOp | ast.AugAssign | ast.Compare):
        templates = (*_OPERAND_WRAPS, "{e}[0]", "{e}[1]", "{e}.lower()")
    elif isinstance(parent, ast.Call) and node is not parent.func:
        templates = (
            "str({e})",
            "int({e})",
            "len({e})",
            "abs({e})",
            "[{e}]",
            "list({e})",
            "{e}[0]",
            "{e}[1]",
        )
    elif getattr(parent, "slice", None) is node:
        templates = ("int({e})",)
    if isinstance(node, ast.Compare | ast.BoolOp):
        return
    hole = f"({ast.unparse(node)})"
    for template in templates:
        yield Change(ast.parse(template.format(e=hole), mode="eval").body, RARE)
    if templates and isinstance(node, ast.Name) and node.id in site.variables:
        yield from _index_changes(node, site)


def _index_changes(node: ast.Name, site: Site) -> Iterator[Change]:
    """An index in the place of its item, or a whole sequence in the place of one item."""
    counters = [
        loop.target.id
        for loop in site.loops_around(node)
        if isinstance(loop, ast.For) and isinstance(loop.target, ast.Name)
    ]
    for sequence in site.variables if node.id in counters else ():
        yield Change(expression(f"{sequence}[{node.id}]"), RARE)
        yield Change(expression(f"{sequence}.index({node.id})"), FAR_FETCHED)
    yield from (Change(expression(f"{node.id}[{i}]"), RARE) for i in counters if i != node.id)


def _conditions(node: ast.expr, site: Site) -> Iterator[Change]:
    parent = site.parent(node)
    if node is not getattr(parent, "test", None) or isinstance(parent, ast.Assert):
        return
    yield Change(ast.UnaryOp(ast.Not(), node), USUAL)
    if isinstance(parent, ast.If):
        yield from (Change(ast.Constant(value), FAR_FETCHED, True) for value in (True, False))
    # A test that should have come first, to keep an index within its sequence.
    for item in (each for each in ast.walk(node) if isinstance(each, ast.Subscript)):
        if isinstance(item.slice, ast.Slice):
            continue
        holes = {"e": node, "s": item.value, "i": item.slice}
        guards = "len({s}) == 0 or {e}", "len({s}) > 0 and {e}"
        if not _is_literal(item.slice):
            guards = (
                "{i} < len({s}) and {e}",
                "{i} >= len({s}) or {e}",
                "{i} >= 0 and {e}",
                "{i} < 0 or {e}",
            )  # type: ignore[assignment]
        yield from (Change(expression(guard, **holes), USUAL) for guard in guards)
    yield from (
        Change(expression(f"{name} is None or {{e}}", e=node), RARE) for name in _nones(site)
    )


def _nones(site: Site) -> Iterator[str]:
    for node in site.part.all(ast.Assign):
        if isinstance(node.value, ast.Constant) and node.value.value is None:
            yield from (target.id for target in node.targets if isinstance(target, ast.Name))
