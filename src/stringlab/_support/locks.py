"""Locks on files, which the system lets go when their process ends, however it ends."""

import sys
from typing import IO

_WINDOWS_LOCK_VIOLATION = 33


def try_lock(file: IO[bytes]) -> bool:
    """Lock a file until it is closed. Return False only if another process has the lock."""
    # Some network drives have no locks, and refusing to work there would be worse.
    return take_lock(file) is not False


def take_lock(file: IO[bytes]) -> bool | None:
    """Lock a file until it is closed, without waiting.

    Returns True if it is now locked, False if another process has the lock, and None where the
    system or the drive has no locks.
    """
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        # msvcrt.locking does not tell a lock that is taken from a drive that has none.
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(file.fileno()))
        if kernel.LockFile(handle, 0, 0, 1, 0):  # One byte, at offset 0.
            return True
        return False if ctypes.get_last_error() == _WINDOWS_LOCK_VIOLATION else None
    try:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except (ImportError, OSError):
        return None
    return True
