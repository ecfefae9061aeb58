"""What a case is: something to do with a learner's file.

A case is plain data, so that it can be stored, packed and sent to the learner's process. A call is
the tuple of its arguments. Any other case is a dict with one of these shapes:

    {"kind": "call", "args": (1,), "kwargs": {"base": 2}}
    {"kind": "script", "steps": ["s = Stack()", "s.pop()"]}
    {"kind": "program", "input": "3\\n", "args": ["-v"], "files": {"in.txt": "..."}}
    {"kind": "test", "file": "leap_test.py", "name": "LeapTest.test_a"}
    {"kind": "doctest", "name": "Stack.push", "text": ">>> ..."}
    {"kind": "command", "command": "python tester.py"}

A test may also have "skips": how many of its variants the solution skips too. A doctest may have
"flags", and "module": the learner's file whose globals it sees, or "" for none.

observing.py carries one out. The learner's process loads this module too.
"""

import ast
import builtins
import inspect
import marshal
import textwrap
import warnings
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any, TypeAlias

from ..source.reading import decode_leniently
from .observing import Capture, Observation, Subject, described, raised
from .programs import observe_command, observe_program
from .validation import AssignmentError, checked_tuple, require, require_file_name
from .values import shown, to_json

Case: TypeAlias = Any
"""A tuple, or a dict as above."""
TEST_KINDS = ("test", "doctest", "command")
"""These come with their own expectations, so no model is asked about them."""
_MARSHAL_SET_MARK = b"<"
_MARSHAL_FROZENSET_MARK = b">"
_MARSHAL_FOR_KEYS = 2  # The last version of marshal that writes equal values alike.


def kind_of(case: Case) -> str:
    """Return 'call', 'script', 'program', 'test', 'doctest' or 'command'."""
    return "call" if type(case) is tuple else str(case["kind"])


def is_of_suite(case: Case) -> bool:
    """Tell whether a case is a test or a doctest. All of those are judged by one run."""
    return type(case) is not tuple and case["kind"] in ("test", "doctest")


def is_bare_call(case: Case, effects: Collection[str]) -> bool:
    """Tell whether a case is a call of which only the value counts, so that this is its outcome."""
    return not effects and kind_of(case) == "call"


def arguments_of(case: Case) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """Return a case as the arguments and keywords that an author's `valid` or `size` is given.

    For a script that is its text, and for a program its input.
    """
    match kind_of(case):
        case "call":
            return (case, {}) if type(case) is tuple else (case["args"], case["kwargs"])
        case "script":
            return ("\n".join(case["steps"]),), {}
        case "program":
            return (case["input"],), {}
    return (), {}


def shown_case(function: str, case: Case, file: str = "") -> str:
    """Show a case as a learner would type it. `file` is the name of their file, for a program."""
    match kind_of(case):
        case "call":
            args, kwargs = arguments_of(case)
            words = [shown(arg, exact=True) for arg in args]
            words += [f"{name}={shown(value, exact=True)}" for name, value in kwargs.items()]
            return f"{function}({', '.join(words)})"
        case "script":
            return "\n".join(case["steps"])
        case "program":
            words = [arg if arg and " " not in arg else repr(arg) for arg in case["args"]]
            return " ".join(["python", file or f"{function}.py", *words])
        case "test":
            return f"{case['file']}: {case['name']}"
        case "command":
            return str(case["command"])
    return f"the doctest of {case['name'] or function}"


def case_key(case: Case) -> bytes:
    """Give bytes that are equal for the same case. Unlike ==, they tell 1 from True and 1.0."""
    key = marshal.dumps(case, _MARSHAL_FOR_KEYS)
    # Python 3.10 writes equal sets in any order.
    may_hold_set = _MARSHAL_SET_MARK in key or _MARSHAL_FROZENSET_MARK in key
    return to_json(case).encode() if may_hold_set else key


# Carry out a case, for the model and the learner alike. The learner's process loads this too.


def observe(subject: Subject, case: Case) -> Any:
    """Carry out a call, a script, a program or a command, and return what is to be compared.

    For a call of which only the value counts, that is the value. For anything else it is an
    Observation. The case's arguments may be changed.
    """
    if type(case) is tuple and not subject.effects:
        return subject.function(*case)
    match kind_of(case):
        case "script":
            return _observe_script(subject, case["steps"])
        case "program":
            return observe_program(subject, case)
        case "command":
            return observe_command(case["command"])
    args, kwargs = arguments_of(case)
    if not subject.effects:
        return subject.function(*args, **kwargs)
    return _observe_call(subject, args, kwargs)


def _observe_call(subject: Subject, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Observation:
    seen: dict[str, Any] = {}
    with Capture(subject.on_output) as output:
        try:
            seen["returned"] = described(subject.function(*args, **kwargs))
        except Exception as error:
            is_graded = "exception" in subject.effects or "message" in subject.effects
            if not is_graded or isinstance(error, MemoryError):
                raise
            seen["raised"] = raised(error, subject)
    if "output" in subject.effects:
        seen["printed"] = output.take()
    if "arguments" in subject.effects:
        seen["arguments"] = described((*args, *kwargs.values()))
    return [seen]


def _observe_script(subject: Subject, steps: list[str]) -> Observation:
    """Run each statement as Python's prompt would: an exception ends only its own step."""
    observation = []
    own_prints: list[str] = []
    with Capture(subject.on_output) as output:

        def own_print(*values: object, **options: Any) -> None:
            # What the script itself prints always counts. What the learner's code prints may not.
            earlier = output.take()
            builtins.print(*values, **options)
            own_prints.append((earlier if "output" in subject.effects else "") + output.take())

        namespace = {**subject.namespace, "print": own_print}
        for step in steps:
            seen = _observe_step(step, namespace, subject)
            rest = output.take()
            printed = "".join(own_prints) + (rest if "output" in subject.effects else "")
            own_prints.clear()
            observation.append({**seen, "printed": printed} if printed else seen)
    return observation


def _observe_step(step: str, namespace: dict[str, Any], subject: Subject) -> dict[str, Any]:
    code, is_expression = _compiled(step)
    try:
        value = eval(code, namespace)
        return {"returned": described(value)} if is_expression else {}
    except MemoryError:
        raise
    except Exception as error:
        return {"raised": raised(error, subject)}


@lru_cache(maxsize=4096)  # Generated scripts use the same few lines over and over.
def _compiled(step: str) -> tuple[CodeType, bool]:
    try:
        return compile(step, "<script>", "eval", dont_inherit=True), True
    except SyntaxError:
        return compile(step, "<script>", "exec", dont_inherit=True), False


# How an author writes a case that is more than a tuple of arguments.

PASSED: Observation = [{}]
"""What is expected of a test."""


class WrittenCase:
    """A case as an author wrote it. `case` is its plain data; see core/cases.py."""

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
