"""A program for a console of its own: it runs a command there, and prints what came of it.

The first argument names a file. When that appears, the program presses Ctrl-C.
"""

import ctypes
import json
import msvcrt
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

VIRTUAL_TERMINAL = 0x4


def main(cue, *command):
    kernel, mode = ctypes.WinDLL("kernel32"), ctypes.c_ulong()
    kernel.SetConsoleCtrlHandler(None, False)  # Whatever started the tests may ignore Ctrl-C.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    screen = os.open("CONOUT$", os.O_RDWR)
    handle = ctypes.c_void_p(msvcrt.get_osfhandle(screen))
    assert kernel.GetConsoleMode(handle, ctypes.byref(mode))
    assert kernel.SetConsoleMode(handle, mode.value & ~VIRTUAL_TERMINAL)
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=screen, stderr=screen)
    while process.poll() is None and not Path(cue).exists():
        time.sleep(0.05)
    pressed = time.monotonic()
    if process.poll() is None:
        assert kernel.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)
    status, seconds = process.wait(), time.monotonic() - pressed
    assert kernel.GetConsoleMode(handle, ctypes.byref(mode))
    reads_ansi = bool(mode.value & VIRTUAL_TERMINAL)
    print(json.dumps({"status": status, "seconds": seconds, "reads_ansi": reads_ansi}))


if __name__ == "__main__":
    main(*sys.argv[1:])
