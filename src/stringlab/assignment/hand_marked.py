"""A problem that a person marks."""

import inspect
from dataclasses import dataclass

from .validation import is_amount, require, require_types


@dataclass(frozen=True)
class HandMarked:
    """A problem that a person marks, such as a drawing or a written answer.

    Put it among an Assignment's problems. Its points are no part of the automatic score.
    """

    name: str
    points: float
    statement: str = ""
    """Markdown."""

    def __post_init__(self) -> None:
        require_types(self, str, "name", "statement")
        is_plain = self.name.isprintable() and self.name == self.name.strip()
        require(
            is_plain and self.name[:1].isalpha(),
            f"a HandMarked's name is one line that starts with a letter, not {self.name!r:.40}",
        )
        require(is_amount(self.points), f"the points of {self.name} must be a number, 0 or more")
        vars(self)["statement"] = inspect.cleandoc(self.statement)  # It is frozen.
