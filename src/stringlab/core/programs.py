"""Run a file as a program, with typed input and files; or run a command."""

import atexit
import builtins
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from io import FileIO, TextIOWrapper
from os import (
    chdir,
    dup,
    dup2,
    getcwd,
    getpid,
)
from types import ModuleType
from typing import Any

from .folders import LONGEST_OUTPUT, restore_folder, write_files
from .observing import Observation, Subject, as_raised

_real_open = builtins.open
_TIME_OF_A_RUNNER = rb"(?m)^((?:Ran \d+ tests?|=* ?\d+ (?:passed|failed).*)) in [\d.]+s.*$"
_HEADER_OF_PYTEST = rb"(?s)(?<= test session starts )=+\n.*?\n(?=collect)"
"""It lists the versions and the plugins of one machine."""
_KEEP_STATE = "logging", "fileinput", "concurrent"
"""A run gets its own copy of these, which matters where it cannot have its own process."""


def observe_program(
    subject: Subject, typed: str, args: list[str], files: Mapping[str, str]
) -> Observation:
    """Run a program in its scratch folder, and return its dialogue, exit status and files.

    The dialogue is a list of (who, text), where who is "printed", "prompt" or "typed".
    """
    chdir(subject.folder)
    own_files = {name: text.encode() for name, text in files.items()}
    write_files(own_files)
    seen: dict[str, Any] = {"exit status": 0}
    try:
        with _Terminal(subject, typed, args) as terminal, _as_a_process() as main:
            try:
                subject.run_as_program(main)
            except SystemExit as leaving:
                seen["exit status"] = _exit_status(leaving.code)
            except MemoryError:
                raise
            except Exception as error:
                seen = {"raised": as_raised(error, subject)}
    finally:
        written = restore_folder(subject.folder, subject.given_files, own_files)
    texts = {name: _as_text(data) for name, data in sorted(written.items())}
    return [seen | {"files": texts, "dialogue": terminal.dialogue}]


def observe_command(command: str) -> Observation:
    """Run a command in the working folder, and return its output and its exit status."""
    import re
    import subprocess  # Few assignments have commands, and these are slow to load.
    from tempfile import TemporaryFile

    # Files, since a pipe would let endless output fill our memory.
    with TemporaryFile() as output, TemporaryFile() as errors:
        status = subprocess.call(command, shell=True, stdout=output, stderr=errors)
        seen: dict[str, Any] = {"exit status": status}
        for what, file in ("printed", output), ("standard error", errors):
            file.seek(0)
            # Neither the time that unittest and pytest report nor the folder is the same twice.
            data = re.sub(_TIME_OF_A_RUNNER, rb"\1", file.read().replace(b"\r\n", b"\n"))
            data = re.sub(_HEADER_OF_PYTEST, b"", data)
            seen[what] = data.decode("utf-8", "replace").replace(getcwd(), ".")
    return [seen]


@contextmanager
def _as_a_process() -> Iterator[ModuleType]:
    """Give a new __main__. Then end as Python does: wait for threads, and run exit handlers."""
    main, process = ModuleType("__main__"), getpid()
    handlers: list[Callable[[], object]] = []
    threading = sys.modules.get("threading")
    earlier = [*threading.enumerate(), *vars(threading)["_threading_atexits"]] if threading else []
    set_aside = _take_modules() | {"__main__": sys.modules["__main__"]}
    real_register, real_exit = atexit.register, os._exit

    def register(function: Any, /, *args: Any, **options: Any) -> Any:
        handlers.append(lambda: function(*args, **options))
        return function

    def leave(status: int) -> None:
        if getpid() != process:
            real_exit(status)
        raise SystemExit(status)  # What it has printed must still be read.

    sys.modules["__main__"], atexit.register, vars(os)["_exit"] = main, register, leave
    try:
        yield main
        if threading := sys.modules.get("threading"):
            _wait_for_threads(threading, [*earlier, threading.current_thread()])
        for handler in reversed(handlers):
            with suppress(Exception, SystemExit):  # Python prints it, and goes on.
                handler()
        vars(main).clear()  # This closes the files that it has left open.
    finally:
        atexit.register, vars(os)["_exit"] = real_register, real_exit
        _take_modules()
        sys.modules.update(set_aside)


def _wait_for_threads(threading: ModuleType, earlier: list[object]) -> None:
    """Stop the pools and wait for the threads that are not `earlier` ones, as Python would."""
    for stop_pool in vars(threading)["_threading_atexits"]:
        if stop_pool not in earlier:
            stop_pool()
    while waited := [t for t in threading.enumerate() if not t.daemon and t not in earlier]:
        waited[0].join()


def _take_modules() -> dict[str, ModuleType]:
    if sys.modules.keys().isdisjoint(_KEEP_STATE):
        return {}
    names = [name for name in sys.modules if name.partition(".")[0] in _KEEP_STATE]
    return {name: sys.modules.pop(name) for name in names}


class _Dialogue(FileIO):
    """Standard output, which also tells of each write, so that endless printing can be stopped."""

    def __init__(self, on_output: Callable[[Any], object]) -> None:
        super().__init__(1, "w", closefd=False)
        self._on_output = on_output

    def write(self, data: Any) -> int:
        self._on_output(data)
        return super().write(data)


class _Terminal:
    """Puts files behind standard input and output during a `with` block, and notes each prompt."""

    def __init__(self, subject: Subject, typed: str, args: list[str]) -> None:
        self.dialogue: list[tuple[str, str]] = []
        self._subject = subject
        self._typed, self._args = typed, args
        self._turns: list[tuple[str, int, str | None]] = []
        """Who wrote the output up to each offset, and what was typed then."""
        self._cleanup = ExitStack()

    def __enter__(self) -> "_Terminal":
        cleanup = self._cleanup
        keyboard, self._output = (cleanup.enter_context(_nameless_file()) for _ in range(2))
        keyboard.write(self._typed.encode())
        keyboard.seek(0)
        for descriptor, file in enumerate([keyboard, self._output]):
            real = dup(descriptor)
            cleanup.callback(os.close, real)
            cleanup.callback(dup2, real, descriptor)
            dup2(file.fileno(), descriptor)
        stdin = _real_open(0, encoding="utf-8", closefd=False)
        stdout = TextIOWrapper(
            _Dialogue(self._subject.on_output), "utf-8", "replace", "\n", write_through=True
        )
        streams = {"stdin": stdin, "__stdin__": stdin, "stdout": stdout, "__stdout__": stdout}
        replacements = streams | {"argv": [self._subject.file, *self._args]}
        cleanup.callback(vars(sys).update, {name: vars(sys)[name] for name in replacements})
        cleanup.callback(vars(builtins).update, input=builtins.input)
        vars(sys).update(replacements)
        vars(builtins).update(input=self._input)
        return self

    def __exit__(self, *exception: object) -> None:
        with self._cleanup:
            with suppress(Exception):  # The program may have closed it, or put anything there.
                sys.stdout.flush()
            size = self._output.seek(0, os.SEEK_END)
            self._output.seek(0)
            data = self._output.read(min(size, LONGEST_OUTPUT))
        start = 0
        for who, end, typed in [*self._turns, ("printed", len(data), None)]:
            if text := data[start:end].decode("utf-8", "replace"):
                self.dialogue.append((who, text))
            if typed is not None:
                self.dialogue.append(("typed", typed))
            start = end

    def _input(self, prompt: object = "", /, **keywords: object) -> str:
        if keywords:
            raise TypeError("input() takes no keyword arguments")
        self._turns.append(("printed", self._written(), None))
        sys.stdout.write(str(prompt))
        end, line = self._written(), sys.stdin.readline()
        self._turns.append(("prompt", end, line.removesuffix("\n") if line else None))
        if not line:
            raise EOFError("EOF when reading a line")
        return line.removesuffix("\n")

    def _written(self) -> int:
        sys.stdout.flush()
        # Some versions of Pyodide cannot fstat a file that has no name.
        return int(self._output.seek(0, os.SEEK_END))


def _nameless_file() -> Any:
    if hasattr(os, "memfd_create"):
        return FileIO(os.memfd_create("stream"), "r+")
    from tempfile import TemporaryFile  # It is slow to load.

    return TemporaryFile(buffering=0)


def _as_text(data: bytes) -> str:
    return data.decode("utf-8", "replace").replace("\r\n", "\n").replace("\r", "\n")


def _exit_status(code: object) -> int:
    if code is None:
        return 0
    return int(code) if isinstance(code, int) else 1  # As with sys.exit("a message").
