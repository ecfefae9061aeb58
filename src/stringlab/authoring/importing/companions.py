"""Find the helper modules and data files that the solution and the tests need."""

import ast
import fnmatch
import glob
import sys
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath

from ..._support.files import read_file
from .finding import TEST_PACKAGES, files_under
from .python_file import SIZE_LIMIT, PythonFile, doctest_code, names_used

_LONGEST_PATH = 200
_SHORTEST_PATTERN = 5
"""An f-string with fewer fixed characters, such as f"{name}.txt", could mean any file."""


class Companions:
    """Follows imports, and strings that name files, from one file to the next."""

    def __init__(self, root: Path, module: str, never: list[Path]) -> None:
        """`root` is where the tests run, `module` the learner's, and `never` is not to be taken."""
        self.contents: dict[str, bytes] = {}
        """The files that were found, by their names beside the learner's file."""
        self.modules: list[PythonFile] = []
        self.outside: dict[str, str] = {}
        """Each package that is neither here nor Python's own, and a file that imports it."""
        self.refused: list[str] = []
        """The names under which a file of `never` is imported."""
        self._root = root
        self._module = module
        self._never = {path.resolve() for path in never}

    def follow(self, file: PythonFile, name: str) -> None:
        """Take all that a file needs, given the name that it has beside the learner's file."""
        home = file.path.resolve().parent
        nodes = list(ast.walk(file.tree))
        for node in list(nodes):
            if isinstance(node, ast.Constant) and ">>>" in str(node.value):
                nodes += ast.walk(doctest_code(str(node.value)))
        # A file that knows where it is looks for data there; any other, in the working folder.
        data_folder = PurePosixPath(name).parent
        if "__file__" not in names_used(file.tree):
            data_folder = PurePosixPath()
        for node in nodes:
            if isinstance(node, ast.Import):
                for alias in node.names:
                    self._take_import(alias.name, [], file, home)
            elif isinstance(node, ast.ImportFrom):
                self._take_from(node, file, name)
            elif pattern := _path_pattern(node):
                self._take_data(pattern, home, data_folder)

    def take_code(self, path: Path, name: str) -> None:
        """Take a Python file under this name, and all that it needs."""
        if self._take(path, name):
            self.modules.append(PythonFile.read(path))
            self.follow(self.modules[-1], name)

    def _take_from(self, node: ast.ImportFrom, file: PythonFile, name: str) -> None:
        home = file.path.resolve().parent
        members = [alias.name for alias in node.names]
        if not node.level:
            self._take_import(node.module or "", members, file, home)
            return
        package = list(PurePosixPath(name).parts[: -node.level])
        base = file.path.resolve().parents[len(PurePosixPath(name).parts) - 1]
        parts = package + (node.module.split(".") if node.module else [])
        for member in members:
            self._take_module(base, [*parts, member])

    def _take_import(self, module: str, members: list[str], file: PythonFile, home: Path) -> None:
        parts = module.split(".")
        if parts[0] == self._module or parts[0] in TEST_PACKAGES:
            return
        for folder in home, self._root:
            is_namespace = (folder / parts[0]).is_dir() and parts[0] not in sys.stdlib_module_names
            if self._take_module(folder, parts) or is_namespace:
                for member in members:
                    self._take_module(folder, [*parts, member])
                return
        if parts[0] not in sys.stdlib_module_names:
            self.outside.setdefault(parts[0], file.path.name)

    def _take_module(self, folder: Path, parts: list[str]) -> bool:
        """Take a module and the packages above it. Return whether any of them is in the folder."""
        is_found = False
        for length in range(1, len(parts) + 1):
            stem = "/".join(parts[:length])
            for name in f"{stem}/__init__.py", f"{stem}.py":
                path = folder / name
                if not path.is_file():
                    continue
                is_found = True
                if path.resolve() in self._never:
                    self.refused.append(stem)
                else:
                    self.take_code(path, name)
        return is_found

    def _take_data(self, pattern: str, home: Path, data_folder: PurePosixPath) -> None:
        found = [(path, str(data_folder / name)) for path, name in _matches(home, pattern)]
        if home != self._root:
            found += _matches(self._root, pattern)
        if not found and "." in pattern:  # It may be the end of a path that is joined together.
            for path in self._all_files:
                name = path.relative_to(self._root).as_posix()
                if fnmatch.fnmatchcase(name, f"*/{pattern}"):
                    found.append((path, name))
        for path, name in found:
            # Code is taken only if it is imported, so that no other solution comes along.
            if path.suffix != ".py" and path.resolve() not in self._never:
                self._take(path, name)

    @cached_property
    def _all_files(self) -> list[Path]:
        return list(files_under(self._root))

    def _take(self, path: Path, name: str) -> bool:
        """Take a file, and return whether it is new."""
        if name in self.contents:
            return False
        self.contents[name] = read_file(path, SIZE_LIMIT)
        return True


def _path_pattern(node: ast.AST) -> str:
    """Return a string or an f-string as a pattern for files, or "" if it can be no path here."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        pattern = glob.escape(node.value)
    elif isinstance(node, ast.JoinedStr):
        pattern = ""
        for part in node.values:
            if isinstance(part, ast.Constant):
                pattern += glob.escape(str(part.value))
            elif not pattern.endswith("*"):
                pattern += "*"
        if len(pattern.replace("*", "")) < _SHORTEST_PATTERN:
            return ""
    else:
        return ""
    path = PurePosixPath(pattern)
    is_inside = path.parts and not path.is_absolute() and ".." not in path.parts
    is_path = pattern.isprintable() and len(pattern.encode()) < _LONGEST_PATH
    if not is_inside or not is_path or set(pattern) & set(":\\") or str(path)[0] == ".":
        return ""
    return str(path)


def _matches(folder: Path, pattern: str) -> Iterator[tuple[Path, str]]:
    """Yield each file that a pattern names, or whose folder it does, and its relative name."""
    for name in sorted(glob.glob(pattern, root_dir=folder)):  # noqa: PTH207
        match = folder / name
        # A folder of code or of tests is named for other reasons, such as for sys.path.
        if match.is_dir() and not any(match.glob("*.py")):
            for path in files_under(match):
                yield path, path.relative_to(folder).as_posix()
        elif match.is_file():
            yield match, match.relative_to(folder).as_posix()
