"""Small changes to a function, each like a slip of the hand or of the mind."""

import ast
import copy
from collections.abc import Iterator
from typing import NamedTuple

from stringlab.grading.analysis.outline import Outline, Part, is_string

OPERATORS: dict[type, list[type]] = {
    ast.Eq: [ast.NotEq, ast.GtE, ast.LtE],
    ast.NotEq: [ast.Eq, ast.Gt, ast.Lt],
    ast.Lt: [ast.LtE, ast.Gt, ast.NotEq],
    ast.LtE: [ast.Lt, ast.Eq],
    ast.Gt: [ast.GtE, ast.Lt, ast.NotEq],
    ast.GtE: [ast.Gt, ast.Eq],
    ast.In: [ast.NotIn, ast.Eq],
    ast.NotIn: [ast.In, ast.NotEq],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.FloorDiv: [ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
SIBLINGS = {
    **{"min": "max", "max": "min", "find": "rfind", "rfind": "find", "index": "rindex"},
    **{"islower": "isalpha", "isalnum": "isalpha", "isdigit": "isalnum", "strip": "lstrip"},
    **{"startswith": "endswith", "endswith": "startswith", "ascii_lowercase": "ascii_letters"},
}


class Mutant(NamedTuple):
    source: str
    change: str


def mutants(source: str, function: str) -> Iterator[Mutant]:
    """Each mutant of a function and its helpers, in a file that holds nothing else."""
    outline = Outline(source, ast.parse(source))
    reached = outline.reached_from([function])
    parts = [part for part in outline.parts if part in reached]
    texts = {part: ast.unparse(part.node) for part in parts}
    for part in parts:
        variables = sorted(part.scopes[-1 if len(part.scopes) == 1 else 1].binds)
        for node in filter(part.parents.__contains__, ast.walk(part.node)):
            if _is_inert(node, part):
                continue
            for replacement in _replacements(node, variables):
                if text := _with_replaced(part, node, replacement):
                    old, new = (ast.unparse(n).partition("\n")[0] for n in (node, replacement))
                    change = f"{part.name}, line {getattr(node, 'lineno', 0)}: {old} -> {new}"
                    yield Mutant("\n".join((texts | {part: text}).values()), change)


def _is_inert(node: ast.AST, part: Part) -> bool:
    lineage = [node, *part.ancestors(node)]
    return (
        any(isinstance(n, ast.arg) or (isinstance(n, ast.stmt) and is_string(n)) for n in lineage)
        or getattr(part.node, "returns", None) in lineage
    )


def _with_replaced(part: Part, node: ast.AST, replacement: ast.AST) -> str | None:
    # deepcopy takes whatever its memo holds as a node's copy.
    try:
        text = ast.unparse(copy.deepcopy(part.node, {id(node): replacement}))
        compile(text, "mutant", "exec")
    except (SyntaxError, ValueError):
        return None
    return text


def _changed(node: ast.AST, **fields: object) -> ast.AST:
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin


def _replacements(node: ast.AST, variables: list[str]) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from map(ast.Constant, [value + 1, value - 1])
        case ast.Constant(str(text)):
            variants = [text[1:], text[:-1], text + "a", text[:-2] + text[:-3:-1]]
            yield from (ast.Constant(new) for new in dict.fromkeys(variants) if new != text)
        case ast.Compare(ops=ops):
            for i, op in enumerate(ops):
                for other in OPERATORS.get(type(op), []):
                    yield _changed(node, ops=[*ops[:i], other(), *ops[i + 1 :]])
        case ast.Name(name, ast.Load()) if name in variables and len(variables) > 1:
            yield ast.Name(variables[variables.index(name) - 1], ast.Load())
        case ast.Name(name) if name in SIBLINGS:
            yield _changed(node, id=SIBLINGS[name])
        case ast.Attribute(attr=name) if name in SIBLINGS:
            yield _changed(node, attr=SIBLINGS[name])
        case ast.If() | ast.IfExp():
            yield from (_changed(node, test=ast.Constant(value)) for value in (True, False))
        case ast.UnaryOp(operand=operand) | ast.Call(ast.Name("abs"), [operand]):
            yield operand
        case ast.Call(args=[*kept, _]) if kept:
            yield _changed(node, args=kept)
        case ast.Break() | ast.Continue():
            yield ast.Continue() if isinstance(node, ast.Break) else ast.Break()
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
        yield from (_changed(node, op=other()) for other in OPERATORS.get(type(node.op), []))
    if isinstance(node, ast.BinOp | ast.BoolOp):
        yield from node.values if isinstance(node, ast.BoolOp) else [node.left, node.right]
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Break | ast.Continue):
        yield ast.Pass()
