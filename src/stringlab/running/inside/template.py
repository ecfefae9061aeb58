"""A process that has loaded the test runner and the libraries, and forks a child for each run.

Loading those takes far longer than most runs. The template never reads a request, and leaves
nothing of one child for the next: no process, and no file.
"""

import errno
import gc
import marshal
import os
import resource
import signal
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from ..protocol import kill_when_closed
from .surroundings import make_chance_repeatable

_LONGEST_MESSAGE = 4096
_SET_DUMPABLE = 4
_OF_A_MOUNT = errno.EROFS, errno.EBUSY, errno.ENOTEMPTY
"""Why one of the sandbox's own mounts, or a folder that leads to one, cannot be removed."""


def serve(
    control: int, preloaded: Sequence[str], sandbox: str | None, run_child: Callable[..., object]
) -> NoReturn:
    """Fork a child for each message on the socket `control`, and end it at the next."""
    for descriptor in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    make_chance_repeatable()  # NumPy seeds itself as it loads.
    for name in preloaded:
        with suppress(Exception):  # Whoever imports it for real will get the error.
            import_module(name, __package__)
    gc.freeze()  # pytest collects garbage several times, and need not look at any of this.
    folders = [os.getcwd()]
    if sandbox:
        import ctypes

        ctypes.CDLL(None).prctl(_SET_DUMPABLE, 0, 0, 0, 0)  # No child may then read or change us.
    if sandbox == "bubblewrap":
        folders += ["/tmp", "/dev/shm"]
    limits = _resource_limits()
    parent = socket.socket(fileno=control)
    while True:
        settings, descriptors, _, _ = socket.recv_fds(parent, _LONGEST_MESSAGE, 4)
        if not settings:
            os._exit(0)
        child = os.fork()
        if not child:
            parent.close()
            _become_child(descriptors, lambda: run_child(**marshal.loads(settings)))  # noqa: B023
        for descriptor in descriptors:
            os.close(descriptor)
        parent.recv(1)
        _end(child, sandbox)
        for folder in folders:
            _empty(folder)
        if _resource_limits() != limits:  # The child has lowered them, for the next to inherit.
            os._exit(1)
        parent.send(b".")


def _become_child(descriptors: list[int], run: Callable[[], object]) -> NoReturn:
    try:
        os.setsid()
        *streams, lifeline = descriptors
        os.set_inheritable(lifeline, False)
        kill_when_closed(lifeline, group=os.getpid())
        for number, descriptor in enumerate(streams):
            os.dup2(descriptor, number)
            os.close(descriptor)
        run()
    finally:
        os._exit(1)


def _end(child: int, sandbox: str | None) -> None:
    # In the sandbox there is only bubblewrap, as process 1, and us. -1 stands for all the others.
    is_alone = sandbox == "bubblewrap" and os.getpid() == 2
    for victims in child, -1 if is_alone else -child:
        with suppress(ProcessLookupError):
            os.kill(victims, signal.SIGKILL)
    os.waitpid(child, 0)


def _empty(folder: str) -> None:
    """Remove all that a folder holds. An error ends the template, and a new one takes over."""
    os.chmod(folder, 0o700)
    for entry in list(os.scandir(folder)):
        try:
            if entry.is_dir(follow_symlinks=False):
                _empty(entry.path)
                os.rmdir(entry)
            else:
                os.remove(entry)
        except OSError as error:
            if error.errno not in _OF_A_MOUNT:
                raise


def _resource_limits() -> list[tuple[int, int]]:
    names = (name for name in dir(resource) if name.startswith("RLIMIT_"))
    return [resource.getrlimit(getattr(resource, name)) for name in names]
