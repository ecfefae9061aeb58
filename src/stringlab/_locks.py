"""Locks on files, which the system lets go when their process ends, however it ends."""

import sys
from typing import IO


def try_lock(file: IO[bytes]) -> bool:
    """False if another process has it. Closing the file lets it go."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except (ImportError, OSError):
        pass  # Some network drives have no locks, and refusing to work there would be worse.
    return True
