"""The values from which a new expression can be built, such as `n`, `self.total` and `len(s)`."""

import ast
from typing import NamedTuple

from ...source.nodes import called_name
from ...source.outline import Part

NUMBER = "int"
"""The kind of an int and of a float. Any other value's kind is the name of its type."""
SEQUENCES = "str", "list", "tuple"
CONTAINERS = *SEQUENCES, "dict", "set"
_MOST_TERMS = 120
_DERIVED = "len({v})", "{v}[0]", "{v}[1]", "{v}[-1]"
_KIND_OF_RESULT = {
    **dict.fromkeys("len int float ord abs sum round count index find".split(), NUMBER),
    **dict.fromkeys("str chr input lower upper join replace strip format".split(), "str"),
    **dict.fromkeys("list sorted split".split(), "list"),
    **{name: name for name in ("tuple", "dict", "set")},
}
_KIND_OF_NODE = {
    **dict.fromkeys([ast.List, ast.ListComp], "list"),
    ast.Tuple: "tuple",
    ast.Dict: "dict",
    ast.JoinedStr: "str",
    ast.Compare: "bool",
}


class Term(NamedTuple):
    """An expression that has a value on some line, and no effect."""

    code: str
    kind: str
    is_written: bool
    """Whether the program already has it somewhere."""


def terms_in(part: Part, variables: list[str]) -> dict[str, bool]:
    """Return the code of each term that may have a value in a part, with whether it is written."""
    terms = dict.fromkeys(variables, True)
    nodes: list[ast.expr] = [*part.all(ast.Attribute), *part.all(ast.Subscript)]
    nodes += part.all(ast.Call)
    for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset)):
        is_called = getattr(part.parents[node], "func", None) is node
        if _is_term(node) and not is_called:
            terms[ast.unparse(node)] = True
    wholes = [term for term in terms if term.replace(".", "").isidentifier()]
    indexes = [getattr(loop.target, "id", "") for loop in part.all(ast.For)]
    for whole in wholes:
        items = [f"{whole}[{index}]" for index in indexes if index not in ("", whole)]
        for term in *(template.format(v=whole) for template in _DERIVED), *items:
            terms.setdefault(term, False)
    return dict(list(terms.items())[:_MOST_TERMS])


def _is_term(node: ast.expr) -> bool:
    match node:
        case ast.Name() | ast.Constant():
            return True
        case ast.Attribute(inner) | ast.UnaryOp(ast.USub(), inner):
            return _is_term(inner)
        case ast.Call(ast.Name("len"), [inner], []):
            return _is_term(inner)
        case ast.Subscript(left, right) | ast.BinOp(left, ast.Add() | ast.Sub(), right):
            return _is_term(left) and _is_term(right)
    return False


def kind_named(type_name: str) -> str:
    """Return the kind of the values of a type."""
    return NUMBER if type_name == "float" else type_name


def kind_of_value(node: ast.expr, kinds: dict[str, str]) -> str:
    """Return the kind of an expression's value, given those of its line's terms, or else ""."""
    match node:
        case ast.Name(name):
            return kinds.get(name, "")
        case ast.Constant(value):
            return kind_named(type(value).__name__)
        case ast.Call():
            return _KIND_OF_RESULT.get(called_name(node), "")
        case ast.Subscript(whole, ast.Slice()) | ast.UnaryOp(ast.USub(), whole):
            return kind_of_value(whole, kinds)
        case ast.Subscript() | ast.Attribute():
            return kinds.get(ast.unparse(node), "") if kinds else ""
        case ast.BinOp(left, ast.Add() | ast.Mult() | ast.Mod(), right):
            both = {kind_of_value(left, kinds), kind_of_value(right, kinds)} - {""}
            return both.pop() if len(both) == 1 else ""
        case ast.BinOp():
            return NUMBER
    return _KIND_OF_NODE.get(type(node), "")
