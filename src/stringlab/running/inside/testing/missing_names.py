"""Let a test file load though it imports a name, or a file, that the learner has not written.

The name gets a placeholder. A test fails if its code mentions one, or if it uses one as it runs,
whatever it then does with the error.
"""

import ast
import builtins
import dis
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from inspect import unwrap
from sys import _getframe
from types import CodeType, FrameType, FunctionType, SimpleNamespace
from typing import Any, NoReturn

from ....core.observing import TestFailure
from ..workspace import Workspace
from .adapter import RunnerTest


class _Placeholder:
    """Takes the place of what is missing. Any use of it raises the error of its import."""

    def __init__(self, failure: TestFailure, uses: list[TestFailure]) -> None:
        self._failure = failure
        self._uses = uses

    def _raise(self, *args: object, **kwargs: object) -> NoReturn:
        self._uses.append(self._failure)
        raise ImportError(self._failure.error_text)

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_") or name == "pytestmark":  # A runner is looking for tests.
            raise AttributeError(name)
        self._raise()

    __call__ = __eq__ = __bool__ = __len__ = __iter__ = __getitem__ = __str__ = _raise
    __hash__ = object.__hash__


class MissingNames:
    """The names that the course's files have imported in vain."""

    def __init__(self, workspace: Workspace, wanted_files: Sequence[str]) -> None:
        """`wanted_files` are those that the learner is to write."""
        self.found: list[TestFailure] = []
        self.uses: list[TestFailure] = []
        """Those that have been used, since this list was last cleared."""
        self._workspace = workspace
        self._modules = {file.rpartition("/")[2].removesuffix(".py") for file in wanted_files}

    @contextmanager
    def forgiven(self) -> Iterator[None]:
        """Give placeholders to the imports at the top level of the course's files."""
        real_import = builtins.__import__

        def forgiving_import(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> Any:
            try:
                module = real_import(name, globals, locals, fromlist, level)
            except ModuleNotFoundError as error:
                is_wanted = self._is_wanted(name) and str(error.name).endswith(name)
                if not (
                    is_wanted and (fromlist or "." not in name) and self._must_work(_getframe(1))
                ):
                    raise
                missing = self._placeholder(f"import {name}", "ModuleNotFoundError", str(error))
                return SimpleNamespace(**dict.fromkeys(fromlist, missing)) if fromlist else missing
            absent = [
                each
                for each in fromlist or ()
                if each != "*" and (self._is_wanted(name) or self._is_wanted(each))
                if not hasattr(module, each)
            ]
            if not absent or not self._must_work(_getframe(1)):
                return module
            values = {each: getattr(module, each) for each in fromlist if each not in absent}
            for each in absent:
                text = f"cannot import name {each!r} from {name!r}"
                values[each] = self._placeholder(f"from {name} import {each}", "ImportError", text)
            return SimpleNamespace(**values)

        builtins.__import__ = forgiving_import
        try:
            yield
        finally:
            if builtins.__import__ is forgiving_import:
                builtins.__import__ = real_import

    def needed_by(self, test: RunnerTest) -> list[TestFailure]:
        """List the missing names that a test's code mentions, or that of its helpers."""
        needed = []
        owner = getattr(test.handle, "cls", None) or type(test.handle)
        functions: list[Any] = [test.function, getattr(owner, "setUp", None)] if self.found else []
        for function in functions:  # The list grows as helpers are found.
            function = unwrap(getattr(function, "__func__", function))
            if type(function) is not FunctionType:
                continue
            if not self._workspace.file_at(function.__code__.co_filename):
                continue
            for name, is_global in _names_in(function.__code__):
                value = function.__globals__.get(name) if is_global else getattr(owner, name, None)
                if type(value) is _Placeholder:
                    needed.append(value._failure)
                elif type(value) is FunctionType and value not in functions:
                    functions.append(value)
        return needed

    def _is_wanted(self, module: str) -> bool:
        return module.rpartition(".")[2] in self._modules

    def _placeholder(self, statement: str, error: str, text: str) -> _Placeholder:
        self.found.append(TestFailure(statement, error=error, error_text=text))
        return _Placeholder(self.found[-1], self.uses)

    def _must_work(self, frame: FrameType) -> bool:
        """Tell whether a course's file would fail to load, were its running import to fail."""
        file = self._workspace.file_at(frame.f_code.co_filename)
        source = self._workspace.request.course_files.get(file)
        if source is None or file in self._workspace.request.own_files:
            return False
        imports = _required_imports(ast.parse(source).body)
        return any(node.lineno <= frame.f_lineno <= (node.end_lineno or 0) for node in imports)


def _required_imports(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Yield the top-level imports, but for those whose failure the file is ready to bear."""
    for statement in statements:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            yield statement
        elif isinstance(statement, ast.If):
            yield from _required_imports(statement.body + statement.orelse)
        elif isinstance(statement, ast.Try) and all(map(_raises, statement.handlers)):
            yield from _required_imports(statement.body)


def _raises(handler: ast.ExceptHandler) -> bool:
    return any(isinstance(node, ast.Raise) for node in ast.walk(handler))


def _names_in(code: CodeType) -> Iterator[tuple[str, bool]]:
    """Yield each name that code reads, and whether it is a global."""
    for instruction in dis.get_instructions(code):
        if instruction.opcode in dis.hasname:
            yield instruction.argval, instruction.opname == "LOAD_GLOBAL"
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
