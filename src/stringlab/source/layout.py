"""Write values as Python source, in lines that a linter accepts."""

import re

from ..core.values import STRING_LITERAL

WIDTH = 79
_WORD = rf"(?:{STRING_LITERAL}|\S)+"
"""Code between spaces. A space inside a string does not end it."""
_CHARACTER_OR_ESCAPE = r"\\x..|\\u.{4}|\\U.{8}|\\.|."
_STRING_MARGIN = 4
"""Columns to keep free for a string's quotes and the punctuation beside them."""
_LEAST_STRING_WIDTH = 20


def wrapped(opening: str, code: str, closing: str, tail: str) -> list[str]:
    """Lay out code between an opening and a closing bracket, in lines that fit WIDTH.

    `tail` is the end of `code`, and the best place to start a second line.
    """
    indent = " " * len(opening)
    one_line = [opening + code + closing]
    two_lines = [opening + code.removesuffix(tail).rstrip(), indent + tail + closing]
    for lines in one_line, two_lines:
        if all(len(line) <= WIDTH for line in lines):
            return lines

    string_width = WIDTH - len(indent) - len(closing) - _STRING_MARGIN
    code = re.sub(STRING_LITERAL, lambda match: _split_string(match[0], string_width), code)
    lines = [opening]
    for word in re.findall(_WORD, code):
        if lines[-1] == opening:
            lines[-1] += word
        elif len(lines[-1]) + len(word) + len(closing) >= WIDTH:
            lines.append(indent + word)
        else:
            lines[-1] += " " + word
    lines[-1] += closing
    return lines


def _split_string(string: str, width: int) -> str:
    """Rewrite a long string literal as adjacent ones, cut after each newline and at `width`."""
    if len(string) <= width // 2:
        return string
    quote = string[0]
    width = max(width, _LEAST_STRING_WIDTH)
    pieces = [""]
    for character in re.findall(_CHARACTER_OR_ESCAPE, string[1:-1]):
        if pieces[-1].endswith("\\n") or len(pieces[-1] + character) > width:
            pieces.append("")
        pieces[-1] += character
    return " ".join(quote + piece + quote for piece in pieces)
