"""Run a test file as a module, with stand-ins for the packages that it may import."""

import __future__

import ast
import builtins
import linecache
import os
import sys
import warnings
from importlib.machinery import ModuleSpec
from io import StringIO
from types import CodeType, ModuleType

from .comparisons import failed_assertion
from .gradescope_stand_in import gradescope_modules
from .pytest_stand_in import pytest_modules
from .rewriting import FAILED_ASSERTION, AssertRewriter

# Every run of tests waits for this module, and pathlib is slow to load.
# ruff: noqa: PTH100, PTH113, PTH117, PTH118, PTH120, PTH122, PTH123


def install_stand_ins() -> None:
    """Make `pytest`, `gradescope_utils` and `timeout_decorator` import as our stand-ins."""
    for name, contents in (pytest_modules() | gradescope_modules()).items():
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(contents, __path__=[], __spec__=ModuleSpec(name, None))
        package, _, last = name.rpartition(".")
        if package:
            setattr(sys.modules[package], last, module)


def remember_source(filename: str, source: str) -> None:
    """Let tracebacks and `inspect` find a source that may not be on disk."""
    lines = StringIO(source, newline=None).readlines()
    linecache.cache[filename] = (len(source), None, lines, filename)


def new_module(file: str, source: str) -> ModuleType:
    """Make the empty module in which a test file will run, able to import what is beside it."""
    path = os.path.abspath(file)
    remember_source(path, source)
    if os.path.dirname(path) not in sys.path:
        sys.path.append(os.path.dirname(path))
    folder, filename = os.path.split(file)
    module = ModuleType(os.path.splitext(filename)[0])
    if folder and not os.path.isabs(folder) and "from ." in source:  # It imports relatively.
        module.__package__ = folder.replace(os.sep, ".").replace("/", ".")
        module.__name__ = f"{module.__package__}.{module.__name__}"
    vars(module).update({"__file__": path, "__builtins__": vars(builtins)})
    vars(module)[FAILED_ASSERTION] = failed_assertion
    # Tests may come from a file of the same name as the learner's, which must stay importable.
    known = sys.modules.get(module.__name__)
    if known is None or FAILED_ASSERTION in vars(known):
        sys.modules[module.__name__] = module
    return module


def parsed(source: str, file: str) -> list[ast.stmt]:
    """Return a test file's statements, with its asserts rewritten."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(source, file)
    if "assert " in source or "assert(" in source:  # Most unittest files are spared the walk.
        AssertRewriter().visit(tree)
    return tree.body


def run_statements(statements: list[ast.stmt], module: ModuleType) -> None:
    """Run some of a test file's top-level statements in its module."""
    namespace = vars(module)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.Module(statements, [])
        flags = future_flags(namespace)
        code: CodeType = compile(tree, namespace["__file__"], "exec", flags, dont_inherit=True)
    exec(code, namespace)


def future_flags(namespace: dict[str, object]) -> int:
    """Return the compiler's flags for what a module has imported from `__future__`."""
    has_annotations = namespace.get("annotations") is __future__.annotations
    return __future__.annotations.compiler_flag if has_annotations else 0


def conftest_sources(file: str, sources: dict[str, str]) -> dict[str, str]:
    """Return each conftest.py from the working folder down to a test file's, by its name."""
    folders = [""]
    if os.path.isabs(file):
        folders = [os.path.dirname(file)]
    else:
        for part in file.replace(os.sep, "/").split("/")[:-1]:
            folders.append(f"{folders[-1]}{part}/")
    found = {}
    for name in (os.path.join(folder, "conftest.py") for folder in folders):
        if name in sources:
            found[name] = sources[name]
        elif os.path.isfile(name):
            with open(name, encoding="utf-8") as stream:
                found[name] = stream.read()
    return found
