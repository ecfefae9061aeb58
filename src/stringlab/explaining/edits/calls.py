"""Changes to a call or a subscript."""

import ast
from collections.abc import Iterator

from ...grading.analysis.nodes import called_name
from .edit import COMMON, EVIDENT, RARE, USUAL, Change, copy_with, from_template, parse_expression
from .site import Site

_SORT_OPTIONS = {"reverse": "True", "key": "lambda item: item[1]"}
_TAKE_AN_OPTIONAL_NUMBER = "replace", "range", "get", "pop", "enumerate", "round", "split"
_OPTIONAL_NUMBERS = {"1": USUAL, "-1": RARE, "0": RARE, "2": RARE}


def call_changes(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield what may replace a call."""
    if not isinstance(node, ast.Call):
        return
    name = called_name(node)
    yield from _given_argument_changes(node, name)
    yield from _added_arguments(node, name)
    if name == "range" and len(node.args) == 1:
        yield from _range_changes(node, site)
    if isinstance(node.func, ast.Attribute):
        yield from _method_changes(node, node.func, site)
    elif name == "set" and len(node.args) == 1:  # It loses the order.
        yield Change(from_template("dict.fromkeys({e})", e=node.args[0]), RARE)


def _given_argument_changes(call: ast.Call, name: str) -> Iterator[Change]:
    """Yield the call with its arguments dropped, swapped or regrouped."""
    args = call.args
    if args:
        yield Change(copy_with(call, args=args[:-1]), USUAL, is_mutation=len(args) > 1)
    if len(args) > 1:
        yield Change(copy_with(call, args=[args[1], args[0], *args[2:]]), USUAL)
        yield Change(copy_with(call, args=args[1:]), RARE)
        yield Change(copy_with(call, args=[ast.Tuple(args, ast.Load())]), RARE)
    if len(args) == 1:
        yield Change(args[0], USUAL, is_mutation=name == "abs")
        yield Change(from_template("{f}[{e}]", f=call.func, e=args[0]), RARE)
    for dropped in call.keywords:
        kept = [keyword for keyword in call.keywords if keyword is not dropped]
        yield Change(copy_with(call, keywords=kept), USUAL, is_mutation=True)


def _added_arguments(call: ast.Call, name: str) -> Iterator[Change]:
    """Yield the call with an optional argument that beginners forget."""
    if name in ("sort", "sorted"):
        for option, value in _SORT_OPTIONS.items():
            keyword = ast.keyword(option, parse_expression(value))
            yield Change(copy_with(call, keywords=[*call.keywords, keyword]), USUAL)
    if name in _TAKE_AN_OPTIONAL_NUMBER:
        for number, rarity in _OPTIONAL_NUMBERS.items():
            yield Change(copy_with(call, args=[*call.args, parse_expression(number)]), rarity)


def _range_changes(call: ast.Call, site: Site) -> Iterator[Change]:
    """Yield what may replace `range(stop)`."""
    [stop] = call.args
    successors = [f"{name} + 1" for name in site.variables]
    yield Change(copy_with(call, args=[ast.Constant(1), stop]), USUAL)
    for start in "2", *successors, *site.variables:
        yield Change(copy_with(call, args=[parse_expression(start), stop]), RARE)
    for sequence in site.variables:
        yield Change(from_template("range(min({e}, len({s})))", e=stop, s=ast.Name(sequence)), RARE)
    yield Change(from_template("range(1, {e} + 1)", e=stop), USUAL)
    yield Change(from_template("range({e} - 1, -1, -1)", e=stop), RARE)
    if isinstance(stop, ast.Call) and stop.args:
        yield Change(stop.args[0], USUAL)  # range(len(s)) becomes s.


def _method_changes(call: ast.Call, method: ast.Attribute, site: Site) -> Iterator[Change]:
    """Yield what may replace the call of a method."""
    receiver = method.value
    yield Change(receiver, USUAL)
    if len(call.args) == 1:  # words.join(" ") becomes " ".join(words).
        swapped = copy_with(call, func=copy_with(method, value=call.args[0]), args=[receiver])
        yield Change(swapped, RARE)
    if isinstance(site.parent(call), ast.Expr):
        return
    # The result is used, though the method may give None or not exist at all.
    if method.attr in ("sort", "sorted"):
        yield Change(ast.Call(ast.Name("sorted"), [receiver], call.keywords), EVIDENT)
    elif method.attr == "reverse":
        yield Change(from_template("{e}[::-1]", e=receiver), EVIDENT)
    elif method.attr == "append" and len(call.args) == 1:
        yield Change(from_template("{e} + [{item}]", e=receiver, item=call.args[0]), USUAL)
    elif method.attr in ("len", "length", "size"):
        yield Change(from_template("len({e})", e=receiver), COMMON)
    elif method.attr in ("index", "find"):
        for name in site.variables:  # The loop's own index may be meant, not the first match.
            yield Change(parse_expression(name), RARE)


def subscript_changes(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield what may replace `s[i]` or `s[a:b]` where it is read."""
    if not isinstance(node, ast.Subscript) or not isinstance(node.ctx, ast.Load):
        return
    yield Change(node.value, RARE)
    if isinstance(node.slice, ast.Slice):
        yield from _slice_changes(node, node.slice)
        return
    index = node.slice
    yield Change(index, USUAL)
    yield Change(copy_with(node, slice=ast.Slice(lower=index)), RARE)
    yield Change(copy_with(node, slice=ast.Slice(upper=index)), RARE)
    yield Change(from_template("{e}[{i} % len({e})]", e=node.value, i=index), RARE)
    yield Change(from_template("{e}.get({i}, 0)", e=node.value, i=index), RARE)


def _slice_changes(node: ast.Subscript, bounds: ast.Slice) -> Iterator[Change]:
    """Yield the slice with a bound dropped or added, or with the two swapped."""

    def between(lower: ast.expr | None, upper: ast.expr | None, rarity: int) -> Change:
        return Change(copy_with(node, slice=copy_with(bounds, lower=lower, upper=upper)), rarity)

    lower, upper = bounds.lower, bounds.upper
    yield between(None, upper, USUAL)
    yield between(lower, None, USUAL)
    yield between(upper, lower, USUAL)
    yield between(lower or ast.Constant(1), upper, USUAL)
    yield between(lower, upper or parse_expression("-1"), USUAL)
    if lower and upper:  # The upper bound may have been meant as a length.
        yield between(lower, ast.BinOp(lower, ast.Add(), upper), RARE)
