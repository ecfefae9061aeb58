"""Why Python cannot read a file, in plain words."""

import re
import sys
import unicodedata

from ..._support.text import shortened
from ..report import SYNTAX_ERROR, Finding

_SPACES_ONLY = "Indent every line with spaces only, four for each level."
# A pattern for Python's message, and the words.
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
    ("leading zeros", "A whole number cannot start with 0."),
    ("invalid decimal literal", "A name cannot start with a digit, and a product needs its *."),
]  # fmt: skip
# A pattern for the line's code, and the words.
_BY_CODE = [
    (r"^\s*>>>", "The >>> is Python's prompt, and not part of the code."),
    (r"^\s*else\s+if\b", "Python writes `else if` as elif."),
    (r"^\s*else\s+[^:\s]", "else takes no condition; use elif for one."),
    (r"^\s*(else|elif)\b.*:", "An else or elif must line up with its if, with only indented lines "
        "between them."),
    (r"&&|\|\||!(?!=)", "Python writes `and`, `or` and `not` as words."),
    (r"\w(\+\+|--)\s*$", "Python has no ++ or --; write += 1 or -= 1."),
    (r"=<|=>", "Python writes these as <= and >=."),
]  # fmt: skip
_STRINGS = r"""'[^']*'|"[^"]*"|#.*"""


def syntax_finding(error: SyntaxError, text: str) -> Finding:
    lines = text.split("\n")
    line = min(max(error.lineno or 1, 1), len(lines))
    cause = _cause(error, lines, line) or "Look at this line and the one before it."
    said = error.msg.partition(". Maybe you meant")[0]  # It offers :=, which is never the answer.
    message = f"{type(error).__name__}: {said.rstrip('.?')}. {cause}"
    return Finding(line, SYNTAX_ERROR, message, code=shortened(lines[line - 1].strip(), 200))


def unreadable_format(text: str) -> Finding | None:
    """A finding if this is another program's document, which may happen to parse as Python."""
    if re.match(r'\s*\{\s*"', text) and '"cells"' in text and '"nbformat"' in text:
        cause = "This is a Jupyter notebook, not a Python file. Export it as a .py script."
    elif text.startswith("{\\rtf"):
        cause = "This is rich text, not a Python file. Save it as plain text."
    else:
        return None
    return Finding(1, SYNTAX_ERROR, cause, code=shortened(text.strip().partition("\n")[0], 70))


def _cause(error: SyntaxError, lines: list[str], line: int) -> str | None:
    code = lines[line - 1]
    if found := re.search(r"invalid (?:non-printable )?character.*U\+([0-9A-F]+)", error.msg):
        return _strange_character(chr(int(found[1], 16)))
    if isinstance(error, IndentationError) and (mix := _mixed_indentation(lines, line)):
        return mix
    if sys.version_info < (3, 12) and _needs_newer_f_strings(error.msg, code):
        return (
            "Before Python 3.12, the {...} of an f-string cannot hold a backslash or the quote "
            "that encloses the string. Use the other kind of quote, or a variable."
        )
    bare = re.sub(_STRINGS, "''", code)
    by_code = (words for pattern, words in _BY_CODE if re.search(pattern, bare))
    by_message = (words for pattern, words in _BY_MESSAGE if re.search(pattern, error.msg))
    if error.msg.startswith(("invalid syntax", "expected ':'", "'elif'")):
        is_else = (
            error.msg == "invalid syntax" and error.offset != len(code) - len(code.lstrip()) + 1
        )
        if (words := next(by_code, None)) and not (is_else and words.startswith("An else")):
            return words
    return next(by_message, None)


def _strange_character(character: str) -> str:
    name = unicodedata.name(character, "control character").lower()
    if "quotation" in name:
        return "These are curly quotes, as word processors make them. Type straight ones: ' or \"."
    if "space" in name:
        return f"This line holds an invisible {name}, which often comes with pasting. Retype it."
    return (
        f"The {name} on this line means nothing to Python. Retype it with the keyboard's own key."
    )


def _mixed_indentation(lines: list[str], line: int) -> str | None:
    """Tabs and spaces look alike, so they come before what Python says of the indentation."""
    indents: dict[str, int] = {}
    for number in range(line, 0, -1):
        code = lines[number - 1]
        if code.strip() and code[0] not in " \t#":
            break
        if code.strip() and not code.lstrip().startswith("#"):
            indents.setdefault("a tab" if re.match(" *\t", code) else "spaces", number)
    if len(indents) < 2:
        return None
    tab, spaces = indents["a tab"], indents["spaces"]
    return f"Line {tab} is indented with a tab, and line {spaces} with spaces. {_SPACES_ONLY}"


def _needs_newer_f_strings(message: str, code: str) -> bool:
    reuses_quote = re.search(r"""\b[fF](['"])(?:(?!\1).)*\{(?:(?!\1)[^}])*\1.*\}.*\1""", code[:500])
    return "cannot include a backslash" in message or bool(reuses_quote)
