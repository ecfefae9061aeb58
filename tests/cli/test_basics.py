import re
import signal
import subprocess
import sys
from itertools import chain

import pytest
from click.testing import CliRunner

import stringlab
from stringlab import cli
from tests.helpers import COMMAND


@pytest.mark.parametrize(
    ("args", "answer"),
    [
        ("mastermind score ccba ddbc", "1 exact match, 1 partial match\n"),
        ("poker deal 2S-AD-TC-AH-4H-9C --players 3", "Player 3 wins with a straight flush to TC\n"),
        ("poker deal qd 10d --players 1", "Player 1 wins with a flush to QD\n"),
        ("poker deal QD-JD --players 2", "Not enough cards\n"),
        ("encode --cipher 3 hi", "104,1"),
        ("decode --cipher 1 ij", "hi"),
        ("--version", f"stringlab {stringlab.__version__}\n"),
    ],
)
@pytest.mark.varies
def test_output_is_just_the_answer(run, args, answer):
    result = run(*args.split())
    assert (result.returncode, result.stdout, result.stderr) == (0, answer, "")


@pytest.mark.parametrize(
    ("args", "culprit"),
    [
        ("mastermind score abc ab", "length"),
        ("mastermind score abc", "GUESS"),
        ("poker deal AS-\x1b[2J --players 1", "\\x1b"),
        ("poker deal AS-2C --players x", "'x'"),
        ("encode --cipher 4 hi", "'4'"),
        ("encode hi", "--cipher"),
        ("encode --cipher 1 hi --file x", "not both"),
        ("encode --cipher 1 --file missing", "missing: No such file"),
        ("decode --cipher 3 55296", "U+D800"),
        ("functions .", ". is a folder"),
        ("nonsense", "nonsense"),
    ],
)
def test_bad_input_is_one_line_and_status_2(run, args, culprit):
    result = run(*args.split())
    assert (result.returncode, result.stdout) == (2, "")
    [line] = result.stderr.splitlines()
    assert culprit in line


def help_page(*command):
    # On a terminal of 80 columns, click fills 78.
    return CliRunner().invoke(cli.stringlab, [*command, "--help"], terminal_width=78).stdout


def listed_commands(page):
    """The lines under each heading that follows the options."""
    _, *sections = page.partition("\nOptions:\n")[2].split("\n\n")
    return {heading: lines for heading, *lines in map(str.splitlines, sections)}


@pytest.mark.varies
def test_every_help_page_has_examples_and_a_whole_sentence_for_each_command():
    def check(*command):
        page = help_page(*command)
        assert "Example" in page, command
        for line in chain(*listed_commands(page).values()):
            assert re.fullmatch(r"  \w+  +[A-Z].*\w\.", line)
            check(*command, line.split()[0])

    check()


def test_help_groups_the_commands_by_who_uses_them():
    sections = listed_commands(help_page())
    assert {heading: [line.split()[0] for line in sections[heading]] for heading in sections} == {
        "For learners:": ["new", "show", "check", "explain", "web"],
        "For instructors:": ["assignment", "grade", "mark", "bundle"],
        "Homework 3b's solutions and games:": [
            "mastermind",
            "poker",
            "functions",
            "encode",
            "decode",
        ],
    }


@pytest.mark.parametrize(
    ("args", "needless"),
    [
        ("--help", "numpy stringlab.assignment stringlab.games stringlab.source"),
        ("mastermind --help", "numpy stringlab.assignment stringlab.games stringlab.source"),
        ("mastermind score ab ba", "numpy stringlab.assignment"),
        ("mastermind hint", "stringlab.assignment"),
        ("mastermind play", "stringlab.assignment"),
        ("poker deal --players 2 --show", "numpy stringlab.assignment"),
        ("decode --cipher 3 97", "numpy stringlab.assignment"),
    ],
)
def test_a_command_loads_only_what_it_needs(run, args, needless):
    result = run(*args.split(), env={"PYTHONVERBOSE": "1"})
    loaded = set(re.findall(r"(?m)^import '(.*?)'", result.stderr))
    assert result.returncode == 0
    assert "stringlab.cli" in loaded
    assert loaded & set(needless.split()) == set()


def test_input_past_the_limit_is_refused(run):
    result = run("functions", "-", stdin="#" * 10_000_001)
    assert result.returncode == 2
    assert "limit of 10 MB" in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize("accident", ["closed pipe", "Ctrl-C"])
@pytest.mark.varies
def test_stops_quietly(tmp_path, accident):
    (tmp_path / "big").write_text("a" * 3_000_000)
    args = [*COMMAND, "encode", "--cipher", "1", "--file", tmp_path / "big"]
    with subprocess.Popen(args, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(1)
        if accident == "Ctrl-C":
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        assert process.stderr.read().strip() == b""
    assert process.returncode == (130 if accident == "Ctrl-C" else 141)


@pytest.mark.skipif(sys.platform == "win32", reason="a POSIX shell")
@pytest.mark.parametrize("closing", ["<&-", ">&-"])
@pytest.mark.varies
def test_a_closed_standard_stream_is_no_crash(closing):
    args = ["sh", "-c", f'"$@" {closing}', "sh", *COMMAND, "mastermind", "play"]
    result = subprocess.run(args, stdin=subprocess.DEVNULL, capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
