"""Call functions in a fresh Python that we trust. launching.py is for learners' code.

    with OtherPython() as python:
        [call] = wait_for_any([python.submit(os.getpid)])
        print(call.result())

Each call is pickled to its standard input, and each result comes back on its standard output.
"""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, TimeoutExpired
from typing import Any, TypeVar

from ..core.errors import InputError, own_fault
from .launching import ManagedProcess

# The path is set first, so that a learner's string.py in this folder is not imported.
_BOOTSTRAP = f"""\
import sys
sys.path[:] = sys.argv[1:]
from {__name__} import serve
serve()"""
_WAKE_SECONDS = 0.1  # On Windows, Ctrl-C does not end a wait.
_SECONDS_TO_EXIT = 1
_Result = TypeVar("_Result")


class CallFailedError(InputError):
    """A call in another Python gave no result: it raised an error, took too long, or died."""


class OtherPython:
    """A Python process on our module search path, which cannot outlive us. Use it in a `with`.

    It imports nothing from the folders in `leave_out`. `hash_seed` fixes the order of its sets.
    """

    def __init__(self, leave_out: Iterable[Path] = (), hash_seed: int | None = None) -> None:
        left_out = {folder.resolve() for folder in leave_out}
        path = [str(entry) for entry in sys.path if Path(entry).resolve() not in left_out]
        path.append(str(Path(__file__).parents[2]))
        environment = dict(os.environ)
        environment.pop("PYTHONPATH", None)  # It would count before the bootstrap sets the path.
        if hash_seed is not None:
            environment["PYTHONHASHSEED"] = str(hash_seed)
        command = [sys.executable, "-c", _BOOTSTRAP, *path]
        self._child = ManagedProcess(command, stderr=DEVNULL, env=environment)
        self._thread = ThreadPoolExecutor(max_workers=1)

    def __enter__(self) -> "OtherPython":
        return self

    def __exit__(self, *exception: object) -> None:
        self._child.close()
        self._thread.shutdown(cancel_futures=True)
        for stream in self._child.process.stdin, self._child.process.stdout:
            assert stream
            with suppress(OSError):
                stream.close()

    def submit(
        self, function: Callable[..., _Result], *args: object, seconds: float | None = None
    ) -> Future[_Result]:
        """Have it call a module's function, after any earlier calls, and do not wait for that.

        The future's `result` raises CallFailedError if there is none. After `seconds`, the
        process is killed.
        """
        return self._thread.submit(self._call, pickle.dumps((function, args)), seconds)

    def _call(self, request: bytes, seconds: float | None) -> Any:
        process = self._child.process
        assert process.stdin and process.stdout
        is_late = threading.Event()

        def give_up() -> None:
            is_late.set()
            self._child.close()

        timer = threading.Timer(seconds or 0, give_up)
        if seconds:
            timer.start()
        try:
            process.stdin.write(request)
            process.stdin.flush()
            result, error = pickle.load(process.stdout)
        except Exception:  # A reply that is cut off can make pickle raise almost anything.
            with suppress(TimeoutExpired):
                process.wait(_SECONDS_TO_EXIT)
            error = f"Python stopped early, with status {process.returncode}"
            if is_late.is_set():
                error = f"it was still running after {seconds:g} seconds"
        finally:
            timer.cancel()
        if error is not None:
            raise CallFailedError(error)
        return result


def wait_for_any(calls: Collection[Future[_Result]]) -> set[Future[_Result]]:
    """Wait until one of these calls has ended, and return all that have."""
    while not (ended := wait(calls, _WAKE_SECONDS, FIRST_COMPLETED).done):
        pass
    return ended


def serve() -> None:
    """Be the other Python: answer the calls on standard input until it is closed."""
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    # An assignment's own code must neither read our requests nor write into our replies.
    for descriptor in 0, 1:
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    while requests.peek():
        function, args = pickle.load(requests)
        try:
            reply = pickle.dumps((function(*args), None))
        except Exception as error:
            words = str(error) if isinstance(error, InputError) else own_fault(error)
            reply = pickle.dumps((None, words))
        replies.write(reply)
        replies.flush()
