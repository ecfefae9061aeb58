"""Small questions about one node of a syntax tree."""

import ast

Function = ast.FunctionDef | ast.AsyncFunctionDef
Jump = ast.Return | ast.Break | ast.Continue | ast.Raise
"""A statement after which the rest of its block does not run."""


def last_line(node: ast.stmt | ast.expr) -> int:
    """Return the number of the line on which a parsed node ends."""
    return node.end_lineno or 0  # It is None only in a node that was made by hand.


def line_numbers(node: ast.stmt) -> range:
    """Return the numbers of all the lines of a statement."""
    return range(node.lineno, last_line(node) + 1)


def names_in(node: ast.AST) -> list[ast.Name]:
    """Return every name inside a node, whether it is read or assigned."""
    return [inner for inner in ast.walk(node) if isinstance(inner, ast.Name)]


def assigned_names(node: ast.AST) -> list[str]:
    """Return the variables that are assigned inside a node, once for each assignment."""
    return [name.id for name in names_in(node) if isinstance(name.ctx, ast.Store)]


def called_name(call: ast.Call) -> str:
    """Return the last name of what is called, as f in `f()` and `a.f()`, or "" if it has none."""
    match call.func:
        case ast.Name(name) | ast.Attribute(attr=name):
            return name
    return ""


def bound_name(alias: ast.alias) -> str:
    """Return the name that an import defines. `import os.path` defines os."""
    return (alias.asname or alias.name).partition(".")[0]


def is_main_guard(node: ast.stmt) -> bool:
    """Return whether a statement is `if __name__ == "__main__":`, either way round."""
    match node:
        case ast.If(
            ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])
            | ast.Compare(ast.Constant("__main__"), [ast.Eq()], [ast.Name("__name__")])
        ):
            return True
    return False


def is_string(node: ast.AST) -> bool:
    """Return whether a statement is a docstring, or a string that serves as a comment."""
    if not isinstance(node, ast.Expr):
        return False
    return isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)


def is_test_name(name: str) -> bool:
    """Return whether a function's name marks it as a test, like testFoo or foo_test."""
    # At the end it must be a word of its own, unlike in 'greatest'.
    ends_in_test = name.endswith(("Test", "Tests", "_test", "_tests"))
    return ends_in_test or name.lower().lstrip("_").startswith(("test", "runtest"))
