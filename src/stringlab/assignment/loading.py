"""Open an assignment: run an author's file, or read a pack."""

import builtins
import linecache
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import ModuleType, TracebackType
from typing import NamedTuple

from .._support.errors import InputError
from .._support.files import read_file
from .._support.source import decode_leniently
from .assignment import Assignment, with_cases
from .cases import Cases
from .comparing import comparison
from .validation import AssignmentError

SIZE_LIMIT = 100_000_000
PACK_SUFFIX = ".pack"
MAKING_SECONDS = 60.0
_MODULE = "stringlab_assignment"


class Source(NamedTuple):
    """An assignment as bytes, which can be handed to a worker or put into a bundle."""

    name: str
    data: bytes
    seed: int | None = None

    @property
    def is_pack(self) -> bool:
        """Only a .py file is ever run, so a pack that holds code is just a damaged pack."""
        return not self.name.lower().endswith(".py")

    def load(self, cases: dict[str, Cases] | None = None) -> Assignment:
        """The assignment with its cases made, unless they are given. Raises InputError."""
        if self.is_pack:
            from .packs import unpack

            if self.seed is not None:
                raise InputError(
                    f"a pack's cases are fixed: another seed needs {self.name}'s source"
                )
            return unpack(self.data, self.name)
        with _mistakes_located(self.name):
            assignment = self._run()
            if self.seed is not None:
                assignment = assignment.replace(seed=self.seed)
            if cases:
                return with_cases(assignment, cases)
            _check_comparisons(assignment)
        return assignment

    def _run(self) -> Assignment:
        text, _ = decode_leniently(self.data, self.name)
        linecache.cache[self.name] = len(text), None, text.splitlines(keepends=True), self.name
        module = sys.modules[_MODULE] = ModuleType(_MODULE)
        # An author's prints must not end up in a report that a program reads.
        own_builtins = vars(builtins) | {"print": partial(print, file=sys.stderr)}
        vars(module).update(__file__=self.name, __builtins__=own_builtins)
        exec(compile(text, self.name, "exec", dont_inherit=True), vars(module))
        assignment = getattr(module, "assignment", None)
        if not isinstance(assignment, Assignment):
            raise AssignmentError("it must end by setting `assignment = Assignment(...)`")
        return assignment


def read_source(path: Path, seed: int | None = None) -> Source:
    if path.is_dir():
        raise InputError(f"{path} is a folder: name the assignment's .py file, or its pack")
    return Source(str(path), read_file(path, SIZE_LIMIT), seed)


def _check_comparisons(assignment: Assignment) -> None:
    for problem in assignment.problems:
        cases = assignment.cases[problem.name]
        is_right = comparison(problem, cases)
        if problem.compare and not all(map(is_right, cases.answers, cases.answers, cases.calls)):
            raise AssignmentError(
                f"compare= refuses one of {problem.name}'s own answers, or fails on it. "
                "It takes (got, expected) or (got, expected, args), and returns True or False",
                problem.compare,
            )


@contextmanager
def _mistakes_located(file: str) -> Iterator[None]:
    """Turn whatever goes wrong in an author's code into one message with its line."""
    timer = threading.Timer(MAKING_SECONDS, _interrupt, [threading.get_ident()])
    if sys.platform != "emscripten":  # It has no threads, and is given no author's code.
        timer.start()
    try:
        yield
    except (Exception, SystemExit, _TooSlow) as error:
        line = _line_of(error, file)
        if line is None and not isinstance(error, InputError | _TooSlow):
            raise  # None of the author's code was running, so the fault is ours.
        raise AssignmentError(
            f"{file}{f', line {line}' if line else ''}: {_cause(error)}"
        ) from None
    finally:
        timer.cancel()


class _TooSlow(BaseException):
    pass


def _interrupt(thread: int) -> None:
    import ctypes

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_TooSlow))


def _line_of(error: BaseException, file: str) -> int | None:
    if isinstance(error, SyntaxError) and error.filename == file:
        return error.lineno or 1
    for each in error.__cause__, error:
        line, entry = None, each and each.__traceback__
        while isinstance(entry, TracebackType):
            line = entry.tb_lineno if entry.tb_frame.f_code.co_filename == file else line
            entry = entry.tb_next
        if line:
            return line
    place = getattr(error, "place", None)
    return place[1] if place and place[0] == file else None


def _cause(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, _TooSlow):
        return f"still running after {MAKING_SECONDS:g} seconds: is this an endless loop?"
    cause = f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
    if isinstance(error, ModuleNotFoundError):
        return f"{cause}. An assignment is one file, so files beside it cannot be imported"
    return cause.replace(".__init__()", "()")
