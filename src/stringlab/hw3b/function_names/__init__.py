"""The bonus problem topLevelFunctionNames."""

from ...assignment import Problem
from ..answers.function_names import topLevelFunctionNames
from ..examples import example_inputs
from .cases import programs
from .feedback import MISTAKES, TRAITS
from .simplifying import is_within_handout, smaller

__all__ = ["FUNCTION_NAMES", "is_within_handout"]

_STATEMENT = r"""
    Join the names of the top-level functions in some Python code with dots.

    `code` is a string of one or more lines, or an empty one. Give the names in
    the order in which they are first defined, each only once, as in `'f.g'`. If
    there are none, return `''`. Names that merely look alike, such as `f`, `F`
    and `fg`, are different names.

    You may assume that the code is valid Python, in printable ASCII and
    newlines, and that each top-level function starts at the left margin with
    `def`, one space, its name and then at once `(`. Its parameters may run over
    several lines. An indented `def` is not top-level, a word such as `default`
    is no `def`, and the last line need not end in a newline.

    A `def` inside a string or a comment defines nothing, so you must know where
    those start and end:

    - A comment runs from `#` to the end of its line. A quote inside a comment
      starts no string, and a `#` inside a string starts no comment.
    - A string opens with `'` or `"`, or with three of either, and ends at the
      next of the very same. Three quotes let it run over several lines.
    - Inside a string, a backslash makes the next character ordinary, be it a
      quote, a backslash or the end of the line. That holds whatever letters come
      before the string, such as `r`, `b` or `f`, so you can ignore those. At the
      end of a comment, a backslash does nothing.
"""


FUNCTION_NAMES = Problem(
    topLevelFunctionNames,
    points=1.5,
    bonus=True,
    statement=_STATEMENT,
    aliases=["bonusTopLevelFunctionNames"],
    examples=example_inputs("topLevelFunctionNames"),
    cases=lambda rng: ((code,) for code in programs(rng)),
    # Backslashes are the exotic part, so a learner meets them last.
    size=lambda code: ("\\" in code, len(code)),
    valid=is_within_handout,
    smaller=smaller,
    mistakes=MISTAKES,
    traits=TRAITS,
)
