"""Any source code gets the findings and the function names that are true of it."""

import ast
import re
import unicodedata
import warnings

import pytest
from hypothesis import example

from stringlab import topLevelFunctionNames
from stringlab._default import assignment as hw3b
from stringlab.core.errors import InputError
from stringlab.grading.attempts import find_attempt, overlooked_work, replaced_definitions
from stringlab.grading.course_rules import broken_rules
from stringlab.grading.imports import import_notes
from stringlab.grading.style import style_findings
from stringlab.grading.submission import parse
from stringlab.grading.syntax import syntax_finding, unreadable_format
from stringlab.source.reading import decode_leniently
from tests.fuzz.strategies import HUGE, SOURCES, fuzz, joined, quickly
from tests.solutions.test_function_names import names_by_ast

pytestmark = pytest.mark.varies
USES_A_LIST = "\n\ndef funDecode3(msg):\n    return [msg]\n"


def findings_on(text):
    """Return all that a report says of a file without running it."""
    if finding := unreadable_format(text):
        return [finding]
    try:
        outline = parse(text, "a.py").outline
    except SyntaxError as error:
        return [syntax_finding(error, text)]
    names = {problem.name: find_attempt(problem, outline, ()) for problem in hw3b.problems}
    reach = {problem: outline.reached_from([name]) for problem, name in names.items() if name}
    notes = [*import_notes(outline, hw3b, outline.parts)]
    notes += replaced_definitions(outline, set(outline.parts))
    notes += [note for problem in hw3b.problems for note in overlooked_work(problem, hw3b, outline)]
    assert all(notes)
    return [*broken_rules(outline, reach, hw3b.rules), *style_findings(outline, reach, hw3b)]


def pythons_error(text, flags=0):
    """Return the SyntaxError that Python raises for this text, or None."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(text, "a.py", "exec", flags)
    except SyntaxError as error:
        return error
    except UnicodeEncodeError:  # From 3.13 on, for half of a character in a docstring.
        return None if flags else SyntaxError("a docstring cannot be encoded")
    return None


def lines_with(rule, findings):
    return [finding.line for finding in findings if finding.rule == rule]


@fuzz(300, SOURCES)
@example(f"if x == {HUGE}: pass")
@example(f"x: {HUGE} = 1")
@example("def f(): '\\ud800'")
def test_mangled_source_gets_the_findings_that_are_true_of_it(source):
    text, _ = decode_leniently((source + USES_A_LIST).encode(), "a.py")
    lines = text.split("\n")
    try:
        with quickly():
            findings = findings_on(text)
    except InputError as refusal:
        assert "number that is too long" in str(refusal)
        assert re.search("f{3000}", text)
        return
    for finding in findings:
        assert finding.message and 0 <= finding.line <= len(lines)

    if lines_with("syntax-error", findings):
        [finding] = findings
        error = pythons_error(text)
        assert error, "Python reads this file"
        if pythons_error(text, ast.PyCF_ONLY_AST) and error.lineno:
            assert finding.line == min(error.lineno, len(lines))
        return
    # Statements are compiled one by one, so only an error in the grammar is sure to be reported.
    assert pythons_error(text, ast.PyCF_ONLY_AST) is None
    long_lines = [number for number, line in enumerate(lines, start=1) if len(line) > 80]
    assert lines_with("long-line", findings) == long_lines
    last_findings = [finding for finding in findings if finding.line == len(lines) - 1]
    assert ("list", ("funDecode3",)) in [(each.rule, each.costs) for each in last_findings]


def test_a_file_with_a_number_too_long_to_print_is_explained(run, tmp_path):
    (tmp_path / "hw3b.py").write_text(f"def funDecode1(msg):\n    return str(1 // {HUGE})")
    done = run("explain")
    assert (done.returncode, done.stderr, "funDecode1('')" in done.stdout) == (1, "", True)


@pytest.mark.parametrize(
    "piece",
    [*"([{'\"\\\n\t -!#f", "f'", "f'{", "'''", "a.", "a+", "a,", "a=", "a;", "()", "not ", "\\\n"]
    + ["def ", "\ndef f():0", "lambda:", "1 if 1 else ", "\nif x:0", "\nelif x:0", "0", "async "],
)
def test_a_long_run_of_one_piece_is_read_quickly_and_as_python_reads_it(piece):
    starts = {
        "": {"def ": "def", "\ndef f():0": "f"}.get(piece, ""),
        "def playPoker(a, b):\n    if a: b": "playPoker.f"
        if piece == "\ndef f():0"
        else "playPoker",
    }
    for start, names in starts.items():
        text = start + piece * (30_000 // len(piece)) + "a"
        with quickly():
            assert topLevelFunctionNames(text) == names
        try:
            with quickly():
                findings = findings_on(text)
        except InputError as refusal:
            assert "nested too deeply" in str(refusal) or "top-level statements" in str(refusal)
        else:
            assert bool(lines_with("syntax-error", findings)) == bool(pythons_error(text))


@fuzz(300, SOURCES | joined("def ", "async ", "f", "():0", "\n", "\\\n", *"'\"#{}: \t\f\r"))
def test_the_scanner_agrees_with_python_and_invents_no_name(code):
    with quickly():
        names = topLevelFunctionNames(code)
    try:
        expected = names_by_ast(code)
    except (SyntaxError, ValueError):
        each_name = names.split(".") if names else []
        assert len(set(each_name)) == len(each_name) <= code.count("def")
        assert all(name in unicodedata.normalize("NFKC", code) for name in each_name)
    else:
        assert names == expected
