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

import marshal
from collections.abc import Collection
from typing import Any, TypeAlias

from .plain import shown, to_json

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
