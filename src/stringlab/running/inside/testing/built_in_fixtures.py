"""Stand-ins for pytest's fixtures `capsys`, `monkeypatch` and `tmp_path`."""

import os
import sys
from collections.abc import Callable, Iterator, MutableMapping
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from io import StringIO
from types import GenericAlias
from typing import Any, NamedTuple

_UNSET: Any = object()


class Captured(NamedTuple):
    """What was printed to each stream."""

    out: str
    err: str


class Capture:
    """The value of `capsys`."""

    __class_getitem__: Any = classmethod(GenericAlias)  # For `CaptureFixture[str]`.

    def __init__(self) -> None:
        self.streams = (StringIO(), StringIO())
        self._real_output = sys.stdout

    def readouterr(self) -> Captured:
        """Return what was printed since this was last called."""
        captured = Captured(*(stream.getvalue() for stream in self.streams))
        for stream in self.streams:
            stream.seek(0)
            stream.truncate()
        return captured

    def disabled(self) -> Any:
        """Return a context in which printing is not captured."""
        return redirect_stdout(self._real_output)


class MonkeyPatch:
    """The value of `monkeypatch`: makes changes that are undone after the test."""

    def __init__(self) -> None:
        self._undoing = ExitStack()

    @classmethod
    @contextmanager
    def context(cls) -> Iterator["MonkeyPatch"]:
        """Yield a new patcher, whose changes end with the block."""
        patcher = cls()
        with patcher._undoing:
            yield patcher

    def undo(self) -> None:
        """Undo every change, the latest first."""
        self._undoing.close()

    def setattr(self, target: Any, name: Any, value: Any = _UNSET, raising: bool = True) -> None:
        """Set an attribute, given by an object and a name or by one dotted name."""
        if value is _UNSET:
            value = name
            target, name = _resolved(target)
        self._change_attribute(target, name, value, raising)

    def delattr(self, target: Any, name: Any = _UNSET, raising: bool = True) -> None:
        """Delete an attribute, given by an object and a name or by one dotted name."""
        if name is _UNSET:
            target, name = _resolved(target)
        self._change_attribute(target, name, _UNSET, raising)

    def setitem(self, dic: MutableMapping[Any, Any], name: Any, value: Any) -> None:
        """Set an item of a mapping."""
        self._undoing.callback(_put_item, dic, name, dic.get(name, _UNSET))
        _put_item(dic, name, value)

    def delitem(self, dic: MutableMapping[Any, Any], name: Any, raising: bool = True) -> None:
        """Delete an item of a mapping."""
        if raising and name not in dic:
            raise KeyError(name)
        self.setitem(dic, name, _UNSET)

    def setenv(self, name: str, value: object) -> None:
        """Set an environment variable."""
        self.setitem(os.environ, name, str(value))

    def delenv(self, name: str, raising: bool = True) -> None:
        """Delete an environment variable."""
        self.delitem(os.environ, name, raising)

    def syspath_prepend(self, path: object) -> None:
        """Put a folder first on the import path."""
        self.setattr(sys, "path", [str(path), *sys.path])

    def chdir(self, path: str) -> None:
        """Change the working folder."""
        self._undoing.callback(os.chdir, os.getcwd())  # noqa: PTH109 (pathlib is slow to load)
        os.chdir(path)

    def _change_attribute(self, target: Any, name: str, value: Any, must_exist: bool) -> None:
        old = getattr(target, name) if must_exist else getattr(target, name, _UNSET)
        if isinstance(target, type):  # So that a static or class method comes back as one.
            old = vars(target).get(name, _UNSET)
        _put_attribute(target, name, value)
        self._undoing.callback(_put_attribute, target, name, old)


def _resolved(dotted_name: str) -> tuple[object, str]:
    from pkgutil import resolve_name

    owner, _, name = dotted_name.rpartition(".")
    return resolve_name(owner), name


def _put_attribute(target: object, name: str, value: object) -> None:
    if value is not _UNSET:
        setattr(target, name, value)
    elif hasattr(target, name):
        delattr(target, name)


def _put_item(mapping: MutableMapping[Any, Any], key: object, value: object) -> None:
    if value is _UNSET:
        mapping.pop(key, None)
    else:
        mapping[key] = value


def _capsys() -> Iterator[Capture]:
    capture = Capture()
    with redirect_stdout(capture.streams[0]), redirect_stderr(capture.streams[1]):
        yield capture


def _monkeypatch() -> Iterator[MonkeyPatch]:
    with MonkeyPatch.context() as patcher:
        yield patcher


def _tmp_path() -> Iterator[object]:
    from pathlib import Path
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


BUILT_IN_FIXTURES: dict[str, Callable[[], Iterator[object]]] = {
    "capsys": _capsys,
    "capfd": _capsys,
    "monkeypatch": _monkeypatch,
    "tmp_path": _tmp_path,
}
