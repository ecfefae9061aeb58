"""Values as Python source, in lines that a linter accepts."""

import re

from .._support.plain import leaves, shown

WIDTH = 79
_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""


def literal(value: object) -> str:
    text = shown(value)
    if any(type(leaf) is float and not abs(leaf) < float("inf") for leaf in leaves(value)):
        return re.sub(
            rf"{_STRING}|\b(inf|nan)\b", lambda m: f"float({m[1]!r})" if m[1] else m[0], text
        )
    return text


def wrapped(opening: str, code: str, closing: str, tail: str) -> list[str]:
    """Code between brackets, broken before its tail if that is enough, and else wherever it can."""
    indent, head = " " * len(opening), code.removesuffix(tail).rstrip()
    for lines in [opening + code + closing], [opening + head, indent + tail + closing]:
        if max(map(len, lines)) <= WIDTH:
            return lines
    room = WIDTH - len(indent) - len(closing) - 4
    lines = [opening]
    for word in re.findall(
        rf"(?:{_STRING}|\S)+", re.sub(_STRING, lambda m: _split(m[0], room), code)
    ):
        if len(lines[-1]) + len(word) + len(closing) >= WIDTH and lines[-1] != opening:
            lines.append(indent + word)
        else:
            lines[-1] += word if lines[-1] == opening else " " + word
    return [*lines[:-1], lines[-1] + closing]


def _split(string: str, room: int) -> str:
    """A long string literal as several short ones, cut after each newline and where it must be."""
    if len(string) <= room // 2:
        return string
    pieces = [""]
    for character in re.findall(r"\\x..|\\u.{4}|\\U.{8}|\\.|.", string[1:-1]):
        if pieces[-1].endswith("\\n") or len(pieces[-1] + character) > max(room, 20):
            pieces.append("")
        pieces[-1] += character
    return " ".join(string[0] + piece + string[0] for piece in pieces)
