"""Which names each function defines and reads, by Python's rules of scope."""

import ast
from typing import get_args

from .nodes import Function, bound_name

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
        self.binders: dict[str, list[ast.AST]] = {}
        """For each name in `binds`, the nodes that give it a value, in no particular order."""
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
                self._bind(node.id, node, self.binds.get(node.id))
        elif isinstance(node, ast.arg):
            self._bind(node.arg, node, None)
        elif isinstance(node, _Definition):
            self._bind(node.name, node, inner)
        elif isinstance(node, ast.alias):
            self._bind(bound_name(node), node, None)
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

    def _bind(self, name: str, node: ast.AST, opened: "Scope | None") -> None:
        self.binds[name] = opened
        self.binders.setdefault(name, []).append(node)
