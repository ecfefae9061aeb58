"""What a learner does: new, check and explain."""

import json
from pathlib import Path

import pytest

from tests.helpers import ROOT, decoder_after
from tests.windows.commands import decoder_result, run, run_after, write


def checked(source):
    write({"hw3b.py": source})
    return decoder_result(run("check", "--format", "json"))


def test_new_and_then_check(temp):
    assert run("new").stdout == "week3\\hw3b.py\n"
    assert json.loads(run("check", "--format", "json").stdout)["score"] == 0
    run("new", "Søren 李's work", "--solved")
    done = run("check", "Søren 李's work")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("hw3b.py: 30 / 30 + 3 bonus\n")
    assert list(temp.iterdir()) == []


def test_a_wrong_answer_is_shown_whatever_the_code_page():
    write({"hw3b.py": decoder_after("return '李'")})
    done = run("check")
    assert (done.returncode, done.stderr, "\\u674e" in done.stdout) == (1, "", True)


@pytest.mark.parametrize("hang", ["while msg: pass", "sum(range(10**13))"])
def test_a_hang_is_reported_with_its_line(temp, hang):
    failure = checked(decoder_after(hang))["failure"]
    assert ("did not finish" in failure["error"], failure["code"]) == (True, hang)
    assert list(temp.iterdir()) == []


def test_a_call_into_c_that_is_only_kept_waiting_passes():
    # As on a busy machine: for long it holds Python's lock, and uses none of the CPU.
    wait = "if msg == 'a': __import__('ctypes').PyDLL('kernel32').Sleep(5000)"
    write({"hw3b.py": decoder_after(wait)})
    quick = "from stringlab.grading import grader; limits = grader.Limits(call_seconds=2)\n"
    quick += "grader.Limits = lambda: limits"
    assert decoder_result(run_after(quick, "check", "--format", "json"))["status"] == "passed"


@pytest.mark.parametrize("call", ["funDecode1(msg)", "''.join(map(funDecode1, [msg]))"])
def test_endless_recursion_is_called_that(call):
    assert checked(decoder_after(f"return {call}"))["failure"]["error"].startswith("RecursionError")


@pytest.mark.parametrize("link", ["+f", "()", " if f else f"])
def test_a_very_deep_file_is_refused_without_a_crash(link):
    write({"hw3b.py": f"x = f{link * 40_000}\n"})
    done = run("check")
    assert (done.returncode, "nested too deeply" in done.stderr) == (2, True)


def test_explain_finds_the_line(temp):
    write({"hw3b.py": decoder_after("if len(msg) == 1: return ''")})
    done = run("explain", "--format", "json")
    assert (done.returncode, done.stderr) == (1, "")
    assert json.loads(done.stdout)["suspects"][0]["line"] == 2
    assert "'aa'" in run("explain", "--call", "funDecode1('bb')").stdout
    assert list(temp.iterdir()) == []


def test_a_program_has_real_streams_and_a_clean_folder():
    program = "import os\nos.mkdir('new')\nos.write(1, b'%d\\n' % (2 * int(input())))"
    write({"c/hw.py": "print(2 * int(input()))", "own/hw.py": program})
    write({"c/io/1.in": "1", "c/io/1.out": "2", "c/io/2.in": "2", "c/io/2.out": "4"})
    run("assignment", "new", "made", "--from", "c/hw.py", "--tests", "c/io")
    assert run("check", "own/hw.py", "--assignment", "made/assignment.py").returncode == 0


def test_another_assignment_is_packed_and_checked():
    run("assignment", "pack", ROOT / "examples/hw4/assignment.py", "--out", "hw4.pack")
    done = run("check", ROOT / "examples/hw4/class/right.py", "--assignment", "hw4.pack")
    assert (done.returncode, done.stderr) == (0, "")


def test_wildcards_are_expanded():
    write({"[1]/a.py": "def f(): pass", "[1]/b.py": "def g(): pass", "[1]/c.txt": "def h(): pass"})
    assert run("functions", "[1]\\*.py").stdout == "[1]\\a.py: f\n[1]\\b.py: g\n"
    assert run("check", "[1]\\a*").stdout.startswith("a.py")
    assert "matches 2 names" in run("check", "[1]\\*.py").stderr


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("USERPROFILE", str(tmp_path / "home"))
    run("new", "~\\week3")
    assert (Path("home/week3/hw3b.py").is_file(), Path("~").exists()) == (True, False)
    assert "playPoker" in run("functions", "~\\week3\\*.py").stdout
