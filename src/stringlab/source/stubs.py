"""Make a starter file from a solution's signatures and docstrings."""

import ast
import builtins
import copy
import textwrap
from collections.abc import Collection

from ..authoring.importing.python_file import (
    Definition,
    Function,
    Import,
    PythonFile,
    is_literal,
    is_text,
    names_bound,
    names_used,
)

_INDENT = "    "
_KEPT_DECORATORS = {"property", "staticmethod", "classmethod", "setter", "getter", "deleter"}
"""These say how a method is called. Any other, such as a cache, is a part of the answer."""


def starter_text(solution: PythonFile, needed: Collection[str]) -> str:
    """Return a file that has each of the needed names, and none of the answers."""
    names = _with_base_classes(solution, needed)
    imported = {name for name, nodes in solution.binders.items() if isinstance(nodes[-1], Import)}
    parts = []
    known = {*imported, *dir(builtins)}
    for name, statements in solution.binders.items():
        if name in names and name not in imported:
            parts.append(
                _stub(solution, name, solution.definitions.get(name, statements[-1]), known)
            )
            known.add(name)

    used = {*names, *names_used(ast.parse("\n".join(parts)))}
    imports = []
    for statement in solution.tree.body:
        if isinstance(statement, Import):
            kept = copy.copy(statement)
            kept.names = [alias for alias in statement.names if _bound_by(alias) in used]
            if kept.names:
                imports.append(ast.unparse(kept))

    text = "\n".join(_docstring(solution, solution.tree, "") + imports)
    was_one_line = False
    for part in parts:
        is_one_line = "\n" not in part
        text += ("\n" if is_one_line and was_one_line else "\n\n\n") + part
        was_one_line = is_one_line
    return text.strip() + "\n" if text else "# Write your program here.\n"


def _bound_by(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _with_base_classes(solution: PythonFile, needed: Collection[str]) -> set[str]:
    names = list(needed)
    for name in names:  # It grows as bases are found.
        definition = solution.definitions.get(name)
        if isinstance(definition, ast.ClassDef):
            names += [
                ast.unparse(base) for base in definition.bases if ast.unparse(base) not in names
            ]
    return set(names)


def _stub(solution: PythonFile, name: str, statement: ast.stmt, known: set[str]) -> str:
    """Return the stub for a top-level name. It may use only the `known` names."""
    match statement:
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return _function_stub(solution, statement, known, "")
        case ast.ClassDef():
            return _class_stub(solution, statement, known, "")
        case ast.Assign([ast.Name()], ast.Lambda(parameters)):
            return f"def {name}({_parameters(parameters, known)}):\n{_INDENT}pass"
        case ast.Assign([ast.Name()], ast.Name("__file__")):
            return f"{name} = __file__"
        case ast.Assign([ast.Name()], ast.Constant(value)) if (
            value == solution.name.rpartition("/")[2]
        ):
            return f"{name} = __file__"  # It is for tests that read the learner's source.
    return f"{name} = ..."  # Not None, which would equal what every stub returns.


def _function_stub(solution: PythonFile, function: Function, known: set[str], indent: str) -> str:
    lines = []
    for decorator in map(ast.unparse, function.decorator_list):
        if decorator.rpartition(".")[2] in _KEPT_DECORATORS:
            lines.append(f"{indent}@{decorator}")
        elif decorator.endswith("cached_property"):
            lines.append(f"{indent}@property")
    keyword = "async def" if isinstance(function, ast.AsyncFunctionDef) else "def"
    returns = _annotation(function.returns, known)
    arrow = f" -> {ast.unparse(returns)}" if returns else ""
    lines.append(f"{indent}{keyword} {function.name}({_parameters(function.args, known)}){arrow}:")
    lines += _docstring(solution, function, indent + _INDENT)
    lines.append(f"{indent}{_INDENT}pass")
    return "\n".join(lines)


def _class_stub(solution: PythonFile, owner: ast.ClassDef, known: set[str], indent: str) -> str:
    # A base that is computed, as by namedtuple(), holds a part of the answer.
    bases = []
    for base in owner.bases:
        if isinstance(base, ast.Name | ast.Attribute) and known.issuperset(names_used(base)):
            bases.append(ast.unparse(base))
    is_enum = any(base.endswith(("Enum", "Flag")) for base in bases)
    header = f"{indent}class {owner.name}({', '.join(bases)}):".replace("():", ":")
    inner = indent + _INDENT
    members = _docstring(solution, owner, inner)
    for statement in owner.body:
        names = [name for name in names_bound(statement) if _is_public(name)]
        if not names:
            continue
        if isinstance(statement, Function):
            members.append(_function_stub(solution, statement, known, inner))
        elif isinstance(statement, ast.ClassDef):
            members.append(_class_stub(solution, statement, known, inner))
        elif is_enum or isinstance(statement, ast.AnnAssign) or names[0].isupper():
            members.append(f"{inner}# {', '.join(names)} = ...")
    if all(member.lstrip().startswith("#") for member in members):
        members.append(f"{inner}pass")
    return header + "\n" + "\n\n".join(members)


def _is_public(name: str) -> bool:
    return not name.startswith("_") or name.endswith("__")


def _parameters(parameters: ast.arguments, known: set[str]) -> str:
    """Return a parameter list. A default that is not written out becomes `...`."""
    parameters = copy.deepcopy(parameters)
    for node in ast.walk(parameters):
        if isinstance(node, ast.arg):
            node.annotation = _annotation(node.annotation, known)

    def shown(default: ast.expr) -> ast.expr:
        is_known = isinstance(default, ast.Name) and default.id in known
        return default if is_literal(default) or is_known else ast.Constant(...)

    parameters.defaults = [shown(default) for default in parameters.defaults]
    parameters.kw_defaults = [shown(node) if node else None for node in parameters.kw_defaults]
    return ast.unparse(parameters)


def _annotation(annotation: ast.expr | None, known: set[str]) -> ast.expr | None:
    """Return an annotation, in quotes if it has a name that the starter will not have by then."""
    if annotation is None or known.issuperset(names_used(annotation)):
        return annotation
    return ast.Constant(ast.unparse(annotation))


def _docstring(solution: PythonFile, owner: Definition | ast.Module, indent: str) -> list[str]:
    """Return a list of the docstring as it is written, or an empty list if there is none."""
    if ast.get_docstring(owner) is None or not is_text(owner.body[0]):
        return []
    written = ast.get_source_segment(solution.text, owner.body[0]) or ""
    margin = owner.body[0].col_offset
    if margin == len(indent):
        return [indent + written]
    return [textwrap.indent(textwrap.dedent(" " * margin + written), indent)]
