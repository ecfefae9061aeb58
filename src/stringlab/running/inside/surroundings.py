"""The Python that a learner's code meets: plain, but repeatable, and never waiting for a person."""

import builtins
import os
import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from io import BufferedWriter, RawIOBase, TextIOWrapper
from types import FunctionType
from typing import Any

from .lines import OFFSETS
from .meter import Meter

STEPS_PER_SECOND_ASLEEP = 2_000_000
KEPT_PRINT_BYTES = 4000
_LONGEST_SLEEP_SECONDS = 1e6
_REAL_BUILTINS = dict(vars(builtins))
_HOW_TO_GET_HELP = "Type help(object) for help about an object, as in help(str.find)."
_SEE_THE_DOCUMENTATION = "See the documentation of Python."
_real_seed = random.Random.seed


class _Prints(RawIOBase):
    """Keeps the start of what is printed. A byte costs a step, so endless printing ends too."""

    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self.kept = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.kept += data[: max(KEPT_PRINT_BYTES - len(self.kept), 0)]
        self._meter.spent += len(data)
        return len(data)


class _Output(TextIOWrapper):
    def close(self) -> None:
        """Stay open, even after a learner's `sys.stdout.close()`."""


class Surroundings:
    """Sets up builtins, output and sleep for each run of a learner's top level."""

    def __init__(self, meter: Meter, sleep: Callable[[float], None]) -> None:
        self._meter = meter
        self._real_sleep = sleep
        self._stand_ins: Sequence[str] = ()
        self._prints = _Prints(meter)
        self._output = _Output(BufferedWriter(self._prints), "utf-8", "replace", "\n")
        self._flush = self._output.flush

    def reset(self, stand_ins: Sequence[str], graded_names: Sequence[str]) -> None:
        """Set everything up afresh, undoing what an earlier run of the file may have changed."""
        self._stand_ins = stand_ins
        NoBorrowing.__all__ = graded_names
        vars(builtins).update(_REAL_BUILTINS, __import__=self._import, **STAND_IN_BUILTINS)
        sys.stdout = sys.stderr = self._output
        time.sleep = self._sleep  # type: ignore[assignment]

    @contextmanager
    def real_input(self) -> Iterator[None]:
        """Give tests Python's own `input`, since they may put what is typed into sys.stdin."""
        builtins.input = _REAL_BUILTINS["input"]
        yield
        vars(builtins).update(input=STAND_IN_BUILTINS["input"])
        sys.stdout = sys.stderr = self._output

    def note_printed(self, data: Any) -> None:
        """Count, and keep the start of, bytes that were printed while a case captured them."""
        self._prints.write(data)

    def take_printed(self) -> str:
        """Return what was printed since this was last called."""
        try:
            self._flush()
        except ValueError:  # The learner's code has detached the stream.
            return ""
        text = self._prints.kept.decode("utf-8", "replace")
        self._prints.kept.clear()
        return text

    def _sleep(self, seconds: float) -> None:
        charged_seconds = min(max(seconds, 0), _LONGEST_SLEEP_SECONDS)
        self._meter.charge(int(charged_seconds * STEPS_PER_SECOND_ASLEEP))
        self._real_sleep(seconds)

    def _import(
        self,
        name: str,
        globals: dict[str, object] | None = None,
        locals: object = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> object:
        """Import as Python does, except that the learner's own imports may get stand-ins."""
        if globals and OFFSETS[str(globals.get("__file__"))] is not None:
            package = name.partition(".")[0]
            if package == "stringlab":
                return NoBorrowing()
            if package in self._stand_ins:
                return StandIn()
        return _REAL_BUILTINS["__import__"](name, globals, locals, fromlist, level)


def make_chance_repeatable() -> None:
    """Make every source of chance start from the same point, so that a file has one report."""
    source = random.Random(0)

    def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
        _real_seed(generator, source.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign, assignment]
    # The module took these two for itself when it was imported.
    random.seed = seed.__get__(vars(random)["_inst"])
    os.urandom = vars(random)["_urandom"] = source.randbytes
    random.seed(0)


# What takes the place of modules and builtins that cannot be real while a file is graded.


class AskedForInput(BaseException):
    """Raised by input(). Not an Exception, so that `except Exception` cannot ask for ever."""


class Breakpoint(BaseException):
    """Raised by breakpoint(), which would wait for a person."""


class StandIn:
    """Takes the place of a course's module, or one that would open a window, and does nothing."""

    __all__: Sequence[str] = ()

    def __getattr__(self, name: str) -> "StandIn":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: object, **kwargs: object) -> object:
        is_decorating = len(args) == 1 and type(args[0]) is FunctionType
        return args[0] if is_decorating else self

    def __mro_entries__(self, bases: object) -> tuple[type, ...]:
        # So that a learner's class can inherit from anything in the module.
        return (type("Base", (), {"__init__": lambda *args, **kwargs: None}),)

    def __bool__(self) -> bool:
        return False


class NoBorrowing(StandIn):
    """Takes the place of stringlab, whose functions would be the answers."""

    def __call__(self, *args: object, **kwargs: object) -> object:
        raise ImportError("stringlab's own answers cannot be used in a submission")


def _input(prompt: object = "") -> str:
    raise AskedForInput


def _breakpoint(*args: object, **kwargs: object) -> None:
    raise Breakpoint


class _Word:
    """A builtin that, typed alone at a prompt, says how it is used."""

    def __init__(self, function: Callable[..., None], words: str) -> None:
        self._function, self._words = function, words

    def __call__(self, *args: object, **options: object) -> None:
        self._function(*args, **options)

    def __repr__(self) -> str:
        return self._words


def _exit(code: object = None) -> None:
    raise SystemExit(code)


def _help(*topics: object) -> None:
    if topics:
        import pydoc

        print(pydoc.plain(pydoc.render_doc(topics[0], "Help on %s:")))
    else:
        print(_HOW_TO_GET_HELP)


def _notice() -> None:
    print(_SEE_THE_DOCUMENTATION)


STAND_IN_BUILTINS: dict[str, Callable[..., object]] = {
    # These would wait for a person.
    "input": _input,
    "breakpoint": _breakpoint,
    "help": _Word(_help, _HOW_TO_GET_HELP),
    # These come from the `site` module, which the child starts without.
    "exit": _Word(_exit, "Use exit() to end a program."),
    "quit": _Word(_exit, "Use quit() to end a program."),
    **dict.fromkeys(["copyright", "credits", "license"], _Word(_notice, _SEE_THE_DOCUMENTATION)),
}
