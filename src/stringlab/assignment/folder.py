"""Let an author's code use the modules and files beside the assignment."""

import io
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import FrameType, ModuleType

from .._support.files import read_file
from .validation import require, require_file_name

AUTHORS_MODULE = "stringlab_assignment"
MOST_FILE_BYTES = 50_000_000


class LocalModules:
    """Finds the modules beside an assignment, for the author's own imports alone.

    The folder is not put on sys.path, as it may hold learners' files too, and the standard library
    tries to import some modules that do not exist.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.paths: dict[str, str] = {}
        """The file of each module that was found, by the module's name."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Look in the folder, if the author's code is asking. Python calls this last."""
        if path is not None or not self._is_author_asking(sys._getframe(1)):
            return None
        spec = PathFinder.find_spec(name, [str(self._folder)])
        if spec:
            self.paths[name] = spec.origin or ""
        return spec

    def _is_author_asking(self, frame: FrameType) -> bool:
        while frame.f_back and frame.f_globals.get("__name__", "").startswith(
            ("importlib", "_frozen_importlib")
        ):
            frame = frame.f_back
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        is_model_program = frame.f_code.co_filename.startswith(str(self._folder / "_")[:-1])
        return package == AUTHORS_MODULE or package in self.paths or is_model_program


@contextmanager
def in_authors_folder(folder: Path, working_folder: Path | None = None) -> Iterator[LocalModules]:
    """Run an author's code in its folder, with no keyboard, and with its prints kept from ours."""
    modules = LocalModules(folder)
    before = Path.cwd(), sys.stdin, sys.dont_write_bytecode
    os.chdir(working_folder or folder)
    sys.stdin, sys.dont_write_bytecode = io.StringIO(), True
    sys.meta_path.append(modules)
    try:
        with redirect_stdout(sys.stderr):
            yield modules
    finally:
        sys.meta_path.remove(modules)
        os.chdir(before[0])
        sys.stdin, sys.dont_write_bytecode = before[1:]
        # Another assignment may have a module of the same name.
        for name in [name for name in sys.modules if name.partition(".")[0] in modules.paths]:
            del sys.modules[name]


def read_given_files(files: object, course: Mapping[str, bytes]) -> dict[str, bytes]:
    """Read an assignment's `files`, in which a folder stands for all that it holds.

    They lie in the `course` if there is one, and otherwise beside the assignment.
    """
    if isinstance(files, Mapping):  # They have been read already, or come from a pack.
        return _checked(dict(files))
    require(isinstance(files, list | tuple), "files must be a list of names")
    contents: dict[str, bytes] = {}
    for name in files:  # type: ignore[attr-defined]
        require_file_name(name)
        if course:
            found = {f: data for f, data in course.items() if f"{f}/".startswith(f"{name}/")}
            require(found, f"there is no file {name} in the course's folder")
        else:
            require(Path(name).exists(), f"there is no file {name} beside the assignment")
            found = _read_all(Path(name), top=Path())
        contents |= found
    return _checked(contents)


def read_folder(folder: object, field: str) -> dict[str, bytes]:
    """Read all that a folder beside the assignment holds, by the paths within it."""
    if isinstance(folder, Mapping):  # It has been read already, or comes from a pack.
        return _checked(dict(folder))
    if folder == "":
        return {}
    require(isinstance(folder, str | Path), f"{field} must be the name of a folder")
    path = Path(str(folder))
    require(path.is_dir(), f"there is no folder {folder} beside the assignment")
    return _checked(_read_all(path, top=path))


def _read_all(path: Path, top: Path) -> dict[str, bytes]:
    paths = sorted(path.rglob("*")) if path.is_dir() else [path]
    return {
        each.relative_to(top).as_posix(): read_file(each, MOST_FILE_BYTES)
        for each in paths
        if each.is_file() and "__pycache__" not in each.parts
    }


def _checked(contents: dict[str, bytes]) -> dict[str, bytes]:
    for name, data in contents.items():
        require_file_name(name)
        require(isinstance(data, bytes), "files must be a list of names")
    total = sum(map(len, contents.values()))
    require(total <= MOST_FILE_BYTES, f"the files pass the limit of {MOST_FILE_BYTES / 1e6:g} MB")
    return contents
