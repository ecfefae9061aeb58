"""Run a test file that imports names which the learner's file lacks, so that few tests are lost.

The names are left out of the imports. A test fails if its code mentions one, or if it reaches for
one as it runs, whatever it then does with the error.
"""

import ast
import builtins
import dis
from collections.abc import Iterator
from functools import partial
from inspect import unwrap
from sys import modules
from types import CodeType, FunctionType, ModuleType
from typing import Any

from .collecting import Test
from .failures import Fault, TestFailure, attempt
from .fixtures import Fixture
from .loading import run_statements

# Python's own C code looks these up without asking `__missing__`.
_BUILTINS_READ_DIRECTLY = ("__import__", "__build_class__", "getattr", "iter", "reversed")
_SET_UP_FUNCTIONS = (
    "setUp tearDown asyncSetUp asyncTearDown setUpClass tearDownClass setUpModule tearDownModule "
    "setup_method teardown_method setup_class teardown_class setup_module teardown_module"
).split()


class MissingNames(dict[str, Any]):
    """The names that a test file lacks. It serves as the file's builtins, to see each use."""

    def __init__(self, statements: list[ast.stmt], learner: ModuleType) -> None:
        """Take out of the statements' imports every name that the learner's module lacks."""
        super().__init__({name: vars(builtins)[name] for name in _BUILTINS_READ_DIRECTLY})
        self.causes: dict[str, Fault] = {}
        """By each name that is missing, or that could not be defined for want of one."""
        self.used: Fault | None = None
        """The cause of the name that was last reached for."""
        self._costing_tests: list[Fault] = []
        for node in _required_imports(statements):
            if not node.level and modules.get(node.module or "") is learner:
                self._leave_out_missing(node, learner)

    def __missing__(self, name: str) -> Any:
        if name not in self.causes:
            return vars(builtins)[name]
        self.used = self.causes[name]
        raise ImportError(self.used.failure.error_text)

    def run_file(self, statements: list[ast.stmt], module: ModuleType) -> Fault | None:
        """Run the statements, doing without each definition that needs a missing name."""
        vars(module)["__builtins__"] = self
        for statement in statements:
            fault = attempt(partial(run_statements, [statement], module))
            cause = self.take_used()
            if cause is None:
                if fault:
                    return fault
                continue
            names = _names_defined(statement)
            if not names:  # It may have left a table half filled, on which a test would pass.
                return cause
            for name in names:
                vars(module).pop(name, None)
                self.causes[name] = cause
            if _defines_unskipped_test(statement):
                self._costing_tests.append(cause)
        return None

    def take_used(self) -> Fault | None:
        """Return the cause of a missing name that was reached for since this was last called."""
        used = self.used
        self.used = None
        return used

    def cause_for(self, test: Test, tests: list[Test]) -> Fault | None:
        """Return why one of a file's tests must fail, if it must.

        The first test answers for any name that no test needs, as the file would not have run.
        """
        needed = self._needed_by(test)
        if needed:
            return needed[0]
        running = [other for other in tests if not other.is_skipped]
        if running[:1] != [test]:
            return None
        paid_for = list(self._costing_tests)
        for other in running:
            paid_for += self._needed_by(other)
        return next((cause for cause in self.causes.values() if cause not in paid_for), None)

    def _leave_out_missing(self, node: ast.ImportFrom, learner: ModuleType) -> None:
        for alias in node.names:
            if alias.name != "*" and not hasattr(learner, alias.name):
                text = f"cannot import name {alias.name!r} from {node.module!r}"
                source = f"from {node.module} import {alias.name}"
                failure = TestFailure(source, error="ImportError", error_text=text)
                self.causes[alias.asname or alias.name] = Fault(ImportError(text), failure)
                # An import needs a name, and this one is in every module.
                alias.name = "__name__"
                alias.asname = "<left out>"

    def _needed_by(self, test: Test) -> list[Fault]:
        """Return the causes of the missing names in a test, its set-up, and their helpers."""
        namespace = vars(test.module)
        needed = []
        names = [test.attribute, *_SET_UP_FUNCTIONS]
        for name in names:  # The list grows as helpers are found.
            for holder in (test.module, *test.classes):
                code = _code_of(vars(holder).get(name), namespace)
                for mentioned, is_global in _names_in(code) if code else ():
                    if is_global and mentioned in self.causes and mentioned not in namespace:
                        needed.append(self.causes[mentioned])
                    if mentioned not in names:
                        names.append(mentioned)
        return needed


def _required_imports(statements: list[ast.stmt]) -> Iterator[ast.ImportFrom]:
    """Yield the top-level imports, but for those whose failure the file is ready to bear."""
    for statement in statements:
        if isinstance(statement, ast.ImportFrom):
            yield statement
        elif isinstance(statement, ast.If):
            yield from _required_imports(statement.body + statement.orelse)
        elif isinstance(statement, ast.Try) and all(map(_raises, statement.handlers)):
            yield from _required_imports(statement.body)


def _raises(handler: ast.ExceptHandler) -> bool:
    return any(isinstance(node, ast.Raise) for node in ast.walk(handler))


def _names_defined(statement: ast.stmt) -> list[str]:
    """Return the names that a statement defines, if that is all that it is for."""
    match statement:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return [name]
    return []


def _defines_unskipped_test(statement: ast.stmt) -> bool:
    functions = [node for node in ast.walk(statement) if isinstance(node, ast.FunctionDef)]
    has_test = any(function.name.startswith("test") for function in functions)
    return has_test and "skip" not in ast.unparse(statement)


def _code_of(value: Any, namespace: dict[str, Any]) -> CodeType | None:
    """Return the code of a function, method or fixture, if the test file defines it."""
    if isinstance(value, staticmethod | classmethod):
        value = value.__func__
    elif isinstance(value, Fixture):
        value = value.function
    if isinstance(value, FunctionType):
        value = unwrap(value)
    is_own = isinstance(value, FunctionType) and value.__globals__ is namespace
    return value.__code__ if is_own else None


def _names_in(code: CodeType) -> Iterator[tuple[str, bool]]:
    """Yield each name that code reads or takes as an argument, and whether it is a global."""
    for name in code.co_varnames[: code.co_argcount]:
        yield name, False
    for instruction in dis.get_instructions(code):
        if instruction.opcode in dis.hasname:
            yield instruction.argval, instruction.opname == "LOAD_GLOBAL"
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
