"""An edit to a program's text, and the new expressions from which most edits are made."""

import ast
import copy
from collections.abc import Iterable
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
