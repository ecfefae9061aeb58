import signal
import subprocess
import sys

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


@pytest.mark.varies
def test_every_help_page_has_examples():
    def check(*command):
        page = CliRunner().invoke(cli.stringlab, [*command, "--help"]).stdout
        assert "Example" in page, command
        for line in page.partition("Commands:\n")[2].splitlines():
            check(*command, line.split()[0])

    check()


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
