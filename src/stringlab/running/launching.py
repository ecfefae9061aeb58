"""Start the Python process in which a learner's code runs."""

import marshal
import os
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from .confinement import PYTHON, SCRATCH, USER_NAME, Confinement, sandbox
from .inside import CHILD_MODULE, EXECUTOR_MODULES
from .limits import Limits
from .managed_process import ManagedProcess
from .modules import private_modules

# The child must not be able to import this package, which holds answers. So it is sent the few
# modules that it needs. Each gets builtins of its own, which a learner's code cannot rebind.
_BOOTSTRAP = """\
import marshal, sys
sys.path[:] = filter(None, sys.path)
read = sys.stdin.buffer.read
modules, settings = marshal.loads(read(int.from_bytes(read(4), 'big')))
for name, code in modules:
    module = sys.modules[name] = type(sys)(name)
    module.__package__ = name.rpartition('.')[0]
    module.__builtins__ = dict(vars(__builtins__))
    exec(code, vars(module))
module.main(**settings)
"""
_LARGEST_WRITTEN_FILE = 16 * 2**20
_INHERITED_VARIABLES = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME")


def start_child(
    scratch: Path, stderr: IO[bytes], confinement: Confinement, limits: Limits
) -> ManagedProcess:
    """Start Python in a scratch folder. It then waits for `first_message`."""
    # -S: nothing installed is visible, so the verdict is the same on every machine.
    command = [PYTHON, "-S", "-B", "-c", _BOOTSTRAP]
    home = str(scratch)
    descriptors: list[int] = []
    user = confinement.user
    if user is not None:
        os.chown(scratch, user, user)
    with ExitStack() as cleanup:
        if confinement.bubblewrap:
            bubblewrap, descriptors = cleanup.enter_context(sandbox(scratch, confinement.hidden))
            command = bubblewrap + command
            home = SCRATCH
        return ManagedProcess(
            command,
            limits.memory_bytes,
            stderr=stderr,
            cwd=scratch,
            env=_environment(home),
            pass_fds=descriptors,
            user=user,
            group=user,
            extra_groups=None if user is None else [],
        )


def first_message(limits: Limits) -> bytes:
    """Return what the bootstrap reads: the child's modules, and the arguments of its `main`."""
    settings = {
        "seconds_per_step": limits.seconds_per_step,
        "frozen_seconds": limits.frozen_seconds,
        "resources": {
            "RLIMIT_AS": limits.memory_bytes,
            "RLIMIT_FSIZE": _LARGEST_WRITTEN_FILE,
            "RLIMIT_CORE": 0,
        },
    }
    return marshal.dumps((private_modules((*EXECUTOR_MODULES, CHILD_MODULE)), settings))


def _environment(home: str) -> dict[str, str]:
    inherited = {name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ}
    return inherited | {
        "HOME": home,
        "USER": USER_NAME,
        "TMPDIR": home,
        "TEMP": home,
        "MALLOC_ARENA_MAX": "1",  # Or each thread reserves 64 MB of the memory that is allowed.
        "PYTHONHASHSEED": "0",  # So that a set of strings has the same order on every run.
        "PYTHONIOENCODING": "utf-8:replace",
        "PYTHONUTF8": "1",
    }
