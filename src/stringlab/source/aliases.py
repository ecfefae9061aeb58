"""Tell what a name stands for, where that is plain without running the file.

`Aliases` follows assignments, imports and classes. `suppliers` finds the `import *` behind a name.
"""

import ast
import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

from .nodes import Function, called_name
from .outline import Outline, Part, Scope

_WRAPPERS = {"cache", "lru_cache", "partial", "staticmethod", "classmethod"}
"""These return something that calls their first argument."""
_LONGEST_CHAIN = 100
"""A longer chain of aliases is not followed, so that our own stack cannot overflow."""


class Instance(NamedTuple):
    """An object of one of the file's classes."""

    of: Scope


Meaning = Scope | Instance | str | None
"""A def, lambda or class of the file; an object; a dotted name from elsewhere; or not known.

The dotted name is like `re.split`, or `.split` for an attribute of something that is not known.
"""


class Aliases:
    """Follows the names of one file through assignments, imports and classes."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._part_of: dict[Scope, Part] = {}
        self._opened_by: dict[ast.AST, Scope] = {}
        self._read_in: dict[ast.AST, Scope] = {}
        self._meanings: dict[ast.AST, Meaning] = {}
        self._depth = 0
        for part in outline.parts:
            for scope in part.scopes:
                self._part_of[scope] = part
                self._read_in.update(dict.fromkeys(scope.reads, scope))
                if scope is not part.top:
                    self._opened_by[scope.node] = scope

    def meaning(self, node: ast.AST) -> Meaning:
        """Return what an expression stands for."""
        if node not in self._meanings and self._depth < _LONGEST_CHAIN:
            self._meanings[node] = None  # This ends a circle of aliases.
            self._depth += 1
            self._meanings[node] = self._find_meaning(node)
            self._depth -= 1
        return self._meanings.get(node)

    def member(self, class_scope: Scope, name: str) -> Meaning:
        """Return what a class, or else the first of its bases to have a name, defines it as."""
        pending = [class_scope]
        seen = set()
        while pending:
            scope = pending.pop()
            if scope in seen or not isinstance(scope.node, ast.ClassDef):
                continue
            seen.add(scope)
            binders = [node for node in scope.binders.get(name, []) if not _is_setter(node)]
            if binders:
                return self._bound_by(max(binders, key=_position), scope)
            for base in reversed(scope.node.bases):
                meaning = self.meaning(base)
                if isinstance(meaning, Scope):
                    pending.append(meaning)
        return None

    def _find_meaning(self, node: ast.AST) -> Meaning:
        match node:
            case ast.Lambda():
                return self._opened_by[node]
            case ast.Name() if node in self._read_in:
                return self._variable(node, self._read_in[node])
            case ast.NamedExpr(value=value):
                return self.meaning(value)
            case ast.Attribute(value, name):
                return self._attribute(value, name)
            case ast.Call(ast.Name("getattr"), [value, ast.Constant(str(name)), *_]):
                return self._attribute(value, name)
            case ast.Call():
                return self._result(node)
        return None

    def _result(self, call: ast.Call) -> Meaning:
        """Return what a call gives, if it makes an object or only wraps a function."""
        called = self.meaning(call.func)
        if isinstance(called, Scope):
            return Instance(called) if isinstance(called.node, ast.ClassDef) else None
        if not call.args:
            return None
        if called_name(call) == "type":
            return self._attribute(call.args[0], "__class__")
        # In `lru_cache(None)(f)`, the wrapper's name is in the inner call.
        named_call = call.func if isinstance(call.func, ast.Call) else call
        return self.meaning(call.args[0]) if called_name(named_call) in _WRAPPERS else None

    def _attribute(self, value: ast.expr, name: str) -> Meaning:
        owner = self.meaning(value)
        if isinstance(owner, Instance):
            if name == "__class__":
                return owner.of
            # After `self.size = 0`, self.size is no longer the method of that name.
            if name in self._part_of[owner.of].assigned_attributes:
                return None
            return self.member(owner.of, name)
        if isinstance(owner, Scope):
            return self.member(owner, name)
        return f"{owner or ''}.{name}"

    def _variable(self, read: ast.Name, scope: Scope) -> Meaning:
        """Return what a variable holds at the time that it is read."""
        part = self._part_of[scope]
        owner = scope.owner_of(read.id)
        moment: ast.AST = read
        if scope.outer and owner is not scope and _is_in_defaults(read, scope, part):
            # A default is worked out once, when its function is defined.
            moment = scope.node
            scope = scope.outer
        if owner is None:
            return self._top_level_variable(read.id, part if scope is part.top else None)

        binders = owner.binders[read.id]
        if owner is scope:
            # An inner function runs later, and sees the last value. This code sees an earlier one.
            binders = [node for node in binders if _is_bound_before(node, moment, part)]
        meaning = self._bound_by(max(binders, key=_position), owner) if binders else None
        return meaning or owner.binds[read.id]

    def _top_level_variable(self, name: str, before: Part | None) -> Meaning:
        definers = self._outline.definers(name, before)
        if not definers:
            return None
        top = definers[-1].top
        if name not in top.binders:
            return None  # A function sets it, by way of `global`.
        return self._bound_by(max(top.binders[name], key=_position), top) or top.binds[name]

    def _bound_by(self, binder: ast.AST, scope: Scope) -> Meaning:
        """Return the value that a def, an import, a parameter or an assignment gives its name."""
        if binder in self._opened_by:
            return self._opened_by[binder]
        part = self._part_of[scope]
        parent = part.parents[binder]
        match binder, parent:
            case ast.alias(name), ast.ImportFrom(module):
                return f"{module}.{name}"
            case ast.alias(name, asname), _:
                return name if asname else name.partition(".")[0]
            case ast.arg(), _:
                return _receiver(binder, scope)
        value = _assigned_value(binder, part)
        match binder, value:
            case ast.Name(name), ast.Call(args=[ast.Name(same) as original]) if same == name:
                # `fib = memoized(fib)` is a decorator, written out.
                decorated = self.meaning(original)
                if isinstance(decorated, Scope) and not isinstance(decorated.node, ast.ClassDef):
                    return decorated
        return self.meaning(value) if value else None


def _assigned_value(target: ast.AST, part: Part) -> ast.expr | None:
    """Return the expression that is assigned to a name, also in `a, b = x, y`."""
    parent = part.parents[target]
    if isinstance(parent, ast.Assign | ast.AnnAssign | ast.NamedExpr):
        return parent.value
    match parent, part.parents.get(parent):
        case ast.Tuple(targets), ast.Assign(value=ast.Tuple(values)):
            if len(targets) == len(values):
                return dict[ast.AST, ast.expr](zip(targets, values, strict=True))[target]
    return None


def _receiver(parameter: ast.AST, method: Scope) -> Meaning:
    """Return what a parameter stands for if it is a method's `self` or `cls`."""
    node = method.node
    if not isinstance(node, Function | ast.Lambda):
        return None
    if not method.outer or not isinstance(method.outer.node, ast.ClassDef):
        return None
    decorators = [getattr(each, "id", "") for each in getattr(node, "decorator_list", [])]
    positional = node.args.posonlyargs + node.args.args
    if positional[:1] != [parameter] or "staticmethod" in decorators:
        return None
    return method.outer if "classmethod" in decorators else Instance(method.outer)


def _is_setter(node: ast.AST) -> bool:
    """Return whether a def is the half of a property that reading it does not run."""
    decorators = getattr(node, "decorator_list", [])
    return any(getattr(each, "attr", "") in ("setter", "deleter") for each in decorators)


def _is_in_defaults(read: ast.Name, scope: Scope, part: Part) -> bool:
    parameters = getattr(scope.node, "args", None)
    for ancestor in part.ancestors(read):
        if ancestor is parameters:
            return True
        if isinstance(ancestor, ast.stmt):
            break
    return False


def _is_bound_before(binder: ast.AST, moment: ast.AST, part: Part) -> bool:
    # In `f = wrap(f)`, the f on the left comes first in the text, but is set last.
    if isinstance(binder, ast.Name):
        value = _assigned_value(binder, part)
        if value:
            return (value.end_lineno or 0, value.end_col_offset or 0) <= _position(moment)
    return _position(binder) < _position(moment)


def _position(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


# The names that a `from module import *` supplies.

_SAFE_TO_IMPORT = set(
    """abc array ast base64 bisect builtins calendar cmath collections collections.abc contextlib
    copy csv dataclasses datetime decimal difflib enum fnmatch fractions functools graphlib hashlib
    heapq io itertools json keyword math numbers operator os os.path pathlib pprint queue random re
    statistics string struct sys textwrap time types typing unicodedata""".split()
)
"""Standard modules whose import has no side effect. No other is ever imported to list its names."""


def suppliers(name: str, outline: Outline) -> list[tuple[Part, ast.ImportFrom]]:
    """Return the star imports from which a top-level name may get its value."""
    star_imports = _star_imports(outline)
    definers = outline.definers(name)
    for part, node in star_imports:
        if definers and definers[-1].node.lineno > node.lineno:
            break
        if name in (supplied_names(node) or ()):
            return [(part, node)]
    if outline.knows(name):
        return []
    return [(part, node) for part, node in star_imports if supplied_names(node) is None]


def _star_imports(outline: Outline) -> list[tuple[Part, ast.ImportFrom]]:
    """Return each `import *` of a file with its top-level statement, the last one first."""
    found = []
    for part in outline.star_imports:
        for node in part.all(ast.ImportFrom):
            if node.names[0].name == "*" and node not in part.dead:
                found.append((part, node))
    return sorted(found, key=lambda pair: pair[1].lineno, reverse=True)


def supplied_names(star_import: ast.ImportFrom) -> frozenset[str] | None:
    """Return the names that an `import *` defines, or None if they cannot be known."""
    if star_import.level or star_import.module not in _SAFE_TO_IMPORT:
        return None
    return _public_names(star_import.module)


@cache
def _public_names(module_name: str) -> frozenset[str] | None:
    spec = find_spec(module_name.partition(".")[0])
    if spec is None:
        return None
    prefixes = sys.base_prefix, sys.base_exec_prefix
    if spec.has_location and not str(spec.origin).startswith(prefixes):
        return None  # Somebody's own file has taken the standard module's name.
    module = import_module(module_name)
    public = [name for name in vars(module) if not name.startswith("_")]
    return frozenset(getattr(module, "__all__", public))
