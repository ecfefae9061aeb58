"""Share the worker's one interpreter between the grader and a learner's code."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp

_HIDDEN_MODULES = "stringlab", "js", "pyodide", "pyodide_js"
_ALWAYS_WATCHED = {"builtins", "sys", "time"}
_LEAVE_NO_TRACE = """__future__ abc bisect collections copy dataclasses datetime enum fractions
functools heapq itertools json math operator random re statistics string sys textwrap time typing
unicodedata"""
"""Ordinary use of these modules changes nothing that the next check could see."""
_IMPORT = re.compile(r"\bfrom\s+(\w+)[\w.]*\s+import\b|\bimport\s+([\w., \t]+)")
_UNSET = object()


class LearnersShare:
    """Stands in for a process: a folder, and modules in the state that a learner's code left."""

    def __init__(self) -> None:
        self.may_leave_traces = False
        """Whether the code may have changed something that is not put back."""
        self.folder = self._working_folder = Path(mkdtemp())
        self._path = list(sys.path)
        self._watched_modules = set(_ALWAYS_WATCHED)
        # The grader's is 64-bit, and a learner's "largest number" should be as large here.
        self._rebound: dict[str, dict[str, object]] = {"sys": {"maxsize": 2**63 - 1}}
        """What is set in each module while the learner's code runs."""

    def expect(self, code: str) -> None:
        """Get ready for the modules that some code imports."""
        imported = set(_imports_in(code)) & sys.stdlib_module_names
        harmless = imported & set(_LEAVE_NO_TRACE.split())
        self.may_leave_traces |= imported != harmless
        for name in harmless:  # Only a module that is loaded can be watched.
            import_module(name)
        self._watched_modules |= imported

    def close(self) -> None:
        """Remove the folder."""
        rmtree(self.folder, ignore_errors=True)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Put the interpreter into the state that the learner's code left, and then back."""
        modules = sys.modules
        our_folder, our_path, recursion_limit = Path.cwd(), sys.path[:], sys.getrecursionlimit()
        most_digits = sys.get_int_max_str_digits()
        hidden = {name: modules.get(name) for name in _HIDDEN_MODULES}
        namespaces = {name: vars(modules[name]) for name in self._watched_modules & modules.keys()}
        ours = {name: namespace.copy() for name, namespace in namespaces.items()}
        with suppress(OSError):  # The learner's code may have removed it.
            os.chdir(self._working_folder)
        sys.path[:] = self._path
        # Importing a module whose entry is None fails.
        modules.update(dict.fromkeys(_HIDDEN_MODULES))  # type: ignore[arg-type]
        for name, namespace in namespaces.items():
            namespace.update(self._rebound.get(name, {}))
        try:
            yield
        finally:
            # No builtin can be trusted until this loop is through.
            for name, namespace in namespaces.items():
                original = ours[name]
                self._rebound[name] = {
                    key: value
                    for key, value in namespace.items()
                    if original.get(key, _UNSET) is not value
                }
                namespace.update(original)
                for added in namespace.keys() - original.keys():
                    del namespace[added]
            modules.update(hidden)  # type: ignore[arg-type]
            self._path, sys.path[:] = sys.path[:], our_path
            sys.setrecursionlimit(recursion_limit)
            self.may_leave_traces |= sys.get_int_max_str_digits() != most_digits
            with suppress(OSError):
                self._working_folder = Path.cwd()
            os.chdir(our_folder)


def _imports_in(code: str) -> Iterable[str]:
    """Find the packages that some code may import. It need not be code that Python can read."""
    for package, names in _IMPORT.findall(code):
        yield from re.findall(r"(?<![.\w])\w+", package or names)
