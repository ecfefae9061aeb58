"""Read a learner's file, parse it and compile it. Nothing here runs it."""

import ast
import sys
import warnings
from pathlib import Path
from types import CodeType
from typing import NamedTuple

from .._support.errors import InputError
from .._support.files import read_file
from .._support.source import decode_leniently
from ..running.compiling import Statement, compile_statements, compile_whole
from ..running.loops import open_loops
from ..running.protocol import FILENAME, OpenLoop
from .analysis.outline import Outline
from .feedback.syntax import newer_syntax_finding, syntax_finding, unreadable_format
from .newer_syntax import NewerSyntax, diagnose
from .report import Finding

SIZE_LIMIT = 500_000
_MOST_STATEMENTS = 2000
_MOST_FUNCTIONS = 3000
"""Python takes quadratic time to compile one statement that holds many."""
_NESTING_ERRORS = ("too many nested", "too many levels", "too many statically", "too complex")


class Submission(NamedTuple):
    """A learner's file that Python can read."""

    file: str
    text: str
    outline: Outline
    statements: list[Statement]
    whole: CodeType
    """All of it as one piece of code, to run as a program."""
    open_loops: list[OpenLoop]
    notes: tuple[str, ...] = ()
    """What had to be forgiven to read it."""


class Unreadable(NamedTuple):
    """A learner's file that Python cannot read."""

    file: str
    text: str
    error: Finding
    notes: tuple[str, ...] = ()
    newer_syntax: NewerSyntax | None = None
    """Set if the file has no mistake, and a later Python reads it."""


def read(path: Path) -> bytes:
    """Read a learner's file, within the limit on its size."""
    if path.is_dir():
        raise InputError(f"{path} is a folder: name the homework file inside it")
    return read_file(path, SIZE_LIMIT)


def parse_submission(file: str, data: bytes) -> Submission | Unreadable:
    """Decode and parse a learner's file. Raises InputError for one that is beyond grading."""
    text, refusal = decode_leniently(data, file)
    notes: tuple[str, ...] = ()
    if refusal:
        notes = (f"Graded anyway, but Python itself would refuse this file: {refusal}.",)
    if error := unreadable_format(text):
        return Unreadable(file, text, error, notes)
    try:
        return parse(text, file)._replace(notes=notes)
    except SyntaxError as syntax_error:
        version = sys.version_info[:2]
        newer, mistake = diagnose(text, version)
        if newer:
            error = newer_syntax_finding(newer, text, version)
            return Unreadable(file, text, error, (*notes, error.message), newer)
        return Unreadable(file, text, syntax_finding(mistake or syntax_error, text), notes)


def parse(text: str, file: str) -> Submission:
    """Parse and compile a file's text.

    Raises SyntaxError for the learner to mend, or InputError for a file that is beyond grading.
    """
    too_deep = f"{file} is nested too deeply for Python to read"
    try:
        tree = syntax_tree(text)
        _require_at_most(len(tree.body), _MOST_STATEMENTS, "top-level statements", file)
        outline = Outline(text, tree)
        function_count = sum(len(part.scopes) - 1 for part in outline.parts)
        _require_at_most(function_count, _MOST_FUNCTIONS, "functions", file)
        statements = compile_statements(tree)
        return Submission(
            file, text, outline, statements, compile_whole(tree), _open_loops(outline)
        )
    except (RecursionError, MemoryError) as error:
        raise InputError(too_deep) from error
    except SyntaxError as error:
        if any(words in error.msg for words in _NESTING_ERRORS):
            raise InputError(too_deep) from error
        raise
    except ValueError as error:
        if "integer string conversion" in str(error):
            raise InputError(f"{file} has a number that is too long for Python to read") from error
        raise


def syntax_tree(text: str) -> ast.Module:
    """Parse as ast.parse does, but with no warnings, and with no text able to crash Python."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if sys.version_info < (3, 11):
            import symtable

            # Its ast.parse crashes on a very deep tree; this raises RecursionError first.
            symtable.symtable(text, FILENAME, "exec")
        return ast.parse(text, FILENAME)


def _open_loops(outline: Outline) -> list[OpenLoop]:
    whiles: list[ast.While] = []
    fors: list[ast.For | ast.comprehension] = []
    generators = set()
    for part in outline.parts:
        whiles += part.all(ast.While)
        fors += [*part.all(ast.For), *part.all(ast.comprehension)]
        if part.all(ast.Yield, ast.YieldFrom):
            generators |= {function.name for function in part.all(ast.FunctionDef)}
    return open_loops(whiles, fors, generators)


def _require_at_most(count: int, limit: int, what: str, file: str) -> None:
    if count > limit:
        raise InputError(f"{file} has more than the limit of {limit:,} {what}")
