"""Run a file as a program, with typed input and files, or a command.

The learner's process loads this module too.
"""

import builtins
import sys
from collections.abc import Mapping
from io import BytesIO, TextIOWrapper
from os import chmod, getcwd, listdir, makedirs, remove, stat, utime
from os.path import basename, dirname, isfile
from typing import Any

from .capturing import Capture
from .case import Case
from .subject import Observation, Subject, raised

EMPTY_FOLDER = ".stringlab-empty-folder"
"""A file of this name stands for the folder round it, and is not itself written."""
_real_open = builtins.open
_TIME_OF_A_RUNNER = rb"(?m)^((?:Ran \d+ tests?|=* ?\d+ (?:passed|failed).*)) in [\d.]+s.*$"
_HEADER_OF_PYTEST = rb"(?s)(?<= test session starts )=+\n.*?\n(?=collect)"
"""It lists the versions and the plugins of one machine."""


def observe_program(subject: Subject, case: Case) -> Observation:
    """Run a program in the working folder, and return its dialogue, exit status and files.

    The dialogue is a list of (who, text), where who is "printed", "prompt" or "typed".
    """
    own_files = {name: text.encode() for name, text in case["files"].items()}
    names_before = set(listdir())
    write_files(own_files)
    seen: dict[str, Any] = {}
    try:
        with _Terminal(subject, case) as terminal:
            try:
                subject.run_as_program()
                seen["exit status"] = 0
            except SystemExit as leaving:
                seen["exit status"] = _exit_status(leaving.code)
            except MemoryError:
                raise
            except Exception as error:
                seen["raised"] = raised(error, subject)
    finally:
        seen["files"] = _take_written_files(names_before, own_files, subject.given_files)
    seen["dialogue"] = terminal.dialogue
    return [seen]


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


def write_files(files: Mapping[str, bytes]) -> None:
    """Put files into the working folder, with a time of 0 so that any change to them shows."""
    for name, data in files.items():
        if dirname(name):
            makedirs(dirname(name), exist_ok=True)
        if basename(name) == EMPTY_FOLDER:
            continue
        with _real_open(name, "wb") as file:
            file.write(data)
        if data.startswith(b"#!"):
            chmod(name, 0o755)
        utime(name, (0, 0))


class _Terminal:
    """Stands in for the keyboard, the screen and the command line during a `with` block."""

    def __init__(self, subject: Subject, case: Case) -> None:
        self.dialogue: list[tuple[str, str]] = []
        self._output = Capture(subject.on_output)
        self._keyboard = TextIOWrapper(BytesIO(case["input"].encode()), "utf-8")
        self._argv = [subject.file, *case["args"]]

    def __enter__(self) -> "_Terminal":
        self._replaced = sys.stdin, sys.stdout, sys.argv, builtins.input, builtins.open
        sys.stdin, sys.stdout, sys.argv = self._keyboard, self._output, self._argv
        vars(builtins).update(input=self._input, open=self._open)
        return self

    def __exit__(self, *exception: object) -> None:
        sys.stdin, sys.stdout, sys.argv, builtins.input, builtins.open = self._replaced
        self._add("printed", self._output.take())

    def _input(self, prompt: object = "") -> str:
        self._add("printed", self._output.take())
        self._output.write(str(prompt))
        self._add("prompt", self._output.take())
        line = sys.stdin.readline()
        if not line:
            raise EOFError("EOF when reading a line")
        line = line.removesuffix("\n")
        self.dialogue.append(("typed", line))
        return line

    def _open(self, file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        if file == 0:  # As in open(0).read().
            return self._keyboard.buffer if "b" in mode else self._keyboard
        return _real_open(file, mode, *args, **options)

    def _add(self, who: str, text: str) -> None:
        if text:
            self.dialogue.append((who, text))


def _exit_status(code: object) -> int:
    if code is None:
        return 0
    return int(code) if isinstance(code, int) else 1  # As with sys.exit("a message").


def _take_written_files(
    names_before: set[str], own_files: Mapping[str, bytes], given_files: Mapping[str, bytes]
) -> dict[str, str]:
    """Read the files that a program made or changed, and put the folder back as it was."""
    made = set(listdir()) - names_before
    written = {}
    for name in sorted({*made, *own_files, *given_files}):
        exists = isfile(name)
        is_changed = exists and stat(name).st_mtime != 0
        if is_changed:
            with _real_open(name, encoding="utf-8", errors="replace") as file:
                written[name] = file.read()
        if name in given_files:
            if is_changed or not exists or name in own_files:
                write_files({name: given_files[name]})
        elif exists:
            remove(name)
    return written
