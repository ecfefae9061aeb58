"""A file as its top-level statements, and which of them use which."""

import ast
import builtins
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, TypeVar, get_args

from ..._support.text import shortened

Function = ast.FunctionDef | ast.AsyncFunctionDef
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_NAMES_SCOPE = Function | ast.ClassDef
_OPENS_SCOPE = set(get_args(_NAMES_SCOPE | ast.Lambda | _Comprehension))
JUMPS = ast.Return | ast.Break | ast.Continue | ast.Raise
_SHARES = ast.Global | ast.Nonlocal
_HAS_NAMES = set(get_args(ast.Name | ast.arg | ast.alias | _NAMES_SCOPE | _SHARES))
_Node = TypeVar("_Node", bound=ast.AST)


class Scope:
    """A top-level statement, or a function, class, lambda or comprehension inside one."""

    def __init__(self, node: ast.AST, outer: "Scope | None" = None) -> None:
        self.node, self.outer = node, outer
        self.binds: dict[str, Scope | None] = {}
        """Its own names, each with the function that it names, if it does."""
        self.shared: set[str] = set()
        """Declared global or nonlocal."""
        self.reads: list[ast.Name] = []
        """But for those that can never run."""


class Part:
    """One top-level statement, walked once for all the checks."""

    def __init__(self, node: ast.stmt) -> None:
        self.node = node
        self.name = node.name if isinstance(node, Function | ast.ClassDef) else ""
        self.top = Scope(node)
        self.scopes = [self.top]
        self.parents: dict[ast.AST, ast.AST] = {}
        self._by_type: dict[type, list[Any]] = {}
        self._walk()
        holders = self.all(ast.FunctionDef, ast.If, ast.For, ast.While, ast.With, ast.Try)
        blocks = (getattr(holder, field, []) for holder in holders for field in ("body", "orelse"))
        self.blocks: list[list[ast.stmt]] = list(filter(None, blocks))
        self.dead_runs = [run for block in self.blocks if (run := _dead_end_of(block))]
        """Each run of statements that follows a return or the like."""
        tested: list[ast.If | ast.While] = [*self.all(ast.If), *self.all(ast.While)]
        never = [n.body for n in tested if _is_constant(n.test) is False]
        runs = [*self.dead_runs, *never]
        self.dead = {each for run in runs for statement in run for each in ast.walk(statement)}
        for scope in self.scopes if self.dead else ():
            scope.reads = [read for read in scope.reads if read not in self.dead]

    @property
    def first_line(self) -> int:
        """With its decorators."""
        decorators: list[ast.expr] = getattr(self.node, "decorator_list", [])
        return min([self.node.lineno, *(decorator.lineno for decorator in decorators)])

    def all(self, *kinds: type[_Node]) -> list[_Node]:
        nodes: list[_Node] = []
        for kind in kinds:
            nodes += self._by_type.get(kind, ())
        return nodes

    @property
    def imports(self) -> set[str]:
        """The packages that it imports."""
        return {package for _, package in self.import_statements()}

    def import_statements(self) -> Iterator[tuple[ast.Import | ast.ImportFrom, str]]:
        """Each with a package that it imports."""
        for node in self.all(ast.Import):
            yield from ((node, alias.name.partition(".")[0]) for alias in node.names)
        for source in self.all(ast.ImportFrom):
            yield source, (source.module or "").partition(".")[0]

    def changes_in_place(self, other: "Part") -> bool:
        """Whether it changes a list or the like that another statement has set."""
        return any(name.id in other.top.binds for name in _changed_in_place(self))

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def _walk(self) -> None:
        pending: list[tuple[Any, Scope]] = [(self.node, self.top)]
        while pending:  # No recursion: a long elif chain is a deep tree.
            node, scope = pending.pop()
            kind: Any = type(node)
            self._by_type.setdefault(kind, []).append(node)
            inner = scope
            if kind in _OPENS_SCOPE:
                self.scopes.append(inner := Scope(node, scope))
            if kind in _HAS_NAMES:
                _note_names(node, scope, inner)
            for field in _branches(kind):
                value = getattr(node, field, None)
                for child in value if type(value) is list else (value,):
                    if isinstance(child, ast.AST):
                        self.parents[child] = node
                        pending.append((child, scope if field == "decorator_list" else inner))


@cache
def _branches(kind: Any) -> tuple[str, ...]:
    """The fields that can hold more code."""
    fields = () if kind in (ast.Name, ast.Constant) else kind._fields
    return tuple(field for field in fields if field not in ("ctx", "op", "ops"))


def _dead_end_of(block: list[ast.stmt]) -> list[ast.stmt]:
    for index, node in enumerate(block[:-1]):
        if _always_jumps(node):
            return [dead for dead in block[index + 1 :] if not is_string(dead)]
    return []


def _always_jumps(statement: ast.stmt) -> bool:
    pending = [[statement]]
    while pending:  # Every branch needs a jump of its own, or a last statement that has.
        block = pending.pop()
        if any(isinstance(node, JUMPS) for node in block):
            continue
        last = block[-1] if block else None
        if isinstance(last, ast.If):
            pending += [last.body, last.orelse]
        elif not (isinstance(last, ast.While) and _is_left_only_by_return(last)):
            return False
    return True


def _is_left_only_by_return(loop: ast.While) -> bool:
    is_endless = _is_constant(loop.test)
    return bool(is_endless) and not any(isinstance(node, ast.Break) for node in ast.walk(loop))


def _is_constant(test: ast.expr) -> bool | None:
    """Its truth, if it is a constant."""
    return bool(test.value) if isinstance(test, ast.Constant) else None


def _note_names(node: ast.AST, scope: Scope, inner: Scope) -> None:
    if isinstance(node, ast.Name):
        if isinstance(node.ctx, ast.Load):
            scope.reads.append(node)
        else:
            scope.binds.setdefault(node.id, None)
    elif isinstance(node, ast.arg):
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
    """A parsed file: its lines, its top-level statements, and what each name comes to mean."""

    def __init__(self, text: str, tree: ast.Module) -> None:
        self.lines = text.split("\n")
        self.parts = [Part(node) for node in tree.body]
        self._definers: dict[str, list[Part]] = {}
        self._live_definers: dict[tuple[str, Part | None], list[Part]] = {}
        for part in self.parts:
            if not is_main_guard(part.node):
                for name in _top_level_names(part):
                    self._definers.setdefault(name, []).append(part)

    @property
    def star_imports(self) -> list[Part]:
        return self._definers.get("*", [])

    def quote(self, line: int) -> str:
        return shortened(self.lines[line - 1].strip(), 200) if 0 < line <= len(self.lines) else ""

    def part_at(self, line: int) -> Part | None:
        return next((part for part in self.parts if line <= (part.node.end_lineno or 0)), None)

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

    def users_of(self, part: Part) -> list[str]:
        """The functions that read a name which this statement sets or changes."""
        changed = {*part.top.binds, *(read.id for read in _changed_in_place(part))}
        return [
            other.name
            for other in self.parts
            if other.name and other is not part
            if any(r.id in changed and not owner(r.id, s) for s in other.scopes for r in s.reads)
        ]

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

    def knows(self, name: str) -> bool:
        """Whether the file's top level or Python itself defines it."""
        return name in self._definers or hasattr(builtins, name)

    def reads_unknown_name(self, part: Part) -> bool:
        return any(
            not (self.knows(read.id) or owner(read.id, scope))
            for scope in part.scopes
            for read in scope.reads
        )


def _changed_in_place(part: Part) -> Iterator[ast.Name]:
    nodes: list[ast.Attribute | ast.Subscript] = [
        *part.all(ast.Attribute),
        *part.all(ast.Subscript),
    ]
    for node in nodes:
        is_method_call = isinstance(part.parents.get(part.parents[node]), ast.Expr)
        if isinstance(node.value, ast.Name) and (is_method_call or type(node.ctx) is ast.Store):
            yield node.value


def _top_level_names(part: Part) -> set[str]:
    return set(part.top.binds).union(*(scope.shared & scope.binds.keys() for scope in part.scopes))


def is_main_guard(node: ast.stmt) -> bool:
    match node:
        case ast.If(
            ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])
            | ast.Compare(ast.Constant("__main__"), [ast.Eq()], [ast.Name("__name__")])
        ):
            return True
    return False


def is_string(node: ast.stmt) -> bool:
    """Whether a statement is a docstring, or a string that serves as a comment."""
    value = node.value if isinstance(node, ast.Expr) else None
    return isinstance(value, ast.Constant) and isinstance(value.value, str)


def is_test_name(name: str) -> bool:
    # At the end it must be a word of its own, unlike in 'greatest'.
    ends_in_test = name.endswith(("Test", "Tests", "_test", "_tests"))
    return ends_in_test or name.lower().lstrip("_").startswith(("test", "runtest"))
