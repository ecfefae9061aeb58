"""The rule against banned names, keywords and signs.

They are found in the syntax tree, which unlike the tokenizer sees into f-strings on every Python.
"""

import ast
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from ..report import Finding
from .nodes import called_name, last_line
from .outline import Outline, Part

_NODES_BY_TOKEN: dict[str, tuple[type[Any], ...]] = {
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
    "try": (ast.Try, getattr(ast, "TryStar", ast.Try)),  # Python 3.10 has no except*.
    "while": (ast.While,),
    "with": (ast.With,),
    "yield": (ast.Yield, ast.YieldFrom),
    ":=": (ast.NamedExpr,),
    "{ }": (ast.Dict, ast.DictComp, ast.Set, ast.SetComp, ast.MatchMapping),
}
_TOKEN_BY_OPERATOR: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.Invert: "~",
    ast.And: "and",
    ast.Or: "or",
    ast.Not: "not",
    ast.In: "in",
    ast.NotIn: "in",
    ast.Is: "is",
    ast.IsNot: "is",
}


def find_banned_tokens(
    part: Part, outline: Outline, bans: Mapping[str, str]
) -> Iterator[tuple[ast.AST, Finding]]:
    """Yield each node of a statement that uses a banned token, with its finding.

    `bans` maps each banned token to advice on what to write instead.
    """
    if not bans:
        return
    for node, token in chain(_keywords_and_signs(part), _names(part)):
        if token not in bans:
            continue
        line = node.lineno
        advice = bans[token]
        if isinstance(node, ast.Attribute):
            line = last_line(node)  # In `(...).sort`, the name is at the end.
        elif _is_own_name(token, part, outline):
            advice = "Give your own variable or function another name."
        message = f"'{token}' is not allowed. {advice}".strip()
        yield node, Finding(line, "banned-token", message)


def _is_own_name(name: str, part: Part, outline: Outline) -> bool:
    """Return whether the learner defines a name, other than by importing it."""
    is_defined = False
    for definer in part, *outline.definers(name):
        if any(name in scope.binds for scope in definer.scopes):
            imported = [alias.asname or alias.name for alias in definer.all(ast.alias)]
            if name in imported:
                return False
            is_defined = True
    return is_defined


def _keywords_and_signs(part: Part) -> Iterator[tuple[Any, str]]:
    """Yield each keyword and sign of a statement that can be banned, after its node."""
    node: Any
    for token, kinds in _NODES_BY_TOKEN.items():
        for node in part.all(*kinds):
            yield node, token
    for node in part.all(ast.BinOp, ast.BoolOp, ast.UnaryOp, ast.AugAssign):
        yield node, _TOKEN_BY_OPERATOR.get(type(node.op), "")
    for node in part.all(ast.Compare):
        for operator in node.ops:
            yield node, _TOKEN_BY_OPERATOR.get(type(operator), "")


def _names(part: Part) -> Iterator[tuple[Any, str]]:
    """Yield each name that is written in a statement, after its node."""
    node: Any
    for node in part.all(ast.Name):
        yield node, node.id
    for node in part.all(ast.Attribute):
        yield node, node.attr
    for node in part.all(ast.arg, ast.keyword):
        yield node, node.arg or ""
    for node in part.all(ast.FunctionDef, ast.AsyncFunctionDef, ast.MatchAs):
        yield node, node.name or ""
    for node in part.all(ast.alias):
        for name in node.name.split("."):
            yield node, name
        yield node, node.asname or ""
    for node in part.all(ast.ImportFrom):
        for name in (node.module or "").split("."):
            yield node, name
    for node in part.all(ast.Call):
        for name in _name_in_quotes(node).split("."):
            yield node, name


def _name_in_quotes(call: ast.Call) -> str:
    """Return the name that a call such as `getattr(x, "sort")` looks up, or else ""."""
    match called_name(call), call.args:
        case "getattr", [_, ast.Constant(str(name)), *_]:
            return name
        case "__import__" | "import_module", [ast.Constant(str(name)), *_]:
            return name
    return ""
