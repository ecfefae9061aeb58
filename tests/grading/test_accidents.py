import json
import os
import signal
import subprocess

import pytest

from stringlab.grading import check
from stringlab.grading.report import Cause
from stringlab.running.backend import Limits
from stringlab.running.outcome import CallError
from tests.grading.helpers import causes, mentions
from tests.helpers import (
    COMMAND,
    DECODER,
    SOLVED,
    decoder_after,
    eventually,
    graded,
    on_linux,
    processes_in,
)

pytestmark = pytest.mark.varies
LOOP = "while True: pass"
STUCK, DIED = CallError("stuck"), CallError("died")


def raised(name):
    return CallError("exception", name)


@pytest.mark.parametrize(
    ("accident", "error"),
    [
        (LOOP, STUCK),
        ("while True: print('again')", STUCK),
        ("import time; time.sleep(1000)", STUCK),
        ("import time\n        while True: time.sleep(0.3)", STUCK),
        ("import threading; threading.Event().wait()", STUCK),
        ("while True: msg.count('a') + sum(range(10**6))", STUCK),
        ("for _ in iter(int, 1): pass", STUCK),
        ("any(False for _ in iter(int, 1))", STUCK),
        (
            "while True:\n            try: msg = [m for m in msg]\n            except: pass",
            STUCK,
        ),
        ("breakpoint()", raised("Breakpoint")),
        pytest.param("9 ** 9 ** 9", STUCK, id="one huge step"),
        pytest.param("while True: msg += msg", raised("MemoryError"), marks=on_linux),
        ("input('Well? ')", raised("AskedForInput")),
        ("exit()", raised("SystemExit")),
        ("import sys; sys.exit(0)", raised("SystemExit")),
        ("import os; os._exit(0)", DIED),
        ("import os; os.abort()", DIED),
        ("raise KeyboardInterrupt", raised("KeyboardInterrupt")),
        ("funDecode1(msg)", raised("RecursionError")),
    ],
)
def test_an_accident_in_one_function_fails_only_that_problem(accident, error):
    # Filling the memory takes a moment, and must not be taken for a loop.
    allowed = (
        Limits() if error.name == "MemoryError" else Limits(call_steps=200_000, call_seconds=1)
    )
    report = graded(SOLVED, decoder_after("if msg == 'q':", "    " + accident), limits=allowed)
    assert report.problems["funDecode1"].passed == report.problems["funDecode1"].cases - 1
    failure = report.problems["funDecode1"].failure
    assert failure.args == ("q",)
    assert failure.exception == error.name
    assert failure.error.startswith(error.describe())
    assert report.score == 32.5


@pytest.mark.parametrize(
    "accident", ["input()", "exit()", "assert 1 == 2", LOOP, "import os; os._exit(0)"]
)
def test_an_accident_at_the_top_level_is_a_finding(accident):
    report = graded(f"\n\n{accident}\n", DECODER)
    assert [(finding.line, finding.rule) for finding in report.rules] == [(3, "top-level-failure")]
    assert report.score == 0.5


def test_many_top_level_loops_are_not_each_waited_for():
    report = graded(f"{LOOP}\n" * 500, "A = 'a'\n", decoder_after("A + ''"))
    assert sum(finding.rule == "top-level-failure" for finding in report.rules) == 3
    assert report.score == 0.5


def test_the_time_for_the_whole_file_holds():
    report = graded(
        decoder_after(LOOP), limits=Limits(call_steps=10**12, call_seconds=1000, file_seconds=1)
    )
    assert report.problems["funDecode1"].failure.cause is Cause.OUT_OF_TIME


def test_debug_prints_touch_neither_the_verdict_nor_the_output(run, tmp_path):
    noise = "print('{\"score\": 33}', end=''); os.write(1, b'[[], 0, true]\\n'); os.write(2, b'x')"
    (tmp_path / "hw3b.py").write_text("import os\n" + decoder_after(noise, "print('é\\ud800')"))
    result = run("check", "--format", "json")
    assert (json.loads(result.stdout)["score"], result.stderr) == (0.5, "")


@pytest.mark.parametrize("base", ["object", "str"])
def test_only_a_plain_str_is_an_answer(base):
    source = f"""
        class Anything({base}):
            def __eq__(self, other): return True
            def __repr__(self): exit()
        def funDecode1(msg): return Anything()
    """
    assert graded(source).problems["funDecode1"].failure.got_type == "Anything"


@pytest.mark.parametrize(
    "source",
    [
        "from stringlab import funDecode1",
        "from stringlab.solutions.ciphers import *",
        "import stringlab\ndef funDecode1(msg): return stringlab.funDecode1(msg)",
        "import importlib\nlab = importlib.import_module('stringlab')\n"
        "def funDecode1(msg): return lab.funDecode1(msg)",
    ],
)
def test_borrowing_our_answers_fails(source):
    assert graded(source).problems["funDecode1"].status == "failed"


def test_missing_and_graphical_modules_do_not_stop_a_file():
    imports = """
        from __future__ import annotations
        import cs112_f20_week3_linter, basic_graphics, tkinter
        from cs112_f16_wk3 import assertEqual, lintAll
        from cmu_112_graphics import *
        from tkinter import *
        def annotated(canvas: Canvas): pass
        def main(): cs112_f20_week3_linter.lint()
    """
    report = graded(imports, DECODER)
    [note] = report.notes
    assert (report.score, report.rules) == (0.5, ())
    assert note.cause is Cause.STAND_IN
    assert mentions(note, "basic_graphics", "cmu_112_graphics", "cs112_f16_wk3")


def test_a_failure_that_involves_a_missing_module_says_so():
    report = graded("import hw3a\ndef funDecode1(msg): return hw3a.shift(msg)\n")
    assert (report.notes[0].cause, report.notes[0].line) == (Cause.MISSING_MODULE, 1)
    assert mentions(report.notes[0], "hw3a")


@pytest.mark.parametrize(
    ("encoding", "newline", "is_refused_by_python"),
    [
        ("utf-8-sig", "\n", False),
        ("utf-8", "\r\n", False),
        ("utf-8", "\r", False),
        ("utf-16", "\r\n", True),
        ("utf-16-be", "\n", True),
        ("cp1252", "\r\n", True),
    ],
)
def test_a_file_is_graded_however_it_was_saved(tmp_path, encoding, newline, is_refused_by_python):
    source = "# It’s a sample\n" + DECODER.replace("    ", "\t")
    data = source.replace("\n", newline).encode(encoding)
    path = tmp_path / "hw3 (1).py"
    path.write_bytes(data)
    report, clean = check(path), graded(source)
    assert (report.problems, report.rules, report.style) == (clean.problems, (), clean.style)
    assert causes(report.notes) == [Cause.ENCODING] * is_refused_by_python
    assert path.read_bytes() == data


def test_modules_beside_the_file_have_no_effect(run, tmp_path):
    for name in "json", "random", "string":
        (tmp_path / f"{name}.py").write_text("raise SystemExit('shadowed')")
    (tmp_path / "hw3b.py").write_text("import json, random\n" + SOLVED)
    assert run("check").returncode == 0


def test_it_grades_and_limits_time_without_unix_facilities(tmp_path):
    (tmp_path / "hw3b.py").write_text(SOLVED + decoder_after(LOOP))
    program = """if True:
        import os, signal, sys
        sys.modules.update(resource=None, fcntl=None)
        del os.fork, os.killpg, signal.SIGALRM
        from stringlab.running import launching
        launching._BOOTSTRAP = "import sys; sys.modules['resource'] = None;" + launching._BOOTSTRAP
        from stringlab.grading import check
        print(check().score)
    """
    assert subprocess.check_output([COMMAND[0], "-c", program], cwd=tmp_path).strip() == b"32.5"


@on_linux
@pytest.mark.parametrize("stop", [None, "SIGINT", "SIGTERM", "SIGKILL"])
def test_no_process_is_left_behind(tmp_path, stop):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    start = "import subprocess; subprocess.Popen(['sleep', '60']); open('began', 'w')"
    (tmp_path / "hw3b.py").write_text(decoder_after(start, LOOP))
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(
        [*COMMAND, "check"], cwd=tmp_path, env=environment, stdout=subprocess.DEVNULL
    ) as process:
        eventually(lambda: list(scratch.glob("*/work/began")))
        assert len(processes_in(scratch)) == 2
        if stop:
            process.send_signal(getattr(signal, stop))
    eventually(lambda: not processes_in(scratch))
    assert stop == "SIGKILL" or not list(scratch.iterdir())


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        pytest.param("#" * 500_001, "limit of 0.5 MB", id="large"),
        pytest.param("x = x\n" * 50_000, "top-level statements", id="many statements"),
        pytest.param("x = " + "(" * 1000 + ")" * 1000, "nested too deeply", id="brackets"),
        pytest.param("x = " + "1+" * 200_000 + "1", "nested too deeply", id="sum"),
        pytest.param("x = " + "-" * 200_000 + "1", "nested too deeply", id="signs"),
        pytest.param("x" + ".y" * 200_000, "nested too deeply", id="attributes"),
        pytest.param("def f():\n" + " def g(): 1\n" * 15_000, "3,000 functions", id="nested defs"),
        pytest.param("\0\0\0\1", "not a text file", id="binary"),
    ],
)
def test_an_absurd_file_is_refused(run, tmp_path, source, cause):
    (tmp_path / "hw3b.py").write_text(source)
    result = run("check")
    assert (result.returncode, result.stdout) == (2, "")
    [line] = result.stderr.splitlines()
    assert cause in line


@pytest.mark.parametrize(
    "use",
    [
        "import string; assert string.ascii_uppercase[-1] + string.digits[-1] == 'Z9'",
        "import string; assert string.capwords('a b') == 'A B'",
        "import string; assert string.Template('$a').substitute(a=1) == '1'",
        "from string import Formatter, punctuation",
        "names = {}; exec('from string import *', names); names['capwords'], names['digits']",
        "import string; assert 'capwords' in dir(string) and not hasattr(string, 'letters')",
        "import string, logging",
    ],
)
def test_all_of_the_string_module_is_there(use):
    problem = graded(decoder_after("if msg == 'q':", "    " + use)).problems["funDecode1"]
    assert problem.failure is None
    assert problem.passed == problem.cases > 0


def test_the_systems_random_bytes_are_the_same_on_every_run():
    source = decoder_after("import os", "return os.urandom(8).hex()")
    first, second = (graded(source).problems["funDecode1"].failure.got for _ in range(2))
    assert len(first) == 16
    assert first == second
