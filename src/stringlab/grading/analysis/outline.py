"""A file as its top-level statements, and which of them use which."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

Function = ast.FunctionDef | ast.AsyncFunctionDef
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_NAMES_SCOPE = Function | ast.ClassDef
_OPENS_SCOPE = _NAMES_SCOPE | ast.Lambda | _Comprehension
_SHARES = ast.Global | ast.Nonlocal
_Node = TypeVar("_Node", bound=ast.AST)


@dataclass(eq=False)
class Scope:
    """A top-level statement, or a function, class, lambda or comprehension inside one."""

    node: ast.AST
    outer: "Scope | None" = None
    binds: dict[str, "Scope | None"] = field(default_factory=dict)
    """Its own names, each with the function that it names, if it does."""
    shared: set[str] = field(default_factory=set)
    """Declared global or nonlocal."""
    reads: list[ast.Name] = field(default_factory=list)


class Part:
    """One top-level statement, walked once for all the checks."""

    def __init__(self, node: ast.stmt) -> None:
        self.node = node
        self.name = node.name if isinstance(node, Function | ast.ClassDef) else ""
        self.top = Scope(node)
        self.scopes = [self.top]
        self.parents: dict[ast.AST, ast.AST] = {}
        self._by_type: dict[type, list[ast.AST]] = {}
        pending: list[tuple[ast.AST, Scope]] = [(node, self.top)]
        while pending:  # No recursion: a long elif chain is a deep tree.
            current, scope = pending.pop()
            self._by_type.setdefault(type(current), []).append(current)
            if isinstance(current, ast.Name):
                _note_name(current, scope)
            elif not isinstance(current, ast.Constant):
                for child, child_scope in self._children(current, scope):
                    self.parents[child] = current
                    pending.append((child, child_scope))

    def all(self, *kinds: type[_Node]) -> list[_Node]:
        return [node for kind in kinds for node in self._by_type.get(kind, ())]  # type: ignore[misc]

    @property
    def imports(self) -> set[str]:
        """The packages that it imports."""
        modules = [alias.name for node in self.all(ast.Import) for alias in node.names]
        modules += [node.module or "" for node in self.all(ast.ImportFrom)]
        return {module.partition(".")[0] for module in modules}

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def _children(self, node: ast.AST, scope: Scope) -> Iterator[tuple[ast.AST, Scope]]:
        inner = scope
        if isinstance(node, _OPENS_SCOPE):
            inner = Scope(node, scope)
            self.scopes.append(inner)
        _note_bindings(node, scope, inner)
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr_context):
                is_decorator = child in getattr(node, "decorator_list", ())
                yield child, scope if is_decorator else inner


def _note_name(name: ast.Name, scope: Scope) -> None:
    if isinstance(name.ctx, ast.Load):
        scope.reads.append(name)
    else:
        scope.binds.setdefault(name.id, None)


def _note_bindings(node: ast.AST, scope: Scope, inner: Scope) -> None:
    if isinstance(node, ast.arg):
        scope.binds[node.arg] = None
    elif isinstance(node, _NAMES_SCOPE):
        scope.binds[node.name] = inner
    elif isinstance(node, ast.alias):
        scope.binds[(node.asname or node.name).partition(".")[0]] = None
    elif isinstance(node, _SHARES):
        scope.shared.update(node.names)


def owner(name: str, scope: Scope) -> Scope | None:
    """The function or comprehension whose variable this is; None for a top-level name."""
    current = scope
    while current.outer:
        is_visible = current is scope or not isinstance(current.node, ast.ClassDef)
        if is_visible and name in current.binds and name not in current.shared:
            return current
        current = current.outer
    return None


class Outline:
    def __init__(self, text: str, tree: ast.Module) -> None:
        self.lines = text.split("\n")
        self.parts = [Part(node) for node in tree.body]
        self._definers: dict[str, list[Part]] = {}
        self._live_definers: dict[tuple[str, Part | None], list[Part]] = {}
        for part in self.parts:
            if not is_main_guard(part.node):
                for name in _top_level_names(part):
                    self._definers.setdefault(name, []).append(part)

    def definers(self, name: str, before: Part | None = None) -> list[Part]:
        """The statements that give a name its value: a later def makes earlier ones dead."""
        if (name, before) not in self._live_definers:
            parts = self._definers.get(name, [])
            if before:
                parts = [part for part in parts if part.node.lineno < before.node.lineno]
            last_def = max((i for i, part in enumerate(parts) if part.name == name), default=0)
            self._live_definers[name, before] = parts[last_def:]
        return self._live_definers[name, before]

    def definition(self, name: str) -> Function | None:
        """The def that a name ends up meaning, if it is one."""
        node = self.definers(name)[-1].node if self.definers(name) else None
        return node if isinstance(node, Function) else None

    def reached_from(self, names: Iterable[str]) -> set[Part]:
        """The statements that define these names, and all that they use in turn."""
        pending = [part for name in names for part in self.definers(name)]
        reached = set(pending)
        while pending:
            part = pending.pop()
            for scope in part.scopes:
                before = part if scope is part.top else None
                for name in {read.id for read in scope.reads}:
                    if name in self._definers and owner(name, scope) is None:
                        new = set(self.definers(name, before)) - reached
                        reached |= new
                        pending += new
        return reached


def _top_level_names(part: Part) -> set[str]:
    return set(part.top.binds).union(*(scope.shared & scope.binds.keys() for scope in part.scopes))


def is_main_guard(node: ast.stmt) -> bool:
    return (
        isinstance(node, ast.If)
        and isinstance(node.test, ast.Compare)
        and ast.unparse(node.test) in ("__name__ == '__main__'", "'__main__' == __name__")
    )


def is_string(node: ast.stmt) -> bool:
    """Whether a statement is a docstring, or a string that serves as a comment."""
    value = node.value if isinstance(node, ast.Expr) else None
    return isinstance(value, ast.Constant) and isinstance(value.value, str)


def is_test_name(name: str) -> bool:
    # At the end it must be a word of its own, unlike in 'greatest'.
    ends_in_test = name.endswith(("Test", "Tests", "_test", "_tests"))
    return ends_in_test or name.lower().lstrip("_").startswith(("test", "runtest"))
