"""Say why Python cannot read a file: a mistake, another format, or syntax that is too new."""

import re
import unicodedata
from enum import Enum
from typing import NamedTuple

from ..core.text import shortened
from .report import SYNTAX_ERROR, Cause, Finding, cannot_run

_SPACES_ONLY = "Indent every line with spaces only, four for each level."
_VAGUE_MESSAGES = "invalid syntax", "expected ':'", "'elif'"
_STRING_OR_COMMENT = r"""'[^']*'|"[^"]*"|#.*"""
_BRACKET_OR_TEXT = r"""(\b\w+)?([(\[{])|([)\]}])|#.*|('{3}|"{3}|'|")(?:\\[\s\S]|[^\\])*?\4"""

_LONGEST_QUOTE = 200
_LONGEST_DOCUMENT_QUOTE = 70


class SyntaxCause(Enum):
    """What a syntax error means. Each has a pattern and the advice, and the first match wins."""

    def __init__(self, pattern: str, advice: str) -> None:
        self.pattern, self.advice = pattern, advice


class ByMessage(SyntaxCause):
    """The causes whose pattern is for Python's message."""

    # fmt: off
    INCONSISTENT_TABS = "inconsistent use of tabs", f"Tabs and spaces are mixed. {_SPACES_ONLY}"
    EMPTY_BLOCK = ("expected an indented block",
        "The line with the colon above needs an indented line under it; a comment does not count.")
    UNEXPECTED_INDENT = ("unexpected indent",
        "This line is indented more than the one before, which opens no block.")
    UNEVEN_INDENT = ("unindent does not match",
        "This line does not line up with any of the blocks above it.")
    OPEN_TRIPLE_QUOTES = "unterminated triple", "The triple quotes that open here are never closed."
    OPEN_STRING = "unterminated", "A string on this line has no closing quote."
    OPEN_BRACKET = "was never closed", "A bracket that opens on this line is never closed."
    STRAY_BRACKET = ("unmatched|does not match opening",
        "A closing bracket here has no opening one of its kind.")
    NO_COLON = ("expected ':'",
        "A line that starts with def, if, elif, else, for or while ends in a colon.")
    ASSIGNS_FOR_COMPARING = ("Maybe you meant '=='",
        "One = gives a variable a value; two (==) compare.")
    PRINT_STATEMENT = "Missing parentheses in call", "Python 3 writes print(...), with parentheses."
    STRAY_RETURN = "'return' outside function", "This return is not indented under a def."
    STRAY_BREAK = ("outside loop|not properly in loop",
        "break and continue must be indented under a loop.")
    NO_COMMA = ("forgot a comma",
        "Two values stand side by side here, with no comma or sign between them.")
    OLD_EXCEPT = ("exception types must be parenthesized|except expressions without parentheses",
        "Python 3 writes `except ValueError as e:`, and puts several exceptions in parentheses.")
    LEADING_ZERO = "leading zeros", "A whole number cannot start with 0."
    DIGIT_BEFORE_NAME = ("invalid decimal literal",
        "A name cannot start with a digit, and a product needs its *.")
    # fmt: on


class ByCode(SyntaxCause):
    """The causes whose pattern is for the line's code, where the message says too little."""

    # fmt: off
    PASTED_PROMPT = r"^\s*>>>", "The >>> is Python's prompt, and not part of the code."
    ELSE_IF = r"^\s*else\s+if\b", "Python writes `else if` as elif."
    ELSE_WITH_CONDITION = r"^\s*else\s+[^:\s]", "else takes no condition; use elif for one."
    MISPLACED_ELSE = (r"^\s*(else|elif)\b.*:",
        "An else or elif must line up with its if, with only indented lines between them.")
    SIGNS_FOR_WORDS = r"&&|\|\||!(?!=)", "Python writes `and`, `or` and `not` as words."
    INCREMENT = r"\w(\+\+|--)\s*$", "Python has no ++ or --; write += 1 or -= 1."
    REVERSED_COMPARISON = r"=<|=>", "Python writes these as <= and >=."
    # fmt: on


def syntax_finding(error: SyntaxError, text: str) -> Finding:
    """Return a finding that gives Python's message for a syntax error, and its likely cause."""
    lines = text.split("\n")
    line = min(max(error.lineno or 1, 1), len(lines))  # Python may name no line, or one too many.
    cause, advice = _likely_cause(error, lines, line)
    said = error.msg.partition(". Maybe you meant")[0]  # It offers :=, which is never the answer.
    summary = f"{type(error).__name__}: {said.rstrip('.?')}"
    code = shortened(lines[line - 1].strip(), _LONGEST_QUOTE)
    return cannot_run(line, SYNTAX_ERROR, summary, advice, code, cause)


def unreadable_format(text: str) -> Finding | None:
    """Return a finding if a text is a notebook or rich text, even one that parses as Python."""
    if re.match(r'\s*\{\s*"', text) and '"cells"' in text and '"nbformat"' in text:
        what, advice = "a Jupyter notebook", "Export it as a .py script."
    elif text.startswith("{\\rtf"):
        what, advice = "rich text", "Save it as plain text."
    else:
        return None
    first_line = text.strip().partition("\n")[0]
    code = shortened(first_line, _LONGEST_DOCUMENT_QUOTE)
    summary = f"This is {what}, not a Python file"
    return cannot_run(1, SYNTAX_ERROR, summary, advice, code, Cause.NOT_PYTHON)


def _likely_cause(
    error: SyntaxError, lines: list[str], line: int
) -> tuple[Cause | SyntaxCause, str]:
    """Return the most specific cause that fits an error, with its advice."""
    code = lines[line - 1]
    character = re.search(r"invalid (?:non-printable )?character.*U\+([0-9A-F]+)", error.msg)
    if character:
        return _strange_character(chr(int(character[1], 16)))
    if isinstance(error, IndentationError):
        # Tabs and spaces look alike, so they come before what Python says of the indentation.
        advice = _mixed_indentation(lines, line)
        if advice:
            return Cause.TABS_AND_SPACES, advice
    if error.msg.startswith(_VAGUE_MESSAGES) and (advice := _open_bracket(lines, line)):
        return ByMessage.OPEN_BRACKET, advice
    if cause := _cause_in_code(error, code) or _first_match(ByMessage, error.msg):
        return cause, cause.advice
    return Cause.UNKNOWN, "Look at this line and the one before it."


def _open_bracket(lines: list[str], line: int) -> str | None:
    """Name the last bracket that opens by this line and is never closed, if there is one."""
    text = "\n".join(lines)
    still_open: list[re.Match[str]] = []
    for found in re.finditer(_BRACKET_OR_TEXT, text):
        if found[2]:
            still_open.append(found)
        elif found[3]:
            del still_open[-1:]
    for bracket in reversed(still_open):
        its_line = text.count("\n", 0, bracket.start()) + 1
        if its_line <= line:
            where = "this line" if its_line == line else f"line {its_line}"
            return f"The bracket of `{bracket[0]}` on {where} is never closed."
    return None


def _cause_in_code(error: SyntaxError, code: str) -> SyntaxCause | None:
    """Return a cause that the line itself shows, if Python's message is a vague one."""
    if not error.msg.startswith(_VAGUE_MESSAGES):
        return None
    cause = _first_match(ByCode, re.sub(_STRING_OR_COMMENT, "''", code))
    if cause is ByCode.MISPLACED_ELSE and error.msg == "invalid syntax":
        first_column = len(code) - len(code.lstrip()) + 1
        if error.offset != first_column:
            return None  # Python accepted the keyword, so the fault is later in the line.
    return cause


def _first_match(causes: type[SyntaxCause], text: str) -> SyntaxCause | None:
    return next((cause for cause in causes if re.search(cause.pattern, text)), None)


def _strange_character(character: str) -> tuple[Cause, str]:
    """Explain a character that Python does not accept outside a string."""
    name = unicodedata.name(character, "control character").lower()
    if "quotation" in name:
        what = "These are curly quotes, as word processors make them."
        return Cause.CURLY_QUOTES, f"{what} Type straight ones: ' or \"."
    if "space" in name:
        what = f"This line holds an invisible {name}, which often comes with pasting."
        return Cause.INVISIBLE_SPACE, f"{what} Retype it."
    what = f"The {name} on this line means nothing to Python."
    return Cause.STRANGE_CHARACTER, f"{what} Retype it with the keyboard's own key."


def _mixed_indentation(lines: list[str], line: int) -> str | None:
    """Return advice if both tabs and spaces indent the lines from the last def to this one."""
    tab_line = None
    spaces_line = None
    for number in range(line, 0, -1):
        code = lines[number - 1]
        if code.strip() and not code.startswith((" ", "\t", "#")):
            break
        if not code.strip() or code.lstrip().startswith("#"):
            continue
        if code.lstrip(" ").startswith("\t"):
            tab_line = tab_line or number
        else:
            spaces_line = spaces_line or number
    if not tab_line or not spaces_line:
        return None
    mix = f"Line {tab_line} is indented with a tab, and line {spaces_line} with spaces."
    return f"{mix} {_SPACES_ONLY}"


# Syntax that only a later Python reads.

PythonVersion = tuple[int, int]


class Form(NamedTuple):
    """A kind of syntax that older Pythons do not read."""

    name: str
    version: PythonVersion
    """The first Python that reads it."""
    pattern: str
    """It matches from the start of a statement, or for a string from its prefix."""
    advice: str
    """What to write for an older Python."""


# An f-string, up to somewhere inside a pair of its braces.
_IN_FIELD = (
    r"""(?<![\w"'])(?i:r?fr?)(?P<quote>'{3}|"{3}|'(?!'')|"(?!""))"""
    r"(?:\{\{|(?!(?P=quote))[^{]|\{(?!\{)(?:(?!(?P=quote))[^}])*\})*"
    r"\{(?!\{)(?:(?!(?P=quote))[^{}:])*"
)
_IN_BRACES = "between an f-string's braces"
_IN_VARIABLE = "Put that value in a variable first."
_EXCEPTION = r"[\w.]*(?:Error|Exception|Warning|Exit|Interrupt|Iteration)"
_NEWER_FORMS = [
    Form("a t-string", (3, 14), r"""(?<![\w"'\\])(?i:r?tr?)(["']).*\1""", "Use an f-string."),
    Form("several exceptions without parentheses", (3, 14),
        rf"except\*? +[\w.]+(?: *, *{_EXCEPTION})+ *:", "Put parentheses round them."),
    Form(f"the enclosing quote {_IN_BRACES}", (3, 12),
        rf"{_IN_FIELD}(?<![\w)\]] )(?P=quote).*(?P=quote)[^{{}}\n]*\}}",
        "Use the other kind of quote, or a variable."),
    Form(f"a backslash {_IN_BRACES}", (3, 12), rf"{_IN_FIELD}\\.*\}}", _IN_VARIABLE),
    Form(f"a line break {_IN_BRACES}", (3, 12),
        rf"""(?!\w+(?:'{{3}}|"{{3}})){_IN_FIELD}\n[^'"{{}}]*\}}""", _IN_VARIABLE),
    Form("a type statement", (3, 12), r"type +\w+ *(?:\[.+\])? *=[^=]", "Use a plain assignment."),
    Form("type parameters", (3, 12), r"(?:(?:async +)?def +\w+\[.+\] *\(|class +\w+\[.+\] *[(:])",
        "Leave out the square brackets after the name, and use typing.TypeVar."),
    Form("except*", (3, 11), r"except *\*", "Use a plain except."),
]  # fmt: skip
_START_OF_A_FORM = r"""\w+(?:'[^']*'?|"[^"]*"?)?|""" + _STRING_OR_COMMENT
"""Each word of a line. What is in a string or a comment is passed over."""
_LONGEST_SEARCHED = 2000


class NewerSyntax(NamedTuple):
    """A line that has one of the newer forms."""

    form: Form
    line: int

    @property
    def python(self) -> str:
        """The first version that reads it, as in '3.12'."""
        return "{}.{}".format(*self.form.version)


def newer_syntax_at(text: str, line: int, version: PythonVersion) -> NewerSyntax | None:
    """Find what a later Python would read, on a line that this `version` refuses."""
    lines = text.split("\n")[line - 1 :]
    code = "\n".join(lines)[:_LONGEST_SEARCHED]
    for start in re.finditer(_START_OF_A_FORM, "".join(lines[:1])[:_LONGEST_SEARCHED]):
        for form in _NEWER_FORMS:
            if form.version > version and re.compile(form.pattern).match(code, start.start()):
                return NewerSyntax(form, line)
    return None


def newer_syntax_finding(newer: NewerSyntax, text: str, version: PythonVersion) -> Finding:
    """Return a finding that says which Python reads a line, and what to write for this one."""
    major, minor = version
    summary = f"This file has {newer.form.name}, which needs Python {newer.python} or later"
    advice = f"The grader runs Python {major}.{minor}. {newer.form.advice}"
    code = shortened(text.split("\n")[newer.line - 1].strip(), _LONGEST_QUOTE)
    return cannot_run(newer.line, SYNTAX_ERROR, summary, advice, code, Cause.NEWER_SYNTAX)
