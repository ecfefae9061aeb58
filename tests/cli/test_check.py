import json
import os
import subprocess
import sys

import pytest

from stringlab.hw3b.examples import EXAMPLES
from tests.helpers import COMMAND, DECODER, ROOT, SOLVED, decoder_after, on_linux


def on_a_terminal(args, **environment):
    import pty

    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | environment
    subprocess.run([*COMMAND, *args], stdout=theirs, env=environment)
    output = os.read(ours, 4000)
    os.close(ours)
    os.close(theirs)
    return output


@pytest.mark.parametrize(
    ("source", "status"),
    [
        pytest.param(SOLVED, 0, id="all well"),
        pytest.param(SOLVED + "def playPoker(a, b): return 42", 0, id="one standard problem"),
        pytest.param(DECODER, 1, id="bonus only"),
        pytest.param(SOLVED + decoder_after("return ''"), 1, id="a bonus fails"),
        pytest.param(SOLVED + "X = 1", 1, id="a rule is broken"),
        pytest.param("def f(:", 1, id="syntax error"),
        pytest.param(None, 2, id="no file"),
    ],
)
def test_exit_status(run, tmp_path, source, status):
    if source:
        (tmp_path / "hw3b.py").write_text(source)
    assert run("check").returncode == status


@pytest.mark.varies
def test_json_fields(run):
    report = json.loads(run("check", ROOT / "examples/hw3b.py", "--format", "json").stdout)
    assert list(report["problems"]) == list(EXAMPLES)
    assert report["problems"]["playPoker"]["status"] == "not_attempted"
    problem = report["problems"]["mastermindScore"]
    assert (report["score"], problem["status"], problem["points"]) == (0, "failed", 0)
    assert problem["cases"] > 1000
    assert (
        problem["failure"].items()
        >= {
            "args": ["ab", "bb"],
            "expected": "1 exact match",
            "got": "1 exact match, 1 partial match",
            "error": None,
        }.items()
    )


@pytest.mark.varies
def test_a_syntax_error_gets_a_report_with_its_line(run, tmp_path):
    (tmp_path / "hw3b.py").write_text(DECODER + "return 1\n")
    assert "Line 4: SyntaxError" in run("check").stdout
    report = json.loads(run("check", "--format", "json").stdout)
    assert [(rule["line"], rule["rule"]) for rule in report["rules"]] == [(4, "syntax-error")]
    assert report["problems"]["funDecode1"]["status"] == "failed"


def test_a_learners_text_cannot_steer_the_terminal(run, tmp_path):
    source = r"""def funDecode1(m): return '\x1b[2J\x9b'
def funDecode2(m): raise ValueError('\x1b]0;x\x07\r\u202e')
assert False, '\x1b[31m\ud800'
"""
    (tmp_path / "hw3b.py").write_text(source)
    output = run("check").stdout
    assert output.replace("\n", "").isprintable()
    assert output.count("\\x1b") == 5
    assert max(map(len, output.splitlines())) <= 80


@on_linux
def test_colour_is_for_terminals_that_want_it():
    args = ["check", ROOT / "examples/hw3b.py"]
    assert b"\x1b[31m" in on_a_terminal(args)
    assert b"\x1b" not in on_a_terminal(args, NO_COLOR="1")


@pytest.mark.varies
def test_watch_checks_again_at_a_save(tmp_path):
    (tmp_path / "hw3b.py").write_text("")
    args = [*COMMAND, "check", "--watch", "--format", "json"]
    with subprocess.Popen(args, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        try:
            assert json.loads(process.stdout.readline())["score"] == 0
            (tmp_path / "draft").write_text(DECODER)
            (tmp_path / "draft").replace(tmp_path / "hw3b.py")
            assert json.loads(process.stdout.readline())["score"] == 0.5
        finally:
            process.terminate()


@pytest.mark.parametrize(
    "args", ["check missing.py", "mastermind score a a", "poker deal --players 2", "--version"]
)
def test_a_quick_command_loads_nothing_heavy(args):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *args.split()]
    imports = subprocess.run(command, capture_output=True, text=True).stderr
    assert "click" in imports
    assert "numpy" not in imports
    assert "jinja2" not in imports
