"""Changes to an operator or a condition."""

import ast
from collections.abc import Iterator

from .edit import (
    COMMON,
    EVIDENT,
    FAR_FETCHED,
    RARE,
    USUAL,
    Change,
    copy_with,
    from_template,
    parse_expression,
)
from .site import Site

# For each operator, those that it is often confused with, and then those that it seldom is.
_OPERATORS: dict[type, tuple[list[type], list[type]]] = {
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
_SELDOM_MISTAKEN = ast.Mod | ast.Mult | ast.Pow | ast.FloorDiv | ast.Add | ast.Sub


def operator_changes(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield what may replace an expression that has an operator, or a tuple or a list."""
    match node:
        case ast.Compare():
            yield from _comparison_changes(node)
        case ast.BoolOp():
            yield from _operator_swaps(node)
            yield from _boolean_changes(node)
        case ast.BinOp():
            yield from _operator_swaps(node)
            yield from _arithmetic_changes(node)
        case ast.UnaryOp(operator, operand):
            yield Change(operand, USUAL, is_mutation=True)
            if isinstance(operator, ast.Not):
                yield Change(from_template("{e} is None", e=operand), USUAL)
        case ast.NamedExpr(target, value):
            yield Change(ast.Compare(target, [ast.Eq()], [value]), USUAL)
        case ast.IfExp(_, if_true, if_false):
            yield Change(if_true, USUAL, is_mutation=True)
            yield Change(if_false, USUAL, is_mutation=True)
            yield Change(copy_with(node, body=if_false, orelse=if_true), USUAL)
        case ast.Tuple(items, ast.Load()) | ast.List(items, ast.Load()):
            if len(items) == 2:
                yield Change(copy_with(node, elts=items[::-1]), USUAL)
            if len(items) == 1:
                yield Change(items[0], RARE)
            other_kind = ast.List if isinstance(node, ast.Tuple) else ast.Tuple
            yield Change(other_kind(items, ast.Load()), USUAL)


def other_operators(operator: ast.AST) -> Iterator[tuple[ast.AST, int, bool]]:
    """Yield each operator that may replace one, with its rarity and whether it is a mutation."""
    often, seldom = _OPERATORS.get(type(operator), ([], []))
    for other in often:
        is_common = other is often[0] and not isinstance(operator, _SELDOM_MISTAKEN)
        yield other(), COMMON if is_common else USUAL, True
    for other in seldom:
        yield other(), RARE if isinstance(operator, ast.operator) else USUAL, False


def _operator_swaps(node: ast.BinOp | ast.BoolOp) -> Iterator[Change]:
    for other, rarity, is_mutation in other_operators(node.op):
        yield Change(copy_with(node, op=other), rarity, is_mutation)


def _comparison_changes(node: ast.Compare) -> Iterator[Change]:
    """Yield a comparison with another operator, with its sides swapped, or with its bound moved."""
    for index, operator in enumerate(node.ops):
        for other, rarity, is_mutation in other_operators(operator):
            operators = [*node.ops[:index], other, *node.ops[index + 1 :]]
            yield Change(copy_with(node, ops=operators), rarity, is_mutation)
    match node:
        case ast.Compare(left, [ast.In() | ast.NotIn()], [right]):
            yield Change(copy_with(node, left=right, comparators=[left]), RARE)
    match node:
        case ast.Compare(comparators=[ast.Constant(int(bound))]):
            for operator in ast.Eq(), ast.NotEq(), ast.Lt(), ast.Gt():
                for moved in bound + 1, bound - 1:
                    new_bound = parse_expression(repr(moved))
                    yield Change(copy_with(node, ops=[operator], comparators=[new_bound]), RARE)


def _boolean_changes(node: ast.BoolOp) -> Iterator[Change]:
    """Yield an `and` or an `or` with its operands dropped, reversed, completed or regrouped."""
    operands = node.values
    for dropped in operands:
        rest = [operand for operand in operands if operand is not dropped]
        shorter = rest[0] if len(rest) == 1 else copy_with(node, values=rest)
        yield Change(shorter, USUAL, is_mutation=True)
    yield Change(copy_with(node, values=operands[::-1]), USUAL)
    for operand in operands[0], operands[-1]:
        if isinstance(operand, ast.Compare):
            is_evident = any(isinstance(each, ast.Constant) for each in operands)
            yield Change(
                _with_comparison_repeated(node, operand), EVIDENT if is_evident else COMMON
            )
    if len(operands) == 2:  # Both `a or (b and c)` and `(c and b) or a` become `(a or b) and c`.
        for inner, lone in operands, operands[::-1]:
            if isinstance(inner, ast.BoolOp) and len(inner.values) == 2:
                near, far = inner.values if lone is operands[0] else inner.values[::-1]
                regrouped = copy_with(node, values=[lone, near])
                yield Change(copy_with(inner, values=[regrouped, far]), USUAL)


def _with_comparison_repeated(node: ast.BoolOp, comparison: ast.Compare) -> ast.BoolOp:
    """Turn `x == 1 or 2` into `x == 1 or x == 2`, and `x or y == 1` into `x == 1 or y == 1`."""
    operands: list[ast.expr] = []
    for operand in node.values:
        if isinstance(operand, ast.Compare):
            operands.append(operand)
        elif comparison is node.values[0]:
            operands.append(copy_with(comparison, comparators=[operand]))
        else:
            operands.append(copy_with(comparison, left=operand))
    return ast.BoolOp(node.op, operands)


def _arithmetic_changes(node: ast.BinOp) -> Iterator[Change]:
    """Yield a sum, a product or the like with its operands dropped, swapped or regrouped."""
    left, right = node.left, node.right
    is_off_by_one = isinstance(right, ast.Constant) and right.value == 1
    yield Change(left, COMMON if is_off_by_one else USUAL, is_mutation=True)
    yield Change(right, USUAL, is_mutation=True)
    yield Change(copy_with(node, left=right, right=left), USUAL)
    if isinstance(right, ast.BinOp):  # a + b * c becomes (a + b) * c.
        yield Change(copy_with(right, left=copy_with(node, right=right.left)), USUAL)
    if isinstance(left, ast.BinOp):  # a * b + c becomes a * (b + c).
        yield Change(copy_with(left, right=copy_with(node, left=left.right)), USUAL)


def condition_changes(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield what may replace the whole test of an if or a while."""
    parent = site.parent(node)
    if node is not getattr(parent, "test", None) or isinstance(parent, ast.Assert):
        return
    yield Change(ast.UnaryOp(ast.Not(), node), USUAL)
    if isinstance(parent, ast.If):
        for constant in True, False:
            yield Change(ast.Constant(constant), FAR_FETCHED, is_mutation=True)
