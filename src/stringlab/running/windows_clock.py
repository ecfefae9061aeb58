"""The CPU time of another process's thread on Windows."""

import ctypes
import sys
from ctypes import byref, c_uint64, c_void_p

assert sys.platform == "win32"

_QUERY_INFORMATION = 0x40
_TICKS_PER_SECOND = 10_000_000
_kernel = ctypes.WinDLL("kernel32")
_kernel.OpenThread.restype = c_void_p


def cpu_seconds(thread_id: int) -> float:
    """Return the CPU time that a thread has used, or 0 if it has gone."""
    thread = c_void_p(_kernel.OpenThread(_QUERY_INFORMATION, False, thread_id))
    started, ended, system, user = (c_uint64() for _ in range(4))
    _kernel.GetThreadTimes(thread, *map(byref, (started, ended, system, user)))
    _kernel.CloseHandle(thread)
    return (system.value + user.value) / _TICKS_PER_SECOND
