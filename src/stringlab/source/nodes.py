"""Answer small questions about one node of a syntax tree, or about one name."""

import ast
from collections.abc import Iterator

from .reading import syntax_tree

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Import = ast.Import | ast.ImportFrom
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Jump = ast.Return | ast.Break | ast.Continue | ast.Raise
"""A statement after which the rest of its block does not run."""


# Lines.


def first_line(statement: ast.stmt) -> int:
    """Return the line on which a statement or its first decorator starts."""
    if isinstance(statement, Definition) and statement.decorator_list:
        return statement.decorator_list[0].lineno
    return statement.lineno


def last_line(node: ast.stmt | ast.expr) -> int:
    """Return the number of the line on which a parsed node ends."""
    return node.end_lineno or 0  # It is None only in a node that was made by hand.


def line_numbers(node: ast.stmt) -> range:
    """Return the numbers of all the lines of a statement."""
    return range(node.lineno, last_line(node) + 1)


def holds_line(node: ast.stmt | ast.expr, line: int) -> bool:
    """Return whether a line is one of a node's."""
    return node.lineno <= line <= last_line(node)


# Names.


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


def dotted_imports(tree: ast.AST) -> Iterator[tuple[int, str]]:
    """Yield all that some code imports: how many dots come first, and a name such as `os.path`.

    `from a import b` gives `a.b`, since b may be a module.
    """
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module or ''}.{alias.name}".strip(".*") for alias in node.names)
            yield from ((node.level, name) for name in names)


def is_test_name(name: str) -> bool:
    """Return whether a function's name marks it as a test, like testFoo or foo_test."""
    # At the end it must be a word of its own, unlike in 'greatest'.
    ends_in_test = name.endswith(("Test", "Tests", "_test", "_tests"))
    return ends_in_test or name.lower().lstrip("_").startswith(("test", "runtest"))


def plain_name(name: str) -> str:
    """Return a name without case or underscores, so that `testIsPrime` holds `is_prime`."""
    return name.replace("_", "").lower()


# Kinds of code.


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


def is_written_out(node: ast.expr) -> bool:
    """Return whether an expression is a literal, such as `-1` or `[(1, "a")]`."""
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError):
        return False
    return True


def code_of(node: ast.AST) -> str:
    """Return code in a form that is the same whatever its docstrings, comments and layout."""
    tree = syntax_tree(ast.unparse(node))
    for inner in ast.walk(tree):
        if isinstance(inner, Definition):
            inner.body = [statement for statement in inner.body if not is_string(statement)]
    return ast.dump(tree)


# Statements that can never run.


def unreachable_tail(block: list[ast.stmt]) -> list[ast.stmt]:
    """Return the statements of a block that follow a certain return, break, continue or raise."""
    for index, statement in enumerate(block[:-1]):
        if _always_jumps(statement):
            return [later for later in block[index + 1 :] if not is_string(later)]
    return []


def is_never_entered(statement: ast.If | ast.While) -> bool:
    """Return whether the test of an if or a while is a false constant."""
    return isinstance(statement.test, ast.Constant) and not statement.test.value


def _always_jumps(statement: ast.stmt) -> bool:
    """Return whether every path through a statement ends in a jump."""
    branches = [[statement]]
    while branches:
        branch = branches.pop()
        if not branch:
            return False  # An if without an else.
        if any(isinstance(node, Jump) for node in branch):
            continue
        last = branch[-1]
        if isinstance(last, ast.If):
            branches += [last.body, last.orelse]
        elif not _is_endless_loop(last):
            return False
    return True


def _is_endless_loop(statement: ast.stmt) -> bool:
    """Return whether a statement is a `while True` with no break, so that nothing follows it."""
    match statement:
        case ast.While(test=ast.Constant(value)) if value:
            return not any(isinstance(node, ast.Break) for node in ast.walk(statement))
    return False
