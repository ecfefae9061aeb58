"""A parsed file: its top-level statements, the names in each, and which of them use which.

Every question about what a definition uses is put to an `Outline`. It has a `Part` for each
top-level statement, and a part has a `Scope` for each function, class or comprehension in it.
"""

import ast
import builtins
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from functools import cache, cached_property
from typing import Any, TypeVar, get_args

from ..core.errors import InputError
from ..core.text import shortened
from .listing import MARK, Listing, place
from .nodes import (
    Comprehension,
    Definition,
    Function,
    Import,
    bound_name,
    first_line,
    is_main_guard,
    is_never_entered,
    last_line,
    unreachable_tail,
)
from .reading import syntax_tree

_Declaration = ast.Global | ast.Nonlocal

# These are sets of exact types, as every node of a file is tested and isinstance is slower.
_OPENS_SCOPE = set(get_args(Definition | ast.Lambda | Comprehension))
_HAS_NAMES = set(get_args(ast.Name | ast.arg | ast.alias | Definition | _Declaration))
_HOLD_BLOCKS = ast.Module, ast.FunctionDef, ast.If, ast.For, ast.While, ast.With, ast.Try
_LONGEST_QUOTE = 200
_Node = TypeVar("_Node", bound=ast.AST)


class Scope:
    """The names of a top-level statement, or of a function, class or comprehension inside one."""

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
        elif isinstance(node, Definition):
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


class Part:
    """One top-level statement, such as a def or an import, indexed so that no check walks it."""

    def __init__(self, node: ast.stmt) -> None:
        self.node = node
        self.name = node.name if isinstance(node, Definition) else ""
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
        return first_line(self.node)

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

    def import_statements(self) -> Iterator[tuple[Import, str]]:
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
            if kind in _OPENS_SCOPE:
                inner = Scope(node, scope)
                self.scopes.append(inner)
            if kind in _HAS_NAMES:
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


Reach = Mapping[str, set[Part]]
"""For the name of each attempted problem, the statements that its function depends on."""


class Outline:
    """A parsed file: its lines, its top-level statements, and what each name comes to mean.

    Several files make one outline too, whose lines are those of their listing.
    """

    def __init__(self, text: str, tree: ast.Module) -> None:
        self.text, self.tree = text, tree
        self.listing = Listing(text)
        lines = text.split("\n")
        # The line that names a file is blanked, but keeps its length, so that no index shifts.
        self.lines = [" " * len(line) if line[:1] == MARK else line for line in lines]
        self._index([Part(node) for node in tree.body])
        self.files = {"": self}
        """The outline of each file by itself, in which only that file's names have a meaning."""
        if text.startswith(MARK):
            self.files = {file.name: copy(self) for file in self.listing.files}
            for name, outline in self.files.items():
                outline._index([part for part in self.parts if self.file_of(part) == name])
                outline.files = {name: outline}

    def _index(self, parts: list[Part]) -> None:
        self.parts = parts
        self.binders: dict[str, list[Part]] = {}
        """The statements that set each top-level name, in the file's order."""
        self._cached_definers: dict[tuple[str, Part | None], list[Part]] = {}
        for part in self.parts:
            if is_main_guard(part.node):
                continue  # It does not run when the file is graded.
            for name in sorted(part.top_level_names()):
                self.binders.setdefault(name, []).append(part)

    def of_file(self, file: str) -> "Outline":
        """Return the outline of one file, which is empty if the learner has no such file."""
        return self.files.get("") or self.files.get(file) or Outline("", ast.Module([], []))

    def file_of(self, part: Part) -> str:
        """Return the name of a statement's file, or "" if there is only one."""
        return self.listing.file_at(part.node.lineno).name

    def place(self, line: int) -> str:
        """Write what follows the word "line", as in "3" or "3 of shapes.py"."""
        return place(*self.listing.locate(line))

    def part_at(self, line: int) -> Part | None:
        """Return the top-level statement that holds a line, or else the next one below it."""
        for part in self.parts:
            if line <= last_line(part.node):
                return part
        return None

    def quote(self, line: int) -> str:
        """Return the code on a line, shortened for a report, or "" if there is no such line."""
        if not 1 <= line <= len(self.lines):
            return ""
        return shortened(self.lines[line - 1].strip(), _LONGEST_QUOTE)

    def source_of(self, part: Part) -> str:
        """Return the whole lines of a statement, with its decorators."""
        return "\n".join(self.lines[part.first_line - 1 : part.node.end_lineno])

    @property
    def star_imports(self) -> list[Part]:
        """The statements that hold a `from module import *`."""
        return self.binders.get("*", [])

    def definers(self, name: str, before: Part | None = None) -> list[Part]:
        """Return the top-level statements that give a name its value, in the file's order.

        A def replaces all that came earlier, so the list starts at the last def, if there is one.
        With `before`, only the statements above that one count.
        """
        key = name, before
        if key not in self._cached_definers:
            definers: list[Part] = []
            for part in self.binders.get(name, []):
                if before and part.node.lineno >= before.node.lineno:
                    break
                if part.name == name:
                    definers.clear()
                definers.append(part)
            self._cached_definers[key] = definers
        return self._cached_definers[key]

    def definition(self, name: str) -> Function | None:
        """Return the def that a name means once the file has run, or None if it is no def."""
        definers = self.definers(name)
        if definers and isinstance(definers[-1].node, Function):
            return definers[-1].node
        return None

    @property
    def definitions(self) -> dict[str, Definition]:
        """The last def or class of each name at the top level."""
        return {part.name: part.node for part in self.parts if isinstance(part.node, Definition)}

    def knows(self, name: str) -> bool:
        """Return whether the file's top level, or Python itself, defines a name."""
        return name in self.binders or hasattr(builtins, name)

    def users_of(self, part: Part) -> list[str]:
        """Return the names of the functions that read a variable which a statement sets."""
        variables = part.names_changed_in_place().union(part.top.binds)
        users = []
        for other in self.parts:
            if other.name and other is not part and variables & other.global_names_read():
                users.append(other.name)
        return users

    def reached_from(self, names: Iterable[str], file: str = "") -> set[Part]:
        """Return the statements that define these names, and all that they use in turn.

        The names are those of one `file`, if it is given. What they use may lie in any.
        """
        starts = [self.of_file(file)] if file else self.files.values()
        pending = [part for name in names for each in starts for part in each.definers(name)]
        reached = set(pending)
        while pending:
            part = pending.pop()
            new = self._used_by(part) if len(self.files) == 1 else self._used_in_any_file(part)
            pending += new - reached
            reached |= new
        return reached

    def names_reached_from(self, names: Iterable[str]) -> set[str]:
        """Return those of these names that the top level sets, and all that they use in turn."""
        return {name for part in self.reached_from(names) for name in part.top.binds}

    def _used_by(self, part: Part) -> set[Part]:
        """Return the statements that define the top-level names which one statement reads."""
        used: set[Part] = set()
        for scope in part.scopes:
            # Top-level code sees only what is above it. A function runs later, and sees all.
            before = part if scope is part.top else None
            for name in {read.id for read in scope.reads}:
                if name in self.binders and scope.owner_of(name) is None:
                    used.update(self.definers(name, before))
        return used

    def _used_in_any_file(self, part: Part) -> set[Part]:
        """Add to what a statement uses in its own file all that it takes from the others."""
        own = self.files[self.file_of(part)]
        used = own._used_by(part)
        read = part.global_names_read()
        attributes = {node.attr for node in part.all(ast.Attribute)}
        for importer in part, *used, *own.star_imports:
            for node, _ in importer.import_statements():
                source = (getattr(node, "module", "") or "").rpartition(".")[2]
                for alias in node.names:
                    is_star = alias.name == "*"
                    if importer is not part and not is_star and bound_name(alias) not in read:
                        continue
                    used |= self._definers_in(source, read if is_star else {alias.name})
                    # What is imported may itself be a module, as in `import shapes`.
                    if (module := alias.name.rpartition(".")[2]) != source:
                        used |= self._definers_in(module, attributes)
        return used

    def _definers_in(self, module: str, names: set[str]) -> set[Part]:
        """Return the statements that define these names, in each file that is such a module."""
        definers: set[Part] = set()
        for file, outline in self.files.items():
            if file.removesuffix(".py").removesuffix("/__init__").split("/")[-1] == module:
                definers.update(part for name in names for part in outline.definers(name))
        return definers


def outline_of(name: str, text: str) -> Outline:
    """Parse one of an author's files. Raises InputError, with its `name`, if Python cannot."""
    try:
        return Outline(text, syntax_tree(text))
    except SyntaxError as error:
        raise InputError(f"{name}, line {error.lineno}: {error.msg}") from None


def names_used(node: ast.stmt | ast.expr) -> set[str]:
    """Return the names that some code reads from the scope around it."""
    return Part(node if isinstance(node, ast.stmt) else ast.Expr(node)).global_names_read()


def names_bound(statement: ast.stmt) -> list[str]:
    """List the names that a statement sets in the scope where it stands."""
    return sorted(Part(statement).top.binds)
