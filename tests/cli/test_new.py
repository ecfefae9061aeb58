import ast
import subprocess
import sys

import stringlab


def run_bare(path):
    return subprocess.run([sys.executable, "-I", "-S", path], capture_output=True, text=True)


def test_solved_file_passes_its_tests_with_nothing_installed(run, tmp_path):
    run("new", "--solved")
    path = tmp_path / "week3/hw3b.py"
    assert run_bare(path).stdout == "All tests passed.\n"
    ast.parse(path.read_text(), feature_version=(3, 8))
    defined = stringlab.topLevelFunctionNames(path.read_text()).split(".")
    assert set(defined) >= set(stringlab.__all__)
    assert len(defined) == path.read_text().count("\ndef "), "two modules share a name"


def test_starter_runs_its_tests_and_fails_them(run, tmp_path):
    run("new", "a/b")
    assert "AssertionError" in run_bare(tmp_path / "a/b/hw3b.py").stderr


def test_never_overwrites_unasked(run, tmp_path):
    path = tmp_path / "hw3b.py"
    path.write_text("mine")
    assert run("new", ".").returncode == 2
    assert path.read_text() == "mine"
    assert run("new", ".", "--force").returncode == 0
    assert "def playPoker" in path.read_text()
