"""What Windows does in its own way: limiting and ending processes, and timing a thread."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_int64, c_size_t, c_uint32, c_uint64, c_void_p

# A Windows job object: it limits its processes' memory, and ends them when its handle closes.

assert sys.platform == "win32"

_EXTENDED_LIMIT_INFORMATION = 9
_LIMIT_PROCESS_MEMORY, _DIE_ON_UNHANDLED_EXCEPTION, _KILL_ON_JOB_CLOSE = 0x100, 0x400, 0x2000
_SET_QUOTA_AND_TERMINATE = 0x101


class _Limits(ctypes.Structure):
    """Windows' JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    _fields_ = [
        ("time_limits", c_int64 * 2),
        ("flags", c_uint32),
        ("working_set", c_size_t * 2),
        ("active_processes", c_uint32),
        ("affinity", c_size_t),
        ("priority_and_scheduling", c_uint32 * 2),
        ("io_counters", c_uint64 * 6),
        ("process_memory", c_size_t),
        ("job_and_peak_memory", c_size_t * 3),
    ]


@contextmanager
def job_for(pid: int, memory_bytes: int) -> Iterator[None]:
    """Put a process into a job that ends with the `with` block. 0 bytes means no limit."""
    kernel = ctypes.WinDLL("kernel32")
    kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = c_void_p
    job = c_void_p(kernel.CreateJobObjectW(None, None))
    flags = _KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION
    flags |= _LIMIT_PROCESS_MEMORY if memory_bytes else 0
    limits = _Limits(flags=flags, process_memory=memory_bytes)
    size = ctypes.sizeof(limits)
    kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), size)
    process = c_void_p(kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
    kernel.AssignProcessToJobObject(job, process)
    kernel.CloseHandle(process)
    try:
        yield
    finally:
        kernel.CloseHandle(job)


# The CPU time of another process's thread on Windows.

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
