"""Get the model's answer to a case, among the modules and files beside the assignment."""

import ast
import builtins
import inspect
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import lru_cache, partial
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import TYPE_CHECKING, Any

from ..core.cases import Call, Case, Way
from ..core.files import read_file, scratch_folder
from ..core.folders import write_files
from ..core.observing import Subject
from ..core.validation import require, require_file_name
from ..source.nodes import Definition
from ..source.reading import decode_leniently

if TYPE_CHECKING:
    from .problem import Problem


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
        self.definitions = {node.name: node for node in tree.body if isinstance(node, Definition)}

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


class PackedModel:
    """What a pack holds in the place of a model: its answers, and how it looks from outside."""

    __name__ = "packed"

    def __init__(
        self,
        answers: dict[bytes, Any],
        required: Sequence[int],
        signature: str,
        is_whole_file: bool,
        is_one_definition: bool,
    ) -> None:
        self.__doc__ = ""  # A model's docstring is its statement.
        self.answers = answers
        """By the key of each case, in the cases' order."""
        self.required = required
        """The cases that must finish. The groups cannot tell, as others may have joined them."""
        self.signature = signature
        self.is_whole_file = is_whole_file
        self.is_one_definition = is_one_definition

    def __call__(self, *args: object, **kwargs: object) -> Any:
        """Look up the answer to a call."""
        return self.answers[Call(*args, **kwargs).key]


class Model:
    """Carries out cases with a problem's model. Use it in a `with`, inside `in_authors_folder`."""

    def __init__(self, problem: "Problem", file: str, given_files: Mapping[str, bytes]) -> None:
        self.files = given_files
        """The course's, which lie beside a program when it runs."""
        self._known = problem.packed.answers if problem.packed else None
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
            return self._known[case.key]
        if case.way is not Way.PROGRAM:
            return case.copy().observe(self._subject)
        # A program may write files, and must not do so among the author's own.
        authors_folder = Path.cwd()
        try:
            self._enter_scratch_folder()
            return case.observe(self._subject._replace(folder=self._scratch))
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


# Let an author's code use the modules and files beside the assignment.

AUTHORS_MODULE = "stringlab_assignment"
MOST_FILE_BYTES = 50_000_000


class LocalModules:
    """Finds the modules beside an assignment, for the author's own imports alone.

    The folder is not put on sys.path, as it may hold learners' files too, and the standard library
    tries to import some modules that do not exist.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.names: set[str] = set()
        """Those of the modules that were found."""
        self.files: list[Path] = []

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Look in the folder, if the author's code is asking. Python calls this last."""
        if path is not None or not self._is_author_asking(sys._getframe(1)):
            return None
        spec = PathFinder.find_spec(name, [str(self._folder)])
        if spec:
            self.names.add(name)
            self.files += [Path(spec.origin)] if spec.origin else []
        return spec

    def _is_author_asking(self, frame: FrameType) -> bool:
        while frame.f_back and frame.f_globals.get("__name__", "").startswith(
            ("importlib", "_frozen_importlib")
        ):
            frame = frame.f_back
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        is_model_program = frame.f_code.co_filename.startswith(str(self._folder / "_")[:-1])
        return package == AUTHORS_MODULE or package in self.names or is_model_program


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
        for name in [name for name in sys.modules if name.partition(".")[0] in modules.names]:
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
