"""How to simplify a program on which topLevelFunctionNames fails, and keep it a fair case."""

import ast
import re
import warnings
from collections.abc import Iterator

from ...assignment import Args, cuts

_LONGEST_SHORT_PROGRAM = 12
_MOST_LINES_CUT = 5
# Within a line, whole strings and single marks go, so that the rest still reads as code.
_REMOVABLE = [r"x = ", r"#.*", r"\\.", "'{6}|\"{6}", "'''|\"\"\"", "''|\"\"", r"['\"#+]|\ba\b"]


def is_within_handout(code: str) -> bool:
    """Return whether code is valid, and of the plain kind that a learner may assume."""
    if not (code.isascii() and code.replace("\n", "").isprintable()):
        return False
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Such as those about an unknown escape.
            tree = ast.parse(code)
            compile(tree, "", "exec", dont_inherit=True)  # This finds errors that parsing misses.
    except SyntaxError:
        return False
    lines = code.split("\n")
    if _has_lone_backslash(lines, tree):
        return False  # It can put a nested def at the margin, and Pythons disagree about that.
    return all(_is_plain(statement, lines) for statement in tree.body)


def _has_lone_backslash(lines: list[str], tree: ast.Module) -> bool:
    """Return whether a line outside the strings holds nothing but a backslash."""
    inside_strings: set[int] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            inside_strings.update(range(node.lineno + 1, node.end_lineno or 0))
    for number, line in enumerate(lines, start=1):
        if line.strip() == "\\" and number not in inside_strings:
            return True
    return False


def _is_plain(statement: ast.stmt, lines: list[str]) -> bool:
    """Return whether it is beyond doubt which function a top-level statement defines, if any."""
    if isinstance(statement, ast.FunctionDef):
        return lines[statement.lineno - 1].startswith(f"def {statement.name}(")
    if isinstance(statement, ast.ClassDef):
        return True
    # Whether a def under an `if` is top-level is open to argument.
    return not any(isinstance(node, ast.FunctionDef) for node in ast.walk(statement))


def smaller(code: str) -> Iterator[Args]:
    """Yield simpler programs, the biggest cuts first. Not all of them are valid."""
    for shorter in _without_some_lines(code):
        yield (shorter,)
    if not code.endswith("\n"):
        yield (code + "\n",)
    for match in re.finditer(r"(?m)^(def \w+)\(.*\): .*", code):
        plain_def = f"{match[1]}(): pass"
        if match[0] != plain_def:
            yield (code[: match.start()] + plain_def + code[match.end() :],)
    if "{" in code:
        return  # Taking marks out of an f-string could leave one that needs Python 3.12.
    for pattern in _REMOVABLE:
        for match in re.finditer(pattern, code):
            yield (code[: match.start()] + code[match.end() :],)


def _without_some_lines(code: str) -> Iterator[str]:
    lines = code.splitlines(keepends=True)
    if len(lines) > _LONGEST_SHORT_PROGRAM:
        for start, end in cuts(len(lines)):
            yield "".join(lines[:start] + lines[end:])
    for count in range(min(len(lines), _MOST_LINES_CUT), 0, -1):
        for start in range(len(lines) - count + 1):
            yield "".join(lines[:start] + lines[start + count :])
