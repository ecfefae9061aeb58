import ast
import subprocess
import sys

import pytest

import stringlab
from stringlab.hw3b.examples import EXAMPLES, LISTING_1, LISTING_2, LISTING_3
from tests.helpers import ROOT
from tests.solutions.test_course_rules import BANNED


def run_bare(path):
    return subprocess.run([sys.executable, "-I", "-S", path], capture_output=True, text=True)


@pytest.mark.varies
def test_solved_file_passes_its_tests_with_nothing_installed(run, tmp_path):
    run("new", "--solved")
    path = tmp_path / "week3/hw3b.py"
    assert run_bare(path).stdout == "All tests passed.\n"
    ast.parse(path.read_text(), feature_version=(3, 8))
    defined = stringlab.topLevelFunctionNames(path.read_text()).split(".")
    assert set(defined) >= set(stringlab.__all__)
    assert len(defined) == path.read_text().count("\ndef "), "two modules share a name"


def test_solved_file_is_plain(run, tmp_path):
    run("new", "--solved")
    nodes = list(ast.walk(ast.parse((tmp_path / "week3/hw3b.py").read_text())))
    assert [ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)] == [
        "import string"
    ]
    assert not [n for n in nodes if getattr(n, "annotation", None) or getattr(n, "returns", None)]
    assert not [n for n in nodes if isinstance(n, ast.Yield | ast.GeneratorExp)]


@pytest.mark.parametrize("left_out", ["kept", "deleted"])
@pytest.mark.varies
def test_starter_says_in_words_which_example_fails(run, tmp_path, left_out):
    run("new", "a/b")
    path = tmp_path / "a/b/hw3b.py"
    text = path.read_text().replace("def playPoker(", "def stub(")
    if left_out == "deleted":
        text = text.replace("def mastermindScore(", "def gone(")
    # The starter's own tests come later in the file, and must not replace a learner's helper.
    path.write_text("def describe(): return 'x'\ndef playPoker(d, n): return describe()\n" + text)
    result = run_bare(path)
    assert result.stderr == (
        "playPoker fails this example:\n  playPoker('QD-3S', 1)\n"
        "  should return 'Player 1 wins with a high card of QD'\n  and returned  'x'\n"
    )
    path.write_text("from stringlab import playPoker\n" + text)
    passing = subprocess.run([sys.executable, path], capture_output=True, text=True, check=True)
    assert "playPoker gets through its examples" in passing.stdout


def test_check_points_to_the_problems_only_until_one_is_begun(run):
    run("new")
    assert "Next: 'stringlab show'" in run("check").stdout
    run("new", "answers", "--solved")
    assert "Next:" not in run("check", "answers").stdout


def test_check_of_another_homeworks_file_points_to_the_flag(run):
    assert "with --assignment" in run("check", ROOT / "examples/hw4/class/right.py").stdout


def test_the_statement_and_the_starter_announce_all_that_is_graded(run, tmp_path):
    run("new")
    statement = (tmp_path / "week3/hw3b.md").read_text()
    assert run("show").stdout == statement
    starter_words = (tmp_path / "week3/hw3b.py").read_text().split()
    for token in [*BANNED.split()[: BANNED.split().index("except")], "{"]:
        assert f"`{token}" in statement
        assert token in starter_words
    for text in LISTING_1, LISTING_2, LISTING_3, "evalHand", "1.5 points":
        assert text in statement
    assert all(repr(e.expected) in statement for examples in EXAMPLES.values() for e in examples)
    one = run("show", "playPoker").stdout
    assert ("`enumerate`" in one, "funDecode1" in one) == (True, False)
    assert "it has mastermindScore, playPoker" in run("show", "poker").stderr


@pytest.mark.parametrize("args", [[], ["week3"], ["week3/hw3b.py"]])
def test_check_finds_what_new_wrote(run, args):
    run("new", "--solved")
    assert run("check", *args).returncode == 0


def test_a_home_folder_that_the_shell_left_alone_is_found(run, tmp_path):
    run("new", "~/work", env=dict.fromkeys(["HOME", "USERPROFILE"], str(tmp_path / "home")))
    assert (tmp_path / "home/work/hw3b.py").is_file()


def test_never_overwrites_unasked(run, tmp_path):
    path = tmp_path / "hw3b.py"
    path.write_text("mine")
    assert run("new", ".").returncode == 2
    assert path.read_text() == "mine"
    assert run("new", ".", "--force").returncode == 0
    assert "def playPoker" in path.read_text()
