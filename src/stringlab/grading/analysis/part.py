"""One top-level statement of a file, indexed so that the checks need not walk it again."""

import ast
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any, TypeVar

from .nodes import Function
from .scopes import HAS_NAMES, OPENS_SCOPE, Scope
from .unreachable import is_never_entered, unreachable_tail

_Node = TypeVar("_Node", bound=ast.AST)
_HOLD_BLOCKS = ast.Module, ast.FunctionDef, ast.If, ast.For, ast.While, ast.With, ast.Try


class Part:
    """One top-level statement, such as a def or an import, with all that is inside it."""

    def __init__(self, node: ast.stmt) -> None:
        self.node = node
        self.name = node.name if isinstance(node, Function | ast.ClassDef) else ""
        """The name of the function or class, or "" for any other statement."""
        self.top = Scope(node)
        """The statement's share of the file's top level."""
        self.scopes = [self.top]
        """`top`, followed by every scope inside the statement."""
        self.parents: dict[ast.AST, ast.AST] = {}
        self._nodes_by_type: dict[type, list[Any]] = {}
        self._index_nodes()

        self.blocks = self._find_blocks()
        """The statements under each def, if, else, for, while, with and try."""
        self.dead = self._find_dead_nodes()
        """Every node that can never run."""
        if self.dead:
            for scope in self.scopes:
                scope.reads = [read for read in scope.reads if read not in self.dead]

    @property
    def first_line(self) -> int:
        """The line on which the statement starts, counting its decorators."""
        decorators: list[ast.expr] = getattr(self.node, "decorator_list", [])
        return decorators[0].lineno if decorators else self.node.lineno

    def all(self, *kinds: type[_Node]) -> list[_Node]:
        """Return the nodes of exactly these types, which are not in the order of their lines."""
        nodes: list[_Node] = []
        for kind in kinds:
            nodes += self._nodes_by_type.get(kind, ())
        return nodes

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield the nodes that hold a node, from its parent outwards."""
        while node in self.parents:
            node = self.parents[node]
            yield node

    @property
    def imports(self) -> set[str]:
        """The packages that the statement imports."""
        return {package for _, package in self.import_statements()}

    def import_statements(self) -> Iterator[tuple[ast.Import | ast.ImportFrom, str]]:
        """Yield each import statement with the package that it imports, once for each package."""
        for plain_import in self.all(ast.Import):
            for alias in plain_import.names:
                yield plain_import, alias.name.partition(".")[0]
        for from_import in self.all(ast.ImportFrom):
            module = from_import.module or ""  # `from . import x` names none.
            yield from_import, module.partition(".")[0]

    def top_level_names(self) -> set[str]:
        """Return the top-level names that the statement sets, directly or through `global`."""
        names = set(self.top.binds)
        for scope in self.scopes:
            names.update(scope.shared.intersection(scope.binds))
        return names

    def global_names_read(self) -> set[str]:
        """Return the names that the statement reads, other than its own local variables."""
        names = set()
        for scope in self.scopes:
            for read in scope.reads:
                if scope.owner_of(read.id) is None:
                    names.add(read.id)
        return names

    def names_changed_in_place(self) -> set[str]:
        """Return each x that the statement changes by `x[i] = y`, `x.a = y` or `x.append(y)`."""
        accesses: list[ast.Attribute | ast.Subscript] = []
        accesses += self.all(ast.Attribute)
        accesses += self.all(ast.Subscript)
        names = set()
        for access in accesses:
            # A call whose result is thrown away must have been made for its effect.
            grandparent = self.parents.get(self.parents[access])
            is_change = isinstance(grandparent, ast.Expr) or isinstance(access.ctx, ast.Store)
            if is_change and isinstance(access.value, ast.Name):
                names.add(access.value.id)
        return names

    @cached_property
    def assigned_attributes(self) -> set[str]:
        """Each a that the statement sets by `x.a = y`."""
        return {node.attr for node in self.all(ast.Attribute) if isinstance(node.ctx, ast.Store)}

    def changes_in_place(self, other: "Part") -> bool:
        """Return whether the statement changes a list or the like that another one has set."""
        return not self.names_changed_in_place().isdisjoint(other.top.binds)

    def _index_nodes(self) -> None:
        """Visit every node once, to record its type, its parent and the names in it."""
        # This is a loop, as a long elif chain is a tree too deep for recursion.
        pending: list[tuple[Any, Scope]] = [(self.node, self.top)]
        while pending:
            node, scope = pending.pop()
            kind: Any = type(node)
            self._nodes_by_type.setdefault(kind, []).append(node)
            inner = scope
            if kind in OPENS_SCOPE:
                inner = Scope(node, scope)
                self.scopes.append(inner)
            if kind in HAS_NAMES:
                scope.record_names(node, inner)
            for field in _child_fields(kind):
                value = getattr(node, field, None)
                children = value if type(value) is list else (value,)
                for child in children:
                    if isinstance(child, ast.AST):
                        self.parents[child] = node
                        # A decorator runs outside the function that it decorates.
                        pending.append((child, scope if field == "decorator_list" else inner))

    def _find_blocks(self) -> list[list[ast.stmt]]:
        blocks = []
        for holder in self.all(*_HOLD_BLOCKS):
            for field in "body", "orelse":
                block = getattr(holder, field, None)
                if block:
                    blocks.append(block)
        return blocks

    def _find_dead_nodes(self) -> set[ast.AST]:
        statements = []
        for block in self.blocks:
            statements += unreachable_tail(block)
        conditionals: list[ast.If | ast.While] = [*self.all(ast.If), *self.all(ast.While)]
        for conditional in conditionals:
            if is_never_entered(conditional):
                statements += conditional.body
        dead: set[ast.AST] = set()
        for statement in statements:
            dead.update(ast.walk(statement))
        return dead


@cache
def _child_fields(kind: Any) -> tuple[str, ...]:
    """Return the fields of a type of node that can hold more code."""
    if kind in (ast.Name, ast.Constant):
        return ()
    return tuple(field for field in kind._fields if field not in ("ctx", "op", "ops"))
