"""Feedback says what is so, and following it breaks nothing."""

import os
import re
import subprocess
import textwrap

import pytest

from stringlab.reports.terminal_report import as_text
from tests.helpers import COMMAND, DECODER, ROOT, SOLVED, decoder_after, graded, on_linux

pytestmark = pytest.mark.varies
SAMPLES = ROOT / "tests/samples/feedback"


def sample(name):
    return next(SAMPLES.glob(f"{name}.*")).read_text("utf-8")


def told(source):
    return " ".join(as_text(graded(source)).split())


@pytest.mark.parametrize(
    ("name", "said", "unsaid"),
    [
        (
            "leftover_return_42",
            "Delete the starter's `return 42` on line 42",
            "never run. Remove|42 is a magic",
        ),
        (
            "helpers_below_main",
            "Move the defs and all else that is below it to above it",
            "into main",
        ),
        (
            "helpers_below_main_advice_followed",
            "The countExact in main exists only inside",
            "The rule",
        ),
        ("poker_as_handout_hints", "Name it inside each function that uses it", "The rule"),
        ("named_constant", "Move this to the start of evalHand", "into main"),
        ("defined_twice", "on line 11 and again on line 25. Only the one on line 25 runs", "hint"),
        (
            "duplicate_def",
            "line 29 is replaced by the one on line 43.*Delete the def on line 43",
            "hint",
        ),
        ("debug_print_hidden", "printed exact is 0", "The rule"),
        ("deal_bug_gets_ranking_hint", "there are two or more players", "The rule|best to worst"),
        ("wrong_variable_gets_deal_hint", r"\^ differs here", "The rule|gets one card"),
        ("missing_f_prefix", "line 27 return '{n}.*has no f before its quote", "The rule"),
        ("helper_no_return", "countExact returned None", "The rule"),
        ("decoder_reversed", "the right one backwards", "The rule"),
        ("replace_all_copies", "got '1 exact match'", "hint"),
        ("helper_prints", r"line 6 print\(.*getHand returned None.*Printing is not", "line 14"),
        (
            "infinite_while",
            r"line 5 while i < len\(target\): hint On this input, i stays 0",
            "target stays",
        ),
        (
            "tab_indent",
            "Line 3 is indented with a tab, and line 4 with spaces.* for i in",
            "Look at",
        ),
        ("smart_quotes", "curly quotes.*return ‘You win!!!’", "Look at"),
        ("notebook", "Jupyter notebook", "not allowed"),
        ("breakpoint_left_in", r"line 14 breakpoint\(\) hint breakpoint\(\) waits", "Bdb"),
        ("lookalike_letter", "CYRILLIC SMALL LETTER O", "The rule"),
        ("variable_named_reversed", "Give your own variable or function another name", "::-1"),
        ("enumerate_unannounced", "passed 462 cases, but breaks a rule", "hint"),
        ("helpers_only", r"getHand\('AS-2H-3C-4D', 1, 2\) gives '2H-4D'; yours: '-2-4D'", "failed"),
        ("toplevel_naive", r"""topLevelFunctionNames\("'''\\ndef s\(\): pass'''""", r"\\\\"),
    ],
)
def test_a_samples_feedback(name, said, unsaid):
    text = told(sample(name))
    assert re.search(said, text)
    assert not re.search(unsaid, text)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("if msg = 'a': pass", "two (==) compare"),
        ("if msg\n        pass", "ends in a colon"),
        ("if msg: pass\n    else if msg: pass", "elif"),
        ("if msg && msg: pass", "as words"),
        ("x = 'a", "no closing quote"),
        ("x = (1", "never closed"),
        ("print 'a'", "with parentheses"),
        ("x = 1\n      y = 2", "indented more"),
        ("x\u00a0= 1", "invisible no-break space"),
        ("x = msg[9999]", "past the end"),
        ("x = 'a' + 1", "cannot join a string and a whole number"),
        ("x = 1 - 'a'", "- does not work between a whole number and a string"),
        ("'ab'[0] = 'c'", "A string cannot be changed in place"),
        ("x = int('a')", "int() is given 'a'"),
        ("x = 1 / 0", "is 0"),
        ("x = msg.push(1)", "a string here, and that has no push"),
        ("x = mgs + true", "Nothing is named mgs"),
        ("x = true", "Python writes True"),
        ("x = lenn(msg)", "Did you mean len?"),
        ("partail = 1; x = partial", "sets partail, which nothing reads"),
        ("x = string.digits", "`import string`"),
        ("min = 0; min(1, 2)", "Your variable min hides"),
        ("x = x + 1", "no line has given x a value"),
        ("x = range(1 / 2)", "A whole number is needed here, and it is a float"),
    ],
)
def test_a_common_error_gets_its_line_and_its_cause(line, words):
    text = told(decoder_after(line))
    assert words in text
    assert any(" ".join(part.split()) in text for part in line.split("\n"))


def follow(source, finding):
    """Do what a finding says, as literally as a beginner would."""
    lines, message = source.split("\n"), finding.message
    line = lines[finding.line - 1]

    def start_of(function):
        return next(i for i, code in enumerate(lines) if code.startswith(f"def {function}(")) + 1

    if found := re.search(r"Move this to the start of (?:each of )?(.*?)(?:, which|\.$)", message):
        del lines[finding.line - 1]
        for function in re.split(", | and ", found[1]):
            lines.insert(start_of(function), "    " + line)
    elif "Move the defs" in message:
        lines = [
            *lines[: finding.line - 1],
            *lines[finding.line + 1 :],
            *lines[finding.line - 1 :][:2],
        ]
    elif found := re.match(r"(\d+) is a magic number. Name it inside each function", message):
        name = "n" + "".join(chr(65 + int(digit)) for digit in found[1])
        lines[finding.line - 1] = re.sub(rf"\b{found[1]}\b", name, line)
        start = max(i for i in range(finding.line) if lines[i].startswith("def ")) + 1
        if f"    {name} = {found[1]}" not in lines[start : finding.line]:
            lines.insert(start, f"    {name} = {found[1]}")
    elif "with pass" in message:
        lines[finding.line - 1] = re.sub(r"print\(.*", "pass", line)
    elif "Remove" in message:
        last = re.search(r"to line (\d+)", message)
        del lines[finding.line - 1 : int(last[1]) if last else finding.line]
    elif "use elif" in message:
        lines[finding.line - 1] = line.replace("if", "elif", 1)
    elif found := re.match(r"'(\w+)' is not allowed. Give your own", message):
        lines = [re.sub(rf"\b{found[1]}\b", "mine", code) for code in lines]
    else:
        return None
    return "\n".join(lines)


SHARED_CONSTANT = "LETTERS = 'abc'\ndef helper():\n    return LETTERS\n" + decoder_after(
    "LETTERS + helper()"
)
UNTIDY = decoder_after(
    *textwrap.dedent("""\
        id = 0
        print(msg)
        if id == 1:
            print('one')
        if id == 2:
            id = 0
        if id:
            return ''
            id += 1
            id += 2""").split("\n")
)


@pytest.mark.parametrize(
    "source",
    [
        *map(sample, ["helpers_below_main", "poker_as_handout_hints", "named_constant"]),
        SHARED_CONSTANT,
        UNTIDY,
    ],
    ids=["below main", "hints", "constant", "shared constant", "untidy"],
)
def test_following_the_advice_breaks_nothing_and_adds_no_finding(source):
    report, followed = graded(source), 0
    while mended := next(
        filter(None, (follow(source, f) for f in report.rules + report.style)), None
    ):
        after = graded(mended)
        assert [r.status for r in after.problems.values()] == [
            r.status for r in report.problems.values()
        ]
        assert {f.rule for f in after.rules + after.style} <= {
            f.rule for f in report.rules + report.style
        }
        source, report, followed = mended, after, followed + 1
        assert followed < 30
    assert (followed > 0, report.rules, report.score > 0) == (True, (), True)


def test_style_shrinks_while_a_function_fails_and_is_never_cut(run, tmp_path):
    numbers = "".join(f"    msg * {n}\n" for n in range(20, 35))
    (tmp_path / "hw3b.py").write_text(f"def funDecode2(msg):\n{numbers}    return ''\n")
    assert run("check").stdout.count("Style") == 1
    assert "magic" not in run("check").stdout
    assert run("check", "--style").stdout.count("is a magic number") == 15


@on_linux
def test_the_failure_stays_in_view_while_watching(tmp_path):
    import pty

    wrong = "".join(f"def funDecode{n}(msg): return [msg]\n" for n in (1, 2, 3))
    (tmp_path / "hw3b.py").write_text(SOLVED + DECODER + wrong)
    ours, theirs = pty.openpty()
    environment = os.environ | {"COLUMNS": "80", "LINES": "24", "NO_COLOR": "1"}
    command = [*COMMAND, "check", "--watch"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=theirs, stderr=theirs, env=environment
    ) as process:
        screen = b""
        while b"Watching" not in screen:
            screen += os.read(ours, 4000)
        process.terminate()
    os.close(ours)
    os.close(theirs)
    assert b"breaks funDecode1" in screen
    assert screen.count(b"\n") < 24
