"""A small `pytest` module. It is used even where the real one is, so that verdicts never differ."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType, TracebackType
from typing import Any, NoReturn

from .approx import Approx
from .built_in_fixtures import Capture, MonkeyPatch
from .comparisons import Mismatch, raising_mismatch
from .failures import Failed, Skipped
from .fixtures import fixture
from .marks import MarkMaker, param
from .values import described


class Raises:
    """The context that `pytest.raises` returns, and also the `excinfo` that it gives."""

    value: BaseException

    def __init__(self, kinds: Any, pattern: Any) -> None:
        self._kinds = kinds
        self._pattern = pattern

    def __enter__(self) -> "Raises":
        return self

    def __exit__(self, kind: Any, error: BaseException | None, tb: TracebackType | None) -> bool:
        if error is None:
            raise Failed("DID NOT RAISE", raising_mismatch(self._kinds, self._pattern, None))
        if not isinstance(error, self._kinds):
            return False
        self.value = error
        self.type = kind
        self.typename = kind.__name__
        self.tb = tb
        return self._pattern is None or self.match(self._pattern)

    def match(self, regexp: Any) -> bool:
        """Fail unless a pattern is found in the exception's message or notes."""
        text = "\n".join([str(self.value), *getattr(self.value, "__notes__", [])])
        if not re.search(regexp, text):
            raise Failed("", raising_mismatch(self._kinds, regexp, self.value))
        return True

    def errisinstance(self, kinds: Any) -> bool:
        """Tell whether the exception is of one of these kinds."""
        return isinstance(self.value, kinds)

    def exconly(self) -> str:
        """Return the exception as the last line of a traceback shows it."""
        return f"{self.typename}: {self.value}" if str(self.value) else str(self.typename)


def raises(expected_exception: Any = BaseException, *args: Any, **kwargs: Any) -> Raises:
    """Stand in for `pytest.raises`, as a context or with a function to call."""
    if not args:
        return Raises(expected_exception, kwargs.get("match"))
    with Raises(expected_exception, None) as caught:
        args[0](*args[1:], **kwargs)
    return caught


@contextmanager
def warns(expected_warning: Any = Warning, *, match: str = "") -> Iterator[list[Any]]:
    """Stand in for `pytest.warns`, as a context."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield caught
    of_kind = [each for each in caught if issubclass(each.category, expected_warning)]
    if not any(re.search(match, str(each.message)) for each in of_kind):
        expected = f"warns {described(expected_warning)} {match}".strip()
        raise Failed("DID NOT WARN", Mismatch(expected, "no such warning", ""))


def fail(reason: str = "", pytrace: bool = True) -> NoReturn:
    """Stand in for `pytest.fail`."""
    raise Failed(reason)


def skip(reason: str = "", *, allow_module_level: bool = False) -> NoReturn:
    """Stand in for `pytest.skip` and `pytest.xfail`."""
    raise Skipped(reason)


def importorskip(modname: str, minversion: object = None, reason: str = "") -> ModuleType:
    """Stand in for `pytest.importorskip`."""
    try:
        return import_module(modname)
    except ModuleNotFoundError:
        skip(reason)


def _lacking(name: str) -> NoReturn:
    raise AttributeError(f"stringlab's stand-in for pytest has no {name!r}")


def pytest_modules() -> dict[str, dict[str, object]]:
    """Return the contents of the stand-in, by the name of the module."""
    vars(fail)["Exception"] = Failed
    vars(skip)["Exception"] = Skipped
    functions = (raises, warns, fail, skip, importorskip, fixture, param)
    contents: dict[str, object] = {function.__name__: function for function in functions}
    contents.update(approx=Approx, mark=MarkMaker(), xfail=skip, __getattr__=_lacking)
    # Mostly for annotations.
    contents.update(MonkeyPatch=MonkeyPatch, CaptureFixture=Capture, FixtureRequest=object)
    return {"pytest": contents}
