"""Give the learner's process an assignment's libraries, and what tests expect of a machine."""

import os
import sys
from collections.abc import Collection, Mapping, Sequence
from importlib.machinery import PathFinder
from typing import Any

from ..._support.programs import write_files


class _OnlySome:
    """Finds modules in a folder of installed packages, as if it held only those of a list."""

    def __init__(self, folder: str, names: Collection[str]) -> None:
        self._finder = sys.path_hooks[-1](folder)
        self._names = names

    def find_spec(self, name: str, target: Any = None) -> Any:
        return self._finder.find_spec(name, target) if name in self._names else None


def open_libraries(
    folders: Sequence[str], importable: Collection[str], records: Collection[str]
) -> None:
    """Show these modules, and these records of their installing. All else stays out of sight.

    So a verdict is the same on every machine that has the assignment's libraries.
    """
    for folder in folders:
        sys.path.append(folder)
        sys.path_importer_cache[folder] = _OnlySome(folder, set(importable))
    # A library may look through the records for its plugins, and import each.
    find_records = PathFinder.find_distributions

    def find_some_records(*args: Any, **options: Any) -> Any:
        return (
            each for each in find_records(*args, **options) if vars(each)["_path"].name in records
        )

    PathFinder.find_distributions = find_some_records  # type: ignore[method-assign]


def prepare_for_tests(
    home: str, folders: Sequence[str], commands: Mapping[str, tuple[str, str]]
) -> None:
    """Let tests start `python3`, the libraries' own `commands`, and the system's programs."""
    # pytest looks for its settings in every folder above the tests, and stops at the first.
    files = {"pytest.ini": ""}
    own_programs, pythons = os.path.join(home, "bin"), os.path.dirname(sys.executable)
    os.mkdir(own_programs)
    if sys.platform == "win32":
        os.environ["PYTHONPATH"] = os.pathsep.join(folders)
    else:
        # As a virtual environment, it is spared whatever this machine's Python has installed.
        files["pyvenv.cfg"] = f"home = {pythons}\ninclude-system-site-packages = false\n"
        packages = "lib/python{}.{}/site-packages".format(*sys.version_info)
        files[f"{packages}/libraries.pth"] = "\n".join(folders)
        for name in "python", "python3":
            os.symlink(sys.executable, os.path.join(own_programs, name))
        sys.executable = os.path.join(own_programs, "python3")
    for name, (module, function) in commands.items():
        code = f"import sys, {module} as module; sys.exit(module.{function}())"
        files[f"bin/{name}"] = f"#!{sys.executable}\n{code}\n"
        if sys.platform == "win32":
            files[f"bin/{name}.bat"] = f'@python "%~dp0{name}" %*\n'
    write_files({os.path.join(home, name): text.encode() for name, text in files.items()})
    path = os.pathsep.join(
        [own_programs, pythons if sys.platform == "win32" else os.environ["PATH"]]
    )
    os.environ.update(PATH=path, PYTHONDONTWRITEBYTECODE="1")
