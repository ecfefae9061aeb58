"""Which names each function defines and reads, by Python's rules of scope."""

import ast
from typing import get_args

from .nodes import Function

_Definition = Function | ast.ClassDef
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_Declaration = ast.Global | ast.Nonlocal

# These are sets of exact types, as every node of a file is tested and isinstance is slower.
OPENS_SCOPE = set(get_args(_Definition | ast.Lambda | _Comprehension))
HAS_NAMES = set(get_args(ast.Name | ast.arg | ast.alias | _Definition | _Declaration))


class Scope:
    """A top-level statement, or a function, class, lambda or comprehension inside one."""

    def __init__(self, node: ast.AST, outer: "Scope | None" = None) -> None:
        self.node = node
        self.outer = outer
        """The scope that holds this one, or None at the top level."""
        self.binds: dict[str, Scope | None] = {}
        """The names defined here. That of a def or a class maps to its scope, others to None."""
        self.shared: set[str] = set()
        """The names that are declared global or nonlocal here."""
        self.reads: list[ast.Name] = []
        """Each use of a name's value, leaving out those in code that can never run."""

    def record_names(self, node: ast.AST, inner: "Scope") -> None:
        """Record the names that one node of this scope reads, defines or declares.

        If the node is a def or a class, `inner` is the scope that it opens.
        """
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Load):
                self.reads.append(node)
            else:
                self.binds.setdefault(node.id, None)
        elif isinstance(node, ast.arg):
            self.binds[node.arg] = None
        elif isinstance(node, _Definition):
            self.binds[node.name] = inner
        elif isinstance(node, ast.alias):
            imported = node.asname or node.name
            self.binds[imported.partition(".")[0]] = None  # `import os.path` defines os.
        elif isinstance(node, _Declaration):
            self.shared.update(node.names)

    def owner_of(self, name: str) -> "Scope | None":
        """Return the scope whose variable a name means here, or None for a top-level name."""
        scope = self
        while scope.outer:
            # A method does not see the variables of its class.
            is_visible = scope is self or not isinstance(scope.node, ast.ClassDef)
            if is_visible and name in scope.binds and name not in scope.shared:
                return scope
            scope = scope.outer
        return None
