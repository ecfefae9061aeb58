"""Edits for what beginners take Python to mean: about objects, shared values, loops and print."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from ...source.nodes import assigned_names, last_line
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
)
from .site import Site

_PRINT_OPTIONS = {"sep": [""], "end": ["", " "]}
_HEADING = re.compile(r"def\s+(\w+)\s*\(")
_SPECIAL_METHODS = "__init__ __str__ __repr__ __eq__ __lt__ __len__ __add__".split()


def idiom_changes(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield what may replace an expression that does not mean what its writer thinks."""
    yield from _member_changes(node, site)
    match node:
        case ast.Name(name) if name in site.functions and not site.is_called(node):
            for argument in "", *site.variables:
                yield Change(from_template(f"{name}({argument})"), USUAL)
        case ast.Name(name, ast.Load()) if site.kind_of(node) == "function":
            if not site.is_called(
                node
            ):  # Its result may be meant, or the function that does nothing.
                for argument in site.variables:
                    yield Change(from_template(f"{name}({argument})"), USUAL)
                yield Change(from_template("lambda x: x"), RARE)
        case ast.Call(ast.Name("max" | "min" | "sum" | "sorted" as name), [whole], []):
            if site.kind_of(whole) == "dict":  # These see only its keys.
                yield Change(from_template(f"{name}({{e}}.values())", e=whole), USUAL)
                yield Change(from_template(f"{name}({{e}}, key={{e}}.get)", e=whole), USUAL)
            elif name != "sum":
                yield Change(from_template(f"{name}(set({{e}}))", e=whole), RARE)
                for key in "len", "lambda item: item[1]":
                    yield Change(from_template(f"{name}({{e}}, key={key})", e=whole), RARE)
        case ast.Call(ast.Attribute(_, "fromkeys"), [keys, value]):
            yield Change(from_template("{{key: {v} for key in {k}}}", k=keys, v=value), USUAL)
        case ast.BinOp(ast.List([ast.List() | ast.BinOp() as row]), ast.Mult(), count):
            yield Change(from_template("[{r} for _ in range({n})]", r=row, n=count), USUAL)
        case ast.Call(ast.Name("input")) if isinstance(site.parent(node), ast.Assign):
            yield Change(from_template("int({e})", e=node), USUAL)
        case ast.Call(ast.Name("print")):
            yield from _print_changes(node)
        case ast.List([], ast.Load()):
            for name in site.variables:
                yield Change(from_template(f"[{name}]"), RARE)
        case ast.Subscript(whole, ast.Constant(0) | ast.UnaryOp(), ast.Load()):
            for extreme in "min", "max":
                yield Change(from_template(f"{extreme}({{e}})", e=whole), FAR_FETCHED)


def _member_changes(node: ast.expr, site: Site) -> Iterator[Change]:
    """Yield a name with a missing `self.` or without a stray one, and each other attribute."""
    match node:
        case ast.Name(name) if name in site.members:
            yield Change(from_template(f"self.{name}"), COMMON)
        case ast.Attribute(ast.Name(owner), name) if site.members:
            if owner == "self" and name in site.variables:
                yield Change(ast.Name(name), USUAL)
            if owner != "self" and name in site.members:
                yield Change(from_template(f"self.{name}"), USUAL)
            if owner == "self" or name in site.members:
                for other in site.members:
                    rarity = USUAL if name in site.members else COMMON
                    yield Change(copy_with(node, attr=other), rarity)


def _print_changes(call: ast.Call) -> Iterator[Change]:
    for index, (first, second) in enumerate(pairwise(call.args)):  # A comma prints a space.
        joined = from_template("str({a}) + str({b})", a=first, b=second)
        args = [*call.args[:index], joined, *call.args[index + 2 :]]
        yield Change(copy_with(call, args=args), USUAL)
    given = {keyword.arg for keyword in call.keywords}
    for option, texts in _PRINT_OPTIONS.items():
        for text in texts if option not in given else ():
            keyword = ast.keyword(option, ast.Constant(text))
            yield Change(copy_with(call, keywords=[*call.keywords, keyword]), USUAL)


def idiom_edits(site: Site) -> Iterator[Edit]:
    """Yield the edits for such mistakes in whole statements."""
    yield from _heading_edits(site)
    for node in site.statements:
        for code, rarity in _rewrites(node, site):
            yield site.replace_code(node, code, rarity, is_mutation=False)
        if isinstance(node, ast.For):
            yield from _loop_edits(node, site)


def _heading_edits(site: Site) -> Iterator[Edit]:
    """Yield a missing `self` or `global`, and the right spelling of a special method."""
    function = site.function
    if not function or not site.statements:
        return
    spans = site.spans
    heading = _HEADING.match(spans.text, spans.start(function))
    if not heading:
        return
    if site.owner and site.parameters[:1] != ["self"]:
        index = heading.end()
        yield Edit(index, index, "self, " if site.parameters else "self", function.lineno, EVIDENT)
    special = f"__{function.name.strip('_')}__".replace("__int__", "__init__")
    if site.owner and special in _SPECIAL_METHODS:
        yield Edit(heading.start(1), heading.end(1), special, function.lineno, COMMON)
    for name in dict.fromkeys(assigned_names(function)):
        if site.outline.definers(name) and name not in site.parameters:
            yield from site.insertions("above", site.statements[0], [f"global {name}"], USUAL)


def _rewrites(node: ast.stmt, site: Site) -> Iterator[tuple[str, int]]:
    code = site.spans.of
    match node:
        case ast.Return(ast.Call(ast.Name(name)) as error) if name.endswith(("Error", "Exception")):
            yield f"raise {code(error)}", EVIDENT
        case ast.Return(value) if value and not site.loops_around(node):
            yield f"print({code(value)})", USUAL
            yield code(value), RARE
        case ast.Expr(ast.Call(ast.Attribute(whole, "clear"))):  # Something else may hold it too.
            for empty in "[]", "{}":
                yield f"{code(whole)} = {empty}", USUAL
        case ast.Expr(ast.Call(ast.Attribute(whole, "remove"), [item])):
            if (indent := site.indent(node)) is not None:
                body = f"{indent}{site.one_level(node)}{code(node)}"
                yield f"while {code(item)} in {code(whole)}:\n{body}", RARE
            if isinstance(whole, ast.Name):
                others = f"[other for other in {whole.id} if other != {code(item)}]"
                yield f"{whole.id} = {others}", RARE
    is_an_exit = isinstance(node, ast.Return | ast.Raise | ast.Pass)
    if is_an_exit or code(node).startswith("print("):
        for error_name in site.evidence.errors:
            yield f"raise {error_name}", USUAL


def _loop_edits(loop: ast.For, site: Site) -> Iterator[Edit]:
    """Yield a loop that counts its rounds where `index` finds the first match, or that repeats."""
    spans = site.spans
    item, items = spans.of(loop.target), spans.of(loop.iter)
    first_matches = f"{items}.index({item})", f"{items}.find({item})"
    for call in ast.walk(loop):
        if isinstance(call, ast.Call) and spans.of(call) in first_matches:
            between = spans.text[spans.end(loop.iter) : spans.start(call)]
            text = f"position, {item} in enumerate({items}){between}position"
            yield Edit(spans.start(loop.target), spans.end(call), text, call.lineno, USUAL)
    indent = site.indent(loop)
    if indent is not None and not site.loops_around(loop):  # One pass of a sort is not enough.
        lines = spans.lines[loop.lineno - 1 : last_line(loop)]
        body = "\n".join(site.one_level(loop) + line for line in lines)
        for term in site.parameters_at(loop, "list"):
            text = f"for _ in range(len({term.code})):\n{body}"
            yield site.replace_code(loop, text, LAST_RESORT, is_mutation=False)
