"""Find a test's code in its file, and what of the solution it uses."""

import ast
from collections.abc import Iterator
from functools import cached_property

from .finding import imported_names, module_aliases
from .python_file import Function, Import, PythonFile, names_bound, names_used

_SET_UP = {"setUp", "setUpClass", "setup_method", "setup_class", "__init__"}


class SuiteFile:
    """A test file, seen with the solution that it tests."""

    def __init__(self, file: PythonFile, module: str, solution: PythonFile) -> None:
        self.file = file
        self.module = module
        self.imported = imported_names(file, module, solution)
        """The name in the solution of each name that the file imports from it."""
        self.aliases = module_aliases(file.tree, module)
        """The file's names for the learner's module itself."""

    def class_of(self, test: str) -> ast.ClassDef | None:
        """Return the class of a test such as `LeapTest.test_a`."""
        owner = self.file.definition(_without_parameters(test).rpartition(".")[0])
        return owner if isinstance(owner, ast.ClassDef) else None

    def function_of(self, test: str) -> Function | None:
        """Return a test's def, which its class may inherit. A test made by code has none."""
        name = _without_parameters(test).rpartition(".")[2]
        if owner := self.class_of(test):
            found = self._members(owner).get(name)
        else:
            found = self.file.definition(_without_parameters(test))
        return found if isinstance(found, Function) else None

    def code_behind(self, test: str) -> list[ast.stmt]:
        """List a test's def, and then the set-up, helpers and values of its file that it uses."""
        owner = self.class_of(test)
        members = self._members(owner) if owner else {}
        function = self.function_of(test)
        start = function or self.file.definition(test)
        # A test that is made by code may owe something to any of the file.
        found: list[ast.stmt] = [start] if start else list(self.file.tree.body)
        found += [members[name] for name in members if name in _SET_UP]
        for statement in found:  # It grows as more is found.
            names = names_used(statement)
            if isinstance(statement, Function):  # pytest's fixtures are named as parameters.
                names += [argument.arg for argument in statement.args.args]
            more = [node for name in names for node in self.file.binders.get(name, [])]
            for node in ast.walk(statement):
                if isinstance(node, ast.Attribute) and node.attr in members:
                    more.append(members[node.attr])
            for other in more:
                if other not in found and other is not owner and not isinstance(other, Import):
                    found.append(other)
        return found

    def solution_names(self, code: ast.AST) -> Iterator[str]:
        """Yield the names of the solution that some code of this file uses."""
        imported_here = {name for node in self._imports_in(code) for name in names_bound(node)}
        visible = {*names_used(code), *imported_here}
        for node in ast.walk(code):
            if isinstance(node, ast.Name) and node.id not in visible:
                continue
            if isinstance(node, ast.expr) and (name := self.solution_name(node)):
                yield name

    def solution_name(self, node: ast.expr) -> str | None:
        """Return the solution's name for an expression such as `f` or `module.f`, if it has one."""
        match node:
            case ast.Name(name):
                return self.imported.get(name)
            case ast.Attribute(ast.Name(owner), name) if owner in self.aliases:
                return name
        return None

    @cached_property
    def required_names(self) -> list[str]:
        """The names without which the file cannot even be imported."""
        statements = list(self.file.tree.body)
        for statement in self.file.tree.body:
            if isinstance(statement, ast.Try) and _always_raises(statement):
                statements += statement.body
        names = []
        for statement in statements:
            if isinstance(statement, ast.ImportFrom) and statement.module == self.module:
                names += [alias.name for alias in statement.names if alias.name != "*"]
        return names

    @cached_property
    def optional_names(self) -> set[str]:
        """The names that the file looks for, so that a test may pass or be skipped without them."""
        names = set()
        for node in ast.walk(self.file.tree):
            match node:
                case ast.Call(ast.Name("hasattr" | "getattr"), [_, ast.Constant(str(name)), *_]):
                    names.add(name)
                case ast.Try() if not _always_raises(node) and "skip" in self.file.text.lower():
                    for statement in self._imports_in(node):
                        names.update(alias.name for alias in statement.names)
        return names

    @staticmethod
    def _imports_in(code: ast.AST) -> list[ast.ImportFrom]:
        return [node for node in ast.walk(code) if isinstance(node, ast.ImportFrom)]

    def _members(self, owner: ast.ClassDef) -> dict[str, ast.stmt]:
        """Return what a class sets, and what it inherits from other classes of the file."""
        members: dict[str, ast.stmt] = {}
        for base in reversed(owner.bases):
            parent = self.file.definition(ast.unparse(base))
            if isinstance(parent, ast.ClassDef) and parent.lineno < owner.lineno:
                members.update(self._members(parent))
        for statement in owner.body:
            members.update(dict.fromkeys(names_bound(statement), statement))
        return members


def _always_raises(attempt: ast.Try) -> bool:
    """Return whether each handler of a `try` ends by raising, as one that rewords an error does."""
    return all(isinstance(handler.body[-1], ast.Raise) for handler in attempt.handlers)


def _without_parameters(test: str) -> str:
    return test.partition("[")[0]
