"""The program of the child process. It arrives as bytecode, and imports nothing of stringlab.

Requests come marshalled on standard input. Replies are JSON lines on standard output, which the
parent can read without trusting them: [new results, CPU seconds, whether done].
Standard error is a small file, where the index of the running step outlives a sudden death.
"""

import builtins
import json
import marshal
import mmap
import os
import re
import sys
import time
from _thread import allocate_lock, start_new_thread
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import CodeType, FunctionType

FILENAME = "hw3b.py"
HEARTBEAT_SECONDS = 0.05
LONGEST_ANSWER = 2000
MOST_ODD_RESULTS = 200
WINDOWED = ("tkinter", "turtle", "turtledemo", "idlelib", "webbrowser", "antigravity")


class AskedForInput(BaseException):
    """Not an Exception, so that a learner's `except Exception` cannot ask again for ever."""


class StandIn:
    """Takes the place of a module that is missing or would open a window, and does nothing."""

    __all__: Sequence[str] = ()

    def __getattr__(self, name: str) -> "StandIn":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: object, **kwargs: object) -> object:
        is_decorating = len(args) == 1 and isinstance(args[0], FunctionType)
        return args[0] if is_decorating else self

    def __mro_entries__(self, bases: object) -> tuple[type, ...]:
        return (type("Base", (), {"__init__": lambda *args, **kwargs: None}),)

    def __bool__(self) -> bool:
        return False


StandIn.__name__ = "missing module"  # As a learner meets it, in an error message.


class NoBorrowing(StandIn):
    """Takes the place of stringlab, whose functions would be the answers."""

    def __call__(self, *args: object, **kwargs: object) -> object:
        raise ImportError("stringlab's own answers cannot be used in a submission")


class Learner:
    """The learner's module, and the requests that run it. Each step appends one result."""

    def __init__(self, progress: memoryview) -> None:
        self.progress = progress
        self.results: list[object] = []
        self.namespace: dict[str, object] = {}
        self.graded_names: Sequence[str] = ()
        self.stood_in: dict[str, None] = {}
        self.has_unknown_names = False

    def load(self, statements: list[CodeType], graded_names: list[str]) -> None:
        self.graded_names = graded_names
        own = {"__import__": self._import, "input": _refuse_input, "exit": _exit, "quit": _exit}
        self.namespace = {
            "__name__": "hw3b",
            "__file__": FILENAME,
            "__builtins__": vars(builtins) | own,
        }
        # Dataclasses and the like look their module up by name.
        sys.modules["hw3b"] = type(sys)("hw3b")
        for index, statement in enumerate(statements):
            self.progress[0] = index
            try:
                exec(statement, self.namespace)
                self.results.append("")
            except BaseException as error:
                # `from graphics import *` would have defined names that we cannot know.
                is_ours = self.has_unknown_names and isinstance(error, NameError)
                self.results.append("" if is_ours else _describe_error(error))

    def functions(self) -> None:
        self.results += [name for name, value in self.namespace.items() if callable(value)]

    def stand_ins(self) -> None:
        self.results += self.stood_in

    def call(self, name: str, calls: list[tuple[object, ...]], seconds: float) -> None:
        function: Callable[..., object] = self.namespace.get(name)  # type: ignore[assignment]
        progress, record, clock = self.progress, self.results.append, time.monotonic
        deadline, odd_results = clock() + seconds, 0
        for index, args in enumerate(calls):
            progress[0] = index
            try:
                answer = function(*args)
                if type(answer) is not str or len(answer) > LONGEST_ANSWER:
                    answer = _describe_value(answer)
                    odd_results += 1
            except BaseException as error:
                answer = _describe_error(error)
                odd_results += MOST_ODD_RESULTS if isinstance(error, MemoryError) else 1
            record(answer)
            if odd_results >= MOST_ODD_RESULTS or clock() > deadline:
                break

    def _import(
        self,
        name: str,
        globals: None = None,
        locals: None = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> object:
        package = name.partition(".")[0]
        if package == "stringlab":
            NoBorrowing.__all__ = self.graded_names
            return NoBorrowing()
        if not level and package not in WINDOWED:
            with suppress(ModuleNotFoundError):
                is_new = package not in sys.modules
                module = __import__(name, fromlist=fromlist)
                if package == "random" and is_new:
                    module.seed(0)  # The same file must get the same report.
                return module
        self.stood_in[package] = None
        self.has_unknown_names |= "*" in (fromlist or ())
        return StandIn()


def _refuse_input(prompt: object = "") -> str:
    raise AskedForInput


def _exit(code: object = None) -> None:
    raise SystemExit(code)


def _steady(text: str) -> str:
    """Without the memory addresses that would differ from run to run."""
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text[:300])


def _describe_value(value: object) -> list[object]:
    kind = type(value)
    if type(value) is str:
        return ["value", "str", value[:LONGEST_ANSWER], None]
    if kind.__module__ == "builtins":
        with suppress(Exception):
            return ["value", kind.__name__, _steady(repr(value)), None]
    name = kind.__name__ if kind.__name__ != "str" else "imitation str"
    return ["value", name, f"<{name} object>", None]


def _describe_error(error: BaseException) -> list[object]:
    line, entry, message = None, error.__traceback__, ""
    while entry:
        if entry.tb_frame.f_code.co_filename == FILENAME:
            line = entry.tb_lineno
        entry = entry.tb_next
    with suppress(Exception):
        message = _steady(str(error))
    return ["error", type(error).__name__, message, line]


class Replies:
    """Sends new results, and a heartbeat while a request runs."""

    def __init__(self, descriptor: int, results: list[object]) -> None:
        self.stream, self.results = os.fdopen(descriptor, "w"), results
        self.lock, self.is_busy = allocate_lock(), False

    def send(self, done: bool) -> None:
        with self.lock:
            if not self.is_busy:
                return
            self.is_busy = not done
            new = self.results[:]
            del self.results[: len(new)]
            try:
                print(json.dumps([new, time.process_time(), done]), file=self.stream, flush=True)
            except OSError:
                _die()

    def beat(self) -> None:
        sleep = time.sleep
        while True:
            sleep(HEARTBEAT_SECONDS)
            with suppress(MemoryError):
                self.send(done=False)


def _die() -> None:
    """The parent is gone: take along whatever the learner's code started."""
    if hasattr(os, "killpg") and os.getpgrp() == os.getpid():
        os.killpg(0, 9)
    os._exit(1)


def _set_limits(limits: dict[str, int]) -> None:
    try:
        import resource
    except ImportError:
        return
    for name, value in limits.items():
        with suppress(ValueError, OSError):
            resource.setrlimit(getattr(resource, name), (value, value))


def main(limits: dict[str, int]) -> None:
    requests = os.fdopen(os.dup(0), "rb")
    learner = Learner(memoryview(mmap.mmap(os.dup(2), 8)).cast("q"))
    replies = Replies(os.dup(1), learner.results)
    for descriptor in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    start_new_thread(replies.beat, ())
    _set_limits(limits)
    # A recursive answer breaks the rules, but can still be right on the longest input.
    sys.setrecursionlimit(5000)
    replies.is_busy = True
    replies.send(done=True)
    while size := int.from_bytes(requests.read(4), "big"):
        method, *args = marshal.loads(requests.read(size))
        replies.is_busy = True
        getattr(learner, method)(*args)
        replies.send(done=True)
    _die()
