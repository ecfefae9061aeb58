"""How an author writes a case that is more than a tuple of arguments."""

import ast
import inspect
import textwrap
import warnings
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from .._support.case import Case
from .._support.source import decode_leniently
from .._support.subject import Observation
from .validation import AssignmentError, checked_tuple, require, require_file_name

PASSED: Observation = [{}]
"""What is expected of a test."""


class WrittenCase:
    """A case as an author wrote it. `case` is its plain data; see _support/case.py."""

    def __init__(self, case: Case, answer: Observation | None = None) -> None:
        self.case = case
        self.answer = answer
        """What is expected, if the case itself says so and no model is asked."""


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
    """The `>>>` examples of a function's docstring, or of a text, run by doctest."""

    def __init__(
        self,
        source: object,
        name: str = "",
        *,
        module: str | None = None,
        flags: Sequence[str] = (),
    ) -> None:
        """`module` is the learner's file whose names they see: the main one unless given, or none
        if it is "". `flags` names doctest's options, as in ["ELLIPSIS"].
        """
        text = source if isinstance(source, str) else getattr(source, "__doc__", None) or ""
        name = name or getattr(source, "__qualname__", "")
        require(">>>" in text, f"Doctest finds no >>> example in {name or 'its text'}")
        case: Case = {"kind": "doctest", "name": name, "text": inspect.cleandoc(text)}
        if module is not None:
            case["module"] = module
        if flags := checked_tuple(flags, str, "a Doctest's flags"):
            from doctest import OPTIONFLAGS_BY_NAME  # It is slow to load.

            require(set(flags) <= OPTIONFLAGS_BY_NAME.keys(), f"doctest lacks one of {flags}")
            case["flags"] = list(flags)
        super().__init__(case, PASSED)


class Doctests(list[WrittenCase]):
    """Doctests from a file that is read and not run, as in `Doctests("solution.py", "Stack.pop")`.

    It is a list, with one case for each name. "" stands for the file's own docstring.
    """

    def __init__(self, file: str, *names: str, **options: Any) -> None:
        """The `options` are those of Doctest."""
        require_file_name(file)
        require(Path(file).is_file(), f"there is no file {file} beside the assignment")
        found = docstrings_in(decode_leniently(Path(file).read_bytes(), file)[0])
        super().__init__(Doctest(found.get(name, ""), name, **options) for name in names)


class Tests(list[WrittenCase]):
    """Tests of a unittest or pytest file, as in `Tests("leap_test.py", "LeapTest.test_1900")`.

    It is a list, with one case for each name.
    """

    __test__ = False  # It is no test class, whatever pytest makes of its name.

    def __init__(self, file: str, *names: str, skips: int = 0) -> None:
        """`skips` is how many of a test's parameters or subtests the solution skips too."""
        require_file_name(file)
        require(names, f"Tests needs the names of the tests to run in {file}")
        require(type(skips) is int and skips >= 0, "skips must be a whole number")
        allowed = {"skips": skips} if skips else {}
        super().__init__(
            WrittenCase({"kind": "test", "file": file, "name": name, **allowed}, PASSED)
            for name in checked_tuple(names, str, "the names of Tests")
        )


class Command(WrittenCase):
    """A command for the shell, as in `Command("python tester.py", output="All passed\\n")`."""

    def __init__(
        self, command: str, *, output: str = "", errors: str = "", status: int = 0
    ) -> None:
        """It must print `output`, and exit with `status`. Standard error counts only if `errors`
        is given.
        """
        checked_tuple([command, output, errors], str, "a Command and its output")
        require(type(status) is int, "a Command's status must be an int")
        expected = {"printed": output, "exit status": status}
        expected |= {"standard error": errors} if errors else {}
        super().__init__({"kind": "command", "command": command}, [expected])


@lru_cache(maxsize=8)
def docstrings_in(text: str) -> dict[str, str]:
    """Return the docstrings that doctest would look at, by names such as `Stack.pop`."""
    found: dict[str, str] = {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        owners: list[tuple[str, Any]] = [("", ast.parse(text))]
    for name, owner in owners:  # The list grows as classes are opened.
        found[name] = ast.get_docstring(owner, clean=False) or found.get(name, "")
        for node in owner.body if isinstance(owner, ast.Module | ast.ClassDef) else ():
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                owners.append((f"{name}.{node.name}".lstrip("."), node))
    return found


def written_case(case: Any) -> tuple[Any, ...] | WrittenCase:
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
            return Tests(file, name, skips=case.get("skips", 0))[0]
        case {"kind": "doctest", "name": str(name), "text": str(text)}:
            written = Doctest(text, name, module=case.get("module"), flags=case.get("flags", ()))
            written.case["text"] = text  # It has been cleaned once already.
            return written
        case {"kind": "command", "command": str(command)}:
            return Command(command)
    raise ValueError(f"{case!r:.40} is not a case")


def _text_of(statement: ast.stmt, text: str) -> str:
    if getattr(statement, "decorator_list", None):  # Its own lines start below its decorators.
        return ast.unparse(statement)
    code = ast.get_source_segment(text, statement) or ""
    # Without its parentheses, an expression of several lines may not be Python.
    return ast.unparse(statement) if "\n" in code and isinstance(statement, ast.Expr) else code
