"""The tokens that the course's linter bans.

They are found in the syntax tree, which shows the inside of f-strings on every Python.
"""

import ast
from collections.abc import Iterator

from ..report import Finding
from .outline import Part

_ADVICE = {
    "class": "Use plain functions.",
    "del": "Build a new string without that part.",
    "global nonlocal globals vars": "Pass values in as parameters, and return the results.",
    "lambda": "Write a helper function with def.",
    "try": "Test for the bad case with if.",
    "{ }": "Sets and dictionaries come later: keep the values in a string.",
    "dict set frozenset list tuple bytearray bytes memoryview": "Keep the values in a string.",
    "enumerate zip iter": "Loop over the indexes, with range(len(s)).",
    "map filter": "Write a for loop.",
    "sorted": "Find the smallest or largest with a loop, or with min or max.",
    "reversed": "Use s[::-1], or a range that counts down.",
    "format": "Use an f-string.",
    "round": "Use // or int().",
    "eval literal_eval exec compile": "Write the code out; int() turns digits into a number.",
    "__import__ importlib imp": "Use a plain import statement.",
    "ascii bin hex oct": "Use ord, chr and arithmetic, or rename it if it is your own name.",
    "callable classmethod delattr dir getattr hasattr hash help id issubclass object property "
    "setattr staticmethod super": "Do without it, or rename it if it is your own name.",
}
BANNED = {
    token: advice
    for tokens, advice in _ADVICE.items()
    for token in ([tokens] if tokens == "{ }" else tokens.split())
}
_SYNTAX: dict[type[ast.stmt | ast.expr | ast.pattern], str] = {
    ast.ClassDef: "class",
    ast.Delete: "del",
    ast.Global: "global",
    ast.Nonlocal: "nonlocal",
    ast.Lambda: "lambda",
    ast.Try: "try",
    getattr(ast, "TryStar", ast.Try): "try",
    **dict.fromkeys([ast.Dict, ast.DictComp, ast.Set, ast.SetComp, ast.MatchMapping], "{ }"),
}


def banned_tokens(part: Part) -> Iterator[Finding]:
    for line, token in _words(part):
        if token in BANNED:
            yield Finding(line, "banned-token", f"'{token}' is not allowed. {BANNED[token]}")


def _words(part: Part) -> Iterator[tuple[int, str | None]]:
    for kind, token in _SYNTAX.items():
        yield from ((node.lineno, token) for node in part.all(kind))
    yield from ((node.lineno, node.id) for node in part.all(ast.Name))
    yield from ((node.end_lineno or node.lineno, node.attr) for node in part.all(ast.Attribute))
    yield from ((node.lineno, node.arg) for node in part.all(ast.arg))
    yield from ((node.lineno, node.arg) for node in part.all(ast.keyword))
    yield from ((node.lineno, node.name) for node in part.all(ast.FunctionDef))
    yield from ((node.lineno, node.name) for node in part.all(ast.AsyncFunctionDef))
    yield from ((node.lineno, node.name) for node in part.all(ast.MatchAs))
    for alias in part.all(ast.alias):
        yield from ((alias.lineno, word) for word in [*alias.name.split("."), alias.asname])
    for node in part.all(ast.ImportFrom):
        yield from ((node.lineno, word) for word in (node.module or "").split("."))
