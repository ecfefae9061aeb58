"""Refuse a statement whose `>>>` examples are false.

Authors also write such examples loosely, so only one that can be run and shown false is refused.
"""

import ast
import doctest
import inspect
import io
import linecache
import math
import re
from contextlib import redirect_stderr, redirect_stdout, suppress
from typing import Any

from ..core.showing import shown
from ..core.text import shortened
from ..core.validation import AssignmentError
from ..core.values import NotPlainError, copied
from .answers import Cases
from .comparing import value_comparison
from .model import namespace_of
from .problem import Args, Problem

_FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE | doctest.DONT_ACCEPT_TRUE_FOR_1
_FENCE = re.compile(r"^ *(```|~~~).*$", re.MULTILINE)
_NAMES_IN_VALUES = {
    "__builtins__": {"set": set, "frozenset": frozenset, "float": float},
    "inf": math.inf,
    "nan": math.nan,
}


def check_doctests(problem: Problem, cases: Cases) -> None:
    """Raise AssignmentError for the first false example of a statement or a model's docstring."""
    docstring = inspect.cleandoc(problem.model.__doc__ or "")
    for text in dict.fromkeys([problem.statement, docstring]):
        session = _Session(problem, cases)
        for example in _examples(text):
            if found := session.contradiction(example):
                source = shortened(" ".join(example.source.split()), 80)
                claim = shortened(" ".join((example.exc_msg or example.want).split()), 60)
                error = AssignmentError(
                    f"a doctest of {problem.name} is false: {source} {found}, "
                    f"not {claim or 'True'}. Mend the example or the model"
                )
                error.location = _location(example, problem)
                raise error


def _examples(text: str) -> list[doctest.Example]:
    """Find the examples, paragraph by paragraph, so that a malformed one hides no others."""
    examples = []
    for paragraph in re.split(r"\n\s*\n", _FENCE.sub("", text)):
        with suppress(ValueError):
            examples += doctest.DocTestParser().get_examples(paragraph)
    return [example for example in examples if not example.options.get(doctest.SKIP)]


class _Session:
    """Runs one text's examples in turn, as Python's prompt would."""

    def __init__(self, problem: Problem, cases: Cases) -> None:
        self._model = problem.model
        self._is_right = value_comparison(problem, cases)
        self._last_args: Args = ()
        self._names = dict(namespace_of(problem.model))
        for name in problem.model.__name__, *problem.names:
            self._names[name] = (
                problem.model if inspect.isclass(problem.model) else self._call_model
            )

    def contradiction(self, example: doctest.Example) -> str | None:
        """Run an example. If that shows it to be false, say what it does instead."""
        printed = io.StringIO()
        try:
            with redirect_stdout(printed), redirect_stderr(io.StringIO()):
                value = self._run(example.source)
        except (SyntaxError, NameError):  # It is a sketch, such as `>>> double(n)`.
            return None
        except (Exception, SystemExit) as error:
            kind = type(error).__name__
            is_sketch = "..." in example.source or not example.want
            return None if is_sketch or kind in example.want else f"raises {kind}"
        if not example.want:
            return "gives False" if value is False and "==" in example.source else None
        with suppress(NotPlainError):
            value = copied(value)
        output = printed.getvalue()
        if value is None and output:
            is_true = _reads_as(example.want, output) or example.want.startswith(output)
            return None if is_true else f"prints {shown(output.strip(), 60)}"
        if example.exc_msg or not self._may_be(example.want, value):
            return f"gives {shown(value, 60)}"
        return None

    def _call_model(self, *args: Any, **keywords: Any) -> Any:
        with suppress(NotPlainError):
            self._last_args = copied(args)  # An author's compare= may ask for them.
        return self._model(*args, **keywords)

    def _run(self, source: str) -> Any:
        """Run an example's code, and return its value if it is an expression."""
        statements = ast.parse(source).body
        if len(statements) == 1 and isinstance(statements[0], ast.Expr):
            return eval(source, self._names)
        exec(source, self._names)
        return None

    def _may_be(self, want: str, value: Any) -> bool:
        """Tell whether an example's result is right for this value, or is only words."""
        if _reads_as(want, shown(value) + "\n"):
            return True
        for text in want, want.partition("\n")[0]:  # Words may follow with no blank line.
            try:
                claimed = copied(eval(text.strip(), dict(_NAMES_IN_VALUES)))
                return self._is_right(claimed, copied(value), self._last_args)
            except Exception:
                continue
        return True


def _reads_as(want: str, output: str) -> bool:
    return doctest.OutputChecker().check_output(want, output, _FLAGS)


def _location(example: doctest.Example, problem: Problem) -> tuple[str, int]:
    """Find an example's line: the first that holds it from the model on, or else before it."""
    code = inspect.unwrap(problem.model).__code__
    prompt = ">>> " + example.source.partition("\n")[0]
    lines = list(enumerate(linecache.getlines(code.co_filename), start=1))
    start = code.co_firstlineno - 1
    for number, line in lines[start:] + lines[:start]:
        if prompt in line:
            return code.co_filename, number
    return problem.location
