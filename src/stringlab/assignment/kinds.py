"""How an author writes a case that is more than a tuple of arguments."""

import ast
import inspect
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .._support.case import Case
from .._support.source import decode_leniently
from .validation import AssignmentError, checked_tuple, require, require_file_name


class WrittenCase:
    """A case as an author wrote it. `case` is its plain data; see _support/case.py."""

    def __init__(self, case: Case, test_source: str = "") -> None:
        self.case = case
        self.test_source = test_source
        """For a test, the text of its file."""


class Call(WrittenCase):
    """A call with keyword arguments, as in `Call("ff", base=16)`."""

    def __init__(self, /, *args: object, **kwargs: object) -> None:
        super().__init__({"kind": "call", "args": args, "kwargs": kwargs} if kwargs else args)


class Script(WrittenCase):
    """A few lines of Python, as in `Script("s = Stack()", "s.push(1)", "s.pop()")`.

    Each expression's value counts, as does each exception and what the script itself prints.
    """

    def __init__(self, *lines: str) -> None:
        text = textwrap.dedent("\n".join(checked_tuple(lines, str, "a Script's lines")))
        try:
            statements = ast.parse(text).body
        except SyntaxError as error:
            code = (error.text or "").strip()
            raise AssignmentError(f"a Script is not Python, at {code!r:.60}: {error.msg}") from None
        require(statements, "a Script needs a line of Python")
        super().__init__({"kind": "script", "steps": [_text_of(s, text) for s in statements]})


class Input(WrittenCase):
    """A run of the file as a program, as in `Input("3\\n4\\n", args=["-v"])`."""

    def __init__(
        self, text: str = "", *, args: Sequence[str] = (), files: Mapping[str, str] | None = None
    ) -> None:
        """`text` is what is typed. `files` has the text of files to put beside the program."""
        [text] = checked_tuple([text], str, "an Input's text")
        files = dict(files or {})
        checked_tuple(list(files.values()), str, "the texts of an Input's files")
        for name in files:
            require_file_name(name)
        arguments = list(checked_tuple(args, str, "an Input's args"))
        super().__init__({"kind": "program", "input": text, "args": arguments, "files": files})


class Doctest(WrittenCase):
    """The `>>>` examples of a function's docstring, or of a text, run as doctest runs them."""

    def __init__(self, source: object, name: str = "") -> None:
        text = source if isinstance(source, str) else getattr(source, "__doc__", None) or ""
        name = name or getattr(source, "__qualname__", "")
        require(">>>" in text, f"Doctest finds no >>> example in {name or 'its text'}")
        super().__init__({"kind": "doctest", "name": name, "text": inspect.cleandoc(text)})


class Tests(list[WrittenCase]):
    """Tests of a unittest or pytest file, as in `Tests("leap_test.py", "LeapTest.test_1900")`.

    It is a list, with one case for each name.
    """

    __test__ = False  # It is no test class, whatever pytest makes of its name.

    def __init__(self, file: str, *names: str) -> None:
        require_file_name(file)
        require(names, f"Tests needs the names of the tests to run in {file}")
        require(Path(file).is_file(), f"there is no test file {file} beside the assignment")
        source, _ = decode_leniently(Path(file).read_bytes(), file)
        super().__init__(
            WrittenCase({"kind": "test", "file": file, "name": name}, source)
            for name in checked_tuple(names, str, "the names of Tests")
        )


def written_case(case: Any, test_sources: Mapping[str, str]) -> tuple[Any, ...] | WrittenCase:
    """Turn a case's plain data back into what an author would write, checking it on the way."""
    match case:
        case list():
            return tuple(case)
        case {"kind": "call", "args": tuple(args), "kwargs": dict(kwargs)}:
            return Call(*args, **kwargs)
        case {"kind": "script", "steps": list(steps)}:
            return Script(*steps)
        case {"kind": "program", "input": text, "args": args, "files": files}:
            return Input(text, args=args, files=files)
        case {"kind": "test", "file": str(file), "name": str(name)}:
            return WrittenCase(
                {"kind": "test", "file": file, "name": name}, str(test_sources[file])
            )
        case {"kind": "doctest", "name": str(name), "text": str(text)}:
            return WrittenCase({"kind": "doctest", "name": name, "text": text})
    raise ValueError(f"{case!r:.40} is not a case")


def _text_of(statement: ast.stmt, text: str) -> str:
    if getattr(statement, "decorator_list", None):  # Its own lines start below its decorators.
        return ast.unparse(statement)
    code = ast.get_source_segment(text, statement) or ""
    # Without its parentheses, an expression of several lines may not be Python.
    return ast.unparse(statement) if "\n" in code and isinstance(statement, ast.Expr) else code
