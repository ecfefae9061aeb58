"""Find what a course can ban at the cost of points: tokens, lists and recursion.

This only finds them. course_rules.py works out whose points each one costs.
"""

import ast
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from ..source.aliases import Aliases, suppliers
from ..source.nodes import Function, called_name, last_line
from ..source.outline import Outline, Part, Scope
from .report import Cause, Finding

# Banned names, keywords and signs.
# They are found in the syntax tree, which unlike the tokenizer sees into f-strings on every Python.

_NODES_BY_TOKEN: dict[str, tuple[type[Any], ...]] = {
    "assert": (ast.Assert,),
    "break": (ast.Break,),
    "class": (ast.ClassDef,),
    "continue": (ast.Continue,),
    "del": (ast.Delete,),
    "for": (ast.For, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
    "global": (ast.Global,),
    "if": (ast.If, ast.IfExp),
    "import": (ast.Import, ast.ImportFrom),
    "lambda": (ast.Lambda,),
    "nonlocal": (ast.Nonlocal,),
    "pass": (ast.Pass,),
    "raise": (ast.Raise,),
    "try": (ast.Try, getattr(ast, "TryStar", ast.Try)),  # Python 3.10 has no except*.
    "while": (ast.While,),
    "with": (ast.With,),
    "yield": (ast.Yield, ast.YieldFrom),
    ":=": (ast.NamedExpr,),
    "{ }": (ast.Dict, ast.DictComp, ast.Set, ast.SetComp, ast.MatchMapping),
}
_TOKEN_BY_OPERATOR: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.Invert: "~",
    ast.And: "and",
    ast.Or: "or",
    ast.Not: "not",
    ast.In: "in",
    ast.NotIn: "in",
    ast.Is: "is",
    ast.IsNot: "is",
}


def find_banned_tokens(
    part: Part, outline: Outline, bans: Mapping[str, str]
) -> Iterator[tuple[ast.AST, Finding]]:
    """Yield each node of a statement that uses a banned token, with its finding.

    `bans` maps each banned token to advice on what to write instead.
    """
    if not bans:
        return
    for node, token in chain(_keywords_and_signs(part), _names(part)):
        if token not in bans:
            continue
        line = node.lineno
        advice, cause = bans[token], Cause.UNKNOWN
        if isinstance(node, ast.Attribute):
            line = last_line(node)  # In `(...).sort`, the name is at the end.
        elif _is_own_name(token, part, outline):
            advice = "Give your own variable or function another name."
            cause = Cause.OWN_NAME_BANNED
        message = f"'{token}' is not allowed. {advice}".strip()
        yield node, Finding(line, "banned-token", message, cause=cause)


def _is_own_name(name: str, part: Part, outline: Outline) -> bool:
    """Return whether the learner defines a name, other than by importing it."""
    is_defined = False
    for definer in part, *outline.definers(name):
        if any(name in scope.binds for scope in definer.scopes):
            imported = [alias.asname or alias.name for alias in definer.all(ast.alias)]
            if name in imported:
                return False
            is_defined = True
    return is_defined


def _keywords_and_signs(part: Part) -> Iterator[tuple[Any, str]]:
    """Yield a node and its token for each keyword and sign of a statement that can be banned."""
    node: Any
    for token, kinds in _NODES_BY_TOKEN.items():
        for node in part.all(*kinds):
            yield node, token
    for node in part.all(ast.BinOp, ast.BoolOp, ast.UnaryOp, ast.AugAssign):
        yield node, _TOKEN_BY_OPERATOR.get(type(node.op), "")
    for node in part.all(ast.Compare):
        for operator in node.ops:
            yield node, _TOKEN_BY_OPERATOR.get(type(operator), "")


def _names(part: Part) -> Iterator[tuple[Any, str]]:
    """Yield a node and its name for each name that is written in a statement."""
    node: Any
    for node in part.all(ast.Name):
        yield node, node.id
    for node in part.all(ast.Attribute):
        yield node, node.attr
    for node in part.all(ast.arg, ast.keyword):
        yield node, node.arg or ""
    for node in part.all(ast.FunctionDef, ast.AsyncFunctionDef, ast.MatchAs):
        yield node, node.name or ""
    for node in part.all(ast.alias):
        for name in node.name.split("."):
            yield node, name
        yield node, node.asname or ""
    for node in part.all(ast.ImportFrom):
        for name in (node.module or "").split("."):
            yield node, name
    for node in part.all(ast.Call):
        for name in _name_in_quotes(node).split("."):
            yield node, name


def _name_in_quotes(call: ast.Call) -> str:
    """Return the name that a call such as `getattr(x, "sort")` looks up, or else ""."""
    match called_name(call), call.args:
        case "getattr", [_, ast.Constant(str(name)), *_]:
            return name
        case "__import__" | "import_module", [ast.Constant(str(name)), *_]:
            return name
    return ""


# Lists, however they are spelt.

_RETURN_LISTS = {"split", "rsplit", "splitlines", "findall", "readlines"}
_STARRED = "A starred name gets a list. Use slices of the string."


def find_lists(part: Part, outline: Outline, aliases: Aliases) -> Iterator[tuple[ast.AST, Finding]]:
    """Yield each node of a statement that makes a forbidden list, with its finding."""
    for literal in part.all(ast.List):
        # `[a, b] = pair` makes no list.
        if isinstance(literal.ctx, ast.Load) and not _is_in_annotation(literal, part):
            yield _list_finding(
                literal, "[...] makes a list. Keep the values in a string or variables."
            )
    for comprehension in part.all(ast.ListComp):
        yield _list_finding(
            comprehension, "[... for ...] makes a list. Build a string in a for loop."
        )
    for starred in part.all(ast.Starred):
        if isinstance(starred.ctx, ast.Store):
            yield _list_finding(starred, _STARRED)
    for pattern in part.all(ast.MatchStar):
        if pattern.name:
            yield _list_finding(pattern, _STARRED)
    for call in part.all(ast.Call):
        method = _list_maker(call, part, outline, aliases)
        if not method:
            continue
        use = _forbidden_use(call, part, outline)
        if use:
            advice = "Loop over it directly, or use find() and slices."
            yield _list_finding(call, f"{method}() gives a list, and here it is {use}. {advice}")


def _list_finding(node: ast.expr | ast.pattern, message: str) -> tuple[ast.AST, Finding]:
    return node, Finding(node.lineno, "list", message)


def _is_in_annotation(node: ast.AST, part: Part) -> bool:
    for parent in part.ancestors(node):
        if node in (getattr(parent, "annotation", None), getattr(parent, "returns", None)):
            return True
        node = parent
    return False


def _list_maker(call: ast.Call, part: Part, outline: Outline, aliases: Aliases) -> str | None:
    """Return the name, such as split, behind any alias of a call that is known to give a list."""
    called = aliases.meaning(call.func)
    match call.func:
        case ast.Name(name) if name in _RETURN_LISTS and name in part.global_names_read():
            for _, star_import in suppliers(name, outline):
                if star_import.module == "re":
                    return name
    if not isinstance(called, str):
        return None  # It is not known, or it is the learner's own function.
    owner, _, name = called.rpartition(".")
    if owner in ("posixpath", "ntpath") or owner.endswith(".path"):
        return None  # os.path.split gives a tuple.
    return name if name in _RETURN_LISTS else None


def _forbidden_use(node: ast.AST, part: Part, outline: Outline) -> str | None:
    """Say what forbidden thing is done with a list, or return None if its use is allowed.

    This follows the list outwards, through the expressions that only pass it on.
    """
    is_in_tuple = False
    for parent in part.ancestors(node):
        match parent:
            case ast.Subscript() | ast.Attribute(attr="pop" | "index" | "__getitem__"):
                return "indexed"
            case ast.Return() | ast.Yield() | ast.Lambda():
                return "returned"
            case ast.Assign(targets):
                # `a, b = s.split()` keeps only strings, but `a, b = s.split(), 0` keeps the list.
                is_unpacked = all(isinstance(target, ast.Tuple | ast.List) for target in targets)
                return None if is_unpacked and not is_in_tuple else "stored"
            case ast.AnnAssign() | ast.AugAssign() | ast.NamedExpr() | ast.arguments():
                return "stored"
            case ast.Call(ast.Name(name)) if outline.definition(name):
                return "stored in a parameter"
            # The next cases pass the list on.
            case ast.IfExp(test) if node is not test:
                pass
            case ast.Tuple():
                is_in_tuple = True
            case ast.BinOp() | ast.BoolOp() | ast.keyword():
                pass
            case ast.Attribute(attr="copy") | ast.Call(ast.Attribute(attr="copy" | "deepcopy")):
                pass
            case _:
                return None
        node = parent
    return None


# Recursion, direct or by way of other functions.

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
                names[scope] = _function_name(scope, part)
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


def _function_name(function: Scope, part: Part) -> str:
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
