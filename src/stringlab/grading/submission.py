"""Read a learner's file and parse it. Nothing here runs it."""

import __future__

import ast
import codecs
import symtable
import sys
import warnings
from pathlib import Path
from types import CodeType
from typing import NamedTuple

from .._files import read_at_most
from .._source import UTF16_BOMS, decode_as_python

SIZE_LIMIT = 500_000
FILENAME = "hw3b.py"
_MOST_STATEMENTS = 2000
_NESTING_ERRORS = ("too many nested", "too many levels", "too many statically", "too complex")


class Statement(NamedTuple):
    """One top-level statement. They run one at a time, so that a bad one loses only itself."""

    node: ast.stmt
    code: CodeType


class Submission(NamedTuple):
    text: str
    tree: ast.Module
    statements: list[Statement]


def read(path: Path) -> bytes:
    if path.is_dir():
        raise ValueError(f"{path} is a folder: name the homework file inside it")
    with path.open("rb") as file:
        return read_at_most(file, SIZE_LIMIT, path.name)


def decode(data: bytes, name: str) -> tuple[str, list[str]]:
    """The file's text, and a note if Python itself would have refused its bytes."""
    try:
        return decode_as_python(data), []
    except ValueError as refusal:
        text = _decode_leniently(data).replace("\r\n", "\n").replace("\r", "\n")
        if "\0" in text:
            raise ValueError(f"{name} is not a text file") from refusal
        return text, [f"Graded anyway, but Python itself would refuse this file: {refusal}."]


def _decode_leniently(data: bytes) -> str:
    if data.startswith(UTF16_BOMS):
        return data.decode("utf-16", "replace")
    if b"\0" in data[:2] and b"\0\0" not in data[:8]:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", "replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    return "".join(map(_decode_line, data.splitlines(keepends=True)))


def _decode_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")


def parse(text: str, name: str) -> Submission:
    """Raises SyntaxError for the learner to mend, or ValueError for a file beyond grading."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if sys.version_info < (3, 11):
                # Its ast.parse crashes on a very deep tree; this raises RecursionError first.
                symtable.symtable(text, FILENAME, "exec")
            tree = ast.parse(text, FILENAME)
            if len(tree.body) > _MOST_STATEMENTS:
                limit = f"the limit of {_MOST_STATEMENTS:,} top-level statements"
                raise ValueError(f"{name} has more than {limit}")
            return Submission(text, tree, [Statement(node, _compile(node)) for node in tree.body])
    except (RecursionError, MemoryError, SyntaxError) as error:
        if isinstance(error, SyntaxError) and not any(s in error.msg for s in _NESTING_ERRORS):
            raise
        raise ValueError(f"{name} is nested too deeply for Python to read") from error


def _compile(node: ast.stmt) -> CodeType:
    # Annotations stay unevaluated, as a `from __future__` line above this one may have asked.
    flags = __future__.annotations.compiler_flag
    code: CodeType = compile(ast.Module([node], []), FILENAME, "exec", flags, True, optimize=0)
    return code
