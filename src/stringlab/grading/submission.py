"""Read a learner's file, parse it and compile it. Nothing here runs it."""

import ast
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import CodeType
from typing import NamedTuple

from .._support.errors import InputError
from .._support.files import read_file
from ..running.inside.protocol import FILENAME
from ..running.metering import compile_metered, compile_statement
from .analysis.outline import Outline, Part

SIZE_LIMIT = 500_000
_MOST_STATEMENTS = 2000
_MOST_FUNCTIONS = 3000
"""Python takes quadratic time to compile one statement that holds many."""
_NESTING_ERRORS = ("too many nested", "too many levels", "too many statically", "too complex")


class Statement(NamedTuple):
    """One top-level statement. They run one at a time, so that a bad one loses only itself."""

    node: ast.stmt
    code: CodeType


class Submission(NamedTuple):
    text: str
    outline: Outline
    statements: list[Statement]


def read(path: Path) -> bytes:
    if path.is_dir():
        raise InputError(f"{path} is a folder: name the homework file inside it")
    return read_file(path, SIZE_LIMIT)


def parse(text: str, name: str) -> Submission:
    """Raises SyntaxError for the learner to mend, or InputError for a file beyond grading."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = syntax_tree(text)
            _within(len(tree.body), _MOST_STATEMENTS, "top-level statements", name)
            outline = Outline(text, tree)
            _within(
                sum(len(p.scopes) - 1 for p in outline.parts), _MOST_FUNCTIONS, "functions", name
            )
            return Submission(text, outline, [s for p in outline.parts for s in _statements(p)])
    except (RecursionError, MemoryError, SyntaxError) as error:
        if isinstance(error, SyntaxError) and not any(s in error.msg for s in _NESTING_ERRORS):
            raise
        raise InputError(f"{name} is nested too deeply for Python to read") from error
    except ValueError as error:
        if "integer string conversion" not in str(error):
            raise
        raise InputError(f"{name} has a number that is too long for Python to read") from error


def syntax_tree(text: str) -> ast.Module:
    """Like ast.parse, but silent, and no text crashes it."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if sys.version_info < (3, 11):
            import symtable

            # Its ast.parse crashes on a very deep tree; this raises RecursionError first.
            symtable.symtable(text, FILENAME, "exec")
        return ast.parse(text, FILENAME)


def _within(count: int, limit: int, what: str, name: str) -> None:
    if count > limit:
        raise InputError(f"{name} has more than the limit of {limit:,} {what}")


def _statements(part: Part) -> Iterator[Statement]:
    if isinstance(part.node, ast.Import):
        # One missing module must not take the others of its line with it.
        for alias in part.node.names:
            node = ast.copy_location(ast.Import([alias]), part.node)
            yield Statement(node, compile_statement(node))
    else:
        try:
            yield Statement(part.node, compile_metered(part))
        except UnicodeEncodeError as error:  # From 3.13 on, Python itself stops here too.
            message = f"a docstring holds {error.object[error.start]!r}, half of a character"
            raise SyntaxError(message, (FILENAME, part.node.lineno, 1, "")) from error
