"""Why Python cannot read a file, in plain words."""

import re
import unicodedata

from ..core.text import shortened
from .newer_syntax import NewerSyntax, Version
from .report import SYNTAX_ERROR, Finding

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
    ("exception types must be parenthesized", "Python 3 writes `except ValueError as e:`, and "
        "puts several exceptions in parentheses."),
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
_LONGEST_QUOTE = 200
_LONGEST_DOCUMENT_QUOTE = 70


def syntax_finding(error: SyntaxError, text: str) -> Finding:
    """Return a finding that gives Python's message for a syntax error, and its likely cause."""
    lines = text.split("\n")
    line = min(max(error.lineno or 1, 1), len(lines))  # Python may name no line, or one too many.
    cause = _likely_cause(error, lines, line) or "Look at this line and the one before it."
    said = error.msg.partition(". Maybe you meant")[0]  # It offers :=, which is never the answer.
    message = f"{type(error).__name__}: {said.rstrip('.?')}. {cause}"
    code = shortened(lines[line - 1].strip(), _LONGEST_QUOTE)
    return Finding(line, SYNTAX_ERROR, message, code=code)


def newer_syntax_finding(newer: NewerSyntax, text: str, version: Version) -> Finding:
    """Return a finding that says which Python reads a line, and what to write for this one."""
    major, minor = version
    message = (
        f"This file has {newer.form.name}, which needs Python {newer.python} or later. "
        f"The grader runs Python {major}.{minor}. {newer.form.advice}"
    )
    code = shortened(text.split("\n")[newer.line - 1].strip(), _LONGEST_QUOTE)
    return Finding(newer.line, SYNTAX_ERROR, message, code=code)


def unreadable_format(text: str) -> Finding | None:
    """Return a finding if a text is a notebook or rich text, even one that parses as Python."""
    if re.match(r'\s*\{\s*"', text) and '"cells"' in text and '"nbformat"' in text:
        cause = "This is a Jupyter notebook, not a Python file. Export it as a .py script."
    elif text.startswith("{\\rtf"):
        cause = "This is rich text, not a Python file. Save it as plain text."
    else:
        return None
    first_line = text.strip().partition("\n")[0]
    return Finding(1, SYNTAX_ERROR, cause, code=shortened(first_line, _LONGEST_DOCUMENT_QUOTE))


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
