"""The console: colour, Ctrl-C, and a kill."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import DECODER, decoder_after, eventually
from tests.windows.commands import PIPES, STRINGLAB, is_running, run, write

COMMANDS = [
    ["check", "class/a.py"],
    ["explain", "class/a.py", "--problem", "funDecode1"],
    ["grade", "class", "--out", "out", "--unconfined"],
]


def in_a_console(*args):
    command = [sys.executable, Path(__file__).with_name("console.py"), "began", STRINGLAB, *args]
    done = subprocess.run(command, creationflags=subprocess.CREATE_NO_WINDOW, timeout=300, **PIPES)
    assert done.stderr == b""
    return json.loads(done.stdout)


@pytest.fixture
def processes(tmp_path):
    """Writes a file that starts a program and then hangs. Gives the ids of all that it ran in."""
    draft, began = str(tmp_path / "draft"), str(tmp_path / "began")
    source = "import os, subprocess, sys\ndef playPoker(deck, players): return deck\n"
    source += decoder_after(
        "new = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(300)'])",
        f"with open({draft!r}, 'w') as file: print(os.getpid(), os.getppid(), new.pid, file=file)",
        f"os.replace({draft!r}, {began!r})",
        "__import__('ctypes').PyDLL('kernel32').Sleep(300_000)",
    )
    write({"class/a.py": source})
    return lambda: list(map(int, Path(began).read_text().split()))


def test_ansi_is_switched_on_only_when_there_is_colour(monkeypatch):
    write({"hw3b.py": DECODER})
    for name in "NO_COLOR", "TERM":
        monkeypatch.delenv(name, raising=False)
    assert in_a_console("check")["reads_ansi"]
    assert "\x1b" not in run("check").stdout
    monkeypatch.setenv("NO_COLOR", "1")
    assert not in_a_console("check")["reads_ansi"]


@pytest.mark.parametrize("args", COMMANDS, ids=lambda args: args[0])
def test_ctrl_c_stops_at_once_and_leaves_nothing(temp, processes, args):
    ended = in_a_console(*args)
    # Left alone, the command would wait over a minute for this call.
    assert (ended["status"], ended["seconds"] < 40) == (130, True)
    eventually(lambda: not any(map(is_running, processes())))
    assert [*temp.iterdir(), *Path().glob("out/.draft-*")] == []


@pytest.mark.parametrize("args", COMMANDS, ids=lambda args: args[0])
def test_nothing_lives_on_after_a_kill_and_the_next_run_sweeps_up(temp, processes, args):
    # The .exe is only a launcher, and it is Python itself that must be killed.
    program = "import os; print(os.getpid(), flush=True); from stringlab.cli import main; main()"
    with subprocess.Popen([sys.executable, "-c", program, *args], **PIPES) as launcher:
        pid = int(launcher.stdout.readline())
        eventually(Path("began").exists)
        assert all(map(is_running, processes()))
        if args[0] == "grade":
            assert "another run" in run(*args).stderr
        os.kill(pid, signal.SIGTERM)
    eventually(lambda: not any(map(is_running, processes())))
    assert list(temp.iterdir())
    write({"class/a.py": DECODER})
    assert run(*args).returncode in (0, 1)
    assert [*temp.iterdir(), *Path().glob("out/.draft-*")] == []
