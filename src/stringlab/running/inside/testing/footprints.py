"""See what a test touches, so that an author's import can tell what each test is about."""

from collections.abc import Iterator
from contextlib import contextmanager
from os.path import abspath
from sys import addaudithook, settrace
from time import monotonic
from types import FrameType
from typing import Any

from ..lines import OFFSETS
from ..meter import Meter
from ..workspace import Workspace

_STARTS_A_PROCESS = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn"}
_MOST_CALLS = 100_000
"""Watching slows a test several times over, and these show well enough what it is about."""


class Footprints:
    """Notes the folder's functions that are called and its files that are opened, from now on."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._called: dict[tuple[str, int], None] = {}
        self._opened: dict[str, None] = {}
        self._starts_a_process = False
        self._calls_left = 0
        addaudithook(self._on_audit)

    @contextmanager
    def watching(self, notes: dict[str, Any], meter: Meter) -> Iterator[None]:
        """Add to `notes` what one variant of a test touches, and what it costs."""
        steps, start = meter.spent, monotonic()
        self._calls_left = _MOST_CALLS
        settrace(self._on_call)
        yield
        settrace(None)
        cost = {"steps": meter.spent - steps, "seconds": monotonic() - start}
        for what, value in (self.take() | cost).items():
            notes[what] = notes[what] + value if what in notes else value

    def _on_call(self, frame: FrameType, event: str, arg: object) -> None:
        """Note a call that the learner's own code did not make."""
        self._calls_left -= 1
        if not self._calls_left:
            settrace(None)
        caller = frame.f_back
        if caller and OFFSETS[caller.f_code.co_filename] is None:
            code = frame.f_code
            line = 0 if code.co_name == "<module>" else code.co_firstlineno
            self._called[code.co_filename, line] = None

    def take(self) -> dict[str, Any]:
        """Return what has been noted since this was last called."""
        file_at = self._workspace.file_at
        called = [(file_at(abspath(path)), line) for path, line in self._called if path[0] != "<"]
        taken = {
            "called": [(file, line) for file, line in called if file],
            "opened": [file for file in map(file_at, self._opened) if file],
            "starts a process": self._starts_a_process,
        }
        self._called, self._opened, self._starts_a_process = {}, {}, False
        return taken

    def _on_audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(args[0], int | bytes):
            self._opened[abspath(args[0])] = None
        self._starts_a_process |= event in _STARTS_A_PROCESS
