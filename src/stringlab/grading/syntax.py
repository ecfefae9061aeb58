"""Why Python cannot read a file, in plain words."""

import re
import unicodedata
from typing import NamedTuple

from ..core.text import shortened
from .report import SYNTAX_ERROR, Finding, cannot_run

_SPACES_ONLY = "Indent every line with spaces only, four for each level."
_MISPLACED_ELSE = "An else or elif must line up with its if, with only indented lines between them."
# Each row is a pattern for Python's message, and the cause to give. The first match wins.
_BY_MESSAGE = [
    ("inconsistent use of tabs", f"Tabs and spaces are mixed. {_SPACES_ONLY}"),
    ("expected an indented block", "The line with the colon above needs an indented line under "
        "it; a comment does not count."),
    ("unexpected indent", "This line is indented more than the one before, which opens no block."),
    ("unindent does not match", "This line does not line up with any of the blocks above it."),
    ("unterminated triple", "The triple quotes that open here are never closed."),
    ("unterminated", "A string on this line has no closing quote."),
    ("was never closed", "A bracket that opens on this line is never closed."),
    ("unmatched|does not match opening", "A closing bracket here has no opening one of its kind."),
    ("expected ':'", "A line that starts with def, if, elif, else, for or while ends in a colon."),
    ("Maybe you meant '=='", "One = gives a variable a value; two (==) compare."),
    ("Missing parentheses in call", "Python 3 writes print(...), with parentheses."),
    ("'return' outside function", "This return is not indented under a def."),
    ("outside loop|not properly in loop", "break and continue must be indented under a loop."),
    ("forgot a comma", "Two values stand side by side here, with no comma or sign between them."),
    ("exception types must be parenthesized|except expressions without parentheses",
        "Python 3 writes `except ValueError as e:`, and puts several exceptions in parentheses."),
    ("leading zeros", "A whole number cannot start with 0."),
    ("invalid decimal literal", "A name cannot start with a digit, and a product needs its *."),
]  # fmt: skip
# The same with patterns for the line's code, for when Python's message says too little.
_BY_CODE = [
    (r"^\s*>>>", "The >>> is Python's prompt, and not part of the code."),
    (r"^\s*else\s+if\b", "Python writes `else if` as elif."),
    (r"^\s*else\s+[^:\s]", "else takes no condition; use elif for one."),
    (r"^\s*(else|elif)\b.*:", _MISPLACED_ELSE),
    (r"&&|\|\||!(?!=)", "Python writes `and`, `or` and `not` as words."),
    (r"\w(\+\+|--)\s*$", "Python has no ++ or --; write += 1 or -= 1."),
    (r"=<|=>", "Python writes these as <= and >=."),
]  # fmt: skip
_VAGUE_MESSAGES = "invalid syntax", "expected ':'", "'elif'"
_STRING_OR_COMMENT = r"""'[^']*'|"[^"]*"|#.*"""

_START_OF_A_FORM = r"""\w+(?:'[^']*'?|"[^"]*"?)?|""" + _STRING_OR_COMMENT
"""Each word of a line. What is in a string or a comment is passed over."""
_LONGEST_QUOTE = 200
_LONGEST_DOCUMENT_QUOTE = 70


PythonVersion = tuple[int, int]


class Form(NamedTuple):
    """A kind of syntax that older Pythons do not read."""

    name: str
    version: PythonVersion
    """The first that does."""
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
_LONGEST_SEARCHED = 2000


class NewerSyntax(NamedTuple):
    """A use of a form on one line."""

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


def syntax_finding(error: SyntaxError, text: str) -> Finding:
    """Return a finding that gives Python's message for a syntax error, and its likely cause."""
    lines = text.split("\n")
    line = min(max(error.lineno or 1, 1), len(lines))  # Python may name no line, or one too many.
    cause = _likely_cause(error, lines, line) or "Look at this line and the one before it."
    said = error.msg.partition(". Maybe you meant")[0]  # It offers :=, which is never the answer.
    summary = f"{type(error).__name__}: {said.rstrip('.?')}"
    code = shortened(lines[line - 1].strip(), _LONGEST_QUOTE)
    return cannot_run(line, SYNTAX_ERROR, summary, cause, code)


def newer_syntax_finding(newer: NewerSyntax, text: str, version: PythonVersion) -> Finding:
    """Return a finding that says which Python reads a line, and what to write for this one."""
    major, minor = version
    summary = f"This file has {newer.form.name}, which needs Python {newer.python} or later"
    advice = f"The grader runs Python {major}.{minor}. {newer.form.advice}"
    code = shortened(text.split("\n")[newer.line - 1].strip(), _LONGEST_QUOTE)
    return cannot_run(newer.line, SYNTAX_ERROR, summary, advice, code)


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
    return cannot_run(1, SYNTAX_ERROR, f"This is {what}, not a Python file", advice, code)


def _likely_cause(error: SyntaxError, lines: list[str], line: int) -> str | None:
    """Return the most specific cause that fits an error, or None if none does."""
    code = lines[line - 1]
    character = re.search(r"invalid (?:non-printable )?character.*U\+([0-9A-F]+)", error.msg)
    if character:
        return _strange_character(chr(int(character[1], 16)))
    if isinstance(error, IndentationError):
        # Tabs and spaces look alike, so they come before what Python says of the indentation.
        cause = _mixed_indentation(lines, line)
        if cause:
            return cause
    return _cause_in_code(error, code) or _first_match(_BY_MESSAGE, error.msg)


def _cause_in_code(error: SyntaxError, code: str) -> str | None:
    """Return a cause that the line itself shows, if Python's message is a vague one."""
    if not error.msg.startswith(_VAGUE_MESSAGES):
        return None
    cause = _first_match(_BY_CODE, re.sub(_STRING_OR_COMMENT, "''", code))
    if cause == _MISPLACED_ELSE and error.msg == "invalid syntax":
        first_column = len(code) - len(code.lstrip()) + 1
        if error.offset != first_column:
            return None  # Python accepted the keyword, so the fault is later in the line.
    return cause


def _first_match(causes: list[tuple[str, str]], text: str) -> str | None:
    for pattern, cause in causes:
        if re.search(pattern, text):
            return cause
    return None


def _strange_character(character: str) -> str:
    """Return advice on a character that Python does not accept outside a string."""
    name = unicodedata.name(character, "control character").lower()
    if "quotation" in name:
        return "These are curly quotes, as word processors make them. Type straight ones: ' or \"."
    if "space" in name:
        return f"This line holds an invisible {name}, which often comes with pasting. Retype it."
    return (
        f"The {name} on this line means nothing to Python. Retype it with the keyboard's own key."
    )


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
