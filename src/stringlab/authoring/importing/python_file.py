"""Read a Python file, and answer simple questions about its code without running it."""

import ast
import warnings
from collections.abc import Iterable, Iterator
from functools import cached_property

from ...core.errors import InputError

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Import = ast.Import | ast.ImportFrom


class PythonFile:
    """A file's text and its syntax tree."""

    def __init__(self, name: str, text: str) -> None:
        """Parse the text. Raises InputError if Python cannot."""
        self.name = name
        self.text = text
        self.lines = text.split("\n")
        try:
            self.tree = _parse(text)
        except SyntaxError as error:
            raise InputError(f"{name}, line {error.lineno}: {error.msg}") from None

    @property
    def docstring(self) -> str:
        """The file's own."""
        return ast.get_docstring(self.tree) or ""

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        """The last def or class of each name at the top level."""
        return {node.name: node for node in self.tree.body if isinstance(node, Definition)}

    @cached_property
    def binders(self) -> dict[str, list[ast.stmt]]:
        """The top-level statements that set each name, in the file's order."""
        binders: dict[str, list[ast.stmt]] = {}
        for statement in self.tree.body:
            if not is_main_guard(statement):
                for name in names_bound(statement):
                    binders.setdefault(name, []).append(statement)
        return binders

    def reached_from(self, names: Iterable[str]) -> set[str]:
        """Return these top-level names, and all that their code uses, however indirectly."""
        reached: set[str] = set()
        waiting = list(names)
        while waiting:
            name = waiting.pop()
            if name in self.binders and name not in reached:
                reached.add(name)
                for statement in self.binders[name]:
                    waiting += names_used(statement)
        return reached

    def source_of(self, statement: ast.stmt) -> str:
        """Return the whole lines of a statement, with its decorators."""
        return "\n".join(self.lines[first_line(statement) - 1 : statement.end_lineno])


def first_line(statement: ast.stmt) -> int:
    """Return the line on which a statement or its first decorator starts."""
    if isinstance(statement, Definition) and statement.decorator_list:
        return statement.decorator_list[0].lineno
    return statement.lineno


def names_bound(node: ast.AST) -> Iterator[str]:
    """Yield the names that a statement sets in the scope where it stands."""
    if isinstance(node, Definition):
        yield node.name
    elif isinstance(node, Import):
        for alias in node.names:
            yield alias.asname or alias.name.partition(".")[0]
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.Lambda | ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from names_bound(child)


def names_used(node: ast.AST) -> list[str]:
    """List the names that code reads from the scope around it, once for each time it does."""
    if isinstance(node, ast.Name):
        return [node.id] if isinstance(node.ctx, ast.Load) else []
    used = []
    for child in ast.iter_child_nodes(node):
        used += names_used(child)
    if isinstance(node, Function):
        own = _parameters(node)
        for statement in node.body:
            own.update(names_bound(statement))
        for inner in ast.walk(node):
            if isinstance(inner, ast.Global):
                own.difference_update(inner.names)
        return [name for name in used if name not in own]
    if isinstance(node, ast.Lambda):
        return [name for name in used if name not in _parameters(node)]
    if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
        own = {name for loop in node.generators for name in names_bound(loop.target)}
        return [name for name in used if name not in own]
    return used


def _parameters(function: Function | ast.Lambda) -> set[str]:
    return {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}


def imported_modules(tree: ast.AST) -> list[str]:
    """List the dotted names of the modules that code imports, apart from relative imports."""
    modules = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            modules.append(node.module)
    return modules


def is_main_guard(statement: ast.stmt) -> bool:
    """Return whether a statement is `if __name__ == "__main__":`."""
    return isinstance(statement, ast.If) and "__name__" in names_used(statement.test)


def is_text(statement: ast.stmt) -> bool:
    """Return whether a statement is a lone constant, such as a docstring or `...`."""
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def is_literal(node: ast.expr) -> bool:
    """Return whether an expression is a value that is written out."""
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError):
        return False
    return True


def is_progress_print(statement: ast.stmt) -> bool:
    """Return whether a statement only prints fixed words."""
    match statement:
        case ast.Expr(ast.Call(ast.Name("print"), arguments, keywords)):
            return all(map(is_literal, [*arguments, *(keyword.value for keyword in keywords)]))
    return False


def code_of(node: ast.AST) -> str:
    """Return code in a form that is the same whatever its docstrings, comments and layout."""
    tree = _parse(ast.unparse(node))
    for inner in ast.walk(tree):
        if isinstance(inner, Definition):
            inner.body = [statement for statement in inner.body if not is_text(statement)]
    return ast.dump(tree)


def plain_name(name: str) -> str:
    """Return a name without case or underscores, so that `testIsPrime` holds `is_prime`."""
    return name.replace("_", "").lower()


def _parse(text: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Such as for "\d", which is the author's own affair.
        return ast.parse(text)
