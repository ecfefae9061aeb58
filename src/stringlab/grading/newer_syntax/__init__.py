"""Recognise syntax that only a newer Python reads, so that it is not taken for a mistake.

Each form in `forms.py` is rewritten as older syntax on the same lines. If the result compiles, the
file has no other fault that can be told. Nothing here uses the running Python's tokenizer, so any
Python can answer for any version.
"""

from typing import NamedTuple

from .forms import NewerSyntax, Version, syntax_error_in
from .statements import rewrite_statements
from .strings import rewrite_strings

__all__ = ["Diagnosis", "NewerSyntax", "Version", "diagnose"]


class Diagnosis(NamedTuple):
    """Why a version of Python cannot read a file that has newer syntax. At most one is set."""

    newer: NewerSyntax | None = None
    """The first of the newest forms, if a later Python reads the whole file."""
    mistake: SyntaxError | None = None
    """An ordinary error, which the later Python would refuse too."""


def diagnose(text: str, version: Version) -> Diagnosis:
    """Find the syntax in a text that is too new for a version of Python, such as (3, 11).

    The diagnosis is empty if there is none, even if the text has ordinary syntax errors.
    """
    try:
        without_strings, strings = rewrite_strings(text)
        rewritten, statements = rewrite_statements(without_strings)
        too_new = [use for use in strings + statements if use.form.version > version]
        if not too_new:
            return Diagnosis()
        mistake = syntax_error_in(rewritten)
    except (RecursionError, MemoryError, ValueError):
        return Diagnosis()  # It is too deep or too large for any Python.
    if mistake:
        return Diagnosis(mistake=mistake)
    return Diagnosis(newer=max(too_new, key=lambda use: (use.form.version, -use.line)))
