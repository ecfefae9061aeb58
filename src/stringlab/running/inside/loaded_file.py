"""A learner's file as Python holds it: imported as a module, or run as a program."""

import builtins
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import invalidate_caches
from itertools import compress
from sys import _getframe, modules, setrecursionlimit
from types import FrameType, ModuleType
from typing import Any

from ..._support.programs import write_files
from ..._support.subject import Subject
from ..protocol import COMPRESS, FILENAME, MODULE, NEXT, STEPS_LEFT, LoadRequest, Target
from .meter import Meter
from .surroundings import Surroundings, make_chance_repeatable

_PYTHONS_RECURSION_LIMIT = 1000
_FRAMES_ROUND_A_CALL = 4
"""Ours, between a request and the learner's function, and the meter's above its deepest call."""


class LoadedFile:
    """One file's module, and the folder round it."""

    def __init__(self, request: LoadRequest, meter: Meter, surroundings: Surroundings) -> None:
        self.request = request
        self.program = request.whole
        """What runs when the file is run as a program. A mutant takes its place for a while."""
        self.module = ModuleType(request.file.removesuffix(".py"))
        self._meter = meter
        self._surroundings = surroundings
        self._folder = os.getcwd()
        if request.file != FILENAME:  # Tests may open the file, or run it, by its own name.
            with suppress(OSError), open(FILENAME, "rb") as source:
                write_files({request.file: source.read()})
        if request.given_files and self._folder not in sys.path:
            sys.path.append(self._folder)

    def start_afresh(self) -> None:
        """Make an empty module for the top level to run in, and undo what earlier runs changed."""
        os.chdir(self._folder)
        if self.request.given_files:
            write_files(self.request.given_files)
            invalidate_caches()
        name = self.module.__name__
        self.module = modules[MODULE] = self._new_module(name)
        # The standard library must keep its own module, even for a homework named queue.py.
        if name not in sys.stdlib_module_names:
            modules[name] = self.module

    def subject(self, target: Target) -> Subject:
        """Return what `observe` needs to carry out a target's cases."""
        namespace = vars(self.module)
        if target.name not in ("", target.function) and target.function in namespace:
            namespace = namespace | {target.name: namespace[target.function]}
        return Subject(
            namespace.get(target.function, _undefined(target.function)),
            namespace,
            self._run_as_program,
            target.effects,
            self.request.file,
            self.request.given_files,
            FILENAME,
            self._surroundings.note_printed,
        )

    def _run_as_program(self) -> None:
        assert self.program
        module = self._new_module("__main__")
        real_main, modules["__main__"] = modules["__main__"], module
        try:
            exec(self.program, vars(module))
        finally:
            modules["__main__"] = real_main

    def _new_module(self, name: str) -> ModuleType:
        make_chance_repeatable()
        setrecursionlimit(_PYTHONS_RECURSION_LIMIT + _depth() + _FRAMES_ROUND_A_CALL)
        for file in self.request.given_files:  # A helper's own state starts afresh too.
            helper = file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            if file.endswith(".py") and helper not in sys.stdlib_module_names:
                modules.pop(helper, None)
        module = ModuleType(name)
        vars(module).update(__file__=self.request.file, __builtins__=builtins)
        vars(module).update({STEPS_LEFT: self._meter.steps_left(), NEXT: next, COMPRESS: compress})
        return module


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
