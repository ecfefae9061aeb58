"""Locks on files, which the system lets go when their process ends, however it ends."""

import sys
from typing import IO


def try_lock(file: IO[bytes]) -> bool:
    """False if another process has it. Closing the file lets it go."""
    # Some network drives have no locks, and refusing to work there would be worse.
    return take_lock(file) is not False


def take_lock(file: IO[bytes]) -> bool | None:
    """As `try_lock`, but None where there are no locks."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        # msvcrt.locking does not tell a lock that is taken from a drive that has none.
        kernel, lock_violation = ctypes.WinDLL("kernel32", use_last_error=True), 33
        if kernel.LockFile(ctypes.c_void_p(msvcrt.get_osfhandle(file.fileno())), 0, 0, 1, 0):
            return True
        return False if ctypes.get_last_error() == lock_violation else None
    try:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except (ImportError, OSError):
        return None
    return True
