"""The folder in which a learner's files lie over the course's, and the modules that they become."""

import builtins
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from itertools import compress
from os import chdir, sep
from os.path import abspath, dirname, join, normpath
from sys import _getframe, modules, setrecursionlimit
from types import CodeType, FrameType, ModuleType
from typing import Any, cast

from ...core.folders import restore_folder, write_files
from ...core.observing import Subject
from ..protocol import COMPRESS, FILENAME, NEXT, STEPS_LEFT, LoadRequest, Target
from .lines import lines_in, set_learners_files
from .meter import Meter
from .surroundings import Surroundings, make_chance_repeatable

_PYTHONS_RECURSION_LIMIT = 1000
_FRAMES_ROUND_A_CALL = 4
"""Room for our own frames: those that call the learner's function, and the meter's."""
_PYTHONS_COMPILER = SourceFileLoader.source_to_code
_SIGNS_OF_A_PROJECT = {"setup.py", "setup.cfg", "pyproject.toml"}


class Workspace:
    """One learner's work in a folder. Python imports it, and gets code that counts its steps."""

    def __init__(
        self, request: LoadRequest, folder: str, meter: Meter, surroundings: Surroundings
    ) -> None:
        self.request = request
        self.folder = folder
        self.module: ModuleType | None = None
        """The file whose statements we run one at a time, if any is."""
        self._meter = meter
        self._surroundings = surroundings
        self._files = request.course_files | request.own_files
        """What the folder holds at a fresh start."""
        if request.statements is not None:  # `inspect` finds the statements' text there.
            self._files.setdefault(FILENAME, request.listing)
        self._is_written = False
        self._sources = dict(request.own_files)
        self._code = {file: code for file, (_, code) in request.compiled.items()}
        self._file_at = {self.path_of(file): file for file in request.compiled}
        set_learners_files({self.path_of(f): offset for f, (offset, _) in request.compiled.items()})
        self._outer_path = sys.path[:]
        self._shadowed = self._take_shadowed_modules() if request.suite else {}
        self._outer_modules = set(modules)
        SourceFileLoader.source_to_code = lambda *args, **options: self._compile(*args, **options)  # type: ignore[method-assign]

    def close(self) -> None:
        """Take the folder and its modules out of Python again."""
        self._forget(self.imported())
        modules.update(self._shadowed)
        sys.path[:] = self._outer_path
        SourceFileLoader.source_to_code = _PYTHONS_COMPILER  # type: ignore[method-assign]

    def path_of(self, file: str) -> str:
        """Return the absolute path of a file in the folder."""
        return normpath(join(self.folder, file))

    def file_at(self, path: object) -> str:
        """Return the name in the folder of the file at a path, or "" if it lies elsewhere."""
        if type(path) is not str or not path.startswith(self.folder + sep):
            return ""
        return normpath(path[len(self.folder) + 1 :]).replace(sep, "/")

    def start_afresh(self) -> None:
        """Put the folder back as it was, and forget what was imported from the folder."""
        request = self.request
        chdir(self.folder)
        if not self._is_written:
            write_files(self._files)
        restore_folder(self.folder, self._files)
        self._is_written = True
        invalidate_caches()
        own_folder = dirname(self.path_of(request.file))
        if request.suite:  # As under `python -m`.
            sys.path[:] = [self.folder, *self._outer_path]
            if not _SIGNS_OF_A_PROJECT.isdisjoint(request.course_files):
                sys.path.append(self.path_of("src"))  # As after `pip install -e .`.
        else:  # The standard library keeps its own module, even for a homework named queue.py.
            sys.path[:] = dict.fromkeys([*self._outer_path, own_folder, self.folder])
        self._reset_python()
        if request.statements is None:
            return
        name = request.file.removesuffix(".py").replace("/", ".")
        self.module = self._new_module(name)
        self.module.__spec__ = spec_from_file_location(name, self.path_of(request.file))
        if name not in sys.stdlib_module_names:
            modules[name] = self.module

    def import_file(
        self, run_statements: Callable[[], None], run: Callable[[CodeType], Any]
    ) -> None:
        """Load the file by calling `run_statements`, at the point where Python would import it.

        Python first runs each __init__.py above the file, which may itself import the file.
        `run` executes the code that starts this import, and must catch its errors and limit it.
        """
        file = self.request.file
        packages = [file[:end] for end, character in enumerate(file) if character == "/"]
        if not self.module or not any(self._files.get(f"{up}/__init__.py") for up in packages):
            run_statements()
            return
        name = self.module.__name__
        loader = _StatementLoader(self.module, run_statements)
        modules.pop(name, None)
        sys.meta_path.insert(0, loader)
        try:
            run(compile(f"__import__({name!r})", "<import>", "exec"))
        finally:
            sys.meta_path[:] = [each for each in sys.meta_path if each is not loader]
            modules[name] = self.module
        if not loader.has_run:  # A package has failed, as it will again if the file needs it.
            run_statements()

    def imported(self) -> dict[str, ModuleType]:
        """Return the modules that have come from the folder, by their names."""
        found = {}
        for name in modules.keys() - self._outer_modules:
            attributes = getattr(modules[name], "__dict__", {})
            # A folder without an __init__.py is a package too.
            places = getattr(attributes.get("__path__"), "_path", [attributes.get("__file__")])
            if any(map(self.file_at, places)):
                found[name] = modules[name]
        return found

    def module_of(self, file: str) -> ModuleType | None:
        """Return the module of one of the learner's files, if it has been imported."""
        if self.module and file == self.request.file:
            return self.module
        found = self.imported().values()
        return next((each for each in found if self.file_at(each.__file__) == file), None)

    def subject(self, target: Target) -> Subject:
        """Return what `observe` needs to carry out a target's cases."""
        namespace = vars(self.module) if self.module else {}
        if target.name not in ("", target.function) and target.function in namespace:
            namespace = namespace | {target.name: namespace[target.function]}
        return Subject(
            namespace.get(target.function, _undefined(target.function)),
            namespace,
            self._run_as_program,
            target.effects,
            self.request.file,
            self._files,
            lines_in,
            self._surroundings.note_printed,
            self.folder,
        )

    @contextmanager
    def changed(self, files: dict[str, tuple[bytes, CodeType]]) -> Iterator[None]:
        """Give some of the learner's files another text and code, then put every module back."""
        request = self.request
        before = self.imported()
        namespaces = [vars(module) for module in {*before.values(), *filter(None, [self.module])}]
        originals = [dict(namespace) for namespace in namespaces]
        original_code = dict(self._code)
        self._code |= {file: code for file, (_, code) in files.items()}
        if request.suite:  # A test may read the file, or run it in another process.
            self._write({file: data for file, (data, _) in files.items()})
        try:
            yield
        finally:
            self._code = original_code
            if request.suite:
                self._write({file: request.own_files[file] for file in files})
            self._forget(self.imported().keys() - before.keys())
            for namespace, original in zip(namespaces, originals, strict=True):
                namespace.update(original)
                for added in namespace.keys() - original.keys():
                    del namespace[added]

    def share_new_definitions(self, before: dict[str, Any], module: ModuleType) -> None:
        """Hand a module's replaced functions and classes to the modules that had imported them."""
        now = vars(module)
        new = {
            id(old): now[name]
            for name, old in before.items()
            if callable(old) and now.get(name, old) is not old
        }
        for other in self.imported().values():
            namespace = vars(other)
            namespace.update({n: new[id(old)] for n, old in namespace.items() if id(old) in new})

    def _write(self, sources: dict[str, bytes]) -> None:
        self._sources |= sources
        write_files({self.path_of(file): data for file, data in sources.items()})

    def _compile(self, loader: Any, data: Any, path: Any, *args: Any, **options: Any) -> Any:
        """Compile a module as Python does, but hand back the metered code if it is a learner's."""
        code = _PYTHONS_COMPILER(loader, data, path, *args, **options)
        file = self._file_at.get(abspath(path), "")
        metered = self._code.get(file)
        return (
            named_code(metered, code.co_filename)
            if metered and data == self._sources[file]
            else code
        )

    def _take_shadowed_modules(self) -> dict[str, ModuleType]:
        """Unload each module of ours that a file's name hides, as statistics.py would."""
        files = [*self.request.course_files, *self.request.own_files]
        names = {file.removesuffix(".py") for file in files if file.endswith(".py")}
        return {name: modules.pop(name) for name in names if name in modules and name[0] != "_"}

    def _run_as_program(self, module: ModuleType) -> None:
        self._reset_python()
        vars(module).update(vars(self._new_module("__main__")))
        path = self.path_of(self.request.file)
        offset, _ = self.request.compiled.get(self.request.file, (0, None))
        if not (code := self._code.get(self.request.file)):  # Let Python say what is wrong with it.
            with open(path, "rb") as source:
                code = compile(source.read(), path, "exec", dont_inherit=True)
        exec(named_code(code, path) if offset else code, vars(module))

    def _reset_python(self) -> None:
        make_chance_repeatable()
        setrecursionlimit(_PYTHONS_RECURSION_LIMIT + _depth() + _FRAMES_ROUND_A_CALL)
        self._forget([name for name, each in self.imported().items() if each is not self.module])
        # Among the builtins, a test that looks for global variables does not see them.
        vars(builtins).update(
            {STEPS_LEFT: self._meter.steps_left(), NEXT: next, COMPRESS: compress}
        )

    def _new_module(self, name: str) -> ModuleType:
        module = ModuleType(name)
        vars(module).update(__file__=self.path_of(self.request.file), __builtins__=builtins)
        return module

    def _forget(self, names: Any) -> None:
        for name in list(names):
            del modules[name]


class _StatementLoader:
    """Finds one module for Python's import, and loads it by running its statements."""

    def __init__(self, module: ModuleType, run_statements: Callable[[], None]) -> None:
        self.has_run = False
        self._module = module
        self._run_statements = run_statements

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name != self._module.__name__:
            return None
        return spec_from_file_location(name, self._module.__file__, loader=cast(Any, self))

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self._module

    def exec_module(self, module: ModuleType) -> None:
        self.has_run = True
        self._run_statements()


def named_code(code: CodeType, filename: str) -> CodeType:
    """Return code, and all the code inside it, as if it had been compiled from this file."""
    inner = [
        named_code(each, filename) if type(each) is CodeType else each for each in code.co_consts
    ]
    return code.replace(co_filename=filename, co_consts=tuple(inner))


def _undefined(name: str) -> Callable[..., Any]:
    """Stand in for a function whose def has failed, and fail as Python would."""

    def undefined(*args: object, **kwargs: object) -> None:
        raise NameError(f"name {name!r} is not defined")

    return undefined


def _depth() -> int:
    """Count the frames that are running."""
    depth = 0
    frame: FrameType | None = _getframe(1)
    while frame:
        depth += 1
        frame = frame.f_back
    return depth
