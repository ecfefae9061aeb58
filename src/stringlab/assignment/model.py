"""Get the model's answer to a case."""

import ast
import builtins
import inspect
import os
import sys
import warnings
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any

from .._support.case import Case, case_key, kind_of
from .._support.observing import observe
from .._support.plain import copied
from .._support.programs import write_files
from .._support.scratch import scratch_folder
from .._support.source import decode_leniently
from .._support.subject import Subject
from .validation import require, require_file_name

if TYPE_CHECKING:
    from .problem import Problem

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class WholeFile:
    """A model that is a whole file, as in `Problem("solution.py", ...)`. Calling it runs it."""

    __name__ = "program"

    def __init__(self, name: str) -> None:
        require_file_name(name)
        require(Path(name).is_file(), f"there is no file {name} beside the assignment")
        self.path = Path(name).resolve()
        self.text, _ = decode_leniently(self.path.read_bytes(), name)
        tree, self._code = _parsed(self.text, str(self.path))
        self.__doc__ = ast.get_docstring(tree) or ""
        self.definitions = {node.name: node for node in tree.body if isinstance(node, _Definition)}

    def __call__(self, file: str, module: ModuleType) -> None:
        """Run the file as a program in this module, as if it were `file` in the working folder."""
        path = Path(file).absolute()
        vars(module).update(__file__=str(path), __builtins__=builtins)
        folder, known, search_path = str(Path.cwd()), set(sys.modules), sys.path[:]
        sys.path += [str(path.parent), folder]
        try:
            exec(self._code, vars(module))
        finally:
            sys.path[:] = search_path
            for name in sys.modules.keys() - known:  # A helper's own state starts afresh too.
                if folder in repr(getattr(sys.modules[name], "__spec__", "")).replace("\\\\", "\\"):
                    del sys.modules[name]


class Model:
    """Carries out cases with a problem's model. Use it in a `with`, inside `in_authors_folder`."""

    def __init__(self, problem: "Problem", file: str, given_files: Mapping[str, bytes]) -> None:
        self.files = given_files
        """The course's, which lie beside a program when it runs."""
        self._known = problem.packed_answers
        model = problem.model
        namespace = {**namespace_of(model), problem.name: model}
        run = partial(model, file) if isinstance(model, WholeFile) else lambda main: model()
        self._subject = Subject(model, namespace, run, problem.effects, file, given_files)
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
        if kind_of(case) != "program":
            return observe(self._subject, copied(case))
        # A program may write files, and must not do so among the author's own.
        authors_folder = Path.cwd()
        try:
            self._enter_scratch_folder()
            return observe(self._subject._replace(folder=self._scratch), case)
        finally:
            os.chdir(authors_folder)

    def _enter_scratch_folder(self) -> None:
        is_new = not self._scratch
        if is_new:
            self._scratch = str(self._cleanup.enter_context(scratch_folder()))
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


@lru_cache(maxsize=8)  # Each problem of an imported assignment names the same file.
def _parsed(text: str, path: str) -> tuple[ast.Module, CodeType]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Such as for "\d", which is the author's own affair.
        return ast.parse(text, path), compile(text, path, "exec", dont_inherit=True)
