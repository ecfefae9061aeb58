"""Banned tokens. They are found in the syntax tree, which sees into f-strings on every Python."""

import ast
from collections.abc import Iterator, Mapping
from typing import Any

from ..report import Finding
from .outline import Outline, Part

_SYNTAX: dict[str, tuple[type[Any], ...]] = {
    "assert": (ast.Assert,),
    "break": (ast.Break,),
    "class": (ast.ClassDef,),
    "continue": (ast.Continue,),
    "del": (ast.Delete,),
    "for": (ast.For, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
    "global": (ast.Global,),
    "if": (ast.If, ast.IfExp),
    "import": (ast.Import, ast.ImportFrom),
    "lambda": (ast.Lambda,),
    "nonlocal": (ast.Nonlocal,),
    "pass": (ast.Pass,),
    "raise": (ast.Raise,),
    "try": (ast.Try, getattr(ast, "TryStar", ast.Try)),
    "while": (ast.While,),
    "with": (ast.With,),
    "yield": (ast.Yield, ast.YieldFrom),
    ":=": (ast.NamedExpr,),
    "{ }": (ast.Dict, ast.DictComp, ast.Set, ast.SetComp, ast.MatchMapping),
}
_OPERATORS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.Pow: "**", ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|"},
    **{ast.BitXor: "^", ast.Invert: "~", ast.And: "and", ast.Or: "or", ast.Not: "not"},
    **{ast.In: "in", ast.NotIn: "in", ast.Is: "is", ast.IsNot: "is"},
}


def banned_tokens(
    part: Part, outline: Outline, bans: Mapping[str, str]
) -> Iterator[tuple[ast.AST, Finding]]:
    for node, token in _words(part) if bans else ():
        if token in bans:
            is_own = not isinstance(node, ast.Attribute) and _is_own_name(token, part, outline)
            advice = "Give your own variable or function another name." if is_own else bans[token]
            line = (node.end_lineno or 0) if isinstance(node, ast.Attribute) else node.lineno
            message = f"'{token}' is not allowed. {advice}".strip()
            yield node, Finding(line, "banned-token", message)


def _is_own_name(name: str, part: Part, outline: Outline) -> bool:
    binders = [p for p in (part, *outline.definers(name)) if any(name in s.binds for s in p.scopes)]
    aliases = (alias.asname or alias.name for p in binders for alias in p.all(ast.alias))
    return bool(binders) and name not in aliases


def _words(part: Part) -> Iterator[tuple[Any, str]]:
    for token, kinds in _SYNTAX.items():
        yield from ((node, token) for node in part.all(*kinds))
    for node in part.all(ast.BinOp, ast.BoolOp, ast.UnaryOp, ast.AugAssign):
        yield node, _OPERATORS.get(type(node.op), "")  # type: ignore[attr-defined]
    for comparison in part.all(ast.Compare):
        yield from ((comparison, _OPERATORS.get(type(op), "")) for op in comparison.ops)
    yield from ((node, node.id) for node in part.all(ast.Name))
    yield from ((node, node.attr) for node in part.all(ast.Attribute))
    yield from ((node, node.arg) for node in part.all(ast.arg))
    yield from ((node, node.arg or "") for node in part.all(ast.keyword))
    yield from ((node, node.name) for node in part.all(ast.FunctionDef))
    yield from ((node, node.name) for node in part.all(ast.AsyncFunctionDef))
    yield from ((node, node.name or "") for node in part.all(ast.MatchAs))
    for alias in part.all(ast.alias):
        yield from ((alias, word) for word in [*alias.name.split("."), alias.asname or ""])
    for source in part.all(ast.ImportFrom):
        yield from ((source, word) for word in (source.module or "").split("."))
