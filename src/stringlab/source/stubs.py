"""Write stubs from a solution's signatures and docstrings, and know a stub when one is met."""

import ast
import builtins
import copy
import textwrap
from collections.abc import Collection

from .nodes import Definition, Function, Import, bound_name, is_string, is_written_out
from .outline import Outline, names_bound, names_used

PLACEHOLDER = 42
"""What a function returns in the starter file."""

_INDENT = "    "
_KEPT_DECORATORS = {"property", "staticmethod", "classmethod", "setter", "getter", "deleter"}
"""These say how a method is called. Any other, such as a cache, is a part of the answer."""


# Writing stubs.


def starter_text(solution: Outline, file: str, needed: Collection[str]) -> str:
    """Return a file that has each of the needed names, and none of the answers."""
    names = _with_base_classes(solution, needed)
    imported = {
        name for name, parts in solution.binders.items() if isinstance(parts[-1].node, Import)
    }
    parts = []
    known = {*imported, *dir(builtins)}
    for name, binders in solution.binders.items():
        if name in names and name not in imported:
            parts.append(
                _stub(solution, file, name, solution.definitions.get(name, binders[-1].node), known)
            )
            known.add(name)

    used = names.union(*map(names_used, ast.parse("\n".join(parts)).body))
    imports = []
    for statement in solution.tree.body:
        if isinstance(statement, Import):
            kept = copy.copy(statement)
            kept.names = [alias for alias in statement.names if bound_name(alias) in used]
            if kept.names:
                imports.append(ast.unparse(kept))

    text = "\n".join(_docstring(solution, solution.tree, "") + imports)
    was_one_line = False
    for part in parts:
        is_one_line = "\n" not in part
        text += ("\n" if is_one_line and was_one_line else "\n\n\n") + part
        was_one_line = is_one_line
    return text.strip() + "\n" if text else "# Write your program here.\n"


def stub_of_definition(solution: Outline, name: str) -> str:
    """Return the stub of one of a file's functions or classes, which needs nothing else of it."""
    return _stub(solution, "", name, solution.definitions[name], set(dir(builtins)))


def _with_base_classes(solution: Outline, needed: Collection[str]) -> set[str]:
    names = list(needed)
    for name in names:  # It grows as bases are found.
        definition = solution.definitions.get(name)
        if isinstance(definition, ast.ClassDef):
            names += [
                ast.unparse(base) for base in definition.bases if ast.unparse(base) not in names
            ]
    return set(names)


def _stub(solution: Outline, file: str, name: str, statement: ast.stmt, known: set[str]) -> str:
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
        case ast.Assign([ast.Name()], ast.Constant(value)) if value == file.rpartition("/")[2]:
            return f"{name} = __file__"  # It is for tests that read the learner's source.
    return f"{name} = ..."  # Not None, which would equal what every stub returns.


def _function_stub(solution: Outline, function: Function, known: set[str], indent: str) -> str:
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


def _class_stub(solution: Outline, owner: ast.ClassDef, known: set[str], indent: str) -> str:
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
        names = [name for name in names_bound(statement) if is_public(name)]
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


def is_public(name: str) -> bool:
    """Tell whether a method's name is public, or that of a special method."""
    return not name.startswith("_") or name.endswith("__")


def _parameters(parameters: ast.arguments, known: set[str]) -> str:
    """Return a parameter list. A default that is not written out becomes `...`."""
    parameters = copy.deepcopy(parameters)
    for node in ast.walk(parameters):
        if isinstance(node, ast.arg):
            node.annotation = _annotation(node.annotation, known)

    def shown(default: ast.expr) -> ast.expr:
        is_known = isinstance(default, ast.Name) and default.id in known
        return default if is_written_out(default) or is_known else ast.Constant(...)

    parameters.defaults = [shown(default) for default in parameters.defaults]
    parameters.kw_defaults = [shown(node) if node else None for node in parameters.kw_defaults]
    return ast.unparse(parameters)


def _annotation(annotation: ast.expr | None, known: set[str]) -> ast.expr | None:
    """Return an annotation, in quotes if it has a name that the starter will not have by then."""
    if annotation is None or known.issuperset(names_used(annotation)):
        return annotation
    return ast.Constant(ast.unparse(annotation))


def _docstring(solution: Outline, owner: Definition | ast.Module, indent: str) -> list[str]:
    """Return the docstring as it is written, as the one item of a list, or else an empty list."""
    if ast.get_docstring(owner) is None or not is_string(owner.body[0]):
        return []
    written = ast.get_source_segment(solution.text, owner.body[0]) or ""
    margin = owner.body[0].col_offset
    if margin == len(indent):
        return [indent + written]
    return [textwrap.indent(textwrap.dedent(" " * margin + written), indent)]


# Knowing a stub.


def is_placeholder(function: Function) -> bool:
    """Return whether a function has only a stand-in for a body, such as `pass`."""
    statements = [node for node in function.body if not is_string(node)]
    match statements:
        case [] | [ast.Pass()] | [ast.Expr(ast.Constant())]:
            return True
        case [ast.Return(None)]:
            return True
        case [ast.Return(ast.Constant(value))]:
            return value in (PLACEHOLDER, None)
        case [ast.Raise(ast.Name(error) | ast.Call(ast.Name(error)))]:
            return error == "NotImplementedError"
    return False


def is_placeholder_return(node: ast.AST) -> bool:
    """Return whether a node is the return statement that the starter file's functions hold."""
    if not isinstance(node, ast.Return):
        return False
    return isinstance(node.value, ast.Constant) and node.value.value == PLACEHOLDER


def is_only_stubs(outline: Outline) -> bool:
    """Tell whether a file is still as empty as a starter: imports, stubs and a call of main()."""
    for part in outline.parts:
        match part.node:
            case ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Expr(ast.Constant()):
                continue
            case ast.FunctionDef() as function if is_placeholder(function):
                continue
            case ast.ClassDef(name) if is_class_of_stubs(name, outline):
                continue
            case (
                ast.Expr(ast.Call(ast.Name("main")))
                | ast.If(body=[ast.Expr(ast.Call(ast.Name("main")))])
            ):
                continue
        return False
    return True


def is_class_of_stubs(name: str, outline: Outline) -> bool:
    """Tell whether a name is that of a class whose methods are all placeholders."""
    definers = outline.definers(name)
    node = definers[-1].node if definers else None
    if not isinstance(node, ast.ClassDef):
        return False
    members = [member for member in node.body if not is_string(member)]
    return bool(members) and all(isinstance(m, Function) and is_placeholder(m) for m in members)
