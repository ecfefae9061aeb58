"""An edit to a program's text, and the new expressions from which most edits are made."""

import ast
import copy
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

# The rarities of an edit: how seldom beginners need it.
EVIDENT = 0
"""The code as it stands is hardly ever what its writer meant."""
COMMON = 1
USUAL = 2
RARE = 3
FAR_FETCHED = 4
LAST_RESORT = 5

Manner = Literal["", "above", "below", "move", "guard", "import"]
"""What an edit does at its line.

"" changes the line. "above" and "below" add code beside it. "move" moves it. "guard" puts it
under a new if. "import" adds an import that it needs.
"""


class Edit(NamedTuple):
    """The replacement of `program[start:end]` by `text`."""

    start: int
    end: int
    text: str
    line: int
    """The line that a reader would say it is on."""
    rarity: int
    """How seldom beginners need it, from EVIDENT to LAST_RESORT."""
    is_mutation: bool = False
    """Whether one could also make it by mistake."""
    manner: Manner = ""

    def overlaps(self, other: "Edit") -> bool:
        """Return whether two edits touch the same text, so that only one of them can be made."""
        # Two insertions at one index cover no text, but their order would be open.
        return self.start == other.start or (self.start < other.end and other.start < self.end)


class Change(NamedTuple):
    """An expression that may replace another. `Site.replace_expression` makes an edit of it."""

    new: ast.expr
    rarity: int
    is_mutation: bool = False


def edited(text: str, edits: Iterable[Edit], offset: int = 0) -> str:
    """Return a text with these edits made, none of which may overlap.

    If the text is a piece of the program that the edits are for, `offset` is where it starts.
    """
    for edit in sorted(edits, reverse=True):  # From the end, so that the other indexes hold.
        text = text[: edit.start - offset] + edit.text + text[edit.end - offset :]
    return text


def copy_with(node: Any, **fields: object) -> Any:
    """Return a shallow copy of a node, with new values in these fields."""
    new = copy.copy(node)
    vars(new).update(fields)
    return new


def parse_expression(source: str) -> ast.expr:
    """Return the syntax tree of an expression."""
    return ast.parse(source, mode="eval").body


def from_template(template: str, **holes: ast.expr) -> ast.expr:
    """Return an expression made from a template, as in `from_template("len({e})", e=node)`."""
    filled = {name: f"({ast.unparse(hole)})" for name, hole in holes.items()}
    return parse_expression(template.format(**filled))


def is_literal(node: ast.expr) -> bool:
    """Return whether an expression is a constant, perhaps with a sign, or is [], () or {}."""
    match node:
        case ast.Constant() | ast.UnaryOp(operand=ast.Constant()):
            return True
        case ast.List(elts=[]) | ast.Tuple(elts=[]) | ast.Dict(keys=[]):
            return True
    return False


# What a program's failing cases show, from which further edits are made.


class Evidence(NamedTuple):
    """What was seen of some failing cases. Its defaults stand for nothing seen."""

    lines_run: Collection[int] = ()
    types: Mapping[int, Mapping[str, str]] = {}
    """By line, each of `terms_of` that had a value there, with the name of its type."""
    rewordings: Sequence[tuple[str, str]] = ()
    """Where a string of the program holds the first of a pair, the second may be meant."""
    simple_answers: Sequence[str] = ()
    """The code of each right answer that is as plain as `0` or `[]`."""
    wrong_numbers: Sequence[str] = ()
    """The code of each number that was given where 0 is right."""
    errors: Sequence[str] = ()
    """The names of the exceptions that should have been raised."""


# When a new expression needs parentheses to keep its meaning among those around it.

_LEVELS: list[Any] = [  # From the loosest to the tightest.
    ast.Tuple | ast.Lambda | ast.IfExp,
    ast.Or,
    ast.And,
    ast.Not,
    ast.Compare,
    ast.BitOr | ast.BitXor | ast.BitAnd | ast.LShift | ast.RShift,
    ast.Add | ast.Sub,
    ast.Mult | ast.Div | ast.FloorDiv | ast.Mod,
    ast.USub | ast.UAdd | ast.Invert,
    ast.Pow,
]
_POWER = _LEVELS.index(ast.Pow)
_ATOM = len(_LEVELS)
"""The level of a name, a call and all else that cannot come apart."""


def needs_parentheses(new: ast.expr, old: ast.expr, parent: ast.AST | None) -> bool:
    """Return whether `new` needs parentheses if it replaces `old`, a child of `parent`."""
    if isinstance(new, ast.Tuple):
        return False  # ast.unparse gives it a pair.
    match parent:
        case ast.Attribute(value=first) | ast.Subscript(value=first) | ast.Call(func=first):
            return old is first and _level(new) < _ATOM
        case ast.BinOp(left=left) if old is left and _level(parent) < _POWER:
            # These group from the left: (a - b) - c needs none.
            return _level(new) < _level(parent)
        case ast.BinOp() | ast.BoolOp() | ast.UnaryOp() | ast.Compare() | ast.IfExp():
            return _level(new) <= _level(parent)
    return False


def _level(node: ast.expr) -> int:
    """Return how tightly an expression binds: the higher, the tighter."""
    operator = getattr(node, "op", node)
    for level, kinds in enumerate(_LEVELS):
        if isinstance(operator, kinds):
            return level
    return _ATOM
