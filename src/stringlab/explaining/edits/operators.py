"""Changes to an operator or a condition."""

import ast
from collections.abc import Iterator
from itertools import product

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


def operator_changes(node: ast.expr, site: Site) -> Iterator[Change]:
    if isinstance(node, ast.Compare):
        for i, op in enumerate(node.ops):
            for other, rarity, is_mutation in other_operators(op):
                yield Change(
                    changed(node, ops=[*node.ops[:i], other, *node.ops[i + 1 :]]),
                    rarity,
                    is_mutation,
                )
        if isinstance(node.ops[0], ast.In | ast.NotIn) and len(node.ops) == 1:
            yield Change(changed(node, left=node.comparators[0], comparators=[node.left]), RARE)
        match node:
            case ast.Compare(comparators=[ast.Constant(int(bound))]):
                for op, step in product([ast.Eq(), ast.NotEq(), ast.Lt(), ast.Gt()], [1, -1]):
                    moved = [expression(repr(bound + step))]
                    yield Change(changed(node, ops=[op], comparators=moved), RARE)
    if isinstance(node, ast.BinOp | ast.BoolOp):
        for other, rarity, is_mutation in other_operators(node.op):
            yield Change(changed(node, op=other), rarity, is_mutation)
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
    yield Change(left, COMMON if is_literal(right) else USUAL, True)
    yield Change(right, USUAL, True)
    yield Change(changed(node, left=right, right=left), USUAL)
    if isinstance(right, ast.BinOp):  # Parentheses are missing, or in the wrong place.
        yield Change(changed(right, left=changed(node, right=right.left)), USUAL)
    if isinstance(left, ast.BinOp):
        yield Change(changed(left, right=changed(node, left=left.right)), USUAL)


def condition_changes(node: ast.expr, site: Site) -> Iterator[Change]:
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
        if not is_literal(item.slice):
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
