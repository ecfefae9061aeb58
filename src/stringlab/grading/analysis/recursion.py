"""The rule against functions that call themselves, directly or by way of others."""

import ast
from collections.abc import Iterator

from ..report import Finding
from .aliases import Aliases
from .nodes import Function
from .outline import Outline, Part
from .scopes import Scope

_CallGraph = dict[Scope, list[tuple[Scope, int]]]
"""For each function, the functions that it uses, with the line of each use."""


def find_recursion(outline: Outline, aliases: Aliases) -> Iterator[tuple[Part, Finding]]:
    """Yield a finding for each call that can lead back to its caller, with its statement."""
    calls: _CallGraph = {}
    part_of: dict[Scope, Part] = {}
    names: dict[Scope, str] = {}
    for part in outline.parts:
        for scope in part.scopes:
            if scope.outer and isinstance(scope.node, Function | ast.Lambda):
                calls[scope] = []
                part_of[scope] = part
                names[scope] = _name(scope, part)
            caller = _enclosing_function(scope, names)
            if not caller:
                continue
            uses = list(_functions_used(scope, part, aliases))
            calls[caller] += uses
            if scope in calls and scope is not caller:
                calls[scope] += uses  # It may get a name after all, as in `f = cache(lambda: f())`.

    leaders = _cycle_leaders(calls)
    for caller, uses in calls.items():
        for callee, line in uses:
            if leaders[callee] is leaders[caller]:
                route = "itself"
                if callee is not caller:
                    route = f"{names[callee] or 'a lambda'}, which leads back to it"
                subject = names[caller] or "This lambda"
                message = f"{subject} calls {route}. Use a loop instead of recursion."
                yield part_of[caller], Finding(line, "recursion", message)


def _name(function: Scope, part: Part) -> str:
    """Return the name of a def, or the variable that a lambda is assigned to, or else ""."""
    if isinstance(function.node, Function):
        return function.node.name
    match part.parents[function.node]:
        case ast.Assign([ast.Name(name), *_]) | ast.AnnAssign(ast.Name(name)):
            return name
    return ""


def _enclosing_function(scope: Scope, names: dict[Scope, str]) -> Scope | None:
    """Return the function whose calls those of a scope count as, or None at the top level.

    A lambda with no name, such as a sort's key, counts as part of the function that holds it.
    """
    outermost_lambda = None
    while scope.outer:
        if names.get(scope):
            return scope
        if isinstance(scope.node, ast.Lambda):
            outermost_lambda = scope
        scope = scope.outer
    return outermost_lambda


def _functions_used(scope: Scope, part: Part, aliases: Aliases) -> Iterator[tuple[Scope, int]]:
    """Yield each function or method that a scope calls or passes on, with the line."""
    for read in scope.reads:
        for node in _expressions_starting_with(read, part):
            parent = part.parents[node]
            if isinstance(parent, ast.Attribute) and parent.attr != "__call__":
                continue  # f.__name__ is no call.
            callee = aliases.meaning(node)
            is_called = isinstance(parent, ast.Call) and parent.func is node
            if is_called and isinstance(callee, Scope) and isinstance(callee.node, ast.ClassDef):
                callee = aliases.member(callee, "__init__")
            if isinstance(callee, Scope) and isinstance(callee.node, Function | ast.Lambda):
                yield callee, read.lineno


def _expressions_starting_with(read: ast.Name, part: Part) -> Iterator[ast.AST]:
    """Yield a name and the chain that grows from it: `a`, `a.b`, `a.b()`, `a.b().c` and so on."""
    node: ast.AST = read
    yield node
    for parent in part.ancestors(read):
        is_attribute = isinstance(parent, ast.Attribute) and isinstance(parent.ctx, ast.Load)
        is_call = isinstance(parent, ast.Call) and parent.func is node
        if not is_attribute and not is_call:
            return
        node = parent
        yield node


def _cycle_leaders(calls: _CallGraph) -> dict[Scope, Scope]:
    """Map each function to a leader that it shares with those that it reaches and is reached by.

    This is Kosaraju's algorithm for strongly connected components.
    """
    callers: dict[Scope, list[Scope]] = {function: [] for function in calls}
    for caller, uses in calls.items():
        for callee, _ in uses:
            callers[callee].append(caller)

    leaders: dict[Scope, Scope] = {}
    for leader in reversed(_finishing_order(calls)):
        pending = [leader]
        while pending:
            function = pending.pop()
            if function not in leaders:
                leaders[function] = leader
                pending += callers[function]
    return leaders


def _finishing_order(calls: _CallGraph) -> list[Scope]:
    """Return the functions in the order in which a depth-first search is done with them."""
    finished: list[Scope] = []
    seen: set[Scope] = set()
    pending = [(function, False) for function in calls]
    while pending:
        function, is_finished = pending.pop()
        if is_finished:
            finished.append(function)
        elif function not in seen:
            seen.add(function)
            pending.append((function, True))  # This comes off the stack after all its callees.
            pending += [(callee, False) for callee, _ in calls[function]]
    return finished
