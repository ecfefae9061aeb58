"""Get the model's answer to a case."""

import builtins
import inspect
import os
import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from .._support.case import TEST_KINDS, Case, case_key, kind_of
from .._support.observing import observe
from .._support.plain import copied
from .._support.programs import write_files
from .._support.source import decode_leniently
from .._support.subject import Observation, Subject
from .validation import require, require_file_name

if TYPE_CHECKING:
    from .problem import Problem

PASSED: Observation = [{}]
"""What is expected of a test."""


class WholeFile:
    """A model that is a whole file, as in `Problem("solution.py", ...)`. Calling it runs it."""

    __name__ = "program"

    def __init__(self, name: str) -> None:
        require_file_name(name)
        require(Path(name).is_file(), f"there is no file {name} beside the assignment")
        self.path = Path(name).resolve()
        self.text, _ = decode_leniently(self.path.read_bytes(), name)
        self._code = compile(self.text, str(self.path), "exec", dont_inherit=True)
        self.__doc__ = _docstring(self.text)

    def __call__(self) -> None:
        """Run the file as Python runs a program."""
        module = ModuleType("__main__")
        vars(module).update(__file__=str(self.path), __builtins__=builtins)
        real_main, sys.modules["__main__"] = sys.modules["__main__"], module
        try:
            exec(self._code, vars(module))
        finally:
            sys.modules["__main__"] = real_main


class Model:
    """Carries out cases with a problem's model. Use it in a `with`, inside `in_authors_folder`."""

    def __init__(self, problem: "Problem", file: str, given_files: Mapping[str, bytes]) -> None:
        self._known = problem.packed_answers
        model = problem.model
        namespace = {**namespace_of(model), problem.name: model}
        self._subject = Subject(model, namespace, model, problem.effects, file, given_files)
        self._cleanup = ExitStack()
        self._scratch = ""

    def __enter__(self) -> "Model":
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def answer(self, case: Case) -> Any:
        """Return what a learner's file is expected to give. Raises whatever the model does."""
        if self._known is not None:
            return self._known[case_key(case)]
        kind = kind_of(case)
        if kind in TEST_KINDS:
            return PASSED
        if kind != "program":
            return observe(self._subject, copied(case))
        # A program may write files, and must not do so among the author's own.
        authors_folder = Path.cwd()
        try:
            self._enter_scratch_folder()
            return observe(self._subject, case)
        finally:
            os.chdir(authors_folder)

    def _enter_scratch_folder(self) -> None:
        is_new = not self._scratch
        if is_new:
            self._scratch = self._cleanup.enter_context(tempfile.TemporaryDirectory())
        os.chdir(self._scratch)
        if is_new:
            write_files(self._subject.given_files)


def namespace_of(model: Callable[..., object]) -> Mapping[str, Any]:
    """Return the top level of the file that defines a function or a class."""
    members = vars(model).values() if inspect.isclass(model) else [inspect.unwrap(model)]
    for member in members:
        namespace: Mapping[str, Any] = getattr(member, "__globals__", {})
        if namespace.get("__name__") == model.__module__:
            return namespace
    module = sys.modules.get(model.__module__) if inspect.isclass(model) else None
    return vars(module) if module else getattr(inspect.unwrap(model), "__globals__", {})


def _docstring(text: str) -> str:
    import ast

    return ast.get_docstring(ast.parse(text)) or ""
