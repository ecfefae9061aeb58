"""Edits within one expression."""

import ast
from collections.abc import Iterator

from ...source.nodes import called_name
from .constants import constant_changes, name_changes
from .edit import (
    COMMON,
    EVIDENT,
    FAR_FETCHED,
    LAST_RESORT,
    RARE,
    USUAL,
    Change,
    Edit,
    copy_with,
    from_template,
    is_literal,
    parse_expression,
)
from .idioms import idiom_changes
from .operators import condition_changes, operator_changes
from .site import Site
from .terms import CONTAINERS, NUMBER, SEQUENCES, Term

# Changes to a call or a subscript.

_SORT_OPTIONS = {"reverse": "True", "key": "lambda item: item[1]"}
_TAKE_AN_OPTIONAL_NUMBER = "replace", "range", "get", "pop", "enumerate", "round", "split"
_OPTIONAL_NUMBERS = {"1": USUAL, "-1": RARE, "0": RARE, "2": RARE}


def call_changes(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield what may replace a call."""
    if not isinstance(node, ast.Call):
        return
    name = called_name(node)
    yield from _given_argument_changes(node, name, site)
    yield from _added_arguments(node, name)
    if name == "range" and len(node.args) == 1:
        yield from _range_changes(node, site)
    if isinstance(node.func, ast.Attribute):
        yield from _method_changes(node, node.func, site)
    elif name == "set" and len(node.args) == 1:  # It loses the order.
        yield Change(from_template("dict.fromkeys({e})", e=node.args[0]), RARE)


def _given_argument_changes(call: ast.Call, name: str, site: Site) -> Iterator[Change]:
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
        is_indexed = site.kind_of(call.func) in CONTAINERS
        yield Change(
            from_template("{f}[{e}]", f=call.func, e=args[0]), EVIDENT if is_indexed else RARE
        )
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
    if site.kind_of(stop) in CONTAINERS:
        yield Change(from_template("range(len({e}))", e=stop), EVIDENT)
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


# Changes that put something round an expression.

# What may be missing round the expression e, by where it stands.
_CONVERSIONS = ["str({e})", "int({e})", "[{e}]", "({e},)", "len({e})", "abs({e})"]
_WHEN_LOOPED_OVER = [
    *["{e}[:]", "range(len({e}))", "range({e})", "{e}[::-1]", "{e}[1:]", "str({e})"],
    *["{e}.items()", "{e}.values()", "{e}.split()", "{e}.lower()"],
    *["sorted({e})", "{e}[:-1]", "set({e})"],
]
_WHEN_RETURNED = [
    *["list({e})", "tuple({e})", "{e}[::-1]", "not {e}", "sorted({e})", "''.join({e})"],
    *_CONVERSIONS,
    *["{e}[:-1]", "{e}[0]", "{e}.strip()", "{e}[1:]", "round({e})", "round({e}, 2)", "{e}[:]"],
]
_WHEN_ASSIGNED = [
    *_CONVERSIONS,
    *["{e}[:]", "list({e})", "dict({e})", "sorted({e})", "float({e})", "{e}[0]", "{e}[1]"],
    *["{e}.lower()", "{e}.upper()", "{e}.strip()", "{e}.split()"],
]
_WHEN_AN_OPERAND = [*_CONVERSIONS, "{e}[0]", "{e}[1]", "{e}.lower()"]
_WHEN_AN_ARGUMENT = [
    *["str({e})", "int({e})", "len({e})", "abs({e})", "[{e}]", "list({e})"],
    *["{e}[0]", "{e}[1]", "{e}.lower()", "set({e})"],
]
_WHEN_SEARCHED = ["{e}.split()", "{e}.lower()", "{e}.values()", "str({e})", "{e}[0]", "{e}[1]"]
_WHEN_AN_INDEX = ["int({e})"]
# The kinds of value that each can be put round. Those not listed are for containers.
_FOR_ANY_KIND = "str({e})", "[{e}]", "({e},)", "not {e}"
_KINDS_TAKEN: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(["abs({e})", "range({e})", "round({e})", "round({e}, 2)"], (NUMBER,)),
    **dict.fromkeys(["int({e})", "float({e})"], (NUMBER, "str")),
    **dict.fromkeys(["{e}.lower()", "{e}.upper()", "{e}.split()", "{e}.strip()"], ("str",)),
    **dict.fromkeys(["{e}.items()", "{e}.values()", "dict({e})"], ("dict",)),
}
_RARITIES = {
    "{e}[:]": USUAL,
    "range(len({e}))": USUAL,
    "{e}.items()": USUAL,
    "sorted({e})": FAR_FETCHED,
}


def off_by_one_changes(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield an expression plus one and minus one, where it is likely to be a number."""
    if not isinstance(node, ast.Name | ast.Call | ast.BinOp | ast.Subscript) or not _is_read(node):
        return
    match node:
        case ast.BinOp(op=ast.Add() | ast.Sub(), right=right) if is_literal(right):
            return  # Its constant is changed instead.
    parent = site.parent(node)
    if site.is_called(node) or site.evidence.types and site.kind_of(node) not in ("", NUMBER):
        return
    is_bound = _is_index_or_bound(node, parent)
    if is_bound:
        rarity = USUAL if isinstance(parent, ast.Subscript) else COMMON
    elif isinstance(parent, ast.Return | ast.Assign | ast.Compare | ast.FormattedValue):
        rarity = USUAL
    elif isinstance(parent, ast.Call | ast.BinOp | ast.Tuple | ast.AugAssign):
        rarity = RARE
    else:
        return
    for operator in ast.Add(), ast.Sub():
        yield Change(ast.BinOp(node, operator, ast.Constant(1)), rarity, is_mutation=is_bound)


def _is_read(node: ast.expr) -> bool:
    """Return whether an expression's value is used, as opposed to assigned or deleted."""
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def _is_index_or_bound(node: ast.expr, parent: ast.AST) -> bool:
    match parent:
        case ast.Slice() | ast.Call(ast.Name("range")):
            return True
        case ast.Subscript(slice=index):
            return node is index
    return False


def wrapping_changes(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield an expression with a conversion, a copy or an index that may be missing."""
    if isinstance(node, ast.Constant | ast.Slice | ast.JoinedStr | ast.Compare | ast.BoolOp):
        return
    templates = _templates_for(node, site.parent(node))
    if not templates or not _is_read(node):
        return
    code = f"({ast.unparse(node)})"
    kind = site.kind_of(node)
    for template in templates:
        if not kind or kind in _KINDS_TAKEN.get(template, CONTAINERS) or template in _FOR_ANY_KIND:
            yield Change(parse_expression(template.format(e=code)), _RARITIES.get(template, RARE))
    if isinstance(node, ast.Name) and node.id in site.variables:
        yield from _indexing_changes(node, site)


def _templates_for(node: ast.expr, parent: ast.AST) -> list[str]:
    match parent:
        case ast.For() | ast.comprehension() if node is parent.iter:
            return _WHEN_LOOPED_OVER
        case ast.Return():
            return _WHEN_RETURNED
        case ast.Assign():
            return _WHEN_ASSIGNED
        case ast.Compare(_, [ast.In() | ast.NotIn()], [searched]) if node is searched:
            return _WHEN_SEARCHED
        case ast.BinOp() | ast.AugAssign() | ast.Compare():
            return _WHEN_AN_OPERAND
        case ast.Call() if node is not parent.func:
            return _WHEN_AN_ARGUMENT
        case ast.Subscript() if node is parent.slice:
            return _WHEN_AN_INDEX
    return []


def _indexing_changes(node: ast.Name, site: Site) -> Iterator[Change]:
    """Yield what is meant if an index, its item and the whole sequence have been mixed up."""
    loop_variables = []
    for loop in site.loops_around(node):
        if isinstance(loop, ast.For) and isinstance(loop.target, ast.Name):
            loop_variables.append(loop.target.id)
    if node.id in loop_variables:
        for sequence in site.variables:
            yield Change(parse_expression(f"{sequence}[{node.id}]"), RARE)
            yield Change(parse_expression(f"{sequence}.index({node.id})"), FAR_FETCHED)
    for index in loop_variables:
        if index != node.id:
            yield Change(parse_expression(f"{node.id}[{index}]"), RARE)


# Edits that put another term in an expression's place, or work one more term into it.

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


# Each is given every expression, and yields what may replace it.
_CHANGE_MAKERS = (
    operator_changes,
    constant_changes,
    name_changes,
    call_changes,
    subscript_changes,
    off_by_one_changes,
    wrapping_changes,
    condition_changes,
    idiom_changes,
)


def expression_edits(site: Site) -> Iterator[Edit]:
    """Yield the edits that replace one expression with another."""
    for node in site.expressions():
        if isinstance(node, ast.FormattedValue | ast.Starred):
            continue  # These cannot stand alone. What is inside them has its own turn.
        for make_changes in _CHANGE_MAKERS:
            try:
                changes = list(make_changes(node, site))
            except (SyntaxError, ValueError):
                continue  # Some part of it cannot stand alone, such as a slice or a starred value.
            for change in changes:
                # A statement that only names a value does nothing, as its deletion would.
                if not isinstance(site.parent(node), ast.Expr) or isinstance(change.new, ast.Call):
                    yield site.replace_expression(node, change)
