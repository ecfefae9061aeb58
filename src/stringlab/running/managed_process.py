"""Start a process that cannot outlive this one, even when this one is killed outright."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from typing import Any

from .inside.lifeline import kill_when_closed


class ManagedProcess:
    """A process with pipes for input and output. Closing it ends all that it has started too."""

    def __init__(self, command: list[str], memory_bytes: int = 0, **options: Any) -> None:
        """Start the command, with Popen's options. Only Windows uses `memory_bytes`."""
        self._cleanup = ExitStack()
        options |= {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        if sys.platform == "win32":
            from .windows_job import job_for

            flags = subprocess.CREATE_NEW_PROCESS_GROUP
            self.process = subprocess.Popen(command, creationflags=flags, **options)
            self._cleanup.enter_context(job_for(self.process.pid, memory_bytes))
            return
        # Nothing is ever written to this pipe. Our end closes when we end, however we end.
        theirs, ours = os.pipe()
        self._cleanup.callback(os.close, ours)
        inherited = [theirs, *options.pop("pass_fds", ())]
        try:
            self.process: subprocess.Popen[bytes] = subprocess.Popen(
                command, start_new_session=True, pass_fds=inherited, **options
            )
            kill_when_closed(theirs, group=self.process.pid)
        except BaseException:
            self._cleanup.close()
            raise
        finally:
            os.close(theirs)

    def close(self) -> None:
        """Kill the process and its group, and wait until it has gone."""
        if hasattr(os, "killpg") and self.process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self._cleanup.close()
        self.process.kill()
        self.process.wait()
