"""Name the line that makes a value which calls or objects share, when a run shows the sharing."""

import ast
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...running.protocol import LastingValue
from ...source.outline import Outline, Part
from ..suspects import Suspect
from .step import TraceStep

_MOST_CAUSES = 3
_USES_OF_METHODS = {"clear": "reset", "append": "add", "add": "add", "extend": "add"}
_WHY = {
    "global": "{name} is made once, here, and every call uses that one value.",
    "attribute": "{owner}.{name} is made once, here, and {sharers}.",
    "default": "The default of {name} is made once, here, and every call without it shares it.",
    "cache": "This cache hands every caller the very same value, changes and all.",
}


class KeptChange(NamedTuple):
    """A lasting value as it was after the top level, and as it is later."""

    old: LastingValue | None
    new: LastingValue


def changes(before: Sequence[LastingValue], after: Sequence[LastingValue]) -> list[KeptChange]:
    """Pair off the lasting values that are no longer as they were."""
    earlier = {value[:3]: value for value in before}
    pairs = [KeptChange(earlier.get(value[:3]), value) for value in after]
    return [pair for pair in pairs if pair.old != pair.new]


def left_by_earlier_calls(
    changed: list[KeptChange], steps: Sequence[TraceStep], outline: Outline
) -> list[Suspect]:
    """Name the values that earlier calls have changed, and that the failing call's `steps` use."""
    used = [change for change in changed if _is_used(change.new, steps, outline)]
    # A sound cache changes too, so it is named only if nothing else could be the cause.
    others = [change for change in used if change.new.kind != "cache"]
    suspects = []
    for old, new in others or used:
        how = ""
        if new.kind != "cache" and (not old or old.value != new.value):
            how = f"It was {old.value} at first, and is" if old else "It is"
            how = f" {how} {new.value} when the failing call begins."
        suspects += _suspect(new, how, outline)
    return suspects[:_MOST_CAUSES]


def shared_within_a_case(
    changed: list[KeptChange], steps: Sequence[TraceStep], outline: Outline, tests: str
) -> list[Suspect]:
    """Name the lists and the like that one case's objects, or calls, change for each other.

    One that the `tests` reach through its class is shared on purpose.
    """
    suspects = []
    for old, new in changed:
        is_container = old is not None and old.value.startswith(("[", "{", "set(", "deque("))
        is_meant = f"{new.owner}.{new.name}" in tests
        if is_container and not is_meant and _is_shared_by_two(new, steps, outline):
            suspects += _suspect(new, f" It ends up as {new.value}.", outline)
    return suspects[:_MOST_CAUSES]


def changed_arguments(earlier: Sequence[TraceStep], outline: Outline) -> list[Suspect]:
    """Name the line on which an earlier call changes a value that belongs to its test."""
    body: list[TraceStep] = []
    for step in earlier:
        if step.depth == 0 and step.kind == "call":
            body = []
        elif step.depth == 0 and step.kind == "line":
            body.append(step)
        elif step.depth == 0 and step.kind == "return":
            for name in step.changed:
                for line in (each.line for each in body if name in each.changed):
                    why = f"This changes {name} for the caller too, before the failing test runs."
                    return [Suspect(line, False, why, outline.quote(line))]
    return []


def _suspect(value: LastingValue, how: str, outline: Outline) -> list[Suspect]:
    line = _line_that_makes(value, outline)
    if not line:
        return []
    is_of_class = isinstance(_definition(value.owner, outline), ast.ClassDef)
    sharers = f"every {value.owner} shares it" if is_of_class else "it lasts from call to call"
    why = _WHY[value.kind].format(name=value.name, owner=value.owner, sharers=sharers)
    return [Suspect(line, False, why + how, outline.quote(line))]


def _definition(name: str, outline: Outline) -> ast.FunctionDef | ast.ClassDef | None:
    """Find the def or the class that a name such as `Bag.add` means."""
    body = [part.node for part in outline.parts]
    found = None
    for word in name.split("."):
        definitions = [node for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
        found = next((node for node in reversed(definitions) if node.name == word), None)
        body = found.body if found else []
    return found


def _line_that_makes(value: LastingValue, outline: Outline) -> int | None:
    owner = _definition(value.owner, outline)
    if isinstance(owner, ast.FunctionDef) and value.kind == "cache":
        return owner.decorator_list[0].lineno if owner.decorator_list else owner.lineno
    if isinstance(owner, ast.FunctionDef) and value.kind == "default":
        parameters = [node for node in ast.walk(owner.args) if isinstance(node, ast.arg)]
        return next((node.lineno for node in parameters if node.arg == value.name), None)
    stores = [
        (isinstance(part.node, ast.FunctionDef), node.lineno)
        for part in outline.parts
        for node in _mentions(value, part)
        if isinstance(node.ctx, ast.Store)
    ]
    return min(stores)[1] if stores else None


def _mentions(value: LastingValue, part: Part) -> Iterator[ast.Name | ast.Attribute]:
    """Yield the places in a top-level statement that may mean a global or an attribute."""
    if value.kind == "attribute":
        for attribute in part.all(ast.Attribute):
            is_of_owner = ast.unparse(attribute.value) in (value.owner, "cls")
            if attribute.attr == value.name and (is_of_owner or type(attribute.ctx) is ast.Load):
                yield attribute
    for scope in part.scopes:
        if value.kind == "global":
            is_its_scope = scope.owner_of(value.name) is None
        else:
            is_its_scope = scope is not part.top and getattr(scope.node, "name", "") == value.owner
        if is_its_scope:
            names = [*scope.reads, *scope.binders.get(value.name, [])]
            yield from (each for each in names if type(each) is ast.Name and each.id == value.name)


def _is_used(value: LastingValue, steps: Sequence[TraceStep], outline: Outline) -> bool:
    """Tell whether a run reads a lasting value, and does not just reset it or add to it."""
    owner = _definition(value.owner, outline)
    if value.kind in ("default", "cache"):
        # A cache that has the answer runs no line.
        return value.kind == "cache" or (owner is not None and _calls_of(owner, steps) > 0)
    by_line: dict[int, set[str]] = {}
    for part in outline.parts:
        for node in _mentions(value, part):
            by_line.setdefault(node.lineno, set()).add(_use_of(node, part))
    for step in steps:
        if step.kind == "case" and value.name in step.code:
            return True
        lines = range(step.line, step.last_line + 1) if step.kind == "line" else ()
        uses = {use for line in lines for use in by_line.get(line, ())}
        if uses & {"read", "reset"}:
            return "read" in uses
    return not steps or steps[-1].kind == "fold"  # It may be read by what was not recorded.


def _use_of(node: ast.Name | ast.Attribute, part: Part) -> str:
    """Say whether a mention of a value reads it, resets it, or only adds to it."""
    parent = part.parents[node]
    if isinstance(node.ctx, ast.Store):
        return "add" if isinstance(parent, ast.AugAssign) else "reset"
    if isinstance(parent, ast.Subscript) and parent.value is node:
        return "read" if isinstance(parent.ctx, ast.Load) else "add"
    is_method = isinstance(parent, ast.Attribute) and isinstance(part.parents[parent], ast.Call)
    return _USES_OF_METHODS.get(getattr(parent, "attr", ""), "read") if is_method else "read"


def _calls_of(function: ast.stmt, steps: Sequence[TraceStep], outermost: bool = False) -> int:
    name = getattr(function, "name", "")
    calls = [step for step in steps if step.kind == "call" and step.function == name]
    its_own = [step for step in calls if step.line <= function.lineno <= step.last_line]
    least_depth = min((step.depth for step in its_own), default=0)
    return sum(not outermost or step.depth == least_depth for step in its_own)


def _is_shared_by_two(value: LastingValue, steps: Sequence[TraceStep], outline: Outline) -> bool:
    owner = _definition(value.owner, outline)
    if value.kind == "default" and owner:
        # A dict is usually a memo, which is shared on purpose.
        is_memo = value.value.startswith("{") and ":" in value.value and owner.name != "__init__"
        return not is_memo and _calls_of(owner, steps, outermost=True) > 1
    if value.kind != "attribute" or not isinstance(owner, ast.ClassDef):
        return False
    code = ast.unparse(owner)
    if (
        f"{owner.name}.{value.name}" in code or f"cls.{value.name}" in code
    ):  # That too is on purpose.
        return False
    statements = [step.code for step in steps if step.kind in ("case", "line")]
    made = sum(statement.count(f"{owner.name}(") for statement in statements)
    initialised = sum(step.words.startswith(f"{owner.name}.__init__(") for step in steps)
    return max(made, initialised) > 1
