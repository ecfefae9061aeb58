"""Run the installed stringlab.exe, and look at what it leaves."""

import _winapi
import csv
import json
import subprocess
import sys
import sysconfig
from pathlib import Path

STRINGLAB = str(Path(sysconfig.get_path("scripts"), "stringlab.exe"))
PIPES = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def run(*args, command=(STRINGLAB,)):
    return subprocess.run([*command, *map(str, args)], text=True, timeout=600, **PIPES)


def run_after(setup, *args):
    """The command, in a Python that first runs this code."""
    program = f"{setup}\nfrom stringlab.cli import main\nmain()"
    return run(*args, command=[sys.executable, "-c", program])


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")


def decoder_result(done):
    assert done.stderr == ""
    return json.loads(done.stdout)["problems"]["funDecode1"]


def scores(folder):
    with Path(folder, "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["learner"]: row["score"] for row in csv.DictReader(file)}


def is_running(pid):
    try:
        handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
    except OSError:
        return False
    try:
        return _winapi.WaitForSingleObject(handle, 0) == _winapi.WAIT_TIMEOUT
    finally:
        _winapi.CloseHandle(handle)
