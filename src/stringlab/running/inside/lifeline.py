"""Tie a group of processes to a pipe, so that they end when its other end is closed."""

import os
import signal
from contextlib import suppress


def kill_when_closed(pipe: int, group: int) -> None:
    """Have Linux kill a group when a pipe's other end closes. Elsewhere the child must notice."""
    with suppress(ImportError, AttributeError, OSError):
        import fcntl

        fcntl.fcntl(pipe, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(pipe, fcntl.F_SETOWN, -group)
        fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC)
