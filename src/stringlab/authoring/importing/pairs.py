"""Find pairs of input and expected output, such as 1.in and 1.out."""

import re
from pathlib import Path
from typing import NamedTuple

from ..._support.errors import InputError
from ..._support.files import read_file
from .finding import files_under
from .python_file import SIZE_LIMIT

_INPUT_WORDS = {"in", "input", "inputs", "stdin"}
_OUTPUT_WORDS = {"out", "output", "outputs", "stdout", "ans", "answer", "answers", "expected"}
_SUFFIXES = {"", "txt", *_INPUT_WORDS, *_OUTPUT_WORDS}


class Pair(NamedTuple):
    """What a program is given, and what it must print."""

    name: str
    typed: str
    expected: str


def find_pairs(folder: Path) -> tuple[list[Pair], list[str]]:
    """Return a folder's pairs in the order of their numbers, and the files that lack a partner."""
    inputs: dict[tuple[str, ...], Path] = {}
    outputs: dict[tuple[str, ...], Path] = {}
    alone = []
    for path in files_under(folder):
        extension = path.suffix[1:].lower()
        if extension not in _SUFFIXES and not extension.isdigit():
            continue
        # Two files are a pair if their paths are the same but for words such as "in" and "out".
        words = re.findall(r"[^\W\d_]+|\d+", path.relative_to(folder).as_posix().lower())
        roles = [word for word in words if word in _INPUT_WORDS | _OUTPUT_WORDS]
        if roles:
            key = tuple(word for word in words if word not in _SUFFIXES)
            side = inputs if roles[-1] in _INPUT_WORDS else outputs
            if side.setdefault(key, path) != path:
                alone.append(path)

    pairs = []
    for key in sorted(inputs.keys() | outputs.keys(), key=_numbers_in_order):
        if key in inputs and key in outputs:
            name = inputs[key].relative_to(folder).as_posix()
            pairs.append(Pair(name, _read(inputs[key]), _read(outputs[key])))
        elif key in outputs and not inputs:  # A program that reads nothing.
            pairs.append(Pair(outputs[key].relative_to(folder).as_posix(), "", _read(outputs[key])))
        else:
            alone.append(inputs.get(key) or outputs[key])
    return pairs, [path.relative_to(folder).as_posix() for path in alone]


def _numbers_in_order(words: tuple[str, ...]) -> list[tuple[int, str]]:
    """Return a sorting key that puts 2 before 10."""
    return [(len(word) if word.isdigit() else 0, word) for word in words]


def _read(path: Path) -> str:
    try:
        text = read_file(path, SIZE_LIMIT).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    return text.replace("\r\n", "\n")


def first_difference(expected: str, outputs: list[str]) -> str:
    """Say where a program's output first differs from what is expected, or return "".

    `outputs` has one run written in several ways, such as with its prompts and without.
    """
    wanted = _lines(expected)
    differences = []
    for output in outputs:
        got = _lines(output)
        if got == wanted:
            return ""
        index = 0
        while got[index : index + 1] == wanted[index : index + 1]:
            index += 1
        words = f"line {index + 1} should be {_shown(wanted, index)}, and is {_shown(got, index)}"
        differences.append((index, words))
    return max(differences, key=lambda difference: difference[0])[1]


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().splitlines()]


def _shown(lines: list[str], index: int) -> str:
    return f"{lines[index]!r:.60}" if index < len(lines) else "absent"
