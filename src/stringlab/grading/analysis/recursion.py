"""The rule against functions that call themselves, directly or by way of others."""

import ast
from collections.abc import Callable, Iterator
from functools import cache, partial

from ..report import Finding
from .nodes import Function
from .outline import Outline, Part
from .scopes import Scope

_CallGraph = dict[Scope, list[tuple[Scope, int]]]
"""For each function, the functions that it uses, with the line of each use."""


def find_recursion(outline: Outline) -> Iterator[tuple[Part, Finding]]:
    """Yield a finding for each call that can lead back to its caller, with its statement."""
    calls: _CallGraph = {}
    part_of: dict[Scope, Part] = {}
    find_top_level = cache(partial(_top_level_function, outline))
    for part in outline.parts:
        for scope in part.scopes:
            caller = _enclosing_function(scope)
            if caller:
                part_of[caller] = part
                calls.setdefault(caller, []).extend(_functions_used(scope, part, find_top_level))

    leaders = _cycle_leaders(calls)
    for caller, uses in calls.items():
        for callee, line in uses:
            if leaders[callee] is leaders[caller]:
                route = "itself" if callee is caller else f"{_name(callee)}, which leads back to it"
                message = f"{_name(caller)} calls {route}. Use a loop instead of recursion."
                yield part_of[caller], Finding(line, "recursion", message)


def _name(function: Scope) -> str:
    return getattr(function.node, "name", "")


def _enclosing_function(scope: Scope) -> Scope | None:
    """Return the innermost def that a scope is or lies in, or None if there is none."""
    while scope.outer:
        if isinstance(scope.node, Function):
            return scope
        scope = scope.outer
    return None


def _functions_used(
    scope: Scope, part: Part, find_top_level: Callable[[str], Scope | None]
) -> Iterator[tuple[Scope, int]]:
    """Yield each function that a scope calls or passes on, with the line."""
    for read in scope.reads:
        if isinstance(part.parents[read], ast.Attribute):
            continue  # f.__name__ is no call.
        owner = scope.owner_of(read.id)
        callee = owner.binds[read.id] if owner else find_top_level(read.id)
        if callee and isinstance(callee.node, Function):
            yield callee, read.lineno


def _top_level_function(outline: Outline, name: str) -> Scope | None:
    """Return the function that a name means, seen through aliases such as `again = solve`."""
    definers = outline.definers(name)
    while definers:
        last = definers[-1]
        match last.node:
            case ast.Assign(value=ast.Name(original)):
                name = original
                definers = outline.definers(name, before=last)
            case _:
                return last.top.binds.get(name)
    return None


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
