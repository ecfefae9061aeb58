"""Give the learner's process an assignment's libraries, and what tests expect of a machine."""

import os
import sys
from collections.abc import Collection, Sequence
from importlib.machinery import PathFinder
from typing import Any

_SYSTEM_PATH = "/usr/local/bin", "/usr/bin", "/bin"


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


def prepare_for_tests(home: str, folders: Sequence[str], scripts: str) -> None:
    """Let tests start `python3` and other programs. `scripts` holds the libraries' own commands."""
    # pytest looks for its settings in every folder above the tests, and stops at the first.
    with open(os.path.join(home, "pytest.ini"), "w"):
        pass
    pythons = os.path.dirname(sys.executable)
    if sys.platform != "win32":
        # As a virtual environment, it is spared whatever this machine's Python has installed.
        with open(os.path.join(home, "pyvenv.cfg"), "w") as settings:
            settings.write(f"home = {pythons}\ninclude-system-site-packages = false\n")
        pythons = os.path.join(home, "bin")
        os.mkdir(pythons)
        for name in "python", "python3":
            os.symlink(sys.executable, os.path.join(pythons, name))
        sys.executable = os.path.join(pythons, "python3")
    os.environ.update(
        PATH=os.pathsep.join([pythons, scripts, *_SYSTEM_PATH]),
        PYTHONPATH=os.pathsep.join(folders),
        PYTHONDONTWRITEBYTECODE="1",
    )
