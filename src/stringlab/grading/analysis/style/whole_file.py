"""Style rules that are reported once for a file: its header, comments, tests and whitespace."""

import ast
import io
import re
import tokenize

from ...._support.text import join_words
from ....assignment import Assignment
from ..nodes import is_string, is_test_name, line_numbers
from ..outline import Outline
from .graded_code import GradedCode, Remarks

_LETTER = r"[^\W\d_]"
_WORD = rf"{_LETTER}+"


def missing_name(code: GradedCode) -> Remarks:
    """Report a file whose header does not say who wrote it."""
    labels = code.assignment.header
    if labels and not _is_signed(_header_text(code.outline), code.assignment):
        yield 1, f"Put your {join_words(list(labels))} at the top."


def _header_text(outline: Outline) -> str:
    """Return the comments and docstrings above the first code that is not an import."""
    first_code_line = 0
    for part in outline.parts:
        if not is_string(part.node) and not isinstance(part.node, ast.Import | ast.ImportFrom):
            first_code_line = part.node.lineno
            break
    lines = outline.lines[: first_code_line - 1]
    return "\n".join(line for line in lines if not line.startswith(("import", "from")))


def _is_signed(header: str, assignment: Assignment) -> bool:
    """Return whether a header holds something that may be the learner's name."""
    # The first two labels, such as "name" and "andrew id", are the ones that say who it is.
    # A space in a label may be left out.
    labels = "|".join(re.escape(label).replace("\\ ", " ?") for label in assignment.header[:2])
    first_letters = re.findall(rf"(?im)\b(?:{labels}|author)\b[^:\n]{{0,20}}:[ \t]*(\w?)", header)
    if first_letters:
        return any(first_letters)  # Each is "" if nothing follows its label.

    # Without labels, any word that the starter file did not supply may be a name.
    supplied = " ".join([assignment.title, assignment.file, *assignment.header, "your and week"])
    supplied_words = "|".join(re.findall(_WORD, supplied))
    rest = re.sub(rf"(?i)(?<!{_LETTER})({supplied_words})(?!{_LETTER})", "", header)
    return re.search(_WORD, rest) is not None


def no_comments(code: GradedCode) -> Remarks:
    """Report a file that has no comment or docstring anywhere."""
    if code.functions and not _has_comments(code.outline):
        yield code.functions[0].node.lineno, "Add comments that say what each function is for."


def _has_comments(outline: Outline) -> bool:
    for part in outline.parts:
        if any(is_string(node) for node in part.all(ast.Expr)):
            return True
    tokens = tokenize.generate_tokens(io.StringIO("\n".join(outline.lines)).readline)
    try:
        return any(token.type == tokenize.COMMENT for token in tokens)
    except (tokenize.TokenError, SyntaxError):
        return True  # The tokenizer refuses a few files that parse, and a doubt is let go.


def no_tests(code: GradedCode) -> Remarks:
    """Report a file that has neither a test function nor an assert."""
    has_tests = any(is_test_name(part.name) or part.all(ast.Assert) for part in code.outline.parts)
    if code.functions and not has_tests:
        message = "Add test functions that assert what your functions return."
        yield code.functions[0].node.lineno, message


def whitespace(code: GradedCode) -> Remarks:
    """Report the first line that is indented with a tab, and the first that is too long."""
    lines = []
    for part in code.parts:
        lines += [(number, code.outline.lines[number - 1]) for number in line_numbers(part.node)]
    for number, line in lines:
        if line.lstrip(" ").startswith("\t"):
            yield number, "Indent with spaces, not tabs."
            break
    longest = code.assignment.rules.longest_line
    for number, line in lines:
        if longest and len(line) > longest:
            yield number, "Long lines cost style points too."
            break
