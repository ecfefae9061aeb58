"""Find the test files, and the name under which they import the learner's file."""

import ast
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from ..._support.errors import InputError
from .python_file import Function, Import, PythonFile, imported_modules

TEST_PACKAGES = {"pytest", "gradescope_utils", "timeout_decorator"}
"""The packages for which stringlab has stand-ins."""
_TEST_FILE_NAME = re.compile(r"test.*\.py|.*_tests?\.py", re.IGNORECASE)
_NAME_OF_A_ROLE = re.compile(
    r"(^|[_-])(example|exemplar|sol|soln|solutions?|solved|answers?|starter|stub|template)$",
    re.IGNORECASE,
)
_NOT_SEARCHED = {"__pycache__", "node_modules", "venv", "site-packages"}
_DEEPEST = 4


def files_under(folder: Path) -> Iterator[Path]:
    """Yield the files of a folder and those below it, apart from hidden ones and caches."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(
            name for name in folders if name[0] != "." and name not in _NOT_SEARCHED
        )
        if len(Path(parent).relative_to(folder).parts) >= _DEEPEST:
            folders.clear()
        for name in sorted(names):
            if name[0] != "." and Path(parent, name).is_file():
                yield Path(parent, name)


def find_test_files(tests: Path, not_tests: list[Path]) -> tuple[list[PythonFile], list[Path]]:
    """Return the files that a test runner would take, and any others that seem to hold tests."""
    if tests.is_file():
        return [PythonFile.read(tests)], []
    named = []
    others = []
    for path in files_under(tests):
        if path.suffix != ".py" or any(path.samefile(other) for other in not_tests):
            continue
        if _TEST_FILE_NAME.fullmatch(path.name):
            named.append(PythonFile.read(path))
        elif holds_tests(path):
            others.append(path)
    if named:
        return named, others
    return [PythonFile.read(path) for path in others], []


def holds_tests(path: Path) -> bool:
    """Return whether a file has a function whose name starts with `test`."""
    try:
        tree = PythonFile.read(path).tree
    except InputError:
        return False
    return any(isinstance(node, Function) and node.name[:4] == "test" for node in ast.walk(tree))


def root_folder(solution: Path, tests: Path) -> Path:
    """Return the folder in which the tests are run, where the learner's file would be."""
    folder = tests.resolve() if tests.is_dir() else tests.resolve().parent
    if folder.is_relative_to(solution.resolve().parent):
        return solution.resolve().parent
    return folder.parent if folder.name in ("test", "tests") else folder


def learners_module(
    solution: PythonFile, tests: list[PythonFile], starter: PythonFile | None
) -> str:
    """Return the name of the learner's file, without `.py`: the one that the tests import."""
    own_name = solution.path.stem
    imported = []
    for file in tests:
        imported += imported_modules(file.tree)
    if starter and starter.path.stem in imported:
        return starter.path.stem

    defined = set()
    for name, statements in solution.binders.items():
        if not isinstance(statements[-1], Import):
            defined.add(name)
    supplied = {}
    for module in imported:
        package = module.partition(".")[0]
        is_library = package in sys.stdlib_module_names or package in TEST_PACKAGES
        if module != own_name and not is_library:
            taken = {name for file in tests for name in names_taken(file.tree, module)}
            if taken & defined or "*" in taken:
                supplied[module] = len(taken & defined)

    def is_absent(module: str) -> bool:
        folders = [solution.path.parent, *(file.path.parent for file in tests)]
        return not any((folder / f"{module}.py").exists() for folder in folders)

    if own_name in imported:
        # Tests may import a reference solution, as well as the learner's file that is not there.
        supplied = {name: count for name, count in supplied.items() if count and is_absent(name)}
    if supplied:
        module = max(supplied, key=lambda name: (supplied[name], is_absent(name)))
        if "." not in module:
            return module
        if own_name not in imported:
            raise InputError(
                f"the tests import the solution from a package, as {module}. A learner hands in "
                f"one file, so have them import {module.rpartition('.')[2]}"
            )
    has_better_name = starter and not _NAME_OF_A_ROLE.search(starter.path.stem)
    if starter and has_better_name and own_name not in imported:
        return starter.path.stem if _NAME_OF_A_ROLE.search(own_name) else own_name
    return own_name


def names_taken(tree: ast.AST, module: str) -> list[str]:
    """List the names that code takes from a module, by `from` or after a dot."""
    names = []
    aliases = module_aliases(tree, module)
    for node in ast.walk(tree):
        match node:
            case ast.ImportFrom(source, imported) if source == module:
                names += [alias.name for alias in imported]
            case ast.Attribute(ast.Name(owner), name) if owner in aliases:
                names.append(name)
    return names


def module_aliases(tree: ast.AST, module: str) -> set[str]:
    """Return the names that `import` statements give to a module."""
    aliases: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            aliases.update(alias.asname or module for alias in node.names if alias.name == module)
    return aliases


def imported_names(file: PythonFile, module: str, solution: PythonFile) -> dict[str, str]:
    """Map each name that `from` statements take from the solution to its name in the solution."""
    names = {}
    starred = [name for name in solution.binders if name[0] != "_" and name not in file.binders]
    for node in ast.walk(file.tree):
        if isinstance(node, ast.ImportFrom) and node.module == module:
            for alias in node.names:
                if alias.name == "*":
                    names.update({name: name for name in starred})
                else:
                    names[alias.asname or alias.name] = alias.name
    return names
