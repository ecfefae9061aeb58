"""Load an assignment for one file's check, where a test of its stability must cost little.

That test starts several Pythons, so it is run only if the file's text gives a reason.
"""

import ast
from collections.abc import Collection
from pathlib import Path

from ..source.reading import decode_leniently
from .assignment import Assignment
from .loading import Source, local_modules
from .model import WholeFile

_STEADY_MODULES = {
    *"__future__ bisect cmath collections copy decimal fractions functools heapq".split(),
    *"itertools json math operator pathlib re statistics string stringlab sys".split(),
    *"textwrap typing".split(),
}
_UNSTEADY_NAMES = {*"set frozenset hash id open eval exec globals __import__".split()}
_UNSTEADY_NODES = ast.Set, ast.SetComp, ast.Global, ast.Nonlocal, ast.ClassDef
_SET_OPERATORS = ast.BitAnd, ast.BitOr, ast.BitXor, ast.Sub


def load_screened(source: Source) -> Assignment:
    """Load an assignment, and refuse it if its text looks unstable and it proves to be so."""
    assignment = source.load()
    if source.is_pack or not assignment.forgiving:  # The latter's tests hold their own answers.
        return assignment
    modules = local_modules(assignment)
    texts = [
        decode_leniently(data, source.name)[0]
        for data in (source.data, *map(Path.read_bytes, modules))
    ]
    texts += [each.model.text for each in assignment.problems if isinstance(each.model, WholeFile)]
    if any(may_be_unstable(text, {path.stem for path in modules}) for text in texts):
        from ..authoring.stability import require_stable  # Only here, to keep start-up short.

        require_stable(source, assignment)
    return assignment


def may_be_unstable(text: str, local: Collection[str] = ()) -> bool:
    """Tell whether code could depend on the order of a set, chance, the time or earlier calls.

    `local` names the modules beside it, whose own texts are looked at too.
    """
    tree = ast.parse(text)
    nodes = list(ast.walk(tree))
    # The keys and items of a dict make sets, as in `a.keys() & b.keys()`.
    has_views = any(getattr(node, "attr", "") in ("keys", "items") for node in nodes)
    if has_views and any(isinstance(node, _SET_OPERATORS) for node in nodes):
        return True
    steady = _STEADY_MODULES.union(local)
    return any(_is_unsteady(node, steady) for node in nodes) or _may_keep_state(tree)


def _is_unsteady(node: ast.AST, steady_modules: set[str]) -> bool:
    if isinstance(node, ast.Import):
        return any(alias.name.partition(".")[0] not in steady_modules for alias in node.names)
    if isinstance(node, ast.ImportFrom):
        return (node.module or "").partition(".")[0] not in steady_modules
    if isinstance(node, ast.Name):
        return node.id in _UNSTEADY_NAMES
    if isinstance(node, ast.Attribute):
        return node.attr == "seed"  # rng.seed() takes its seed from the system.
    if isinstance(node, ast.FunctionDef) and node.decorator_list:
        return True
    if isinstance(node, ast.arguments):
        defaults = [default for default in (*node.defaults, *node.kw_defaults) if default]
        return not all(isinstance(default, ast.Constant) for default in defaults)
    return isinstance(node, _UNSTEADY_NODES)


def _may_keep_state(tree: ast.Module) -> bool:
    """Tell whether a function could change something that outlives its call."""
    shared: set[str] = set()
    for statement in tree.body:
        is_constant = isinstance(getattr(statement, "value", None), ast.Constant)
        if not (is_constant or isinstance(statement, ast.FunctionDef)):
            shared |= _names(statement, ast.Store)
    for function in ast.walk(tree):
        if not isinstance(function, ast.FunctionDef | ast.Lambda):
            continue
        parameters = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
        outer_names = _names(function, ast.Load) - _names(function, ast.Store) - parameters
        if outer_names & shared:
            return True
        for node in ast.walk(function):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                return True
            if isinstance(node, ast.FunctionDef) and node is not function:  # A closure.
                return True
    return False


def _names(tree: ast.AST, context: type[ast.expr_context]) -> set[str]:
    """Return the names that some code reads (ast.Load) or sets (ast.Store)."""
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, context)}
