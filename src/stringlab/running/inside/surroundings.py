"""The Python that a learner's code meets: plain, but repeatable, and never waiting for a person."""

from __future__ import annotations

import _random
import builtins
import sys
import time
from _io import BufferedWriter, TextIOWrapper, _RawIOBase
from itertools import count

from .protocol import MODULE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from .meter import Meter

STEPS_PER_SECOND_ASLEEP = 2_000_000
KEPT_PRINT_BYTES = 4000
_BUILTINS = dict(vars(builtins))
_sleep = time.sleep


class AskedForInput(BaseException):
    """Not an Exception, so that a learner's `except Exception` cannot ask again for ever."""


class Breakpoint(BaseException):
    pass


class StandIn:
    """Takes the place of a course's module, or one that would open a window, and does nothing."""

    __all__: Sequence[str] = ()

    def __getattr__(self, name: str) -> StandIn:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: object, **kwargs: object) -> object:
        is_decorating = len(args) == 1 and type(args[0]) is type(_refuse_input)
        return args[0] if is_decorating else self

    def __mro_entries__(self, bases: object) -> tuple[type, ...]:
        return (type("Base", (), {"__init__": lambda *args, **kwargs: None}),)

    def __bool__(self) -> bool:
        return False


class NoBorrowing(StandIn):
    """Takes the place of stringlab, whose functions would be the answers."""

    def __call__(self, *args: object, **kwargs: object) -> object:
        raise ImportError("stringlab's own answers cannot be used in a submission")


class Prints(_RawIOBase):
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
        """It has to outlive a learner's `sys.stdout.close()`."""


class Surroundings:
    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self.is_asleep = False
        self.has_unknown_names = False
        """Whether `from graphics import *` would have defined names that we cannot know."""
        self._stood_in: Sequence[str] = ()
        self._prints = Prints(meter)
        self._output = _Output(BufferedWriter(self._prints), "utf-8", "replace", "\n")
        self._flush = self._output.flush
        _take_chance_away()

    def reset(self, stood_in: Sequence[str], graded_names: Sequence[str]) -> None:
        """Undo what an earlier run of the file may have changed."""
        self._stood_in, self.has_unknown_names = stood_in, False
        NoBorrowing.__all__ = graded_names
        vars(builtins).update(_BUILTINS, __import__=self._import, **_SITE_BUILTINS)
        sys.stdout = sys.stderr = self._output
        time.sleep = self._sleep  # type: ignore[assignment]
        if "random" in sys.modules:
            sys.modules["random"].seed(0)

    def printed(self) -> str:
        """What was printed since this was last called."""
        try:
            self._flush()
        except ValueError:  # The learner's code has detached the stream.
            return ""
        if not (kept := self._prints.kept):
            return ""
        self._prints.kept = bytearray()
        return kept.decode("utf-8", "replace")

    def _sleep(self, seconds: float) -> None:
        self._meter.charge(int(min(max(seconds, 0), 1e6) * STEPS_PER_SECOND_ASLEEP))
        self.is_asleep = True
        try:
            _sleep(seconds)
        finally:
            self.is_asleep = False

    def _import(
        self,
        name: str,
        globals: dict[str, object] | None = None,
        locals: object = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> object:
        if globals and globals.get("__name__") == MODULE:
            package = name.partition(".")[0]
            if package == "stringlab":
                return NoBorrowing()
            if package in self._stood_in:
                self.has_unknown_names |= "*" in (fromlist or ())
                return StandIn()
        return _BUILTINS["__import__"](name, globals, locals, fromlist, level)


def _take_chance_away() -> None:
    """The same file must get the same report, whoever imports `random` and however."""
    seeds = count()

    class Random(_random.Random):
        def seed(self, n: object = None, /) -> None:
            super().seed(next(seeds) if n is None else n)

    _random.Random = Random  # type: ignore[misc]
    if "os" not in sys.modules:  # It will take its functions from here.
        system = sys.modules["nt" if sys.platform == "win32" else "posix"]
        source = Random(0)
        vars(system)["urandom"] = lambda size: source.getrandbits(8 * size).to_bytes(size, "big")


def _refuse_input(prompt: object = "") -> str:
    raise AskedForInput


def _refuse_debugger(*args: object, **kwargs: object) -> None:
    raise Breakpoint


def _exit(code: object = None) -> None:
    raise SystemExit(code)


def _help(*topics: object) -> None:
    if topics:
        import pydoc

        print(pydoc.render_doc(topics[0]))


def _notice() -> None:
    print("See the documentation of Python.")


# What `site` would add, and what would wait for a person.
_SITE_BUILTINS: dict[str, Callable[..., object]] = {
    "input": _refuse_input,
    "breakpoint": _refuse_debugger,
    "help": _help,
    **dict.fromkeys(["exit", "quit"], _exit),
    **dict.fromkeys(["copyright", "credits", "license"], _notice),
}
