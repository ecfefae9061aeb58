"""What takes the place of modules and builtins that cannot be real while a file is graded."""

from collections.abc import Callable, Sequence
from types import FunctionType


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


def _exit(code: object = None) -> None:
    raise SystemExit(code)


def _help(*topics: object) -> None:
    if topics:
        import pydoc

        print(pydoc.render_doc(topics[0]))


def _notice() -> None:
    print("See the documentation of Python.")


STAND_IN_BUILTINS: dict[str, Callable[..., object]] = {
    # These would wait for a person.
    "input": _input,
    "breakpoint": _breakpoint,
    "help": _help,
    # These come from the `site` module, which the child starts without.
    "exit": _exit,
    "quit": _exit,
    "copyright": _notice,
    "credits": _notice,
    "license": _notice,
}
