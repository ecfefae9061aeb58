"""The forms of newer syntax that are recognised, and what their rewriting has in common."""

import warnings
from typing import NamedTuple

Version = tuple[int, int]


class Form(NamedTuple):
    """A kind of syntax, with the first version of Python that reads it."""

    name: str
    version: Version
    advice: str
    """What to write for an older Python."""


_IN_BRACES = "between an f-string's braces"
_NO_PARAMETERS = "Leave out the square brackets after the name, and use typing.TypeVar."
EXCEPT_STAR = Form("except*", (3, 11), "Use a plain except.")
REUSED_QUOTE = Form(
    f"the enclosing quote {_IN_BRACES}", (3, 12), "Use the other kind of quote, or a variable."
)
BACKSLASH = Form(f"a backslash {_IN_BRACES}", (3, 12), "Put that value in a variable first.")
COMMENT = Form(f"a comment {_IN_BRACES}", (3, 12), "Move the comment out of the string.")
LINE_BREAK = Form(f"a line break {_IN_BRACES}", (3, 12), "Put that value in a variable first.")
TYPE_STATEMENT = Form("a type statement", (3, 12), "Use a plain assignment.")
TYPE_PARAMETERS = Form("type parameters", (3, 12), _NO_PARAMETERS)
TYPE_DEFAULT = Form("a type parameter's default", (3, 13), _NO_PARAMETERS)
T_STRING = Form("a t-string", (3, 14), "Use an f-string.")
BARE_EXCEPTIONS = Form(
    "several exceptions without parentheses", (3, 14), "Put parentheses round them."
)
PYTHON_2_EXCEPT = Form("Python 2's except", (3, 14), "Write `except ValueError as e:`.")
"""Python 3.14 reads it, with another meaning. For any earlier version it is a mistake."""


class NewerSyntax(NamedTuple):
    """A use of a form on one line."""

    form: Form
    line: int

    @property
    def python(self) -> str:
        """The first version that reads it, as in '3.12'."""
        return "{}.{}".format(*self.form.version)


class Edit(NamedTuple):
    """A replacement for `text[start:end]`."""

    start: int
    end: int
    replacement: str


def edited(text: str, edits: list[Edit]) -> str:
    """Apply edits that do not overlap, and keep every line's number."""
    pieces = []
    position = 0
    for start, end, replacement in sorted(edits):
        # A backslash joins two lines both in code and in any kind of string.
        pieces += [text[position:start], replacement, "\\\n" * text.count("\n", start, end)]
        position = end
    return "".join(pieces) + text[position:]


def first_uses(text: str, found: list[tuple[Form, int]]) -> list[NewerSyntax]:
    """Return the first use of each form, given the indexes in the text of all its uses."""
    first: dict[Form, int] = {}
    for form, index in found:
        first[form] = min(index, first.get(form, index))
    return [NewerSyntax(form, text.count("\n", 0, index) + 1) for form, index in first.items()]


def syntax_error_in(code: str) -> SyntaxError | None:
    """Return the error that the running Python finds in some code, which is not run."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            compile(code, "<rewritten>", "exec", dont_inherit=True)
        except SyntaxError as error:
            return error
    return None


def is_expression(code: str) -> bool:
    """Return whether some code is an expression, when it stands in parentheses."""
    # In this function, both await and yield are allowed.
    return syntax_error_in(f"async def f(): ({code} \n)") is None
