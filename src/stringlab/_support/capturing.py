"""Catch what some code prints. The learner's process loads this module too."""

import sys
from collections.abc import Callable
from io import RawIOBase, TextIOWrapper
from typing import Any


class _Sink(RawIOBase):
    def __init__(self, on_output: Callable[[Any], object]) -> None:
        self.kept = bytearray()
        self._on_output = on_output

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.kept += data
        self._on_output(data)
        return len(data)


class Capture(TextIOWrapper):
    """Takes the place of standard output during a `with` block."""

    def __init__(self, on_output: Callable[[Any], object]) -> None:
        """`on_output` is given the bytes as they come, so that endless printing can be stopped."""
        self._sink = _Sink(on_output)
        super().__init__(self._sink, "utf-8", "replace", "\n", write_through=True)  # type: ignore[arg-type]

    def __enter__(self) -> "Capture":
        self._replaced = sys.stdout
        sys.stdout = self
        return self

    def __exit__(self, *exception: object) -> None:
        sys.stdout = self._replaced

    def close(self) -> None:
        """Stay open, even after `sys.stdout.close()`."""

    def take(self) -> str:
        """Return what was printed since this was last called."""
        text = self._sink.kept.decode("utf-8", "replace")
        self._sink.kept.clear()
        return text
