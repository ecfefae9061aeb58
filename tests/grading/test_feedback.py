"""Feedback says what is so, and following it breaks nothing."""

import os
import re
import subprocess
import textwrap
from dataclasses import replace

import pytest

from stringlab._default import assignment as hw3b
from stringlab.grading.hints.on_errors import ErrorCause, type_in_words
from stringlab.grading.report import Cause
from stringlab.grading.syntax import ByCode, ByMessage
from stringlab.reports.failure_view import view_of_result
from stringlab.reports.terminal_report import as_text
from stringlab.reports.wording import verdict
from tests.grading.helpers import mentions
from tests.helpers import COMMAND, DECODER, ROOT, SOLVED, decoder_after, graded, on_linux

pytestmark = pytest.mark.varies
SAMPLES = ROOT / "tests/samples/feedback"


def sample(name):
    return next(SAMPLES.glob(f"{name}.*")).read_text("utf-8")


def failure_in(report):
    [failure] = [result.failure for result in report.problems.values() if result.failure]
    return failure


def is_shown(text, report):
    """Whether the terminal's report has a text, however it is wrapped."""
    return "".join(text.split()) in "".join(as_text(report).split())


@pytest.mark.parametrize(
    ("name", "cause", "line", "data"),
    [
        ("leftover_return_42", Cause.PLACEHOLDER_FIRST, 42, ["`return 42`", 42]),
        ("helpers_below_main_advice_followed", Cause.LOCAL_ELSEWHERE, 16, ["countExact", "main"]),
        ("missing_f_prefix", Cause.MISSING_F_PREFIX, 27, [27, "{n}"]),
        ("helper_no_return", Cause.NO_RETURN, 4, ["countExact"]),
        ("helper_prints", Cause.PRINTS_INSTEAD, 6, ["getHand"]),
        ("decoder_reversed", Cause.BACKWARDS, None, []),
        ("infinite_while", Cause.ENDLESS, 5, ["i", 0]),
        ("breakpoint_left_in", ErrorCause.BREAKPOINT, 14, ["breakpoint()"]),
        ("lookalike_letter", Cause.LOOKS_ALIKE, None, ["CYRILLIC SMALL LETTER O"]),
    ],
)
def test_a_samples_hint(name, cause, line, data):
    report = graded(sample(name))
    failure = failure_in(report)
    assert (failure.cause, failure.line) == (cause, line)
    assert mentions(failure.hint, *data)
    assert is_shown(failure.hint, report)
    if line:
        assert is_shown(f"line {line} " + sample(name).split("\n")[line - 1], report)


def test_the_work_below_a_leftover_placeholder_is_not_called_dead_nor_its_number_magic():
    assert graded(sample("leftover_return_42")).style == ()


def test_a_hang_names_the_variable_that_should_change_and_not_its_bound():
    assert not mentions(failure_in(graded(sample("infinite_while"))).hint, "target")


def test_a_breakpoint_starts_no_debugger():
    assert "Bdb" not in as_text(graded(sample("breakpoint_left_in")))


@pytest.mark.parametrize(
    ("name", "got"), [("defined_twice", "No matches"), ("replace_all_copies", "1 exact match")]
)
def test_no_hint_is_given_where_nothing_is_certain(name, got):
    report = graded(sample(name))
    failure = failure_in(report)
    assert (failure.cause, failure.hint, failure.got) == (Cause.UNKNOWN, "", got)
    assert is_shown(f"got {got!r}", report)


@pytest.mark.parametrize("name", ["deal_bug_gets_ranking_hint", "wrong_variable_gets_deal_hint"])
def test_a_trait_is_named_and_no_mistake_that_only_looks_alike(name):
    failure = failure_in(graded(sample(name)))
    [poker] = [problem for problem in hw3b.problems if problem.name == "playPoker"]
    [has_trait] = [test for test, words in poker.traits if mentions(failure.hint, words)]
    deck, _ = failure.args
    assert failure.cause is Cause.UNKNOWN
    assert (has_trait(deck, 1), has_trait(deck, 2)) == (False, True)


def test_a_small_difference_is_pointed_at():
    report = graded(sample("wrong_variable_gets_deal_hint"))
    [got] = [row for row in view_of_result(report.problems["playPoker"]).rows if row.kind == "got"]
    assert got.differs_at is not None
    assert "^" in as_text(report)


def test_what_the_failing_call_printed_is_shown():
    assert is_shown("printed exact is 0", graded(sample("debug_print_hidden")))


def test_a_failing_call_is_written_as_it_is_typed():
    text = as_text(graded(sample("toplevel_naive")))
    assert r"""topLevelFunctionNames("'''\ndef s(): pass'''""" in text
    assert "\\\\" not in text


@pytest.mark.parametrize(
    ("name", "cause", "data"),
    [
        ("defined_twice", Cause.DEFINED_TWICE, [11, 25, 25]),
        ("duplicate_def", Cause.REPLACED_BY_PLACEHOLDER, [29, 43, 43]),
        (
            "helpers_only",
            Cause.SUGGESTED_HELPER,
            ["getHand('AS-2H-3C-4D', 1, 2)", "'2H-4D'", "'-2-4D'"],
        ),
    ],
)
def test_a_samples_note(name, cause, data):
    report = graded(sample(name))
    note = report.notes[0]
    assert note.cause is cause
    assert mentions(note, *data)
    assert is_shown(note, report)
    assert report.has_failure == (cause is Cause.DEFINED_TWICE)


@pytest.mark.parametrize(
    ("name", "cause", "line", "data"),
    [
        ("tab_indent", Cause.TABS_AND_SPACES, 4, [3, 4]),
        ("smart_quotes", Cause.CURLY_QUOTES, 12, []),
        ("notebook", Cause.NOT_PYTHON, 1, ["Jupyter"]),
    ],
)
def test_a_sample_that_python_cannot_read(name, cause, line, data):
    report = graded(sample(name))
    [error] = report.rules
    assert (error.rule, error.cause, error.line) == ("syntax-error", cause, line)
    assert mentions(error.message, *data)
    assert is_shown(error.message + sample(name).split("\n")[line - 1], report)


@pytest.mark.parametrize(
    ("name", "data"), [("helpers_below_main", []), ("named_constant", ["evalHand"])]
)
def test_what_a_function_needs_is_not_sent_into_main(name, data):
    [finding] = graded(sample(name)).rules
    assert finding.rule == "top-level-code"
    assert mentions(finding.message, *data)
    assert not mentions(finding.message, "main")


def test_a_banned_name_of_the_learners_own_gets_no_advice_on_the_builtin():
    finding = graded(sample("variable_named_reversed")).rules[0]
    assert finding.cause is Cause.OWN_NAME_BANNED
    assert not mentions(finding.message, hw3b.rules.bans["reversed"])


def test_a_right_answer_that_breaks_a_rule_is_told_both():
    report = graded(sample("enumerate_unannounced"))
    result = report.problems["funDecode3"]
    assert (result.passed, result.is_forfeit, result.failure) == (462, True, None)
    assert is_shown(verdict(result), report)
    assert verdict(result) != verdict(replace(result, points=result.max_points))


@pytest.mark.parametrize(
    ("code", "cause", "data"),
    [
        ("for i in range(len(msg):\n        pass", ByMessage.OPEN_BRACKET, ["range("]),
        ("if (msg == ')' or  # (\n  msg[0]:\n        pass", ByMessage.OPEN_BRACKET, []),
        ("while msg[len(msg) - 1:\n        pass", ByMessage.OPEN_BRACKET, []),
        ("if msg = 'a': pass", ByMessage.ASSIGNS_FOR_COMPARING, []),
        ("if msg\n        pass", ByMessage.NO_COLON, []),
        ("if msg: pass\n    else if msg: pass", ByCode.ELSE_IF, []),
        ("if msg && msg: pass", ByCode.SIGNS_FOR_WORDS, []),
        ("x = 'a", ByMessage.OPEN_STRING, []),
        ("x = (1", ByMessage.OPEN_BRACKET, []),
        ("print 'a'", ByMessage.PRINT_STATEMENT, []),
        ("x = 1\n      y = 2", ByMessage.UNEXPECTED_INDENT, []),
        ("x\u00a0= 1", Cause.INVISIBLE_SPACE, ["no-break space"]),
    ],
)
def test_a_common_syntax_error_gets_its_line_and_its_cause(code, cause, data):
    report = graded(decoder_after(code))
    error = report.syntax_error
    assert error.cause is cause
    assert error.code in map(str.strip, code.split("\n"))
    assert mentions(error.message, *data)
    assert is_shown(error.message + error.code, report)


STR, INT, FLOAT = map(type_in_words, ["str", "int", "float"])


@pytest.mark.parametrize(
    ("code", "cause", "data"),
    [
        ("x = msg[9999]", ErrorCause.PAST_THE_END, []),
        ("x = 'a' + 1", ErrorCause.CANNOT_JOIN, [STR, INT]),
        ("x = 1 - 'a'", ErrorCause.WRONG_OPERANDS, ["-", INT, STR]),
        ("'ab'[0] = 'c'", ErrorCause.IMMUTABLE, [STR.capitalize()]),
        ("x = int('a')", ErrorCause.NOT_A_NUMBER, ["'a'"]),
        ("x = 1 / 0", ErrorCause.DIVIDES_BY_ZERO, []),
        ("x = msg.push(1)", ErrorCause.NO_ATTRIBUTE, [STR, "push"]),
        ("x = mgs + true", Cause.UNDEFINED_NAME, ["mgs"]),
        ("x = true", Cause.FOREIGN_NAME, ["True"]),
        ("x = lenn(msg)", Cause.MISSPELT_NAME, ["len"]),
        ("partail = 1; x = partial", Cause.MISSPELT_HERE_OR_WHERE_SET, [2, "partail"]),
        ("x = string.digits", Cause.MISSING_IMPORT, ["import string"]),
        ("min = 0; min(1, 2)", Cause.HIDDEN_NAME, ["min", 2]),
        ("x = x + 1", ErrorCause.READ_BEFORE_SET, ["x"]),
        ("x = range(1 / 2)", ErrorCause.NOT_WHOLE, [FLOAT]),
    ],
)
def test_a_common_exception_gets_its_line_and_its_cause(code, cause, data):
    report = graded(decoder_after(code))
    failure = failure_in(report)
    assert (failure.cause, failure.line, failure.code) == (cause, 2, code)
    assert mentions(failure.hint, *data)
    assert is_shown(code, report)
    assert is_shown(failure.hint, report)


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
    brief, whole = run("check").stdout, run("check", "--style").stdout
    assert brief.count("Style") == 1
    assert not any(mentions(brief.partition("Style")[2], number) for number in range(20, 35))
    assert mentions(" ".join(whole.partition("Style")[2].split()), *range(20, 35))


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
    assert b"  funDecode1(" in screen
    assert screen.count(b"\n") < 24
