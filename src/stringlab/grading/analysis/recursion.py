"""Functions that call themselves, directly or by way of others."""

import ast
from collections.abc import Callable, Iterator
from functools import cache

from ..report import Finding
from .outline import Function, Outline, Part, Scope, owner

_Calls = dict[Scope, list[tuple[Scope, int]]]
"""For each function, the functions that it uses, with the line of each use."""


def recursion(outline: Outline) -> Iterator[tuple[Part, Finding]]:
    calls: _Calls = {}
    homes: dict[Scope, Part] = {}
    top_level = cache(lambda name: _top_level_function(name, outline))
    for part in outline.parts:
        for scope in part.scopes:
            if caller := _enclosing_function(scope):
                homes[caller] = part
                calls.setdefault(caller, []).extend(_uses(scope, part, top_level))
    groups = _cycle_groups(calls)
    for caller, uses in calls.items():
        for callee, line in uses:
            if groups[callee] is groups[caller]:
                route = "itself" if callee is caller else f"{_name(callee)}, which leads back to it"
                message = f"{_name(caller)} calls {route}. Use a loop instead of recursion."
                yield homes[caller], Finding(line, "recursion", message)


def _name(scope: Scope) -> str:
    return getattr(scope.node, "name", "")


def _enclosing_function(scope: Scope | None) -> Scope | None:
    while scope and not (scope.outer and isinstance(scope.node, Function)):
        scope = scope.outer
    return scope


def _uses(
    scope: Scope, part: Part, top_level: Callable[[str], Scope | None]
) -> Iterator[tuple[Scope, int]]:
    for read in scope.reads:
        if isinstance(part.parents[read], ast.Attribute):
            continue  # f.__name__ is no call.
        home = owner(read.id, scope)
        callee = home.binds[read.id] if home else top_level(read.id)
        if callee and isinstance(callee.node, Function):
            yield callee, read.lineno


def _top_level_function(name: str, outline: Outline) -> Scope | None:
    """The function that a name means, seen through plain aliases such as `again = solve`."""
    parts = outline.definers(name)
    while parts:
        match parts[-1].node:
            case ast.Assign(value=ast.Name(name)):
                parts = outline.definers(name, before=parts[-1])
            case _:
                return parts[-1].top.binds.get(name)
    return None


def _cycle_groups(calls: _Calls) -> dict[Scope, Scope]:
    """Give functions that can reach each other one leader (Kosaraju's algorithm)."""
    finished: list[Scope] = []
    seen: set[Scope] = set()
    pending = [(scope, False) for scope in calls]
    while pending:
        scope, is_finished = pending.pop()
        if is_finished:
            finished.append(scope)
        elif scope not in seen:
            seen.add(scope)
            pending += [(scope, True), *((callee, False) for callee, _ in calls[scope])]
    callers: dict[Scope, list[Scope]] = {scope: [] for scope in calls}
    for caller, uses in calls.items():
        for callee, _ in uses:
            callers[callee].append(caller)
    leaders: dict[Scope, Scope] = {}
    for leader in reversed(finished):
        members = [leader]
        while members:
            if (scope := members.pop()) not in leaders:
                leaders[scope] = leader
                members += callers[scope]
    return leaders
