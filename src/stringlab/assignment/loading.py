"""Open an assignment: run an author's file, or read a pack."""

import linecache
import re
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.util import source_hash
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from ..core.cases import Way
from ..core.errors import InputError
from ..core.files import cache_folder, read_file, write_whole
from ..core.validation import AssignmentError
from ..source.reading import decode_leniently
from .answers import Cases, dump_cases, load_cases
from .assignment import Assignment
from .comparing import comparison
from .loaded import LoadedAssignment
from .model import AUTHORS_MODULE, in_authors_folder

SIZE_LIMIT = 100_000_000
PACK_SUFFIX = ".pack"
IMPORT_FORMAT = 2
"""Of what `assignment new --from` writes. Version 1 has no stamp."""
_FORMAT_STAMP = re.compile(r"(?m)^# stringlab import, version (\d{1,9})$")
MAKING_SECONDS = 60.0
"""How long an author's file may take to run and to make its cases."""


class Source(NamedTuple):
    """An assignment as bytes, which can be handed to a worker or put into a bundle."""

    name: str
    data: bytes
    seed: int | None = None
    """A seed to use in place of the assignment's own."""
    is_built_in: bool = False
    """Whether it comes with this package, whose tests hold its cases and answers steady."""
    folder: str = ""
    """Where the modules and files beside it are, as an absolute path."""

    @property
    def is_pack(self) -> bool:
        """Whether this is a pack, which is anything but a .py file.

        Only a .py file is ever run, so a pack that holds code is just a damaged pack.
        """
        return not self.name.lower().endswith(".py")

    def load(self, cases: Mapping[str, Cases] | None = None) -> LoadedAssignment:
        """Return the assignment with its cases, which are made now unless they are given.

        Raises InputError if it cannot be used.
        """
        if self.is_pack:
            from .packs import unpack  # Only here, to keep start-up short.

            if self.seed is not None:
                raise InputError(
                    f"a pack's cases are fixed: another seed needs {self.name}'s source"
                )
            return unpack(self.data, self.name)
        folder = Path(self.folder or ".").resolve()
        try:
            return self._load_code(cases, folder, working_folder=folder)
        except AssignmentError as error:
            # A file may also name its data from where the command is run.
            if not isinstance(error.__context__, FileNotFoundError) or folder == Path.cwd():
                raise
            with suppress(AssignmentError):
                return self._load_code(cases, folder, working_folder=Path.cwd())
            raise

    def _load_code(
        self, cases: Mapping[str, Cases] | None, folder: Path, working_folder: Path
    ) -> LoadedAssignment:
        # Whoever made the cases has already seen what the file prints.
        authors_print = _authors_print(sys.stdout, is_quiet=bool(cases))
        with _running_authors_code(self.name), in_authors_folder(folder, working_folder) as modules:
            written = self._run(authors_print)
            known: dict[str, Any] = {"folder": Path.cwd(), "local_modules": modules.files}
            if self.seed is not None:
                known |= {"seed": self.seed, "cases": {}}
            assignment = LoadedAssignment.of(written, **known | ({"cases": cases} if cases else {}))
            if not cases:
                _check_comparisons(assignment)
                _check_statements(assignment)
        return assignment

    def _run(self, authors_print: Callable[..., None]) -> Assignment:
        """Run the author's file, and return the `assignment` that it sets."""
        text, _ = decode_leniently(self.data, self.name)
        # The solved file and `assignment test` read the models' code from here.
        linecache.cache[self.name] = len(text), None, text.splitlines(keepends=True), self.name
        module = ModuleType(AUTHORS_MODULE)
        sys.modules[AUTHORS_MODULE] = module  # An author's dataclasses look for their module here.
        path = Path(self.folder, Path(self.name).name)
        vars(module).update(__file__=str(path), print=authors_print)
        if (stamp := _FORMAT_STAMP.search(text)) and int(stamp[1]) > IMPORT_FORMAT:
            raise AssignmentError("it was imported by a newer stringlab: update this one")
        exec(compile(text, self.name, "exec", dont_inherit=True), vars(module))
        assignment = getattr(module, "assignment", None)
        if not isinstance(assignment, Assignment):
            raise AssignmentError("it must end by setting `assignment = Assignment(...)`")
        return assignment


def _authors_print(our_output: object, is_quiet: bool) -> Callable[..., None]:
    """Make a `print` whose words never end up in a report that a program reads."""

    def authors_print(*values: object, **options: Any) -> None:
        if (options.get("file") or sys.stdout) not in (our_output, sys.stderr):
            print(*values, **options)  # It is being captured, or goes to a file of their own.
        elif not is_quiet:
            print(*values, **{**options, "file": sys.stderr})

    return authors_print


def read_source(path: Path, seed: int | None = None) -> Source:
    """Read an assignment's .py file or its pack, without running it."""
    if path.is_dir():
        raise InputError(f"{path} is a folder: name the assignment's .py file, or its pack")
    return Source(str(path), read_file(path, SIZE_LIMIT), seed, folder=str(path.parent.resolve()))


def _check_comparisons(assignment: LoadedAssignment) -> None:
    """Require that each `compare=` accepts the model's own answers."""
    for problem in assignment.problems:
        cases = assignment.cases[problem.name]
        if not problem.compare:
            continue
        is_right = comparison(problem, cases)
        if not all(map(is_right, cases.answers, cases.answers, cases.calls)):
            raise AssignmentError(
                f"compare= refuses one of {problem.name}'s own answers, or fails on it. "
                "It takes (got, expected) or (got, expected, args), and returns True or False",
                problem.compare,
            )


def _check_statements(assignment: LoadedAssignment) -> None:
    """Require that the `>>>` examples that learners will read are true."""
    for problem in assignment.problems_and_helpers():
        if problem.is_whole_file or Way.SUITE in assignment.cases[problem.name].ways:
            continue  # Its examples are the tests' business.
        if assignment.forgiving and (
            ">>>" in problem.statement or ">>>" in (problem.model.__doc__ or "")
        ):
            from .doctests import check_doctests  # Only here, to keep start-up short.

            check_doctests(problem, assignment.cases[problem.name])


@contextmanager
def _running_authors_code(file: str) -> Iterator[None]:
    """Limit the time of an author's code, and turn any error in it into a message with its line."""
    timer = threading.Timer(MAKING_SECONDS, _interrupt, [threading.get_ident()])
    if sys.platform != "emscripten":  # It has no threads, and is given no author's code.
        timer.start()
    try:
        yield
    except (Exception, SystemExit, _TooSlow) as error:
        line = _line_at_fault(error, file)
        if line is None and not isinstance(error, InputError | _TooSlow):
            raise  # None of the author's code was running, so the fault is ours.
        location = f"{file}, line {line}" if line else file
        raise AssignmentError(f"{location}: {_describe_cause(error)}") from None
    finally:
        timer.cancel()


class _TooSlow(BaseException):
    """Stops an author's code. It is no Exception, so their `except Exception` lets it by."""


def _interrupt(thread: int) -> None:
    """Raise _TooSlow in another thread. Unlike SIGALRM, this works on Windows too."""
    import ctypes

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_TooSlow))


def _line_at_fault(error: BaseException, file: str) -> int | None:
    """Return the line of the author's file that an error is about, if there is one."""
    if isinstance(error, SyntaxError) and error.filename == file:
        return error.lineno or 1
    # Where we wrapped the author's error in ours, theirs has the more exact line.
    line = _innermost_line(error.__cause__, file) or _innermost_line(error, file)
    if line:
        return line
    if isinstance(error, AssignmentError) and error.location:
        error_file, line = error.location
        if error_file == file:
            return line
    return None


def _innermost_line(error: BaseException | None, file: str) -> int | None:
    """Return the last line of `file` in an error's traceback."""
    line = None
    entry = error.__traceback__ if error else None
    while entry:
        if entry.tb_frame.f_code.co_filename == file:
            line = entry.tb_lineno
        entry = entry.tb_next
    return line


def _describe_cause(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, _TooSlow):
        return f"still running after {MAKING_SECONDS:g} seconds: is this an endless loop?"
    if isinstance(error, ModuleNotFoundError):
        return f"ModuleNotFoundError: {error}. If it is a library, install it beside stringlab"
    message = error.msg if isinstance(error, SyntaxError) else error
    cause = f"{type(error).__name__}: {message}"
    return cause.replace(".__init__()", "()")  # The author wrote Problem(), not Problem.__init__().


# Keep the cases of a built-in assignment between runs, as making them takes seconds.
#
# They depend only on this package's files and on Python, and the stored copy is used only while
# both are unchanged. An instructor's file may depend on anything, so its cases are never stored.

# A stored file is this line, a hash of the code, a hash of the cases, and the cases.
_FORMAT = b"stringlab cases 4\n"
_HASH_BYTES = 8
_PACKAGE = Path(__file__).parents[1]


def with_stored_cases(assignment: Assignment, folders: list[Path]) -> LoadedAssignment:
    """Give an assignment its stored cases, or make and store them.

    `folders` hold all the code that its cases and answers come from, beside the engine's.
    """
    header = _FORMAT + _hash_of_code([*folders, _PACKAGE / "assignment", _PACKAGE / "core"])
    paths = _paths(f"{Path(assignment.file).stem}.{sys.implementation.cache_tag}.cases")
    for path in paths:
        if data := _read_if_current(path, header):
            return LoadedAssignment.of(assignment, cases=load_cases(data))
    made = LoadedAssignment.of(assignment)
    data = dump_cases(made.cases)
    for path in paths:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, header + source_hash(data) + data)
            break
    return made


def _read_if_current(path: Path, header: bytes) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    body = stored[len(header) :]
    checksum, data = body[:_HASH_BYTES], body[_HASH_BYTES:]
    return data if stored.startswith(header) and checksum == source_hash(data) else None


def _hash_of_code(folders: list[Path]) -> bytes:
    files = list(_PACKAGE.glob("*.py"))
    for folder in folders:
        files += folder.rglob("*.py")
    sources = [file.read_bytes() for file in sorted(files, key=str)]
    return source_hash(b"\0".join([sys.version.encode(), *sources]))


def _paths(name: str) -> list[Path]:
    """List where the cases may be: beside the package's bytecode, or in the user's cache."""
    return [folder / name for folder in (_PACKAGE / "__pycache__", cache_folder()) if folder]
